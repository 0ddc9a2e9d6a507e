//! Breadth-first search in rounds. A round takes states from the front of the queue and has three
//! steps, each spread over the threads without locks: batches expand their states, shards sift out
//! the children that they know, and batches put the rest in order. No size depends on the number of
//! threads, so even a search that runs out of memory stops at the same place.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use ruleplay_core::{Goal, Move, Solve};

use super::batch::{Batch, Edge, Receipt, deliver};
use super::packing::Packer;
use super::problem::{Node, Problem, Queue};
use super::result::{Progress, Stop, Verdict};
use super::seen::{self, SHARDS, Shard};
use super::trail::Trail;

/// The weight of children that a batch aims at: enough to pay for handing it to a thread, and
/// little enough to stay in that thread's cache.
const BATCH_BYTES: usize = 20 << 10;

/// Batches in a round. It has more as the search grows, which keeps many cores busy while their
/// buffers stay a small share of the memory.
const BATCHES: std::ops::RangeInclusive<usize> = 8..=256;
const STORED_BYTES_PER_BATCH: usize = 64 * BATCH_BYTES;

/// About what an allocator adds to each block.
const ALLOCATION_OVERHEAD: usize = 16;

pub(super) struct Search<'a, G: Solve> {
    problem: Problem<'a, G>,
    seen: Vec<Shard>,
    queue: Queue<G>,
    trail: Trail,
    batches: Vec<Batch<G>>,
    /// By shard, then by batch.
    receipts: Vec<Vec<Receipt>>,
    /// The moves to the state at the front of the queue.
    depth: u64,
    /// How many states in the queue are at that depth.
    left_at_depth: usize,
    parents_per_batch: usize,
    memory_limit: usize,
    peak_memory: usize,
    fault: Option<Vec<Move>>,
}

impl<'a, G: Solve> Search<'a, G> {
    /// `start` must be playing.
    pub fn new(
        game: &'a G,
        goal: &'a Goal,
        start: G::State,
        memory_limit: usize,
        halt: &'a AtomicBool,
    ) -> Search<'a, G> {
        let (mut key, mut buffer) = (Vec::new(), Vec::new());
        game.key(&start, &mut key);
        let mut states = VecDeque::new();
        let mut bytes_per_node = size_of::<Node>();
        if game.as_puzzle().is_none() {
            states.push_back(start.clone());
            bytes_per_node += game.state_bytes(&start) + ALLOCATION_OVERHEAD;
        }
        let packer = Packer::for_start(&key);
        let problem = Problem { game, goal, start, halt, bytes_per_node, packer };

