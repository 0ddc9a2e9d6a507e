//! A paused game is a fixed set of slots and one place in the rules.

use ruleplay_bgl::Settings;
use ruleplay_core::{Game, Inspect, Notation, Rng, Solve};

use crate::both_engines::{Both, after, engines, game, holds};

const NESTED: (&str, &str) = (
    "2 r = 0 ACTION ask(n) { REPEAT 2 { SELECT NUMBER AS x IN n TO n + 1 r += x } }",
    "FOR EACH NUMBER AS k IN 1 TO 2 { FOR EVERYONE { DO ask(k * 10 + me.number) } } DO ask(r) END GAME",
);

#[test]
fn loops_and_actions_go_on_after_a_decision() {
    let mut table = Both::new(NESTED.0, NESTED.1);
    assert_eq!(table.play("11 11 12 12 21 21 22 22").legal(), "132 133");
    assert_eq!(table.play("133").legal(), "132 133");
    assert_eq!(table.play("132").results(), "draw draw");
}

#[test]
fn a_copy_of_a_state_is_the_whole_game() {
    // Each step copies the state, and a copy that shared anything would spoil the counts.
    assert_eq!(
        Both::new(NESTED.0, NESTED.1).perft(11),
        [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 0]
    );
}

#[test]
fn a_state_does_not_grow_in_play() {
    let text = game("2 FIELD f TOKEN A", "CHOOSE { \"go\" { REPEAT 9 { SPAWN A TO f } } }");
    let mut table = Both::of(&text, &Settings::default());
    let at_start = table.ask(|game, state| game.state_bytes(state));
    assert_eq!(table.play("go go go").ask(|game, state| game.state_bytes(state)), at_start);
}

#[test]
fn either_engine_goes_on_from_a_state_of_the_other() {
    let [first, second] = engines(&game(NESTED.0, NESTED.1), &Settings::default());
    let mut chance = Rng::chance(0);
    let mut state = first.start(&mut chance);
    for (engine, name) in
        [&second, &first].into_iter().cycle().zip("12 11 13 12 21 22 22 23 136".split(' '))
    {
        let mv = engine.parse_move(&state, name).unwrap();
        engine.apply(&mut state, mv, &mut chance);
    }
    assert_eq!(second.position(&state)["variables"]["r"], 272);
}

#[test]
fn an_attribute_that_only_setup_assigns_reads_as_assigned() {
    let head = "2 { PLAYER 2 SETUP { me.home = T[3] } } TRACK T 3 SETUP { FOR EACH T AS f WHERE this.number > 1 { f.cost = f.number * 2 } T[2].cost += 1 }";
    holds(
        head,
        "",
        &[
            "me.next.home.cost == 6",
            "T[2].cost == 5",
            "!T[1].cost == T[1].cost",
            "!me.home == me.home",
        ],
    );
}

#[test]
fn what_setup_rolls_or_chooses_is_no_constant() {
    let mut table = Both::new(
        "2 SETUP { ROLL 0 TO 1 AS die IF die == 1 me.v = 5 ELSE me.v = 6 }",
        "SELECT NUMBER AS n IN me.v TO me.v",
    );
    let seen: std::collections::BTreeSet<_> =
        (0..20).map(|seed| table.restart(seed).legal()).collect();
    assert_eq!(Vec::from_iter(seen), ["5", "6"]);
    let chosen = |name| {
        Both::new(
            "2 SETUP { SELECT NUMBER AS me.v IN 1 TO 2 }",
            "SELECT NUMBER AS n IN me.v TO me.v",
        )
        .play(name)
        .legal()
    };
    assert_eq!(["1", "2"].map(chosen), ["1", "2"]);
}

#[test]
fn equal_positions_have_equal_keys() {
    let key = |moves| {
        let rules = "REPEAT 3 { SELECT FIELD AS f WHERE this.token == null SPAWN A TO f }";
        after("2 TRACK T 4 TOKEN A", rules).play(moves).ask(|game, state| {
            let mut key = Vec::new();
            game.key(state, &mut key);
            key
        })
    };
    assert_eq!(key("1 2"), key("2 1"));
    assert_ne!(key("1 2"), key("1 3"));
}

#[test]
fn a_missing_number_and_a_zero_have_different_keys() {
    let key = |moves| {
        let rules = "SELECT NUMBER AS n IN 1 TO 2  IF n == 1 { T[1].v = 0 }  n = 0
            SELECT FIELD AS f WHERE this.v == 0 OR this.number == 2";
        after("2 TRACK T 4", rules).play(moves).ask(|game, state| {
            let mut key = Vec::new();
            game.key(state, &mut key);
            key
        })
    };
    assert_ne!(key("1"), key("2"));
}
