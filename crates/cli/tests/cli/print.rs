//! `ruleplay print`

use serde_json::{Value, json};

use crate::sheets::{RULES, workbook};
use crate::{Desk, ruleplay};

/// Of a PNG.
fn size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn a_kit_has_its_parts_in_their_numbers_and_replaces_only_its_own_work() {
    let desk = Desk::new().with("mine.pdf", "%PDF-1.4");
    // The cover and its blank back, and two sheets of cards.
    desk.run("print love-letter -o kit.pdf --json")
        .exits(0)
        .has(json!({ "cards": 16, "pages": 6, "misfits": [] }));
    assert!(desk.read("kit.pdf").starts_with(b"%PDF-"));
    desk.run("print love-letter -o kit.pdf --size mini --no-backs --paper letter --json")
        .exits(0)
        .has(json!({ "pages": 2 }));
    desk.run("print breakthrough -o kit.pdf --json")
        .exits(0)
        .has(json!({ "boards": 1, "tokens": 32, "pages": 4 }));
    desk.run("print love-letter -o mine.pdf").exits(1).says("exists already");
    desk.run("print love-letter -o rules.bgl").exits(1).says("ends in `.pdf`");
    ruleplay("print baba -o kit.pdf").exits(1).says("only a game in BGL");
}

#[test]
fn a_card_has_its_true_size_and_says_if_its_words_do_not_fit() {
    let rules = format!(
        r#"GAME G PLAYERS 2 CARD Short NAME "../Short" "Draw one"  CARD Long "{}"  PUBLIC DECK row {{ 2 Short  Long }}
        RULES {{ SELECT CARD AS c  WIN }}"#,
        "Draw a card, and then another. ".repeat(80)
    );
    let desk = Desk::new().with("g.bgl", rules);
    let ran = desk.run("print g.bgl --format png -o out --json").exits(0).says("`Long` do not fit");
    assert_eq!(ran.json()["files"].as_array().unwrap().len(), 3);
    ran.has(json!({ "misfits": ["Long"] }));
    let millimetres = size(&desk.read("out/card-short.png"))
        .map(|it| (f64::from(it) * 25.4 / 30.0).round() / 10.0);
    assert_eq!(millimetres, [63.0, 88.0]);
}

#[test]
fn only_what_has_changed_is_printed_again() {
    let desk = Desk::new()
        .with("pond.bgl", RULES)
        .with("cards.xlsx", workbook(2))
        .with("monday.xlsx", workbook(2));
    desk.run("run pond.bgl --save monday.json").exits(0);
    desk.run("print pond.bgl --changed monday.json -o kit.pdf")
        .exits(0)
        .prints("No card has changed");
    assert!(!desk.has_file("kit.pdf"));
    let desk = desk.with("cards.xlsx", workbook(3));
    for old in ["monday.json", "monday.xlsx"] {
        let ran = desk.run(&format!("print pond.bgl --changed {old} -o kit.pdf --json")).exits(0);
        ran.has(json!({ "cards": 2, "retired": [{ "card": "Otter", "copies": 2 }] }));
    }
}

#[test]
fn a_saved_object_has_each_card_on_a_sheet() {
    let rules = "GAME Tall PLAYERS 2 CARD Step { n = EACH 1 TO 72 }  PRIVATE DECK stock { 2 Step }  RULES { SELECT CARD AS c  WIN }";
    let desk = Desk::new().with("tall.bgl", rules);
    desk.run("print tall.bgl --format tts -o out --size mini").exits(0);
    let deck = desk.read_json("out/tall.json")["ObjectStates"][0].take();
    let ids: Vec<_> = deck["ContainedObjects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["CardID"].clone())
        .collect();
    assert_eq!(
        (ids.len(), &ids[139], &ids[143], Value::from(ids.clone())),
        (144, &json!(169), &json!(201), deck["DeckIDs"].clone())
    );
    for (number, grid) in [("1", [10, 7]), ("2", [2, 2])] {
        let sheet = &deck["CustomDeck"][number];
        assert_eq!(json!([sheet["NumWidth"], sheet["NumHeight"]]), json!(grid));
        assert!(sheet["FaceURL"].as_str().unwrap().ends_with(&format!("cards-{number}.png")));
        assert!(size(&desk.read(&format!("out/cards-{number}.png"))).iter().all(|&it| it <= 4096));
    }
}
