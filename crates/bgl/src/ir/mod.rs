//! The intermediate representation: blocks of instructions over trees of pure expressions.
//!
//! Every `DEFINE`, `ACTION`, `RESOLVE` and `PLAYABLE` is written out where it is used, so there
//! are no calls, and a paused game is its variables and one block.

mod attribute;
mod expr;
mod program;
mod range;

pub use attribute::{Access, Attribute, AttributeId, Builtin, Column, ColumnId};
pub use expr::{Expr, LocalId, Op, Query};
pub use program::{
    Arm, Block, BlockId, Decision, Ending, Exit, Instruction, Lifetime, Loop, LoopId, Offer,
    Program, Variable, VariableId,
};
pub use range::{Domain, Range, SetId, Source, Test};
pub use ruleplay_bgl_syntax::ast::{Comparison, Operator};
