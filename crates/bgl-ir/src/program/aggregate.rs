//! Queries that need all members at once. Both engines list a row for each, of the member and its
//! values, and leave the rest to [`Aggregate::apply`].

use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::search::{self, Subsets};
use crate::state::Scratch;
use crate::value::{Class, Value};
use crate::world::World;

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

    /// The rows are those of `scratch` from `start` on, and are taken off.
    pub fn apply(
        self,
        world: &World,
        (scratch, start): (&mut Scratch, usize),
        arguments: &[Value],
    ) -> Result<Value, Cause> {
        let Scratch { rows: all, sets, sets_left, .. } = scratch;
        let rows = &mut all[start..];
        let count = |count: usize| Ok(Value::number(count as i32));
        let result = match self {
            Aggregate::Nth => Ok(match arguments[0].as_number() {
                Some(nth) => {
                    rows.get((nth as usize).wrapping_sub(1)).copied().unwrap_or(Value::NULL)
                }
                None => Value::MISSING,
            }),
            Aggregate::Distinct => count(sorted(rows).chunk_by(|a, b| a[1] == b[1]).count()),
            Aggregate::Alike => {
                count(sorted(rows).chunk_by(|a, b| a[1] == b[1]).map(<[_]>::len).max().unwrap_or(0))
            }
            Aggregate::Run => {
                let number = |row: &[Value; 2]| i64::from(row[1].0 as i32);
                let runs = sorted(rows).chunk_by(|a, b| number(b) - number(a) <= 1);
                count(
                    runs.map(|run| (number(&run[run.len() - 1]) - number(&run[0])) as usize + 1)
                        .max()
                        .unwrap_or(0),
                )
            }
            Aggregate::Deadwood => search::deadwood(rows.as_chunks_mut().0).and_then(total),
            Aggregate::Shortest => {
                match [0, 1].map(|at| world.index(Class::Field, arguments[at])) {
                    [Some(from), Some(to)] => search::Routes::new(world, rows.as_chunks().0)
                        .and_then(|routes| {
                            routes.shortest(from, to).map_or(Ok(Value::MISSING), total)
                        }),
                    _ => Ok(Value::MISSING),
                }
            }
            Aggregate::Longest => search::Routes::new(world, rows.as_chunks().0)
                .and_then(|it| it.longest())
                .and_then(total),
            Aggregate::Sets { slot, is_outermost } => {
                if is_outermost {
                    *sets_left = crate::limits::SETS;
                }
                if sets.len() <= slot {
                    sets.resize_with(slot + 1, Subsets::default);
                }
                sets[slot].begin(rows.as_chunks_mut().0, arguments);
                count(0)
            }
            Aggregate::Keep { slot } => {
                sets[slot].keep(rows);
                count(0)
            }
        };
        all.truncate(start);
        result
    }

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

/// Rows of one value each, by that value.
fn sorted(rows: &mut [Value]) -> &[[Value; 2]] {
    let rows = rows.as_chunks_mut().0;
    rows.sort_unstable_by_key(|[_, value]| (value.as_number(), *value));
    rows
}

fn total(total: i64) -> Result<Value, Cause> {
    i32::try_from(total).map(Value::number).map_err(|_| Cause::TotalOverflow)
}
