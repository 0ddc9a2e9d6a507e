//! `solve` beside a plain breadth-first search, on every level of `cases/baba-solve.jsonl`,
//! or on those whose line numbers are given.
//!
//! Each search runs in a process of its own, so that it starts with a fresh heap and its peak
//! memory is the system's figure. That figure is only known on Linux.

#[path = "../tests/baba/plain.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod plain;

use std::process::Command;
use std::time::Instant;

use ruleplay_baba::simple::Level;
use ruleplay_core::{Goal, SeatResult, Source};
use ruleplay_search::puzzle::{self, Limits, Verdict};
use serde_json::{Value, json};

const CASES: &str = include_str!("../../../cases/baba-solve.jsonl");

/// Smaller cases are checked but not listed: they take too little time to measure.
const LARGE: u64 = 200_000;

/// The thread count that stands for the plain search.
const PLAIN: usize = 0;

fn main() {
    let cases: Vec<Value> = CASES.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, flag, case, threads] = &arguments[..]
        && flag == "--search"
    {
        let case = &cases[case.parse::<usize>().unwrap()];
        return println!("{}", search(case, threads.parse().unwrap()));
    }

    println!("case  length   states  plain s  1 thread  2 threads  bytes a state  (plain)");
    let (mut seconds, mut signature) = ([0.0; 3], 0);
    let mut chosen: Vec<usize> = arguments.iter().filter_map(|word| word.parse().ok()).collect();
    if chosen.is_empty() {
        chosen.extend(1..=cases.len());
    }
    for (index, case) in chosen.iter().map(|number| (number - 1, &cases[number - 1])) {
        // The short searches run before the long one and after it, since a machine's speed drifts.
        let runs = [1, 2, PLAIN, 2, 1].map(|threads| search_apart(index, threads));
        let states = runs[2]["states"].as_u64().unwrap();
        for run in &runs {
            assert_eq!(run["length"], case["shortest"], "case {}", index + 1);
            assert_eq!(run["states"], states, "case {}", index + 1);
        }
        signature += states;
        if case["plain_states"].as_u64().unwrap() > LARGE {
            let times = runs.each_ref().map(|run| run["seconds"].as_f64().unwrap());
            let (plain, one, two) =
                (times[2], times[0].midpoint(times[4]), times[1].midpoint(times[3]));
            seconds = [seconds[0] + plain, seconds[1] + one, seconds[2] + two];
            let bytes = runs.map(|run| run["peak"].as_f64().unwrap_or(f64::NAN) / states as f64);
            println!(
                "{:4} {:>7} {states:8} {plain:8.2} {:8.1}x {:9.1}x {:14.1} {:8.0}",
                index + 1,
                case["shortest"].as_u64().map_or("none".to_owned(), |length| length.to_string()),
                plain / one,
                plain / two,
                bytes[0].max(bytes[1]),
                bytes[2],
            );
        }
    }
    let [plain, one, two] = seconds;
    println!("{:21} {plain:8.2} {:8.1}x {:9.1}x", "all of these", plain / one, plain / two);
    println!("All {} lengths are right. Signature: {signature} states.", chosen.len());
}

fn search_apart(case: usize, threads: usize) -> Value {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--search", &case.to_string(), &threads.to_string()]).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

fn search(case: &Value, threads: usize) -> Value {
    let rows: Vec<String> = serde_json::from_value(case["level"].clone()).unwrap();
    let began = Instant::now();
    let (length, states) = if threads == PLAIN {
        let is_won = |game: &plain::Plain| game.standing == plain::Standing::Won;
        let (line, states) = plain::search(&plain::Plain::new(&rows), is_won);
        (line.map(|line| line.len()), states as u64)
    } else {
        let level = Level::read(&Source::new("case", rows.join("\n"))).0.unwrap();
        let limits = Limits { threads, memory: 1 << 30, time: None };
        let report = puzzle::solve(&level, &Goal::any(SeatResult::Win), limits, |_| true).unwrap();
        match report.verdict {
            Verdict::Solved(line) => (Some(line.len()), report.progress.states),
            Verdict::Exhausted => (None, report.progress.states),
            other => panic!("the search did not finish: {other:?}"),
        }
    };
    let seconds = began.elapsed().as_secs_f64();
    json!({ "length": length, "states": states, "seconds": seconds, "peak": peak_bytes() })
}

/// The most memory that this process has held, its code and stacks included.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}
