//! `solve` for a game with chance or secrets: the search, and its answer.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use console::style;
use ruleplay_core::{Diagnostic, FullGame, printable};
use ruleplay_lab::Watcher;
use ruleplay_search::equilibrium::{self, Equilibrium, Method, Payoff, Question, Row, Unsolved};
use ruleplay_search::puzzle::Stop;
use ruleplay_search::threads::run_in_pool;
use serde_json::{Map, Value, json};

use crate::budget::why_it_stopped;
use crate::output::fitted;
use crate::progress::Progress;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, number, time};

const ROWS_AS_TEXT: usize = 24;
const ROWS_AS_JSON: usize = 10_000;
/// A move with less of a chance is left out of the text.
const NEGLIGIBLE: f64 = 0.005;
pub const INSTEAD: &str = "`playtest --seats skilled` shows how it goes between good players";

pub struct Answer<'a, G> {
    game: &'a G,
    question: Question,
    pub found: Result<Equilibrium, Option<Stop>>,
    states: u64,
    elapsed: Duration,
}

impl<'a, G: FullGame> Answer<'a, G> {
    /// With a progress line. Faulty rules get no answer.
    pub fn find(game: &'a G, question: Question) -> Result<Answer<'a, G>, Diagnostic> {
        let (mut progress, started) = (Progress::start(0, "{spinner} {wide_msg}"), Instant::now());
        let (latest, is_wanted) =
            (Mutex::new(equilibrium::Progress::default()), AtomicBool::new(true));
        let now = || *latest.lock().expect("nothing panics with the lock");
        let work = || {
            let found = equilibrium::solve(game, question, &mut |now| {
                *latest.lock().expect("nothing panics with the lock") = now;
                is_wanted.load(Relaxed)
            });
            (found, started.elapsed())
        };
        let tick = || {
            let open = now()
                .exploitability
                .map(|it| format!(", exploitable by {it:.5}"))
                .unwrap_or_default();
            let (states, seconds) =
                (counted(now().states, "situation"), started.elapsed().as_secs());
            progress.describe(format!("{states}{open}, {seconds} s; Ctrl-C stops"));
            is_wanted.store(!progress.wants_to_stop(), Relaxed);
        };
        let (found, elapsed) =
            run_in_pool(question.limits.threads, work, tick).map_err(|error| {
                Diagnostic::error(None, format!("the system would not start the threads: {error}"))
            })?;
        let found = match found {
            Ok(found) => Ok(found),
            Err(Unsolved::TooLarge) => Err(None),
            Err(Unsolved::Stopped(stop)) => Err(Some(stop)),
            Err(Unsolved::Fault(why)) => {
                let line = why.as_ref().and_then(|it| Some(game.source()?.line(it.span?.start)));
                let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
                let why = why.map(|it| format!(": {}", it.message)).unwrap_or_default();
                let message = format!(
                    "cannot solve `{}`: its rules can fault{place}{why}",
                    game.facts().name
                );
                return Err(Diagnostic::error(None, message)
                    .hint("`playtest` looks for a game that shows it"));
            }
        };
        let states = found.as_ref().map_or(now().states, |it| it.lines.situations() as u64);
        Ok(Answer { game, question, found, states, elapsed })
    }

    pub fn to_json(&self) -> Value {
        let found = self.found.as_ref().ok();
        let stop = self.found.as_ref().map_or_else(
            |stop| Some(stop.map_or("size", Stop::as_str)),
            |it| it.stop.map(Stop::as_str),
        );
        let row = |Row { seat, seen, moves, reach }| {
            let moves = Map::from_iter(
                moves.into_iter().map(|(name, chance)| (name, rounded(chance).into())),
            );
            json!({ "seat": seat, "seen": seen, "moves": moves, "reach": rounded(reach) })
        };
        json!({
            "status": if stop.is_none() { "solved" } else { "unknown" },
            "stopped": stop,
            "method": found.map(|it| it.method.as_str()),
            "payoff": found.map(|it| it.payoff.as_str()),
            "expected": found.map(|it| &it.expected),
            "margin": found.and_then(|it| it.margin),
            "wins": found.map(|it| &it.wins),
            "exploitability": found.map(|it| it.exploitability),
            "iterations": found.map(|it| it.iterations),
            "states": self.states,
            "seconds": self.elapsed.as_secs_f64(),
            "seed": found.filter(|it| it.method == Method::SampledCfr).map(|_| self.question.seed),
            "strategy": found.map(|it| Value::from_iter(it.lines.rows(self.game, ROWS_AS_JSON).into_iter().map(row))),
        })
    }

    pub fn to_text(&self) -> String {
        let effort = format!("{} in {}", counted(self.states, "situation"), time(self.elapsed));
        let found = match &self.found {
            Ok(found) => found,
            Err(stop) => {
                let why = stop.map_or("The game is too large to solve.".to_owned(), |it| {
                    why_it_stopped(it, self.question.limits)
                });
                return format!(
                    "{}\n{why}\n{INSTEAD}.\n\n{}\n",
                    style("Unknown.").bold(),
                    style(effort).dim()
                );
            }
        };
        let headline = match (found.method, found.stop) {
            (Method::ValueIteration, _) => "Solved: the exact value under best play.",
            (Method::Cfr, None) => {
                "Solved: an equilibrium, from which no player gains by straying alone."
            }
            (Method::Cfr, Some(_)) => "Stopped short of an equilibrium.",
            (Method::SampledCfr, _) => {
                "Near an equilibrium, from samples: the game is too large to go through."
            }
        };
        let mut text = format!("{}\n\n{}", style(headline).bold(), values(found));
        let unit = if found.payoff == Payoff::Results {
            ", where a win is 1 and a loss -1"
        } else {
            " points"
        };
        text += &match found.method {
            Method::ValueIteration => String::new(),
            Method::Cfr => format!(
                "\nExploitability: the best answer to this strategy gains {:.6}{unit}.\n",
                found.exploitability
            ),
            Method::SampledCfr => format!(
                "\nExploitability: an answer that was found to it gains {:.4}{unit}.\nA better one may gain more; `--time` samples for longer.\n",
                found.exploitability
            ),
        };
        format!("{text}{}\n{}\n", self.strategy(found), style(effort).dim())
    }

    fn strategy(&self, found: &Equilibrium) -> String {
        let rows = found.lines.rows(self.game, ROWS_AS_TEXT + 1);
        let has_more = rows.len() > ROWS_AS_TEXT;
        let rows = if has_more { found.lines.rows(self.game, ROWS_AS_TEXT) } else { rows };
        let mut text = String::new();
        for of_seat in rows.chunk_by(|a, b| a.seat == b.seat) {
            // What is the same in all of a seat's rows tells none from another.
            let is_telling = |at: usize, line: &String| {
                of_seat.len() == 1 || of_seat.iter().any(|it| it.seen.get(at) != Some(line))
            };
            let mut table = TextTable::new(&[("Plays", Left), ("", Left)]);
            for row in of_seat {
                let seen = row.seen.iter().enumerate().filter(|(at, line)| is_telling(*at, line));
                let seen = Vec::from_iter(seen.map(|it| it.1.trim_end_matches('.'))).join("; ");
                table.row([moves_in_words(row), seen].map(|it| printable(&it).into_owned()));
            }
            let by = if self.game.facts().hidden_information {
                "what they have seen"
            } else {
                "position"
            };
            let heading = format!("Player {}, by {by}", of_seat[0].seat + 1);
            let lines: String =
                table.draw().lines().skip(1).map(|line| format!("  {line}\n")).collect();
            text += &format!("\n{}\n{}", style(heading).bold(), fitted(&lines));
        }
        if has_more {
            let note = format!(
                "These are the {ROWS_AS_TEXT} commonest; `--json` lists up to {}.",
                number(ROWS_AS_JSON as u64)
            );
            text += &format!("{}\n", style(note).dim());
        }
        text
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

fn values(found: &Equilibrium) -> String {
    let has_wins = found.wins.iter().any(|&it| it > 0.0) || found.payoff == Payoff::Results;
    let mean = if found.payoff == Payoff::Results { "Wins less losses" } else { "Mean score" };
    let mut table =
        TextTable::new(&[("", Left), (mean, Right), (if has_wins { "Wins" } else { "" }, Right)]);
    for (seat, (expected, wins)) in found.expected.iter().zip(&found.wins).enumerate() {
        let expected = found.margin.map_or_else(
            || format!("{expected:.4}"),
            |margin| format!("{expected:.3} ± {margin:.3}"),
        );
        table.row(
            [format!("Player {}", seat + 1), expected]
                .into_iter()
                .chain(has_wins.then(|| format!("{:.2}%", 100.0 * wins))),
        );
    }
    table.draw()
}

/// `bet 33%, check 67%`, or just `fold`
fn moves_in_words(row: &Row) -> String {
    let likely: Vec<_> = row.moves.iter().filter(|it| it.1 >= NEGLIGIBLE).collect();
    match &likely[..] {
        [] => "any move".to_owned(),
        [only] => only.0.clone(),
        _ => Vec::from_iter(
            likely.iter().map(|(name, chance)| format!("{name} {:.0}%", 100.0 * chance)),
        )
        .join(", "),
    }
}
