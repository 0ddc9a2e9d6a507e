//! What the figures say, in plain sentences.
//!
//! A sentence gives a share with its 95% interval. A claim needs more: it must hold at the far end
//! of an interval that is widened for the number of things that were compared, so that a fair game
//! with many cards does not raise an alarm by luck.

mod balance;
mod parts;
mod skill;

use serde::Serialize;

use super::Report;
use crate::words::counted;
use crate::{Trouble, idle_in_words};

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The game is broken.
    Alarm,
    /// Likely not what was meant.
    Warning,
    Note,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Level::Alarm => "alarm",
            Level::Warning => "warning",
            Level::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub level: Level,
    /// A documented code.
    pub kind: &'static str,
    /// It may hold any text from the rules.
    pub text: String,
    pub line: Option<u32>,
}

impl Finding {
    fn new(level: Level, kind: &'static str, text: String) -> Finding {
        Finding { level, kind, text, line: None }
    }
}

/// Of one kind, so many are given a sentence each.
const MOST_OF_A_KIND: usize = 8;

pub(super) fn of(report: &Report) -> Vec<Finding> {
    let mut findings = problems(report);
    findings.extend(parts::winning_choices(report));
    findings.extend(balance::first_turn(report));
    findings.extend(balance::best_play(report));
    findings.extend(parts::dead_rules(report));
    findings.extend(balance::seats(report));
    findings.extend(balance::draws(report));
    findings.extend(skill::skill(report));
    findings.extend(parts::unused(report));
    findings.extend(skill::leads(report));
    if report.interrupted {
        let text = "The report was interrupted, so it rests on fewer games and lacks some parts.";
        findings.insert(0, Finding::new(Level::Warning, "interrupted", text.to_owned()));
    }
    findings.sort_by_key(|finding| finding.level);
    findings
}

fn problems(report: &Report) -> Vec<Finding> {
    let (subject, test) = (&report.subject, &report.subject.test);
    let mut findings = Vec::new();
    for problem in test.problems.iter().filter(|it| it.trouble != Trouble::Capped) {
        let verb = if problem.trouble == Trouble::Fault { "faulted" } else { "got stuck" };
        let place = problem.site.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let text = format!(
            "{} of {} {verb}{place}: {}.",
            crate::words::number(problem.games),
            counted(test.games, "game"),
            subject.message(problem.trouble, &problem.example),
        );
        findings.push(Finding {
            line: problem.site.line,
            ..Finding::new(Level::Alarm, problem.trouble.as_str(), text)
        });
    }
    if !test.idle.is_empty() {
        let text = format!("Not everyone plays: {}.", idle_in_words(&test.idle, test.games));
        findings.push(Finding::new(Level::Alarm, "idle", text));
    }
    if let Some(commonest) = test.problems.iter().find(|it| it.trouble == Trouble::Capped) {
        let (capped, cap) =
            (test.share(test.counts.capped), counted(subject.cap.into(), "decision"));
        // Nobody expects random moves to finish a puzzle.
        let is_puzzle = subject.has_one_side() && !subject.facts.chance && test.counts.decided > 0;
        let (level, lead) = match capped.interval().0 {
            _ if is_puzzle => (Level::Note, "Play can wander"),
            0.01.. => (Level::Alarm, "The game may never end"),
            _ => (Level::Warning, "A few games may never end"),
        };
        let text = format!("{lead}: {} of games were still going after {cap}.", capped.in_words());
        findings.push(Finding { line: commonest.site.line, ..Finding::new(level, "capped", text) });
    }
    findings
}
