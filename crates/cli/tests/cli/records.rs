//! Saved games.

use std::fs;
use std::path::Path;

use ruleplay_core::Seed;
use serde_json::{Value, json};

use crate::{Desk, ruleplay};

/// Never change or remove one of these records: every release must replay them.
#[test]
fn the_records_of_earlier_releases_replay_to_the_same_end() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records");
    let ends: Value = serde_json::from_slice(&fs::read(folder.join("ends.json")).unwrap()).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), ends.as_object().unwrap().len() + 1);
    for (name, end) in ends.as_object().unwrap() {
        let desk = Desk::new().with(name, fs::read(folder.join(name)).unwrap());
        for engine in ["native", "interpreter"] {
            desk.run(&format!("run {name} --engine {engine} --json")).exits(0).has(end.clone());
        }
        // Saved again, it is of today's version, and is not migrated a second time.
        desk.run(&format!("run {name} --save {name}")).exits(0);
        assert_eq!(desk.read_json(name)["version"], 2);
        desk.run(&format!("run {name} --json")).exits(0).has(end.clone());
    }
}

#[test]
fn a_record_of_each_kind_of_game_stands_alone() {
    let position =
        ruleplay("run ladder vandal --seed 1 --set draw=true --json").json()["position"].clone();
    let games = [
        "love-letter --players 3",
        "hex --set size=4",
        "baba-twins",
        "format-war --set index=true",
        "position.json --set turn_limit=6",
        "rules.bf+buffer.txt ladder",
        "a/deck.fw b/deck.fw",
    ];
    for game in games {
        let desk = Desk::new().with("position.json", position.to_string());
        let desk =
            desk.with("rules.bf", "+\n>\n<\n!\n?\n-\n").with("buffer.txt", "40 0 0 0 0 0 0 0");
        ["a", "b"].iter().for_each(|it| fs::create_dir(desk.path(it)).unwrap());
        let deck = |code| format!("edition: standard\n1: {code}\n2: >{code}\n");
        let desk = desk.with("a/deck.fw", deck("+")).with("b/deck.fw", deck("--"));
        let line = format!("run {game} --seats random --seed {} --json --save game.json", u64::MAX);
        let played = desk.run(&line).exits(0).json();
        let elsewhere = Desk::new().with("copy.json", desk.read("game.json"));
        assert_eq!(elsewhere.run("run copy.json --json").exits(0).json(), played, "{game}");
    }
}

#[test]
fn a_game_that_people_play_has_a_key_and_goes_on_from_its_record() {
    for game in ["hearts", "pig", "format-war --set draw=true"] {
        let desk = Desk::new();
        let start = |file: &str| {
            let ran = desk.run_with_input(&format!("play {game} --seats human --save {file}"), "");
            let key = desk.read_json(file)["seed"].as_str().unwrap().to_owned();
            assert!(key.len() == 64 && key.bytes().all(|it| it.is_ascii_hexdigit()), "{key}");
            assert!(!format!("{}{}", ran.stdout, ran.stderr).contains(&key));
            key
        };
        let key = start("game.json");
        assert_ne!(start("other.json"), key);
        let end = desk.run("play game.json --seats mcts:2 --json").exits(0).json();
        assert_eq!((&end["status"], &end["seed"]), (&json!("over"), &json!(key)));
        for engine in ["native", "interpreter"] {
            assert_eq!(desk.run(&format!("run game.json --engine {engine} --json")).json(), end);
        }
        let line = format!("run {game} --seed {key} --moves {} --json", end["moves"]);
        assert_eq!(desk.run(&line).exits(0).json(), end);
        desk.run("render game.json -o end.svg --json").exits(0).has(json!({ "status": "over" }));
        desk.run(&format!("playtest {game} --seed {key}")).exits(1).says("not a key");
    }
}

