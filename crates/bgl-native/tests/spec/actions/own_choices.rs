//! An action does not overwrite what its caller chose, and rules from before that can be migrated.

use ruleplay_bgl::Settings;
use ruleplay_bgl_front::share_choices;
use ruleplay_core::Inspect;

use crate::both_engines::{Both, game};

const TABLE: &str = "2 { PUBLIC DECK hand { Big Small Tiny } } seen = 0 inner = 0
    CARD Big { pts = 9 } CARD Small { pts = 2 } CARD Tiny { pts = 1 } PUBLIC DECK bin
    TRACK Path 9 TOKEN Pawn";
const DISCARD: &str = "ACTION discard { SELECT CARD AS c IN me.hand  MOVE CARD c TO bin }";
const PLAY: &str = "SELECT CARD AS c IN me.hand  MOVE CARD c TO bin";

fn text(declarations: &str, rules: &str) -> String {
    game(&format!("{TABLE} {declarations}"), &format!("{rules}\nCHOOSE {{ \"done\" {{ }} }}"))
}

/// `seen` and `inner` after these moves.
#[track_caller]
fn play(text: &str, moves: &str) -> [i64; 2] {
    let mut table = Both::of(text, &Settings::default());
    assert_eq!(table.play(moves).legal(), "done", "{text}");
    let position = table.ask(Inspect::position);
    ["seen", "inner"].map(|name| position["variables"][name].as_i64().unwrap())
}

/// The rules give `now`, and once migrated give `before`, as they did when all was shared.
#[track_caller]
fn protects(declarations: &str, rules: &str, moves: &str, now: [i64; 2], before: [i64; 2]) {
    let text = text(declarations, rules);
    assert_eq!(play(&text, moves), now, "{text}");
    let migrated = share_choices(&text);
    assert_eq!(play(&migrated, moves), before, "{migrated}");
    assert_eq!(migrated.lines().count(), text.lines().count());
    assert_eq!(share_choices(&migrated), migrated);
}

#[track_caller]
fn shares(declarations: &str, rules: &str, moves: &str, result: [i64; 2]) {
    let text = text(declarations, rules);
    assert_eq!(play(&text, moves), result, "{text}");
    assert_eq!(share_choices(&text), text);
}

#[test]
fn the_caller_keeps_its_card() {
    for rules in [
        format!("{PLAY}  DO discard  seen = c.pts"),
        format!("{PLAY}  IF 1 == 1 {{ FOR me {{ REPEAT 1 {{ DO discard }} }} }}  seen = c.pts"),
        format!("IF seen == 0 {{ {PLAY} }} ELSE {{ END TURN }}  DO discard  seen = c.pts"),
        "CHOOSE { SELECT CARD AS c IN me.hand { DO discard  seen = c.pts } }".into(),
        "SELECT CARD AS c IN me.hand WHEN NONE { }  DO discard  seen = points".into(),
        format!("{PLAY}  DO discard  DO score"),
        format!("{PLAY}  DO outer  seen = c.pts"),
        "DO turn".into(),
    ] {
        let more = format!(
            "DEFINE points = c.pts  ACTION score {{ seen = c.pts }}  ACTION outer {{ DO discard }}
             ACTION turn {{ {PLAY}  DO discard  seen = c.pts }}"
        );
        protects(&format!("{DISCARD} {more}"), &rules, "Big Small", [9, 0], [2, 0]);
    }
}

#[test]
fn rolls_and_spawned_tokens_are_kept_too() {
    let check = "ACTION check { ROLL 2 TO 2 AS die  IF die == 2 { inner = 1 } }";
    protects(check, "ROLL 5 TO 5 AS die  DO check  seen = die", "", [5, 1], [2, 1]);
    let twin =
        "ACTION twin { IF seen == 0 SPAWN Pawn AS p TO Path[2] ELSE WIN  inner = p.field.number }";
    protects(
        twin,
        "SPAWN Pawn AS p TO Path[7]  DO twin  seen = p.field.number",
        "",
        [7, 2],
        [2, 2],
    );
}

#[test]
fn a_card_s_action_has_its_own_as_well() {
    let card = "CARD Thief { pts = 5  ACTION { DO discard  inner = this.pts } }
        CARD Spy { pts = 6  ACTION { SELECT CARD AS c IN me.hand  inner = c.pts } }
        PUBLIC DECK row { Thief Spy }";
    let rules = "SELECT CARD AS c IN row  RESOLVE c  seen = c.pts";
    protects(&format!("{DISCARD} {card}"), rules, "Thief Small", [5, 5], [2, 5]);
    protects(&format!("{DISCARD} {card}"), rules, "Spy Big", [6, 9], [9, 9]);
}

