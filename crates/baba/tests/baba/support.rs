//! What the tests share.

use std::path::PathBuf;

use ruleplay_baba::simple::{Level, State};
use ruleplay_core::{Game, Goal, Match, Notation, Rng, SeatResult, Source};
use ruleplay_search::puzzle::{self, Limits, PuzzleResult, Verdict};
use serde_json::Value;

use crate::plain::Standing;

/// The sequences that the rules' description gives for the standard level.
pub const SEQUENCES: [(&str, Standing); 9] = [
    (">>>>", Standing::Ongoing),
    (">>^>>V", Standing::Won),
    ("<^<V", Standing::Lost),
    ("<^^^<<V^>>VV<<>>", Standing::Won),
    ("<^^^<<V^<<VV>><<^>><<", Standing::Won),
    ("<VVV<^<^>V>^^V<<<<^^^>^>>>>VVV<^>>>", Standing::Won),
    ("<^<<<<V>>>V>VV<<^^^>^<VV>>V<V<^^>^<V>>>>>>>V<^^^^>^<<<<<<<<<", Standing::Won),
    (
        "<^<<<<V>>^<<^^>>V^<<VV>>^><V><V><<<VVV>^^<^>>V>^^<^>VVV>VV<<^^^<^>V>^<^>><<V<<^>>>>>V<^<VV<<",
        Standing::Won,
    ),
    ("<^<<<<V>>^<<^^>>VV<V>V>>VV<<^V<<^>^^^<^>^>VV>V<V<V>^^>V>V>>>^^<<", Standing::Won),
];

pub fn project_path(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn project_file(path: &str) -> String {
    std::fs::read_to_string(project_path(path)).unwrap()
}

pub fn corpus_file(path: &str) -> String {
    let corpus = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    std::fs::read_to_string(PathBuf::from(corpus).join(path)).unwrap()
}

pub fn json_lines(path: &str) -> Vec<Value> {
    project_file(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn strings(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}

pub fn level(text: &str) -> Level {
    let (level, found) = Level::read(&Source::new("test.baba", text));
    level.unwrap_or_else(|| panic!("{found:?}"))
}

pub fn standard() -> Level {
    level(&project_file("levels/00-standard.baba"))
}

/// The last state, and how many moves were played before the game ended.
pub fn play(level: &Level, moves: &str) -> (State, usize) {
    let mut play = Match::new(level, 0);
    let played = play.apply_named(level.split_moves(moves));
    assert!(played.is_ok() || play.state().ending().is_some(), "{played:?}");
    (play.state().clone(), play.moves().len())
}

pub fn standing(level: &Level, state: &State) -> Standing {
    match level.results(state).map(|results| results.of(0)) {
        None => Standing::Ongoing,
        Some(SeatResult::Win) => Standing::Won,
        Some(_) => Standing::Lost,
    }
}

pub fn limits(threads: usize) -> Limits {
    Limits { threads, memory: 1 << 30, time: None }
}

pub fn solve(level: &Level, goal: &Goal, limits: Limits) -> PuzzleResult {
    puzzle::solve(level, goal, limits, |_| true).unwrap()
}

/// The solution of a search that must have finished.
pub fn solution(report: &PuzzleResult) -> Option<String> {
    match &report.verdict {
        Verdict::Solved(line) => {
            Some(line.iter().map(|mv| char::from(b"^V<>"[mv.0 as usize])).collect())
        }
        Verdict::Exhausted | Verdict::RuledOut(_) => None,
        Verdict::Unknown(stop) => panic!("the search stopped: {stop:?}"),
    }
}

pub fn pick(rng: &mut Rng, symbols: &str) -> u8 {
    symbols.as_bytes()[rng.below(symbols.len() as u32) as usize]
}

/// A grid of scattered things with rules written over them, most often one that makes a mover.
pub fn random_rows(rng: &mut Rng, width: usize, height: usize) -> Vec<String> {
    let percent_full = 10 + rng.below(45);
    let mut cell = |_| {
        let things = if rng.below(100) < percent_full { "BBFFRRWWbfrwiiypn" } else { "." };
        pick(rng, things)
    };
    let mut grid: Vec<u8> = (0..width * height).map(&mut cell).collect();
    for rule in (0..2 + rng.below(5)).rev() {
        let (x, y) = (rng.below(width as u32) as usize, rng.below(height as u32) as usize);
        let (step, fits) =
            if rng.below(2) == 0 { (1, x + 2 < width) } else { (width, y + 2 < height) };
        let complement = pick(rng, if rule == 0 { "y" } else { "bfrwyppnn" });
        for (index, word) in [pick(rng, "bfrw"), b'i', complement].into_iter().enumerate() {
            if fits {
                grid[y * width + x + index * step] = word;
            }
        }
    }
    grid.chunks(width).map(|row| String::from_utf8_lossy(row).into()).collect()
}

/// Other people's sequences on the standard level, each with whether it wins.
pub fn outside_sequences() -> Vec<(String, bool)> {
    let text = corpus_file("baba/sequences.json");
    let named: serde_json::Map<String, Value> = serde_json::from_str(&text).unwrap();
    assert!(!named.is_empty());
    let read = |case: &Value| (case["sequence"].as_str().unwrap().into(), case["outcome"] == true);
    named.values().map(read).collect()
}
