//! Queries that need all members at once. Both engines list a row for each, of the member and its
//! values, and leave the rest to [`Aggregate::apply`].

use crate::kinds::{Kinds, Type};

/// The comments list the values of each member, and then the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    /// None; a number. The member in that place.
    Nth,
    /// Any value. How many different ones there are.
    Distinct,
    /// Any value. How many members share the most common one.
    Alike,
    /// A number. The most that follow each other.
    Run,
    /// A worth, a rank and a suit. The least worth that melds can leave.
    Deadwood,
    /// A field's length; two fields.
    Shortest,
    /// A field's length.
    Longest,
    /// 1 if every set must have it; the fewest and the most members, or else a kind of card whose
    /// shape they make. It begins the sets of a [`super::Source::Sets`].
    Sets { slot: usize, is_outermost: bool },
    /// None. It notes the members, and the slot holds all that were noted once its sets are through.
    Keep { slot: usize },
}

impl Aggregate {
    /// No aggregate has more.
    pub const MOST_ARGUMENTS: usize = 2;

    /// `members` is their type, and how many there can be.
    pub fn ty(self, (member, most): (Type, usize), arguments: &[Type]) -> Type {
        match self {
            Aggregate::Nth => member.join(Kinds::NULL | (arguments[0].kinds & Kinds::MISSING)),
            Aggregate::Distinct | Aggregate::Alike | Aggregate::Run => {
                Type::clamped(0, most as i64)
            }
            Aggregate::Shortest => Type::numbers(0, i32::MAX).join(Kinds::MISSING),
            Aggregate::Longest => Type::numbers(0, i32::MAX),
            Aggregate::Keep { .. } => Type::numbers(0, 0),
            Aggregate::Deadwood | Aggregate::Sets { .. } => Kinds::NUMBER.into(),
        }
    }

    /// What changes a slot counts as that too, so that it is never left out.
    pub fn can_fault(self) -> bool {
        !matches!(self, Aggregate::Nth | Aggregate::Distinct | Aggregate::Alike | Aggregate::Run)
    }
}
