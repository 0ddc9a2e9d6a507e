//! The part of a move in which things change places.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cell::{Cell, KINDS, Kinds, NOUNS};
use crate::Direction;

/// An index into the grid.
pub(super) type Place = u16;

/// The parts of a state that a move works on.
pub(super) struct Shift<'a> {
    /// By kind, and then ascending.
    pub places: &'a mut [Place],
    pub grid: &'a mut [u16],
    /// Where the places of each kind start.
    pub starts: &'a [u16; KINDS + 1],
    pub pushable: Kinds,
}

/// What the movers met.
#[derive(Default)]
pub(super) struct Met {
    pub pushed: Kinds,
    /// What was next to a mover and did not give way, and empty cells.
    pub blockers: Kinds,
}

impl Shift<'_> {
    /// Lets every entity of these kinds try one step, the foremost first.
    ///
    /// That order is by place, ascending or descending. A mover only overtakes pieces that have had
    /// their turn, and is never pushed, so those that wait keep their indices.
    #[inline]
    pub fn run(mut self, movers: Kinds, direction: Direction, stride: u16) -> Met {
        let step = [stride.wrapping_neg(), stride, Place::MAX, 1][direction as usize];
        let ascending = matches!(direction, Direction::Up | Direction::Left);
        let take_turn = |waiting: &mut Range<usize>| {
            if ascending { waiting.next() } else { waiting.next_back() }
        };
        let mut met = Met::default();
        if let Some(kind) = movers.only() {
            let mut waiting = self.pieces_of(kind);
            while let Some(piece) = take_turn(&mut waiting) {
                self.try_step(kind, piece, step, &mut met);
            }
            return met;
        }

        let mut waiting: [_; NOUNS] = Default::default();
        for kind in movers.iter() {
            waiting[kind.index()] = self.pieces_of(kind);
        }
        loop {
            // The lowest is the foremost, with its kind in the low half.
            let mut foremost = u32::MAX;
            for kind in movers.iter() {
                if let Some(piece) = take_turn(&mut waiting[kind.index()].clone()) {
                    let rank = if ascending { self.places[piece] } else { !self.places[piece] };
                    foremost = foremost.min(u32::from(rank) << 16 | u32::from(kind.0));
                }
            }
            let kind = Cell(foremost as u16);
            let Some(piece) = waiting.get_mut(kind.index()).and_then(take_turn) else {
                return met;
            };
            self.try_step(kind, piece, step, &mut met);
        }
    }

    #[inline(always)]
    fn try_step(&mut self, kind: Cell, piece: usize, step: Place, met: &mut Met) {
        let from = self.places[piece];
        let next = from.wrapping_add(step);
        if self.pushable.contains(self.cell(next)) {
            self.try_push(next, step, met);
        }
        met.blockers.insert(self.cell(next));
        let to = select_unpredictable(self.cell(next) == Cell::EMPTY, next, from);
        self.relocate(kind, piece, to);
    }

    /// Advances the line of push things that starts at `first`, if it has room.
    #[inline(always)]
    fn try_push(&mut self, first: Place, step: Place, met: &mut Met) {
        let mut gap = first.wrapping_add(step);
        while self.pushable.contains(self.cell(gap)) {
            gap = gap.wrapping_add(step);
        }
        if self.cell(gap) != Cell::EMPTY {
            return;
        }
        while gap != first {
            let behind = gap.wrapping_sub(step);
            let kind = self.cell(behind);
            let pieces = self.pieces_of(kind);
            let piece = pieces.start + self.places[pieces].partition_point(|&place| place < behind);
            self.relocate(kind, piece, gap);
            met.pushed.insert(kind);
            gap = behind;
        }
    }

    /// Moves a piece to an empty cell, or to its own, and keeps its kind in order.
    #[inline(always)]
    fn relocate(&mut self, kind: Cell, mut piece: usize, to: Place) {
        self.grid[usize::from(self.places[piece])] = Cell::EMPTY.0;
        self.grid[usize::from(to)] = kind.0;
        let Range { start, end } = self.pieces_of(kind);
        while piece + 1 < end && self.places[piece + 1] < to {
            self.places[piece] = self.places[piece + 1];
            piece += 1;
        }
        while piece > start && self.places[piece - 1] > to {
            self.places[piece] = self.places[piece - 1];
            piece -= 1;
        }
        self.places[piece] = to;
    }

    #[inline]
    fn pieces_of(&self, kind: Cell) -> Range<usize> {
        self.starts[kind.index()].into()..self.starts[kind.index() + 1].into()
    }

    #[inline]
    fn cell(&self, place: Place) -> Cell {
        Cell(self.grid[usize::from(place)])
    }
}
