//! An error or a warning, with enough of its file to be shown in place.

use ruleplay_core::{Diagnostic, Severity, Source, Span};
use serde::Serialize;

use crate::Messages;

const PROBLEMS_SHOWN: usize = 20;

/// A line, and a word that a message quotes, can be as long as the file.
const LONGEST_MESSAGE: usize = 600;
const LONGEST_CONTEXT: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub severity: &'static str,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// Of that line: what is before the place, in it and after it.
    pub excerpt: Option<[String; 3]>,
    pub hints: Vec<String>,
}

impl Problem {
    pub fn new(diagnostic: &Diagnostic, source: Option<&Source>) -> Problem {
        if let Some((diagnostic, sheet)) = source.and_then(|it| diagnostic.in_sheet(it)) {
            return Problem::new(&diagnostic, Some(&sheet));
        }
        let place = source.zip(diagnostic.span);
        let short = |text: &String| text.chars().take(LONGEST_MESSAGE).collect();
        Problem {
            severity: diagnostic.severity.as_str(),
            message: short(&diagnostic.message),
            file: source.map(|source| source.name().to_owned()),
            line: place.map(|(source, span)| source.line(span.start)),
            column: place.map(|(source, span)| source.column(span.start)),
            excerpt: place.map(|(source, span)| excerpt(source.text(), span)),
            hints: diagnostic.hints.iter().map(short).collect(),
        }
    }

    /// Errors come first.
    pub fn all(messages: &Messages) -> Vec<Problem> {
        let shown = messages.of(Severity::Error).chain(messages.of(Severity::Warning));
        let shown = shown.take(PROBLEMS_SHOWN);
        shown.map(|it| Problem::new(&it.diagnostic, it.source.as_deref())).collect()
    }
}

fn excerpt(text: &str, span: Span) -> [String; 3] {
    fn line(characters: impl Iterator<Item = char>) -> String {
        characters.take_while(|&c| c != '\n').take(LONGEST_CONTEXT).collect()
    }
    let (before, rest) = text.split_at(span.start as usize);
    let marked = line(text[span.range()].chars());
    let after = line(rest[marked.len()..].chars());
    [line(before.chars().rev()).chars().rev().collect(), marked, after]
}
