//! The built-in bots, one move at a time.

use std::collections::HashMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ruleplay_core::{FullGame, Rng, Seat, Seed, Status, random_move};
use ruleplay_env::Environment;
use ruleplay_search::seats::{Bot, Lineup, Searcher, bot_rng};

use crate::errors::{Error, refusal};
use crate::job;
use crate::seed::PySeed;

/// The generators of the seats of one game, which draw as they do in a playtest.
#[pyclass(module = "ruleplay._native")]
pub struct Bots {
    seed: Seed,
    choices: Rng,
    rngs: HashMap<Seat, Rng>,
}

#[pymethods]
impl Bots {
    #[new]
    fn new(seed: PySeed) -> PyResult<Bots> {
        let seed = seed.read()?;
        Ok(Bots { seed, choices: seed.choices(), rngs: HashMap::new() })
    }
}

impl Bots {
    pub fn choose<G: FullGame>(
        &mut self,
        py: Python,
        env: &mut Environment<G>,
        bot: &Bot,
    ) -> PyResult<u32> {
        let game = env.game();
        let Status::Playing(seat) = env.status() else {
            return Err(Error::new_err("there is no move to choose: the game has ended"));
        };
        let mv = if *bot == Bot::Random {
            Some(random_move(game, env.state(), &mut self.choices, &mut Vec::new()))
        } else {
            let rng = self.rngs.entry(seat).or_insert_with(|| bot_rng(self.seed, seat));
            let play = env.watched();
            job::run(py, |halt| Ok(Searcher::halted_by(halt.clone()).choose(play, bot, rng)))?
        };
        let chosen = env.legal().iter().find(|legal| Some(legal.1) == mv);
        Ok(chosen.expect("a bot plays a legal move").0)
    }
}

pub fn admit(game: &impl FullGame, bot: &Bot) -> PyResult<()> {
    Lineup::new(game, &vec![bot.clone(); game.facts().players]).map(drop).map_err(refusal)
}

pub fn parse(name: &str) -> PyResult<Bot> {
    name.parse().map_err(|why| PyValueError::new_err(format!("`{name}` is no bot: {why}")))
}

/// A bot's name as results spell it.
#[pyfunction]
pub fn bot_name(name: &str) -> PyResult<String> {
    Ok(parse(name)?.to_string())
}

pub fn parse_all(names: &[String]) -> PyResult<Vec<Bot>> {
    names.iter().map(|name| parse(name)).collect()
}
