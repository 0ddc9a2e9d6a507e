//! The built-in bots, one move at a time.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ruleplay_core::{FullGame, Rng, Seat, Seed, Status, random_move};
use ruleplay_env::Environment;
use ruleplay_search::seats::{Bot, Brain, Lineup, Searcher, Trained, bot_rng};

use crate::errors::{Error, refusal};
use crate::job;
use crate::seed::PySeed;

/// The generators of the seats of one game, which draw as they do in a playtest.
#[pyclass(frozen, module = "ruleplay._native")]
pub struct Bots {
    seed: Seed,
    /// By seat; the random seats share the one of none.
    rngs: Mutex<HashMap<Option<Seat>, Rng>>,
}

#[pymethods]
impl Bots {
    #[new]
    fn new(seed: PySeed) -> PyResult<Bots> {
        Ok(Bots { seed: seed.read()?, rngs: Mutex::default() })
    }
}

impl Bots {
    pub fn choose<G: FullGame>(
        &self,
        py: Python,
        env: &mut Environment<G>,
        bot: &Bot,
    ) -> PyResult<u32> {
        let seat = mover(env)?;
        let rngs = || self.rngs.lock().unwrap_or_else(PoisonError::into_inner);
        let mv = if *bot == Bot::Random {
            let mut rngs = rngs();
            let choices = rngs.entry(None).or_insert_with(|| self.seed.choices());
            Some(random_move(env.game(), env.state(), choices, &mut Vec::new()))
        } else {
            // It thinks with a copy, so that threads can think at once.
            let mut rng =
                rngs().get(&Some(seat)).cloned().unwrap_or_else(|| bot_rng(self.seed, seat));
            let play = env.watched();
            let mv = job::run(py, |halt| {
                Ok(Searcher::halted_by(halt.clone()).choose(play, bot, &mut rng))
            })?;
            rngs().insert(Some(seat), rng);
            mv
        };
        let chosen = env.legal().iter().find(|legal| Some(legal.1) == mv);
        Ok(chosen.expect("a bot plays a legal move").0)
    }
}

/// By legal action, how often a solved strategy takes it.
pub fn chances<G: FullGame>(env: &Environment<G>, bot: &Bot) -> PyResult<Vec<f64>> {
    let Bot::Trained(Trained { brain: Some(Brain::Strategy(strategy)), .. }) = bot else {
        return Err(Error::new_err(format!("`{bot}` is no strategy that `ruleplay solve` wrote")));
    };
    let chances = strategy.chances(&**env, mover(env)?);
    let weight = |mv| match &chances {
        Some(chances) => chances.iter().find(|it| it.0 == mv).map_or(0.0, |it| it.1.into()),
        None => 1.0,
    };
    let total: f64 = env.legal().iter().map(|it| weight(it.1)).sum();
    Ok(env.legal().iter().map(|it| weight(it.1) / total).collect())
}

fn mover<G: FullGame>(env: &Environment<G>) -> PyResult<Seat> {
    match env.status() {
        Status::Playing(seat) => Ok(seat),
        _ => Err(Error::new_err("there is no move to choose: the game has ended")),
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
