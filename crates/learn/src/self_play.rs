//! Games of a skill against itself, which leave a lesson.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ruleplay_core::{Features, Guess, Move, Profile, Rng, Seat, random_move};

use crate::episode::Episode;
use crate::gradient::{MOST_MOVES, Target};
use crate::lesson::Lesson;
use crate::mind::{FULL_TRUST, Mind, draw, soften};
use crate::notes::Notes;
use crate::skill::Skill;

/// Of one table in one round.
const DECISIONS: usize = 64;
/// The part of a decision's weight that its moves share evenly. The rest goes by their chances.
const EVEN_WEIGHT: f32 = 0.5;
/// How far what really followed a move corrects the critic's word on it.
const HINDSIGHT: f32 = 0.3;
/// The cost of one decision in so many is measured.
const MEASURED: u32 = 256;

/// How one round is to be played.
#[derive(Clone, Copy)]
pub struct Style {
    pub temperature: f32,
    pub lambda: f32,
    /// What is left of a value after a decision.
    pub discount: f32,
    /// The chance of a move that is picked blindly from the shortlist.
    pub straying: f32,
    /// What it costs to tell the scores so far.
    pub scoring: u64,
}

/// A fixed share of each round's games. What it plays depends on no other table.
pub struct Table<G: Guess> {
    episodes: Vec<Episode<G>>,
    player: Player<G::State>,
    pub notes: Notes,
}

struct Player<State> {
    mind: Mind<State>,
    rng: Rng,
    moves: Vec<Move>,
    chances: Vec<f32>,
    /// The decisions of this stretch, and for each, by seat: the value of the position after it.
    trail: Vec<Step>,
    reached: Vec<f32>,
    /// Likewise: what the scores were worth before it.
    banked: Vec<f32>,
    /// The values of the shortlist with the game's own luck.
    actual: Vec<f32>,
}

struct Step {
    mover: Seat,
    is_last: bool,
    /// The target of its move, and one over the chance that the move had.
    target: Option<(usize, f32)>,
}

impl<G: Guess + Profile> Table<G> {
    /// Its games start at random points of their first `length` decisions, so that a round has all stages.
    /// Each goes on for a `stretch` of decisions a round.
    pub fn new(game: &G, length: u32, stretch: usize, mut rng: Rng) -> Table<G> {
        let (mut mind, mut moves) = (Mind::default(), Vec::new());
        // Its features are kept as examples.
        mind.choice = Features::default();
        let begun = |_| {
            let mut episode = Episode::new(game, rng.fork());
            for _ in 0..rng.below(length) {
                match episode.mover(game) {
                    Some(_) => {
                        episode.apply(game, random_move(game, &episode.state, &mut rng, &mut moves))
                    }
                    None => episode.restart(game),
                }
            }
            episode
        };
        let episodes = (0..DECISIONS / stretch).map(begun).collect();
        let (chances, trail, reached, banked, actual, notes) = Default::default();
        Table {
            episodes,
            player: Player { mind, rng, moves, chances, trail, reached, banked, actual },
            notes,
        }
    }

    pub fn play(
        &mut self,
        (game, skill): (&G, &Skill),
        style: Style,
        lesson: &mut Lesson,
        stop: &AtomicBool,
    ) {
        let Table { episodes, player, notes } = self;
        let stretch = DECISIONS / episodes.len();
        player.mind.forget();
        lesson.clear();
        for episode in episodes {
            for _ in (0..stretch).take_while(|_| !stop.load(Relaxed)) {
                if let Some(mover) = episode.mover(game) {
                    let looked = player.mind.work[1];
                    let mv = player.decide((game, skill), (episode, mover), style, (lesson, notes));
                    if player.rng.below(MEASURED) == 0 {
                        let tried = player.mind.shortlist
                            [player.rng.below(player.mind.shortlist.len() as u32) as usize];
                        let [bare, watching] = episode.cost_of(game, player.moves[tried]);
                        notes.cost += u64::from(MEASURED)
                            * ((1 + player.mind.work[1] - looked) * bare + watching);
                    }
                    episode.apply(game, mv);
                }
                if episode.mover(game).is_none() {
                    notes.endings.add(game, &episode.state);
                    notes.games += 1.0;
                    player.trail.last_mut().into_iter().for_each(|it| it.is_last = true);
                    episode.restart(game);
                }
            }
            player.look_back(skill, style, lesson);
        }
        notes.decisions += lesson.positions.inputs() as f64;
        notes.cost += player.mind.cost() + (20 * lesson.positions.size() + 350 * DECISIONS) as u64;
        notes.cost += style.scoring * (player.mind.work[1] + lesson.positions.inputs() as u64);
        player.mind.work = [0; 2];
    }
}

