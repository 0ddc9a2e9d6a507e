//! Why a request was not carried out.

use ruleplay_catalog::Messages;
use serde::Serialize;

use super::Problem;

#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    pub code: Code,
    /// For people: lower case at the start, no full stop.
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    BadSetup,
    NotFound,
    NotJoined,
    NotInvited,
    NotSeated,
    SeatTaken,
    NotPlaying,
    NotYourTurn,
    StalePosition,
    IllegalMove,
    NotAPuzzle,
    NotOver,
    NotAway,
    TooLarge,
    TooFast,
    Full,
    Busy,
    Cancelled,
    Storage,
    Internal,
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into(), problems: Vec::new() }
    }
}

impl Refusal {
    /// Of a game that would not open.
    pub fn of_setup(problems: Vec<Problem>) -> Refusal {
        let first = problems.first().map(|problem| problem.message.clone()).unwrap_or_default();
        Refusal { problems, ..Code::BadSetup.because(first) }
    }

    pub fn of_messages(messages: &Messages) -> Refusal {
        Refusal::of_setup(Problem::all(messages))
    }

    pub fn of_no_table() -> Refusal {
        Code::NotFound.because("there is no table at this address")
    }

    pub fn of_panic() -> Refusal {
        Code::Internal.because("Ruleplay met a bug of its own; the server's terminal tells more")
    }
}
