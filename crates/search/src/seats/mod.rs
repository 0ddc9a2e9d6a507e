//! Seats that play by themselves.
//!
//! A [`Lineup`] is a choice of bots that fits a game, and a [`Table`] plays with one.

mod alpha_beta;
mod bot;

use ruleplay_core::{Diagnostic, Game, Move, Rng, Seat, Status, random_move};

use alpha_beta::AlphaBeta;
pub use bot::{Bot, MAX_DEPTH};

/// Streams 0 and 1 of a game's seed are its chance and its random seats. Each other bot has its own.
const FIRST_BOT_STREAM: u64 = 2;

/// A bot for each seat of a game that offers what they need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lineup {
    /// By seat. Empty if all are random, which fits any game.
    bots: Vec<Bot>,
}

impl Lineup {
    /// `bots` has one for each player.
    pub fn new<G: Game>(game: &G, bots: &[Bot]) -> Result<Lineup, Diagnostic> {
        assert_eq!(bots.len(), game.facts().players, "each player needs one bot");
        let Some(bot) = bots.iter().find(|&&bot| bot != Bot::Random) else {
            return Ok(Lineup::default());
        };
        let lack = if game.evaluator().is_none() {
            "it needs an evaluation of unfinished positions, and this game has none"
        } else if game.facts().hidden_information && game.guesser().is_none() {
            "it would see the secrets of this game, which has no way to guess at them"
        } else {
            return Ok(Lineup { bots: bots.to_vec() });
        };
        let message = format!("the seat `{bot}` cannot play {}: {lack}", game.facts().name);
        Err(Diagnostic::error(None, message).hint("`random` plays every game"))
    }

    pub fn is_all_random(&self) -> bool {
        self.bots.is_empty()
    }

    fn bot(&self, seat: Seat) -> Bot {
        self.bots.get(seat).copied().unwrap_or(Bot::Random)
    }
}

/// Plays games on one thread. A game depends on its seed alone, not on those played before it.
///
/// The table is the referee: it holds the true state, and hands bots only guesses at it.
pub struct Table<'a, G: Game> {
    game: &'a G,
    lineup: &'a Lineup,
    state: G::State,
    chance: Rng,
    choices: Rng,
    /// By seat.
    thoughts: Vec<Rng>,
    scratch: Vec<Move>,
    search: AlphaBeta<G::State>,
}

impl<'a, G: Game> Table<'a, G> {
    /// A table at the start of the game with this seed. `lineup` must have been made for `game`, or
    /// for one that offers the same.
    pub fn new(game: &'a G, lineup: &'a Lineup, seed: u64) -> Table<'a, G> {
        let mut chance = Rng::chance(seed);
        let state = game.start(&mut chance);
        let search = AlphaBeta::new(&state, lineup.bots.iter().filter_map(|bot| bot.depth()).max());
        let (choices, thoughts, scratch) = (Rng::choices(seed), Vec::new(), Vec::new());
        let mut table = Table { game, lineup, state, chance, choices, thoughts, scratch, search };
        table.seed_bots(seed);
        table
    }

    /// Starts the game with this seed.
    #[inline]
    pub fn restart(&mut self, seed: u64) {
        (self.chance, self.choices) = (Rng::chance(seed), Rng::choices(seed));
        self.game.restart(&mut self.state, &mut self.chance);
        self.seed_bots(seed);
    }

    #[inline]
    fn seed_bots(&mut self, seed: u64) {
        let streams = (FIRST_BOT_STREAM..).take(self.lineup.bots.len());
        self.thoughts.clear();
        self.thoughts.extend(streams.map(|number| Rng::stream(seed, number)));
    }

    #[inline]
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The move of the seat that must decide, or `None` if the game has ended.
    pub fn choose(&mut self) -> Option<Move> {
        let (game, state) = (self.game, &self.state);
        let Status::Playing(seat) = game.status(state) else { return None };
        let Some(depth) = self.lineup.bot(seat).depth() else {
            return Some(random_move(game, state, &mut self.choices, &mut self.scratch));
        };
        let rng = &mut self.thoughts[seat];
        if game.facts().hidden_information {
            let guesser = game.guesser().expect("the lineup fits the game");
            guesser.guess(state, seat, rng, self.search.root());
        } else {
            self.search.root().clone_from(state);
        }
        Some(self.search.best_move(game, seat, depth, rng))
    }

    /// Plays a legal move.
    pub fn apply(&mut self, mv: Move) {
        self.game.apply(&mut self.state, mv, &mut self.chance);
    }

    /// Plays until the game ends or `cap` moves were played, and returns how many were.
    #[inline]
    pub fn play_out(&mut self, cap: u32) -> u32 {
        if self.lineup.is_all_random() {
            let Table { game, state, chance, choices, scratch, .. } = self;
            return game.playout(state, chance, choices, cap, scratch);
        }
        let mut played = 0;
        while played < cap
            && let Some(mv) = self.choose()
        {
            self.apply(mv);
            played += 1;
        }
        played
    }
}
