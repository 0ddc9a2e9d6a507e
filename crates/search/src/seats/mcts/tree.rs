//! The statistics of a Monte Carlo search, and the proofs that it finds.

use foldhash::HashMap;
use ruleplay_core::{Results, Rng, Seat, SeatResult};

use super::aim::Aim;
use super::payoff::Payoff;

/// How much a little-tried move is favoured, for rewards from 0 to 1.
const EXPLORATION: f32 = 0.7;
/// A tree takes at most about 200 MB. A search that fills it goes on without growing it.
const MOST_EDGES: usize = 4 << 20;
const MOST_NODES: usize = 2 << 20;
/// The worth of a proven win and of a proven loss, beyond that of any move in doubt.
const SURE_WIN: f32 = 1e6;
const SURE_LOSS: f32 = -1e6;
/// Mean results this close cannot be told apart, however sure they are: haste alone moves them so far.
const SAME_RESULT: f32 = 0.01;
/// Among such moves the scores count this much more, as they foretell a result with less noise.
const IN_A_TIE: f32 = 4.0;

pub(super) type NodeId = u32;
pub(super) type EdgeId = u32;

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    proofs: Vec<Proof>,
    /// Those of the proofs.
    merits: Vec<f32>,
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
    /// The mean of the mover's merits, over the visits that ended in scores.
    merit: f32,
    scored: u32,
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
    /// Where its merits start and end.
    merits: (u32, u32),
}

impl Tree {
    pub const ROOT: NodeId = 0;

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.proofs.clear();
        self.merits.clear();
        self.sampled.clear();
    }

    /// `None` if the tree is full.
    pub fn add(&mut self, mover: Seat, choices: impl Iterator<Item = u32>) -> Option<NodeId> {
        if self.edges.len() >= MOST_EDGES || self.nodes.len() >= MOST_NODES {
            return None;
        }
        let first = self.edges.len() as EdgeId;
        let edge = |choice| Edge {
            choice,
            visits: 0,
            mean: 0.0,
            doubt: 0.0,
            merit: 0.0,
            scored: 0,
            link: Link::None,
        };
        self.edges.extend(choices.map(edge));
        let (count, mover) = (self.edges.len() as u32 - first, mover as u8);
        self.nodes.push(Node { first, count, tried: 0, unproven: count, visits: 0, mover });
        Some(self.nodes.len() as NodeId - 1)
    }

    #[inline]
    pub fn sampled(&self, key: (Option<EdgeId>, u64)) -> Option<NodeId> {
        self.sampled.get(&key).copied()
    }

    pub fn file(&mut self, key: (Option<EdgeId>, u64), node: NodeId) {
        self.sampled.insert(key, node);
    }

    /// Drops the edge that was just tried for the first time.
    pub fn drop_newest(&mut self, node: NodeId) {
        let node = &mut self.nodes[node as usize];
        (node.tried, node.count, node.unproven) =
            (node.tried - 1, node.count - 1, node.unproven - 1);
        self.edges.swap((node.first + node.tried) as usize, (node.first + node.count) as usize);
    }

    #[inline]
    pub fn merits(&self, proof: Proof) -> &[f32] {
        &self.merits[proof.merits.0 as usize..proof.merits.1 as usize]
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

    /// Whether searching on could change nothing.
    #[inline]
    pub fn is_settled(&self, node: NodeId) -> bool {
        self.is_solved(node) || self.nodes[node as usize].count == 1
    }

    #[inline]
    fn is_solved(&self, node: NodeId) -> bool {
        self.nodes[node as usize].unproven == 0
    }

    /// Each move once, in random order, and then by UCB1.
    #[inline]
    pub fn select(&mut self, id: NodeId, aim: &Aim, rng: &mut Rng) -> EdgeId {
        let node = &mut self.nodes[id as usize];
        if node.tried < node.count && node.unproven > 0 {
            let next = node.first + node.tried;
            self.edges.swap(next as usize, (next + rng.below(node.count - node.tried)) as usize);
            node.tried += 1;
            return next;
        }
        let (bonus, seat) = (EXPLORATION * logarithm(node.visits).sqrt(), node.mover.into());
        // The results of the first moves must be told apart, however the scores lure.
        let is_for_results =
            id == Tree::ROOT && node.visits.is_multiple_of(2) && aim.have_results_varied();
        let (weight, middle) =
            (if is_for_results { 0.0 } else { aim.weight(seat) }, aim.middle(seat));
        if weight == 0.0 && self.merits.is_empty() {
            return self.best_by(id, |edge| edge.mean + bonus * edge.doubt);
        }
        if node.unproven == 0 {
            return self.best(id, aim, |_| 0);
        }
        self.best_by(id, |edge| match edge.link {
            // The search goes on past a win only to look for a better score.
            Link::Proof(_) if edge.mean > 1.0 => SURE_LOSS,
            _ => edge.mean + bonus * edge.doubt + weight * edge.merit_beyond(middle),
        })
    }

    /// The move that is surest to be good, or of those that may be as good, the best for the score,
    /// or else the one that tells the most.
    pub fn best(&self, node: NodeId, aim: &Aim, tells: impl Fn(u32) -> u32) -> EdgeId {
        let surest = self.best_by(node, |edge| edge.mean - EXPLORATION * edge.doubt);
        let (seat, rival) = (self.nodes[node as usize].mover.into(), &self.edges[surest as usize]);
        let (weight, middle) = (aim.weight(seat), aim.middle(seat));
        if weight == 0.0 {
            let tells =
                |edge: &Edge| if edge.may_match(rival) { tells(edge.choice) as f32 } else { 0.0 };
            let most_telling = self.best_by(node, tells);
            return if tells(&self.edges[most_telling as usize]) > tells(rival) {
                most_telling
            } else {
                surest
            };
        }
        self.best_by(node, |edge| match edge.may_match(rival) {
            true => {
                edge.result() + IN_A_TIE * weight * edge.merit_beyond(middle)
                    - EXPLORATION / 2.0 * edge.doubt
            }
            false => SURE_LOSS,
        })
    }

    #[inline]
    fn best_by(&self, node: NodeId, worth: impl Fn(&Edge) -> f32) -> EdgeId {
        let Node { first, tried, .. } = self.nodes[node as usize];
        let mut best = (f32::MIN, first);
        for (id, edge) in (first..).zip(&self.edges[first as usize..][..tried as usize]) {
            let worth = worth(edge);
            // A select and not a branch: which move is best is a toss-up to the processor.
            best = std::hint::select_unpredictable(worth > best.0, (worth, id), best);
        }
        best.1
    }

    #[inline]
    pub fn credit(&mut self, path: &[(NodeId, EdgeId)], payoff: &Payoff, merits: &[f32]) {
        for &(node, edge) in path {
            let (node, edge) = (&mut self.nodes[node as usize], &mut self.edges[edge as usize]);
            node.visits += 1;
            edge.visits += 1;
            if !matches!(edge.link, Link::Proof(_)) {
                let weight = 1.0 / edge.visits as f32;
                edge.mean += (payoff.of(node.mover.into()) - edge.mean) * weight;
                edge.doubt = weight.sqrt();
                if let Some(merit) = merits.get(usize::from(node.mover)).filter(|it| !it.is_nan()) {
                    edge.scored += 1;
                    edge.merit += (merit - edge.merit) / edge.scored as f32;
                }
            }
        }
    }

    /// The last move of `path` is sure to end the game so. Backs that up as far as it holds.
    pub fn prove(
        &mut self,
        path: &[(NodeId, EdgeId)],
        results: Results,
        aim: &Aim,
        players: usize,
    ) {
        let first = self.merits.len() as u32;
        self.merits.extend_from_slice(aim.merits());
        let mut proof = Proof { results, decisions: 1, merits: (first, self.merits.len() as u32) };
        for (depth, &(node_id, edge)) in path.iter().enumerate().rev() {
            let mover = self.nodes[node_id as usize].mover.into();
            let merit = self.merits(proof).get(mover).copied().filter(|it: &f32| !it.is_nan());
            let (node, edge) = (&mut self.nodes[node_id as usize], &mut self.edges[edge as usize]);
            let (result, decisions) = (proof.results.of(mover), proof.decisions as f32);
            edge.mean = match result {
                SeatResult::Win => SURE_WIN - decisions,
                SeatResult::Draw => Payoff::sure(proof.results, players).of(mover),
                SeatResult::Loss => SURE_LOSS + decisions,
            };
            (edge.merit, edge.scored) = (merit.unwrap_or(0.0), merit.is_some().into());
            (edge.doubt, edge.link) = (0.0, Link::Proof(self.proofs.len() as u32));
            self.proofs.push(proof);
            // One win settles a position, but the move that is asked for should also score well.
            let is_settled = result == SeatResult::Win && (depth > 0 || merit.is_none());
            node.unproven = if is_settled { 0 } else { node.unproven - 1 };
            let is_only_child = depth > 0 && self.child(path[depth - 1].1) == Some(node_id);
            if !self.is_solved(node_id) || !is_only_child {
                return;
            }
            proof = self
                .proof(self.best(node_id, aim, |_| 0))
                .expect("a solved node's best move is proven");
            proof.decisions += 1;
        }
    }
}

