//! `ruleplay solve`, for all the levels of a set. Each gets one thread.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use ruleplay_baba::keke::{Entry, Level};
use ruleplay_catalog::Messages;
use ruleplay_catalog::keke::{read_levels, stored_length};
use ruleplay_core::{Goal, Source, printable};
use ruleplay_lab::Watcher;
use ruleplay_search::puzzle::{Limits, Verdict};
use serde_json::{Value, json};

use crate::attempt::Attempt;
use crate::failure::Failure;
use crate::output::{Output, merged};
use crate::progress::Progress;
use crate::signals::is_interrupted;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, number, shorten, time};

/// A set must end, so each level has a limit even if none is given.
const USUAL_TIME: Duration = Duration::from_secs(10);
const LONGEST_NAME: usize = 24;

pub struct Job<'a> {
    pub source: &'a Source,
    pub entries: &'a [Entry],
    pub goal: &'a dyn Fn(&Level) -> Result<Goal, ruleplay_core::Diagnostic>,
    pub limits: Limits,
    pub stops_at_first: bool,
}

struct Row<'a> {
    entry: &'a Entry,
    attempt: Attempt,
    /// Of the stored solution, if that wins.
    stored: Option<usize>,
}

pub fn solve(job: &Job, output: Output) -> Result<(), Failure> {
    let mut messages = Messages::default();
    let levels = read_levels(job.entries, job.source, &mut messages);
    let levels = levels.ok_or(Failure::Refused(messages))?;
    let (goal, started) = ((job.goal)(&levels[0])?, Instant::now());
    let attempts = attempt_all(&levels, &goal, job.limits, job.stops_at_first)?;
    let rows = job.entries.iter().zip(&levels).zip(attempts);
    let rows: Vec<_> = rows
        .map(|((entry, level), attempt)| Row {
            entry,
            attempt,
            stored: stored_length(entry, level),
        })
        .collect();
    let elapsed = started.elapsed();
    output.result(|| to_json(&rows, elapsed), || to_text(&rows, elapsed))
}

fn attempt_all(
    levels: &[Level],
    goal: &Goal,
    limits: Limits,
    stops_at_first: bool,
) -> Result<Vec<Attempt>, Failure> {
    let threads = limits.threads.min(levels.len());
    let limits = Limits {
        threads: 1,
        memory: limits.memory / threads,
        time: limits.time.or(Some(USUAL_TIME)),
    };
    let mut progress =
        Progress::start(levels.len() as u64, "{bar:20} {pos} of {len} levels; Ctrl-C stops");
    let (next, (sender, finished)) = (&AtomicUsize::new(0), mpsc::channel());
    let mut attempts = Vec::new();
    std::thread::scope(|scope| {
        for sender in vec![sender; threads] {
            scope.spawn(move || {
                let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for at in places.take_while(|&at| at < levels.len()) {
                    let attempt = Attempt::at(&levels[at], goal, limits, stops_at_first, |_| {
                        !is_interrupted()
                    });
                    sender.send((at, attempt)).ok();
                }
            });
        }
        for attempt in finished {
            attempts.push(attempt);
            progress.progress(attempts.len() as u64);
        }
    });
    attempts.sort_by_key(|&(at, _)| at);
    Ok(attempts.into_iter().map(|(_, attempt)| attempt).collect::<Result<_, _>>()?)
}

impl Row<'_> {
    fn length(&self) -> Option<usize> {
        self.attempt.solution.as_ref().map(Vec::len)
    }

    fn beats_stored(&self) -> bool {
        self.length().zip(self.stored).is_some_and(|(length, stored)| length < stored)
    }
}

/// Solved, proved shortest, and shorter than the stored solution.
fn totals(rows: &[Row]) -> [usize; 3] {
    let count = |wanted: fn(&Row) -> bool| rows.iter().filter(|row| wanted(row)).count();
    [
        count(|row| row.length().is_some()),
        count(|row| row.attempt.found.is_optimal),
        count(|row| row.beats_stored()),
    ]
}

/// An entry of `levels`.
pub fn level_to_json(entry: &Entry, attempt: &Attempt, stored: Option<usize>) -> Value {
    let own = json!({ "id": entry.id, "name": entry.name, "stored_length": stored });
    merged([own, attempt.to_json()])
}

fn to_json(rows: &[Row], elapsed: Duration) -> Value {
    let [solved, proved, shorter] = totals(rows);
    json!({
        "levels": rows.iter().map(|row| level_to_json(row.entry, &row.attempt, row.stored)).collect::<Vec<_>>(),
        "solved": solved,
        "proved_shortest": proved,
        "shorter_than_stored": shorter,
        "seconds": elapsed.as_secs_f64(),
    })
}

fn to_text(rows: &[Row], elapsed: Duration) -> String {
    let mut table = TextTable::new(&[
        ("Level", Left),
        ("", Left),
        ("Answer", Left),
        ("Moves", Right),
        ("Stored", Right),
        ("Time", Right),
        ("", Left),
    ]);
    for row in rows {
        let answer = match row.attempt.found.verdict {
            Verdict::Solved(_) if row.attempt.found.is_optimal => "shortest",
            _ => row.attempt.status(),
        };
        let text = |text: &str| printable(&shorten(text, LONGEST_NAME)).replace(['\n', '\t'], " ");
        let [length, stored] =
            [row.length(), row.stored].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        table.row([
            text(&row.entry.id_text()),
            text(row.entry.name.as_deref().unwrap_or_default()),
            answer.to_owned(),
            length,
            stored,
            time(row.attempt.elapsed),
            row.attempt.moves.clone().unwrap_or_default(),
        ]);
    }
    let [solved, proved, shorter] = totals(rows).map(|count| number(count as u64));
    format!(
        "{}\nSolved {solved} of {} in {}: {proved} proved shortest, {shorter} shorter than the stored solution.\n",
        table.draw(),
        counted(rows.len() as u64, "level"),
        time(elapsed)
    )
}
