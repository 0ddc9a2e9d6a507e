//! The hint.

use ruleplay_core::Rng;

use crate::referee::{Referee, Solution};
use crate::words::counted;

pub struct Advice {
    /// The move that it recommends, if any.
    pub name: Option<String>,
    pub text: String,
}

/// In a puzzle the solver's, and else the move of a bot, which knows no more than the mover.
pub fn advise(referee: &dyn Referee, rng: &mut Rng) -> Advice {
    let said = |name: &str| {
        let scene = referee.scene(ruleplay_core::Viewer::Referee);
        let mut arrows = scene.buttons.into_iter().filter(|button| button.arrow.is_some());
        arrows.find(|it| it.handle.moves == [name]).map_or_else(|| name.to_owned(), |it| it.text)
    };
    let (name, text) = match referee.solve() {
        Some(Solution::Found { first, length }) => {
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
            let name = referee.think(referee.usual_bot(), rng);
            let text = format!("Hint: try {name}.");
            (Some(name), text)
        }
    };
    Advice { name, text }
}
