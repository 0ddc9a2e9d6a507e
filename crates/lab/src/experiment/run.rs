//! One game of an experiment, and the bot that plays it.

use ruleplay_core::{Guess, MAX_SEATS, Move, Profile, Rng, Seat, Status, Step, game_seed};
use ruleplay_learn::{Mind, each_payoff};

use super::batch::Batch;
use super::player::Player;
use super::sums::{Key, Notes, Sums};

/// Each turn has luck of its own, so two branches get the same rolls whatever was drawn in between.
pub(super) struct Run<G: Guess> {
    pub state: G::State,
    knowledge: Option<G::Knowledge>,
    seed: u64,
    chance: Rng,
    choices: Rng,
    /// By seat. A turn lasts until another seat decides; a lone player's is one decision.
    turns: Vec<u32>,
    mover: Option<Seat>,
    pub is_new_turn: bool,
    pub played: u32,
}

impl<G: Guess> Clone for Run<G> {
    fn clone(&self) -> Run<G> {
        Run {
            state: self.state.clone(),
            knowledge: self.knowledge.clone(),
            chance: self.chance.clone(),
            choices: self.choices.clone(),
            turns: self.turns.clone(),
            ..*self
        }
    }
}

impl<G: Guess> Run<G> {
    fn go_on(&mut self, game: &G) {
        let Status::Playing(seat) = game.status(&self.state) else { return self.mover = None };
        self.is_new_turn = self.mover.replace(seat) != Some(seat) || self.turns.len() == 1;
        if self.is_new_turn {
            self.turns[seat] += 1;
            let seed = game_seed(self.seed, u64::from(self.turns[seat]) << 8 | seat as u64);
            (self.chance, self.choices) = (Rng::chance(seed), Rng::choices(seed));
        }
    }

    pub fn step(&self, mv: Move) -> Step<'_, G::State> {
        Step { state: &self.state, mv: Some(mv), chance: &self.chance }
    }
}

/// An ending, by seat. A game that did not end properly is lost by all.
#[derive(Clone)]
pub(super) struct Ending {
    results: Vec<f32>,
    margins: Vec<Option<f32>>,
}

impl Ending {
    /// The margin if there is one, since it tells more than the result.
    pub fn finest(&self, seat: Seat) -> f32 {
        self.margins[seat].unwrap_or(self.results[seat])
    }
}

/// The games of one thread.
pub(super) struct Table<'a, G: Guess> {
    pub game: &'a G,
    pub batch: &'a Batch,
    player: Player<'a>,
    mind: Mind<G::State>,
    /// Of the decision that was last looked at.
    pub moves: Vec<Move>,
    allowed: Vec<Move>,
    /// By choice: the items that have it.
    items_of: Vec<Vec<usize>>,
    pub notes: Notes,
    pub sums: Sums,
}

