//! Plays the games of a contest.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use ruleplay_core::{Guess, Match, SeatResult, game_seed};
use ruleplay_search::seats::{Bot, Lineup, Players};

use crate::job::on_each_thread;
use crate::{MAX_CAP, Watcher};

/// The result of every game is kept, a byte each.
pub const MAX_CONTEST_GAMES: u64 = 100_000_000;

pub const USUAL_SEAT: Bot = Bot::Search(2);

/// A thread takes this many rounds of one pair at a time, which pays for setting the pair up.
const BATCH: usize = 8;

/// How two entrants meet.
#[derive(Clone, Debug)]
pub struct Contest {
    /// The index of the first round. Contests that follow on from each other add up to one.
    pub first_round: u64,
    /// Each is two games.
    pub rounds: usize,
    pub seed: u64,
    /// It must fit the game of every pair.
    pub lineup: Lineup,
    pub threads: usize,
}

/// What the first of a pair made of a round, from the first seat and from the second.
pub(super) type Round = [SeatResult; 2];

/// The results of a contest. Entrants are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meetings {
    /// Fewer than planned if the contest was stopped. Every pair has played them all.
    pub rounds: usize,
    pub(super) pairs: Vec<([usize; 2], Vec<Round>)>,
}

/// Every entrant against every other. `duel` makes the game for two of them, by seat.
pub fn tournament<G: Guess>(
    entrants: usize,
    duel: impl Fn([usize; 2]) -> G + Sync,
    contest: &Contest,
    watcher: &mut dyn Watcher,
) -> Meetings {
    meet(&all_pairs(entrants), duel, contest, watcher)
}

fn all_pairs(entrants: usize) -> Vec<[usize; 2]> {
    let later = |first| (first + 1..entrants).map(move |second| [first, second]);
    (0..entrants).flat_map(later).collect()
}

impl Meetings {
    const RESULTS: [SeatResult; 3] = [SeatResult::Win, SeatResult::Draw, SeatResult::Loss];

    /// A byte for each pair, round after round, so that the parts of a contest join end to end.
    pub fn to_bytes(&self) -> Vec<u8> {
        let round = |round| self.pairs.iter().map(move |(_, rounds)| rounds[round]);
        let rounds = (0..self.rounds).flat_map(round);
        rounds.map(|[first, second]: Round| 3 * first as u8 + second as u8).collect()
    }

    /// The inverse of [`Meetings::to_bytes`], for a [`tournament`] of two entrants or more.
    pub fn from_bytes(entrants: usize, bytes: &[u8]) -> Meetings {
        let pairs = all_pairs(entrants);
        let round = |&byte: &u8| [byte / 3, byte].map(|it| Meetings::RESULTS[usize::from(it % 3)]);
        let rounds = |at| bytes.chunks_exact(pairs.len()).map(|all| round(&all[at])).collect();
        let results = pairs.iter().enumerate().map(|(at, &pair)| (pair, rounds(at)));
        Meetings { rounds: bytes.len() / pairs.len(), pairs: results.collect() }
    }
}

/// The watcher's progress counts games.
pub(super) fn meet<G: Guess>(
    pairs: &[[usize; 2]],
    duel: impl Fn([usize; 2]) -> G + Sync,
    contest: &Contest,
    watcher: &mut dyn Watcher,
) -> Meetings {
    // Early rounds come first for all pairs, so that a stopped contest has whole rounds to show.
    let batches = pairs.len() * contest.rounds.div_ceil(BATCH);
    let (next, games) = (AtomicU64::new(0), AtomicU64::new(0));
    let stopped = AtomicBool::new(watcher.wants_to_stop());
    let work = || {
        let mut played = Vec::new();
        while !stopped.load(Relaxed) {
            let batch = next.fetch_add(1, Relaxed) as usize;
            if batch >= batches {
                break;
            }
            let [first, second] = pairs[batch % pairs.len()];
            let duels = [duel([first, second]), duel([second, first])];
            let mut matches = duels.each_ref().map(|duel| Match::new(duel, 0));
            let mut bots = [(); 2].map(|()| Players::new(&contest.lineup, 0));
            let mut results = [None; BATCH];
            let rounds = batch / pairs.len() * BATCH..contest.rounds;
            for (result, round) in results.iter_mut().zip(rounds) {
                if stopped.load(Relaxed) {
                    break;
                }
                let seed = game_seed(contest.seed, contest.first_round + round as u64);
                *result =
                    Some([0, 1].map(|seat| play(&mut matches[seat], &mut bots[seat], seed, seat)));
                games.fetch_add(2, Relaxed);
            }
            played.push((batch, results));
        }
        played
    };
    let watch = || {
        watcher.progress(games.load(Relaxed));
        stopped.fetch_or(watcher.wants_to_stop(), Relaxed);
    };
    let mut played = on_each_thread(contest.threads.min(batches), work, watch).concat();
    watcher.progress(games.load(Relaxed));
    played.sort_unstable_by_key(|&(batch, _)| batch);
    gather(pairs, played, contest.rounds)
}

/// A game that has no results, being capped or faulty, counts as a draw.
fn play<G: Guess>(
    duel: &mut Match<&G>,
    bots: &mut Players<G>,
    seed: u64,
    seat: usize,
) -> SeatResult {
    bots.restart(duel, seed);
    bots.play_out(duel, MAX_CAP);
    match duel.game().results(duel.state()) {
        Some(results) if results.of(seat) != results.of(1 - seat) => results.of(seat),
        _ => SeatResult::Draw,
    }
}

fn gather(
    pairs: &[[usize; 2]],
    played: Vec<(usize, [Option<Round>; BATCH])>,
    planned: usize,
) -> Meetings {
    let mut pairs: Vec<_> = pairs.iter().map(|&pair| (pair, Vec::new())).collect();
    let count = pairs.len();
    for (batch, results) in played {
        let rounds = &mut pairs[batch % count].1;
        if rounds.len() == batch / count * BATCH {
            rounds.extend(results.into_iter().flatten());
        }
    }
    let rounds = pairs.iter().map(|(_, rounds)| rounds.len()).min().unwrap_or(planned);
    pairs.iter_mut().for_each(|(_, results)| results.truncate(rounds));
    Meetings { rounds, pairs }
}
