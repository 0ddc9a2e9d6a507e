//! Where BGL's fields are drawn.

use ruleplay_core::Rng;
use ruleplay_core::scene::{Board, Link};

use crate::first_scene;

pub const MORRIS: [&str; 7] =
    ["o..o..o", ".o.o.o.", "..ooo..", "ooo.ooo", "..ooo..", ".o.o.o.", "o..o..o"];

/// The spots of a board whose links all run across or down, row by row.
pub fn plan(board: &Board) -> Vec<String> {
    for link in &board.links {
        let (Link::Path { from, to } | Link::OneWay { from, to } | Link::Arrow { from, to }) =
            *link;
        let (from, to) = (&board.spots[from], &board.spots[to]);
        assert!(from.x == to.x || from.y == to.y, "{} to {} is askew", from.name, to.name);
    }
    let (width, height) = board.extent();
    let has = |x, y| board.spots.iter().any(|spot| (spot.x, spot.y) == (x as f32, y as f32));
    let row = |y| (0..width as usize).map(|x| if has(x, y) { 'o' } else { '.' }).collect();
    (0..height as usize).map(row).collect()
}

pub fn assert_apart(board: &Board) {
    for (index, spot) in board.spots.iter().enumerate() {
        assert!(spot.x >= 0.0 && spot.y >= 0.0, "{spot:?}");
        for other in &board.spots[..index] {
            let apart = (spot.x - other.x).abs().max((spot.y - other.y).abs());
            assert!(apart > 0.99, "{spot:?} lies on {other:?}");
        }
    }
}

fn board_of(declarations: &str) -> Board {
    first_scene(&format!("GAME G PLAYERS 1 {declarations} RULES {{ SELECT FIELD AS f }}"))
        .boards
        .remove(0)
}

/// Fields with these neighbours both ways, declared in an order that the seed shuffles.
fn graph(count: usize, edges: &[(usize, usize)], seed: u64) -> String {
    let mut order: Vec<_> = (0..count).collect();
    Rng::chance(seed).shuffle(&mut order);
    let declare = |&field: &usize| {
        let near = edges.iter().filter(|&&(a, b)| a == field || b == field);
        let near: String = near.map(|(a, b)| format!(" f{}", a + b - field)).collect();
        format!("FIELD f{field} {{{near} }}\n")
    };
    order.iter().map(declare).collect()
}

fn morris(rings: usize) -> Vec<(usize, usize)> {
    let round = (0..rings * 8).map(|at| (at, at / 8 * 8 + (at + 1) % 8));
    round.chain((1..(rings - 1) * 8).step_by(2).map(|at| (at, at + 8))).collect()
}

fn places(board: &Board) -> Vec<(f32, f32)> {
    board.spots.iter().map(|spot| (spot.x, spot.y)).collect()
}

#[test]
fn neighbours_alone_make_a_morris_board_in_any_order() {
    for seed in 0..20 {
        assert_eq!(plan(&board_of(&graph(24, &morris(3), seed))), MORRIS, "{seed}");
        let six = ["o.o.o", ".ooo.", "oo.oo", ".ooo.", "o.o.o"];
        assert_eq!(plan(&board_of(&graph(16, &morris(2), seed))), six, "{seed}");
    }
}

#[test]
fn neighbours_alone_make_a_grid() {
    for (side, seed) in [(2, 0), (3, 1), (5, 2), (8, 3)] {
        let across = (0..side * side).filter(|at| at % side > 0).map(|at| (at - 1, at));
        let edges: Vec<_> = across.chain((side..side * side).map(|at| (at - side, at))).collect();
        assert_eq!(
            plan(&board_of(&graph(side * side, &edges, seed))),
            vec!["o".repeat(side); side]
        );
    }
}

#[test]
fn fields_with_no_neighbours_make_a_square_in_reading_order() {
    let board = board_of("FIELD a FIELD b FIELD c FIELD d FIELD e");
    assert_eq!(places(&board), [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (0.0, 1.0), (1.0, 1.0)]);
}

#[test]
fn at_counts_upwards_in_any_unit_and_others_fit_in_between() {
    let board =
        board_of("FIELD a AT 100, 100 FIELD b AT 150, 100 FIELD c AT 100, 200 FIELD d { a c }");
    assert_eq!(places(&board), [(0.0, 2.0), (1.0, 2.0), (0.0, 0.0), (0.0, 1.0)]);
    assert_eq!(board.links, [Link::OneWay { from: 3, to: 0 }, Link::OneWay { from: 3, to: 2 }]);
}

#[test]
fn positions_that_clash_or_lie_far_off_still_make_a_small_board() {
    let board =
        board_of("FIELD a AT 1, 1 FIELD b AT 1, 1 FIELD c AT 2, 1 FIELD d AT 2000000000, 1");
    assert_apart(&board);
    assert!(board.extent() <= (4.0, 2.0), "{:?}", places(&board));
}

#[test]
fn a_track_is_a_snake_and_a_ring_has_facing_rows() {
    let track = places(&board_of("TRACK t 100"));
    assert_eq!(
        [0, 9, 10, 99].map(|at| track[at]),
        [(0.0, 9.0), (9.0, 9.0), (9.0, 8.0), (0.0, 0.0)]
    );
    let ring = places(&board_of("RING r 14"));
    assert_eq!([0, 12, 6, 13].map(|at| ring[at]), [(1.0, 1.0), (1.0, 0.0), (7.0, 0.5), (0.0, 0.5)]);
    for length in 1..=60 {
        assert_apart(&board_of(&format!("RING r {length}")));
    }
}

#[test]
fn no_graph_puts_fields_on_each_other() {
    let mut rng = Rng::chance(5);
    for seed in 0..60 {
        let count = 2 + seed as usize % 40;
        let mut any = || rng.below(count as u32) as usize;
        let edges: Vec<_> = match seed % 4 {
            0 => (1..count).map(|at| (0, at)).collect(),
            1 => (0..count).map(|at| (at, (at + 1) % count)).collect(),
            density => (0..count * (density as usize - 1)).map(|_| (any(), any())).collect(),
        };
        let rules = format!(
            "GAME G PLAYERS 1 {} RULES {{ SELECT FIELD AS f }}",
            graph(count, &edges, seed)
        );
        let boards = first_scene(&rules).boards;
        assert_eq!(boards.iter().map(|board| board.spots.len()).sum::<usize>(), count);
        boards.iter().for_each(assert_apart);
    }
}
