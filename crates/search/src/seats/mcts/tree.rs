//! The statistics of a Monte Carlo search, and the proofs that it finds.

use foldhash::HashMap;
use ruleplay_core::{Results, Rng, Seat, SeatResult};

use super::payoff::Payoff;

/// How much a little-tried move is favoured, for rewards from 0 to 1.
const EXPLORATION: f32 = 0.7;
/// A tree takes at most about 200 MB. A search that fills it goes on without growing it.
const MOST_EDGES: usize = 4 << 20;
const MOST_NODES: usize = 2 << 20;
/// The worth of a proven win and of a proven loss, beyond that of any move in doubt.
const SURE_WIN: f32 = 1e6;
const SURE_LOSS: f32 = -1e6;

pub(super) type NodeId = u32;
pub(super) type EdgeId = u32;

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    proofs: Vec<Proof>,
    /// The nodes that chance or secrets lead to: by an earlier edge, and what the mover sees.
    sampled: HashMap<(Option<EdgeId>, u64), NodeId>,
}

struct Node {
    first: EdgeId,
    count: u32,
    /// The edges before this many have been tried.
    tried: u32,
    unproven: u32,
    visits: u32,
    mover: u8,
}

struct Edge {
    choice: u32,
    visits: u32,
    /// Of the mover's rewards.
    mean: f32,
    /// One over the root of `visits`, and 0 once it is proven.
    doubt: f32,
    link: Link,
}

#[derive(Clone, Copy)]
enum Link {
    None,
    /// The move always leads here.
    Node(NodeId),
    Proof(u32),
}

/// How the game ends after a move, if everyone plays their best.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub results: Results,
    pub decisions: u32,
}

impl Tree {
    pub const ROOT: NodeId = 0;

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.proofs.clear();
        self.sampled.clear();
    }

    /// `None` if the tree is full.
    pub fn add(&mut self, mover: Seat, choices: impl Iterator<Item = u32>) -> Option<NodeId> {
        if self.edges.len() >= MOST_EDGES || self.nodes.len() >= MOST_NODES {
            return None;
        }
        let first = self.edges.len() as EdgeId;
        let edge = |choice| Edge { choice, visits: 0, mean: 0.0, doubt: 0.0, link: Link::None };
        self.edges.extend(choices.map(edge));
        let (count, mover) = (self.edges.len() as u32 - first, mover as u8);
        self.nodes.push(Node { first, count, tried: 0, unproven: count, visits: 0, mover });
        Some(self.nodes.len() as NodeId - 1)
    }

    /// The node with this key. A new one gets `moves` edges, numbered from 0.
    pub fn sample(
        &mut self,
        key: (Option<EdgeId>, u64),
        mover: Seat,
        moves: u32,
    ) -> Option<NodeId> {
        self.sampled.get(&key).copied().or_else(|| {
            let node = self.add(mover, 0..moves)?;
            self.sampled.insert(key, node);
            Some(node)
        })
    }

    #[inline]
    pub fn child(&self, edge: EdgeId) -> Option<NodeId> {
        if let Link::Node(node) = self.edges[edge as usize].link { Some(node) } else { None }
    }

    pub fn attach(&mut self, edge: EdgeId, child: NodeId) {
        self.edges[edge as usize].link = Link::Node(child);
    }

    #[inline]
    pub fn proof(&self, edge: EdgeId) -> Option<Proof> {
        let Link::Proof(proof) = self.edges[edge as usize].link else { return None };
        Some(self.proofs[proof as usize])
    }

    #[inline]
    pub fn choice(&self, edge: EdgeId) -> u32 {
        self.edges[edge as usize].choice
    }

    #[inline]
    pub fn is_new(&self, edge: EdgeId) -> bool {
        self.edges[edge as usize].visits == 0
    }

    #[inline]
    pub fn is_solved(&self, node: NodeId) -> bool {
        self.nodes[node as usize].unproven == 0
    }

    /// Each move once, in random order, and then by UCB1.
    #[inline]
    pub fn select(&mut self, node: NodeId, rng: &mut Rng) -> EdgeId {
        let node = &mut self.nodes[node as usize];
        if node.tried < node.count && node.unproven > 0 {
            let next = node.first + node.tried;
            self.edges.swap(next as usize, (next + rng.below(node.count - node.tried)) as usize);
            node.tried += 1;
            return next;
        }
        let bonus = EXPLORATION * logarithm(node.visits).sqrt();
        best(node, &self.edges, bonus)
    }

    /// The move that is surest to be good.
    pub fn best(&self, node: NodeId) -> EdgeId {
        best(&self.nodes[node as usize], &self.edges, -EXPLORATION)
    }

    #[inline]
    pub fn credit(&mut self, path: &[(NodeId, EdgeId)], payoff: &Payoff) {
        for &(node, edge) in path {
            let (node, edge) = (&mut self.nodes[node as usize], &mut self.edges[edge as usize]);
            node.visits += 1;
            edge.visits += 1;
            if !matches!(edge.link, Link::Proof(_)) {
                let weight = 1.0 / edge.visits as f32;
                edge.mean += (payoff.of(node.mover.into()) - edge.mean) * weight;
                edge.doubt = weight.sqrt();
            }
        }
    }

    /// The last move of `path` is sure to end the game so. Backs that up as far as it holds.
    pub fn prove(&mut self, path: &[(NodeId, EdgeId)], results: Results, players: usize) {
        let mut proof = Proof { results, decisions: 1 };
        for (depth, &(node_id, edge)) in path.iter().enumerate().rev() {
            let (node, edge) = (&mut self.nodes[node_id as usize], &mut self.edges[edge as usize]);
            let (mover, decisions) = (node.mover.into(), proof.decisions as f32);
            let result = proof.results.of(mover);
            edge.mean = match result {
                SeatResult::Win => SURE_WIN - decisions,
                SeatResult::Draw => Payoff::sure(proof.results, players).of(mover),
                SeatResult::Loss => SURE_LOSS + decisions,
            };
            (edge.doubt, edge.link) = (0.0, Link::Proof(self.proofs.len() as u32));
            self.proofs.push(proof);
            node.unproven = if result == SeatResult::Win { 0 } else { node.unproven - 1 };
            let is_only_child = depth > 0 && self.child(path[depth - 1].1) == Some(node_id);
            if !self.is_solved(node_id) || !is_only_child {
                return;
            }
            proof = self.proof(self.best(node_id)).expect("a solved node's best move is proven");
            proof.decisions += 1;
        }
    }
}

#[inline]
fn best(node: &Node, edges: &[Edge], bonus: f32) -> EdgeId {
    let mut best = (f32::MIN, node.first);
    for (id, edge) in (node.first..).zip(&edges[node.first as usize..][..node.tried as usize]) {
        let worth = edge.mean + bonus * edge.doubt;
        // A select and not a branch: which move is best is a toss-up to the processor.
        best = std::hint::select_unpredictable(worth > best.0, (worth, id), best);
    }
    best.1
}

/// Within 0.06 of the natural logarithm. A library's could differ between machines, and with it
/// the game that a seed gives.
#[inline]
fn logarithm(number: u32) -> f32 {
    let bits = (number.max(1) as f32).to_bits() - 1.0_f32.to_bits();
    bits as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_logarithm_is_close() {
        for number in (1..5000).chain([1 << 20, u32::MAX]) {
            assert!((super::logarithm(number) - (number as f32).ln()).abs() < 0.06, "{number}");
        }
    }
}
