//! Ctrl-C.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{Desk, Ran};

/// Faults now and then. The news of the first fault shows that the job has begun.
const RULES: &str = "GAME A PLAYERS 1 RULES {
  SELECT NUMBER AS n IN 0 TO 9  x = 1 / n  IF n == 1 { WIN }
}";

fn interrupt(desk: &Desk, line: &str) -> Ran {
    let mut command = desk.command(line);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut messages, mut stderr) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    messages.read_line(&mut stderr).unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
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
