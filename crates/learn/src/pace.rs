//! What play by a skill costs.

use ruleplay_core::{Guess, Profile, Rng};

use crate::episode::Episode;
use crate::mind::Mind;
use crate::skill::Skill;

const DECISIONS: u64 = 600;
const MOST_COST: u64 = 100_000_000;

/// About the nanoseconds of a decision, the game's own included. It is the same on every machine.
pub fn decision_cost<G: Guess + Profile>(game: &G, skill: &Skill) -> u64 {
    let (mut episode, mut rng) = (Episode::new(game, Rng::chance(0)), Rng::choices(0));
    let (mut mind, mut moves, mut decisions, mut cost) = (Mind::default(), Vec::new(), 0, 0);
    for _ in 0..DECISIONS {
        if episode.mover(game).is_none() {
            episode.restart(game);
            continue;
        } else if cost > MOST_COST {
            break;
        }
        game.seen_moves(&episode.state, &mut moves);
        let (position, looked) = ((&episode.state, episode.knowledge.as_ref()), mind.work[1]);
        let choice = (&moves[..], skill.temperature(episode.length as usize));
        let place = if moves.len() > 1 {
            mind.choose((game, skill), position, choice, &mut rng)
        } else {
            0
        };
        let [bare, watching] = episode.cost_of(game, moves[place]);
        (decisions, cost) = (decisions + 1, cost + (1 + mind.work[1] - looked) * bare + watching);
        episode.apply(game, moves[place]);
    }
    (cost + mind.cost()) / u64::max(decisions, 1)
}
