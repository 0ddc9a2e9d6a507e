//! Moves as people type them.

use ruleplay_core::Notation;

use crate::support::{play, standard};

/// The moves by their own names, and what is no move in brackets.
fn read(text: &str) -> String {
    let level = standard();
    let start = play(&level, "").0;
    let name = |typed| match level.parse_move(&start, typed) {
        Ok(mv) => level.named_moves(&start)[mv.0 as usize].name.clone(),
        Err(_) => format!("[{typed}]"),
    };
    level.split_moves(text).into_iter().map(name).collect()
}

#[test]
fn every_spelling_means_the_same() {
    for text in [
        "^V<>",
        "^v<>",
        "udlr",
        "UDLR",
        "↑↓←→",
        "⬆️⬇️⬅️➡️",
        "up down left right",
        "Up, DOWN,Left\n\tright ",
        "updownleftright",
        "u v←Right",
    ] {
        assert_eq!(read(text), "^V<>", "{text}");
    }
    assert_eq!(read(" , "), "");
}

#[test]
fn anything_else_is_refused_where_it_stands() {
    assert_eq!(read(">>x<"), ">>[x]<");
    assert_eq!(read("rrdxl"), ">>V[x]<");
    assert_eq!(read("3r"), "[3]>");
    assert_eq!(read("up;down"), "^[;]V");
    assert_eq!(read("ü>"), "[ü]>");
}

#[test]
fn an_unknown_word_is_not_played_letter_by_letter() {
    assert_eq!(read("> undo >rigth"), ">[undo]>[rigth]");
    let level = standard();
    let refusal = level.parse_move(&play(&level, "").0, "rigth").unwrap_err();
    assert_eq!(refusal.suggestion.as_deref(), Some("right"));
}

#[test]
fn a_finished_game_has_no_moves() {
    let level = standard();
    let (won, _) = play(&level, ">>^>>V");
    assert_eq!(level.named_moves(&won), []);
    assert!(level.parse_move(&won, "^").is_err());
}
