//! The original language: its programs keep their meaning, and the old engine's faults are gone.

use std::path::PathBuf;

use ruleplay_bgl::Settings;
use ruleplay_core::Status;

use crate::both_engines::{Both, after, checked, holds};

#[test]
fn a_fields_links_are_one_way_unless_both_list_them() {
    let rules = "SPAWN A TO b SELECT AS t WHERE this.owner == currentPlayer SELECT AS f WHERE this.distanceFromSelectedToken == 1";
    assert_eq!(
        after("2 FIELD a { b } FIELD b { c } FIELD c { b } TOKEN A", rules).play("@b").legal(),
        "c"
    );
}

#[test]
fn each_listing_of_a_card_is_a_card_of_its_own() {
    holds(
        "2 CARD c { v = 1 } PUBLIC DECK d { c c } PUBLIC DECK e",
        "d.top.v = 2 MOVE CARD d.top TO e",
        &["e.top.v == 2", "d.top.v == 1"],
    );
}

#[test]
fn a_deck_can_be_chosen() {
    assert_eq!(after("2 PRIVATE DECK deck", "SELECT AS x WHERE this === deck").legal(), "deck");
}

#[test]
fn an_emptied_deck_has_no_top() {
    holds("2 CARD c PUBLIC DECK d { c } PUBLIC DECK e", "MOVE CARD d.top TO e", &["d.top == null"]);
}

#[test]
fn token_count_is_live_unless_the_game_keeps_it() {
    holds("2 FIELD f TOKEN A", "SPAWN A AS t TO f", &["f.tokenCount == 1"]);
    holds("2 FIELD f { tokenCount = 0 } TOKEN A", "SPAWN A AS t TO f", &["f.tokenCount == 0"]);
}

#[test]
fn turns_skip_players_who_are_out() {
    let mut table = Both::new(
        "4",
        "SELECT AS p WHERE this == currentPlayer IF p.number == 2 WIN IF p.number == 3 LOSE END TURN",
    );
    assert_eq!(table.play("p1 p2 p3 p4 p1").mover(), 4);
}

#[test]
fn a_choice_is_stored_in_the_attribute() {
    let rules =
        "a = currentPlayer SELECT AS a.b WHERE this == f IF a == currentPlayer AND a.b == f WIN";
    assert_eq!(after("2 FIELD f", rules).play("f").results(), "win loss");
}

/// A folder of the original authors' programs, which are not part of this project.
fn corpus(folder: &str) -> PathBuf {
    let root = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    PathBuf::from(root).join("bgl").join(folder)
}

fn corpus_game(name: &str) -> (String, Both) {
    let text = std::fs::read_to_string(corpus("games").join(name)).unwrap();
    let table = Both::of(&text, &Settings::default());
    (text, table)
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_snippets_check_but_for_the_one_with_an_undeclared_token() {
    let folder = corpus("snippets");
    let entries: Vec<_> = std::fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    assert!(entries.len() >= 20);
    for entry in entries {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let compiled = checked(&text, &Settings::default());
        let is_wrong = entry.file_name() == "MovetokenTest.bgl";
        assert_eq!(compiled.rules.is_none(), is_wrong, "{text}\n{:#?}", compiled.diagnostics);
        if !is_wrong {
            Both::of(&text, &Settings::default()).status();
        }
    }
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_original_tic_tac_toe_has_the_known_counts() {
    let (_, table) = corpus_game("tic-tac-toe.bgl");
    assert_eq!(table.perft(7), [9, 72, 504, 3024, 15120, 54720, 148176]);
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_original_mills_mostly_gets_stuck_on_a_blocked_piece() {
    let (text, table) = corpus_game("mills.bgl");
    let line =
        text.lines().position(|line| line.contains("distanceFromSelectedToken")).unwrap() + 1;
    let ends = table.playtest(200);
    assert!(ends.iter().filter(|end| (end.0, end.1) == (Status::Stuck, line as u32)).count() > 100);
    assert!(ends.iter().all(|end| end.0 != Status::Fault));
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_original_uno_plays() {
    let (_, table) = corpus_game("uno.bgl");
    assert!(table.legal().ends_with("deck"));
    let ends = table.playtest(20);
    assert!(
        ends.iter().all(|end| end.0 != Status::Fault)
            && ends.iter().any(|end| end.0 == Status::Over)
    );
}
