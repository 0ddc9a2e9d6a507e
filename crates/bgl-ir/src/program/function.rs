//! Functions of values alone. Both engines and the optimiser work them out by [`Function::apply`].

use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::limits;
use crate::value::{Class, Value};
use crate::world::World;

/// Each gives missing if an argument is missing. They take numbers, unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// `board[column, row]`. A track has the one row.
    FieldAt {
        board: usize,
    },
    Min,
    Max,
    Abs,
    /// A direction, turned clockwise by so many eighths.
    Turned,
    /// The field so many steps along a track from a field.
    Ahead,
    /// Of a kind of card that is turned so often: the edge in a direction.
    Edge,
    /// How many fields a kind of card covers.
    ShapeSize,
    /// The number in which only this bit is set, or 0 if there is none such.
    Bit,
    /// 1 if a number has this bit, and else 0.
    HasBit,
    /// A number or, if that is missing, another. It is never missing, and only the optimiser makes it.
    Present,
}

impl Function {
    /// No function has more.
    pub const MOST_ARGUMENTS: usize = 3;
    /// How many bits [`Function::Bit`] knows.
    pub const BITS: i32 = 30;

    pub fn apply(self, world: &World, arguments: &[Value]) -> Result<Value, Cause> {
        if self != Function::Present && arguments.contains(&Value::MISSING) {
            return Ok(Value::MISSING);
        }
        let number = |at: usize| arguments[at].0 as i32;
        let bit =
            |at: usize| if (0..Function::BITS).contains(&number(at)) { 1 << number(at) } else { 0 };
        let kind = || world.card_kinds.get(number(0) as usize);
        let present = |number: Option<i32>| number.map_or(Value::MISSING, Value::number);
        Ok(match self {
            Function::Turned => arguments[0].as_direction().map_or(Value::MISSING, |way| {
                Value::direction((way + number(1).rem_euclid(8) as usize) % 8)
            }),
            Function::Ahead => world
                .index(Class::Field, arguments[0])
                .map_or(Value::MISSING, |from| world.field_or_null(world.ahead(from, number(1)))),
            Function::Edge => present(
                kind()
                    .zip(arguments[2].as_direction())
                    .and_then(|(kind, way)| kind.edge(number(1), way)),
            ),
            Function::ShapeSize => {
                present(kind().and_then(|it| Some(it.outline.as_ref()?.cells.len() as i32)))
            }
            Function::Present => arguments[usize::from(arguments[0] == Value::MISSING)],
            Function::Bit => Value::number(bit(0)),
            Function::HasBit => Value::number((number(0) & bit(1) != 0).into()),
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
        let unless = |kinds| if a.is(kinds) { Kinds::NONE } else { Kinds::MISSING };
        let result: Type = match self {
            Function::Turned => (Kinds::DIRECTION | unless(Kinds::DIRECTION)).into(),
            Function::Ahead => (Kinds::FIELD | Kinds::NULL | unless(Kinds::FIELD)).into(),
            Function::Edge => world
                .card_kinds
                .iter()
                .flat_map(|it| &it.edges)
                .fold(Kinds::MISSING.into(), |ty, &it| it.join(ty)),
            Function::ShapeSize => {
                Type::numbers(1, limits::SHAPE_CELLS as i32).join(Kinds::MISSING)
            }
            Function::Present => return a.join(b).only(Kinds::NUMBER),
            Function::Bit => Type::numbers(0, 1 << (Function::BITS - 1)),
            Function::HasBit => Type::numbers(0, 1),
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
            Function::Turned | Function::Ahead | Function::Edge | Function::ShapeSize => false,
            Function::Bit | Function::HasBit | Function::Present => false,
            Function::Abs => arguments[0].may_be_number(i32::MIN),
        }
    }
}
