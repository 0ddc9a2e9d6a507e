//! Where fields lie: boards, steps, neighbours and distances.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Location, World};
use crate::value::{Class, Value};

#[derive(Clone, Debug)]
pub struct Board {
    pub name: String,
    /// The index of its first field.
    pub first: usize,
    pub shape: Shape,
    /// The seat whose board it is. One name's boards follow each other, by seat.
    pub owner: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Grid { hex: bool, width: usize, height: usize },
    Track { ring: bool, length: usize },
}

impl Board {
    pub fn fields(&self) -> Range<usize> {
        let (width, height) = self.extent();
        self.first..self.first + width * height
    }

    /// A track is one row.
    pub fn extent(&self) -> (usize, usize) {
        match self.shape {
            Shape::Grid { width, height, .. } => (width, height),
            Shape::Track { length, .. } => (length, 1),
        }
    }

    /// The column and row of one of its fields, from 1.
    pub fn position(&self, field: usize) -> (i32, i32) {
        let (offset, width) = (field - self.first, self.extent().0);
        ((offset % width) as i32 + 1, (offset / width) as i32 + 1)
    }

    /// The change of column and row that a direction makes on a grid.
    pub fn step(&self, direction: usize) -> Option<(i32, i32)> {
        const SQUARE: [(i32, i32); 8] =
            [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
        const HEX: [(i32, i32); 8] =
            [(0, 0), (0, 1), (1, 0), (1, -1), (0, 0), (0, -1), (-1, 0), (-1, 1)];
        let Shape::Grid { hex, .. } = self.shape else { return None };
        Some(if hex { HEX[direction] } else { SQUARE[direction] }).filter(|&step| step != (0, 0))
    }
}

impl World {
    /// The directions of [`super::Field::along`] that `LINE` looks along, with their opposites.
    pub const AXES: usize = 4;

    pub fn board_of(&self, field: usize) -> Option<&Board> {
        match self.fields[field].place {
            Location::Board(board) => Some(&self.boards[board]),
            Location::Named(_) => None,
        }
    }

    /// Of all boards, or 0 if there is none.
    pub fn longest_side(&self) -> usize {
        let sides = self.boards.iter().map(Board::extent);
        sides.map(|(width, height)| width.max(height)).max().unwrap_or(0)
    }

    pub fn field_at(&self, board: &Board, column: i32, row: i32) -> Option<usize> {
        let (width, height) = board.extent();
        let within = |place: i32, size| (place as usize).checked_sub(1).filter(|&at| at < size);
        let field = board.first + within(row, height)? * width + within(column, width)?;
        self.real_fields.contains(field).then_some(field)
    }

    pub fn field_or_null(&self, field: Option<usize>) -> Value {
        field.map_or(Value::NULL, |field| self.element(Class::Field, field))
    }

    /// The next field in a direction on a grid.
    pub fn link(&self, field: usize, direction: usize) -> Option<usize> {
        let board = self.board_of(field)?;
        let ((column, row), (right, up)) = (board.position(field), board.step(direction)?);
        self.field_at(board, column + right, row + up)
    }

    /// The field so many steps along a track, going round a ring.
    pub fn ahead(&self, field: usize, steps: i32) -> Option<usize> {
        let board = self.board_of(field)?;
        let Shape::Track { ring, length } = board.shape else { return None };
        let at = (field - board.first) as i64 + i64::from(steps);
        let at = if ring { at.rem_euclid(length as i64) } else { at };
        (0..length as i64).contains(&at).then(|| board.first + at as usize)
    }

    /// The direction in which a seat looks at the board. Two sit opposite each other, and more go round it clockwise.
    pub fn forward(&self, seat: usize) -> usize {
        if self.players == 2 { 4 * seat } else { 2 * seat % 8 }
    }

    fn along(&self, field: usize, direction: usize) -> Option<usize> {
        match (self.board_of(field)?.shape, direction) {
            (Shape::Grid { .. }, _) => self.link(field, direction),
            (Shape::Track { .. }, 0) => self.ahead(field, 1),
            (Shape::Track { .. }, World::AXES) => self.ahead(field, -1),
            (Shape::Track { .. }, _) => None,
        }
    }

    /// Fills in the neighbours of the boards' fields, once the holes are known.
    pub fn connect_boards(&mut self) {
        for field in self.real_fields.clone().iter() {
            let stride = match self.board_of(field).map(|board| board.shape) {
                None => continue,
                Some(Shape::Grid { hex: false, .. }) => 2,
                Some(_) => 1,
            };
            let near = (0..8).step_by(stride).filter_map(|direction| self.along(field, direction));
            let mut near: Vec<_> = near.filter(|&to| to != field).map(|to| to as u32).collect();
            near.sort_unstable();
            near.dedup();
            self.fields[field].neighbours = near;
            self.fields[field].along =
                std::array::from_fn(|way| Some(self.along(field, way)? as u16));
        }
        let counts = self.fields.iter().map(|field| field.neighbours.len());
        self.most_neighbours = counts.max().unwrap_or(0);
    }

    pub fn measure_distances(&mut self) {
        let count = self.fields.len();
        self.distances = vec![-1; count * count];
        let mut queue = VecDeque::new();
        for (from, row) in self.distances.chunks_mut(count.max(1)).enumerate() {
            row[from] = 0;
            queue.push_back(from);
            while let Some(field) = queue.pop_front() {
                for &next in &self.fields[field].neighbours {
                    if row[next as usize] < 0 {
                        row[next as usize] = row[field] + 1;
                        queue.push_back(next as usize);
                    }
                }
            }
        }
    }
}
