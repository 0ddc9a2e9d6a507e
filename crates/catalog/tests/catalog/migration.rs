//! Records of version 1, whose rules were written for another language. Those that the release
//! itself made are replayed by the tests of the program and the server.

use ruleplay_catalog::{AnyGame, Messages, Options, Record};
use ruleplay_core::{Game, Notation, Rng, Source, Status};
use serde_json::{Value, json};

use crate::said;

fn read(file: &Value) -> Record {
    let mut messages = Messages::default();
    let record = Record::read(&Source::new("game.json", file.to_string()), &mut messages);
    record.unwrap_or_else(|| panic!("{}", said(&messages)))
}

fn stored(version: u64, rules: &str, moves: &[&str]) -> Value {
    json!({
        "format": "ruleplay-record", "version": version, "engine": "bgl", "players": 1,
        "options": {}, "seed": "1", "moves": moves,
        "sources": [{ "kind": "rules", "name": "game.bgl", "text": rules }],
    })
}

fn saved(record: &Record) -> Value {
    serde_json::from_str(&record.to_json()).unwrap()
}

fn migrated(rules: &str, moves: &[&str]) -> String {
    let text = saved(&read(&stored(1, rules, moves)))["sources"][0]["text"].clone();
    assert_eq!(saved(&read(&stored(2, text.as_str().unwrap(), moves)))["sources"][0]["text"], text);
    text.as_str().unwrap().to_owned()
}

/// Why the game of a record ends after these further moves, and its first score.
fn end(record: &Record, more: &[&str]) -> (&'static str, Option<i32>) {
    let mut messages = Messages::default();
    let opened = record.open(&Options::default(), &mut messages).map(|it| it.game);
    let Some(AnyGame::Bgl(game)) = opened else { panic!("{}", said(&messages)) };
    let mut chance = record.seed.chance();
    let mut state = game.start(&mut chance);
    for name in record.moves.iter().map(String::as_str).chain(more.iter().copied()) {
        assert_eq!(game.status(&state), Status::Playing(0));
        let mv = game.parse_move(&state, name).unwrap();
        game.apply(&mut state, mv, &mut chance);
    }
    let score = game.outcome(&state).and_then(|it| it.scores?[0]);
    (game.site(&state).reason, score.map(|score| score as i32))
}

#[test]
fn arithmetic_gets_the_brackets_that_it_stood_for() {
    let game = |sum: &str| format!("GAME G PLAYERS 1 a = 2 RULES {{ HIGHEST {sum} WINS }} // end");
    for (old, new) in [
        ("2 + 3 * 4", "(2 + 3) * 4"),
        ("1 + a * 3 - 4 / a % 5 + 6", "((1 + a) * 3 - 4) / a % 5 + 6"),
        ("a * 3 + (a * 4) - 1", "a * 3 + (a * 4) - 1"),
        ("a -1 /* c */\n* (a + a * a)", "(a -1) /* c */\n* ((a + a) * a)"),
        ("(a + 1 * a) + (a) * 2", "(((a + 1) * a) + (a)) * 2"),
    ] {
        assert_eq!(migrated(&game(old), &[]), game(new));
    }
}

#[test]
fn a_wrapped_operation_gives_what_the_machine_does() {
    let edges = [i32::MIN, i32::MIN + 1, -65_536, -32_769, -1, 1, 32_768, 65_535, i32::MAX];
    let mut rng = Rng::chance(1);
    let random = [(); 7].map(|()| rng.next_u32() as i32);
    let numbers = Vec::from_iter(edges.into_iter().chain(random));
    let fields =
        numbers.iter().zip(0..).map(|(number, at)| format!("FIELD F{at} {{ n = {number} }}\n"));
    let fields: String = fields.collect();
    type Operation = fn(i32, i32) -> i32;
    let operations: [(&str, Operation); 7] = [
        ("x = a.n + b.n", i32::wrapping_add),
        ("x = a.n - b.n", i32::wrapping_sub),
        ("x = a.n * b.n", i32::wrapping_mul),
        ("x = a.n / b.n", i32::wrapping_div),
        ("x = (-a.n)", |a, _| a.wrapping_neg()),
        ("a.t = a.n  a.t -= b.n  x = a.t", i32::wrapping_sub),
        ("x = SUM((IF this == 1 THEN a.n ELSE b.n) FOR EACH NUMBER IN 1 TO 4)", |a, b| {
            a.wrapping_add(b.wrapping_mul(3))
        }),
    ];
    for (action, operation) in operations {
        let rules = format!(
            "GAME G PLAYERS 1 {fields} hash = 0 RULES {{
               FOR EACH FIELD AS a {{ FOR EACH FIELD AS b {{ {action}  hash = hash * 31 + x }} }}
               HIGHEST hash WINS }}"
        );
        let all = numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| operation(a, b)));
        let hash = all.fold(0, |hash: i32, x| hash.wrapping_mul(31).wrapping_add(x));
        assert_eq!(end(&read(&stored(1, &rules, &[])), &[]), ("highest", Some(hash)), "{action}");
        assert_eq!(end(&read(&stored(2, &rules, &[])), &[]), ("overflow", None), "{action}");
    }
}

