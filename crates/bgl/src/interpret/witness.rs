//! The interpreter's account of what it does, for whoever watches.

use crate::ir::{BlockId, ColumnId, Expr, VariableId};
use crate::state::Memory;
use crate::value::Value;

/// A change to tokens or cards is told just before it is made, and any other just after.
pub(crate) enum Deed<'a> {
    Evaluated(Value, &'a Expr),
    Set(VariableId),
    Stored { column: ColumnId, index: usize },
    Rolled { dice: u32, bounds: [(i32, &'a Expr); 2], into: VariableId },
    Retired { won: bool },
    Spawns { kind: usize, field: usize },
    Destroys { slot: usize },
    MovesToken { slot: usize, field: usize },
    MovesCard { card: usize, deck: usize },
    Deals { count: i32, from: usize, to: usize },
    Shuffles { deck: usize },
}

pub(crate) trait Witness {
    /// This many of a block's instructions are done.
    fn reach(&mut self, _block: BlockId, _done: usize, _memory: &Memory) {}

    fn see(&mut self, _deed: Deed, _memory: &Memory) {}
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
}
