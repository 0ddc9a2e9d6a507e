//! The bundled chess, against the published counts of the usual perft positions.

use ruleplay_bgl::{BglGame, Settings};
use ruleplay_core::{Game, Rng, Status};

use crate::both_engines::{State, engines, repository};

/// White is to move in each, and none has a capture en passant.
const POSITIONS: [(&str, &str, [u64; 5]); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "KQkq", [20, 400, 8_902, 197_281, 4_865_609]),
    (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R",
        "KQkq",
        [48, 2_039, 97_862, 4_085_603, 193_690_690],
    ),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8", "", [14, 191, 2_812, 43_238, 674_624]),
    (
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1",
        "kq",
        [6, 264, 9_467, 422_333, 15_833_292],
    ),
    (
        "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R",
        "KQ",
        [44, 1_486, 62_379, 2_103_487, 89_941_194],
    ),
    (
        "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1",
        "",
        [46, 2_079, 89_890, 3_894_594, 164_075_551],
    ),
];

fn set_up(rows: &str, rights: &str) -> String {
    let mut actions = "FOR EACH TOKEN AS old { DESTROY old }".to_owned();
    for (line, row) in rows.split('/').zip((1..=8).rev()) {
        let mut column = 1;
        for letter in line.chars() {
            let kinds = ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King AS me.king"];
            if let Some(kind) = "pnbrqk".find(letter.to_ascii_lowercase()) {
                let seat = if letter.is_uppercase() { 1 } else { 2 };
                actions += &format!(
                    "\nFOR NTH({seat}, PLAYER) {{ SPAWN {} TO Board[{column}, {row}] }}",
                    kinds[kind]
                );
            }
            column += letter.to_digit(10).unwrap_or(1);
        }
    }
    for (right, rook) in [('K', "8, 1"), ('Q', "1, 1"), ('k', "8, 8"), ('q', "1, 8")] {
        if rights.contains(right) {
            actions += &format!("\nBoard[{rook}].token.castles = true");
        }
    }
    let rules = std::fs::read_to_string(repository().join("games/chess.bgl")).unwrap();
    rules.replace("\nRULES {", &format!("\nSETUP {{ {actions} }}\nRULES {{"))
}

fn count(game: &BglGame, state: &State, counts: &mut [u64]) {
    let mut moves = Vec::new();
    game.legal_moves(state, &mut moves);
    for mv in moves {
        let mut next = state.clone();
        game.apply(&mut next, mv, &mut Rng::chance(0));
        let is_whole = game.status(&next) != game.status(state);
        assert_ne!(game.status(&next), Status::Fault);
        counts[0] += u64::from(is_whole);
        if !is_whole || counts.len() > 1 {
            count(game, &next, &mut counts[usize::from(is_whole)..]);
        }
    }
}

/// `RULEPLAY_PERFT_NODES` lets it go deeper.
#[test]
fn the_usual_positions_have_the_published_counts() {
    let most = std::env::var("RULEPLAY_PERFT_NODES").map_or(10_000, |it| it.parse().unwrap());
    for (rows, rights, published) in POSITIONS {
        let [_, game] = engines(&set_up(rows, rights), &Settings::default());
        let mut counts = vec![0; published.partition_point(|&it| it <= most)];
        count(&game, &game.start(&mut Rng::chance(0)), &mut counts);
        println!("{rows}: {counts:?}");
        assert_eq!(counts, published[..counts.len()], "{rows}");
    }
}
