//! Games in which one seat is made to take something, or is kept from it, beside games in which it is not.
//!
//! A [`Batch`] says what to play, and gives [`Sums`]. Both are plain data, and batches that follow on
//! from each other add up to one, so their games can be played anywhere.

mod batch;
mod branches;
mod census;
mod leanings;
mod player;
mod run;
mod sums;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use ruleplay_core::{Guess, Profile};

use crate::Watcher;
use crate::job::on_each_thread;
pub use batch::Batch;
pub(crate) use batch::{Item, Source, Task};
pub use player::Player;
use run::Table;
pub use sums::{Estimate, Sums};
pub(crate) use sums::{Key, Stage};

/// If the watcher stops it, the sums are of fewer games.
pub fn play<G: Guess + Profile>(
    (game, player): (&G, Player),
    batch: &Batch,
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Sums {
    let (next, closed) =
        (AtomicU64::new(batch.games.start), AtomicBool::new(watcher.wants_to_stop()));
    let work = || {
        let mut table = Table::new(game, player, batch);
        while !closed.load(Relaxed)
            && let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&it| it < batch.games.end)
        {
            match &batch.task {
                Task::Results => _ = table.play_plainly(index),
                Task::Census => table.take_census(index),
                Task::Branches { rates } => table.branch(index, rates),
                Task::Wishes => table.try_wishes(index),
                Task::Pairs(pairs) => table.try_pairs(index, pairs),
                Task::Meetings(strategies) => table.hold_meetings(index, strategies),
            }
            table.end_game();
        }
        table.sums
    };
    let watch = || closed.store(watcher.wants_to_stop(), Relaxed);
    let mut sums = Sums::default();
    on_each_thread(threads, work, watch).into_iter().for_each(|part| sums.merge(part));
    sums
}
