use serde_json::json;

use crate::{Desk, ruleplay};

/// Measure four litres with jugs of three and five.
const JUGS: &str = "GAME Jugs PLAYERS 1 small = 0 large = 0 RULES {
  SELECT NUMBER AS step IN 1 TO 6
  IF step == 1 { small = 3 }
  IF step == 2 { large = 5 }
  IF step == 3 { small = 0 }
  IF step == 4 { large = 0 }
  IF step == 5 { WHILE small > 0 AND large < 5 { small = small - 1  large = large + 1 } }
  IF step == 6 { WHILE large > 0 AND small < 3 { large = large - 1  small = small + 1 } }
  IF large == 4 { WIN }
}";

/// Too open to be searched to its end, and its flag is walled in.
pub const ENDLESS: &str = "biyWfinWrip\nWWWWWWWWWWW\n........WFW\n.R.R.R.R.W.\n.....B.....\n\
                           .R.R.R.R.R.\n...........\n.R.R.R.R.R.\n...........\n";

#[test]
fn the_solution_is_a_line_that_run_plays() {
    for (options, length, result) in [
        ("", 6, "win"),
        ("--goal loss", 4, "loss"),
        ("--forbid 'flag is win'", 13, "win"),
        ("--require 'rock is you' --require 'FLAG is win' --forbid 'baba is you'", 11, "win"),
    ] {
        let expected = json!({ "status": "solved", "length": length, "optimal": true });
        let found = ruleplay(&format!("solve baba --json {options}")).exits(0).has(expected).json();
        ruleplay(&format!("run baba --json --moves {}", found["moves"]))
            .has(json!({ "results": [result], "moves_played": length }));
    }
}

#[test]
fn the_text_gives_the_moves_and_a_command() {
    ruleplay("solve baba --require 'rock is push' --forbid 'baba is win'").exits(0).prints(
        "Solved: the shortest win with `rock is push` and without `baba is win` has 6 moves.\n  \
         ^>>V>>\nTo see each step:\n  ruleplay run baba --moves \"^>>V>>\" --trace\n",
    );
}

#[test]
fn a_level_without_a_win_is_proved_so() {
    let desk = Desk::new().with("a.baba", "biyWfin\nWWWWWWW\nB..W..F\n");
    desk.run("solve a.baba").exits(0).prints("Unsolvable: there is no win.\nEvery position");
    desk.run("solve a.baba --json").exits(0).has(
        json!({ "status": "unsolvable", "moves": null, "length": null, "optimal": false, "states": 3 }),
    );
    let lost = Desk::new().with("a.baba", "biyF\nfin.\n").run("solve a.baba").exits(0);
    lost.prints("Unsolvable: there is no win.\nThe game is over before the first move.");
    ruleplay("solve baba --require 'wall is win'")
        .exits(0)
        .prints("lacks the words for `wall is win`");
}

#[test]
fn at_a_limit_the_answer_is_unknown_with_the_depth_ruled_out() {
    let desk = Desk::new().with("a.baba", ENDLESS);
    let [one, three] = [1, 3].map(|threads| {
        let ran =
            desk.run(&format!("solve a.baba --memory 5MB --threads {threads} --json")).exits(0);
        ran.has(json!({ "status": "unknown", "stopped": "memory", "moves": null })).json()
    });
    assert_eq!([&one["depth"], &one["states"]], [&three["depth"], &three["states"]]);
    assert!(one["depth"].as_u64() > Some(5) && one["memory"].as_u64() <= Some(5_000_000), "{one}");

    let ran = desk.run("solve a.baba --time 0.05").exits(0);
    ran.prints("Unknown: there is no win in ").prints("ran out of time");
}

#[test]
fn a_bgl_puzzle_is_solved_alike_on_both_engines() {
    let desk = Desk::new()
        .with("jugs.bgl", JUGS)
        .with("even.bgl", JUGS.replace("== 4 { WIN", "== 6 { WIN"));
    for engine in ["native", "interpreter"] {
        desk.run(&format!("solve jugs.bgl --engine {engine} --json"))
            .exits(0)
            .has(json!({ "status": "solved", "moves": "2 6 3 6 2 6", "length": 6 }));
        // One jug is always full or empty, which leaves 16 of the 24 pairs.
        desk.run(&format!("solve even.bgl --engine {engine} --json"))
            .exits(0)
            .has(json!({ "status": "unsolvable", "states": 16 }));
    }
    desk.run("run jugs.bgl --moves '2 6 3 6 2 6' --json").has(json!({ "results": ["win"] }));
}

