//! Where each field is drawn. It depends on the rules alone, so it is worked out once.

mod graph;
mod lattice;
mod named;
mod springs;

use ruleplay_core::scene::{Ground, Link};

use crate::Rules;
use crate::world::{Board, Shape};

/// Across and down.
type Point = (f32, f32);

/// A longer track is folded into a snake.
const LONGEST_ROW: usize = 12;
/// A longer ring would be too wide as two rows, and is a snake too.
const LONGEST_RING: usize = 48;

/// Fields that are drawn together.
#[derive(Debug)]
pub(crate) struct Map {
    /// Which of the `World`'s boards it is, if any.
    pub board: Option<usize>,
    pub ground: Ground,
    pub fields: Vec<(usize, Point)>,
    /// By index into `fields`.
    pub links: Vec<Link>,
}

pub(crate) fn lay_out(rules: &Rules) -> Vec<Map> {
    let boards = rules.world.boards.iter().enumerate();
    let boards = boards.map(|(index, board)| board_map(rules, index, board));
    boards.chain(named::maps(rules)).filter(|map| !map.fields.is_empty()).collect()
}

fn board_map(rules: &Rules, index: usize, board: &Board) -> Map {
    let fields = board.fields().filter(|&field| rules.world.real_fields.contains(field));
    let (ground, fields, links) = match board.shape {
        Shape::Grid { hex, height, .. } => {
            let place = |field| {
                let (column, row) = board.position(field);
                let shift = if hex { (row - 1) as f32 / 2.0 } else { 0.0 };
                (field, ((column - 1) as f32 + shift, height as f32 - row as f32))
            };
            (
                if hex { Ground::Hexes } else { Ground::Squares },
                fields.map(place).collect(),
                Vec::new(),
            )
        }
        Shape::Track { ring, length } => {
            let is_round = ring && (3..=LONGEST_RING).contains(&length);
            let places = if is_round { facing_rows(length) } else { snake(length) };
            let mut links: Vec<_> = (1..length).map(|to| Link::Path { from: to - 1, to }).collect();
            let (from, to) = (length - 1, 0);
            if ring && length > 2 {
                links.push(if is_round {
                    Link::Path { from, to }
                } else {
                    Link::Arrow { from, to }
                });
            }
            (Ground::Tiles, fields.zip(places).collect(), links)
        }
    };
    Map { board: Some(index), ground, fields, links }
}

/// From the bottom left, turning at each end.
fn snake(length: usize) -> Vec<Point> {
    let columns = if length <= LONGEST_ROW { length } else { side_of_square(length).max(8) };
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
fn facing_rows(length: usize) -> Vec<Point> {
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
fn square(count: usize) -> Vec<Point> {
    let columns = if count <= 3 { count } else { side_of_square(count) };
    (0..count).map(|index| ((index % columns) as f32, (index / columns) as f32)).collect()
}

fn side_of_square(count: usize) -> usize {
    (count as f64).sqrt().ceil() as usize
}
