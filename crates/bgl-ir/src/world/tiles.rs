//! Cards that are pieces: their shapes, with every turn and flip, and their edges.

use super::{CardKind, Shape};

/// Columns and rows, from a first cell at 0, 0.
pub type Cells = Vec<(i32, i32)>;

#[derive(Debug)]
pub struct Outline {
    /// As it is written.
    pub cells: Cells,
    /// Each different way in which it can lie, on squares and on hexagons.
    ways: [Vec<Cells>; 2],
}

impl Outline {
    pub fn new(cells: Cells, turns: bool, flips: bool) -> Outline {
        let ways = [false, true].map(|hex| {
            let turn = |&(x, y): &(i32, i32)| if hex { (x + y, -x) } else { (y, -x) };
            let mirrored = cells.iter().map(|&(x, y)| (if hex { -x - y } else { -x }, y)).collect();
            let count = match turns {
                false => 1,
                true => {
                    if hex {
                        6
                    } else {
                        4
                    }
                }
            };
            let turned = |side: Cells| {
                std::iter::successors(Some(side), |way| Some(way.iter().map(turn).collect()))
                    .take(count)
            };
            let sides = [cells.clone()].into_iter().chain(flips.then_some(mirrored));
            let mut ways: Vec<_> = sides.flat_map(turned).map(normalised).collect();
            ways.sort();
            ways.dedup();
            ways
        });
        Outline { cells, ways }
    }

    pub fn ways_on(&self, board: Shape) -> &[Cells] {
        match board {
            Shape::Grid { hex, .. } => &self.ways[usize::from(hex)],
            Shape::Track { .. } => &self.ways[0],
        }
    }
}

/// In the order of a grid's fields.
fn normalised(mut cells: Cells) -> Cells {
    cells.sort_by_key(|&(x, y)| (y, x));
    let (left, bottom) = cells[0];
    cells.into_iter().map(|(x, y)| (x - left, y - bottom)).collect()
}

impl CardKind {
    /// What faces in a direction, once the card is turned clockwise by so many edges.
    pub fn edge(&self, turn: i32, direction: usize) -> Option<i32> {
        let sides: &[usize] = match self.edges.len() {
            4 => &[0, 2, 4, 6],
            6 => &[1, 2, 3, 5, 6, 7],
            _ => &[],
        };
        let side = sides.iter().position(|&it| it == direction)? as i64;
        Some(self.edges[(side - i64::from(turn)).rem_euclid(sides.len() as i64) as usize].low)
    }
}
