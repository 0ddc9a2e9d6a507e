//! The members of ranges, and the queries over them.

use crate::both_engines::{after, faults, holds, refused};

/// The members that a `SELECT` offers. A `FOR EACH` must meet the same ones in the same order.
#[track_caller]
fn members(head: &str, before: &str, kind: &str, rest: &str) -> String {
    let offered =
        after(head, &format!("{before} SELECT {kind} AS x {rest} WHEN NONE {{ }}")).legal();
    let one_by_one = format!(
        "{before} FOR EACH {kind} AS m {rest} {{ SELECT {kind} AS x {} WHERE this == m }}",
        rest.split("WHERE").next().unwrap()
    );
    let mut table = after(head, &one_by_one);
    for name in offered.split(' ').filter(|&name| name != "done") {
        let name = name.split('~').next().unwrap();
        assert_eq!(table.legal(), name, "{offered}");
        table.play(name);
    }
    assert_eq!(table.legal(), "done");
    offered.replace("done", "")
}

#[test]
fn players_still_in_the_game_by_seat() {
    assert_eq!(
        members("4", "FOR me.next { LOSE } currentPlayer = me.next", "PLAYER", ""),
        "p1 p3 p4"
    );
}

#[test]
fn fields_as_declared_and_a_grid_row_by_row() {
    let head = "2 FIELD z GRID G 2 BY 2 FIELD a";
    assert_eq!(members(head, "", "FIELD", ""), "z a1 b1 a2 b2 a");
    assert_eq!(members(head, "", "G", "WHERE this.column == 2"), "b1 b2");
}

#[test]
fn tokens_by_field_and_then_by_arrival() {
    let head = "2 TRACK T 3 TOKEN A { v = 0 } TOKEN B { v = 0 } r = 0";
    let before = "SPAWN A AS a TO T[3] SPAWN A AS b TO T[2] SPAWN B AS c TO T[1] SPAWN B AS d TO T[3] MOVE TOKEN b TO T[3] a.v = 1 b.v = 2 c.v = 3 d.v = 4";
    for (range, order) in [
        ("TOKEN AS t", 3142),
        ("A AS t", 12),
        ("TOKEN AS t IN T[3]", 142),
        ("B AS t IN T[3]", 4),
        ("TOKEN AS t IN T[2]", 0),
    ] {
        holds(
            head,
            &format!("{before} FOR EACH {range} {{ r = r * 10 + t.v }}"),
            &[&format!("r == {order}")],
        );
    }
    holds(head, before, &["FIRST(TOKEN) == c", "FIRST(TOKEN IN T[3]) == a"]);
}

#[test]
fn cards_by_deck_and_top_first() {
    let head =
        "2 { PUBLIC DECK h } CARD K { v = EACH 1 TO 4 } CARD J PUBLIC DECK a PUBLIC DECK b { J K }";
    let before = "DEAL 1 FROM b TO me.h DEAL 2 FROM b TO a";
    assert_eq!(members(head, before, "CARD", ""), "K.2 K.3 K.1 J K.4");
    assert_eq!(members(head, before, "K", "IN b"), "K.1");
}

#[test]
fn shared_decks_and_then_each_players() {
    assert_eq!(
        members("2 { PUBLIC DECK h PUBLIC DECK g } PUBLIC DECK z PUBLIC DECK a", "", "DECK", ""),
        "z a p1.h p1.g p2.h p2.g"
    );
}

#[test]
fn numbers_ascend_and_are_limited() {
    assert_eq!(members("2", "", "NUMBER", "IN -1 TO 2 WHERE this != 0"), "-1 1 2");
    assert_eq!(members("2", "n = 2147483647", "NUMBER", "IN n - 1 TO n"), "2147483646 2147483647");
    assert_eq!(members("2", "n = 2", "NUMBER", "IN n TO 1"), "");
    holds("2", "n = 1024", &["COUNT(NUMBER IN 1 TO n) == 1024"]);
    faults(
        "2",
        "n = 1024 big = 2147483647",
        "range_limit",
        &[
            "x = COUNT(NUMBER IN 0 TO n)",
            "SELECT NUMBER AS x IN -big TO big",
            "FOR EACH NUMBER IN -n TO 0 { }",
        ],
    );
    refused("2", "SELECT NUMBER AS x", "`IN");
}

#[test]
fn directions_clockwise_and_names_as_declared() {
    assert_eq!(
        members("2", "", "DIRECTION", ""),
        "north northeast east southeast south southwest west northwest"
    );
    assert_eq!(members("2 NAMES N { Z A M }", "", "N", "WHERE this != A"), "Z M");
}

#[test]
fn no_kind_is_every_element() {
    let head = "2 { PUBLIC DECK h } FIELD f TOKEN A CARD C PUBLIC DECK d { C }";
    assert_eq!(after(head, "SPAWN A TO f SELECT AS x").legal(), "p1 p2 f @f C d p1.h p2.h");
}

