//! Ctrl-C and SIGTERM.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use serde_json::json;

use crate::terminal::{Terminal, send};
use crate::{Desk, Ran};

/// Faults now and then. It draws no warning, so the first message shows that the job has begun.
const RULES: &str = "GAME A PLAYERS 1 RULES {
  SELECT NUMBER AS n IN 0 TO 9  IF 1 / n == 1 { WIN }
}";

fn interrupt(desk: &Desk, line: &str) -> Ran {
    stop_by("INT", desk, line)
}

fn stop_by(signal: &str, desk: &Desk, line: &str) -> Ran {
    let mut command = desk.command(line);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut messages, mut stderr) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    messages.read_line(&mut stderr).unwrap();
    send(signal, &child);
    messages.read_to_string(&mut stderr).unwrap();
    Ran { stderr, ..Ran::of(child.wait_with_output().unwrap()) }
}

#[test]
fn a_playtest_prints_the_games_so_far() {
    let desk = Desk::new().with("a.bgl", RULES);
    let ran = interrupt(&desk, "playtest a.bgl --games 2,000,000,000 --seed 1 --json");
    let so_far = ran.has(json!({ "stopped": "interrupted" })).says("interrupted after").json();
    desk.run(&format!("playtest a.bgl --games {} --seed 1 --json", so_far["games"]))
        .has(json!({ "wins": so_far["wins"], "problems": so_far["problems"] }));
}

#[test]
fn sigterm_stops_a_job_as_ctrl_c_does() {
    let desk = Desk::new().with("a.bgl", RULES);
    for line in ["playtest a.bgl --games 2,000,000,000 --json", "perft a.bgl --depth 12 --json"] {
        stop_by("TERM", &desk, line).has(json!({ "stopped": "interrupted" }));
    }
}

#[test]
fn a_stop_does_not_wait_for_a_game_that_bots_take_hours_over() {
    let rules =
        include_str!("../../../../games/go.bgl").replace("\nRULES", "DEFINE idle = 1 RULES");
    let desk = Desk::new().with("a.bgl", rules);
    let mut command = desk.command("playtest a.bgl --seats mcts:1000ms --games 1 --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The warning comes just before the job.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    send("TERM", &child);
    Ran::of(child.wait_with_output().unwrap()).has(json!({ "stopped": "interrupted", "games": 0 }));
}

#[test]
fn perft_prints_the_depths_so_far() {
    let ran = interrupt(&Desk::new().with("a.bgl", RULES), "perft a.bgl --depth 12 --json");
    let counts = ran.has(json!({ "stopped": "interrupted" })).json()["counts"].clone();
    let depths = counts.as_array().unwrap().len() as u32;
    assert!(depths >= 1);
    assert_eq!(counts, json!((0..depths).map(|depth| 10 * 8_u64.pow(depth)).collect::<Vec<_>>()));
}

#[test]
fn solve_prints_the_depth_so_far() {
    // The warning about so much memory shows that the job has begun, and the time bounds it.
    let desk = Desk::new().with("a.baba", crate::solve::ENDLESS);
    let ran = interrupt(&desk, "solve a.baba --memory 9000TB --time 10 --json").says("is free");
    let found = ran.exits(0).has(json!({ "status": "unknown", "stopped": "interrupted" })).json();
    assert!(found["depth"].is_u64(), "{found}");
}

/// Each position takes twenty slow moves, so the usual look, after 16,384 of them, is far off.
#[test]
fn solving_slow_rules_for_two_stops_when_its_time_is_up() {
    let rules = "GAME A PLAYERS 2 x = 0 RULES {
        SELECT NUMBER AS n IN 1 TO 20  REPEAT 100000 { x = (x * 31 + n) % 1000003 }  END TURN }";
    let ran = Desk::new().with("a.bgl", rules).run("solve a.bgl --time 0.2 --json");
    let found = ran.has(json!({ "stopped": "time" })).json();
    assert!(found["states"].as_u64().unwrap() < 16_384, "{found}");
}

#[test]
fn a_server_says_where_it_is_and_stops_with_its_tables_in_one_file() {
    ["INT", "TERM"].into_iter().for_each(start_a_server_and_stop_it);
}

fn start_a_server_and_stop_it(signal: &str) {
    let desk = Desk::new().with("a.bgl", RULES);
    let mut child = desk.command("serve a.bgl --port 0").stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let greeting: Vec<_> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
    let had_log = desk.has_file("ruleplay.db-wal");
    send(signal, &child);
    assert!(child.wait().unwrap().success());
    assert!(greeting[0].starts_with("Open     http://127.0.0.1:"), "{greeting:?}");
    assert!(greeting[2].contains("a.bgl, and the bundled ones"), "{greeting:?}");
    assert!(had_log && desk.has_file("ruleplay.db") && !desk.has_file("ruleplay.db-wal"));
}

#[test]
fn a_challenge_that_is_cut_short_leaves_the_hill_alone() {
    let desk = Desk::new();
    desk.run("tournament miser --hill hill.json --games 1,000,000").exits(0);
    let before = desk.read("hill.json");
    let mut terminal = Terminal::start(&desk, "tournament staircase --hill hill.json");
    terminal.shows("Ctrl-C stops").signal("INT").exits(0).shows("interrupted after");
    assert_eq!(desk.read("hill.json"), before);
}

#[test]
fn breeding_that_is_cut_short_keeps_a_legal_deck() {
    let desk = Desk::new();
    let line = "evolve miser --generations 1,000,000 --population 2 --games 2 --seats random";
    let mut terminal = Terminal::start(&desk, line);
    terminal.shows("Ctrl-C keeps").signal("INT").exits(0).shows("interrupted after");
    desk.run("check evolved.fw").exits(0);
}
