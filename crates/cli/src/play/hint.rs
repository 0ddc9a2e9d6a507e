//! The hint.

use std::time::Duration;

use ruleplay_core::Rng;
use ruleplay_search::puzzle::Limits;
use ruleplay_search::seats::{Bot, Halt};
use ruleplay_search::{AnyMatch, Solution};

use crate::words::counted;

const SEARCH: Limits =
    Limits { threads: 1, memory: 500_000_000, time: Some(Duration::from_secs(4)) };

pub struct Hint {
    /// The move that it recommends, if any.
    pub name: Option<String>,
    pub text: String,
}

/// In a puzzle or a co-operative game the solver's, and else the move of a bot, which knows no more than the mover.
pub fn find_hint(current: &dyn AnyMatch, adviser: &Bot, rng: &mut Rng) -> Hint {
    let said = |name: &str| {
        let scene = current.scene(ruleplay_core::Viewer::Referee);
        let mut arrows = scene.buttons.into_iter().filter(|button| button.arrow.is_some());
        arrows.find(|it| it.handle.moves == [name]).map_or_else(|| name.to_owned(), |it| it.text)
    };
    let (name, text) = match current.solve(SEARCH, &|| true) {
        Some(Solution::Found(line)) => {
            let (first, length) = (line[0].clone(), line.len());
            let text =
                format!("Hint: {}, to win in {}.", said(&first), counted(length as u64, "move"));
            (Some(first), text)
        }
        Some(Solution::Impossible) => {
            (None, "Hint: no win is left from here. Take back a move, or restart.".to_owned())
        }
        Some(Solution::Beyond(depth)) => {
            (None, format!("No hint: a win takes more than {} from here.", counted(depth, "move")))
        }
        None => {
            let name = current.think(adviser, rng, Halt::default());
            let text = format!("Hint: try {name}.");
            (Some(name), text)
        }
    };
    Hint { name, text }
}