#[test]
fn each_level_of_nested_actions_has_its_own() {
    let middle = format!("{DISCARD} ACTION middle {{ {PLAY}  DO discard  inner = c.pts }}");
    protects(
        &middle,
        &format!("{PLAY}  DO middle  seen = c.pts"),
        "Big Small Tiny",
        [9, 2],
        [1, 1],
    );
    let by_way_of_another = "ACTION pick { SELECT CARD AS c IN me.hand }
        DEFINE points = c.pts  ACTION middle { DO pick  inner = points }";
    let rules = format!("{PLAY}  DO middle  seen = c.pts");
    protects(by_way_of_another, &rules, "Big Small", [9, 2], [2, 2]);
}

#[test]
fn an_action_s_own_variable_starts_as_its_caller_s() {
    let rules = format!("{PLAY}  DO again  seen = c.pts");
    let again = "ACTION again { inner = c.pts  SELECT CARD AS c WHERE this != c  inner += c.pts }";
    protects(again, &rules, "Big Small", [9, 11], [2, 11]);
    for fallback in ["WHEN NONE inner = 100", "WHEN NONE { inner = 100 } OTHERWISE { }"] {
        let again = |filter| {
            format!(
                "ACTION again {{ SELECT CARD AS c WHERE this.pts == {filter} {fallback}  inner += c.pts }}"
            )
        };
        protects(&again(7), &rules, "Big", [9, 109], [9, 109]);
        protects(&again(2), &rules, "Big Small", [9, 2], [2, 2]);
    }
}

#[test]
fn the_choice_outlasts_an_action_that_ends_the_turn() {
    let last = "ACTION last { CHOOSE{SELECT CARD AS ^c IN me.hand{MOVE CARD c TO bin}}  inner = 1  END TURN }";
    let rules = format!("IF inner == 0 {{ {PLAY}  DO last }}  seen = c.pts");
    protects(last, &rules, "Big Small", [9, 1], [2, 1]);
}

#[test]
fn a_result_is_still_handed_back() {
    let pick = "ACTION pick { SELECT CARD AS c IN me.hand  SAY \"{me} picks {c}\" }";
    shares(pick, "DO pick  seen = c.pts", "Small", [2, 0]);
    shares(pick, &format!("{PLAY}  DO pick  seen = c.pts"), "Big Small", [2, 0]);
    shares(DISCARD, "DO discard  DO discard  seen = c.pts", "Big Small", [2, 0]);
    shares(DISCARD, &format!("DO discard  seen = c.pts  {PLAY}"), "Small Big", [2, 0]);
    shares(DISCARD, &format!("{PLAY}  c = null  DO discard  seen = c.pts"), "Big Small", [2, 0]);
    let either = format!("IF seen == 1 {{ {PLAY} }} ELSE {{ DO discard }}  seen = c.pts");
    shares(DISCARD, &either, "Small", [2, 0]);
    let fallback = "SELECT CARD AS c IN bin WHEN NONE { DO discard }  seen = c.pts";
    shares(DISCARD, fallback, "Small", [2, 0]);
    let search = "ACTION search { IF ANY(Big IN me.hand) { found = 1 } }";
    shares(search, "found = 0  DO search  IF found == 1 { seen = 1 }", "", [1, 0]);
    for change in ["WHILE die == 1 { ROLL 4 TO 4 AS die }", "die += 3"] {
        let reroll = format!("ACTION reroll {{ {change} }}");
        shares(&reroll, "ROLL 1 TO 1 AS die  DO reroll  seen = die", "", [4, 0]);
    }
    let declared = format!("c = null {DISCARD}");
    shares(&declared, &format!("{PLAY}  DO discard  seen = c.pts"), "Big Small", [2, 0]);
}

#[test]
fn where_the_caller_is_done_with_its_choice_nothing_changes() {
    let rules = format!("{PLAY}  seen = c.pts  DO discard  DO discard");
    shares(DISCARD, &rules, "Big Small Tiny", [9, 0]);
    let mut table = Both::of(&text(DISCARD, &rules), &Settings::default());
    let position = table.play("Big Small").ask(Inspect::position);
    assert_eq!(position["variables"], serde_json::json!({ "c": "Small", "inner": 0, "seen": 9 }));
}

#[test]
fn a_migration_writes_what_the_author_would() {
    let rules = format!("{PLAY}  DO discard  seen = c.pts  c2 = 1");
    let written = "ACTION discard { SELECT CARD AS c3 IN me.hand  c = c3  MOVE CARD c TO bin }";
    assert_eq!(share_choices(&text(DISCARD, &rules)), text(written, &rules));
    assert_eq!(share_choices("GAME {"), "GAME {");
}
