//! What each declaration makes.

use ruleplay_bgl::Settings;
use ruleplay_core::Inspect;

use crate::both_engines::{Both, after, checked, faults, game, holds, refused};

#[test]
fn the_player_count_is_chosen_before_play() {
    let text = game(
        "2-4 { PLAYER 3 SETUP { n = 30 } } n = 0",
        "SELECT NUMBER AS x IN n + playerCount TO n + playerCount",
    );
    let with = |players| Settings { players, ..Settings::default() };
    assert_eq!(
        [None, Some(2), Some(4)].map(|players| Both::of(&text, &with(players)).legal()),
        ["2", "2", "34"]
    );
    assert!([1, 5].iter().all(|&players| checked(&text, &with(Some(players))).rules.is_none()));
}

#[test]
fn an_option_is_a_constant_that_may_be_changed_before_play() {
    let head = "2 OPTION n = 2 GRID G n BY n TRACK T n CARD C { v = EACH 1 TO n } PUBLIC DECK d { C } TOKEN A LIMIT n";
    let text = game(
        head,
        "REPEAT n { SPAWN A TO T[n] } x = COUNT(FIELD) * 10 + d.cardCount SELECT NUMBER AS x IN x TO x",
    );
    let with = |name: &str| Settings { options: vec![(name.into(), 3)], ..Settings::default() };
    assert_eq!(Both::of(&text, &Settings::default()).legal(), "62");
    assert_eq!(Both::of(&text, &with("n")).legal(), "123");
    assert!(checked(&text, &with("m")).rules.is_none());
    refused("2 OPTION n = 2", "n = 3", "`n`");
    refused("2 n = 2 TRACK T n", "WIN", "`n`");
}

#[test]
fn names_are_constants_from_one_and_are_shown_by_name() {
    let head = "2 NAMES Suit { Clubs Hearts } trump = Clubs count = Clubs";
    holds(head, "", &["Clubs == 1", "Hearts == 2", "Clubs + 1 == Hearts"]);
    refused(head, "Clubs = 2", "`Clubs`");
    let position = after(head, "trump = Hearts count = count + 1").ask(Inspect::position);
    assert_eq!(position["variables"]["trump"], "Hearts");
    assert_eq!(position["variables"]["count"], 2);
}

#[test]
fn a_family_has_a_card_for_each_combination() {
    let head = "2 NAMES S { X Y } CARD K { s = EACH S v = EACH 1 TO 2 w = 7 } CARD G PUBLIC DECK d { 2 G K }";
    assert_eq!(after(head, "SELECT CARD AS c").legal(), "K.Y.2 K.Y.1 K.X.2 K.X.1 G G~2");
    holds(head, "", &["COUNT(K WHERE this.w == 7) == 4"]);
    for head in ["2 v = EACH 1 TO 2", "2 TOKEN A { v = EACH 1 TO 2 }"] {
        refused(head, "WIN", "`EACH`");
    }
}

#[test]
fn each_player_has_their_own_cards_and_variables() {
    holds(
        "3 { v = 1 PUBLIC DECK h { 2 C } } CARD C",
        "me.v = 2",
        &["COUNT(C) == 6", "me.h.top != me.next.h.top", "me.next.v == 1"],
    );
}

#[test]
fn a_limit_counts_the_tokens_that_exist_at_once() {
    let head = "2 FIELD f TOKEN A LIMIT 2 TOKEN B";
    holds(head, "SPAWN A TO f REPEAT 9 { SPAWN A AS t TO f DESTROY t }", &["COUNT(A) == 1"]);
    faults(
        head,
        "REPEAT 2 { SPAWN A TO f } REPEAT 64 { SPAWN B TO f }",
        "token_limit",
        &["SPAWN A TO f", "SPAWN B TO f"],
    );
    faults(
        "2 GRID G 9 BY 9 FIELD f TOKEN A",
        "REPEAT 82 { SPAWN A TO f }",
        "token_limit",
        &["SPAWN A TO f"],
    );
}

#[test]
fn a_grid_lacks_the_fields_that_fail_its_where() {
    let head =
        "2 OPTION hole = 2 GRID G 3 BY 2 WHERE this.column != hole OR this.row == 2 { v = 4 }";
    holds(
        head,
        "",
        &[
            "COUNT(G) == 5",
            "G[2, 1] == null",
            "G[1, 1].east == null",
            "G[1, 1].west == null",
            "G[1, 1].northeast == G[2, 2]",
            "SUM(this.v FOR EACH G) == 20",
        ],
    );
    for test in ["this.row == x", "this.token == null", "COUNT(FIELD) > 1", "me.number == 1"] {
        refused(&format!("2 x = 1 GRID G 3 BY 3 WHERE {test}"), "WIN", "`WHERE`");
    }
}

fn around(board: &str, field: &str) -> String {
    after(&format!("2 {board}"), &format!("SELECT FIELD AS f IN AROUND({field}) WHEN NONE {{ }}"))
        .legal()
}

