//! Why a command ends with exit status 1.

use ruleplay_catalog::Messages;
use ruleplay_core::{Diagnostic, Severity};
use serde_json::json;

use crate::diagnostics;
use crate::output::Output;

pub enum Failure {
    /// Bad input kept the command from its job, and nothing has been said of it yet.
    Refused(Messages),
    /// The command has printed its result, which tells what went wrong.
    Reported,
}

impl Failure {
    /// The end of a command that has printed its result.
    pub fn unless(all_is_well: bool) -> Result<(), Failure> {
        if all_is_well { Ok(()) } else { Err(Failure::Reported) }
    }

    pub fn report(&self, output: Output) {
        let Failure::Refused(messages) = self else { return };
        diagnostics::tell_all(messages.iter());
        if output.json {
            let error = messages.of(Severity::Error).next().map(ToString::to_string);
            let all: Vec<_> = messages.iter().map(diagnostics::to_json).collect();
            // The exit status is 1 whether or not this can be written.
            output.result(|| json!({ "error": error, "diagnostics": all }), String::new).ok();
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        let mut messages = Messages::default();
        messages.add(error);
        Failure::Refused(messages)
    }
}
