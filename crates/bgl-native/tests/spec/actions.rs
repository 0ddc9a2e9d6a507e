//! Loops, cards, tokens, dice and turns.

mod own_choices;

use std::collections::BTreeMap;

use ruleplay_core::Status;

use crate::both_engines::{Both, after, faults, game, holds, refused, warnings};

const CARDS: &str = "2 r = 0 CARD K { v = EACH 1 TO 4 } PUBLIC DECK a { K } PUBLIC DECK b";
const READ_B: &str = "FOR EACH CARD AS c IN b { r = r * 10 + c.v }";
const TOKENS: &str = "3 r = 0 TRACK T 3 TOKEN A { v = 5 }";
const WAIT: &str = "CHOOSE { \"go\" { } }";

#[test]
fn repeat_evaluates_its_count_once() {
    holds(
        "2 n = 3 r = 0",
        "REPEAT n { n += 1 } REPEAT -n { r = 1 } REPEAT 0 { r = 1 }",
        &["n == 6", "r == 0"],
    );
}

#[test]
fn while_tests_before_each_pass() {
    holds("2 n = 1", "WHILE n < 20 { n = n * 3 } WHILE n < 0 { n = 0 }", &["n == 27"]);
}

#[test]
fn break_leaves_the_innermost_loop() {
    for (actions, expected) in [
        ("WHILE n < 9 { n += 1  IF n == 3 BREAK }", "n == 3"),
        ("REPEAT 3 { REPEAT 5 { n += 1  BREAK }  n += 10 }", "n == 33"),
        ("REPEAT 2 { FOR EACH T AS f { IF f.number == 3 { BREAK }  n += f.number } }", "n == 6"),
        ("FOR EVERYONE { n += me.number  IF me.number == 2 BREAK }", "n == 3 AND me.number == 1"),
        (
            "REPEAT 2 { FOR me.next { FOR me.next { n += me.number  BREAK } } }",
            "n == 3 AND me.number == 1",
        ),
        ("FOR me.next { REPEAT 2 { BREAK }  n = me.number }", "n == 2"),
        ("REPEAT 4 { n += 1  SELECT PLAYER AS p WHERE n < 0 WHEN NONE BREAK }", "n == 1"),
    ] {
        holds("3 n = 0 TRACK T 5", actions, &[expected]);
    }
    refused("2", "BREAK", "in no loop");
    refused("2 ACTION out { BREAK }", "REPEAT 2 { DO out }", "in no loop");
    let found = warnings(&game("2", "SELECT PLAYER AS _  REPEAT 2 { BREAK  END TURN }  WIN"));
    assert!(found.iter().any(|it| it.ends_with("ends the loop")), "{found:?}");
}

#[test]
fn newer_words_can_be_names_beside_their_use() {
    let actions = r#"CHOOSE { "Go" { COUNT += LINE } } WHILE COUNT < 9 { BREAK = COUNT  BREAK }"#;
    let rules = format!("{actions} SELECT NUMBER AS _ IN BREAK TO COUNT + COUNT(PLAYER)");
    assert_eq!(Both::new("2 COUNT = 1 LINE = 2", &rules).play("go").legal(), "3 4 5");
}

#[test]
fn for_each_fixes_its_members_on_entry() {
    holds(
        TOKENS,
        "SPAWN A TO T[1] SPAWN A TO T[2] FOR EACH A AS t { r += 1 MOVE TOKEN t TO T[3] SPAWN A TO T[3] }",
        &["r == 2"],
    );
    holds(
        TOKENS,
        "FOR EACH T AS f WHERE this.token == null { r += 1 SPAWN A TO T[3] }",
        &["r == 3"],
    );
    holds(
        TOKENS,
        "FOR EACH PLAYER AS p { r += 1 FOR me.previous { IF r == 1 LOSE } }",
        &["r == 3"],
    );
}

#[test]
fn for_each_skips_tokens_destroyed_since() {
    let actions = "FOR EACH T AS f { SPAWN A TO f }
        FOR EACH A AS t { r = r * 10 + t.field.number IF r == 1 { DESTROY T[2].token SPAWN A TO T[2] } }";
    holds(TOKENS, actions, &["r == 13"]);
}

