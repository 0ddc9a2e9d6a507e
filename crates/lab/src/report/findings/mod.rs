//! What the figures say, in plain sentences.
//!
//! A sentence gives a share with its 95% interval. A claim needs more: it must hold at the far end
//! of an interval that is widened for the number of things that were compared, so that a fair game
//! with many cards does not raise an alarm by luck.

mod balance;
mod finding;
mod parts;
mod skill;

use super::studies::Studies;
use crate::words::counted;
use crate::{Trouble, idle_in_words};
pub use finding::{Finding, Level};

pub(super) fn of(studies: &Studies) -> Vec<Finding> {
    let mut findings = problems(studies);
    findings.extend(parts::winning_choices(studies));
    findings.extend(balance::first_turn(studies));
    findings.extend(balance::best_play(studies));
    findings.extend(parts::dead_rules(studies));
    findings.extend(balance::seats(studies));
    findings.extend(balance::draws(studies));
    findings.extend(skill::skill(studies));
    findings.extend(parts::unused(studies));
    findings.extend(skill::leads(studies));
    if studies.interrupted {
        let text = "The report was interrupted, so it rests on fewer games and lacks some parts.";
        findings.insert(0, Finding::new(Level::Warning, "interrupted", text.to_owned()));
    }
    findings.sort_by_key(|finding| finding.level);
    findings
}

fn problems(studies: &Studies) -> Vec<Finding> {
    let (subject, test) = (&studies.subject, &studies.subject.test);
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
            (test.share(test.counts.capped), counted(subject.plan.cap.into(), "decision"));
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
