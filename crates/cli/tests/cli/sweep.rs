//! `--sweep`, `--rotate` and `--first-game`.

use serde_json::{Value, json};

use crate::ruleplay;

#[test]
fn each_mix_of_settings_has_the_figures_of_its_own_playtest() {
    let common = "playtest pig --games 300 --seed 2 --json";
    let swept =
        ruleplay(&format!("{common} --sweep goal=20,30 --sweep players=2..3")).exits(0).json();
    let rows = swept["sweep"].as_array().unwrap();
    assert_eq!(rows.len(), 4);
    for (row, (goal, players)) in rows.iter().zip([(20, 2), (20, 3), (30, 2), (30, 3)]) {
        assert_eq!(row["settings"], json!({ "goal": goal, "players": players }));
        let alone = ruleplay(&format!("{common} --set goal={goal} --players {players}"));
        alone.has(json!({ "wins": row["wins"], "mean_decisions": row["mean_decisions"] }));
    }
    let ran = ruleplay("playtest connect-four --games 99 --sweep goal=1..2");
    ran.prints("goal=1   100.0  0.0").prints("11111111111111111111");
}

#[test]
fn a_setting_that_the_game_refuses_is_named() {
    ruleplay("playtest pig --sweep gaol=1..2").exits(1).says("did you mean `goal`?");
    ruleplay("playtest pig --sweep players=5..7").exits(1).says("cannot try players=7");
    ruleplay("playtest pig --sweep goal=1..99999999999").exits(1).says("at most 1,000 settings");
    ruleplay("playtest pig --sweep goal=1 --sweep goal=2").exits(1).says("twice");
    ruleplay("playtest pig --sweep goal").exits(2).says("as in `goal=3..5`");
}

#[test]
fn rotated_bots_take_each_seat_and_wins_stay_by_seat() {
    let common = "playtest connect-four --seats mcts:200,random --games 40 --seed 1 --json";
    let fixed = ruleplay(common).json();
    assert_eq!(
        [&fixed["bots"][0]["wins"], &fixed["bots"][1]["wins"]],
        [&fixed["wins"][0], &fixed["wins"][1]]
    );
    let rotated = ruleplay(&format!("{common} --rotate")).has(json!({ "wins": [20, 20] })).json();
    assert_eq!(
        (&rotated["bots"][0]["bot"], &rotated["bots"][0]["wins"]),
        (&json!("mcts:200"), &json!(40))
    );
}

#[test]
fn runs_that_follow_on_add_up_to_one() {
    let wins = |options: &str| -> Vec<u64> {
        let line = format!(
            "playtest pig --players 3 --set goal=20 --seats mcts:5,random,random --rotate --seed 4 --json {options}"
        );
        let found = ruleplay(&line).json();
        let kinds = found["bots"].as_array().unwrap().iter().map(|kind| &kind["wins"]);
        found["wins"].as_array().unwrap().iter().chain(kinds).filter_map(Value::as_u64).collect()
    };
    let (first, rest) = (wins("--games 100 --threads 1"), wins("--games 151 --first-game 100"));
    assert_eq!(first.iter().zip(rest).map(|(a, b)| a + b).collect::<Vec<_>>(), wins("--games 251"));
}

#[test]
fn a_thousand_is_one_setting() {
    let ran = ruleplay("playtest pig --games 1 --set goal=1,000 --sweep goal=1,000 --json").json();
    let [row] = &ran["sweep"].as_array().unwrap()[..] else { panic!("{ran}") };
    assert_eq!([&row["settings"]["goal"], &ran["options"]["goal"]], [1000, 1000]);
    ruleplay("playtest pig --sweep goal=1,500").exits(2).says("one number or two");
    ruleplay("playtest pig --seats mcts:1,000").exits(2).says("commas part the seats");
}
