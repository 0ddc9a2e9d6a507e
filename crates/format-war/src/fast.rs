//! The fast engine. It runs decoded rules, in which a run of one instruction is a single
//! operation, and it leaps over the passes of a loop where that is exact.

use ruleplay_core::Seat;

use crate::board::{Board, Physics, RANGE_WIDTH};
use crate::code::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decoded {
    /// One instruction, other than a brace, so many times over.
    Run(Op, u16),
    /// A scope with no other inside it, whose body is the next `runs` operations.
    Loop {
        runs: u16,
        /// The steps from one test to the next, braces included.
        cost: u16,
        /// What a pass adds to the cell if all else it does is `!`; otherwise 0.
        stride: i16,
    },
    /// The braces of a scope that holds others, each with the index just after its partner.
    Open(u16),
    Close(u16),
}

/// Decodes closed code into `out`, which must be as long, and returns how much of `out` it used.
pub(crate) fn decode(code: &[Op], out: &mut [Decoded]) -> usize {
    // Until its `}` is found, an `Open` holds the index of the `Open` around it.
    let (mut length, mut innermost, mut may_fuse) = (0, 0, false);
    for &op in code {
        match (op, out[..length].last_mut()) {
            (Op::Open, _) => {
                out[length] = Decoded::Open(innermost);
                innermost = length as u16;
                length += 1;
            }
            (Op::Close, _) => {
                let open = usize::from(innermost);
                let Decoded::Open(outer) = out[open] else { unreachable!("the code is closed") };
                innermost = outer;
                out[open] = innermost_loop(&out[open + 1..length]).unwrap_or_else(|| {
                    out[length] = Decoded::Close(open as u16 + 1);
                    length += 1;
                    Decoded::Open(length as u16)
                });
            }
            (_, Some(Decoded::Run(same, count))) if may_fuse && *same == op => *count += 1,
            _ => {
                out[length] = Decoded::Run(op, 1);
                length += 1;
            }
        }
        may_fuse = op != Op::Close;
    }
    length
}

fn innermost_loop(body: &[Decoded]) -> Option<Decoded> {
    let (mut cost, mut stride, mut changes) = (2, 0, 0);
    for &operation in body {
        let Decoded::Run(op, count) = operation else { return None };
        cost += count;
        changes += usize::from(op != Op::Write);
        match op {
            Op::Add => stride = count as i16,
            Op::Sub => stride = -(count as i16),
            _ => {}
        }
    }
    Some(Decoded::Loop {
        runs: body.len() as u16,
        cost,
        stride: if changes == 1 { stride } else { 0 },
    })
}

/// Runs decoded code for `me` and returns the steps left. `notes` is room for its open scopes.
#[inline]
pub(crate) fn run(
    code: &[Decoded],
    notes: &mut [u8],
    physics: Physics,
    board: &mut Board,
    me: Seat,
    steps: u32,
) -> u32 {
    let here = board.locate(me);
    if physics.wraps {
        Machine::<true> { physics, board, me, here, steps }.run(code, notes)
    } else {
        Machine::<false> { physics, board, me, here, steps }.run(code, notes)
    }
}

struct Machine<'a, const STANDARD: bool> {
    physics: Physics,
    board: &'a mut Board,
    me: Seat,
    /// Where the mover's cell is.
    here: usize,
    steps: u32,
}

