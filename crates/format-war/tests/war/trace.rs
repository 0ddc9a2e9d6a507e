use ruleplay_core::{Inspect, Notation};
use serde_json::{Value, json};

use crate::positions::{standard, with};
use crate::support::{load, start};

fn traced(position: &Value, name: &str) -> String {
    let duel = load(position).unwrap();
    let state = start(&duel, 0);
    duel.slow_motion(&state, duel.parse_move(&state, name).unwrap()).unwrap().text
}

#[test]
fn each_instruction_shows_both_buffers_both_carets_and_the_steps() {
    let position = with(standard(), &[("/players/0/rules/9", json!("!{---}>"))]);
    let expected = "\
Turn 1: byte 7 runs rule 9, !{---}>
        player 1                  player 2                 steps
 start [ 3] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    512
   0 ! [ 3] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    511
   1 { [ 3] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    510
   2 - [ 2] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    509
   3 - [ 1] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    508
   4 - [ 0] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    507
   5 } [ 0] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    506
   1 { [ 0] 0  0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    505
   6 >   0[ 0] 0  0  0  0  0  9    1  2( 3) 4  5  6  7 40    504
";
    assert_eq!(traced(&position, "7"), expected);
}

#[test]
fn shared_carets_the_last_step_and_a_drawn_card_are_shown() {
    let position = json!({"edition": "beginner", "turn": 4, "to_move": 0,
        "settings": {"shared": true, "elastic": true, "draw": true},
        "players": [{"buffer": [40], "caret": 0, "steps": 2, "rules": {"32": ">>>"}},
                    {"buffer": [50, 7], "caret": 0, "steps": 0, "rules": {"32": ""}}],
        "pool": [{"slot": 3, "code": "!>"}]});
    let expected = "\
Turn 5: byte 0 runs rule 32-63, >>>
        player 1  player 2   steps
 start  [ 40]     ( 50)   7      2
   0 >    40      [ 50)   7      1
   1 >    40      ( 50)[  7]     0
Player 1 is out of steps.
Player 2 draws !> for rule 32-63, which was (empty)
";
    assert_eq!(traced(&position, "0"), expected);
    assert!(traced(&position, "end").starts_with("Turn 5 is a pass.\n"));
}
