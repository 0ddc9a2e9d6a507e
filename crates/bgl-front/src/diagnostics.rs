//! Collects diagnostics. Text that is written out many times would say each thing many times.

use std::collections::{BTreeSet, HashSet};

use ruleplay_core::{Diagnostic, Severity, Span};

/// More than anyone reads, and each costs a search for a suggestion.
const MOST_DIAGNOSTICS: usize = 200;

#[derive(Default)]
pub(crate) struct Diagnostics {
    diagnostics: Vec<Diagnostic>,
    places: HashSet<(Span, Severity)>,
    /// Names in text that did not parse, which may well be declared there.
    excused: BTreeSet<String>,
    errors: usize,
    given_up: bool,
}

impl Diagnostics {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let is_new =
            diagnostic.span.is_none_or(|span| self.places.insert((span, diagnostic.severity)));
        let has_room = diagnostic.is_error() || self.takes_warnings();
        if is_new && has_room && !self.given_up {
            self.errors += usize::from(diagnostic.is_error());
            self.given_up = self.errors >= MOST_DIAGNOSTICS;
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Diagnostic::error(span, message));
    }

    /// Adds an error after which checking cannot go on.
    pub fn give_up(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic);
        self.given_up = true;
    }

    pub fn has_given_up(&self) -> bool {
        self.given_up
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether something was said about this very place.
    pub fn mentions(&self, span: Span) -> bool {
        [Severity::Error, Severity::Warning].iter().any(|&kind| self.places.contains(&(span, kind)))
    }

    pub fn mentions_part_of(&self, span: Span) -> bool {
        let mut places = self.diagnostics.iter().filter_map(|diagnostic| diagnostic.span);
        places.any(|place| span.to(place) == span)
    }

    pub fn takes_warnings(&self) -> bool {
        self.diagnostics.len() < MOST_DIAGNOSTICS
    }

    pub fn excuse(&mut self, names: &BTreeSet<String>) {
        self.excused.clone_from(names);
    }

    /// Whether a syntax error may be why this name is unknown.
    pub fn excuses(&self, name: &str) -> bool {
        name.is_empty() || self.excused.contains(name)
    }

    /// In the order of the text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        self.diagnostics
    }
}
