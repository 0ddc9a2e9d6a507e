//! Flaws planted in copies of bundled games, and what the report makes of them.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, ruleplay};

const QUICK: &str = "--seed 1 --report a.html --effort 0.02 --json";

fn bundled(name: &str) -> String {
    fs::read_to_string(format!("{}/../../games/{name}.bgl", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn planted(name: &str, old: &str, new: &str) -> String {
    let text = bundled(name);
    assert!(text.contains(old), "{name} has no {old:?}");
    text.replacen(old, new, 1)
}

/// The report's JSON and its page.
fn report(text: &str, options: &str) -> (Value, String) {
    let desk = Desk::new().with("a.bgl", text);
    let ran =
        desk.run(&format!("playtest a.bgl {QUICK} {options}")).says("the report is in `a.html`");
    (ran.json()["report"].take(), desk.read_text("a.html"))
}

/// The sentences of one level and kind, of which the page has each.
fn found((report, page): &(Value, String), level: &str, kind: &str) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let texts = findings.filter(|it| it["level"] == level && it["kind"] == kind);
    let texts: Vec<_> = texts.map(|it| it["text"].as_str().unwrap().to_owned()).collect();
    assert!(texts.iter().all(|text| page.contains(text.split(['"', '\'']).next().unwrap())));
    texts
}

fn line_of(text: &str, part: &str) -> usize {
    1 + text.lines().position(|line| line.contains(part)).unwrap()
}

#[test]
fn an_unreachable_rule_is_named_once_and_a_time_out_is_not() {
    let rule = "pot += die\n IF die > 6 {\n pot += 9\n IF pot > 20 { WIN } }";
    let text =
        planted("pig", "pot += die", rule).replace("  }\n}", "  } OTHERWISE { END TURN }\n}");
    assert!(text.contains("OTHERWISE"));
    let report = report(&text, "--games 500");
    let [sentence] = &found(&report, "warning", "never_ran")[..] else { panic!("{}", report.0) };
    let line = line_of(&text, "die > 6");
    assert!(sentence.starts_with(&format!("The block at line {line} never ran in ")), "{sentence}");
    assert!(report.1.contains(r#"<span class="dead">pot += 9</span>"#));
    assert!(
        report.0["lines"].as_array().unwrap().contains(&json!({ "line": line + 1, "runs": 0 }))
    );
}

#[test]
fn a_card_that_always_wins_is_named_and_so_is_one_that_nobody_gets() {
    let cards = "CARD Comet { symbol = 0  ACTION { WIN } }  CARD Dud { symbol = 0 }
                 PRIVATE DECK box { Dud }  PRIVATE DECK stock { Comet ";
    for players in [2, 4] {
        let text = planted("last-spark", "PRIVATE DECK stock { ", cards);
        let report = report(&text, &format!("--games 600 --players {players}"));
        let [sentence] = &found(&report, "alarm", "too_strong")[..] else { panic!("{}", report.0) };
        assert!(sentence.starts_with("Comet is too strong. To be dealt it"), "{sentence}");
        assert!(report.1.find("Comet is too strong") < report.1.find("Other findings"));
        assert!(found(&report, "warning", "unused_card")[0].ends_with(": Dud."));
    }
}

#[test]
fn a_first_move_win_is_named_with_a_command_that_repeats_it() {
    let text = planted(
        "tic-tac-toe",
        "END TURN",
        "IF f == Board[3, 2] AND COUNT(TOKEN) == 1 { WIN }  END TURN",
    );
    let report = report(&text, "--games 500");
    assert!(found(&report, "alarm", "first_move_win")[0].starts_with("The first move wins"));
    assert_eq!(
        found(&report, "alarm", "forced_win"),
        ["Seat 1 can force a win, starting with c2."]
    );
    assert_eq!(report.0["first_turn_command"], "ruleplay run a.bgl --moves c2");
}

#[test]
fn endless_stuck_and_faulty_games_are_named_with_their_commands() {
    let endless = planted("pig", "IF me.score >= goal { HIGHEST this.score WINS }", "");
    let made = report(&endless, "--games 50 --cap 300");
    assert!(found(&made, "alarm", "capped")[0].starts_with("The game may never end: 100%"));

    let stuck = planted("tic-tac-toe", "WHEN NONE { END GAME }", "");
    let faulty = planted("tic-tac-toe", "END TURN", "x = 1 / (COUNT(TOKEN) - 8)  END TURN");
    for (text, kind, place) in [(stuck, "stuck", "SELECT"), (faulty, "fault", "x = 1")] {
        let made = report(&text, "--games 300");
        assert!(
            found(&made, "alarm", kind)[0].contains(&format!("at line {}", line_of(&text, place)))
        );
        let command = made.1.split_once(">ruleplay run ").unwrap().1.split_once('<').unwrap().0;
        let command = format!("run {} --json", command.replace("&#34;", "\""));
        Desk::new().with("a.bgl", &text).run(&command).has(json!({ "status": kind }));
    }
}

#[test]
fn a_favoured_seat_and_a_game_without_decisions_are_named() {
    let head_start = planted("pig", "RULES {", "SETUP { me.score = 60 }\nRULES {");
    assert!(
        found(&report(&head_start, "--games 2000"), "alarm", "seat_advantage")[0]
            .starts_with("Seat 1 wins ")
    );
    assert_eq!(
        found(&report(&bundled("snakes-and-ladders"), "--games 100"), "warning", "no_choices")
            .len(),
        1
    );
}

#[test]
fn a_fair_game_raises_no_alarm_and_no_warning() {
    for name in ["goofspiel", "love-letter", "pig"] {
        let (report, _) = report(&bundled(name), "--games 1000");
        let findings = report["findings"].as_array().unwrap();
        assert!(
            findings.len() >= 3 && findings.iter().all(|it| it["level"] == "note"),
            "{findings:#?}"
        );
    }
}

#[test]
fn a_small_sample_supports_no_claim() {
    let (report, _) = report(&bundled("kuhn-poker"), "--games 5 --seats mcts:2");
    assert_eq!(report["watched_games"], 5);
    let of_five = report["findings"].as_array().unwrap().iter();
    let of_five: Vec<_> = of_five
        .filter(|it| it["text"].as_str().unwrap().contains("in play by mcts:2. In random"))
        .collect();
    assert!(matches!(of_five[..], [only] if only["kind"] == "seats_unknown"), "{of_five:?}");
}

#[test]
fn the_counts_are_those_of_the_games_played() {
    let text = r#"GAME Doors PLAYERS 2 TRACK T 3 RULES {
        FOR EVERYONE { SELECT FIELD AS f WHERE this.number < 3 }
        CHOOSE { "Win" { WIN } "Lose" { LOSE } "Never" WHERE 1 > 2 { } } }"#;
    let desk = Desk::new().with("a.bgl", text);
    let all = desk.run(&format!("playtest a.bgl --games 400 --seats mcts:1 {QUICK}")).json();
    let (report, won) = (&all["report"], all["wins"][0].as_u64().unwrap());
    let row =
        |choice: &Value| [&choice["offered"], &choice["taken"]].map(|it| it.as_u64().unwrap());
    let rows: Vec<_> = report["choices"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, [[400, won], [400, 400 - won]]);
    let uses: Vec<_> = report["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["uses"].as_u64().unwrap())
        .collect();
    assert_eq!((uses[0] + uses[1], uses[2], &report["mean_choices"]), (800, 0, &json!(2.0)));
}

#[test]
fn a_seed_gives_the_same_report_with_any_threads_and_either_engine() {
    let text = bundled("kuhn-poker");
    let options = ["--threads 1", "--threads 3 --engine interpreter"];
    let [one, other] = options.map(|options| report(&text, &format!("--games 3000 {options}")));
    assert_eq!(one, other);
    assert!(
        one.0["ladder"].as_array().unwrap().len() >= 4
            && one.0["leads"]["games"].as_u64() > Some(50)
    );
}

#[test]
fn text_from_the_rules_stays_text() {
    let text = "GAME T PLAYERS 2 // </td><script>alert(1)</script> \u{202e}
        RULES { CHOOSE { \"<img src=x onerror=\\\"alert(2)\\\">\u{1b}[31m\" { LOSE } \"&lt;\" { ROLL 1 TO 9 AS d  IF d == 1 { WIN }  END TURN } } }";
    let (_, page) = report(text, "--games 200");
    for raw in ["<script", "<img", "onerror=\"", "\u{1b}", "\u{202e}", "http://", "https://"] {
        assert!(!page.contains(raw), "{raw}");
    }
    assert!(page.contains("&#60;img src=x") && page.contains("&#38;lt;"));
    let ran = Desk::new()
        .with("a.bgl", text)
        .run("playtest a.bgl --games 200 --seed 1 --report a.html --effort 0.01");
    assert!(!ran.prints("<img src=x").stdout.contains('\u{1b}'));
}

#[test]
fn every_engine_gets_a_report() {
    for game in ["baba", "format-war"] {
        let report = &ruleplay(&format!("playtest {game} --games 100 --cap 300 {QUICK}"))
            .exits(0)
            .json()["report"];
        assert!(report["ladder"][1]["wins"]["total"].as_u64() > Some(0), "{report}");
        assert!(report["choices"].as_array().unwrap().len() >= 4);
    }
}

#[test]
fn a_page_that_cannot_be_written_is_refused_before_any_play() {
    ruleplay("playtest pig --report pig.bgl").exits(1).says("must end in `.html`");
    ruleplay("playtest pig --report no/a.html").exits(1).says("its folder does not exist");
    ruleplay("playtest pig --report a.html --effort 0").exits(2).says("from 0.01 to 1000");
}

#[test]
fn a_second_seats_win_draws_and_even_seats_are_each_found() {
    let cases = [
        ("IF me.number == 2 { WIN }", "Seat 2 can force a win, whatever seat 1 does."),
        ("IF me.number == 2 { END GAME }", "Nobody wins 100.0%"),
        (
            "IF me.number == 2 { ROLL 1 TO 2 AS coin  IF coin == 1 { WIN } ELSE { LOSE } }",
            "The seats are close",
        ),
    ];
    for (ending, finding) in cases {
        let rules =
            format!("GAME A PLAYERS 2 RULES {{ SELECT NUMBER AS n IN 1 TO 2  {ending} END TURN }}");
        let line = "playtest a.bgl --games 5,000 --seed 1 --report a.html --effort 0.01";
        Desk::new().with("a.bgl", rules).run(line).exits(0).prints(finding);
    }
}

#[test]
fn the_page_has_the_sweep_and_does_not_judge_seats_with_unlike_bots() {
    let desk = Desk::new();
    let line =
        "playtest pig --set goal=6 --sweep goal=4,5 --seats mcts:4,random --games 50 --seed 1";
    desk.run(&format!("{line} --report a.html --effort 0.01")).exits(0);
    let page = desk.read_text("a.html");
    for part in ["<td>goal=4</td><td>50</td>", "Seat 1 (mcts:4)", "The seats have different bots"] {
        assert!(page.contains(part), "no {part:?} in:\n{page}");
    }
}