/// The rolls are the check values of `docs/reference/randomness.md`.
#[test]
fn a_key_rolls_as_documented_on_both_engines() {
    let rules = "GAME G PLAYERS 1 rolls = 0 SETUP { REPEAT 2 { ROLL 1 TO 6 AS die } }
        RULES { CHOOSE { \"Go\" { ROLL 1 TO 6 AS die  rolls = (rolls * 10) + die } }
                IF rolls > 100000 { HIGHEST rolls WINS } }";
    let (desk, key) =
        (Desk::new().with("g.bgl", rules), Seed::Key(std::array::from_fn(|it| it as u8)));
    for engine in ["native", "interpreter"] {
        desk.run(&format!("run g.bgl --seats random --seed {key} --engine {engine} --json"))
            .has(json!({ "scores": [323_524] }));
    }
}

#[test]
fn every_command_goes_on_from_the_last_move() {
    let desk = Desk::new();
    desk.run("run baba --moves 'r right' --save baba.json").exits(0);
    assert_eq!(desk.read_json("baba.json")["moves"], json!([">", ">"]));
    desk.run("run baba.json --moves u --json").has(json!({ "moves_played": 3 }));
    desk.run("solve baba.json --json --save won.json").exits(0).has(json!({ "length": 4 }));
    desk.run("run won.json --json").has(json!({ "results": ["win"], "moves_played": 6 }));

    desk.run("run tic-tac-toe --moves 'a1 a2 b1 b2' --save game.json").exits(0);
    desk.run("check game.json").exits(0);
    desk.run("perft game.json --depth 2 --json").has(json!({ "counts": [5, 16] }));
    desk.run("playtest game.json --games 200 --json")
        .has(json!({ "min_decisions": 1, "max_decisions": 5 }));
    desk.run("solve game.json --json --save best.json")
        .has(json!({ "value": "win", "moves": "c1" }));
    desk.run("run best.json --json").has(json!({ "moves": "a1 a2 b1 b2 c1" }));

    desk.run("run format-war --seats random --seed 1 --save duel.json").exits(0);
    desk.run("perft duel.json --depth 1 --json").has(json!({ "counts": [0] }));
}

#[test]
fn the_example_of_a_playtest_of_a_record_repeats() {
    let rules =
        "GAME G PLAYERS 1 x = 0 RULES { CHOOSE { \"Go\" { ROLL 0 TO 9 AS die  x = 1 / die } } }";
    let desk = Desk::new().with("g.bgl", rules);
    desk.run("run g.bgl --seed 1 --moves go --save game.json").exits(0);
    let test = desk.run("playtest game.json --games 50 --seed 2 --json").exits(1).json();
    let command = test["problems"][0]["command"].as_str().unwrap().replace("ruleplay ", "");
    desk.run(&format!("{command} --json")).has(json!({ "status": "fault" }));
    desk.run(&format!("{command} --save other.json")).exits(1).says("not the seed of the record");
}

#[test]
fn a_record_that_is_cut_off_anywhere_says_so() {
    let desk = Desk::new().with("g.bgl", "GAME G PLAYERS 1 RULES { CHOOSE { \"Go\" { } } }");
    desk.run("run g.bgl --moves 'go go' --save whole.json").exits(0);
    let whole = desk.read("whole.json");
    for length in (1..whole.len() - 1).step_by(7) {
        Desk::new()
            .with("cut.json", &whole[..length])
            .run("run cut.json")
            .exits(1)
            .says("`cut.json` is cut off");
    }
    Desk::new().with("cut.json", "").run("run cut.json").exits(1).says("`cut.json` is empty");
}

#[test]
fn a_record_that_is_wrong_says_how() {
    let desk = Desk::new();
    desk.run("run tic-tac-toe --moves 'a1 b1 a2 b2 a3' --save good.json").exits(0);
    let faults = [
        ("version", json!(3), "version 3, from a newer Ruleplay"),
        ("version", json!("1"), "no `version` that is a whole number"),
        ("format", json!("other"), "a record needs"),
        ("engine", json!("chess"), "the engine \"chess\", which this release does not have"),
        ("engine", json!("baba"), "does not have the `sources`"),
        ("seed", json!("+1"), "has the `seed` \"+1\""),
        ("seed", json!(1), "bad.json:7:"),
        ("players", json!(3), "this game is for 2 players, not 3"),
        ("sources", json!([{ "kind": "rules", "name": "a", "text": "" }]), "inside the record"),
        ("seats", json!(["human"]), "names 1 `seats`"),
        ("options", json!({ "size": 3 }), "no option `size`"),
        ("moves", json!(["a1", "a1"]), "move 2 of the record: `a1` is not a legal move"),
        ("moves", json!(["a1", "b1", "a2", "b2", "a3", "c3"]), "`c3` comes after the end"),
    ];
    for (key, value, message) in faults {
        let mut record = desk.read_json("good.json");
        record[key] = value;
        let desk = Desk::new().with("bad.json", format!("{record:#}"));
        desk.run("run bad.json").exits(1).says(message);
    }
    desk.run("run good.json --players 3").exits(1).says("`--players 3` is not how");
    desk.run("run good.json --set size=3").exits(1).says("`--set size=3` is not how");
}

#[test]
fn saving_replaces_nothing_but_a_record() {
    let desk = Desk::new().with("notes.json", "{}");
    desk.run("run pig --save notes.json").exits(1).says("something other than a record");
    assert_eq!(desk.read("notes.json"), b"{}");
    desk.run("run pig --save pig.bgl").exits(2).says("must end in .json");
    desk.run("run pig --moves jump --save game.json").exits(1);
    desk.run("solve baba --require 'wall is win' --save game.json")
        .exits(0)
        .says("no file was written");
    assert!(!desk.has_file("game.json"));
}