impl<State: Clone> Player<State> {
    fn decide<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        (episode, mover): (&mut Episode<G>, Seat),
        style: Style,
        (lesson, notes): (&mut Lesson, &mut Notes),
    ) -> Move {
        let (players, first) = (skill.players(), self.banked.len());
        self.banked.resize(first + players, 0.0);
        skill.utility.add_running(game, &mut episode.state, &mut self.banked[first..]);
        let (state, replies) =
            (&episode.state, self.replies((game, skill), (episode, mover), style));
        game.position_features(state, &mut lesson.positions);
        game.seen_moves(state, &mut self.moves);
        self.mind.ratings.resize(1, 0.0);
        let is_open = self.moves.len() > 1;
        let question = is_open.then(|| {
            self.mind.rate((game, skill), (state, episode.knowledge.as_ref()), &self.moves)
        });
        self.pick_shortlist(style);
        let has_drawn =
            self.mind.look_ahead((game, skill), (state, &self.moves, &[]), &episode.chance);
        self.actual.clone_from(&self.mind.values);

        // The game's own luck may teach, but must not choose the move.
        let mut trust = if game.facts().hidden_information { 0.0 } else { FULL_TRUST };
        if let Some(question) = question.filter(|_| has_drawn && trust > 0.0) {
            self.mind.look_ahead((game, skill), (state, &self.moves, &[]), &self.rng.fork());
            self.compare_looks(skill, mover, notes.looks.entry(question).or_default());
            trust *= skill.trust.get(&question).copied().unwrap_or(0.0);
        }
        self.mind.blend(skill, mover, trust);
        self.chances.clone_from(&self.mind.worths);
        soften(&mut self.chances, style.temperature);
        let count = self.chances.len() as f32;
        self.chances.iter_mut().for_each(|it| *it += style.straying * (1.0 / count - *it));
        let chosen = draw(&self.chances, &mut self.rng);
        let target = (is_open && replies.is_none())
            .then(|| (lesson.targets.len() + chosen, 1.0 / self.chances[chosen]));
        match replies.filter(|it| is_open && !it.is_empty()) {
            Some(replies) => {
                _ = self.mind.look_ahead(
                    (game, skill),
                    (state, &self.moves, &replies),
                    &episode.chance,
                )
            }
            None => self.mind.values.clone_from(&self.actual),
        }
        if is_open {
            self.note_choice(skill, mover, (lesson, notes));
        }

        // The position is worth what firmer play would make of it, whichever move is tried.
        soften(&mut self.mind.worths, style.temperature / 2.0);
        for seat in 0..players {
            let values = self.actual.iter().skip(seat).step_by(players);
            lesson
                .values
                .push(values.zip(&self.mind.worths).map(|(value, chance)| value * chance).sum());
        }
        self.reached.extend_from_slice(&self.actual[chosen * players..][..players]);
        self.trail.push(Step { mover, is_last: false, target });
        self.moves[self.mind.shortlist[chosen]]
    }

    /// Where several choose at once: what those who are asked later might. The critic can tell little of
    /// a sealed choice, so without these the first seat would learn less than the last.
    fn replies<G: Guess<State = State>>(
        &mut self,
        (game, skill): (&G, &Skill),
        (episode, mover): (&Episode<G>, Seat),
        style: Style,
    ) -> Option<Vec<Move>> {
        game.have_chosen(&episode.state)?;
        let (state, knowledge) = (episode.state.clone(), episode.knowledge.clone());
        let (mut ahead, mut replies) =
            (Episode { state, knowledge, chance: self.rng.fork(), length: 0 }, Vec::new());
        ahead.apply(game, random_move(game, &episode.state, &mut self.rng, &mut self.moves));
        while game.have_chosen(&ahead.state).is_some_and(|seats| seats.contains(mover)) {
            game.seen_moves(&ahead.state, &mut self.moves);
            let (position, choice) =
                ((&ahead.state, ahead.knowledge.as_ref()), (&self.moves[..], style.temperature));
            replies
                .push(self.moves[self.mind.choose((game, skill), position, choice, &mut self.rng)]);
            ahead.apply(game, replies[replies.len() - 1]);
        }
        // Each is about as much work as a look ahead.
        self.mind.work[1] += 1 + replies.len() as u64;
        Some(replies)
    }

    /// The actor's favourite, and others as likely as it thinks them good.
    fn pick_shortlist(&mut self, style: Style) {
        let count = self.moves.len();
        self.mind.shortlist.clear();
        if count <= 2 {
            return self.mind.shortlist.extend(0..count);
        }
        self.chances.clone_from(&self.mind.ratings);
        soften(&mut self.chances, 0.5 + style.temperature);
        self.chances.iter_mut().for_each(|it| *it += 0.05 / count as f32);
        let ratings = &self.mind.ratings;
        let mut next = (0..count).max_by(|&a, &b| ratings[a].total_cmp(&ratings[b])).unwrap_or(0);
        for _ in 0..count.min(4 * MOST_MOVES) {
            self.mind.enlist(next);
            if self.mind.shortlist.len() == MOST_MOVES {
                break;
            }
            self.chances[next] = 0.0;
            next = draw(&self.chances, &mut self.rng);
        }
    }

    fn note_choice(
        &mut self,
        skill: &Skill,
        mover: Seat,
        (lesson, notes): (&mut Lesson, &mut Notes),
    ) {
        let (mind, count) = (&self.mind, self.chances.len() as f32);
        let values = || mind.values.iter().skip(mover).step_by(skill.players());
        let mean = values().sum::<f32>() / count;
        notes.deviations += f64::from(values().map(|it| (it - mean).abs()).sum::<f32>() / count);
        notes.choices += 1.0;
        lesson.choices.push(mind.choice.input(0));
        for ((&place, value), chance) in mind.shortlist.iter().zip(values()).zip(&self.chances) {
            lesson.choices.push(mind.choice.input(1 + place));
            let weight = chance + EVEN_WEIGHT * (1.0 / count - chance);
            lesson.targets.push(Target { rating: (value - mean) / skill.stakes, weight });
        }
        lesson.ends.push(lesson.targets.len());
    }

    /// Notes how far what one look finds beyond the actor's ratings holds with other luck.
    fn compare_looks(&self, skill: &Skill, mover: Seat, sums: &mut [f64; 2]) {
        let mind = &self.mind;
        let surprise = |values: &[f32], at: usize| {
            f64::from(
                values[at * skill.players() + mover] / skill.stakes
                    - mind.ratings[mind.shortlist[at]],
            )
        };
        for at in 1..mind.shortlist.len() {
            let [own, other] =
                [&mind.values, &self.actual].map(|it| surprise(it, at) - surprise(it, at - 1));
            *sums = [sums[0] + own * other, sums[1] + own * own];
        }
    }

    /// Turns the stretch's values into λ-returns, from the mover's seat on.
    fn look_back(&mut self, skill: &Skill, style: Style, lesson: &mut Lesson) {
        let players = skill.players();
        let first = lesson.values.len() - self.reached.len();
        let (values, mut later) = (&mut lesson.values[first..], Vec::new());
        let steps =
            self.trail.iter().zip(values.chunks_mut(players)).zip(self.reached.chunks(players));
        for (((step, values), reached), banked) in steps.zip(self.banked.chunks(players)).rev() {
            if !step.is_last && !later.is_empty() {
                for ((value, later), reached) in values.iter_mut().zip(&later).zip(reached) {
                    *value += style.lambda * (later - reached);
                }
                if let Some((at, rarity)) = step.target {
                    let surprise: f32 = later[step.mover] - reached[step.mover];
                    lesson.targets[at].rating +=
                        HINDSIGHT * rarity.min(3.0) * surprise / skill.stakes;
                }
            }
            values.iter_mut().for_each(|value| *value *= style.discount);
            later.clear();
            later.extend_from_slice(values);
            values.iter_mut().zip(banked).for_each(|(value, banked)| *value -= banked);
            values.rotate_left(step.mover);
        }
        self.trail.clear();
        self.reached.clear();
        self.banked.clear();
    }
}
