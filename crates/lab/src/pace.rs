//! What play costs in this game, judged from the steps of some random games in an interpreter.

use ruleplay_core::{Facts, Guess, Profile, Rng, Status, game_seed, random_move};
use ruleplay_search::seats::{Bot, Brain, Trained};

use crate::Plan;
use crate::experiment::Player;

/// The unit of cost is about a nanosecond of one core.
pub const SECOND: u64 = 1_000_000_000;

const MOST_GAMES: u64 = 64;
const MOST_STEPS: u64 = 10_000_000;
/// The steps that a decision counts for, besides its own.
const DECISION: u64 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub decision: u64,
    /// An iteration of a search, without its decisions.
    pub iteration: u64,
    /// The decisions of a random game.
    pub length: u64,
}

impl Pace {
    pub fn of<G: Profile>(game: &G, plan: &Plan) -> Pace {
        let (mut state, mut moves) = (game.start(&mut Rng::chance(plan.seed)), Vec::new());
        let (mut steps, mut compiled, mut decisions, mut games) = (0, 0, 0, 0);
        for seed in (0..MOST_GAMES).map(|index| game_seed(plan.seed, index)) {
            let (mut chance, mut choices, mut mv) = (Rng::chance(seed), Rng::choices(seed), None);
            games += u64::from(steps + decisions * DECISION <= MOST_STEPS);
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
        Pace {
            decision: 50 + compiled / decisions.max(1),
            iteration,
            length: 1 + decisions / games,
        }
    }

    /// A decision of a plan's games, with the thinking of its trained bots. A search is left out.
    pub fn with_bots<G: Guess + Profile>(self, game: &G, plan: &Plan) -> u64 {
        let player = plan.lineup.bots().iter().find_map(|bot| match bot {
            Bot::Trained(Trained { brain: Some(Brain::Skill(skill)), .. }) => {
                Some(Player::Skilled(skill))
            }
            Bot::Guest(guest) => Some(Player::Guest(guest)),
            _ => None,
        });
        player.map_or(0, |it| it.decision_cost(game)).max(self.decision)
    }
}

/// As many of a plan's games as take about so long, to two figures, but at least the `fewest`, which is 10 or more.
pub fn affordable_games<G: Guess + Profile>(game: &G, plan: &Plan, cost: u64, fewest: u64) -> u64 {
    let pace = Pace::of(game, plan);
    let games = (cost / (pace.length * pace.with_bots(game, plan))).max(fewest);
    let step = 10_u64.pow(games.ilog10() - 1);
    (games / step * step).min(plan.games)
}
