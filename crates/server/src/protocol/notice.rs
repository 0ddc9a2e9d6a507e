//! What the server sends. Nothing here can hold a state or a seed.

use std::collections::BTreeMap;

use axum::extract::ws::Utf8Bytes;
use ruleplay_core::scene::Scene;
use ruleplay_core::{Beat, EventKind, Seat, Setting};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Problem, Refusal};
use crate::library::{DeckListing, Listing};
use crate::token::Token;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice<'a> {
    Welcome {
        protocol: u32,
        release: &'static str,
        /// Where other machines reach the server, if they can.
        address: Option<&'a str>,
    },
    Ok {
        id: &'a Value,
        #[serde(flatten)]
        answer: &'a Value,
    },
    Refused {
        id: &'a Value,
        #[serde(flatten)]
        refusal: &'a Refusal,
    },
    Progress {
        id: &'a Value,
        stage: &'a str,
        /// From 0 to 1, if it is known.
        share: Option<f64>,
    },
    Lobby {
        games: Vec<&'a Listing>,
        decks: Vec<&'a DeckListing>,
    },
    Table(&'a TableState<'a>),
    Deleted {
        table: Token,
    },
}

impl Notice<'_> {
    pub fn written(&self) -> Utf8Bytes {
        serde_json::to_string(self).expect("its keys are strings").into()
    }
}

/// A table as one connection may see it.
#[derive(Serialize)]
pub struct TableState<'a> {
    pub table: Token,
    pub game: &'a str,
    pub title: &'a str,
    pub about: &'a str,
    pub options: &'a Map<String, Value>,
    pub settings: &'a [Setting],
    pub versions: &'a BTreeMap<String, String>,
    pub puzzle: bool,
    pub invitation: Option<Token>,
    pub seats: Vec<SeatState>,
    pub spectators: usize,
    pub viewer: Option<Seat>,
    pub status: &'static str,
    pub position: u64,
    pub moves_played: usize,
    pub to_move: Option<Seat>,
    pub legal: &'a [String],
    pub take_back: bool,
    pub clock: Option<Clock>,
    pub stalls_in_ms: Option<u64>,
    pub results: Option<Vec<&'static str>>,
    pub reason: Option<&'static str>,
    pub problem: Option<Problem>,
    pub next: Option<Token>,
    pub log_from: usize,
    pub log: Vec<LogEntry>,
    pub beats: &'a [Box<RawValue>],
    pub scene: &'a RawValue,
    pub stay_ms: u64,
}

#[derive(Serialize)]
pub struct BeatState<'a> {
    scene: &'a Scene,
    stay_ms: u64,
    reveals: bool,
}

impl<'a> From<&'a Beat> for BeatState<'a> {
    fn from(beat: &'a Beat) -> Self {
        BeatState {
            scene: &beat.scene,
            stay_ms: beat.stay.as_millis() as u64,
            reveals: beat.reveals(),
        }
    }
}

#[derive(Serialize)]
pub struct SeatState {
    pub kind: &'static str,
    pub name: Option<String>,
    pub present: bool,
    pub yours: bool,
    pub stand_in: Option<String>,
    pub forfeit: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Clock {
    pub seconds: u32,
    pub left_ms: Option<u64>,
}

#[derive(Serialize)]
pub struct LogEntry {
    /// 0 for the setup.
    pub r#move: usize,
    pub kind: EventKind,
    pub text: String,
}