#[test]
fn neighbours_on_each_shape() {
    assert_eq!(around("GRID B 3 BY 3", "B[2, 2]"), "b1 a2 c2 b3");
    assert_eq!(around("GRID B 3 BY 3", "B[3, 1]"), "b1 c2");
    assert_eq!(around("HEXGRID B 3 BY 3", "B[2, 2]"), "b1 c1 a2 c2 a3 b3");
    assert_eq!(around("TRACK B 4", "B[1]"), "2");
    assert_eq!(around("RING B 4", "B[1]"), "2 4");
    assert_eq!(around("RING B 2", "B[1]"), "2");
    assert_eq!(around("RING B 1", "B[1]"), "done");
}

#[test]
fn directions_on_a_hexgrid() {
    holds(
        "2 HEXGRID H 3 BY 3",
        "f = H[2, 2]",
        &[
            "f.east == H[3, 2]",
            "f.northeast == H[2, 3]",
            "f.northwest == H[1, 3]",
            "f.west == H[1, 2]",
            "f.southwest == H[2, 1]",
            "f.southeast == H[3, 1]",
            "f.north == null",
            "f[south] == null",
        ],
    );
}

#[test]
fn a_track_ends_and_a_ring_loops() {
    holds(
        "2 TRACK T 3 RING R 3 { v = 1 }",
        "",
        &[
            "T[3].next == null",
            "T[1].previous == null",
            "R[3].next == R[1]",
            "R[1].previous == R[3]",
            "R[2].v == 1",
            "!T[2].v == 1",
        ],
    );
}

#[test]
fn an_index_gives_a_field_or_null() {
    holds(
        "2 GRID G 3 BY 2 RING R 3",
        "n = 3 d = north big = 2147483647",
        &[
            "G[n, 2].column == 3",
            "G[2, n] == null",
            "G[n + 1, 1] == null",
            "G[0, 2] == null",
            "G[-n, 1] == null",
            "G[big, big] == null",
            "R[n].number == 3",
            "R[n + 1] == null",
            "R[n - 3] == null",
            "G[1, 1][d] == G[1, 2]",
            "G[1, 2][d] == null",
        ],
    );
}

#[test]
fn a_define_is_worked_out_afresh() {
    holds(
        "2 x = 1 DEFINE twice = x * 2 DEFINE big = twice > 4",
        "a = twice x = 3",
        &["a == 2", "twice == 6", "big"],
    );
}

#[test]
fn arguments_are_evaluated_once_and_first() {
    holds("2 x = 1 ACTION bump(n) { x += 10 seen = n }", "DO bump(x)", &["seen == 1"]);
    holds(
        "2 CARD C PUBLIC DECK d { 2 C } PUBLIC DECK e ACTION twice(c) { MOVE CARD c TO e MOVE CARD c TO e }",
        "DO twice(d.top)",
        &["e.cardCount == 1"],
    );
    faults(
        "2 z = 0 DEFINE unused(n) = 1 ACTION idle(n) { }",
        "",
        "division_by_zero",
        &["x = unused(1 / z)", "DO idle(1 / z)"],
    );
}

#[test]
fn routines_see_neither_the_callers_locals_nor_this() {
    refused("2 DEFINE d = p.number", "FOR EACH PLAYER AS p { x = d }", "`p`");
    refused("2 ACTION a { x = p }", "FOR EACH PLAYER AS p { DO a }", "`p`");
    refused("2 DEFINE d = this == me", "IF ANY(PLAYER WHERE d) WIN", "`this`");
    refused("2 { PLAYER 1 SETUP { DO a } } ACTION a { x = this }", "WIN", "`this`");
    holds("2 n = 1 DEFINE global = n", "", &["SUM(global FOR EACH NUMBER AS n IN 5 TO 6) == 2"]);
}

#[test]
fn nothing_may_reach_itself() {
    for head in [
        "DEFINE a = a + 1",
        "DEFINE a = b DEFINE b = a",
        "ACTION a { DO b } ACTION b { IF 1 == 2 DO a }",
        "CARD C { CONDITION (PLAYABLE(d.top)) } CARD D PUBLIC DECK d { D }",
    ] {
        refused(&format!("2 {head}"), "WIN", "itself");
    }
}

#[test]
fn resolve_and_playable_run_the_cards_own_rules() {
    let head = "2 x = 0 CARD Plain CARD K { v = EACH 1 TO 3 ACTION { x = x * 10 + this.v } CONDITION (this.v != 2) } PUBLIC DECK d { Plain K }";
    holds(
        head,
        "FOR EACH CARD AS c { RESOLVE c }",
        &["x == 321", "COUNT(CARD WHERE PLAYABLE(this)) == 3", "PLAYABLE(FIRST(Plain))"],
    );
}

#[test]
fn play_starts_with_the_setups_in_written_order() {
    let head = "3 { PLAYER 3 SETUP { r = r * 10 + this.number } PLAYER 2 SETUP { r = r * 10 + me.number } } r = 0 SETUP { r = r * 10 + me.number }";
    holds(head, "", &["r == 321", "me.number == 1"]);
    let mut table = Both::new(
        "2 { PLAYER 2 SETUP { SELECT NUMBER AS n IN 1 TO 2 } }",
        "SELECT NUMBER AS m IN n TO n",
    );
    assert_eq!(table.mover(), 2);
    assert_eq!((table.play("2").mover(), table.legal()), (1, "2".into()));
}
