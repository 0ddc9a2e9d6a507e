//! The forms of the grammar, where the form decides what happens.

use crate::both_engines::{after, game, holds, warnings};

#[test]
fn a_body_is_a_block_or_one_action() {
    holds(
        "2 a = 0 b = 0",
        "IF a == 1 a = 5 b = 1  WHILE a < 3 a += 1 b += 1",
        &["a == 3", "b == 2"],
    );
}

#[test]
fn else_goes_to_the_nearest_if() {
    holds(
        "2 a = 0 b = 0",
        "IF a == 0 IF a == 1 b = 1 ELSE b = 2  IF a == 1 IF a == 1 b = 3 ELSE b = 4",
        &["b == 2"],
    );
    holds(
        "2 a = 2",
        "IF a == 1 b = 1 ELSE IF a == 2 b = 2 ELSE IF a >= 2 b = 3 ELSE b = 4",
        &["b == 2"],
    );
}

#[test]
fn when_none_and_otherwise_go_to_the_nearest_decision() {
    let rules = "SELECT NUMBER AS a IN 1 TO 0 WHEN NONE SELECT NUMBER AS b IN 1 TO 2 OTHERWISE WIN";
    assert_eq!(after("2", rules).play("timeout").results(), "win loss");
    let rules = "SELECT NUMBER AS a IN 1 TO 2 OTHERWISE SELECT NUMBER AS b IN 1 TO 0 WHEN NONE WIN";
    assert_eq!(after("2", rules).play("timeout").results(), "win loss");
}

#[test]
fn a_conditional_value_works_out_one_side_only() {
    holds(
        "2 z = 0",
        "",
        &["(IF z == 0 THEN 4 ELSE 1 / z) == 4", "(IF z != 0 THEN 1 / z ELSE me) == me"],
    );
}

#[test]
fn a_target_may_be_any_path_and_a_name() {
    let actions = "FIRST(FIELD WHERE this.number == 2).a = 1  last.next.b = 2  ROLL 3 TO 3 AS R[1].previous.c  SPAWN A AS at(1).d TO R[2]";
    let head = "2 RING R 3 TOKEN A DEFINE last = R[3] DEFINE at(n) = R[n]";
    holds(head, actions, &["R[2].a == 1", "R[1].b == 2", "R[3].c == 3", "R[1].d == R[2].token"]);
}

#[test]
fn looks_and_secrets_are_accepted_and_do_not_affect_play() {
    let head = r##"2 { SECRET a = -1  PLAYER 1 SETUP "X" COLOR "#ff8800" { } }  SECRET b = 2
        NAMES N { One "1" COLOR "red"  Two COLOR "blue" }  TOKEN A "♟" COLOR "black" LIMIT 2 { SECRET c = 3 }
        FIELD f "Home" COLOR "tan" AT 0, 3  GRID G "g" COLOR "green" 1 BY 1  HEXGRID H "h" 1 BY 1
        TRACK T "t" 1  RING R COLOR "gray" 1  CARD C "A card" COLOR "navy" { CONDITION () }  PUBLIC DECK d { C }"##;
    let actions = r#"SPAWN A AS t TO f  SAY "{me} has {t.c}"  REVEAL t  REVEAL d TO me  REVEAL d.top  REVEAL me"#;
    holds(head, actions, &["me.a + b + t.c + Two == 6", "PLAYABLE(d.top)"]);
    assert_eq!(
        warnings(&game("2 TOKEN A COLOR \"red\" FIELD f", "SELECT FIELD AS x SPAWN A TO x WIN")),
        [""; 0]
    );
}