#[test]
fn the_block_of_for_each_keeps_the_outer_this() {
    let head = "2 { PLAYER 2 SETUP { FOR EACH NUMBER AS n IN 1 TO 5 WHERE this > 3 { r = r * 100 + (this.number * 10) + n } } } r = 0";
    holds(head, "", &["r == 2425"]);
    refused("2", "FOR EACH PLAYER AS p { } x = p", "`p`");
    refused("2", "FOR EACH PLAYER AS p WHERE p == me { }", "`p`");
}

#[test]
fn for_makes_another_player_current() {
    holds(
        TOKENS,
        "FOR me.next { SPAWN A AS t TO T[1] FOR me.next { r = me.number } r = r * 10 + me.number }",
        &["t.owner.number == 2", "r == 32", "me.number == 1"],
    );
    let mut table = Both::new(
        "3",
        &format!("FOR me.previous {{ {WAIT} }} {WAIT} FOR me.previous {{ END TURN }}"),
    );
    assert_eq!([table.mover(), table.play("go").mover(), table.play("go go").mover()], [3, 1, 2]);
    assert_eq!(after("2", "FOR me.next { WIN }").results(), "loss win");
}

#[test]
fn for_everyone_goes_round_and_skips_those_put_out() {
    let actions = "currentPlayer = me.next FOR EVERYONE { r = r * 10 + me.number IF r == 2 { FOR me.next { LOSE } } }";
    holds("4 r = 0", actions, &["r == 241", "me.number == 2", "playerCount == 4"]);
    holds("3 r = 0", "FOR me.next { LOSE FOR EVERYONE { r = r * 10 + me.number } }", &["r == 31"]);
}

#[test]
fn deal_moves_top_cards_one_by_one() {
    for (deal, order) in
        [("2", 34), ("9", 1234), ("ALL", 1234), ("0", 0), ("r - 1", 0), ("a.cardCount - 1", 234)]
    {
        holds(CARDS, &format!("DEAL {deal} FROM a TO b {READ_B}"), &[&format!("r == {order}")]);
    }
}

#[test]
fn deal_evaluates_its_operands_once() {
    holds(
        CARDS,
        "c = a.top DEAL 3 FROM c.deck TO FIRST(DECK WHERE this.cardCount == 0)",
        &["b.cardCount == 3"],
    );
    holds(
        CARDS,
        "DEAL ALL FROM a TO a DEAL 2147483647 FROM b TO a",
        &["a.top.v == 4", "a.cardCount == 4"],
    );
}

#[test]
fn moving_to_the_same_place_comes_out_on_top() {
    holds(
        CARDS,
        &format!("DEAL ALL FROM a TO b MOVE CARD FIRST(K WHERE this.v == 3) TO b {READ_B}"),
        &["r == 3124"],
    );
    holds(
        TOKENS,
        "SPAWN A AS t TO T[1] SPAWN A AS u TO T[1] t.field = T[1]",
        &["T[1].token == t", "FIRST(A) == u", "T[1].tokenCount == 2"],
    );
}

#[test]
fn moving_the_top_of_an_empty_deck_does_nothing() {
    holds(CARDS, "MOVE CARD b.top TO a", &["a.cardCount == 4"]);
}

#[test]
fn a_new_token_is_fresh_and_the_current_players() {
    let actions =
        "SPAWN A AS t TO T[1] t.v = 6 t.mark = 1 t.owner = me.next DESTROY t SPAWN A AS u TO T[2]";
    holds(
        "2 TRACK T 2 TOKEN A LIMIT 1 { v = 5 }",
        actions,
        &["u.owner == me", "u.v == 5", "!u.mark == 1", "u.field == T[2]"],
    );
}

#[test]
fn destroy_takes_tokens_only() {
    let head = format!("{CARDS} FIELD f TOKEN A");
    faults(&head, "x = f.token x = a.top", "wrong_kind", &["DESTROY x"]);
    refused(&head, "DESTROY a.top", "card");
    refused(&head, "SPAWN K TO f", "no `TOKEN`");
}

