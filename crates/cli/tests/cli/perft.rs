use serde_json::json;

use crate::{Desk, ruleplay};

#[test]
fn counts_are_a_table_or_a_list() {
    let table = "Depth  Sequences\n    1          9\n    2         72\n    3        504\n    \
                 4      3,024\n";
    assert_eq!(ruleplay("perft tic-tac-toe --depth 4").exits(0).stdout, table);
    for engine in ["native", "interpreter"] {
        ruleplay(&format!("perft connect-four --depth 3 --set width=5 --engine {engine} --json"))
            .exits(0)
            .has(json!({ "counts": [5, 25, 125], "stopped": null, "fault": null }));
    }
}

#[test]
fn each_branch_draws_the_same_roll() {
    let rules = "GAME Dice PLAYERS 1 RULES {
        SELECT NUMBER AS a IN 1 TO 3  ROLL 1 TO 1000 AS r  SELECT NUMBER AS b IN 1 TO r  WIN }";
    let desk = Desk::new().with("d.bgl", rules);
    let roll = desk.run("run d.bgl --seed 8 --moves 2 --json").json()["legal"].clone();
    let counts = json!({ "counts": [3, 3 * roll.as_array().unwrap().len(), 0] });
    desk.run("perft d.bgl --seed 8 --depth 3 --json").exits(0).has(counts);
}

#[test]
fn a_fault_is_shown_beside_the_counts() {
    let rules = "GAME F PLAYERS 1 RULES {\nSELECT NUMBER AS n IN 0 TO 2\nx = 1 / n }";
    Desk::new()
        .with("f.bgl", rules)
        .run("perft f.bgl --depth 2")
        .exits(1)
        .prints("    2          6\n")
        .prints("ruleplay run f.bgl --moves 0\n")
        .says("line 3");
}

#[test]
fn turns_are_counted_whole() {
    ruleplay("perft chess --turns 3 --json").exits(0).has(json!({ "counts": [20, 400, 8902] }));
    ruleplay("perft chess --turns 1 --depth 1").exits(2);
}
