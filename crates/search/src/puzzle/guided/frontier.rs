//! Which position to expand next. No one order suits every puzzle, so several take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use ruleplay_core::Bearing;

use super::store::NodeId;

/// Of a position with more features, only so many count in pairs.
const MOST_PAIRED: usize = 10;
const NOVELTY_BITS: u32 = 26;

/// A position that waits to be expanded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lead {
    pub node: NodeId,
    /// The moves to it, and those of them that were no mere walk.
    pub moves: u32,
    pub pushes: u32,
}

type Queue = BinaryHeap<Reverse<(u32, Lead)>>;

pub(super) struct Frontier {
    /// By novelty and distance; by novelty and pushes; and by pushes and distance together.
    queues: [Queue; 3],
    /// A queue for each situation, so that a rare one is not drowned by a common one.
    situations: Vec<Queue>,
    situation_ids: HashMap<u64, usize>,
    /// The situations with leads, the one that has had least first, and what each has had.
    rota: BinaryHeap<Reverse<(u64, usize)>>,
    served: Vec<u64>,
    /// Hashes of the features, and pairs of them, that have occurred. A clash only costs a hint.
    known: Vec<u64>,
    is_taken: Vec<bool>,
    turn: usize,
    entries: usize,
}

impl Frontier {
    pub fn new(memory: usize) -> Frontier {
        let words = (1 << (NOVELTY_BITS - 6)).min((memory / 128).next_power_of_two());
        Frontier {
            queues: Default::default(),
            situations: Vec::new(),
            situation_ids: HashMap::default(),
            rota: BinaryHeap::new(),
            served: Vec::new(),
            known: vec![0; words],
            is_taken: Vec::new(),
            turn: 0,
            entries: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let per_situation = 200 * self.situations.len();
        size_of_val(&*self.known)
            + self.is_taken.len()
            + self.entries * size_of::<(u32, Lead)>()
            + per_situation
    }

    pub fn add(&mut self, lead: Lead, bearing: Bearing, features: &[u32]) {
        let (distance, pushes) = (bearing.distance.min(0xff), lead.pushes.min(0xffff));
        let by_distance =
            self.novelty(bearing.situation.wrapping_add(u64::from(distance) + 1), features);
        let in_situation = self.novelty(bearing.situation, features);
        let ranks = [
            by_distance << 24 | distance << 16 | pushes,
            in_situation << 24 | pushes << 8 | distance,
            pushes + 3 * distance,
        ];
        self.queues
            .iter_mut()
            .zip(ranks)
            .for_each(|(queue, rank)| queue.push(Reverse((rank, lead))));

        let id = *self.situation_ids.entry(bearing.situation).or_insert(self.situations.len());
        if id == self.situations.len() {
            self.situations.push(Queue::new());
            self.served.push(pushes.into());
        }
        if self.situations[id].is_empty() {
            self.rota.push(Reverse((self.served[id], id)));
        }
        self.situations[id].push(Reverse((8 * in_situation + pushes + 2 * distance, lead)));
        self.entries += self.queues.len() + 1;
    }

    /// 0 if a feature is new in this context, 1 if only a pair of them is, and else 2.
    fn novelty(&mut self, context: u64, features: &[u32]) -> u32 {
        let mut is_new = |fact: u64| {
            let hash = (context ^ fact.wrapping_mul(0x9e37_79b9_7f4a_7c15))
                .rotate_left(31)
                .wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mask = self.known.len() - 1;
            let (word, bit) = (&mut self.known[(hash >> 32) as usize & mask], 1 << (hash >> 58));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let has_new = features.iter().fold(false, |any, &feature| is_new(feature.into()) | any);
        let (paired, mut has_new_pair) = (&features[..features.len().min(MOST_PAIRED)], false);
        for (at, &one) in paired.iter().enumerate() {
            for &other in &paired[..at] {
                has_new_pair |=
                    is_new(u64::from(one.max(other) + 1) << 32 | u64::from(one.min(other)));
            }
        }
        if has_new { 0 } else { 2 - u32::from(has_new_pair) }
    }

    /// Every lead is in every order, so when one order has none left, none has.
    pub fn next(&mut self) -> Option<Lead> {
        self.turn = (self.turn + 1) % (self.queues.len() + 1);
        loop {
            let Reverse((_, lead)) = match self.queues.get_mut(self.turn) {
                Some(queue) => queue.pop()?,
                None => self.next_by_situation()?,
            };
            let node = lead.node as usize;
            self.is_taken.resize(self.is_taken.len().max(node + 1), false);
            if !std::mem::replace(&mut self.is_taken[node], true) {
                return Some(lead);
            }
        }
    }

    fn next_by_situation(&mut self) -> Option<Reverse<(u32, Lead)>> {
        let Reverse((_, id)) = self.rota.pop()?;
        let next = self.situations[id].pop()?;
        self.served[id] += 1;
        if !self.situations[id].is_empty() {
            self.rota.push(Reverse((self.served[id], id)));
        }
        Some(next)
    }
}
