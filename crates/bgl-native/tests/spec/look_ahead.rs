//! `AFTER`, and the positions that have stood before.

use crate::both_engines::{Both, faults, holds, refused};

const HEAD: &str =
    "2 GRID G 3 BY 1 TOKEN T CARD C { n = EACH 1 TO 3 } PUBLIC DECK a { C } PUBLIC DECK b  x = 0";

#[test]
fn what_is_tried_is_taken_back() {
    holds(
        HEAD,
        "SPAWN T AS t TO G[1, 1]",
        &[
            "AFTER { MOVE TOKEN t TO G[3, 1] } G[3, 1].token != null",
            "AFTER { DESTROY t  SPAWN T TO G[2, 1]  SPAWN T TO G[2, 1] } COUNT(T) == 2",
            "(AFTER { DEAL 2 FROM a TO b  x += 5 } x + b.cardCount) == 7",
            "(AFTER { x = 1 } (AFTER { x += 2 } x) + x) == 4",
            "COUNT(FIELD AS f WHERE AFTER { MOVE TOKEN t TO f } t.field.column > 1) == 2",
            "t.field == G[1, 1] AND COUNT(T) == 1 AND x == 0 AND b.cardCount == 0",
        ],
    );
}

#[test]
fn it_is_tried_only_where_it_is_reached() {
    holds(
        HEAD,
        "",
        &["x == 0 OR AFTER { x = 6 / x } x > 1", "!x != 0 AND AFTER { x = 6 / x } x > 1"],
    );
}

#[test]
fn it_filters_a_decision() {
    let rules = "SPAWN T AS t TO G[1, 1]  SELECT FIELD AS f WHERE AFTER { MOVE TOKEN t TO this } G[2, 1].token == null  WIN";
    assert_eq!(Both::new(HEAD, rules).legal(), "a1 c1");
}

#[test]
fn it_cannot_decide_draw_or_end() {
    for action in
        ["SELECT FIELD AS f", "ROLL 1 TO 6 AS x", "SHUFFLE a", "END TURN", "WIN", "REMEMBER"]
    {
        refused(HEAD, &format!("IF AFTER {{ {action} }} x > 0 {{ WIN }}"), "AFTER");
    }
}

#[test]
fn a_position_is_counted_with_its_values_until_it_is_forgotten() {
    let there_and_back = "SPAWN T AS t TO G[1, 1]  REMEMBER  REMEMBER(me)
        MOVE TOKEN t TO G[2, 1]  REMEMBER  MOVE TOKEN t TO G[1, 1]  REMEMBER";
    holds(
        HEAD,
        there_and_back,
        &[
            "REPEATS == 2",
            "REPEATS(me) == 1",
            "REPEATS(me.next) == 0",
            "(AFTER { MOVE TOKEN t TO G[2, 1] } REPEATS) == 1",
            "(AFTER { DEAL 1 FROM a TO b } REPEATS) == 0",
        ],
    );
    holds(HEAD, "REMEMBER  FORGET", &["REPEATS == 0"]);
    faults(HEAD, "", "memory_limit", &["REPEAT 3000 { x += 1  REMEMBER(x) }  x = REPEATS"]);
}
