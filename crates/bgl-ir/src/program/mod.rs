//! The intermediate representation: blocks of instructions over trees of pure expressions.
//!
//! Every `DEFINE`, `ACTION`, `RESOLVE` and `PLAYABLE` is written out where it is used, so a paused
//! game is its places and one block.

mod action;
mod aggregate;
mod attribute;
mod block;
mod effects;
mod expr;
mod function;
mod operands;
mod range;
mod schema;

pub use action::{Action, Effects};
pub use aggregate::Aggregate;
pub use attribute::{Access, Attribute, AttributeId, Builtin};
pub use block::{
    Arm, Block, BlockId, Cue, Decision, Ending, Exit, InitialValue, Instruction, Loop, Offer,
    Program, Target,
};
pub use expr::{Expr, LocalId, Op, Query};
pub use function::Function;
pub use operands::Operand;
pub use range::{Domain, Range, SetId, Source, Test};
pub use ruleplay_bgl_syntax::ast::{Comparison, Operator};
pub use schema::{Exposure, Lifetime, LoopId, Place, PlaceId, Schema, Slot, Storage};