#[test]
fn only_what_the_game_meets_is_wrapped_and_every_line_keeps_its_number() {
    let rules = "GAME G PLAYERS 1 x = 2000000000 y = 0\nRULES {\n\
                 CHOOSE { \"Add\" { x // twice\n += x } \"Stop\" { } }\n y = y + 1  HIGHEST x WINS }";
    assert_eq!(migrated(rules, &["stop"]), rules);
    let text = migrated(rules, &["add"]);
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[1].starts_with("DEFINE wrapRest(a)") && lines[1].ends_with("RULES {"), "{text}");
    assert_eq!(
        lines[2..5],
        [
            "CHOOSE { \"Add\" { x // twice",
            " = wrapAdd(x, x) } \"Stop\" { } }",
            " y = y + 1  HIGHEST x WINS }"
        ]
    );
    assert!(lines[5].starts_with("// These rules were stored when"), "{text}");
    // A game that is yet to be played goes on as it would have.
    assert_eq!(end(&read(&stored(1, rules, &[])), &["add"]), ("highest", Some(-294_967_296)));
}

#[test]
fn a_missing_side_still_makes_a_wrapped_operation_missing() {
    let rules = "GAME G PLAYERS 1 DEFINE sum(a, b) = a + b RULES {
        IF sum(unset, null) == 0 OR sum(1, unset) != 0 { unset = 1  LOSE }
        HIGHEST sum(2147483647, 1) WINS }";
    assert_eq!(end(&read(&stored(1, rules, &[])), &[]), ("highest", Some(i32::MIN)));
}

#[test]
fn many_operations_that_wrap_are_all_rewritten() {
    let steps = "x = x * 1103515245 + SUM(x FOR EACH NUMBER IN 1 TO 3)\n".repeat(40);
    let rules = format!("GAME G PLAYERS 1 x = 7 RULES {{ {steps} HIGHEST x WINS }}");
    let score = (0..40).fold(7, |x: i32, _| x.wrapping_mul(1_103_515_248));
    assert_eq!(end(&read(&stored(1, &rules, &[])), &[]), ("highest", Some(score)));
}

#[test]
fn rules_with_errors_are_left_as_they_were_stored() {
    for rules in ["GAME G PLAYERS 1 RULES { x = 1 + 2 * }", "GAME G PLAYERS 1 RULES { x = y * 2 }"]
    {
        assert_eq!(migrated(rules, &[]), rules);
    }
}

#[test]
fn a_record_continues_only_its_own_game() {
    let rules = "GAME G PLAYERS 1 x = 0 RULES { SELECT NUMBER AS n IN 1 TO 2  x = 1 + n * 2 }";
    let old = read(&stored(1, rules, &["1"]));
    let changed = |key: &str, value: Value| {
        let mut file = saved(&old);
        *file.pointer_mut(key).unwrap() = value;
        read(&file)
    };
    assert!(changed("/moves", json!(["1", "2"])).continues(&old, true));
    assert!(changed("/sources/0/name", json!("other.bgl")).continues(&old, true));
    assert!(changed("/seed", json!("2")).continues(&old, false));
    for (key, value) in [
        ("/moves", json!([])),
        ("/moves", json!(["2", "1"])),
        ("/seed", json!("2")),
        ("/players", json!(2)),
        ("/options", json!({ "size": 1 })),
        ("/sources/0/text", json!(rules)),
    ] {
        assert!(!changed(key, value).continues(&old, true), "{key}");
    }
}
