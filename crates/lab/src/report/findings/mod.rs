//! What the figures say, in plain sentences.
//!
//! A sentence gives a share with its 95% interval. A claim needs more: it must hold at the far end
//! of an interval that is widened for the number of things that were compared, so that a fair game
//! with many cards does not raise an alarm by luck.

mod balance;
mod cards;
mod finding;
mod parts;
mod problems;
mod skill;

use super::studies::Studies;
use super::usage::Usage;
use finding::Evidence;
pub use finding::{Finding, Level};

/// Within a level, those that matter most come first.
pub(super) fn of(studies: &Studies, usage: &Usage, film: &dyn Fn(u64) -> String) -> Vec<Finding> {
    let (mut findings, evidence) = (problems::all(studies), &Evidence { usage, film });
    findings.extend(balance::first_turn(studies));
    findings.extend(balance::best_play(studies));
    findings.extend(balance::puzzle(studies));
    findings.extend(cards::strengths(studies, evidence));
    findings.extend(balance::seats(studies, evidence));
    findings.extend(cards::pairs(studies, evidence));
    findings.extend(cards::strategies(studies, evidence));
    findings.extend(balance::draws(studies, evidence));
    findings.extend(skill::skill(studies));
    findings.extend(parts::dead_rules(studies));
    findings.extend(parts::unused(studies));
    findings.extend(skill::length(studies));
    findings.extend(skill::leads(studies));
    if studies.interrupted {
        let text = "The report was interrupted, so it rests on fewer games and lacks some parts.";
        findings.insert(0, Finding::new(Level::Warning, "interrupted", text.to_owned()));
    }
    for finding in &mut findings {
        let line = finding.line.zip(studies.subject.source.as_ref());
        finding.cell = line.and_then(|(line, source)| source.cell_of(line));
    }
    findings.sort_by_key(|finding| finding.level);
    findings
}
