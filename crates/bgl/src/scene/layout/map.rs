//! Fields with their points, and the plain ways to arrange them.

use std::ops::Range;

use ruleplay_bgl_ir::world::{Shape, World};
use ruleplay_core::scene::{Ground, Link};

/// Across and down.
pub(super) type Point = (f32, f32);

/// A longer track is folded into a snake.
const LONGEST_ROW: usize = 12;

/// Fields that are drawn together.
#[derive(Debug, Default)]
pub(crate) struct Map {
    /// Which of the `World`'s boards it is, if any.
    pub board: Option<usize>,
    pub ground: Ground,
    pub fields: Vec<(usize, Point)>,
    /// By index into `fields`.
    pub links: Vec<Link>,
    /// The numbers of a grid's.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Map {
    /// These columns and rows of a grid.
    pub(super) fn of_grid(
        world: &World,
        index: usize,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> Map {
        let board = &world.boards[index];
        let hex = matches!(board.shape, Shape::Grid { hex: true, .. });
        let place = |field| {
            let (column, row) = board.position(field);
            let (column, row) = (column as usize, row as usize);
            (columns.contains(&column) && rows.contains(&row)).then(|| {
                let shift = if hex { (row - rows.start) as f32 / 2.0 } else { 0.0 };
                (field, ((column - columns.start) as f32 + shift, (rows.end - 1 - row) as f32))
            })
        };
        let fields = board.fields().filter(|&field| world.real_fields.contains(field));
        let (ground, fields) =
            (if hex { Ground::Hexes } else { Ground::Squares }, fields.filter_map(place).collect());
        Map { board: Some(index), ground, fields, links: Vec::new(), columns, rows }
    }

    /// The part of a grid that is in use, and one field more on each side; or else its middle.
    pub fn cropped(&self, world: &World, is_in_use: impl Fn(usize) -> bool) -> Map {
        let index = self.board.expect("only a grid grows");
        let fields = || self.fields.iter().map(|it| it.0);
        let mut used: Vec<_> = fields().filter(|&field| is_in_use(field)).collect();
        if used.is_empty() {
            used.extend(fields().nth(self.fields.len() / 2));
        }
        let (columns, rows): (Vec<_>, Vec<_>) =
            used.iter().map(|&it| world.boards[index].position(it)).unzip();
        let around = |used: Vec<_>, all: &Range<usize>| {
            let used = used.iter().map(|&it| it as usize);
            let (least, most) = (used.clone().min().unwrap_or(1), used.max().unwrap_or(1));
            all.start.max(least - 1)..all.end.min(most + 2)
        };
        Map::of_grid(world, index, around(columns, &self.columns), around(rows, &self.rows))
    }
}

/// From the bottom left, turning at each end.
pub(super) fn snake(length: usize) -> Vec<Point> {
    let columns = match length {
        ..=LONGEST_ROW => length,
        _ if length == 2 * LONGEST_ROW => LONGEST_ROW,
        _ => side_of_square(length).max(8),
    };
    let rows = length.div_ceil(columns);
    let place = |index: usize| {
        let (row, along) = (index / columns, index % columns);
        let column = if row % 2 == 0 { along } else { columns - 1 - along };
        (column as f32, (rows - 1 - row) as f32)
    };
    (0..length).map(place).collect()
}

/// Anticlockwise from the bottom left. The last field of each half is a bend, as a store is in
/// a sowing game, so that fields which add up to the length face each other.
pub(super) fn facing_rows(length: usize) -> Vec<Point> {
    let half = length.div_ceil(2);
    let place = |number: usize| match number {
        _ if number == length => (0.0, 0.5),
        _ if number == half => (half as f32, 0.5),
        _ if number < half => (number as f32, 1.0),
        _ => ((2 * half - number) as f32, 0.0),
    };
    (1..=length).map(place).collect()
}

/// Row by row, as one reads.
pub(super) fn square(count: usize) -> Vec<Point> {
    let columns = if count <= 3 { count } else { side_of_square(count) };
    (0..count).map(|index| ((index % columns) as f32, (index / columns) as f32)).collect()
}

fn side_of_square(count: usize) -> usize {
    (count as f64).sqrt().ceil() as usize
}
