//! The fixed start of every state.

use super::{Array, Cell};

/// A [`crate::state::Phase`].
pub const PHASE: Array = Array { offset: 0, cell: Cell::Id8 };
pub const FAULT_CAUSE: Array = Array { offset: 1, cell: Cell::Id8 };
/// 1 while an `AFTER` is under way.
pub const SUPPOSING: Array = Array { offset: 2, cell: Cell::Id8 };
/// Where the game waits, ended, or is to start.
pub const BLOCK: Array = Array { offset: 4, cell: Cell::Id32 };
/// What was done before a starting state was taken. It is 0 at a decision.
pub const WORK: Array = Array { offset: 8, cell: Cell::Id32 };
/// How many tokens lie under others.
pub const BURIED: Array = Array { offset: 12, cell: Cell::Id32 };
/// Sets of seats: those still in, and those who left by `WIN`.
pub const IN_GAME: Array = Array { offset: 16, cell: Cell::Boxed };
pub const WON: Array = Array { offset: 24, cell: Cell::Boxed };
/// The start in the low half, and the end in the high.
pub const FAULT_SPAN: Array = Array { offset: 32, cell: Cell::Boxed };
pub const FAULT_VALUE: Array = Array { offset: 40, cell: Cell::Boxed };
/// By seat: how many players were in the game just before this one left.
pub const LEFT_AT: Array = Array { offset: 48, cell: Cell::Id8 };