impl<const STANDARD: bool> Machine<'_, STANDARD> {
    #[inline]
    fn run(mut self, code: &[Decoded], notes: &mut [u8]) -> u32 {
        let (mut at, mut depth) = (0, 0);
        while at < code.len() && self.steps > 0 {
            at += 1;
            match code[at - 1] {
                Decoded::Run(op, count) => self.repeat(op, count),
                Decoded::Loop { runs, cost, stride } => {
                    let body = &code[at..at + usize::from(runs)];
                    at += body.len();
                    self.steps -= 1;
                    if self.holds(self.note()) {
                        self.run_loop(body, cost.into(), stride);
                    }
                }
                Decoded::Open(after) => {
                    self.steps -= 1;
                    if self.holds(self.note()) {
                        notes[depth] = self.note();
                        depth += 1;
                    } else {
                        at = after.into();
                    }
                }
                Decoded::Close(body) => {
                    self.steps = self.steps.saturating_sub(2);
                    if self.holds(notes[depth - 1]) {
                        at = body.into();
                    } else {
                        depth -= 1;
                    }
                }
            }
        }
        self.steps
    }

    /// Runs a loop that has just been entered, to its end or to the last step.
    #[inline(always)]
    fn run_loop(&mut self, body: &[Decoded], cost: u32, stride: i16) {
        let note = self.note();
        // Brent's method: a board that comes back shows that the loop is endless, and its period.
        let (mut seen, mut seen_here, mut steps_when_seen) = (*self.board, self.here, self.steps);
        let mut passes = 0_u32;
        loop {
            if stride != 0 {
                self.leap(cost, stride);
            }
            for &operation in body {
                if let Decoded::Run(op, count) = operation
                    && self.steps > 0
                {
                    self.repeat(op, count);
                }
            }
            self.steps = self.steps.saturating_sub(2);
            if self.steps == 0 || !self.holds(note) {
                return;
            }
            if self.here == seen_here && self.cell() == seen.cells[self.here] && *self.board == seen
            {
                self.steps %= steps_when_seen - self.steps;
            }
            passes += 1;
            if passes.is_power_of_two() {
                (seen, seen_here, steps_when_seen) = (*self.board, self.here, self.steps);
            }
        }
    }

    /// Skips all but the last of the whole passes that a counting loop makes before it ends or meets
    /// a bound. That last one's `!` overwrites all that the skipped ones would have written.
    #[inline(always)]
    fn leap(&mut self, cost: u32, stride: i16) {
        let cell = self.cell();
        let room = match (STANDARD, stride > 0) {
            (true, true) => self.physics.top - cell,
            (true, false) => cell,
            (false, true) => RANGE_WIDTH - 1 - cell % RANGE_WIDTH,
            (false, false) => cell % RANGE_WIDTH,
        };
        let mut passes = u32::from(room) / u32::from(stride.unsigned_abs());
        if passes * cost > self.steps {
            passes = self.steps / cost;
        }
        passes = passes.saturating_sub(1);
        self.set_cell((i32::from(cell) + passes as i32 * i32::from(stride)) as u8);
        self.steps -= passes * cost;
    }

    /// Carries out `op` `count` times, or as often as the steps allow, which is at least once.
    #[inline(always)]
    fn repeat(&mut self, op: Op, count: u16) {
        let count = self.steps.min(count.into());
        self.steps -= count;
        let (me, top) = (self.me, self.physics.top);
        match op {
            Op::Add | Op::Sub => {
                let change = if op == Op::Add { count as i32 } else { -(count as i32) };
                match i32::from(self.cell()) + change {
                    value if (0..=top.into()).contains(&value) => self.set_cell(value as u8),
                    _ if self.physics.elastic => self.stretch(op, count),
                    value if STANDARD => self.set_cell(value as u8 & top),
                    value => self.set_cell(value.clamp(0, top.into()) as u8),
                }
            }
            Op::Right | Op::Left => {
                let change = if op == Op::Right { count as i32 } else { -(count as i32) };
                let reach = i32::from(self.board.reach(self.physics, me));
                let caret = match i32::from(self.board.carets[me]) + change {
                    caret if (0..reach).contains(&caret) => caret,
                    _ if self.physics.elastic => return self.stretch(op, count),
                    caret if STANDARD => caret.rem_euclid(reach),
                    caret => caret.min(reach - 1).max(0),
                };
                self.board.carets[me] = caret as u8;
                self.here = self.board.locate(me);
            }
            // Doing any of these twice is doing it once.
            Op::Read => self.set_cell(self.board.cell(1 - me)),
            Op::Write => self.board.cells[self.board.locate(1 - me)] = self.cell(),
            Op::OwnIndex => self.set_cell(self.board.carets[me] & top),
            Op::OtherIndex => self.set_cell(self.board.carets[1 - me] & top),
            Op::Open | Op::Close => {}
        }
    }

    /// A run that meets a bound of an elastic buffer has no short cut.
    #[inline(always)]
    fn stretch(&mut self, op: Op, count: u32) {
        step_through(self.board, self.physics, self.me, op, count);
        self.here = self.board.locate(self.me);
    }

    /// Whether a scope with this note is entered.
    #[inline(always)]
    fn holds(&self, note: u8) -> bool {
        if STANDARD { self.cell() != 0 } else { self.note() == note }
    }

    #[inline(always)]
    fn note(&self) -> u8 {
        self.cell() / RANGE_WIDTH
    }

    #[inline(always)]
    fn cell(&self) -> u8 {
        self.board.cells[self.here]
    }

    #[inline(always)]
    fn set_cell(&mut self, value: u8) {
        self.board.cells[self.here] = value;
    }
}

#[inline(never)]
fn step_through(board: &mut Board, physics: Physics, me: Seat, op: Op, count: u32) {
    for _ in 0..count {
        board.step(physics, me, op);
    }
}