impl<'a, G: Guess + Profile> Table<'a, G> {
    pub fn new(game: &'a G, player: Player<'a>, batch: &'a Batch) -> Table<'a, G> {
        let mut items_of = Vec::new();
        for (at, item) in batch.items.iter().enumerate() {
            for &choice in &item.choices {
                items_of.resize(items_of.len().max(choice + 1), Vec::new());
                items_of[choice].push(at);
            }
        }
        let (mind, moves, allowed, notes, sums) = Default::default();
        Table { game, batch, player, mind, moves, allowed, items_of, notes, sums }
    }

    pub fn players(&self) -> usize {
        self.game.facts().players
    }

    pub fn items_of(&self, choice: usize) -> &[usize] {
        self.items_of.get(choice).map_or(&[], Vec::as_slice)
    }

    /// The luck of a game's setup.
    pub fn first_chance(&self, index: u64) -> Rng {
        Rng::chance(game_seed(self.batch.seed, index))
    }

    /// For what the experiment itself leaves to chance.
    pub fn lots(&self, index: u64) -> Rng {
        Rng::choices(game_seed(self.batch.seed, index))
    }

    pub fn start(&self, index: u64) -> Run<G> {
        let (game, mut chance) = (self.game, self.first_chance(index));
        let is_blind = matches!(self.player, Player::Random);
        let (state, knowledge) = match game.facts().hidden_information && !is_blind {
            true => {
                let (state, knowledge) = game.start_watched(&mut chance);
                (state, Some(knowledge))
            }
            false => (game.start(&mut chance), None),
        };
        let mut run = Run {
            state,
            knowledge,
            seed: game_seed(self.batch.seed, index),
            choices: chance.clone(),
            chance,
            turns: vec![0; self.players()],
            mover: None,
            is_new_turn: true,
            played: 0,
        };
        run.go_on(game);
        run
    }

    /// Lists the moves, and returns who is to make one, unless the game has ended or is given up.
    pub fn look(&mut self, run: &Run<G>) -> Option<Seat> {
        let mover = run.mover.filter(|_| run.played < self.batch.cap)?;
        self.game.seen_moves(&run.state, &mut self.moves);
        Some(mover)
    }

    pub fn line(&self, run: &Run<G>) -> u32 {
        self.game.site(&run.state).line.unwrap_or(0)
    }

    pub fn takes(&self, run: &Run<G>, mv: Move, item: usize) -> bool {
        self.game.choice_of(&run.state, mv).is_some_and(|it| self.items_of(it).contains(&item))
    }

    /// The items that are come by at this decision, and that some moves take and others do not.
    pub fn items_on_offer(&self, run: &Run<G>) -> Vec<usize> {
        let line = Some(self.line(run));
        let choices = self.moves.iter().filter_map(|&mv| self.game.choice_of(&run.state, mv));
        let mut all = Vec::from_iter(choices.flat_map(|it| self.items_of(it)).copied());
        all.retain(|&item| self.batch.items[item].source.line() == line);
        all.sort_unstable();
        let runs = all.chunk_by(|a, b| a == b);
        runs.filter(|it| it.len() < self.moves.len()).map(|it| it[0]).collect()
    }

    /// The bot's move. If that is not allowed, it thinks again among those that are, if any is.
    pub fn choose(
        &mut self,
        run: &mut Run<G>,
        is_allowed: impl Fn(&Self, &Run<G>, Move) -> bool,
    ) -> Move {
        self.allowed.clone_from(&self.moves);
        let first = self.choose_among_allowed(run);
        if is_allowed(self, run, first) {
            return first;
        }
        self.allowed = self.moves.iter().copied().filter(|&mv| is_allowed(self, run, mv)).collect();
        if self.allowed.is_empty() { first } else { self.choose_among_allowed(run) }
    }

    pub fn choose_freely(&mut self, run: &mut Run<G>) -> Move {
        self.choose(run, |_, _, _| true)
    }

    fn choose_among_allowed(&mut self, run: &mut Run<G>) -> Move {
        let place = match self.player {
            _ if self.allowed.len() == 1 => 0,
            Player::Skilled(skill) => self.mind.choose(
                (self.game, skill),
                (&run.state, run.knowledge.as_ref()),
                (&self.allowed, skill.temperature(run.played as usize)),
                &mut run.choices,
            ),
            Player::Guest(guest) => guest.choose::<G>(
                (&run.state, run.knowledge.as_ref()),
                &self.allowed,
                &mut run.choices,
            ),
            Player::Random => run.choices.below(self.allowed.len() as u32) as usize,
        };
        self.allowed[place]
    }

    /// What the bot thought of a move, just after it chose freely among several. 1 is what usually
    /// hangs on a decision.
    pub fn rating(&self, mv: Move) -> f32 {
        let place = self.moves.iter().position(|&it| it == mv);
        place.and_then(|it| self.mind.ratings.get(it)).copied().unwrap_or(0.0)
    }

    pub fn apply(&mut self, run: &mut Run<G>, mv: Move) {
        match &mut run.knowledge {
            Some(seen) => self.game.apply_watched(&mut run.state, seen, mv, &mut run.chance),
            None => self.game.apply(&mut run.state, mv, &mut run.chance),
        }
        (run.played, self.sums.decisions) = (run.played + 1, self.sums.decisions + 1);
        run.go_on(self.game);
    }

    /// `decide` gets each decision, once it has been looked at.
    pub fn play_out(
        &mut self,
        run: &mut Run<G>,
        mut decide: impl FnMut(&mut Self, &mut Run<G>, Seat) -> Move,
    ) -> Ending {
        while let Some(seat) = self.look(run) {
            let mv = decide(self, run, seat);
            self.apply(run, mv);
        }
        let players = self.players();
        let mut ending = Ending { results: vec![0.0; players], margins: vec![None; players] };
        if self.game.status(&run.state) == Status::Over {
            each_payoff(self.game, &run.state, |seat, payoff| {
                (ending.results[seat], ending.margins[seat]) = (payoff.result, payoff.margin);
            });
        }
        ending
    }

    /// Above what is usual for the seat.
    pub fn worth(&self, ending: &Ending, seat: Seat) -> f32 {
        let usual = self.batch.usual.get(seat).copied().unwrap_or(0.0);
        match self.batch.by_score {
            true => ending.margins[seat].map_or(0.0, |it| it - usual),
            false => ending.results[seat] - usual,
        }
    }

    pub fn play_plainly(&mut self, index: u64) -> Ending {
        let mut run = self.start(index);
        let ending = self.play_out(&mut run, |table, run, _| table.choose_freely(run));
        self.note_results(&run, &ending);
        ending
    }

    /// Of a game that nothing was done to.
    pub fn note_results(&mut self, run: &Run<G>, ending: &Ending) {
        let (game, notes, mut scores) = (self.game, &mut self.notes, [0; MAX_SEATS]);
        let results = game.results(&run.state).filter(|_| game.status(&run.state) == Status::Over);
        notes.add(Key::Broken, results.is_none());
        let results = results.unwrap_or_default();
        notes.add(Key::Won, !results.winners.is_empty());
        notes.add(Key::Drawn, results.winners.is_empty() && !results.drawers.is_empty());
        notes.add(Key::Decisions, run.played);
        game.scores(&run.state, &mut scores);
        for (seat, &turns) in run.turns.iter().enumerate() {
            notes.add(Key::Turns, turns);
            notes.add(Key::Result(seat), ending.results[seat]);
            if let Some(margin) = ending.margins[seat] {
                notes.add(Key::Margin(seat), margin);
                notes.add(Key::Score(seat), scores[seat] as f64);
            }
        }
        game.sides(&run.state, &mut |seat, side| {
            notes.add(Key::Side(game.side_name(side)), results.winners.contains(seat));
        });
    }

    pub fn end_game(&mut self) {
        self.notes.close(&mut self.sums);
    }
}
