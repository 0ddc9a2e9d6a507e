//! One search of one puzzle, and its JSON.

use std::time::{Duration, Instant};

use ruleplay_core::{Diagnostic, FullGame, Goal, Match};
use ruleplay_search::puzzle::{self, Limits, Progress, Stop};
use serde_json::{Value, json};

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
        let solution = found.verdict.solution().map(|moves| start.name_line(moves));
        let moves = solution.as_ref().map(|names| start.game().join_moves(names));
        Attempt { found, solution, moves, elapsed, limits }
    }

    pub fn status(&self) -> &'static str {
        self.found.verdict.status()
    }

    pub fn to_json(&self) -> Value {
        let (progress, is_optimal) = (self.found.progress, self.found.is_optimal);
        let stopped = self.found.verdict.stop().map(Stop::as_str);
        let is_open = stopped.is_some() || (self.solution.is_some() && !is_optimal);
        json!({
            "status": self.status(),
            "moves": self.moves,
            "length": self.solution.as_ref().map(Vec::len),
            "optimal": is_optimal,
            "states": progress.states,
            "stopped": stopped,
            "depth": is_open.then_some(progress.depth),
            "seconds": self.elapsed.as_secs_f64(),
            "memory": progress.memory,
            "threads": self.limits.threads,
        })
    }
}
