//! What is said of a sheet.

use ruleplay_core::Diagnostic;

pub(super) const HOW_TO_SKIP: &str = "to leave a column out, end its heading with `(skip)`";

#[derive(Default)]
pub(super) struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Diagnostic::is_error)
    }
}

/// The start of a cell, to repeat in a message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
