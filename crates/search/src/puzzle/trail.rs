//! How each state was reached, in about two bytes.

use ruleplay_core::Move;

use super::packing::{LONGEST_NUMBER, put_number, take_last_number};

/// The search tree as a run of numbers. States are numbered from 0 in the order of the queue. Each
/// one that was expanded adds the moves to its new children, each plus 1, and then a 0.
#[derive(Default)]
pub(super) struct Trail {
    bytes: Vec<u8>,
    parents: u64,
    children: u64,
}

impl Trail {
    #[inline]
    pub fn add_child(&mut self, mv: Move) {
        put_number(&mut self.bytes, mv.0 as usize + 1);
        self.children += 1;
    }

    /// Goes on to the children of the next state.
    #[inline]
    pub fn end_parent(&mut self) {
        self.bytes.push(0);
        self.parents += 1;
    }

    /// Moves what `later` holds to the end.
    pub fn append(&mut self, later: &mut Trail) {
        self.bytes.reserve_exact(self.room_for(later.bytes.len()));
        self.bytes.append(&mut later.bytes);
        self.parents += std::mem::take(&mut later.parents);
        self.children += std::mem::take(&mut later.children);
    }

    /// How many states were expanded, which is the number of the next.
    pub fn parents(&self) -> u64 {
        self.parents
    }

    pub fn states(&self) -> u64 {
        self.children + 1
    }

    pub fn bytes(&self) -> usize {
        self.bytes.capacity()
    }

    /// The most by which [`Trail::bytes`] grows when so many more are appended.
    pub fn growth(&self, parents: usize, children: usize) -> usize {
        let more = parents + children * LONGEST_NUMBER;
        self.room_for(more) + more / 8
    }

    /// What to reserve before so many bytes are added. Doubling would waste too much.
    fn room_for(&self, more: usize) -> usize {
        let length = self.bytes.len();
        if length + more > self.bytes.capacity() { more + length / 8 } else { 0 }
    }

    /// The moves from the start to this state.
    pub fn line_to(&self, mut state: u64) -> Vec<Move> {
        let (mut bytes, mut parent, mut child) = (&self.bytes[..], self.parents, self.children);
        let mut line = Vec::new();
        while let Some(number) = take_last_number(&mut bytes) {
            if number == 0 {
                parent -= 1;
                continue;
            }
            if child == state {
                line.push(Move((number - 1) as u32));
                state = parent;
            }
            child -= 1;
        }
        line.reverse();
        line
    }
}
