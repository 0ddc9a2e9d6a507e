//! Why a request has no answer.

use ruleplay_catalog::{Messages, Problem};
use ruleplay_core::Diagnostic;
use serde::Serialize;

pub type Answer = Result<serde_json::Value, Refusal>;

#[derive(Debug, Serialize)]
pub struct Refusal {
    pub message: String,
    pub problems: Vec<Problem>,
}

impl Refusal {
    pub fn because(why: impl ToString) -> Refusal {
        Refusal { message: why.to_string(), problems: Vec::new() }
    }
}

impl From<Messages> for Refusal {
    fn from(messages: Messages) -> Refusal {
        let problems = Problem::all(&messages);
        Refusal {
            message: problems.first().map(|it| it.message.clone()).unwrap_or_default(),
            problems,
        }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Refusal {
        Messages::from(diagnostic).into()
    }
}
