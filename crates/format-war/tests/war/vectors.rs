//! The cases in `cases/format-war.jsonl`, which an independent program made.

use ruleplay_core::{Game, Inspect, Notation, Rng};
use ruleplay_format_war::Engine;
use serde_json::{Value, json};

use crate::support::{load, project_file, start};

fn run(vector: &Value, engine: Engine) -> Value {
    let duel = load(&vector["position"]).unwrap().with_engine(engine);
    let mut state = start(&duel, 0);
    assert_eq!(duel.position(&state), vector["position"], "{}", vector["name"]);
    let mut seen = json!({});
    for pick in vector["picks"].as_array().unwrap() {
        assert!(seen.get("illegal").is_none(), "{}: only the last may be", vector["name"]);
        let name = pick.as_str().map_or_else(|| pick.to_string(), str::to_owned);
        match duel.parse_move(&state, &name) {
            Ok(mv) => duel.apply(&mut state, mv, &mut Rng::chance(0)),
            Err(_) => seen["illegal"] = true.into(),
        }
    }
    seen["position"] = duel.position(&state);
    seen["outcome"] = duel.outcome(&state).map_or(Value::Null, |outcome| {
        json!({"winner": outcome.results.winners.iter().next(), "reason": outcome.reason})
    });
    seen
}

#[test]
fn both_engines_pass_all_600() {
    let text = std::fs::read_to_string(project_file("cases/format-war.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 600);
    for line in text.lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        for engine in [Engine::Fast, Engine::Plain] {
            assert_eq!(run(&vector, engine), vector["expect"], "{} on {engine:?}", vector["name"]);
        }
    }
}
