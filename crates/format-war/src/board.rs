//! The two buffers and their carets, and what one instruction does to them.

use ruleplay_core::Seat;

use crate::code::Op;
use crate::{Edition, Settings};

/// The most bytes that an elastic buffer holds.
pub(crate) const MAX_BYTES: usize = 16;
/// How many values one Beginner range has.
pub(crate) const RANGE_WIDTH: u8 = 32;

/// What an edition and its variations make of bytes and carets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Physics {
    /// Standard: values and carets wrap, and scopes test for 0. Beginner does neither.
    pub wraps: bool,
    /// The highest value, which is one less than a power of two.
    pub top: u8,
    /// A value, shifted right by this, is the slot of its rule.
    pub slot_shift: u8,
    pub shared: bool,
    pub elastic: bool,
}

impl Physics {
    pub fn new(edition: Edition, settings: &Settings) -> Physics {
        let (wraps, top, slot_shift) = match edition {
            Edition::Standard => (true, (settings.standard_values() - 1) as u8, 0),
            Edition::Beginner => (false, u8::MAX, RANGE_WIDTH.ilog2() as u8),
        };
        Physics { wraps, top, slot_shift, shared: settings.shared, elastic: settings.elastic }
    }

    #[inline]
    pub fn slot(self, value: u8) -> usize {
        usize::from(value >> self.slot_shift)
    }

    /// The lowest value of a slot.
    pub fn value(self, slot: usize) -> u8 {
        (slot as u8) << self.slot_shift
    }

    pub fn slots(self) -> usize {
        self.slot(self.top) + 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Board {
    /// [`MAX_BYTES`] for each seat. Those past the end of a buffer are 0, so equal boards compare
    /// equal.
    pub cells: [u8; 2 * MAX_BYTES],
    pub lengths: [u8; 2],
    pub carets: [u8; 2],
}

impl Board {
    #[inline]
    pub fn buffer(&self, seat: Seat) -> &[u8] {
        &self.cells[seat * MAX_BYTES..][..usize::from(self.lengths[seat])]
    }

    pub fn set_buffer(&mut self, seat: Seat, bytes: &[u8]) {
        let room = &mut self.cells[seat * MAX_BYTES..][..MAX_BYTES];
        room.fill(0);
        room[..bytes.len()].copy_from_slice(bytes);
        self.lengths[seat] = bytes.len() as u8;
    }

    #[inline]
    pub fn sum(&self, seat: Seat) -> u32 {
        self.cells[seat * MAX_BYTES..][..MAX_BYTES].iter().map(|&byte| u32::from(byte)).sum()
    }

    /// The length of the tape that a seat's caret travels.
    #[inline]
    pub fn reach(&self, physics: Physics, seat: Seat) -> u8 {
        self.lengths[seat] + if physics.shared { self.lengths[1 - seat] } else { 0 }
    }

    /// The index in `cells` of the byte under a seat's caret.
    #[inline]
    pub fn locate(&self, seat: Seat) -> usize {
        let (caret, own) = (usize::from(self.carets[seat]), usize::from(self.lengths[seat]));
        let at = if caret < own {
            seat * MAX_BYTES + caret
        } else {
            (1 - seat) * MAX_BYTES + caret - own
        };
        at % self.cells.len()
    }

    #[inline]
    pub fn cell(&self, seat: Seat) -> u8 {
        self.cells[self.locate(seat)]
    }

    /// Carries out one instruction for `me`. Braces change nothing here.
    #[inline]
    pub fn step(&mut self, physics: Physics, me: Seat, op: Op) {
        let here = self.locate(me);
        match op {
            Op::Add => self.add(physics, here),
            Op::Sub => self.subtract(physics, here),
            Op::Right => self.move_right(physics, me),
            Op::Left => self.move_left(physics, me),
            Op::Read => self.cells[here] = self.cell(1 - me),
            Op::Write => self.cells[self.locate(1 - me)] = self.cells[here],
            Op::OwnIndex => self.cells[here] = self.carets[me] & physics.top,
            Op::OtherIndex => self.cells[here] = self.carets[1 - me] & physics.top,
            Op::Open | Op::Close => {}
        }
    }

    #[inline]
    fn add(&mut self, physics: Physics, here: usize) {
        if self.cells[here] < physics.top {
            self.cells[here] += 1;
            return;
        }
        if physics.wraps {
            self.cells[here] = 0;
        }
        self.grow(physics, here / MAX_BYTES);
    }

    #[inline]
    fn subtract(&mut self, physics: Physics, here: usize) {
        if self.cells[here] > 0 {
            self.cells[here] -= 1;
        } else if !self.remove(physics, here) && physics.wraps {
            self.cells[here] = physics.top;
        }
    }

    #[inline]
    fn move_right(&mut self, physics: Physics, me: Seat) {
        if self.carets[me] + 1 < self.reach(physics, me) || self.grow(physics, me) {
            self.carets[me] += 1;
        } else if physics.wraps {
            self.carets[me] = 0;
        }
    }

    #[inline]
    fn move_left(&mut self, physics: Physics, me: Seat) {
        if self.carets[me] > 0 {
            self.carets[me] -= 1;
            return;
        }
        self.remove(physics, me * MAX_BYTES + usize::from(self.lengths[me]) - 1);
        if physics.wraps {
            self.carets[me] = self.reach(physics, me) - 1;
        }
    }

    /// Appends a 0 if the buffer is elastic and has room, and says whether it did.
    #[inline]
    fn grow(&mut self, physics: Physics, owner: Seat) -> bool {
        let grows = physics.elastic && usize::from(self.lengths[owner]) < MAX_BYTES;
        self.lengths[owner] += u8::from(grows);
        grows
    }

    /// Removes a byte if its buffer is elastic and has another, and says whether it did.
    #[inline]
    fn remove(&mut self, physics: Physics, at: usize) -> bool {
        let owner = at / MAX_BYTES;
        if !physics.elastic || self.lengths[owner] == 1 {
            return false;
        }
        self.lengths[owner] -= 1;
        let last = owner * MAX_BYTES + usize::from(self.lengths[owner]);
        self.cells.copy_within(at + 1..=last, at);
        self.cells[last] = 0;
        for seat in 0..2 {
            self.carets[seat] = self.carets[seat].min(self.reach(physics, seat) - 1);
        }
        true
    }
}
