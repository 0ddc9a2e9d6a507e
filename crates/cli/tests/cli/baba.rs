//! Every command on Baba levels, but `solve`.

use serde_json::json;

use crate::{Desk, ruleplay};

const TINY: &str = "# Two steps\nb i y .\nf i n .\nB . F .\n";

fn desk() -> Desk {
    Desk::new().with("tiny.baba", TINY)
}

#[test]
fn run_shows_the_grid_the_rules_and_the_end() {
    let ran = desk().run("run tiny.baba --moves 'right →'").exits(0);
    assert_eq!(
        ran.stdout,
        "b i y .\nf i n .\n. B F .\nRules: baba is you, flag is win\nWon: a baba ran into a flag.\n\n\
         The game is over after 2 moves: player 1 wins.\nReason: reached win\n"
    );
    desk().run("run tiny.baba --moves r --json").exits(0).has(json!({
        "status": "playing",
        "legal": ["^", "V", "<", ">"],
        "position": ["biy.", "fin.", ".BF."],
        "rules": ["baba is you", "flag is win"],
    }));
}

#[test]
fn moves_after_the_end_are_left_and_a_wrong_one_is_an_error() {
    ruleplay("run baba --moves '<^<V>>' --json")
        .exits(0)
        .has(json!({ "results": ["loss"], "reason": "nothing_is_you", "moves_played": 4 }))
        .says("2 moves after the end left unplayed: >>");
    ruleplay("run baba --moves '>>x>' --json")
        .exits(1)
        .has(json!({ "status": "playing", "moves_played": 2 }))
        .says("move 3: `x` is not a move");
}

#[test]
fn a_trace_shows_the_start_and_each_move() {
    let rules = "Rules: baba is you, flag is win\n";
    let grid = |last_row| format!("b i y .\nf i n .\n{last_row}\n{rules}");
    let (before, after) = (grid("B . F ."), grid(". B F ."));
    desk()
        .run("run tiny.baba --moves rr --trace")
        .exits(0)
        .prints(&format!("Start\n{before}\nMove 1: >\n{after}\nMove 2: >\n{after}Won"));

    let trace =
        desk().run("run tiny.baba --moves r --trace --json").exits(0).json()["trace"].clone();
    let rules = ["baba is you", "flag is win"];
    assert_eq!(
        trace,
        json!([
            { "move": null, "seat": null, "position": ["biy.", "fin.", "B.F."], "rules": rules },
            { "move": ">", "seat": 0, "position": ["biy.", "fin.", ".BF."], "rules": rules },
        ])
    );
}

#[test]
fn a_trace_of_a_game_for_two_names_the_players() {
    ruleplay("run tic-tac-toe --moves 'b2 a1 a1' --trace")
        .exits(1)
        .prints("Move 1, player 1: b2\n")
        .prints("Move 2, player 2: a1\n")
        .prints("Player 1 to move, after 2 moves.");
}

#[test]
fn check_points_at_the_cell() {
    let desk = desk().with("bad.baba", TINY.replace('F', "X")).with("idle.BABA", "yibB\nfinF");
    desk.run("check tiny.baba baba").exits(0).prints("tiny.baba: ok\nbaba: ok\n");
    desk.run("check bad.baba").exits(1).says("`X` at row 3, column 3").says("bad.baba:4:5");
    desk.run("check idle.BABA").exits(0).says("nothing is you").prints("with 1 warning");
}

#[test]
fn a_level_has_one_player_and_no_options() {
    ruleplay("run baba --players 1").exits(0);
    ruleplay("run baba --players 2").exits(1).says("a level is for 1 player, not 2");
    ruleplay("run baba --set size=3").exits(1).says("there is no option `size`");
}

#[test]
fn perft_does_not_extend_a_finished_game() {
    // Of the 16 lines of two moves, `>>` wins, and no other ends.
    desk().run("perft tiny.baba --depth 3 --json").exits(0).has(json!({ "counts": [4, 16, 60] }));
}

#[test]
fn a_playtest_counts_wins_and_losses() {
    let found = ruleplay("playtest baba --games 500 --seed 1 --json").exits(0).json();
    let [won, lost, capped] = ["decided", "lost", "capped"].map(|key| found[key].as_u64().unwrap());
    assert!(won > 10 && lost > 10 && won + lost + capped == 500, "{found}");
}
