//! The interpreter's account of what it does, for whoever watches.

use super::Slot;
use crate::ir::{BlockId, ColumnId, Expr, LoopId, VariableId};
use crate::state::Memory;
use crate::value::Value;

/// A change to tokens or cards is told just before it is made, and any other just after.
pub(crate) enum Deed<'a> {
    Evaluated(Value, &'a Expr),
    Set(VariableId),
    Stored {
        column: ColumnId,
        index: usize,
    },
    Rolled {
        dice: u32,
        bounds: [(i32, &'a Expr); 2],
        into: VariableId,
    },
    /// The condition of a branch.
    Tested,
    Gathered(LoopId),
    /// A loop has its next member.
    Passed(LoopId),
    Retired {
        won: bool,
    },
    Spawns {
        kind: usize,
        field: usize,
    },
    Destroys {
        slot: usize,
    },
    MovesToken {
        slot: usize,
        field: usize,
    },
    MovesCard {
        card: usize,
        deck: usize,
    },
    Deals {
        count: i32,
        from: usize,
        to: usize,
    },
    Shuffles {
        deck: usize,
    },
}

pub(crate) trait Witness {
    /// This many of a block's instructions are done.
    fn reach(&mut self, _block: BlockId, _done: usize, _memory: &Memory) {}

    fn see(&mut self, _deed: Deed, _memory: &Memory) {}

    /// Whether [`Witness::may_read`] is to be asked before each read.
    fn follows_reads(&self) -> bool {
        false
    }

    fn may_read(&self, _slot: Slot, _memory: &Memory) -> bool {
        true
    }
}

/// For a game that nobody watches.
pub(crate) struct Nobody;

impl Witness for Nobody {}

impl<W: Witness> Witness for &mut W {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        (**self).reach(block, done, memory);
    }

    fn see(&mut self, deed: Deed, memory: &Memory) {
        (**self).see(deed, memory);
    }

    fn follows_reads(&self) -> bool {
        (**self).follows_reads()
    }

    fn may_read(&self, slot: Slot, memory: &Memory) -> bool {
        (**self).may_read(slot, memory)
    }
}
