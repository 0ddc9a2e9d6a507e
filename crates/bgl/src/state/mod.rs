//! A game in progress, and the operations on it that both engines share.

mod attributes;
mod cards;
mod members;
mod memory;
mod offers;
mod tokens;
mod walk;

pub use memory::Memory;
pub use walk::{Route, Walk};

use crate::Rules;
use crate::fault::{Cause, Fault};
use crate::ir::BlockId;
use crate::layout::header;
use crate::value::Value;

pub struct State {
    pub memory: Memory,
    /// The words of `memory` that are the position.
    kept: usize,
    /// The [`Rules::identity`] that it was made for.
    rules: u64,
    pub scratch: Scratch,
}

/// Room to work in, which grows at first use. No result depends on what it holds between moves.
#[derive(Default)]
pub struct Scratch {
    pub(crate) locals: Vec<Value>,
    pub walks: Vec<Walk>,
    pub ids: Vec<u32>,
    /// The cards that native code offers as a list, and an empty set to mark some of them in.
    pub offered: Vec<u32>,
    pub marks: Vec<u64>,
    /// Floods that native code worked out before, each with what it came from.
    pub floods: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Only the state that games start from can be left so.
    Running,
    Deciding,
    Ended,
    Faulted,
}

impl State {
    pub(crate) fn blank(rules: &Rules) -> State {
        let memory = Memory::zeroed(rules.layout.size);
        State {
            memory,
            kept: rules.layout.kept / 8,
            rules: rules.identity,
            scratch: Scratch::default(),
        }
    }

    /// Compiled code trusts a state's contents, so it must not be handed another game's.
    #[inline]
    pub fn is_of(&self, rules: &Rules) -> bool {
        self.rules == rules.identity
    }

    /// Gives a copy its room to run in.
    #[inline]
    pub fn make_room(&mut self, rules: &Rules) {
        if self.memory.words.len() * 8 < rules.layout.size {
            self.memory.words.resize(rules.layout.size / 8, 0);
        }
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        let memory = Memory { words: self.memory.words[..self.kept].to_vec() };
        State { memory, kept: self.kept, rules: self.rules, scratch: Scratch::default() }
    }

    #[inline]
    fn clone_from(&mut self, source: &State) {
        if self.rules == source.rules {
            self.memory.words[..self.kept].copy_from_slice(&source.memory.words[..self.kept]);
        } else {
            *self = source.clone();
        }
    }
}

impl Memory {
    #[inline]
    pub fn phase(&self) -> Phase {
        [Phase::Running, Phase::Deciding, Phase::Ended, Phase::Faulted]
            [self.count(header::PHASE, 0) % 4]
    }

    #[inline]
    pub fn block(&self) -> BlockId {
        self.count(header::BLOCK, 0)
    }

    pub(crate) fn stop_at(&mut self, block: BlockId, phase: Phase) {
        self.set_count(header::PHASE, 0, phase as usize);
        self.set_count(header::BLOCK, 0, block);
    }

    pub fn fault(&self) -> Option<Fault> {
        let span = self.get(header::FAULT_SPAN, 0).0;
        (self.phase() == Phase::Faulted).then(|| Fault {
            cause: Cause::ALL[self.count(header::FAULT_CAUSE, 0)],
            span: ruleplay_core::Span { start: span as u32, end: (span >> 32) as u32 },
            value: self.get(header::FAULT_VALUE, 0),
        })
    }

    pub(crate) fn record_fault(&mut self, fault: Fault) {
        self.set_count(header::PHASE, 0, Phase::Faulted as usize);
        self.set_count(header::FAULT_CAUSE, 0, fault.cause as usize);
        let span = u64::from(fault.span.end) << 32 | u64::from(fault.span.start);
        self.set(header::FAULT_SPAN, 0, Value(span));
        self.set(header::FAULT_VALUE, 0, fault.value);
    }
}
