//! What play costs in this game, judged from the steps of some random games in an interpreter.

use ruleplay_core::{Facts, Profile, Rng, Status, game_seed, random_move};

use crate::Plan;

const MOST_GAMES: u64 = 64;
const MOST_STEPS: u64 = 10_000_000;
/// The steps that a decision counts for, besides its own.
const DECISION: u64 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub decision: u64,
    /// An iteration of a search, without its decisions.
    pub iteration: u64,
}

impl Pace {
    pub fn of<G: Profile>(game: &G, plan: &Plan) -> Pace {
        let (mut state, mut moves) = (game.start(&mut Rng::chance(plan.seed)), Vec::new());
        let (mut steps, mut compiled, mut decisions) = (0, 0, 0);
        for seed in (0..MOST_GAMES).map(|index| game_seed(plan.seed, index)) {
            let (mut chance, mut choices, mut mv) = (Rng::chance(seed), Rng::choices(seed), None);
            for _ in 0..=plan.cap {
                if steps + decisions * DECISION > MOST_STEPS {
                    break;
                }
                let cost = game.measure(&mut state, mv, &mut chance);
                steps += cost.steps;
                compiled += cost.compiled();
                decisions += u64::from(mv.is_some());
                let Status::Playing(_) = game.status(&state) else { break };
                mv = Some(random_move(game, &state, &mut choices, &mut moves));
            }
        }
        let iteration = match game.facts() {
            Facts { hidden_information: true, .. } => 4_000,
            Facts { chance: true, .. } => 1_000,
            _ => 300,
        };
        Pace { decision: 50 + compiled / decisions.max(1), iteration }
    }
}
