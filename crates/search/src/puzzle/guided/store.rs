//! The positions that a search has met, by their whole keys, each with the way to it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use ruleplay_core::Move;

pub(super) type NodeId = u32;

#[derive(Default)]
pub(super) struct Store {
    keys: Vec<u8>,
    nodes: Vec<Node>,
    /// With half of each key's hash, so that growing it reads no key.
    index: HashTable<(u32, NodeId)>,
}

struct Node {
    /// Its key starts where that of the node before it ends.
    key_end: u64,
    parent: NodeId,
    mv: Move,
}

impl Store {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A vector that doubles takes no memory until it is written, but the index is copied.
    pub fn bytes(&self) -> usize {
        let index = self.index.allocation_size();
        let is_due = 8 * self.index.len() > 7 * self.index.capacity();
        match self.len() < NodeId::MAX as usize / 2 {
            true => {
                self.keys.len() + size_of_val(&*self.nodes) + if is_due { 3 * index } else { index }
            }
            false => usize::MAX / 2,
        }
    }

    #[inline]
    pub fn key(&self, node: NodeId) -> &[u8] {
        key_of(&self.keys, &self.nodes, node)
    }

    /// The node with this key, and whether it is new. The first node's parent is ignored.
    #[inline]
    pub fn enter(&mut self, key: &[u8], parent: NodeId, mv: Move) -> (NodeId, bool) {
        let Store { keys, nodes, index } = self;
        let half = FixedState::default().hash_one(key) as u32;
        let whole = |half: u32| u64::from(half).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let is_it =
            |&(other, node): &(u32, NodeId)| other == half && key_of(keys, nodes, node) == key;
        match index.entry(whole(half), is_it, |&(half, _)| whole(half)) {
            Entry::Occupied(known) => (known.get().1, false),
            Entry::Vacant(place) => {
                place.insert((half, nodes.len() as NodeId));
                keys.extend_from_slice(key);
                nodes.push(Node { key_end: keys.len() as u64, parent, mv });
                (nodes.len() as NodeId - 1, true)
            }
        }
    }

    /// The moves from the first node to this one, and then `last`.
    pub fn line_to(&self, mut node: NodeId, last: Move) -> Vec<Move> {
        let mut line = vec![last];
        while node != 0 {
            line.push(self.nodes[node as usize].mv);
            node = self.nodes[node as usize].parent;
        }
        line.reverse();
        line
    }
}

#[inline]
fn key_of<'a>(keys: &'a [u8], nodes: &[Node], node: NodeId) -> &'a [u8] {
    let start = node.checked_sub(1).map_or(0, |before| nodes[before as usize].key_end);
    &keys[start as usize..nodes[node as usize].key_end as usize]
}