        let mut seen: Vec<_> = (0..SHARDS).map(|_| Shard::new()).collect();
        let key = problem.packed(&key, &mut buffer);
        let hash = seen::hash(key);
        let shard = seen::shard_of(hash);
        let node = seen[shard].insert(hash, key).map(|place| Node { shard: shard as u8, place });
        Search {
            problem,
            seen,
            queue: Queue { nodes: node.into_iter().collect(), states },
            trail: Trail::default(),
            batches: Vec::new(),
            receipts: vec![Vec::new(); SHARDS],
            depth: 0,
            left_at_depth: 1,
            parents_per_batch: 1,
            memory_limit,
            peak_memory: 0,
            fault: None,
        }
    }

    /// Gives no verdict if it was told to halt.
    pub fn run(&mut self, mut report: impl FnMut(Progress)) -> Option<Verdict> {
        let mut memory = self.memory();
        while !self.queue.nodes.is_empty() {
            let batches = self.expand(memory);
            if self.problem.halt.load(Ordering::Relaxed) {
                return None;
            }
            let round = &self.batches[..batches];
            if self.fault.is_none() {
                let fault = round.iter().find_map(|batch| batch.first_fault);
                self.fault = fault.map(|edge| self.line_through(edge));
            }
            let solution = round[batches - 1].solution.map(|edge| self.line_through(edge));
            // Expanding may have grown the batches' buffers.
            let (held, growth) = (self.memory(), self.growth(batches));
            if growth.is_none_or(|growth| held.saturating_add(growth) > self.memory_limit) {
                return Some(solution.map_or(Verdict::Unknown(Stop::Memory), Verdict::Solved));
            }
            self.store(batches);
            memory = self.memory();
            self.peak_memory = self.peak_memory.max(memory);
            if let Some(solution) = solution {
                return Some(Verdict::Solved(solution));
            }
            if self.left_at_depth == 0 {
                self.depth += 1;
                self.left_at_depth = self.queue.nodes.len();
            }
            report(self.progress());
        }
        Some(Verdict::Exhausted)
    }

    pub fn progress(&self) -> Progress {
        Progress {
            depth: self.depth,
            states: self.trail.states(),
            memory: self.peak_memory,
            best: None,
        }
    }

    pub fn into_fault(self) -> Option<Vec<Move>> {
        self.fault
    }

    /// Expands states from the front of the queue, and returns how many batches count. They cover
    /// the front without a gap, and only the last can hold a solution.
    fn expand(&mut self, memory: usize) -> usize {
        let most = (memory / STORED_BYTES_PER_BATCH).next_power_of_two();
        let most = most.clamp(*BATCHES.start(), *BATCHES.end());
        // Rounds of one depth are equal, and so are their batches, so that no thread waits long.
        let rounds = self.left_at_depth.div_ceil(most * self.parents_per_batch);
        let parents = self.left_at_depth.div_ceil(rounds);
        let count =
            (4 * parents / self.parents_per_batch).next_power_of_two().min(most).min(parents);
        if self.batches.len() < count {
            self.batches.resize_with(count, Batch::new);
            self.receipts.iter_mut().for_each(|receipts| receipts.resize(count, Vec::new()));
        }
        let planned = |index: usize| index * parents / count..(index + 1) * parents / count;
        each(&mut self.batches[..count], count > 1, |index, batch| {
            batch.parents = planned(index);
            batch.expand(&self.problem, &self.queue, &self.seen);
        });

        let is_last = |&index: &usize| {
            self.batches[index].solution.is_some() || self.batches[index].parents != planned(index)
        };
        let round = &self.batches[..(0..count).find(is_last).map_or(count, |last| last + 1)];
        let parents = round[round.len() - 1].parents.end;
        let weight_per_parent = round.iter().map(|batch| batch.weight).sum::<usize>() / parents;
        self.parents_per_batch = BATCH_BYTES.div_ceil(weight_per_parent + size_of::<Node>());
        round.len()
    }

    /// Stores the new children of so many batches, and puts them in the queue in place of their
    /// parents.
    fn store(&mut self, batches: usize) {
        let round = &mut self.batches[..batches];
        let mut shards: Vec<_> = self.seen.iter_mut().zip(&mut self.receipts).collect();
        each(&mut shards, batches > 1, |index, (shard, receipts)| {
            deliver(round.iter().map(|batch| &batch.deliveries[index]), shard, receipts);
        });
        each(round, batches > 1, |index, batch| {
            let receipts = self.receipts.iter().map(|receipts| &receipts[index]);
            batch.collect(&self.problem, &self.queue, receipts);
        });

        let parents = round[batches - 1].parents.end;
        self.left_at_depth -= parents;
        self.queue.nodes.drain(..parents);
        self.queue.states.drain(..parents.min(self.queue.states.len()));
        let children = round.iter().map(|batch| batch.nodes.len()).sum();
        let spare = spare_room(&self.queue.nodes, children);
        self.queue.nodes.reserve_exact(children + spare);
        if round.iter().any(|batch| !batch.states.is_empty()) {
            self.queue.states.reserve_exact(children + spare);
        }
        for batch in round {
            self.trail.append(&mut batch.trail);
            self.queue.nodes.extend(&batch.nodes);
            batch.nodes.clear();
            self.queue.states.extend(batch.states.drain(..));
        }
    }

    /// The moves from the start up to and including this one, in the round under way.
    fn line_through(&self, edge: Edge) -> Vec<Move> {
        let mut line = self.trail.line_to(self.trail.parents() + u64::from(edge.parent));
        line.push(edge.mv);
        line
    }

    fn memory(&self) -> usize {
        let Queue { nodes, states } = &self.queue;
        self.seen.iter().map(Shard::bytes).sum::<usize>()
            + self.batches.iter().map(Batch::bytes).sum::<usize>()
            + self.trail.bytes()
            + nodes.len() * self.problem.bytes_per_node
            + (nodes.capacity() - nodes.len()) * size_of::<Node>()
            + (states.capacity() - states.len()) * size_of::<G::State>()
    }

    /// The most by which storing so many batches adds to the memory. None if they cannot fit.
    fn growth(&self, batches: usize) -> Option<usize> {
        let round = &self.batches[..batches];
        let children: usize = round.iter().map(|batch| batch.edges.len()).sum();
        let mut growth = children * self.problem.bytes_per_node;
        growth += spare_room(&self.queue.nodes, children) * self.problem.bytes_per_node;
        growth += self.trail.growth(round[batches - 1].parents.end, children);
        for (index, shard) in self.seen.iter().enumerate() {
            let deliveries = || round.iter().map(|batch| &batch.deliveries[index]);
            let keys = deliveries().map(|delivery| delivery.candidates.len()).sum();
            growth += shard.growth(keys, deliveries().map(|delivery| delivery.keys.len()).sum())?;
        }
        Some(growth)
    }
}

/// The room to add to a queue beyond what `more` items need. Doubling would waste too much.
fn spare_room<T>(queue: &VecDeque<T>, more: usize) -> usize {
    if queue.len() + more > queue.capacity() { queue.len() / 8 } else { 0 }
}

/// Does `work` for each item and its index. A narrow search stays on one thread, since waking the
/// others would take longer than the work.
fn each<T: Send>(items: &mut [T], in_parallel: bool, work: impl Fn(usize, &mut T) + Sync) {
    if in_parallel {
        items.par_iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}
