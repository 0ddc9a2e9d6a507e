use serde_json::json;

use crate::{Desk, ruleplay};

const FRAGILE: &str = r#"GAME Fragile PLAYERS 3 { score = 0 }
RULES {
  CHOOSE {
    SELECT NUMBER AS n IN -1 TO 2 { me.score = 6 / n  END TURN }
    "End" { HIGHEST this.score WINS }
    "Jam" { SELECT FIELD AS f }
  }
}"#;

fn fragile(arguments: &str) -> crate::Ran {
    Desk::new().with("f.bgl", FRAGILE).run(&format!("run f.bgl {arguments}"))
}

#[test]
fn an_option_keeps_to_its_bounds_and_may_be_yes_or_no() {
    let rules = r#"GAME Test PLAYERS 2  OPTION size "Size" = 8 IN 4 TO 19  OPTION swap = true
      RULES { CHOOSE { "Swap" WHERE swap { WIN }  "Grow" WHERE size > 4 { LOSE }  "Wait" { } } }"#;
    let desk = Desk::new().with("test.bgl", rules);
    desk.run("run test.bgl").exits(0).prints("Legal moves (3): swap grow wait");
    desk.run("run test.bgl --set swap=false --set size=4").exits(0).prints("Legal moves (1): wait");
    desk.run("run test.bgl --set size=20").says("`size` must be from 4 to 19, not 20");
    desk.run("run test.bgl --set swap=2").says("`swap` must be `true` or `false`, not 2");
}

#[test]
fn a_game_in_progress_has_a_mover_and_legal_moves() {
    let ran = ruleplay("run tic-tac-toe --moves 'b2, a1  c3' --json").exits(0).has(json!({
        "status": "playing", "results": null, "places": null, "scores": null, "reason": null,
        "moves_played": 3, "to_move": 1, "legal": ["b1", "c1", "a2", "c2", "a3", "b3"],
    }));
    assert!(ran.json()["position"]["fields"].is_object() && ran.json().get("error").is_none());
    assert_eq!(ran.stderr, "");
    ruleplay("run tic-tac-toe --moves 'b2 a1 c3'")
        .prints("Player 2 to move, after 3 moves.\nLegal moves (6): b1 c1 a2 c2 a3 b3\n");
}

#[test]
fn moves_after_the_end_are_left_unplayed() {
    let line = "run tic-tac-toe --moves 'a1 b1 a2 b2 a3 c3 nonsense'";
    ruleplay(&format!("{line} --json")).exits(0).has(json!({
        "status": "over", "results": ["win", "loss"], "places": [1, 2],
        "moves_played": 5, "to_move": null, "legal": [],
    }));
    ruleplay(line)
        .prints("The game is over after 5 moves: player 1 wins.")
        .says("warning: 2 moves after the end left unplayed: c3 nonsense");
}

#[test]
fn an_illegal_move_shows_the_position_before_it() {
    let before = ruleplay("run tic-tac-toe --moves b2 --json").json();
    let ran = ruleplay("run tic-tac-toe --moves 'b2 b2 c3' --json").exits(1).has(before);
    assert!(ran.json()["error"].as_str().unwrap().starts_with("move 2: `b2`"));
    ruleplay("run pig --moves rol").exits(1).prints("at the start").says("did you mean `roll`?");
}

#[test]
fn places_and_scores_are_by_seat() {
    fragile("--moves '-1 1 2 end' --json").exits(0).has(json!({
        "results": ["loss", "win", "loss"], "places": [3, 1, 2], "scores": [-6, 6, 3],
    }));
    fragile("--moves '-1 1 1 end'").prints("players 2 and 3 draw.").prints(
        "          Place  Result  Score\n\
         Player 1      3  loss       -6\n\
         Player 2      1  draw        6\n",
    );
}

#[test]
fn a_stuck_game_has_a_result_and_a_faulty_one_has_none() {
    let stuck = json!({ "status": "stuck", "results": ["draw", "draw", "draw"], "line": 6 });
    fragile("--moves jam --json").exits(0).has(stuck).says("f.bgl:6:");
    let fault = json!({ "status": "fault", "results": null, "to_move": null, "line": 4 });
    let ran = fragile("--moves '1 0' --json").exits(1).has(fault).says("f.bgl:4:");
    assert!(ran.json()["reason"].is_string());
}

#[test]
fn a_timeout_is_taken_but_not_listed() {
    assert!(!ruleplay("run tic-tac-toe").stdout.contains("timeout"));
    ruleplay("run tic-tac-toe --moves timeout --json").has(json!({ "results": ["loss", "win"] }));
}

#[test]
fn a_fresh_seed_is_printed_and_repeats_the_deal() {
    let fresh = ruleplay("run hearts --json").exits(0);
    let seed = fresh.json()["seed"].as_u64().unwrap();
    let again = ruleplay(&format!("run hearts --json --seed {seed}"));
    assert_eq!((&again.stdout, again.stderr.as_str()), (&fresh.stdout, ""));
    let other = ruleplay(&format!("run hearts --json --seed {}", seed + 1));
    assert_ne!(other.json()["position"], fresh.json()["position"]);
    fresh.says(&format!("--seed {seed}"));
}
