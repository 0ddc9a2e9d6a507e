use ruleplay_core::{Game, Inspect, Notation, Source, Status};
use ruleplay_format_war::{Duel, Engine};
use serde_json::{Value, json};

use crate::support::{key, listed, load, play, start};

pub fn standard() -> Value {
    json!({"edition": "standard", "settings": {}, "turn": 0, "to_move": 0, "players": [
        {"buffer": [3,0,0,0,0,0,0,9], "caret": 0, "steps": 512, "rules": {"9": "{-"}},
        {"buffer": [1,2,3,4,5,6,7,40], "caret": 2, "steps": 512, "rules": {"40": ">"}}]})
}

pub fn with(mut position: Value, changes: &[(&str, Value)]) -> Value {
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        position.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    position
}

#[test]
fn a_wrong_value_is_named_by_its_path() {
    let cases = [
        ("/to_move", json!(2), "`to_move` must be 0 or 1"),
        ("/players", json!([]), "`players` must list two players"),
        ("/passes", json!(0), "`passes` exists only in Beginner"),
        ("/players/1/caret", json!(8), "`players[1].caret` must be from 0 to 7"),
        ("/players/1/steps", json!(100_001), "`players[1].steps` must be at most 100000"),
        ("/players/0/buffer", json!([]), "`players[0].buffer` must have 8 bytes, not 0"),
        ("/players/0/buffer", json!([0, 64, 0, 0, 0, 0, 0, 0]), "buffer[1]` must be from 0 to 63"),
        ("/players/0/rules/64", json!("+"), "rules[\"64\"]` must have as its key a value from 0"),
        ("/players/0/rules/09", json!("+"), "rules[\"09\"]` is given twice"),
        ("/players/0/rules/1", json!("+}"), "at character 2: this `}` has no `{`"),
        ("/players/0/rules/1", json!("@"), "only in the `index` variation"),
        ("/pool", json!([{"slot": 0, "code": "+"}]), "`pool` needs the setting `draw`"),
        ("/settings/scale", json!(9), "`scale` must be a whole number from 0 to 4"),
        ("/settings/speed", json!(9), "Format War has no setting `speed`"),
        ("/edition", json!("beginner"), "must have as its key the lowest value of a range"),
        ("/colour", json!("red"), "unknown field `colour`"),
    ];
    for (pointer, value, expected) in cases {
        let error = load(&with(standard(), &[(pointer, value)])).unwrap_err();
        assert!(error.message.contains(expected), "{pointer}: {}", error.message);
    }
}

#[test]
fn a_fault_in_the_json_is_placed() {
    let source = Source::new("p.json", "{\"edition\": \"standard\",\n \"turn\": -1}");
    let error = Duel::from_position(&source, []).unwrap_err();
    let expected = "2:11 Error: this is not a valid position: invalid value: integer `-1`, \
        expected a whole number, 0 or more\n";
    assert_eq!(listed(&source, &[error]), expected);
}

#[test]
fn settings_given_with_a_position_override_its_own() {
    let position = with(standard(), &[("/settings/shared", json!(true))]);
    let source = Source::new("p.json", position.to_string());
    let duel = Duel::from_position(&source, [("shared", "false"), ("index", "true")]).unwrap();
    assert_eq!(duel.position(&start(&duel, 0))["settings"], json!({"index": true}));
}

#[test]
fn a_standard_mover_with_nothing_to_play_has_lost() {
    for (change, reason) in [
        (("/players/0/steps", json!(0)), "no_steps"),
        (("/players/0/rules", json!({})), "no_states"),
    ] {
        let duel = load(&with(standard(), &[change])).unwrap();
        let outcome = duel.outcome(&start(&duel, 0)).unwrap();
        assert_eq!((outcome.reason, outcome.places), (reason, vec![2, 1]));
    }
}

#[test]
fn any_other_position_that_looks_finished_plays_on_with_a_warning() {
    let duel = load(&with(standard(), &[("/players/1/rules", json!({}))])).unwrap();
    assert_eq!(duel.status(&start(&duel, 0)), Status::Playing(0));
    assert_eq!(duel.warnings()[0].message, "a game would have ended before this position");
    assert_eq!(load(&standard()).unwrap().warnings(), []);
}

#[test]
fn an_illegal_pick_says_why() {
    let duel = load(&standard()).unwrap();
    let why = |name| duel.parse_move(&start(&duel, 0), name).unwrap_err().message;
    assert!(why("0").ends_with("the mover has no rule for that byte's value, 3"));
    assert!(why("8").ends_with("the mover's bytes are 0 to 7"));
    assert!(why("end").ends_with("a Standard turn is exactly one pick"));
    assert!(why("+7").ends_with("a move is the index of a byte"));
}

#[test]
fn the_largest_tables_and_the_deepest_scopes_fit() {
    let rules: serde_json::Map<_, _> = (0..256).map(|n| (n.to_string(), json!(">"))).collect();
    let deepest = format!("{}-", "{".repeat(4095));
    let player = json!({"buffer": [1, 0, 0, 255], "caret": 0, "steps": 20_000, "rules": rules});
    let mut position = json!({"edition": "standard", "settings": {"draw": true, "scale": 4},
        "turn": 0, "to_move": 0, "players": [player, player],
        "pool": vec![json!({"slot": 255, "code": "<<<<<<<"}); 64]});
    position["players"][0]["rules"]["255"] = deepest.into();
    for engine in [Engine::Fast, Engine::Plain] {
        let duel = load(&position).unwrap().with_engine(engine);
        let mut state = start(&duel, 0);
        play(&duel, &mut state, "3");
        let after = duel.position(&state);
        assert_eq!(after["players"][0]["steps"], 20_000 - 3 * 4095 - 1);
        assert_eq!(after["players"][1]["rules"]["255"], "<<<<<<<");
    }
}

#[test]
fn code_that_runs_alike_gives_one_key() {
    let key_with = |code: &str| {
        let pool = json!([{"slot": 0, "code": code}]);
        let duel = load(&with(standard(), &[("/settings/draw", json!(true)), ("/pool", pool)]));
        let duel = duel.unwrap();
        key(&duel, &start(&duel, 0))
    };
    assert_eq!(key_with("{+"), key_with("{+}"));
    assert_ne!(key_with("{+"), key_with("{}+"));
}
