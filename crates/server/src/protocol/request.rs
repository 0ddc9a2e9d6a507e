//! What a client can ask.

use ruleplay_core::Seat;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Code, Refusal};
use crate::token::Token;

/// A key that is not known is refused, since it is most likely a misspelt one.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Ping {},
    Lobby {},
    Preview { setup: Setup },
    Report { setup: Setup },
    Create { setup: Setup, seats: Option<Vec<String>>, clock: Option<u32> },
    Join { table: Token, token: Option<Token>, invitation: Option<Token> },
    Leave {},
    Sit { seat: Seat, name: String },
    SeatBot { seat: Seat, bot: String },
    Look { seat: Option<Seat> },
    Move { position: u64, r#move: String },
    Rewind { position: u64, moves_played: usize },
    Hint {},
    Cancel {},
    Review { moves_played: usize, step: Option<usize> },
    Rematch { latest: Option<bool> },
    Resign { seat: Seat },
    StandIn { seat: Seat, bot: Option<String> },
    Resume { seat: Seat },
    End {},
    Peek { table: Token, token: Option<Token> },
    Delete { table: Token, token: Token },
}

/// A game from the lobby, and the choices that are made before play.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `game`")]
pub struct Setup {
    pub game: String,
    pub players: Option<usize>,
    #[serde(default)]
    pub options: Map<String, Value>,
    pub decks: Option<[DeckChoice; 2]>,
}

impl Setup {
    /// The options as they would be typed.
    pub fn settings(&self) -> Vec<(String, String)> {
        let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.options.iter().map(|(name, value)| (name.clone(), typed(value))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeckChoice {
    /// Of a deck in the lobby.
    Id(String),
    /// As in a `.fw` file.
    Text(String),
}

/// The `id` that the answer must have, and the request.
pub fn read_request(text: &str) -> (Value, Result<Request, Refusal>) {
    let refusal = |why: String| Code::BadRequest.because(format!("this is no request: {why}"));
    let mut keys = match serde_json::from_str::<Map<String, Value>>(text) {
        Ok(keys) => keys,
        Err(error) => return (Value::Null, Err(refusal(error.to_string()))),
    };
    let id = keys.remove("id").unwrap_or_default();
    let request = serde_json::from_value(Value::Object(keys));
    (id, request.map_err(|error| refusal(error.to_string())))
}
