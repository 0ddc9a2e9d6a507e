//! Where the time of a BGL game goes, for `check --explain`.

use std::time::Duration;

use console::truncate_str;
use ruleplay_bgl::BglGame;
use ruleplay_bgl_native::{Line, NativeError, Timing};
use ruleplay_core::{Diagnostic, Source, printable};
use serde_json::{Value, json};

use crate::table::{Left, Right, TextTable};
use crate::words::number;

/// Enough for some thousands of samples.
const DURATION: Duration = Duration::from_millis(400);
/// A line that takes less is not worth rewriting.
const LEAST_SHARE: f64 = 0.03;
const LONGEST_TEXT: usize = 84;

pub struct Profile {
    timing: Timing,
    source: Source,
}

impl Profile {
    pub fn measure(game: &BglGame) -> Result<Profile, NativeError> {
        let timing = ruleplay_bgl_native::time(game, DURATION)?;
        Ok(Profile { timing, source: game.rules().source.clone() })
    }

    fn costly_lines(&self) -> impl Iterator<Item = &Line> {
        self.timing.lines.iter().take_while(|line| line.share >= LEAST_SHARE)
    }

    /// Where a note's line stands among the costly ones, if it is one of them.
    pub fn rank(&self, note: &Diagnostic) -> Option<usize> {
        let number = self.source.line(note.span?.start);
        self.costly_lines().position(|line| line.number == number)
    }

    pub fn draw(&self) -> String {
        let mut table = TextTable::new(&[("Time", Right), ("Line", Right), ("", Left)]);
        let percent = |share: f64| format!("{:.0}%", share * 100.0);
        for line in self.costly_lines() {
            let text = self.source.text().lines().nth(line.number as usize - 1).unwrap_or_default();
            let text = truncate_str(&printable(text.trim()), LONGEST_TEXT, "...").into_owned();
            table.row([percent(line.share), line.number.to_string(), text]);
        }
        let rest = 1.0 - self.costly_lines().map(|line| line.share).sum::<f64>();
        table.row([percent(rest.max(0.0)), String::new(), "all else".to_owned()]);
        let speed = number(self.timing.decisions_a_second as u64);
        format!("Random play makes {speed} decisions a second on one thread.\n\n{}", table.draw())
    }

    pub fn to_json(&self) -> Value {
        let line = |line: &Line| json!({ "line": line.number, "share": line.share });
        json!({
            "decisions_per_second": self.timing.decisions_a_second,
            "lines": self.timing.lines.iter().map(line).collect::<Vec<_>>(),
        })
    }
}