#[test]
fn a_fault_on_the_way_is_shown_beside_the_answer() {
    let faulty = JUGS.replace("IF large == 4", "share = 6 / (3 - small + large)  IF large == 4");
    let ran = Desk::new().with("a.bgl", faulty).run("solve a.bgl").exits(1);
    ran.prints("Solved: the shortest win has 6 moves.").prints("ruleplay run a.bgl --moves 1\n");
}

#[test]
fn what_cannot_be_asked_is_refused() {
    let desk = Desk::new()
        .with("jugs.bgl", JUGS)
        .with("dice.bgl", JUGS.replace("small = 3", "ROLL 1 TO 3 AS small"));
    desk.run("solve hearts").exits(1).says("it has 4 players");
    desk.run("solve pig --players 3").exits(1).says("it has 3 players");
    desk.run("solve tic-tac-toe --goal loss").exits(1).says("are for puzzles");
    desk.run("solve tic-tac-toe --moves 'a1 a1'").exits(1).says("move 2: `a1` is not a legal");
    desk.run("solve tic-tac-toe --moves 'a1 b1 a2 b2 a3'").exits(1).says("already ended");
    desk.run("solve dice.bgl --goal loss").exits(1).says("no one line of moves");
    desk.run("solve jugs.bgl --require 'rock is win'").exits(1).says("rules never change");
    desk.run("solve baba --forbid 'rokc is win'").exits(1).says("did you mean `rock`?");
    desk.run("solve baba --memory lots").exits(2).says("such as 500MB");
}

#[test]
fn a_two_player_game_gets_its_value_and_a_move_that_keeps_it() {
    let solved = |value| json!({ "status": "solved", "value": value, "optimal": true });
    ruleplay("solve tic-tac-toe --json").exits(0).has(solved("draw"));
    ruleplay("solve connect-four --set width=5 --set height=4 --json").has(solved("draw"));
    // Only the centre answers a corner.
    ruleplay("solve tic-tac-toe --moves a1 --json").has(json!({ "moves": "b2", "to_move": 1 }));
    ruleplay("solve tic-tac-toe --moves 'a1 a2' --json").has(solved("win"));
    ruleplay("solve tic-tac-toe --moves 'a1 a2 b2'").prints("player 2, who is to move, loses");
}

#[test]
fn a_two_player_game_that_is_too_large_is_unknown() {
    let unknown =
        |why| json!({ "status": "unknown", "stopped": why, "value": null, "moves": null });
    ruleplay("solve othello --time 0.05 --json").exits(0).has(unknown("time"));
    let ran = ruleplay("solve connect-four --memory 1MB --json").exits(0).has(unknown("memory"));
    assert!(ran.json()["memory"].as_u64() <= Some(1_000_000));
}

#[test]
fn a_value_and_a_lack_of_one_are_told_in_words() {
    ruleplay("solve tic-tac-toe --moves a1")
        .exits(0)
        .prints("player 2, who is to move, draws.\nA move that keeps the draw: b2");
    ruleplay("solve tic-tac-toe --moves 'a1 b1 a2 b2'")
        .exits(0)
        .prints("wins.\nA winning move: a3");
    ruleplay("solve connect-four --time 0.001")
        .exits(0)
        .prints("a higher `--time` takes it deeper");
}

#[test]
fn rules_can_be_asked_of_a_win_under_the_keke_rules() {
    let level = json!({ "id": 1, "ascii": "_________\n_B12.F13_\n_b.f...._\n_________" });
    let desk = Desk::new().with("a.json", json!({ "levels": [level] }).to_string());
    let solve = |options: &str| desk.run(&format!("solve a.json {options}"));
    solve("--require 'flag is win' --json").exits(0).has(json!({ "length": 2, "optimal": true }));
    solve("--forbid 'flag is win' --json").exits(0).has(json!({ "status": "unsolvable" }));
    solve("--require 'rock is win'").exits(0).prints("No search was needed");
    solve("--require 'flag win'").exits(1).says("`flag win` is no rule");
}
