//! What a playtest is to play.

use ruleplay_core::{Guess, Inspect, Match, Notation, SeatSet, game_seed};
use ruleplay_search::seats::{Bot, Lineup, Players};
use ruleplay_search::threads::thread_count;

use super::tally::Played;
use crate::Example;

pub const DEFAULT_GAMES: u64 = 1_000_000;
/// Bots that look ahead take hundreds of times as long over a game.
const DEFAULT_GAMES_WITH_BOTS: u64 = 10_000;
/// Each of their moves is thousands of games. This many give shares to within 5 points.
const DEFAULT_GAMES_WITH_MCTS: u64 = 400;
pub const DEFAULT_CAP: u32 = 10_000;

/// The greatest cap that may be asked for: the moves of a capped game are kept as its example.
pub const MAX_CAP: u32 = 10_000_000;

/// A game that loops for ever takes as long as thousands of others, so a plan may probe for them:
/// it stops after this many games if more than one in twenty did.
pub const PROBE_GAMES: u64 = 200;
pub(super) const PROBE_LOOPS_ALLOWED: u64 = PROBE_GAMES / 20;

#[derive(Clone, Debug)]
pub struct Plan {
    /// The index of the first game. Runs that follow on from each other add up to one.
    pub first: u64,
    pub games: u64,
    pub seed: u64,
    /// A game that is still going after this many decisions is stopped.
    pub cap: u32,
    pub threads: usize,
    /// Whether to stop early if the first games show that endless loops are common.
    pub probe: bool,
    pub lineup: Lineup,
    /// Whether the bots move on by a seat with each game.
    pub rotate: bool,
}

impl Plan {
    /// A plan for random seats on all cores. A caller who names a number of games is taken to want
    /// them all.
    pub fn new(games: Option<u64>, seed: u64) -> Plan {
        Plan::with_lineup(games, seed, Lineup::default())
    }

    /// [`Plan::new`], for any seats.
    pub fn with_lineup(games: Option<u64>, seed: u64, lineup: Lineup) -> Plan {
        Plan {
            first: 0,
            games: games.unwrap_or_else(|| Plan::usual_games(lineup.bots())),
            seed,
            cap: DEFAULT_CAP,
            threads: thread_count(None),
            probe: games.is_none(),
            lineup,
            rotate: false,
        }
    }

    pub fn usual_games(bots: &[Bot]) -> u64 {
        let games = bots.iter().map(|bot| match bot {
            Bot::Random => DEFAULT_GAMES,
            _ if bot.budget().is_some() => DEFAULT_GAMES_WITH_MCTS,
            _ => DEFAULT_GAMES_WITH_BOTS,
        });
        games.min().unwrap_or(DEFAULT_GAMES)
    }

    /// Game `i` has number `i` of these, counting round.
    pub(crate) fn seatings(&self, players: usize) -> Vec<Lineup> {
        let count = if self.rotate { players } else { 1 };
        (0..count).map(|seats| self.lineup.rotated(seats)).collect()
    }

    /// Each kind of bot, in the order of its first seat.
    pub(super) fn kinds(&self, players: usize) -> Vec<Bot> {
        let mut kinds = Vec::new();
        for bot in (0..players).map(|seat| self.lineup.bot(seat)) {
            kinds.extend((!kinds.contains(bot)).then(|| bot.clone()));
        }
        kinds
    }

    /// Its game of this index, whole.
    pub(crate) fn game<G: Guess + Inspect + Notation>(&self, game: &G, index: u64) -> Example {
        self.example(game, Played { index, length: self.cap })
    }

    /// A bot that thinks by the clock, or is halted, may play another game, and even a shorter one.
    pub(super) fn example<G: Guess + Inspect + Notation>(
        &self,
        game: &G,
        Played { index, length }: Played,
    ) -> Example {
        let seatings = self.seatings(game.facts().players);
        let lineup = &seatings[(index % seatings.len() as u64) as usize];
        let seed = game_seed(self.seed, index);
        let mut play = Match::new(game, seed);
        Players::new(lineup, seed).play(&mut play, length);
        Example::of_moves(game, seed, play.moves())
    }
}

pub(super) fn seats_of(bot: &Bot, lineup: &Lineup, players: usize) -> SeatSet {
    SeatSet((0..players).filter(|&seat| lineup.bot(seat) == bot).map(|seat| 1 << seat).sum())
}
