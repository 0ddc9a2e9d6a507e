//! Sets of levels under the Keke rules, in every command.

use serde_json::{Value, json};

use crate::{Desk, ruleplay};

const BOARD: &str = "_________\n_B12.F13_\n_b..f..._\n_________";

fn desk() -> Desk {
    let levels = json!({ "levels": [
        { "id": 1, "name": null, "author": "A", "ascii": BOARD, "solution": "R-l-RRRuuu" },
        { "id": "two words", "name": "Lost\u{1b}[31m", "ascii": BOARD.replace('f', "."), "solution": "rrr" },
    ]});
    Desk::new().with("set.json", levels.to_string())
}

#[test]
fn a_level_is_chosen_by_its_id() {
    let desk = desk();
    let won = json!({ "results": ["win"], "moves": "rsrr", "position": "_________/_B12.F13_/_...[bf]..._/_________" });
    desk.run("run set.json --level 1 --moves rsrr --json").exits(0).has(won);
    desk.run("run set.json --level 'two words' --json")
        .has(json!({ "legal": ["u", "d", "l", "r", "s"] }));
    desk.run("perft set.json --level 1 --depth 4 --json")
        .has(json!({ "counts": [5, 25, 125, 620] }));
    desk.run("playtest set.json --level 'two words' --games 3 --cap 2")
        .prints("run set.json \"--level=two words\" --moves");
    desk.run("run set.json")
        .exits(1)
        .says("has 2 levels: choose one with `--level ID`")
        .says("1, two words");
    desk.run("run set.json --level 9").exits(1).says("no level has the id `9`");
    desk.run("run set.json --level 1 --moves rx").exits(1).says("or s or wait");
    ruleplay("run pig --level 1").exits(1).says("this is none");
}

#[test]
fn check_lists_the_stored_solutions_that_do_not_win() {
    let ran = desk()
        .run("check set.json")
        .exits(0)
        .says("level `two words`: its stored solution does not win");
    assert!(!ran.prints("ok, with 1 warning").stderr.contains("level `1`"));
    desk().run("check set.json --level 1").prints("set.json: ok\n");
    for (text, message) in [
        (r#"{"levels": [{"id": 1, "ascii": "___\n_?_\n___"}]}"#, "row 2, column 2 is `?`"),
        (r#"{"levels": [{"ascii": ""}]}"#, "entry 1 of `levels`: it needs an `id`"),
        (r#"{"levels": []}"#, "at least one level"),
        (r#"{"levels": [{"id": 1, "#, "not a valid set of levels"),
    ] {
        Desk::new().with("a.json", text).run("check a.json").exits(1).says(message);
    }
}

#[test]
fn a_whole_set_is_solved_level_by_level() {
    let ran = desk().run("solve set.json --json").exits(0);
    let found =
        ran.has(json!({ "solved": 1, "proved_shortest": 1, "shorter_than_stored": 1 })).json();
    let row = |level: &Value| {
        ["id", "status", "moves", "optimal", "stored_length"].map(|key| level[key].clone())
    };
    let rows: Vec<_> = found["levels"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        json!(rows),
        json!([[1, "solved", "rrr", true, 5], ["two words", "unsolvable", null, false, null]])
    );
    assert!(
        !desk()
            .run("solve set.json --first")
            .prints("Solved 1 of 2 levels")
            .stdout
            .contains('\u{1b}')
    );
    desk().run("solve set.json -o a.gif").exits(1).says("choose a level");
}

#[test]
fn the_record_of_a_level_stands_alone() {
    let desk = desk();
    desk.run("solve set.json --level 1 --save won.json -o won.gif")
        .exits(0)
        .prints("the shortest win has 3 moves");
    let record = desk.read_text("won.json");
    assert!(!record.contains("two words"));
    Desk::new()
        .with("won.json", record)
        .run("run won.json --json")
        .has(json!({ "results": ["win"] }));
}

#[test]
fn a_level_with_a_gap_in_its_border_is_checked_solved_and_drawn() {
    let desk = Desk::new().with("a.json", include_str!("../claims/open-border.json"));
    desk.run("check a.json").exits(0).prints("a.json: ok\n");
    desk.run("solve a.json -o a.gif --json").exits(0).has(json!({ "moves": "rrrr" }));
    desk.run("run a.json --moves lll --json")
        .exits(0)
        .has(json!({ "position": "_______/_B12.._/b....f_/_F13.._/_______" }));
}
