//! `play`, where there is no terminal.

use serde_json::json;

use crate::{Desk, ruleplay};

/// Player 1 holds the Apple and Player 2 the Banana. Each may look at the Cherry, and both pass.
pub const SECRETS: &str = r#"GAME Fruit PLAYERS 2 { PROTECTED DECK hand }
CARD Apple  CARD Banana  CARD Cherry  PRIVATE DECK stock { Cherry Banana Apple }
SETUP { FOR EVERYONE { DEAL 1 FROM stock TO me.hand } }
RULES { CHOOSE { "Pass" { }  "Peek" { REVEAL stock TO me } }  END TURN }"#;

#[test]
fn moves_and_commands_are_read_by_line() {
    let input = "b2\r\nz9 a3\n\na1, c3\n/back\n/bak\nb1 a2 b3\nc1\n";
    let ran = Desk::new().run_with_input("play tic-tac-toe --seats human", input).exits(0);
    let ran =
        ran.says("`z9` is not a legal move").says("did you mean `/back`?").prints("Taken back.");
    let ran =
        ran.prints("Legal moves: a1 b1 c1 a2 c2 a3 b3 c3").prints("Player 1 wins after 5 moves.");
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn with_json_the_result_is_all_that_standard_output_gets() {
    let ran = Desk::new().run_with_input("play baba --json", "/hint\nrr up\n>>V<<\n").exits(0);
    let ran = ran.has(json!({ "status": "over", "results": ["win"], "moves": ">>^>>V" }));
    ran.says("to win in 6 moves").says("2 moves after the end left unplayed: <<");
}

#[test]
fn a_hint_says_when_a_puzzle_is_ruined() {
    let desk = Desk::new().with("l.baba", "biy.\n.Bn.\nfi.F\n....\n");
    desk.run_with_input("play l.baba", ">\n/hint\n").exits(0).prints("no win is left");
}

#[test]
fn the_end_of_the_input_leaves_a_game_to_go_on_with() {
    let desk = Desk::new();
    let line = "play connect-four --seats human,mcts:50 --seed 7 --save";
    desk.run_with_input(&format!("{line} parts.json"), "d1\n")
        .exits(0)
        .prints("ruleplay play parts.json");
    desk.run_with_input("play parts.json", "a1\n").exits(0).prints("Stopped after 4 moves.");
    desk.run_with_input(&format!("{line} whole.json"), "d1\na1\n").exits(0);
    assert_eq!(desk.read_json("parts.json"), desk.read_json("whole.json"));
}

#[test]
fn a_new_game_never_replaces_a_saved_one() {
    let desk = Desk::new();
    desk.run_with_input("play pig --seats human --save game.json", "hold\n").exits(0);
    let saved = desk.read("game.json");
    desk.run("play pig --save game.json")
        .exits(1)
        .says("`ruleplay play game.json` goes on with it");
    assert_eq!(desk.read("game.json"), saved);

    desk.run("solve baba --save won.json").exits(0);
    let won = desk.read("won.json");
    desk.run_with_input("play won.json", "/restart\n<\n").exits(0).prints("You win after 6 moves.");
    assert_eq!(desk.read("won.json"), won);
}

#[test]
fn bots_alone_play_to_the_end() {
    ruleplay("play kuhn-poker --seats random --json").exits(0).has(json!({ "status": "over" }));
}

#[test]
fn what_does_not_fit_is_refused() {
    ruleplay("play baba --clock 5").exits(1).says("`--clock` is for BGL games");
    ruleplay("play pig --seats human,greedy").exits(1).says("needs an evaluation");
    ruleplay("play pig --seats human,human,human").exits(1).says("names 3 seats");
    ruleplay("play pig --seats humna").exits(2).says("did you mean `human`?");
    ruleplay("play pig --save nowhere/game.json").exits(1).says("its folder does not exist");
}

#[test]
fn a_hand_over_shows_nobodys_secrets() {
    let desk = Desk::new().with("fruit.bgl", SECRETS);
    let ran = desk.run_with_input("play fruit.bgl --seats human", "/hint\n\npeek\n\n\n").exits(0);
    let ran = ran.prints("A hint comes only after the hand-over.");
    let (first, second) = ran.stdout.split_once("Hand over to Player 2").unwrap();
    let (before, first) = first.rsplit_once("Hand over to Player 1").unwrap();
    let seen = |text: &str| ["Apple", "Banana", "Cherry"].map(|card| text.contains(card));
    assert_eq!(seen(before), [false, false, false], "{before}");
    assert_eq!(seen(first), [true, false, true], "{first}");
    assert_eq!(seen(second), [false, true, false], "{second}");
}

#[test]
fn a_restart_deals_afresh_and_keeps_the_old_game_until_a_move() {
    let desk = Desk::new();
    let play = |file: &str, input: &str| {
        let line = format!("play pig --seats human --save {file} --json");
        let end = desk.run_with_input(&line, input).exits(0).json();
        (end, desk.read_json(file))
    };
    let (end, saved) = play("left.json", "roll\n/restart\n");
    assert_eq!((&end["moves"], &saved["moves"]), (&json!(""), &json!(["roll"])));
    assert_ne!(saved["seed"], end["seed"]);
    let (end, saved) = play("back.json", "roll\n/restart\n/back\n");
    assert_eq!((&end["moves"], &saved["moves"]), (&json!("roll"), &json!(["roll"])));
    assert_eq!(saved["seed"], end["seed"]);
    assert_eq!(play("new.json", "roll roll\n/restart\nroll\n").1["moves"], json!(["roll"]));
}

#[test]
fn a_line_without_end_is_refused() {
    let ran = Desk::new().run_with_input("play pig", &"x".repeat(1 << 20));
    ran.exits(1).says("the line has over 1 MiB");
}
