//! One sentence of a report.

use serde::Serialize;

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
    pub(super) fn new(level: Level, kind: &'static str, text: String) -> Finding {
        Finding { level, kind, text, line: None }
    }
}

/// Of one kind, so many are given a sentence each.
pub(super) const MOST_OF_A_KIND: usize = 8;