#[test]
fn each_kind_takes_only_its_own_source() {
    let head = "2 FIELD f TOKEN A CARD C PUBLIC DECK d { C } NAMES N { X }";
    for range in [
        "PLAYER AS x IN d",
        "DECK AS x IN f",
        "DIRECTION AS x IN 1 TO 2",
        "N AS x IN 1 TO 2",
        "FIELD AS x IN f",
        "CARD AS x IN AROUND(f)",
        "TOKEN AS x IN 1 TO 2",
        "NUMBER AS x IN d",
        "AS x IN d",
    ] {
        refused(head, &format!("SELECT {range}"), "`IN");
    }
}

#[test]
fn a_ray_runs_nearest_first_and_stops() {
    let head = "2 GRID G 6 BY 1 WHERE this.column != 2";
    assert_eq!(members(head, "", "FIELD", "IN RAY(G[6, 1], west)"), "e1 d1 c1");
    assert_eq!(members(head, "", "FIELD", "IN RAY(G[6, 1], west WHILE this.column != 4)"), "e1");
    assert_eq!(members(head, "", "FIELD", "IN RAY(G[6, 1], west) WHERE this.column != 4"), "e1 c1");
    assert_eq!(members(head, "", "FIELD", "IN RAY(G[6, 1], north)"), "");
}

#[test]
fn a_group_is_joined_through_neighbours_that_pass() {
    let head = "2 GRID G 3 BY 3";
    assert_eq!(members(head, "", "FIELD", "IN GROUP(G[1, 3] WHILE this.column != 2)"), "a1 a2 a3");
    assert_eq!(
        members(
            head,
            "",
            "FIELD",
            "IN GROUP(G[1, 3] WHILE this.column != 2 OR this.row == 1) WHERE this.row == 3"
        ),
        "a3 c3"
    );
    assert_eq!(members(head, "", "FIELD", "IN GROUP(G[2, 2] WHILE this.column != 2)"), "");
}

#[test]
fn one_way_links_are_followed_forwards_in_field_order() {
    let head = "2 FIELD a FIELD b { d a } FIELD c { b } FIELD d { e } FIELD e";
    assert_eq!(members(head, "", "FIELD", "IN AROUND(b)"), "a d");
    assert_eq!(members(head, "", "FIELD", "IN GROUP(b WHILE 1 == 1)"), "a b d e");
}

#[test]
fn a_line_is_the_longest_straight_run() {
    holds(
        "2 GRID G 4 BY 4 HEXGRID H 4 BY 4 TRACK T 5 RING R 5 FIELD a { b } FIELD b { a }",
        "",
        &[
            "LINE(G[2, 2] WHILE this.row == 2 AND this.column != 4) == 3",
            "LINE(G[2, 2] WHILE this.column == 2) == 4",
            "LINE(G[2, 2] WHILE this.row == this.column) == 4",
            "LINE(G[2, 2] WHILE this.row + this.column == 4) == 3",
            "LINE(G[2, 2] WHILE this.row == 1) == 0",
            "LINE(H[2, 2] WHILE this.row == this.column) == 1",
            "LINE(H[2, 2] WHILE this.row + this.column == 4) == 3",
            "LINE(H[2, 2] WHILE this.row == 2) == 4",
            "LINE(T[1] WHILE this.number != 3) == 2",
            "LINE(R[1] WHILE this.number != 3) == 4",
            "LINE(R[1] WHILE 1 == 1) == 5",
            "LINE(a WHILE 1 == 1) == 1",
        ],
    );
}

#[test]
fn sources_of_null_or_missing_are_empty() {
    let head = "2 GRID G 2 BY 2 TOKEN A CARD C PUBLIC DECK d { C }";
    for nothing in ["f = null e = null", ""] {
        holds(
            head,
            &format!("SPAWN A TO G[1, 1] IF me.number == 2 {{ f = G[1, 1] e = d }} {nothing}"),
            &[
                "COUNT(TOKEN IN f) == 0",
                "COUNT(CARD IN e) == 0",
                "COUNT(FIELD IN AROUND(f)) == 0",
                "COUNT(FIELD IN RAY(f, north)) == 0",
                "COUNT(FIELD IN GROUP(f WHILE 1 == 1)) == 0",
                "LINE(f WHILE 1 == 1) == 0",
            ],
        );
    }
}

#[test]
fn a_missing_bound_or_value_is_a_fault() {
    faults(
        "2",
        "me.v = 1",
        "missing_value",
        &[
            "x = COUNT(NUMBER IN me.next.v TO 3)",
            "SELECT NUMBER AS x IN 1 TO me.next.v",
            "IF MIN(this.v FOR EACH PLAYER) == 1 { }",
            "IF MAX(this.v FOR EACH PLAYER) == 1 { }",
            "HIGHEST this.v WINS",
            "LOWEST 1, this.v WINS",
        ],
    );
}

