//! The plain engine: it reads a rule one instruction at a time, as the manual does. It is the
//! reference for the fast engine, and the one that traces.

use ruleplay_core::Seat;

use crate::board::{Board, Physics};
use crate::code::{MAX_INSTRUCTIONS, Op};

/// An open scope.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    /// Where its `{` and, once it has been reached, its `}` are.
    open: u16,
    close: u16,
    /// Beginner: the range that the cell was in on entry.
    note: u8,
}

/// Lends `job` room for `depth` open scopes, with no allocation and, for the usual shallow rule,
/// little to clear.
#[inline]
pub(crate) fn with_room<T: Copy + Default, R>(depth: usize, job: impl FnOnce(&mut [T]) -> R) -> R {
    const SHALLOW: usize = 8;

    #[inline(never)]
    fn deep<T: Copy + Default, R>(job: impl FnOnce(&mut [T]) -> R) -> R {
        job(&mut [T::default(); MAX_INSTRUCTIONS])
    }

    if depth <= SHALLOW { job(&mut [T::default(); SHALLOW]) } else { deep(job) }
}

/// Runs closed code for `me` and returns the steps left. After each instruction, `watch` gets its
/// index, the board and the steps left.
pub(crate) fn run(
    code: &[Op],
    scopes: &mut [Scope],
    physics: Physics,
    board: &mut Board,
    me: Seat,
    mut steps: u32,
    mut watch: impl FnMut(usize, &Board, u32),
) -> u32 {
    let (mut at, mut depth, mut from_close) = (0, 0, false);
    while at < code.len() && steps > 0 {
        steps -= 1;
        let mut next = at + 1;
        match code[at] {
            Op::Open if from_close => {
                from_close = false;
                let (scope, cell) = (scopes[depth - 1], board.cell(me));
                let again = if physics.wraps {
                    cell != 0
                } else {
                    physics.slot(cell) == usize::from(scope.note)
                };
                if !again {
                    depth -= 1;
                    next = usize::from(scope.close) + 1;
                }
            }
            Op::Open if physics.wraps && board.cell(me) == 0 => next = matching_close(code, at) + 1,
            Op::Open => {
                let note = physics.slot(board.cell(me)) as u8;
                scopes[depth] = Scope { open: at as u16, close: 0, note };
                depth += 1;
            }
            Op::Close => {
                from_close = true;
                scopes[depth - 1].close = at as u16;
                next = scopes[depth - 1].open.into();
            }
            op => board.step(physics, me, op),
        }
        watch(at, board, steps);
        at = next;
    }
    steps
}

fn matching_close(code: &[Op], open: usize) -> usize {
    let mut depth = 0;
    let closes_it = |&op: &Op| {
        depth = depth + i32::from(op == Op::Open) - i32::from(op == Op::Close);
        depth == 0
    };
    open + code[open..].iter().position(closes_it).expect("the code is closed")
}
