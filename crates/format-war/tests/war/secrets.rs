//! The face-down pool, and guesses at it.

use ruleplay_core::{Game, Guess, Inspect, Rng};
use ruleplay_format_war::{Duel, State};
use serde_json::{Value, json};

use crate::positions::{standard, with};
use crate::support::{duel, load, play, start};

fn guessed(duel: &Duel, state: &State, seed: u64) -> Value {
    let mut guess = start(duel, 99);
    duel.guesser(state, &Default::default(), 0)(&mut Rng::choices(seed), &mut guess);
    duel.position(&guess)
}

#[test]
fn only_a_pool_is_a_secret() {
    let deck = "edition: standard\n1: +";
    assert!(!duel([deck; 2], "").facts().hidden_information);
    assert!(duel([deck; 2], "draw=true").facts().hidden_information);
}

#[test]
fn a_guess_does_not_depend_on_the_cards_that_nobody_has_seen() {
    let after_one_draw = |unseen: Value| {
        let pool = json!([{"slot": 0, "code": "<"}, unseen, unseen]);
        let duel = load(&with(standard(), &[("/settings/draw", json!(true)), ("/pool", pool)]));
        let duel = duel.unwrap();
        let mut state = start(&duel, 0);
        play(&duel, &mut state, "7");
        (duel.position(&state), guessed(&duel, &state, 1), guessed(&duel, &state, 2))
    };
    let (truth, guess, second_guess) = after_one_draw(json!({"slot": 1, "code": "+"}));
    assert_eq!(guess, after_one_draw(json!({"slot": 200, "code": "{!>}------"})).1);
    assert_ne!(guess["pool"], second_guess["pool"]);
    assert_eq!(guess["pool"][2], json!({"slot": 0, "code": "<"}), "it was seen");
    assert_eq!(with(guess, &[("/pool", truth["pool"].clone())]), truth);
}

#[test]
fn a_pool_that_has_come_round_is_known() {
    let pool = json!([{"slot": 0, "code": "<"}, {"slot": 1, "code": ">>"}]);
    let duel =
        load(&with(standard(), &[("/settings/draw", json!(true)), ("/pool", pool)])).unwrap();
    let mut state = start(&duel, 0);
    for known in [false, true, true] {
        play(&duel, &mut state, "7");
        assert_eq!(guessed(&duel, &state, 1) == duel.position(&state), known);
    }
}
