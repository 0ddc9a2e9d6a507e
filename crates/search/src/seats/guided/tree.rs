//! The statistics of a search that is led by a skill.

use foldhash::HashMap;
use ruleplay_core::{Results, Seat, SeatResult};
use ruleplay_learn::soften;

/// A tree takes at most about 200 MB. A search that fills it goes on without growing it.
const MOST_EDGES: usize = 4 << 20;
/// What is left of a proven value for each move that it lies away, so that a winner makes haste.
const HASTE: f32 = 0.999;

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// By an edge whose outcome is open, and what the next mover sees after it.
    pub sampled: HashMap<(usize, u64), usize>,
    /// By proof, and then by seat.
    proven_values: Vec<f32>,
    chances: Vec<f32>,
}

struct Node {
    edges: std::ops::Range<usize>,
    mover: Seat,
    visits: f32,
    /// Of the mover's values.
    total: f32,
}

pub(super) struct Edge {
    /// The move's place among those that the mover sees.
    pub place: u32,
    prior: f32,
    /// The actor's estimate of its value, less that of the best move.
    pub hope: f32,
    pub visits: f32,
    pub total: f32,
    /// The node that it is sure to lead to.
    pub child: Option<u32>,
    pub proof: Option<Proof>,
}

/// How the game ends after a move, if everyone plays their best.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub results: Results,
    first_value: u32,
}

impl Tree {
    pub const ROOT: usize = 0;

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.sampled.clear();
        self.proven_values.clear();
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= MOST_EDGES
    }

    /// A node with an edge for each of these places. `ratings` are by place, in units of `stakes`.
    pub fn add(&mut self, mover: Seat, places: &[u32], ratings: &[f32], stakes: f32) -> usize {
        self.chances.clear();
        self.chances.extend(places.iter().map(|&it| ratings[it as usize]));
        let (best, first) =
            (self.chances.iter().copied().fold(f32::MIN, f32::max), self.edges.len());
        soften(&mut self.chances, 1.0);
        for (&place, chance) in places.iter().zip(&self.chances) {
            // Any move may be the one that the actor has overlooked.
            let (prior, hope) = (
                0.9 * chance + 0.1 / places.len() as f32,
                (ratings[place as usize] - best) * stakes,
            );
            self.edges.push(Edge {
                place,
                prior,
                hope,
                visits: 0.0,
                total: 0.0,
                child: None,
                proof: None,
            });
        }
        self.nodes.push(Node { edges: first..self.edges.len(), mover, visits: 0.0, total: 0.0 });
        self.nodes.len() - 1
    }

    pub fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].edges.clone()]
    }

    /// By PUCT (Rosin, 2011). A move that is untried is taken to be as good as the actor thinks.
    #[inline]
    pub fn select(&self, node: usize, exploration: f32) -> usize {
        let Node { ref edges, mover, visits, total } = self.nodes[node];
        let (usual, bonus) = (total / visits.max(1.0), exploration * (visits + 1.0).sqrt());
        let mut best = (f32::MIN, edges.start);
        for (at, edge) in edges.clone().zip(&self.edges[edges.clone()]) {
            let worth = match edge.proof {
                Some(proof) if proof.results.of(mover) == SeatResult::Loss => -1e6,
                Some(proof) => self.proven_values[proof.first_value as usize + mover],
                None if edge.visits == 0.0 => usual + edge.hope + bonus * edge.prior,
                None => edge.total / edge.visits + bonus * edge.prior / (1.0 + edge.visits),
            };
            best = std::hint::select_unpredictable(worth > best.0, (worth, at), best);
        }
        best.1
    }

    #[inline]
    pub fn credit(&mut self, path: &[(usize, usize)], values: &[f32]) {
        for &(node, edge) in path {
            let (node, edge) = (&mut self.nodes[node], &mut self.edges[edge]);
            (node.visits, node.total) = (node.visits + 1.0, node.total + values[node.mover]);
            (edge.visits, edge.total) = (edge.visits + 1.0, edge.total + values[node.mover]);
        }
    }

    pub fn values(&self, proof: Proof, players: usize) -> &[f32] {
        &self.proven_values[proof.first_value as usize..][..players]
    }

    /// The best move of a node, if it is proven to be. With `any_win`, one that wins is enough.
    pub fn proven_best(&self, node: usize, any_win: bool) -> Option<&Edge> {
        let (edges, mover) = (self.edges_of(node), self.nodes[node].mover);
        let proven = || edges.iter().filter_map(|edge| Some((edge, edge.proof?)));
        let wins = |proof: &Proof| any_win && proof.results.of(mover) == SeatResult::Win;
        let rank =
            |proof: &Proof| (wins(proof), self.proven_values[proof.first_value as usize + mover]);
        let best = proven().max_by(|a, b| {
            rank(&a.1).partial_cmp(&rank(&b.1)).unwrap_or(std::cmp::Ordering::Equal)
        })?;
        (wins(&best.1) || proven().count() == edges.len()).then_some(best.0)
    }

    /// The last move of `path` is sure to end the game so. Backs that up as far as it holds, and
    /// returns whether that is to the root.
    pub fn prove(
        &mut self,
        path: &[(usize, usize)],
        mut results: Results,
        values: &[f32],
        any_win: bool,
    ) -> bool {
        let mut first_value = self.proven_values.len() as u32;
        self.proven_values.extend_from_slice(values);
        for (depth, &(node, edge)) in path.iter().enumerate().rev() {
            self.edges[edge].proof = Some(Proof { results, first_value });
            let Some(best) = self.proven_best(node, any_win).and_then(|it| it.proof) else {
                return false;
            };
            if depth > 0 && self.edges[path[depth - 1].1].child != Some(node as u32) {
                return false;
            }
            (results, first_value) = (best.results, self.proven_values.len() as u32);
            self.proven_values.extend_from_within(
                best.first_value as usize..best.first_value as usize + values.len(),
            );
            self.proven_values[first_value as usize..].iter_mut().for_each(|value| *value *= HASTE);
        }
        true
    }
}
