//! `balance` and `compare`, on games whose fair numbers are known.

use serde_json::{Value, json};

use crate::Desk;
use crate::strengths::STALLS;

/// The second player is 3 behind, but for the gift.
const DASH: &str = "GAME Dash PLAYERS 2 { far = 0  PLAYER 2 SETUP { me.far = gift - 3 } }
OPTION gift = 0
OPTION laps = 2 // “each”
lap = 0
RULES {
  TOGETHER { CHOOSE { \"Run\" { ROLL 1 TO 4 AS die  me.far += die } \"Rest\" { } } }
  lap += 1
  IF lap >= laps { HIGHEST this.far WINS }
}
";
const QUICK: &str = "--seed 1 --effort 0.02";

#[test]
fn a_cards_price_is_found_and_what_is_left_is_named() {
    let desk = Desk::new().with("a.bgl", STALLS);
    let ran =
        desk.run("balance a.bgl --tune Silk.cost=1..9 --seed 1 --effort 0.04 --json").exits(0);
    let balance =
        ran.has(json!({ "settings": { "Silk.cost": 4 }, "met": false, "confirmed": true })).json();
    let missed = balance["goals"].as_array().unwrap().iter().filter(|it| it["met"] == false);
    assert_eq!(Vec::from_iter(missed.map(|it| &it["card"])), ["Straw"]);
    assert!(balance["diff"].as_str().unwrap().ends_with("+CARD Silk { cost = 4  points = 8 }\n"));
    assert_eq!(desk.read_text("a.bgl"), STALLS);
}

#[test]
fn it_picks_the_number_itself_and_writes_only_that() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let desk = Desk::new().with("a.bgl", utf16(DASH));
    desk.run(&format!("balance a.bgl {QUICK} --write"))
        .exits(0)
        .prints("gift: 0 → 3")
        .prints("meets the goals");
    assert_eq!(desk.read("a.bgl"), utf16(&DASH.replace("gift = 0", "gift = 3")));
    desk.run(&format!("balance a.bgl {QUICK} --json"))
        .has(json!({ "met": true, "changes": [], "trials": 0 }));
}

#[test]
fn a_goal_bounds_the_length_and_one_out_of_reach_is_said_to_be() {
    let desk = Desk::new().with("a.bgl", DASH);
    let line = format!("balance a.bgl {QUICK} --ignore seats");
    desk.run(&format!("{line} --tune laps=3..6 --goal turns=4.5..7 --json"))
        .has(json!({ "settings": { "laps": 5 }, "met": true }));
    desk.run(&format!("{line} --tune laps=2,3 --goal turns=20..30"))
        .exits(0)
        .prints("No setting that was tried meets");
}

#[test]
fn what_cannot_be_tuned_or_written_is_refused_before_any_work() {
    let desk = Desk::new().with("a.bgl", DASH);
    desk.run("balance a.bgl --tune gfit=1..3").exits(1).says("`gift`");
    desk.run("balance a.bgl --tune gift --tune line2=1..3").exits(1).says("tuned twice");
    desk.run("balance a.bgl --goal drwas=0..5%").exits(1).says("`draws`");
    desk.run("balance a.bgl --goal draws=0..5").exits(2).says("ends in `%`");
    desk.run("balance pig --write").exits(1).says("`--write` changes a .bgl file");
}

#[test]
fn compare_tells_a_change_from_noise() {
    let (edited, reworded) = (
        STALLS.replace("cost = 3  points = 1", "cost = 3  points = 20"),
        STALLS.replace("1 TO 5 AS pay", "0 TO 4 AS pay  pay += 1"),
    );
    let desk = Desk::new().with("a.bgl", STALLS).with("b.bgl", edited).with("c.bgl", reworded);
    let changes = |new: &str| -> Vec<Value> {
        let figures =
            desk.run(&format!("compare a.bgl {new} {QUICK} --json")).exits(0).json()["figures"]
                .take();
        let changed = figures.as_array().unwrap().iter().filter(|it| it["changed"] == true);
        changed.map(|it| json!([it["kind"], it["name"]])).collect()
    };
    let changed = changes("b.bgl");
    assert!(
        changed.contains(&json!(["effect", "Straw"])) && changed.contains(&json!(["score", "0"])),
        "{changed:?}"
    );
    assert!(!changed.iter().any(|it| it[0] == "turns"));
    assert_eq!(changes("c.bgl"), [""; 0]);
}
