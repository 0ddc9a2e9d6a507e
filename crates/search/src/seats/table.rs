//! Plays whole games between bots.

use ruleplay_core::{Game, Move, Rng, Seat, Seed, Status};

use super::{Bot, Effort, Lineup, Thinker};

/// Streams 0 and 1 of a game's seed are its chance and its random seats. Each other bot has its own.
const FIRST_BOT_STREAM: u64 = 2;

/// The generator of the bot in this seat, unless that is `random`.
#[inline]
pub fn thoughts(seed: impl Into<Seed>, seat: Seat) -> Rng {
    seed.into().stream(FIRST_BOT_STREAM + seat as u64)
}

/// Plays games on one thread. A game depends on its seed alone, not on those played before it.
///
/// The table is the referee: it holds the true state, and hands bots only guesses at it.
pub struct Table<'a, G: Game> {
    game: &'a G,
    lineup: &'a Lineup,
    state: G::State,
    /// Kept up only while the table is watched.
    knowledge: G::Knowledge,
    is_watched: bool,
    chance: Rng,
    choices: Rng,
    /// By seat.
    thoughts: Vec<Rng>,
    scratch: Vec<Move>,
    thinker: Thinker<G>,
}

impl<'a, G: Game> Table<'a, G> {
    /// A table at the start of the game with this seed. `lineup` must have been made for `game`, or
    /// for one that offers the same.
    pub fn new(game: &'a G, lineup: &'a Lineup, seed: impl Into<Seed>) -> Table<'a, G> {
        let seed = seed.into();
        let mut chance = seed.chance();
        let (state, knowledge) = game.start_watched(&mut chance);
        let mut table = Table {
            game,
            lineup,
            state,
            knowledge,
            is_watched: game.facts().hidden_information && !lineup.is_all_random(),
            chance,
            choices: seed.choices(),
            thoughts: Vec::new(),
            scratch: Vec::new(),
            thinker: Thinker::halted_by(lineup.halt.clone()),
        };
        table.seed_bots(seed);
        table
    }

    /// [`Table::new`], keeping [`Table::knowledge`] up whether or not the bots need it.
    pub fn watched(game: &'a G, lineup: &'a Lineup, seed: u64) -> Table<'a, G> {
        Table { is_watched: true, ..Table::new(game, lineup, seed) }
    }

    /// Takes the same bots in other seats, for the next [`Table::restart`].
    #[inline]
    pub fn reseat(&mut self, lineup: &'a Lineup) {
        self.lineup = lineup;
    }

    /// Starts the game with this seed.
    #[inline]
    pub fn restart(&mut self, seed: u64) {
        (self.chance, self.choices) = (Rng::chance(seed), Rng::choices(seed));
        if self.is_watched {
            self.restart_watched();
        } else {
            self.game.restart(&mut self.state, &mut self.chance);
        }
        self.seed_bots(seed.into());
    }

    #[inline(never)]
    fn restart_watched(&mut self) {
        (self.state, self.knowledge) = self.game.start_watched(&mut self.chance);
    }

    #[inline]
    fn seed_bots(&mut self, seed: Seed) {
        if !self.lineup.is_all_random() {
            self.thoughts.clear();
            self.thoughts.extend((0..self.game.facts().players).map(|seat| thoughts(seed, seat)));
        }
    }

    #[inline]
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// For a table that is [`Table::watched`].
    pub fn knowledge(&self) -> &G::Knowledge {
        &self.knowledge
    }

    /// Of all the games at this table.
    pub fn effort(&self) -> Effort {
        self.thinker.effort()
    }

    /// The move of the seat that must decide, or `None` if the game has ended.
    pub fn choose(&mut self) -> Option<Move> {
        let Status::Playing(seat) = self.game.status(&self.state) else { return None };
        let bot = self.lineup.bot(seat);
        let rng = if bot == Bot::Random { &mut self.choices } else { &mut self.thoughts[seat] };
        self.thinker.choose(self.game, (&self.state, &self.knowledge), bot, rng)
    }

    /// Plays a legal move.
    pub fn apply(&mut self, mv: Move) {
        let Table { game, state, knowledge, chance, .. } = self;
        match self.is_watched {
            true => game.apply_watched(state, knowledge, mv, chance),
            false => game.apply(state, mv, chance),
        }
    }

    /// Plays until the game ends or `cap` moves were played, and returns how many were.
    #[inline]
    pub fn play_out(&mut self, cap: u32) -> u32 {
        if self.lineup.is_all_random() && !self.is_watched {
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
