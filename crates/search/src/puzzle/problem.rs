//! What the threads of a breadth-first search share.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;

use ruleplay_core::{Goal, Rng, Solve};

use super::packing::Packer;
use super::pages::Place;

/// What all threads read and none changes.
pub(super) struct Problem<'a, G: Solve> {
    pub game: &'a G,
    pub goal: &'a Goal,
    pub start: G::State,
    pub halt: &'a AtomicBool,
    /// What a state takes while it is in the queue.
    pub bytes_per_node: usize,
    pub packer: Option<Packer>,
}

impl<G: Solve> Problem<'_, G> {
    /// The form in which a key is stored.
    #[inline]
    pub fn packed<'k>(&self, key: &'k [u8], buffer: &'k mut Vec<u8>) -> &'k [u8] {
        let Some(packer) = &self.packer else { return key };
        packer.pack(key, buffer);
        buffer
    }

    #[inline]
    pub fn unpacked<'k>(&self, stored: &'k [u8], buffer: &'k mut Vec<u8>) -> &'k [u8] {
        let Some(packer) = &self.packer else { return stored };
        packer.unpack(stored, buffer);
        buffer
    }
}

/// Where a state's key is stored.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(super) struct Node {
    pub shard: u8,
    pub place: Place,
}

/// The states that wait to be expanded.
pub(super) struct Queue<G: Solve> {
    pub nodes: VecDeque<Node>,
    /// One for each node, or none at all if the game can unpack a key.
    pub states: VecDeque<G::State>,
}

/// The generator for a game that never draws from it.
#[inline]
pub(super) fn no_chance() -> Rng {
    Rng::chance(0)
}
