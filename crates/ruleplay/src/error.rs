use std::fmt;

use ruleplay_catalog::Messages;
use ruleplay_core::{Diagnostic, Severity};

/// Bad input. It displays a line for each error, with its place where it has one.
#[derive(Clone, Debug)]
pub struct Error(String);

impl Error {
    pub(crate) fn of_all(messages: &Messages) -> Error {
        let lines: Vec<_> = messages.of(Severity::Error).map(ToString::to_string).collect();
        Error(lines.join("\n"))
    }

    pub(crate) fn of(error: Diagnostic) -> Error {
        Error::of_all(&error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
