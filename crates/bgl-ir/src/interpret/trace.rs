//! The interpreter's account of what it does, for whoever watches.

use super::Read;
use crate::program::{BlockId, Expr, LoopId, PlaceId, Slot};
use crate::state::Memory;
use crate::value::Value;

/// A change to tokens or cards is told just before it is made, and any other just after.
pub enum TraceEvent<'a> {
    Evaluated(Value, &'a Expr),
    Assigned(Slot),
    /// The result of an action with these operands is in its variable.
    Yielded {
        into: PlaceId,
        operands: &'a [Value],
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

pub trait Tracer {
    /// This many of a block's instructions are done.
    fn reach(&mut self, _block: BlockId, _done: usize, _memory: &Memory) {}

    fn trace(&mut self, _event: TraceEvent, _memory: &Memory) {}

    /// Whether [`Tracer::may_read`] is to be asked before each read.
    fn follows_reads(&self) -> bool {
        false
    }

    fn may_read(&self, _read: Read, _memory: &Memory) -> bool {
        true
    }
}

/// For a game that nobody watches.
pub struct NoTracer;

impl Tracer for NoTracer {}

impl<W: Tracer> Tracer for &mut W {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        (**self).reach(block, done, memory);
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        (**self).trace(event, memory);
    }

    fn follows_reads(&self) -> bool {
        (**self).follows_reads()
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        (**self).may_read(read, memory)
    }
}
