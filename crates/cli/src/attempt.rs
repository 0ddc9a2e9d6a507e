//! One search of one puzzle, and its JSON.

use std::time::{Duration, Instant};

use ruleplay_core::{Diagnostic, FullGame, Goal, Match};
use ruleplay_search::puzzle::{self, Limits, Progress, Verdict};
use serde_json::{Map, Value, json};

pub struct Attempt {
    pub found: puzzle::PuzzleResult,
    /// The names of its moves.
    pub solution: Option<Vec<String>>,
    /// Those as a string for `--moves`.
    pub moves: Option<String>,
    pub elapsed: Duration,
    pub limits: Limits,
}

impl Attempt {
    pub fn at<G: FullGame>(
        game: &G,
        goal: &Goal,
        limits: Limits,
        stops_at_first: bool,
        watch: impl FnMut(Progress) -> bool,
    ) -> Result<Attempt, Diagnostic> {
        let (started, start) = (Instant::now(), Match::new(game, 0));
        let solve = if stops_at_first { puzzle::solve_any } else { puzzle::solve_from };
        let found = solve(game, start.state().clone(), goal, limits, watch).map_err(|error| {
            Diagnostic::error(None, format!("cannot solve `{}`: {error}", game.facts().name))
        })?;
        Ok(Attempt::after(&start, found, started.elapsed(), limits))
    }

    /// What a search found from `start`.
    pub fn after<G: FullGame>(
        start: &Match<&G>,
        found: puzzle::PuzzleResult,
        elapsed: Duration,
        limits: Limits,
    ) -> Attempt {
        let solution = match &found.verdict {
            Verdict::Solved(moves) => Some(start.name_line(moves)),
            _ => None,
        };
        let moves = solution.as_ref().map(|names| start.game().join_moves(names));
        Attempt { found, solution, moves, elapsed, limits }
    }

    pub fn status(&self) -> &'static str {
        self.found.verdict.status()
    }

    pub fn to_json(&self) -> Map<String, Value> {
        let (progress, is_optimal) = (self.found.progress, self.found.is_optimal);
        let stopped = match self.found.verdict {
            Verdict::Unknown(stop) => Some(stop.as_str()),
            _ => None,
        };
        let is_open = stopped.is_some() || (self.solution.is_some() && !is_optimal);
        let entries = [
            ("status", json!(self.status())),
            ("moves", json!(self.moves)),
            ("length", json!(self.solution.as_ref().map(Vec::len))),
            ("optimal", json!(is_optimal)),
            ("states", json!(progress.states)),
            ("stopped", json!(stopped)),
            ("depth", json!(is_open.then_some(progress.depth))),
            ("seconds", json!(self.elapsed.as_secs_f64())),
            ("memory", json!(progress.memory)),
            ("threads", json!(self.limits.threads)),
        ];
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
