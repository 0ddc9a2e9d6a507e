//! Bots in every seat of a match.

use ruleplay_core::{Coverage, Guess, Match, Move, Profile, Rng, Seat, Seed, Status};

use super::{Bot, Effort, Guessing, Lineup, Searcher};

/// Streams 0 and 1 of a game's seed are its chance and its random seats. Each other bot has its own.
const FIRST_BOT_STREAM: u64 = 2;

/// The generator of the bot in this seat, unless that is `random`.
#[inline]
pub fn bot_rng(seed: impl Into<Seed>, seat: Seat) -> Rng {
    seed.into().stream(FIRST_BOT_STREAM + seat as u64)
}

/// A lineup at work on one thread. A game depends on its seed alone, not on those played before it.
pub struct Players<'a, G: Guess> {
    lineup: &'a Lineup,
    choices: Rng,
    /// By seat, or none if all are random.
    rngs: Vec<Rng>,
    scratch: Vec<Move>,
    searcher: Searcher<G>,
}

impl<'a, G: Guess> Players<'a, G> {
    /// For the match with this seed. `lineup` must have been made for its game, or for one that
    /// offers the same.
    pub fn new(lineup: &'a Lineup, seed: impl Into<Seed>) -> Players<'a, G> {
        let (seed, searcher) = (seed.into(), Searcher::halted_by(lineup.halt.clone()));
        let rngs = (0..lineup.bots().len()).map(|seat| bot_rng(seed, seat)).collect();
        Players { lineup, choices: seed.choices(), rngs, scratch: Vec::new(), searcher }
    }

    /// Takes the same bots in other seats, for the next [`Players::restart`].
    #[inline]
    pub fn reseat(&mut self, lineup: &'a Lineup) {
        self.lineup = lineup;
    }

    /// Starts the match and the bots afresh, with this seed.
    #[inline]
    pub fn restart(&mut self, play: &mut Match<&G>, seed: u64) {
        match !self.lineup.is_all_random() && play.game().facts().hidden_information {
            true => play.restart_watched(seed),
            false => play.restart(seed),
        }
        self.choices = Rng::choices(seed);
        self.rngs.iter_mut().zip(0..).for_each(|(rng, seat)| *rng = bot_rng(seed, seat));
    }

    /// Of all their games.
    pub fn effort(&self) -> Effort {
        self.searcher.effort()
    }

    /// Of all their games.
    pub fn guessing(&self) -> Guessing {
        self.searcher.guessing()
    }

    /// The move of the seat that must decide, or `None` if the game has ended.
    pub fn choose(&mut self, play: &Match<&G>) -> Option<Move> {
        let Status::Playing(seat) = play.status() else { return None };
        let bot = self.lineup.bot(seat);
        let rng = if *bot == Bot::Random { &mut self.choices } else { &mut self.rngs[seat] };
        self.searcher.choose(play, bot, rng)
    }

    /// Plays until the game ends, `cap` moves were played or the lineup's halt is raised, and returns how many were.
    pub fn play(&mut self, play: &mut Match<&G>, cap: u32) -> u32 {
        let lineup = self.lineup;
        let moves = (0..cap).take_while(|_| !lineup.halt.is_raised());
        moves.map_while(|_| self.choose(play).map(|mv| play.apply(mv))).count() as u32
    }

    /// The same moves as [`Players::play`], but as a [`Match::playout`] if all seats are random.
    #[inline]
    pub fn play_out(&mut self, play: &mut Match<&G>, cap: u32) -> u32 {
        match self.lineup.is_all_random() {
            true => play.playout(&mut self.choices, cap, &mut self.scratch),
            false => self.play(play, cap),
        }
    }

    /// The same, counted. `None` unless all seats are random.
    pub fn play_out_counted(
        &mut self,
        play: &mut Match<&G>,
        cap: u32,
        coverage: &mut Coverage,
    ) -> Option<u32>
    where
        G: Profile,
    {
        self.lineup.is_all_random().then(|| play.playout_counted(&mut self.choices, cap, coverage))
    }
}
