//! The requests of the page, as either home passes them on.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use ruleplay_catalog::Beside;
use ruleplay_catalog::bots::Coaching;
use ruleplay_studio::{Refusal, Studio, Watcher};
use serde_json::{Value, json};

const RACE: &str = "GAME Race
PLAYERS 2-3 { score = 0 }
OPTION goal = 9
RULES {
  CHOOSE { \"Walk\" { me.score += 3 }  \"Leap\" { ROLL 0 TO 6 AS die  me.score += die } }
  IF me.score >= goal { WIN }
  END TURN
}
";
const SHEET: &str = "Name,Copies,Power\nImp,9,1\nOgre,9,5\n";

struct Nobody;

impl Watcher for Nobody {}

fn try_to(request: Value) -> Result<Value, Refusal> {
    let studio = Studio::new(Coaching { effort: 0.01, threads: 1, seed: None, cache: None });
    let files = Arc::new(BTreeMap::from([("cards.csv".to_owned(), SHEET.into())]));
    studio.answer(request, &|_| Ok(Beside::Held(Arc::clone(&files))), &mut Nobody)
}

fn ask(request: Value) -> Value {
    try_to(request).unwrap()
}

fn setup(name: &str, text: &str) -> Value {
    ask(json!({ "type": "describe", "setup": { "name": name, "text": text } }))["setup"].take()
}

#[test]
fn every_starter_is_a_game_with_a_picture() {
    let starters = ask(json!({ "type": "starters" }));
    assert!(starters.as_array().unwrap().len() > 50);
    for starter in starters.as_array().unwrap() {
        let setup = setup(starter["name"].as_str().unwrap(), starter["text"].as_str().unwrap());
        let start = ask(json!({ "type": "play", "setup": setup, "seed": "1", "moves": [] }));
        assert_eq!(start["status"], "playing", "{}", starter["name"]);
        assert!(ask(json!({ "type": "preview", "game": starter["game"] }))["scene"].is_object());
    }
}

#[test]
fn moves_are_played_again_as_far_as_the_new_rules_allow() {
    let played = |text: &str| {
        let (setup, moves) = (setup("race.bgl", text), ["walk", "walk", "walk", "leap"]);
        ask(json!({ "type": "play", "setup": setup, "seed": "1", "moves": moves }))["moves_played"]
            .take()
    };
    assert_eq!([played(RACE), played(&RACE.replace("Leap", "Jump"))], [4, 3]);
}

#[test]
fn runs_of_games_add_up_to_one_playtest_and_only_real_changes_are_marked() {
    let run = |text: &str, first: u64, games: u64| {
        ask(
            json!({ "type": "playtest", "setup": setup("race.bgl", text), "seed": "5", "first": first, "games": games }),
        )
    };
    let sum = |parts: &[Value], before: &Value| {
        ask(json!({ "type": "sum_up", "parts": parts, "before": before }))
    };
    let whole = run(RACE, 0, 3000);
    assert_eq!(sum(&[run(RACE, 0, 1100), run(RACE, 1100, 1900)], &Value::Null)["tally"], whole);
    let marked = |part: Value| {
        let rows = sum(&[part], &whole)["rows"].take();
        Vec::from_iter(
            rows.as_array()
                .unwrap()
                .iter()
                .filter(|it| it["was"].is_object())
                .map(|it| it["label"].clone()),
        )
    };
    assert!(marked(run(RACE, 3000, 3000)).is_empty());
    assert_eq!(
        marked(run(&RACE.replace("= 9", "= 2"), 0, 3000)),
        ["Seat 1 wins", "Seat 2 wins", "Decisions in a game"]
    );
}

#[test]
fn a_saved_position_passes_until_the_rules_change_it() {
    let line = json!({ "type": "example", "setup": setup("race.bgl", RACE), "seed": "77", "moves": ["leap", "walk"], "title": "Two \"moves\"" });
    let rules = format!("{RACE}{}", ask(line).as_str().unwrap());
    assert!(rules.contains("SEED 77"));
    let verdicts =
        |text: &str| ask(json!({ "type": "examples", "setup": setup("race.bgl", text) }));
    assert_eq!(verdicts(&rules), json!([{ "title": "Two \"moves\"", "failure": null }]));
    assert!(
        verdicts(&rules.replace("  END TURN\n", "\n").replace("= 9", "= 2"))[0]["failure"]
            .is_object()
    );
}

#[test]
fn rules_for_a_sheet_carry_its_cards_once_they_are_described() {
    let rules = ask(json!({ "type": "blank", "name": "cards.bgl", "sheet": "cards.csv" }));
    let (rules, carried) = (rules.as_str().unwrap(), setup("cards.bgl", rules.as_str().unwrap()));
    assert!(!rules.contains("Ogre") && carried["text"].as_str().unwrap().contains("Ogre"));
    let elsewhere = carried["text"].as_str().unwrap().replace("cards.csv", "gone.csv");
    assert!(
        try_to(json!({ "type": "describe", "setup": { "name": "a.bgl", "text": elsewhere } }))
            .is_ok()
    );
    let missing = rules.replace("cards.csv", "gone.csv");
    let refusal =
        try_to(json!({ "type": "describe", "setup": { "name": "a.bgl", "text": missing } }));
    assert!(refusal.unwrap_err().message.contains("gone.csv"));
}

#[test]
fn a_dropped_file_is_read_as_it_was_saved() {
    let saved = "\u{feff}// Café\r\nGAME A\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let base64 = BASE64_STANDARD.encode(Vec::from_iter(saved));
    assert_eq!(
        ask(json!({ "type": "decode", "name": "a.bgl", "base64": base64 })),
        "// Café\nGAME A\n"
    );
}

#[test]
fn a_win_without_a_rule_that_the_level_needs_is_found() {
    let level = setup("a.baba", "# Needs: rock is push.\nb i y r i p\nB R . . F .\n. . . f i n\n");
    let found = ask(json!({ "type": "solve", "setup": level }));
    assert_eq!(found["shortest"], true);
    let ways = ask(json!({ "type": "other_ways", "setup": level, "moves": found["moves"] }));
    assert_eq!((&ways[0]["without"], &ways[0]["needed"]), (&json!("rock is push"), &json!(true)));
}
