//! Why a command ends with exit status 1.

use ruleplay_catalog::Messages;
use ruleplay_core::Diagnostic;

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
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Refused(error.into())
    }
}
