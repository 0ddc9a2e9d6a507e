//! Board Game Language text to a tree that survives errors, and to the same text laid out tidily.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod ast;
mod braces;
mod format;
mod layout;
mod lexeme;
mod lexer;
mod parser;
mod report;
mod visit;
mod word;

use std::collections::BTreeSet;

use ruleplay_core::{Diagnostic, Span};

pub use format::{format, line_end};
pub use layout::{Misleading, misleading_layout};
pub use lexeme::{Lexeme, LexemeKind, is_name};
pub use parser::{Expected, MAX_NESTING, Names, expected_after};
pub use report::MAX_ERRORS;
pub use word::reserved_words;

#[derive(Clone, Debug)]
pub struct Parsed {
    pub game: ast::Game,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Every name in text that was left out of the tree after an error. Any of them may have been
    /// declared or assigned there.
    pub skipped_names: BTreeSet<String>,
    reading: Reading,
    /// Each declaration, action, choice and entry of a list, with all that it holds. One
    /// comes after those within it, and a wrong one has the text that was skipped.
    pub items: Vec<Span>,
}

impl Parsed {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Reads a whole text, and reports every error in it.
pub fn parse(text: &str) -> Parsed {
    [Reading::Strict, Reading::OriginalWords]
        .into_iter()
        .map(|reading| parser::parse(text, reading))
        .find(|parsed| !parsed.has_errors())
        .unwrap_or_else(|| parser::parse(text, Reading::Forgiving))
}

/// One attempt at a text. Guesses at what the author meant are made only once the text is known
/// to be wrong, so that no guess can change the meaning of a correct one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    Strict,
    /// Strict, with only the words of the original language reserved.
    OriginalWords,
    Forgiving,
}
