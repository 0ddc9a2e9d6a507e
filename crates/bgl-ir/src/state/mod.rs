//! A game in progress, and the operations on it that both engines share.

mod attributes;
mod cards;
mod history;
mod look_ahead;
mod members;
mod memory;
mod offers;
mod tokens;
mod walk;

pub use memory::{Memory, Phase};
pub use offers::TIMEOUT;
pub use walk::{Route, Walk};

use crate::Module;
use crate::fault::Cause;
use crate::search::Subsets;
use crate::value::Value;
use crate::world::World;

pub struct State {
    pub memory: Memory,
    /// The words of `memory` that are the position.
    kept: usize,
    /// The identity of the module that it was made for.
    module: u64,
    pub scratch: Scratch,
}

/// Room to work in, which grows at first use. No result depends on what it holds between moves.
#[derive(Default)]
pub struct Scratch {
    pub locals: Vec<Value>,
    pub walks: Vec<Walk>,
    pub ids: Vec<u32>,
    /// The operands of the cue under way.
    pub told: Vec<Value>,
    /// The cards that native code offers as a list, and an empty set to mark some of them in.
    pub offered: Vec<u32>,
    pub marks: Vec<u64>,
    /// The groups that native code found before, and which code that was.
    pub groups: Vec<u64>,
    pub groups_of: u64,
    /// The rows of the aggregates under way.
    pub rows: Vec<Value>,
    /// By slot, and how many more may be tried.
    pub sets: Vec<Subsets>,
    pub sets_left: usize,
}

impl Scratch {
    /// Goes on to the next set of a slot, and returns whether there is one.
    pub fn next_set(&mut self, world: &World, slot: usize) -> Result<bool, Cause> {
        let is_there = self.sets[slot].advance(world);
        self.sets_left = self.sets_left.checked_sub(is_there.into()).ok_or(Cause::TooManySets)?;
        Ok(is_there)
    }
}

impl State {
    pub fn blank(module: &Module) -> State {
        let memory = Memory { words: vec![0; module.layout.size / 8] };
        State {
            memory,
            kept: module.layout.kept / 8,
            module: module.identity,
            scratch: Scratch::default(),
        }
    }

    /// Compiled code trusts a state's contents, so it must not be handed another game's.
    #[inline]
    pub fn is_of(&self, module: &Module) -> bool {
        self.module == module.identity
    }

    /// Gives a copy its room to run in.
    #[inline]
    pub fn make_room(&mut self, module: &Module) {
        if self.memory.words.len() * 8 < module.layout.size {
            self.memory.words.resize(module.layout.size / 8, 0);
        }
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        let memory = Memory { words: self.memory.words[..self.kept].to_vec() };
        State { memory, kept: self.kept, module: self.module, scratch: Scratch::default() }
    }

    #[inline]
    fn clone_from(&mut self, source: &State) {
        if self.module == source.module {
            self.memory.words[..self.kept].copy_from_slice(&source.memory.words[..self.kept]);
        } else {
            *self = source.clone();
        }
    }
}
