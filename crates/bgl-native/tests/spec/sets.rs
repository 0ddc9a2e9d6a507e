//! Sets of things: counted, searched and picked.

use ruleplay_core::Status;

use crate::both_engines::{Both, faults, holds, refused};

const DICE: &str = "2 DEFINE total(s) = SUM(this FOR EACH NUMBER IN s)";
const SHAPES: &str = r#"2 GRID B 3 BY 3 HEXGRID H 2 BY 2 TOKEN T
    CARD Pair { SHAPE "XX" }  CARD Hook { SHAPE "XXX/X.." }
    CARD Sided { SHAPE "XXX/X.." NO FLIPS }  CARD Fixed { SHAPE "XXX/X.." NO TURNS }
    PUBLIC DECK d { Pair Hook Sided Fixed }"#;

#[test]
fn sets_are_counted_by_size_and_by_a_condition_on_the_whole() {
    holds(
        DICE,
        "",
        &[
            "COUNT(SET OF NUMBER AS s IN 1 TO 5) == 32",
            "COUNT(SET OF 2 NUMBER AS s IN 1 TO 5) == 10",
            "COUNT(SET OF 2 TO 3 NUMBER AS s IN 1 TO 5 WHERE this != 3) == 10",
            "COUNT(SET OF NUMBER AS s IN 1 TO 9 SO THAT total(s) == 15) == 17",
            "!ANY(SET OF 6 NUMBER AS s IN 1 TO 5)",
            "MAX(total(s) FOR EACH SET OF 2 NUMBER AS s IN 1 TO 9 SO THAT total(s) % 5 == 0) == 15",
            "MIN(total(s) FOR EACH SET OF 3 NUMBER AS s IN 1 TO 9) == 6",
        ],
    );
}

#[test]
fn a_player_is_offered_only_what_can_still_be_finished() {
    let mut table =
        Both::new(DICE, "SELECT SET OF 3 NUMBER AS s IN 1 TO 6 SO THAT total(s) == 8  WIN");
    assert_eq!(table.legal(), "1 2 3 4 5");
    assert_eq!(table.play("5").legal(), "1 2");
    assert_eq!(table.play("2").legal(), "1");
    assert_eq!(table.play("1").results(), "win loss");
}

#[test]
fn a_set_of_no_fixed_size_is_confirmed() {
    let rules = "SELECT SET OF 0 TO 3 NUMBER AS s IN 1 TO 4 SO THAT total(s) % 2 == 0
                 IF total(s) == 4 { WIN } ELSE { LOSE }";
    let mut table = Both::new(DICE, rules);
    assert_eq!(table.legal(), "1 2 3 4 none");
    assert_eq!(table.play("1").legal(), "2 3 4");
    assert_eq!(table.play("3").legal(), "2 4 done");
    assert_eq!(table.play("done").results(), "win loss");
    assert_eq!(table.restart(0).play("none").results(), "loss win");
}

#[test]
fn picking_never_leads_into_a_dead_end() {
    let rules = "ROLL 3 TO 25 AS goal
                 SELECT SET OF 2 TO 4 NUMBER AS s IN 1 TO 9 SO THAT total(s) == goal
                 IF total(s) == goal { WIN }  x = 1 / (goal - goal)";
    assert!(Both::new(DICE, rules).playtest(300).iter().all(|end| end.0 == Status::Over));
}

#[test]
fn with_no_such_set_there_is_no_choice() {
    let rules =
        "SELECT SET OF 2 NUMBER AS s IN 1 TO 3 SO THAT total(s) > 5 WHEN NONE { LOSE }  WIN";
    assert_eq!(Both::new(DICE, rules).results(), "loss win");
}

#[test]
fn a_shape_lies_in_each_of_its_turns_and_flips() {
    let count = |kind, board| format!("COUNT(SET OF {board} AS s LIKE FIRST({kind}))");
    let conditions = [
        ("Pair", "B", 12),
        ("Hook", "B", 16),
        ("Sided", "B", 8),
        ("Fixed", "B", 2),
        ("Pair", "H", 5),
    ]
    .map(|(kind, board, ways)| format!("{} == {ways}", count(kind, board)));
    holds(SHAPES, "", &conditions.each_ref().map(String::as_str));
}

#[test]
fn a_shape_is_picked_field_by_field() {
    let rules =
        "SPAWN T TO B[2, 1]  SELECT SET OF B AS s LIKE FIRST(Pair) WHERE this.token == null  WIN";
    let mut table = Both::new(SHAPES, rules);
    assert_eq!(table.play("B.a1").legal(), "B.a2");
    assert_eq!(table.restart(0).play("B.b2").legal(), "B.a2 B.c2 B.b3");
}

#[test]
fn a_search_that_runs_away_is_a_fault() {
    faults(DICE, "", "search_limit", &["x = COUNT(SET OF NUMBER AS s IN 1 TO 40)"]);
}

#[test]
fn a_set_is_no_value() {
    refused(DICE, "SELECT SET OF 2 NUMBER AS s IN 1 TO 3  x = s", "set");
}

#[test]
fn fixed_sets_are_gone_through_where_a_product_might_overflow() {
    holds(
        "2 k = 1  m = 0",
        "k += 99999  m += 3
        n = COUNT(SET OF 2 NUMBER AS s IN 1 TO 4 SO THAT ANY(NUMBER IN s WHERE this * 100000 > k * m))",
        &["n == 3"],
    );
}
