//! Where each field is drawn. It depends on the rules alone, so it is worked out once.

mod graph;
mod lattice;
mod map;
mod named;
mod springs;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::world::{Board, Shape};
use ruleplay_core::scene::{Ground, Link};

pub(crate) use self::map::Map;
use self::map::{facing_rows, snake};

/// A longer ring would be too wide as two rows, and is a snake too.
const LONGEST_RING: usize = 48;

pub(crate) fn lay_out(rules: &Rules) -> Vec<Map> {
    let boards = rules.world.boards.iter().enumerate();
    let boards = boards.map(|(index, board)| board_map(rules, index, board));
    boards.chain(named::maps(rules)).filter(|map| !map.fields.is_empty()).collect()
}

fn board_map(rules: &Rules, index: usize, board: &Board) -> Map {
    match board.shape {
        Shape::Grid { width, height, .. } => {
            Map::of_grid(&rules.world, index, 1..width + 1, 1..height + 1)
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
            let fields = board.fields().zip(places).collect();
            Map { board: Some(index), ground: Ground::Tiles, fields, links, ..Map::default() }
        }
    }
}
