use serde_json::json;

use crate::ruleplay;

#[test]
fn every_game_has_one_line() {
    let (text, json) = (ruleplay("list").exits(0), ruleplay("list --json").exits(0).json());
    let games = json["games"].as_array().unwrap();
    let (game_lines, deck_lines) = text.stdout.split_once("\n\n").unwrap();
    assert_eq!(game_lines.lines().count(), 1 + games.len());
    assert!(deck_lines.contains("standard  camper courier miser"), "{deck_lines}");
    assert_eq!(json["decks"][0], json!({ "name": "camper", "edition": "standard" }));
    for (line, game) in text.stdout.lines().skip(1).zip(games) {
        assert!(line.starts_with(game["name"].as_str().unwrap()), "{line}");
        assert!(line.ends_with(game["summary"].as_str().unwrap()), "{line}");
    }

    let pig = games.iter().find(|game| game["name"] == "pig").unwrap();
    let facts = ["min_players", "max_players", "chance", "options"].map(|key| &pig[key]);
    assert_eq!(json!(facts), json!([2, 6, true, { "goal": 100 }]));
}
