//! Functions of values alone. Both engines and the optimiser work them out by [`Function::apply`].

use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::value::Value;
use crate::world::World;

/// Each takes numbers, and gives missing if one of them is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// `board[column, row]`. A track has the one row.
    FieldAt {
        board: usize,
    },
    Min,
    Max,
    Abs,
}

impl Function {
    /// No function has more.
    pub const MOST_ARGUMENTS: usize = 2;

    pub fn apply(self, world: &World, arguments: &[Value]) -> Result<Value, Cause> {
        if arguments.contains(&Value::MISSING) {
            return Ok(Value::MISSING);
        }
        let number = |at: usize| arguments[at].0 as i32;
        Ok(match self {
            Function::FieldAt { board } => {
                world.field_or_null(world.field_at(&world.boards[board], number(0), number(1)))
            }
            Function::Min => Value::number(number(0).min(number(1))),
            Function::Max => Value::number(number(0).max(number(1))),
            Function::Abs => Value::number(number(0).checked_abs().ok_or(Cause::Overflow)?),
        })
    }

    pub fn ty(self, world: &World, arguments: &[Type]) -> Type {
        let (a, b) = (arguments[0], arguments[arguments.len() - 1]);
        let names = a.join(b).names;
        let result: Type = match self {
            Function::FieldAt { board } => {
                let (width, height) = world.boards[board].extent();
                let fits = |place: Type, size| place.low >= 1 && place.high as usize <= size;
                let is_whole = world.real_fields.len() == world.fields.len();
                let is_there = is_whole && fits(a, width) && fits(b, height);
                if is_there { Kinds::FIELD } else { Kinds::FIELD | Kinds::NULL }.into()
            }
            Function::Min => Type { names, ..Type::numbers(a.low.min(b.low), a.high.min(b.high)) },
            Function::Max => Type { names, ..Type::numbers(a.low.max(b.low), a.high.max(b.high)) },
            Function::Abs => {
                let [low, high] = [a.low, a.high].map(i64::from);
                Type::clamped(low.max(-high).max(0), high.max(-low))
            }
        };
        arguments.iter().fold(result, |ty, argument| ty.join(argument.kinds & Kinds::MISSING))
    }

    pub fn can_fault(self, arguments: &[Type]) -> bool {
        match self {
            Function::FieldAt { .. } | Function::Min | Function::Max => false,
            Function::Abs => arguments[0].may_be_number(i32::MIN),
        }
    }
}