/// How often each value of `n` comes up after `actions`, in 3,600 games.
fn tally(head: &str, actions: &str) -> BTreeMap<i32, u32> {
    let mut table = Both::new(head, &format!("{WAIT} {actions} SELECT NUMBER AS shown IN n TO n"));
    let mut counts = BTreeMap::new();
    for seed in 0..3600 {
        *counts.entry(table.restart(seed).play("go").legal().parse().unwrap()).or_default() += 1;
    }
    counts
}

#[track_caller]
fn assert_near(counts: &BTreeMap<i32, u32>, expected: &[(i32, u32)]) {
    assert_eq!(counts.len(), expected.len(), "{counts:?}");
    for &(value, mean) in expected {
        assert!(counts[&value].abs_diff(mean) < 4 * mean.isqrt(), "{counts:?}");
    }
}

#[test]
fn a_roll_gives_each_number_the_same_chance() {
    assert_near(
        &tally("2", "ROLL -1 TO playerCount AS n"),
        &[(-1, 900), (0, 900), (1, 900), (2, 900)],
    );
    faults("2 n = 1", "", "empty_roll", &["ROLL n TO 0 AS x"]);
}

#[test]
fn several_dice_are_summed() {
    assert_near(
        &tally("2", "ROLL 2 1-3 AS n"),
        &[(2, 400), (3, 800), (4, 1200), (5, 800), (6, 400)],
    );
}

#[test]
fn a_shuffle_gives_each_order_the_same_chance() {
    let counts = tally(CARDS, &format!("DEAL 3 FROM a TO b SHUFFLE b {READ_B} n = r"));
    assert_near(&counts, &[234, 243, 324, 342, 423, 432].map(|order| (order, 600)));
}

#[test]
fn end_turn_leaves_every_block_and_action() {
    let head =
        "3 ACTION leave { REPEAT 2 { FOR EVERYONE { IF me.number == 3 END TURN } } END GAME }";
    let mut table = Both::new(head, &format!("{WAIT} WHILE 1 == 1 {{ DO leave }} END GAME"));
    assert_eq!([(); 3].map(|()| table.play("go").mover()), [2, 3, 1]);
}

#[test]
fn next_turn_names_the_player_or_the_one_after() {
    assert_eq!(
        Both::new("4", &format!("{WAIT} NEXT TURN me.previous END GAME")).play("go").mover(),
        4
    );
    assert_eq!(
        Both::new("4", &format!("{WAIT} p = me.next FOR p {{ LOSE }} NEXT TURN p"))
            .play("go")
            .mover(),
        3
    );
}

#[test]
fn the_end_of_the_rules_restarts_them_for_the_same_player() {
    assert_eq!(Both::new("2", WAIT).play("go go go").mover(), 1);
}

#[test]
fn in_setup_a_turns_end_only_ends_that_block() {
    let head = "3 { PLAYER 1 SETUP { r += 1 DO leave r = 0 } PLAYER 2 SETUP { r += 2 NEXT TURN me r = 0 } } r = 0
        ACTION leave { FOR EVERYONE { END TURN } } SETUP { r += 4 END TURN r = 0 }";
    holds(head, "", &["r == 7", "me.number == 1"]);
}

#[test]
fn assigning_the_current_player_hands_over_the_turn() {
    let mut table = Both::new(
        "4",
        &format!("{WAIT} currentPlayer = me.next.next CHOOSE {{ \"on\" {{ }} }} END TURN"),
    );
    assert_eq!([table.play("go").mover(), table.play("on").mover()], [3, 4]);
    holds("2 SETUP { currentPlayer = me.next r = me.number }", "", &["r == 2", "me.number == 1"]);
}

#[test]
fn the_turn_cannot_be_handed_over_inside_for() {
    faults(
        "2",
        "",
        "turn_inside_for",
        &["FOR me { currentPlayer = me }", "FOR EVERYONE { currentPlayer = me.next }"],
    );
    let table = after("2 ACTION pass { currentPlayer = me.next }", "DO pass FOR me { DO pass }");
    assert_eq!((table.status(), table.line()), (Status::Fault, 2));
}
