//! Plays as many games as a budget pays for, with a result that does not depend on the threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Watcher;
use crate::job::on_each_thread;

/// Whole numbers about some games, which merge exactly and in any order.
pub(super) trait Sum: Default + Send {
    fn merge(&mut self, other: Self);
    fn games(&self) -> u64;
    fn cost(&self) -> u64;
}

/// Plays games on one thread, and adds them to a sum.
pub(super) trait Worker<S> {
    fn play(&mut self, index: u64, sum: &mut S);

    /// Adds what it has kept to itself.
    fn finish(&mut self, _sum: &mut S) {}
}

impl<S, F: FnMut(u64, &mut S)> Worker<S> for F {
    fn play(&mut self, index: u64, sum: &mut S) {
        self(index, sum);
    }
}

/// What one study may spend at an effort of 1.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub cost: u64,
    pub games: u64,
    /// The games of the first round, which is always played. Every round is a multiple.
    pub step: u64,
}

pub(super) struct Runner<'a> {
    pub threads: usize,
    pub effort: f64,
    pub watcher: &'a mut dyn Watcher,
}

impl Runner<'_> {
    pub fn scaled(&self, usual: u64) -> u64 {
        (usual as f64 * self.effort) as u64
    }

    /// Plays games `0..`, at most `limit` of them, in rounds that at most double their number.
    /// `worker` makes what plays them on one thread.
    pub fn play<S: Sum, W: Worker<S>>(
        &mut self,
        allowance: Allowance,
        limit: u64,
        worker: impl Fn() -> W + Sync,
    ) -> S {
        // Less effort saves cost alone: games that are cheap are played all the same.
        let most = allowance.games.max(self.scaled(allowance.games));
        let (budget, limit) = (self.scaled(allowance.cost), limit.min(most));
        let (mut sum, mut end) = (S::default(), allowance.step.min(limit));
        while sum.games() < end && !self.watcher.wants_to_stop() {
            let (next, closed) = (AtomicU64::new(sum.games()), AtomicBool::new(false));
            let work = || {
                let (mut worker, mut part) = (worker(), S::default());
                while !closed.load(Relaxed)
                    && let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&it| it < end)
                {
                    worker.play(index, &mut part);
                }
                worker.finish(&mut part);
                part
            };
            let watch = || closed.store(self.watcher.wants_to_stop(), Relaxed);
            let threads = self.threads.min((end - sum.games()) as usize);
            on_each_thread(threads, work, watch).into_iter().for_each(|part| sum.merge(part));
            let affordable = budget / (sum.cost() / sum.games().max(1)).max(1);
            end = (affordable / allowance.step * allowance.step).min(2 * sum.games()).min(limit);
        }
        sum
    }
}

pub(super) fn add_each(sums: &mut Vec<u64>, more: &[u64]) {
    sums.resize(sums.len().max(more.len()), 0);
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
