//! Games that do not end properly, in any kind of play.

use super::finding::{Finding, Level};
use crate::report::studies::Studies;
use crate::report::subject::Subject;
use crate::words::{counted, number};
use crate::{Trouble, idle_in_words};

pub(super) fn all(studies: &Studies) -> Vec<Finding> {
    let (mut findings, mut told) = (Vec::new(), Vec::new());
    for subject @ Subject { test, .. } in studies.subjects() {
        for (problem, command) in test.problems.iter().zip(&subject.commands) {
            if problem.trouble == Trouble::Capped || told.contains(&problem.site) {
                continue;
            }
            told.push(problem.site);
            let verb = if problem.trouble == Trouble::Fault { "faulted" } else { "got stuck" };
            let place =
                problem.site.line.map(|line| format!(" at line {line}")).unwrap_or_default();
            let text = format!(
                "In {}, {} of {} {verb}{place}: {}.",
                subject.play(),
                number(problem.games),
                counted(test.games, "game"),
                problem.message(subject.plan.cap),
            );
            let finding = Finding::new(Level::Alarm, problem.trouble.as_str(), text);
            findings.push(Finding {
                line: problem.site.line,
                command: Some(command.clone()),
                ..finding
            });
        }
    }
    findings.extend(studies.idle().map(|test| {
        let text = format!("Not everyone plays: {}.", idle_in_words(&test.idle, test.games));
        Finding::new(Level::Alarm, "idle", text)
    }));
    let subjects = studies.subjects().filter_map(|it| capped(studies, it));
    findings.extend(subjects.min_by_key(|it| it.level));
    findings
}

fn capped(studies: &Studies, subject: &Subject) -> Option<Finding> {
    let test = &subject.test;
    let at = test.problems.iter().position(|it| it.trouble == Trouble::Capped)?;
    let (capped, cap) =
        (test.share(test.counts.capped), counted(subject.plan.cap.into(), "decision"));
    // Nobody expects a bot to finish a puzzle.
    let is_won =
        studies.puzzle.is_some() || studies.subjects().any(|it| it.test.counts.decided > 0);
    let is_puzzle = subject.has_one_side() && !subject.facts.chance && is_won;
    let skill_ends_it = studies.subjects().any(|it| it.is_skilled() && it.test.counts.capped == 0);
    let (level, lead) = match capped.interval().0 {
        _ if is_puzzle => (Level::Note, "Play can wander"),
        _ if skill_ends_it => (Level::Warning, "Aimless play may never end"),
        0.01.. => (Level::Alarm, "The game may never end"),
        _ => (Level::Warning, "A few games may never end"),
    };
    let text = format!(
        "{lead}: {} of games were still going after {cap}, in {}.",
        capped.in_words(),
        subject.play()
    );
    let (line, command) = (test.problems[at].site.line, Some(subject.commands[at].clone()));
    Some(Finding { line, command, ..Finding::new(level, "capped", text) })
}
