//! One sentence of a report.

use ruleplay_core::{SeatSet, SheetCell};
use serde::Serialize;

use crate::report::usage::Usage;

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
    /// Where that line came from, if from a spreadsheet.
    pub cell: Option<SheetCell>,
    /// The card that it is about, as the rules name it.
    pub name: Option<String>,
    /// What to try.
    pub advice: Option<String>,
    /// It shows a game in which this happens.
    pub command: Option<String>,
}

impl Finding {
    pub(super) fn new(level: Level, kind: &'static str, text: String) -> Finding {
        Finding {
            level,
            kind,
            text,
            line: None,
            cell: None,
            name: None,
            advice: None,
            command: None,
        }
    }

    pub(super) fn advising(self, advice: impl Into<String>) -> Finding {
        Finding { advice: Some(advice.into()), ..self }
    }

    /// Where the designer would make the change.
    pub fn place(&self) -> Option<String> {
        let line = self.line.map(|line| format!("Line {line}"));
        self.cell.as_ref().map(ToString::to_string).or(line)
    }

    /// Whether it calls for a change to the rules.
    pub fn is_flaw(&self) -> bool {
        self.level != Level::Note && self.kind != "interrupted"
    }
}

/// Of one kind, so many are given a sentence each.
pub(super) const MOST_OF_A_KIND: usize = 8;

/// The watched games, of which a finding may show one.
pub(super) struct Evidence<'a> {
    pub usage: &'a Usage,
    /// The command that draws the game of an index.
    pub film: &'a dyn Fn(u64) -> String,
}

impl Evidence<'_> {
    pub fn game_where(&self, has_winners: impl Fn(SeatSet) -> bool) -> Option<String> {
        self.usage.kept.iter().find(|(_, game)| has_winners(game.0)).map(|it| (self.film)(*it.0))
    }

    /// One in which only a winner had one of these choices, or else in which a loser did.
    pub fn game_with(&self, choices: &[usize], has_won: bool) -> Option<String> {
        let first = |way: usize| {
            choices.iter().filter_map(|&it| self.usage.choices.get(it)?.examples[way]).min()
        };
        first(usize::from(!has_won)).or_else(|| first(2)).map(self.film)
    }
}
