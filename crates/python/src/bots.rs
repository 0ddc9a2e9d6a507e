//! The built-in bots, one move at a time.

use std::collections::HashMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ruleplay_core::{Encode, Game, Rng, Seat, Seed, Status, random_move};
use ruleplay_env::Episode;
use ruleplay_search::seats::{Bot, Lineup, Thinker, thoughts};

use crate::errors::{Error, refusal};
use crate::job;
use crate::seed::PySeed;

/// The generators of the seats of one game, which draw as they do in a playtest.
#[pyclass(module = "ruleplay._native")]
pub struct Bots {
    seed: Seed,
    choices: Rng,
    thoughts: HashMap<Seat, Rng>,
}

#[pymethods]
impl Bots {
    #[new]
    fn new(seed: PySeed) -> PyResult<Bots> {
        let seed = seed.read()?;
        Ok(Bots { seed, choices: seed.choices(), thoughts: HashMap::new() })
    }
}

impl Bots {
    pub fn choose<G: Encode>(
        &mut self,
        py: Python,
        episode: &mut Episode<G>,
        name: &str,
    ) -> PyResult<u32> {
        let (bot, game) = (admit(episode.game(), name)?, episode.game());
        let Status::Playing(seat) = episode.status() else {
            return Err(Error::new_err("there is no move to choose: the game has ended"));
        };
        let mv = if bot == Bot::Random {
            Some(random_move(game, episode.state(), &mut self.choices, &mut Vec::new()))
        } else {
            let rng = self.thoughts.entry(seat).or_insert_with(|| thoughts(self.seed, seat));
            let session = episode.watched();
            job::run(py, |halt| {
                let position = (session.state(), session.knowledge());
                Ok(Thinker::halted_by(halt.clone()).choose(session.game(), position, bot, rng))
            })?
        };
        let chosen = episode.legal().iter().find(|legal| Some(legal.1) == mv);
        Ok(chosen.expect("a bot plays a legal move").0)
    }
}

pub fn admit(game: &impl Game, name: &str) -> PyResult<Bot> {
    let bot = parse(name)?;
    Lineup::new(game, &vec![bot; game.facts().players]).map_err(refusal)?;
    Ok(bot)
}

fn parse(name: &str) -> PyResult<Bot> {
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
