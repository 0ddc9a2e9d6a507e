//! Plays a run of consecutive games on several threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use ruleplay_core::{Game, Status, game_seed};
use ruleplay_search::seats::Table;

use super::Plan;
use super::tally::{Played, Tally, Trouble};
use crate::{Example, Watcher, crew};

/// A game takes anything from nanoseconds to a second, so batches are sized by the clock: long
/// enough that taking one costs nothing, and short enough that a stop is prompt.
const BATCH_TIME: Duration = Duration::from_micros(500);

/// Plays on from the games in `tally` up to game `end`, or until the watcher wants to stop.
/// Every batch that was taken is finished, so the games played never have a gap.
pub(super) fn play<G: Game>(
    game: &G,
    plan: &Plan,
    end: u64,
    tally: &mut Tally,
    watcher: &mut dyn Watcher,
) {
    let first = tally.counts.games();
    let queue = Queue {
        next: AtomicU64::new(first),
        end,
        done: AtomicU64::new(first),
        closed: AtomicBool::new(watcher.wants_to_stop()),
    };
    let mut fault_reported = tally.counts.faults > 0;
    let watch = |fault: Option<Played>| {
        if let Some(Played { length, index }) = fault.filter(|_| !fault_reported) {
            fault_reported = true;
            let seed = game_seed(plan.seed, index);
            watcher.first_fault(&Example::of_played_game(game, &plan.lineup, seed, length));
        }
        watcher.progress(queue.done.load(Relaxed));
        queue.closed.fetch_or(watcher.wants_to_stop(), Relaxed);
    };
    let work = |first_fault| Worker::new(game, plan, first_fault).drain(&queue);
    let threads = (plan.threads as u64).min(end - first) as usize;
    crew::run(threads, work, watch).iter().for_each(|part| tally.merge(part));
    watcher.progress(tally.counts.games());
}

/// The games still to be played. Aligned so that it shares no cache line with what games read.
#[repr(align(128))]
struct Queue {
    next: AtomicU64,
    end: u64,
    done: AtomicU64,
    closed: AtomicBool,
}

impl Queue {
    fn take(&self, games: u64) -> Option<Range<u64>> {
        let after = |first: u64| first.saturating_add(games).min(self.end);
        let open = |first| (first < self.end && !self.closed.load(Relaxed)).then(|| after(first));
        let first = self.next.try_update(Relaxed, Relaxed, open).ok()?;
        Some(first..after(first))
    }
}

struct Worker<'a, G: Game> {
    game: &'a G,
    seed: u64,
    cap: u32,
    table: Table<'a, G>,
    tally: Tally,
    first_fault: Sender<Played>,
}

impl<'a, G: Game> Worker<'a, G> {
    fn new(game: &'a G, plan: &'a Plan, first_fault: Sender<Played>) -> Self {
        let table = Table::new(game, &plan.lineup, plan.seed);
        let (seed, cap) = (plan.seed, plan.cap);
        Worker { game, seed, cap, table, tally: Tally::new(), first_fault }
    }

    fn drain(mut self, queue: &Queue) -> Tally {
        let mut size = 1;
        while let Some(batch) = queue.take(size) {
            let (started, games) = (Instant::now(), batch.end - batch.start);
            batch.for_each(|index| self.play(index));
            queue.done.fetch_add(games, Relaxed);
            size = if started.elapsed() < BATCH_TIME { games * 2 } else { games.div_ceil(2) };
        }
        self.tally
    }

    #[inline]
    fn play(&mut self, index: u64) {
        self.table.restart(game_seed(self.seed, index));
        let length = self.table.play_out(self.cap);
        let (game, state) = (self.game, self.table.state());
        let trouble = match game.status(state) {
            Status::Over => {
                let results = game.results(state).expect("a game that is over has results");
                return self.tally.add_results(results, length);
            }
            Status::Playing(_) => Trouble::Capped,
            Status::Stuck => Trouble::Stuck,
            Status::Fault => Trouble::Fault,
        };
        self.note(trouble, Played { length, index });
    }

    #[inline(never)]
    fn note(&mut self, trouble: Trouble, played: Played) {
        if trouble == Trouble::Fault && self.tally.counts.faults == 0 {
            self.first_fault.send(played).ok();
        }
        self.tally.add_trouble(trouble, self.game.site(self.table.state()), played);
    }
}
