//! Built-in bots in every seat but a learner's.

use pyo3::prelude::*;
use ruleplay_core::{FullGame, Rng, Seat, Seed, Status, game_seed};
use ruleplay_env::Environment;
use ruleplay_search::seats::{Bot, Searcher};

use crate::rules::Rules;

#[pyclass(frozen, module = "ruleplay._native")]
pub struct Opponents {
    /// In turn order, from the learner's left.
    bots: Vec<Bot>,
    /// With none, each game's seed draws it.
    seat: Option<Seat>,
}

#[pymethods]
impl Opponents {
    /// There is a name for each player but one.
    #[new]
    fn new(
        py: Python,
        rules: &Rules,
        names: Vec<String>,
        seat: Option<Seat>,
    ) -> PyResult<Opponents> {
        Ok(Opponents {
            bots: names.iter().map(|it| rules.bot(py, it)).collect::<PyResult<_>>()?,
            seat,
        })
    }
}

impl Opponents {
    /// Plays up to `most` moves, until the learner must decide. Returns the learner's seat.
    pub fn reply<G: FullGame>(
        &self,
        env: &mut Environment<G>,
        searcher: &mut Searcher<G>,
        most: usize,
    ) -> Seat {
        let Seed::Number(seed) = env.seed() else { unreachable!("a learner's games have numbers") };
        let players = self.bots.len() + 1;
        let learner = self.seat.unwrap_or((seed % players as u64) as Seat);
        for _ in 0..most {
            let Status::Playing(mover) = env.status() else { break };
            let Some(bot) = self.bots.get((mover + players - learner - 1) % players) else { break };
            // A move rests on the game alone, so that a copy or a pickle of it goes on alike.
            let rng = &mut Rng::choices(game_seed(seed, env.moves().len() as u64));
            let mv = searcher.choose(&**env, bot, rng).expect("the game is being played");
            env.apply(mv);
        }
        learner
    }
}
