//! Trained seats: getting them ready for a game, and `train`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use pyo3::prelude::*;
use ruleplay_catalog::bots::{Coach, Coaching, Taught};
use ruleplay_catalog::{Record, Replace};
use ruleplay_search::seats::{Bot, Halt};
use ruleplay_search::threads::thread_count;

use crate::errors::{Error, claim, refusal, unwritten};
use crate::job;

/// A bot's name, and when its file was last written.
type Entry = (String, Option<SystemTime>);

/// The trained bots of one game, so that each is read or trained once.
#[derive(Default)]
pub struct Bench(Mutex<HashMap<Entry, Bot>>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Order {
    path: PathBuf,
    force: bool,
    effort: f64,
    seed: Option<u64>,
    threads: Option<usize>,
}

fn teach(coach: &Coach, halt: &Halt) -> PyResult<Taught> {
    let taught = coach.train(&mut |_| !halt.is_raised(), &mut |_, _| {}).map_err(refusal)?;
    taught.ok_or_else(|| Error::new_err("training was interrupted"))
}

impl Bench {
    fn bots(&self) -> MutexGuard<'_, HashMap<Entry, Bot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Raises where nothing can be learned, since a program would not notice another bot in the seat.
    pub fn ready(&self, py: Python, record: &Record, bot: Bot) -> PyResult<Bot> {
        let Bot::Trained(trained) = &bot else { return Ok(bot) };
        let written =
            trained.file.as_deref().and_then(|path| std::fs::metadata(path).ok()?.modified().ok());
        let name = (bot.to_string(), written);
        if let Some(known) = self.bots().get(&name) {
            return Ok(known.clone());
        }
        let ready = job::run(py, |halt| {
            let coaching = Coaching::default();
            let coach = Coach::new(record, &coaching);
            let skill = match bot.needs_training() {
                true => {
                    coach.recall().map_or_else(|| teach(&coach, halt).map(|it| it.skill), Ok)?
                }
                false => None,
            };
            Ok(coach.ready(std::slice::from_ref(&bot), || Ok(skill)).map_err(refusal)?.remove(0))
        })?;
        if ready != bot {
            return Err(nothing_learned());
        }
        self.bots().insert(name, ready.clone());
        Ok(ready)
    }
}

pub fn train(py: Python, (record, game): (&Record, &str), order: Order) -> PyResult<()> {
    let file = claim(&order.path, Replace::Nothing, order.force)?;
    let coaching = Coaching {
        effort: order.effort,
        seed: order.seed,
        threads: thread_count(order.threads),
        ..Coaching::default()
    };
    let coach = Coach::new(record, &coaching);
    let skill = job::run(py, |halt| teach(&coach, halt))?.skill.ok_or_else(nothing_learned)?;
    file.write(&coach.file_of_skill(game, Some(&skill))).map_err(unwritten)
}

fn nothing_learned() -> PyErr {
    Error::new_err("training found no way to play this game better than chance")
}
