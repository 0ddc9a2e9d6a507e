//! Small programs whose answers come from an independent implementation.

use ruleplay_bgl::Settings;
use ruleplay_core::{Game, Status};
use serde_json::{Value, json};

use crate::both_engines::{Both, repository};

#[test]
fn every_case_holds() {
    let cases = std::fs::read_to_string(repository().join("cases/bgl-semantics.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 73);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let table = Both::of(case["source"].as_str().unwrap(), &Settings::default());
        let found = match case["expect"]["counts"].as_array() {
            Some(counts) => json!({ "counts": table.perft(counts.len()) }),
            None if table.status() == Status::Fault => match case["expect"]["fault"] {
                Value::String(_) => json!({ "fault": table.ask(Game::site).reason }),
                _ => json!({ "fault": true }),
            },
            None => json!({ "results": table.results().split(' ').collect::<Vec<_>>() }),
        };
        assert_eq!(found, case["expect"], "{}", case["name"]);
    }
}
