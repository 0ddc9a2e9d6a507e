//! Works out an aggregate from its rows, for both engines.

use crate::fault::Cause;
use crate::program::Aggregate;
use crate::search::{self, Subsets};
use crate::state::Scratch;
use crate::value::{Class, Value};
use crate::world::World;

impl Aggregate {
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
