//! A picture of a game to know it by. It is of no table's deal.

use ruleplay_core::scene::Scene;
use ruleplay_core::{Rng, Status, Viewer};

use crate::AnyMatch;
use crate::seats::{Bot, Halt};

const SEED: u64 = 0x7069_6374_7572_6573;
const MOST_MOVES: usize = 24;

/// The referee's scene, some way into a random game. A puzzle is shown as it starts.
pub fn preview(rules: &dyn AnyMatch) -> Scene {
    let most_moves = if rules.facts().players == 1 { 0 } else { MOST_MOVES };
    let (mut line, mut choices) = (vec![rules.restarted(SEED.into())], Rng::choices(SEED));
    let goes_on = |play: &dyn AnyMatch| matches!(play.status(), Status::Playing(_));
    while line.len() <= most_moves && goes_on(&*line[line.len() - 1]) {
        let mut play = line[line.len() - 1].copy();
        let name = play.think(&Bot::Random, &mut choices, Halt::default());
        play.apply(&name).expect("a bot's move is legal");
        line.push(play);
    }
    line[(line.len() - 1) * 2 / 3].scene(Viewer::Referee)
}
