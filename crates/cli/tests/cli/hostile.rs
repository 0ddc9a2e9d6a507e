//! Rules that would exhaust time, memory or the stack, or take over the terminal.

use serde_json::json;

use crate::{Desk, Ran};

/// Every command must end with a message that points at this line, and fits on a screen or two.
fn assert_refused(rules: &str, line: u32) {
    let desk = Desk::new().with("g.bgl", rules);
    for command in ["check", "run", "perft --depth 2", "playtest"] {
        let ran = desk.run(&format!("{command} g.bgl")).exits(1).says(&format!("g.bgl:{line}:"));
        assert!(ran.stderr.starts_with("error: ") && ran.stderr.len() < 4_000, "{ran:#?}");
    }
}

/// Every command that plays must meet a fault at this line. Returns the playtest.
fn assert_faults(rules: &str, line: u32, cause: &str) -> Ran {
    let desk = Desk::new().with("g.bgl", rules);
    for engine in ["native", "interpreter"] {
        let expected = json!({ "status": "fault", "line": line, "reason": cause });
        desk.run(&format!("run g.bgl --engine {engine} --json")).exits(1).has(expected);
    }
    desk.run("perft g.bgl --depth 2").exits(1).prints(&format!("g.bgl:{line}:"));
    desk.run("playtest g.bgl --json").exits(1).says(&format!("faulted at line {line} of g.bgl"))
}

#[test]
fn an_endless_loop_stops_a_playtest_early() {
    assert_faults("GAME A PLAYERS 2 x = 0 RULES {\nWHILE x == 0 { }\n}", 2, "endless_loop")
        .has(json!({ "games": 200, "faults": 200, "stopped": "endless_loops" }))
        .says("stopped after 200 of 1,000,000 games");
}

#[test]
fn a_division_by_zero() {
    assert_faults("GAME A PLAYERS 2 x = 0 RULES {\nx = 1 / x\n}", 2, "division_by_zero")
        .has(json!({ "games": 1_000_000, "faults": 1_000_000 }));
}

#[test]
fn a_hundred_thousand_brackets() {
    let [open, close] = ["(", ")"].map(|bracket| bracket.repeat(100_000));
    assert_refused(&format!("GAME A PLAYERS 2 RULES {{\nx = {open}1{close}\n}}"), 2);
}

#[test]
fn a_grid_of_a_billion_fields() {
    assert_refused("GAME A PLAYERS 2\nGRID Board 100000 BY 10000\nRULES { WIN }", 2);
    let desk = Desk::new();
    desk.run("playtest hex --set size=40000").exits(1).says("hex:");
}

#[test]
fn defines_that_double() {
    let level = |n| format!("DEFINE d{n} = d{0} + d{0} ", n - 1);
    let defines: String = (1..=80).map(level).collect();
    assert_refused(
        &format!("GAME A PLAYERS 2 x = 1\nDEFINE d0 = x {defines}RULES {{ x = d80 }}"),
        2,
    );
}

#[test]
fn users_text_cannot_command_the_terminal() {
    let rules = "GAME A PLAYERS 2 TOKEN T \"\x1b[2J\" FIELD f RULES { SPAWN T TO f\n\
                 SELECT \"\x1b]0;x\x07\u{9b}\u{202e}\" PLAYER AS p WHERE this == null }";
    let desk = Desk::new().with("g.bgl", rules).with("bad.bgl", "GAME \x1b[2J\u{9b}");
    let commands = [
        "run g.bgl",
        "run g.bgl --json",
        "play g.bgl",
        "render g.bgl -o \x1b[2J.png",
        "playtest g.bgl --games 1",
        "check bad.bgl \x1b[2J.bgl",
        "check bad.bgl --json",
        "run pig --moves \x1b[2J",
        "run pig --set \x1b[2J=\u{9b}",
    ];
    for command in commands {
        let Ran { stdout, stderr, status } = desk.run(command);
        let all = stdout + &stderr;
        assert!(matches!(status, Some(0 | 1)) && !all.is_empty(), "{command:?}: {all:?}");
        assert!(!all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{command:?}: {all:?}");
    }
}
