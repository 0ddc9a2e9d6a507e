//! What a search came to.

use ruleplay_catalog::numbers::{Number, rewritten};
use ruleplay_core::{SHEET_COPY, SheetCell, Source};
use ruleplay_lab::strengths::Measure;
use serde::Serialize;
use serde_json::{Map, Value};

use super::dials::Dial;
use super::goals::{Figure, Goal};
use crate::Unit;

#[derive(Debug, Serialize)]
pub struct Balance {
    pub seed: u64,
    /// Each number that could change, with the value that it should have.
    pub settings: Map<String, Value>,
    pub changes: Vec<Change>,
    pub met: bool,
    pub goals: Vec<Showing>,
    pub trials: usize,
    /// Whether the figures after are of fresh games, by a bot that learned the new rules from nothing.
    pub confirmed: bool,
    pub interrupted: bool,
    /// Of the rules' text, in the unified format.
    pub diff: String,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub name: String,
    pub from: i32,
    pub to: i32,
    pub line: Option<u32>,
    /// Where to change it, if it is from a spreadsheet. It then has no `line`.
    pub cell: Option<SheetCell>,
    #[serde(skip)]
    number: Option<Number>,
}

#[derive(Debug, Serialize)]
pub struct Showing {
    pub title: String,
    pub card: Option<String>,
    pub unit: Unit,
    /// An open end is `null`.
    pub wanted: [f64; 2],
    pub before: f64,
    pub after: f64,
    /// Of `after`.
    pub interval: (f64, f64),
    pub met: bool,
}

impl Change {
    pub(super) fn of(dial: &Dial, to: i32) -> Option<Change> {
        let (line, number) = (dial.number.as_ref().map(|it| it.line), dial.number.clone());
        (to != dial.current).then(|| Change {
            name: dial.name.clone(),
            from: dial.current,
            to,
            line,
            cell: None,
            number,
        })
    }
}

impl Showing {
    /// Of the cards that nobody asked about, and of broken games, only what is or was wrong is shown.
    pub(super) fn of(
        goal: &Goal,
        [before, after]: [&Measure; 2],
        is_tuned: bool,
    ) -> Option<Showing> {
        let card = if let Figure::Card(name) = &goal.figure { Some(name.clone()) } else { None };
        let is_aside = (card.is_some() && !is_tuned) || goal.figure == Figure::Unfinished;
        (!is_aside || !goal.is_met(before) || !goal.is_met(after)).then(|| Showing {
            title: goal.title.clone(),
            card,
            unit: goal.unit,
            wanted: goal.limit,
            before: goal.read(before).value,
            after: goal.read(after).value,
            interval: goal.read(after).interval(),
            met: goal.is_met(after),
        })
    }
}

impl Balance {
    /// The rules that were balanced, as they should be.
    pub fn applied_to(&self, text: &str) -> String {
        let changes = self.changes.iter().filter_map(|it| Some((it.number.as_ref()?, it.to)));
        rewritten(text, &Vec::from_iter(changes))
    }

    /// Says where in the rules, or in their sheets, each change belongs.
    pub(super) fn locate_in(&mut self, rules: &Source) {
        for change in &mut self.changes {
            change.cell = change.line.and_then(|line| rules.cell_of(line));
            change.line = change.line.filter(|_| change.cell.is_none());
        }
        let own = rules.text().split(SHEET_COPY).next().unwrap_or_default();
        self.diff = self.diff_of(rules.name(), own);
    }

    /// No line comes or goes, so each that differs is a hunk.
    fn diff_of(&self, name: &str, text: &str) -> String {
        let new = self.applied_to(text);
        let lines = (1..).zip(text.lines().zip(new.lines())).filter(|(_, (old, new))| old != new);
        let hunks: String =
            lines.map(|(at, (old, new))| format!("@@ -{at} +{at} @@\n-{old}\n+{new}\n")).collect();
        if hunks.is_empty() { hunks } else { format!("--- {name}\n+++ {name}\n{hunks}") }
    }
}
