//! What the report's experiments make of cards, pairs and plans whose worth is known.

use serde_json::{Value, json};

use crate::Desk;

pub const STALLS: &str = include_str!("../claims/stalls.bgl");

fn report(text: &str, effort: f64) -> (Value, Desk) {
    let desk = Desk::new().with("a.bgl", text);
    let line =
        format!("playtest a.bgl --games 200 --seed 1 --report a.html --effort {effort} --json");
    (desk.run(&line).exits(0).json()["report"].take(), desk)
}

fn of_kind<'a>(report: &'a Value, kind: &str) -> Vec<&'a Value> {
    report["findings"].as_array().unwrap().iter().filter(|it| it["kind"] == kind).collect()
}

/// The cards that are too strong, and those that are too weak.
fn accused(report: &Value) -> Value {
    json!(
        ["too_strong", "too_weak"]
            .map(|kind| Vec::from_iter(of_kind(report, kind).iter().map(|it| &it["name"])))
    )
}

fn strength<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["strengths"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[track_caller]
fn assert_near(row: &Value, expected: f64) {
    let [low, high] = [0, 1].map(|end| row["interval"][end].as_f64().unwrap());
    let slack = (high - low) / 3.0;
    assert!(low - slack <= expected && expected <= high + slack && slack < 0.05, "{row}");
}

#[test]
fn bought_cards_are_judged_at_their_price_and_what_only_leaders_do_is_not_accused() {
    let (report, desk) = report(STALLS, 0.04);
    assert_eq!(accused(&report), json!([["Silk"], ["Straw"]]), "{}", report["strengths"]);
    assert_near(strength(&report, "Boast"), 0.0);
    assert!(!report["findings"].to_string().contains("Boast"));
    let silk = of_kind(&report, "too_strong")[0];
    assert_eq!([&silk["line"], &strength(&report, "Silk")["how"]], [&json!(9), &json!("bought")]);
    let film = silk["command"].as_str().unwrap();
    assert!(
        film.contains("silks") && desk.read_text("a.html").contains("<code>CARD Silk { cost = 2")
    );
    desk.run(&film["ruleplay ".len()..].replace(".gif", ".svg")).exits(0);

    let points = &report["resources"][0];
    assert_eq!([&points["name"], &points["sources"][0]["line"]], [&json!("points"), &json!(21)]);
    assert_eq!([&report["mean_turns"], &report["seats"][0]], [&json!(5.0), &json!("skilled")]);
    assert!(points["winners"][20].as_f64() > points["others"][20].as_f64());
}

#[test]
fn a_dealt_cards_effect_is_what_the_odds_say() {
    let text = "GAME A PLAYERS 2 { PROTECTED DECK hand }
        CARD BigAce { points = 9 }  CARD Two { points = 1 }  CARD Three { points = 1 }  CARD Four { points = 1 }
        PRIVATE DECK stock { BigAce Two Three Four }
        SETUP { SHUFFLE stock  DEAL 1 FROM stock TO me.hand }
        RULES { CHOOSE { \"Show\" { } \"Show too\" { } }  IF me.hand.top.points == 9 { WIN } ELSE { LOSE } }";
    let (report, _) = report(text, 0.01);
    assert_near(strength(&report, "BigAce"), 1.0);
    assert_near(strength(&report, "Two"), -1.0 / 3.0);
    assert_eq!(accused(&report), json!([["BigAce"], []]));
    assert!(
        of_kind(&report, "too_strong")[0]["text"].as_str().unwrap().starts_with("Big Ace is too")
    );
}

/// Each keeps three cards of a hand that goes round. `bonus` is added to a player's points.
fn draft(cards: &str, bonus: &str) -> String {
    format!(
        "GAME A PLAYERS 2 {{ luck = 0  PROTECTED DECK hand  PRIVATE DECK tray  PUBLIC DECK kept }}
        {cards}  CARD Oak {{ points = 2 }}  CARD Elm {{ points = 2 }}  CARD Ash {{ points = 2 }}
        PRIVATE DECK stock {{ 4 Flint 4 Steel 6 Oak 6 Elm 6 Ash }}
        DEFINE has(p, n) = ANY(CARD IN p.kept WHERE this.spark == n)
        SETUP {{ SHUFFLE stock  FOR EVERYONE {{ DEAL 6 FROM stock TO me.hand }} }}
        RULES {{
          TOGETHER {{ SELECT CARD AS c IN me.hand  MOVE CARD c TO me.kept }}
          FOR EVERYONE {{ DEAL ALL FROM me.hand TO me.next.tray }}
          FOR EVERYONE {{ DEAL ALL FROM me.tray TO me.hand  ROLL 0 TO 3 AS die  me.luck += die }}
          IF me.kept.cardCount == 3 {{ HIGHEST this.luck + SUM(c.points FOR EACH CARD AS c IN this.kept) + {bonus} WINS }}
        }}"
    )
}

#[test]
fn a_drafted_card_is_judged_beside_the_others() {
    let cards = "CARD Flint { points = 2  spark = 1 }  CARD Steel { points = 0  spark = 2 }";
    let (report, _) = report(&draft(cards, "0"), 0.04);
    assert_eq!(accused(&report), json!([[], ["Steel"]]), "{}", report["strengths"]);
    assert_eq!(
        [&strength(&report, "Steel")["how"], &report["pairs"]],
        [&json!("drafted"), &json!([])]
    );
}

#[test]
fn a_pair_that_pays_only_together_is_found() {
    let cards = "CARD Flint { points = 2  spark = 1 }  CARD Steel { points = 2  spark = 2 }";
    let (report, _) =
        report(&draft(cards, "(IF has(this, 1) AND has(this, 2) THEN 9 ELSE 0)"), 0.05);
    assert_eq!(report["pairs"][0]["names"], json!(["Flint", "Steel"]));
    assert_eq!(of_kind(&report, "strong_pair").len(), 1);
}

#[test]
fn the_only_way_to_score_is_no_fault() {
    let text = "GAME A PLAYERS 2 { points = 0  turns = 0  PUBLIC DECK cart }
        CARD Crown { points = 1 }  CARD Hat { points = 0 }  CARD Cap { points = 0 }  CARD Hood { points = 0 }
        PRIVATE DECK stock { 9 Crown 9 Hat 9 Cap 9 Hood }  PUBLIC DECK row
        SETUP { SHUFFLE stock }
        RULES {
          IF me.turns == 3 { HIGHEST this.points WINS }
          DEAL 3 FROM stock TO row
          SELECT CARD AS c IN row
          me.points += c.points  me.turns += 1  MOVE CARD c TO me.cart
          DEAL ALL FROM row TO stock  SHUFFLE stock
          END TURN
        }";
    let (report, _) = report(text, 0.02);
    assert!(strength(&report, "Crown")["effect"].as_f64() > Some(0.15));
    assert_eq!(accused(&report), json!([[], []]), "{}", report["strengths"]);
}

#[test]
fn plans_that_hold_each_other_in_check_are_named() {
    let text = "GAME A PLAYERS 2 { plan = 0 } RULES {
        TOGETHER { CHOOSE { \"Rush\" { me.plan = 1 } \"Greed\" { me.plan = 0 } \"Guard\" { me.plan = 2 } } }
        WINNERS WHERE this.plan == (this.next.plan + 1) % 3 }";
    let (report, _) = report(text, 0.02);
    let (all, cycle) =
        (&report["strategies"]["all"], report["strategies"]["cycle"].as_array().unwrap());
    let names = Vec::from_iter(
        cycle.iter().map(|it| all[it.as_u64().unwrap() as usize]["name"].as_str().unwrap()),
    );
    assert!(names.repeat(2).join(" ").contains("Rush Greed Guard"), "{names:?}");
    assert_eq!(of_kind(&report, "strategy_cycle").len(), 1);
}

#[test]
fn a_puzzles_solutions_are_counted_and_told_apart() {
    let text = "GAME A PLAYERS 1 n = 0 RULES { SELECT NUMBER AS step IN 1 TO 2  n += step
        IF n == 5 { WIN }
        IF n == 8 { WIN }
        IF n > 8 { LOSE } }";
    let puzzle = &report(text, 0.01).0["puzzle"];
    // The orders of 1, 2 and 2.
    assert_eq!([&puzzle["shortest"]["length"], &puzzle["ways"]], [3, 3]);
    assert_eq!(puzzle["others"], json!([{ "length": 4, "moves": "2 2 2 2" }]));
    assert_eq!(puzzle["is_complete"], true);
}

#[test]
fn a_sweep_of_a_card_shows_its_effect_and_how_often_it_is_taken() {
    let desk = Desk::new().with("a.bgl", STALLS);
    let line = "playtest a.bgl --games 100 --seed 1 --effort 0.02 --sweep Silk.cost=2,5,99";
    let sweep = desk.run(&format!("{line} --json")).exits(0).json()["sweep"].take();
    assert_eq!(sweep[0]["settings"], json!({ "Silk.cost": 2 }));
    let [cheap, dear] = [0, 1]
        .map(|it| ["effect", "taken"].map(|key| sweep[it]["strengths"][0][key].as_f64().unwrap()));
    assert!(cheap[0] > 0.05 && dear[0] < 0.0 && cheap[1] > dear[1] + 0.3, "{cheap:?} {dear:?}");
    desk.run(line)
        .prints("How often skilled players take Silk")
        .prints("too strong")
        .prints("With Silk.cost=99, Silk was hardly ever on offer.");
}
