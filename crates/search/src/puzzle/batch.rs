//! A run of states from the queue, which one thread expands, and the children that come of it.

use std::ops::Range;
use std::sync::atomic::Ordering;

use ruleplay_core::{Move, Solve, Status};

use super::pages::Place;
use super::problem::{Node, Problem, Queue, no_chance};
use super::seen::{self, SHARDS, Shard};
use super::trail::Trail;

/// A batch ends early once it holds this much, so a sudden flood of moves cannot break the limit.
const MOST_BYTES: usize = 1 << 20;

/// How many moves from one state are tried side by side.
const TRIALS: usize = 4;

/// How far ahead in the queue a key is fetched.
const PARENTS_AHEAD: usize = 4;

/// A move from the state with this index in the queue.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub parent: u32,
    pub mv: Move,
}

/// A child that may be new.
pub(super) struct Candidate {
    hash: u64,
    /// Its index in [`Batch::edges`].
    edge: u32,
    key_length: u32,
}

/// The candidates for one shard, and their keys end to end.
#[derive(Default)]
pub(super) struct Delivery {
    pub candidates: Vec<Candidate>,
    pub keys: Vec<u8>,
}

/// The edges of one batch that led to keys new to one shard.
pub(super) type Receipt = Vec<(u32, Place)>;

/// Gives a shard its deliveries from these batches, in order, and fills a receipt for each.
pub(super) fn deliver<'a>(
    deliveries: impl Iterator<Item = &'a Delivery> + Clone,
    shard: &mut Shard,
    receipts: &mut [Receipt],
) {
    shard.reserve(deliveries.clone().map(|delivery| delivery.candidates.len()).sum());

    // Buckets are fetched two deliveries ahead, and the keys that they point to one ahead.
    let (mut far, mut near) = (deliveries.clone(), deliveries.clone());
    let mut look_ahead = |shard: &Shard, far_ones: usize, near_ones: usize| {
        for delivery in far.by_ref().take(far_ones) {
            delivery.candidates.iter().for_each(|it| shard.prefetch_bucket(it.hash));
        }
        for candidates in near.by_ref().take(near_ones).map(|delivery| &delivery.candidates) {
            candidates.iter().for_each(|it| shard.prefetch_rival(it.hash, it.key_length as usize));
        }
    };
    look_ahead(shard, 2, 1);
    for (delivery, receipt) in deliveries.zip(receipts) {
        look_ahead(shard, 1, 1);
        receipt.clear();
        let mut keys = &delivery.keys[..];
        for candidate in &delivery.candidates {
            let key;
            (key, keys) = keys.split_at(candidate.key_length as usize);
            receipt.extend(shard.insert(candidate.hash, key).map(|place| (candidate.edge, place)));
        }
    }
}

/// A move that is being tried.
struct Trial<State> {
    edge: Edge,
    child: State,
    key: Vec<u8>,
}

/// Its buffers serve round after round. Aligned, so that threads share no cache line.
#[repr(align(128))]
pub(super) struct Batch<G: Solve> {
    /// The indices in the queue of the states to expand; afterwards, of those that were.
    pub parents: Range<usize>,
    /// Those that lead to candidates, in order.
    pub edges: Vec<Edge>,
    pub deliveries: [Delivery; SHARDS],
    /// What the candidates would take, if all were new.
    pub weight: usize,
    /// The edge that reached the goal, and so ended the batch.
    pub solution: Option<Edge>,
    pub first_fault: Option<Edge>,
    /// The new children, in order.
    pub nodes: Vec<Node>,
    /// Their states, for a game that cannot unpack a key.
    pub states: Vec<G::State>,
    pub trail: Trail,
    node_by_edge: Vec<Option<Node>>,
}

impl<G: Solve> Batch<G> {
    pub fn new() -> Batch<G> {
        Batch {
            parents: 0..0,
            edges: Vec::new(),
            deliveries: std::array::from_fn(|_| Delivery::default()),
            weight: 0,
            solution: None,
            first_fault: None,
            nodes: Vec::new(),
            states: Vec::new(),
            trail: Trail::default(),
            node_by_edge: Vec::new(),
        }
    }

