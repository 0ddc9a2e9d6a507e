//! `SELECT`, `CHOOSE`, and what happens when nothing is chosen.

use ruleplay_core::{Inspect, Status};

use crate::both_engines::{Both, after};

/// Offers the value of `n` as the only move.
const SHOW: &str = "SELECT NUMBER AS shown IN n TO n";

#[test]
fn the_target_keeps_its_old_value_until_the_choice() {
    let mut table =
        after("2 n = 2", &format!("SELECT \"Higher\" NUMBER AS n IN 1 TO 4 WHERE this > n {SHOW}"));
    assert_eq!(table.legal(), "3 4");
    assert_eq!(table.ask(Inspect::position)["variables"]["n"], 2);
    assert_eq!(table.play("4").legal(), "4");
}

#[test]
fn choose_is_one_decision_among_all_arms() {
    let rules = format!(
        r#"CHOOSE {{ "Yes" {{ n = 10 }} "No" WHERE n == 1 {{ }} SELECT NUMBER AS k IN 1 TO 2 {{ n = k }} SELECT PLAYER AS p {{ n = p.number + 20 }} }} {SHOW}"#
    );
    assert_eq!(after("2 n = 0", &rules).legal(), "yes 1 2 p1 p2");
    assert_eq!(
        ["yes", "2", "p1"].map(|name| after("2 n = 0", &rules).play(name).legal()),
        ["10", "2", "21"]
    );
}

#[test]
fn an_element_offered_twice_belongs_to_the_first_arm() {
    let head = "2 FIELD f TOKEN A CARD C PUBLIC DECK d { C }";
    for (kind, names) in
        [("PLAYER", "p1 p2"), ("FIELD", "f"), ("TOKEN", "@f"), ("CARD", "C"), ("DECK", "d")]
    {
        let rules = format!(
            "SPAWN A TO f CHOOSE {{ SELECT {kind} AS x {{ n = 1 }} SELECT {kind} AS y {{ n = 2 }} }} {SHOW}"
        );
        let mut table = after(head, &rules);
        assert_eq!(table.legal(), names);
        assert_eq!(table.play(names.split(' ').next().unwrap()).legal(), "1");
    }
    let rules = "CHOOSE { SELECT FIELD AS x { } SELECT AS y { } }";
    assert_eq!(after(head, rules).legal(), "f p1 p2 C d");
}

#[test]
fn a_number_offered_twice_is_two_moves() {
    let rules = format!(
        "CHOOSE {{ SELECT NUMBER AS x IN 1 TO 2 {{ n = x }} SELECT NUMBER AS y IN 2 TO 3 {{ n = -y }} }} {SHOW}"
    );
    let mut table = after("2", &rules);
    assert_eq!(table.legal(), "1 2 2~2 3");
    assert_eq!(table.play("2~2").legal(), "-2");
}

#[test]
fn one_candidate_is_still_a_decision() {
    assert_eq!(Both::new("2", "SELECT PLAYER AS p WHERE this == me WIN").perft(2), [1, 0]);
}

#[test]
fn with_no_candidate_when_none_runs_and_nothing_is_stored() {
    let rules =
        format!("SELECT NUMBER AS n IN 1 TO 0 WHEN NONE {{ n += 1 }} OTHERWISE {{ n = 0 }} {SHOW}");
    assert_eq!(after("2 n = 7", &rules).legal(), "8");
    let rules = format!(
        "CHOOSE {{ \"a\" WHERE n == 0 {{ }} SELECT PLAYER AS p WHERE n == 0 {{ }} }} WHEN NONE n = 3 {SHOW}"
    );
    assert_eq!(after("2 n = 7", &rules).legal(), "3");
}

#[test]
fn without_when_none_the_game_is_stuck() {
    let table =
        after("3", "FOR me.next { LOSE }\n\nSELECT NUMBER AS n IN 1 TO 0 OTHERWISE { WIN }");
    assert_eq!(
        (table.status(), table.line(), table.results()),
        (Status::Stuck, 6, "draw loss draw".into())
    );
}

#[test]
fn at_a_time_out_otherwise_runs_and_nothing_is_stored() {
    let rules =
        format!("SELECT NUMBER AS n IN 1 TO 2 WHEN NONE {{ n = 0 }} OTHERWISE {{ n += 1 }} {SHOW}");
    let mut table = after("2 n = 7", &rules);
    assert_eq!(table.legal(), "1 2");
    assert_eq!(table.play("timeout").legal(), "8");
}

#[test]
fn without_otherwise_the_player_loses_and_the_turn_ends() {
    let mut table = Both::new("3", "CHOOSE { \"a\" { } } WHEN NONE { END TURN } END GAME");
    assert_eq!(table.play("timeout").mover(), 2);
    assert_eq!(table.play("timeout").outcome().places, [3, 2, 1]);
    let mut table = Both::new("4", "FOR me.next.next { CHOOSE { \"a\" { } } } END GAME");
    assert_eq!(table.play("timeout").mover(), 1);
    assert_eq!(table.play("a").results(), "draw draw loss draw");
}

#[test]
fn a_direction_offered_twice_is_two_moves() {
    let arm = "SELECT DIRECTION AS d WHERE this == north { }";
    assert_eq!(after("2", &format!("CHOOSE {{ {arm} {arm} }}")).legal(), "north north~2");
}