impl Edge {
    #[inline]
    fn merit_beyond(&self, middle: f32) -> f32 {
        if self.scored == 0 { 0.0 } else { self.merit - middle }
    }

    /// From 0 to 1. Of two that are proven, the quicker win and the slower loss keep a slight lead.
    fn result(&self) -> f32 {
        let proven = |sure: f32, worth: f32| worth + (self.mean - sure) * 1e-6;
        match self.mean {
            2.0.. => proven(SURE_WIN, 1.0),
            ..-1.0 => proven(SURE_LOSS, 0.0),
            mean => mean,
        }
    }

    /// Whether its result may be as good as the best one's, for all that the search has seen.
    fn may_match(&self, best: &Edge) -> bool {
        let is_proven = |edge: &Edge| matches!(edge.link, Link::Proof(_));
        if is_proven(best) && best.mean > 1.0 {
            return is_proven(self) && self.mean > 1.0;
        }
        if self.mean < -1.0 {
            return best.mean < -1.0;
        }
        // A move that has always won is not given up for one that is merely little tried.
        if best.result() + SAME_RESULT >= 1.0 {
            return self.result() + SAME_RESULT >= best.result();
        }
        // That of a reward of 0 or 1, which is the most that any from 0 to 1 can have.
        let variance =
            |edge: &Edge| edge.result() * (1.0 - edge.result()) * edge.doubt * edge.doubt;
        let noise = (variance(self) + variance(best)).max(0.0).sqrt();
        self.result() + SAME_RESULT + 2.0 * noise >= best.result()
    }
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
