//! Functions of values alone. Both engines and the optimiser work them out by [`Function::apply`].

use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::value::Value;
use crate::world::World;

/// Each takes numbers, and gives missing if one of them is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// `board[column, row]`. A track has the one row.
    FieldAt { board: usize },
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
        })
    }

    pub fn ty(self, world: &World, arguments: &[Type]) -> Type {
        let result: Type = match self {
            Function::FieldAt { board } => {
                let (width, height) = world.boards[board].extent();
                let fits = |place: Type, size| place.low >= 1 && place.high as usize <= size;
                let is_whole = world.real_fields.len() == world.fields.len();
                let is_there = is_whole && fits(arguments[0], width) && fits(arguments[1], height);
                if is_there { Kinds::FIELD } else { Kinds::FIELD | Kinds::NULL }.into()
            }
        };
        arguments.iter().fold(result, |ty, argument| ty.join(argument.kinds & Kinds::MISSING))
    }

    pub fn can_fault(self, _arguments: &[Type]) -> bool {
        match self {
            Function::FieldAt { .. } => false,
        }
    }
}
