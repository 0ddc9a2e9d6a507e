//! Plays by a skill.

use ruleplay_core::{Features, Guess, Key, MAX_SEATS, Move, Rng, Seat, Status};

use crate::network::{evaluate, rate};
use crate::row::{Row, exponential, fraction};
use crate::skill::Skill;

/// The moves that play looks ahead at.
const WIDTH: usize = 8;
/// The say of a look ahead that involves no chance. The actor has the rest.
pub(crate) const FULL_TRUST: f32 = 0.8;
/// Below this, a look ahead is not worth its time.
const LEAST_TRUST: f32 = 0.15;

/// The room that one skill thinks in, at one game. A move depends on nothing that was asked before it.
pub struct Mind<State> {
    pub(crate) choice: Features,
    position: Features,
    /// Those of the actor, and those of the critic.
    memos: [Vec<Row>; 2],
    spare: Option<State>,
    /// By move: the actor's.
    pub ratings: Vec<f32>,
    /// The places of the moves that get a closer look, and what each is then thought worth.
    pub(crate) shortlist: Vec<usize>,
    pub(crate) worths: Vec<f32>,
    /// For each of those, by seat.
    pub(crate) values: Vec<f32>,
    /// The features that have been written, and the positions that have been played to.
    pub(crate) work: [u64; 2],
}

impl<State: Clone> Default for Mind<State> {
    fn default() -> Mind<State> {
        Mind {
            choice: Features::with_memos(),
            position: Features::with_memos(),
            memos: [(); 2].map(|()| vec![Row::ZERO; Features::MEMOS]),
            spare: None,
            ratings: Vec::new(),
            shortlist: Vec::new(),
            worths: Vec::new(),
            values: Vec::new(),
            work: [0; 2],
        }
    }
}

impl<State: Clone> Mind<State> {
    /// Call it before it thinks by another skill.
    pub fn forget(&mut self) {
        self.choice.forget_memos();
        self.position.forget_memos();
    }

    /// About the nanoseconds of its work so far, without those of the game's own moves.
    pub(crate) fn cost(&self) -> u64 {
        20 * self.work[0] + 350 * self.work[1]
    }

    /// Sets [`Mind::ratings`] from what the mover knows, and returns the name of the question.
    pub fn rate<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        position: (&State, Option<&G::Knowledge>),
        moves: &[Move],
    ) -> Key {
        self.choice.clear();
        self.ratings.clear();
        let question = game.choice_features(position, moves, &mut self.choice);
        rate(&skill.actor, &self.choice, &mut self.memos[0], &mut self.ratings);
        self.work[0] += (self.choice.size() + 4 * moves.len()) as u64;
        question
    }

    /// What a position is worth to each seat. It sees all secrets.
    pub fn evaluate<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        state: &mut State,
        values: &mut [f32],
    ) {
        let Status::Playing(mover) = game.status(state) else {
            return skill.utility.write(game, state, values);
        };
        self.position.clear();
        game.position_features(state, &mut self.position);
        evaluate(&skill.critic, self.position.input(0), &mut self.memos[1], values);
        values.rotate_right(mover);
        skill.utility.add_running(game, state, values);
        self.work[0] += self.position.size() as u64;
    }

    /// Adds a move to the shortlist, unless it looks just like one there, as an equal card does.
    pub(crate) fn enlist(&mut self, place: usize) {
        let look = |place: usize| (self.ratings[place], self.choice.input(1 + place).items);
        if !self.shortlist.iter().any(|&other| look(other) == look(place)) {
            self.shortlist.push(place);
        }
    }

    /// Plays each move of the shortlist on a copy, and then the `replies`, all with the same luck, and
    /// sets the values. Returns whether any drew on it.
    pub(crate) fn look_ahead<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        (state, moves, replies): (&State, &[Move], &[Move]),
        luck: &Rng,
    ) -> bool {
        let (mut after, mut has_drawn) =
            (self.spare.take().unwrap_or_else(|| state.clone()), false);
        let values = &mut [0.0; MAX_SEATS][..skill.players()];
        self.values.clear();
        for at in 0..self.shortlist.len() {
            let mut chance = luck.clone();
            after.clone_from(state);
            game.apply(&mut after, moves[self.shortlist[at]], &mut chance);
            replies.iter().for_each(|&reply| game.apply(&mut after, reply, &mut chance));
            has_drawn |= chance != *luck;
            self.evaluate((game, skill), &mut after, values);
            self.values.extend_from_slice(values);
        }
        self.work[1] += self.shortlist.len() as u64;
        self.spare = Some(after);
        has_drawn
    }

    /// Sets the worths, from the ratings and so far from the values.
    pub(crate) fn blend(&mut self, skill: &Skill, mover: Seat, trust: f32) {
        self.worths.clear();
        self.worths.extend(self.shortlist.iter().map(|&place| (1.0 - trust) * self.ratings[place]));
        if trust > 0.0 {
            let values = self.values.iter().skip(mover).step_by(skill.players());
            self.worths
                .iter_mut()
                .zip(values)
                .for_each(|(worth, value)| *worth += trust * value / skill.stakes);
        }
    }

    /// The place of a good move among several that are legal. A higher temperature plays more loosely.
    pub fn choose<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        (state, knowledge): (&State, Option<&G::Knowledge>),
        (moves, temperature): (&[Move], f32),
        rng: &mut Rng,
    ) -> usize {
        let Status::Playing(mover) = game.status(state) else { unreachable!("there are moves") };
        let question = self.rate((game, skill), (state, knowledge), moves);
        self.shortlist.clear();
        self.shortlist.extend(0..moves.len());
        let mut trust = skill.trust.get(&question).map_or(FULL_TRUST, |it| it * FULL_TRUST);
        if game.facts().hidden_information || trust < LEAST_TRUST {
            trust = 0.0;
        } else {
            if moves.len() > WIDTH {
                let order = |a: &usize, b: &usize| {
                    self.ratings[*b].total_cmp(&self.ratings[*a]).then(a.cmp(b))
                };
                self.shortlist.select_nth_unstable_by(WIDTH, order);
                self.shortlist.truncate(WIDTH);
                self.shortlist.sort_unstable();
            }
            self.look_ahead((game, skill), (state, moves, &[]), &rng.fork());
        }
        self.blend(skill, mover, trust);
        soften(&mut self.worths, temperature);
        self.shortlist[draw(&self.worths, rng)]
    }
}

/// Turns worths into chances that add up to 1: the softmax.
#[inline]
pub fn soften(worths: &mut [f32], temperature: f32) {
    let best = worths.iter().copied().fold(f32::MIN, f32::max);
    worths.iter_mut().for_each(|worth| *worth = exponential((*worth - best) / temperature));
    let total: f32 = worths.iter().sum();
    worths.iter_mut().for_each(|worth| *worth /= total);
}

/// A place, as likely as its part of the weights.
#[inline]
pub fn draw(weights: &[f32], rng: &mut Rng) -> usize {
    let mut left = fraction(rng) * weights.iter().sum::<f32>();
    let found = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    found.or_else(|| weights.iter().rposition(|&it| it > 0.0)).unwrap_or(0)
}
