//! Collects the diagnostics of one reading.

use std::ops::Range;

use ruleplay_core::{Diagnostic, Severity, Span, printable};

/// After this many syntax errors the rest are only counted. Warnings have the same cap.
pub const MAX_ERRORS: usize = 50;

#[derive(Default)]
pub struct Reporter {
    /// The first token past the limit, at which the lexer stopped.
    pub too_long: Option<Span>,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    silenced: Vec<Range<u32>>,
    last_resorts: Vec<(Diagnostic, Range<u32>)>,
}

impl Reporter {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MAX_ERRORS {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Drops the errors that start at these offsets, as echoes of one that was reported.
    pub fn silence(&mut self, offsets: Range<u32>) {
        if !self.is_full() {
            self.silenced.push(offsets);
        }
    }

    /// Reports an error unless another turns up at these offsets, which would be the better clue.
    pub fn push_unless_explained(&mut self, error: Diagnostic, offsets: Range<u32>) {
        if self.last_resorts.len() <= MAX_ERRORS {
            self.last_resorts.push((error, offsets));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn is_full(&self) -> bool {
        self.errors + self.last_resorts.len() > MAX_ERRORS
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        let start = |diagnostic: &Diagnostic| diagnostic.span.map_or(0, |span| span.start);
        for (error, offsets) in std::mem::take(&mut self.last_resorts) {
            if !self
                .diagnostics
                .iter()
                .any(|other| other.is_error() && offsets.contains(&start(other)))
            {
                self.push(error);
            }
        }
        let is_echo = |diagnostic: &Diagnostic| {
            self.silenced.iter().any(|range| range.contains(&start(diagnostic)))
        };
        // Two errors may each blame the other.
        if self.diagnostics.iter().any(|diagnostic| diagnostic.is_error() && !is_echo(diagnostic)) {
            self.diagnostics.retain(|diagnostic| !is_echo(diagnostic));
        }
        self.diagnostics.sort_by_key(start);
        if self.is_full() {
            let message = format!("there are more errors than these {MAX_ERRORS}");
            self.diagnostics.push(Diagnostic::new(Severity::Note, None, message));
        }
        self.diagnostics
    }
}

/// A piece of the author's text, fit to stand in a message: on one line, and short.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let kept: String = text.chars().take_while(|&c| c != '\n' && c != '\r').take(LONGEST).collect();
    let ellipsis = if kept.len() < text.len() { "..." } else { "" };
    format!("{}{ellipsis}", printable(&kept))
}