#[test]
fn any_and_first_stop_at_the_first_match() {
    let range = "FIELD WHERE 2 / (2 - this.number) == 2";
    holds("2 TRACK T 3", "", &[&format!("ANY({range})"), &format!("FIRST({range}) == T[1]")]);
    faults("2 TRACK T 3", "", "division_by_zero", &[&format!("IF COUNT({range}) > 0 {{ }}")]);
}

#[test]
fn what_each_query_gives() {
    holds(
        "2 TRACK T 4",
        "",
        &[
            "COUNT(T WHERE this.number > 1) == 3",
            "FIRST(T WHERE this.number > 1) == T[2]",
            "SUM(this.number FOR EACH T) == 10",
            "MIN(3 - this.number FOR EACH T) == -1",
            "MAX(-this.number FOR EACH T WHERE this != T[1]) == -2",
        ],
    );
    let none = "T WHERE this.number > 4";
    holds(
        "2 TRACK T 4",
        "",
        &[
            &format!("COUNT({none}) == 0"),
            &format!("!ANY({none})"),
            &format!("FIRST({none}) == null"),
            &format!("SUM(1 FOR EACH {none}) == 0"),
            &format!("!MIN(1 FOR EACH {none}) != null"),
            &format!("!MAX(1 FOR EACH {none}) != null"),
        ],
    );
}

#[test]
fn a_query_with_a_name_leaves_this_alone() {
    holds(
        "2 TRACK T 4",
        "",
        &[
            "SUM(COUNT(T AS f WHERE f.number < this.number) FOR EACH T) == 6",
            "SUM(SUM(this.number FOR EACH T AS f) FOR EACH T) == 40",
            "COUNT(T WHERE ANY(T WHERE this.number == 4) AND this.number < 3) == 2",
        ],
    );
    refused("2", "x = COUNT(PLAYER AS p WHERE this == me)", "`this`");
}

#[test]
fn a_source_is_read_outside_its_range() {
    holds(
        "2 TRACK T 4 n = 2",
        "",
        &[
            "SUM(COUNT(FIELD IN AROUND(this) WHERE this.number > 2) FOR EACH T) == 3",
            "SUM(n FOR EACH NUMBER AS n IN 1 TO n + 1) == 6",
            "SUM(COUNT(FIELD AS f IN GROUP(this WHILE this.number != 2) WHERE f != this) FOR EACH T) == 2",
        ],
    );
}

#[test]
fn queries_and_choices_find_tokens_that_lie_under_others() {
    // From the bottom up, field 1 has B1, field 2 has A2 B3 A4, and field 3 has A5 A6.
    let head = "2 TRACK T 3 TOKEN A { v = 0 } TOKEN B { v = 0 } n = 0
        ACTION mark(t) { n += 1  t.v = n }";
    let before = [("B", 1), ("A", 2), ("B", 2), ("A", 2), ("A", 3), ("A", 3)]
        .map(|(kind, field)| format!("SPAWN {kind} AS t TO T[{field}] DO mark(t)"))
        .join(" ");
    holds(
        head,
        &before,
        &[
            "FIRST(A).v == 2",
            "FIRST(B).v == 1",
            "FIRST(A WHERE this.v > 2).v == 4",
            "FIRST(TOKEN WHERE this.v > 4).v == 5",
            "FIRST(B WHERE this.field == T[2]).v == 3",
            "FIRST(B WHERE this.v > 3) == null",
            "COUNT(A WHERE this.v != 4) == 3",
            "ANY(B WHERE this.v == 3)",
            "!ANY(A WHERE this.v == 3)",
            "COUNT(A AS a WHERE ANY(B WHERE this.field == a.field)) == 2",
        ],
    );
    let offered = after(head, &format!("{before} SELECT A AS t WHERE this.v != 4")).legal();
    assert_eq!(offered, "@2 @3 @3~2");
}

#[test]
fn a_ray_stops_before_a_repeat() {
    let head = "2 FIELD a { north = b } FIELD b { north = c } FIELD c { north = b east = c }";
    assert_eq!(members(head, "", "FIELD", "IN RAY(a, north)"), "b c");
    assert_eq!(members(head, "", "FIELD", "IN RAY(b, north)"), "c");
    assert_eq!(members(head, "", "FIELD", "IN RAY(c, east)"), "");
}

#[test]
fn a_hole_breaks_a_line_and_a_group() {
    holds(
        "2 GRID G 5 BY 1 WHERE this.column != 3",
        "",
        &["LINE(G[1, 1] WHILE 1 == 1) == 2", "COUNT(FIELD IN GROUP(G[5, 1] WHILE 1 == 1)) == 2"],
    );
}
