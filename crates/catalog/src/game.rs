//! A game of any engine, and the choices that are made before play.

use std::ops::RangeInclusive;
use std::time::Duration;

use ruleplay_baba::keke;
use ruleplay_baba::simple::Level;
use ruleplay_bgl::BglGame;
use ruleplay_core::{FullGame, Setting};
use ruleplay_format_war::Duel;

/// A game of any engine, or something that holds one. [`with_game!`](crate::with_game) gets at it.
pub enum AnyGame<H: Holder = Bare> {
    Bgl(H::Of<BglGame>),
    Baba(H::Of<Level>),
    Keke(H::Of<keke::Level>),
    FormatWar(H::Of<Duel>),
}

impl AnyGame {
    /// All that a form should offer.
    pub fn described_settings(&self) -> Vec<Setting> {
        match self {
            AnyGame::Bgl(game) => game.rules().looks.settings.clone(),
            AnyGame::FormatWar(_) => ruleplay_format_war::Settings::described(),
            AnyGame::Baba(_) | AnyGame::Keke(_) => Vec::new(),
        }
    }
}

/// Names a type that is generic over games, such as `Arc<G>`.
pub trait Holder {
    type Of<G: FullGame>;
}

pub struct Bare;

impl Holder for Bare {
    type Of<G: FullGame> = G;
}

/// Evaluates `$job` with `$game` bound to the [`Game`](ruleplay_core::Game) in an [`AnyGame`], or
/// in a reference to one. The job is compiled for each engine, so this is its only dispatch.
#[macro_export]
macro_rules! with_game {
    ($any:expr, $game:ident => $job:expr) => {
        match $any {
            $crate::AnyGame::Bgl($game) => $job,
            $crate::AnyGame::Baba($game) => $job,
            $crate::AnyGame::Keke($game) => $job,
            $crate::AnyGame::FormatWar($game) => $job,
        }
    };
}

/// [`with_game!`], with the result in an [`AnyGame`] of another [`Holder`].
#[macro_export]
macro_rules! map_game {
    ($any:expr, $game:ident => $job:expr) => {
        match $any {
            $crate::AnyGame::Bgl($game) => $crate::AnyGame::Bgl($job),
            $crate::AnyGame::Baba($game) => $crate::AnyGame::Baba($job),
            $crate::AnyGame::Keke($game) => $crate::AnyGame::Keke($job),
            $crate::AnyGame::FormatWar($game) => $crate::AnyGame::FormatWar($job),
        }
    };
}

/// A game that is ready to play, and how it came to be so.
pub struct Opened {
    pub game: AnyGame,
    /// The player counts that the rules allow.
    pub player_range: RangeInclusive<usize>,
    /// All that can be set, with the values in force.
    pub settings: Vec<(String, serde_json::Value)>,
    /// What runs the game, if there is a choice.
    pub engine: Option<Engine>,
    /// The time from text to a playable game.
    pub compile_time: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By default, the fewest that the rules allow.
    pub players: Option<usize>,
    /// Names and values as typed. Of two with one name, the later counts.
    pub settings: Vec<(String, String)>,
    /// The id of one of a set's levels. A set of one needs none.
    pub level: Option<String>,
    /// By default native code, or the interpreter where this machine cannot run that.
    pub engine: Option<Engine>,
}

/// The two ways to run BGL. In Format War they stand for the fast engine and the plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Native,
    Interpreter,
}

impl Engine {
    pub const ALL: [Engine; 2] = [Engine::Native, Engine::Interpreter];

    pub fn as_str(self) -> &'static str {
        match self {
            Engine::Native => "native",
            Engine::Interpreter => "interpreter",
        }
    }
}
