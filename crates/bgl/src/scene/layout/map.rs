//! Fields with their points, and the plain ways to arrange them.

use ruleplay_core::scene::{Ground, Link};

/// Across and down.
pub(super) type Point = (f32, f32);

/// A longer track is folded into a snake.
const LONGEST_ROW: usize = 12;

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

/// From the bottom left, turning at each end.
pub(super) fn snake(length: usize) -> Vec<Point> {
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