    /// Tries every move from every parent, and sorts the children by shard.
    pub fn expand(&mut self, problem: &Problem<G>, queue: &Queue<G>, seen: &[Shard]) {
        self.edges.clear();
        for delivery in &mut self.deliveries {
            delivery.candidates.clear();
            delivery.keys.clear();
        }
        (self.weight, self.solution, self.first_fault) = (0, None, None);

        let game = problem.game;
        let mut unpacked = problem.start.clone();
        let (mut moves, mut buffer, mut trials) = (Vec::new(), Vec::new(), Vec::new());
        for index in self.parents.clone() {
            let node = queue.nodes[index];
            let parent_key = seen[usize::from(node.shard)].key(node.place);
            if let Some(later) = queue.nodes.get(index + PARENTS_AHEAD) {
                seen[usize::from(later.shard)].prefetch_key(later.place, parent_key.len());
            }
            let parent = match game.as_puzzle() {
                Some(puzzle) => {
                    puzzle.unpack(problem.unpacked(parent_key, &mut buffer), &mut unpacked);
                    &unpacked
                }
                None => &queue.states[index],
            };
            game.legal_moves(parent, &mut moves);
            for moves in moves.chunks(TRIALS) {
                for (number, &mv) in moves.iter().enumerate() {
                    let edge = Edge { parent: index as u32, mv };
                    match trials.get_mut(number) {
                        None => trials.push(Trial { edge, child: parent.clone(), key: Vec::new() }),
                        Some(trial) => {
                            trial.edge = edge;
                            trial.child.clone_from(parent);
                        }
                    }
                }
                self.try_moves(problem, &mut trials[..moves.len()], parent_key, &mut buffer);
                if self.solution.is_some() || problem.halt.load(Ordering::Relaxed) {
                    self.parents.end = index + 1;
                    return;
                }
            }
            if self.weight > MOST_BYTES {
                self.parents.end = index + 1;
                return;
            }
        }
    }

    /// Takes all trials through one step before the next, since a processor is slow to read in wide
    /// pieces what it has only just written in narrow ones.
    #[inline]
    fn try_moves(
        &mut self,
        problem: &Problem<G>,
        trials: &mut [Trial<G::State>],
        parent_key: &[u8],
        buffer: &mut Vec<u8>,
    ) {
        let game = problem.game;
        for trial in trials.iter_mut() {
            game.apply(&mut trial.child, trial.edge.mv, &mut no_chance());
        }
        for trial in trials.iter_mut() {
            if let Status::Playing(_) = game.status(&trial.child) {
                game.key(&trial.child, &mut trial.key);
            }
        }
        let parent_hash = seen::hash(parent_key);
        for Trial { edge, child, key } in trials {
            match game.status(child) {
                Status::Playing(_) => {
                    let key = problem.packed(key, buffer);
                    let hash = seen::hash(key);
                    if hash != parent_hash || !seen::same(key, parent_key) {
                        self.propose(*edge, hash, key);
                        self.weight += key.len() + problem.bytes_per_node;
                    }
                }
                Status::Fault => self.first_fault = self.first_fault.or(Some(*edge)),
                Status::Over | Status::Stuck if problem.goal.is_reached(game, child) => {
                    self.solution = Some(*edge);
                    return;
                }
                Status::Over | Status::Stuck => {}
            }
        }
    }

    #[inline]
    fn propose(&mut self, edge: Edge, hash: u64, key: &[u8]) {
        let delivery = &mut self.deliveries[seen::shard_of(hash)];
        let (index, key_length) = (self.edges.len() as u32, key.len() as u32);
        delivery.candidates.push(Candidate { hash, edge: index, key_length });
        delivery.keys.extend_from_slice(key);
        self.edges.push(edge);
    }

    /// Puts the children that the shards found new back into the order of their edges.
    pub fn collect<'a>(
        &mut self,
        problem: &Problem<G>,
        queue: &Queue<G>,
        receipts_by_shard: impl Iterator<Item = &'a Receipt>,
    ) {
        self.node_by_edge.clear();
        self.node_by_edge.resize(self.edges.len(), None);
        for (receipt, shard) in receipts_by_shard.zip(0..) {
            for &(edge, place) in receipt {
                self.node_by_edge[edge as usize] = Some(Node { shard, place });
            }
        }
        let (mut parent, mut played) = (self.parents.start, None);
        for (edge, node) in self.edges.iter().zip(&self.node_by_edge) {
            let Some(node) = *node else { continue };
            while parent < edge.parent as usize {
                self.trail.end_parent();
                parent += 1;
            }
            self.trail.add_child(edge.mv);
            self.nodes.push(node);
            // Most candidates are not new, so playing a move again is cheaper than keeping each.
            if let Some(state) = queue.states.get(parent) {
                let child = played.get_or_insert_with(|| state.clone());
                child.clone_from(state);
                problem.game.apply(child, edge.mv, &mut no_chance());
                // A state that was played in may hold room to work, which its clone does not.
                self.states.push(child.clone());
            }
        }
        (parent..self.parents.end).for_each(|_| self.trail.end_parent());
    }

    /// What the buffers hold on to.
    pub fn bytes(&self) -> usize {
        let delivery_bytes = |delivery: &Delivery| {
            delivery.candidates.capacity() * size_of::<Candidate>() + delivery.keys.capacity()
        };
        // Beside each edge there may be a receipt, and its node in two places.
        let bytes_per_edge = size_of::<(Edge, (u32, Place), Option<Node>, Node)>();
        self.deliveries.iter().map(delivery_bytes).sum::<usize>()
            + self.edges.capacity() * bytes_per_edge
            + self.states.capacity() * size_of::<G::State>()
    }
}
