//! Reports, balancing and comparing, as JSON. Their batches may be handed to a function of Python's.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ruleplay_catalog::bots::Coaching;
use ruleplay_catalog::{Input, Record, with_game};
use ruleplay_core::{FullGame, Notation, Spaces};
use ruleplay_design::balance::{Brief, Tune};
use ruleplay_design::{Shipment, Version, Workshop};
use ruleplay_env::Spec;
use ruleplay_lab::experiment::{self, Batch, Player, Sums};
use ruleplay_lab::report::{FIRST_PLAYTEST, ReportInput};
use ruleplay_lab::{Example, Plan, affordable_games, playtest};
use ruleplay_learn::Skill;
use ruleplay_search::seats::{Bot, Guest, Lineup};
use ruleplay_search::threads::thread_count;
use serde_json::json;

use crate::errors::{Error, load_error, refusal};
use crate::job::{self, Until};
use crate::policy::{Failure, Policy};
use crate::rules::Rules;

const FEWEST_GAMES: u64 = 200;

/// Read from the attributes of a `ruleplay._design.Job`.
#[derive(FromPyObject)]
pub struct Job {
    seed: u64,
    effort: f64,
    threads: Option<usize>,
    /// Takes a record, whether games start at its end, a skill and a batch. Returns the sums of its parts.
    cluster: Option<Py<PyAny>>,
    /// Plays every seat, in place of a trained bot.
    policy: Option<Policy>,
}

impl Job {
    fn run<T: Send>(
        &self,
        py: Python,
        rules: &Rules,
        work: impl FnOnce(&mut Workshop) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let coaching = Coaching {
            effort: self.effort,
            threads: thread_count(self.threads),
            ..Coaching::default()
        };
        job::run(py, |halt| {
            let failure = Failure::new(halt);
            let mut ship =
                |it: Shipment| self.ship(it).map_err(|it| failure.note(it)).unwrap_or_default();
            let host = |record: &Record| {
                guest(self.policy.as_ref()?, (rules, record), &failure)
                    .map_err(|it| failure.note(it))
                    .ok()
            };
            let (cluster, host) = (
                self.cluster.as_ref().map(|_| &mut ship as _),
                self.policy.as_ref().map(|_| &host as _),
            );
            failure.or(work(&mut Workshop { coaching, watcher: &mut Until(halt), cluster, host }))
        })
    }

    fn ship(&self, Shipment { record, starts_midway, skill, batch }: Shipment) -> PyResult<Sums> {
        let batch = serde_json::to_string(batch).expect("its keys are names");
        let cargo = (record.to_json(), starts_midway, skill.map(Skill::to_bytes), batch);
        let cluster = self.cluster.as_ref().expect("only a cluster is shipped to");
        let parts: Vec<String> = Python::attach(|py| cluster.call1(py, cargo)?.extract(py))?;
        let mut sums = Sums::default();
        for part in parts {
            sums.merge(serde_json::from_str(&part).map_err(damaged)?);
        }
        Ok(sums)
    }
}

/// For a version of the rules that a policy was given for.
fn guest(
    policy: &Policy,
    (rules, record): (&Rules, &Record),
    failure: &Arc<Failure>,
) -> PyResult<Guest> {
    fn names(spaces: &Spaces) -> impl PartialEq {
        let sections = spaces.sections.iter().map(|it| {
            (&it.name, &it.places, Vec::from_iter(it.features.iter().map(|it| &it.name)))
        });
        (&spaces.actions, spaces.spare_actions, Vec::from_iter(sections))
    }
    with_game!(version(record)?.opened.game, game => {
        let spec = Arc::new(Spec::new(game));
        if names(spec.spaces()) != names(with_game!(&rules.any, it => it.spaces())) {
            let why = "a version of these rules has other actions or observations, which the policy cannot know";
            return Err(Error::new_err(why));
        }
        Ok(policy.guest(&spec, failure))
    })
}

fn damaged(error: serde_json::Error) -> PyErr {
    Error::new_err(format!("a batch or its sums cannot be read: {error}"))
}

/// On one thread.
#[pyfunction]
pub fn play_batch(
    py: Python,
    rules: &Rules,
    skill: Option<&[u8]>,
    batch: &str,
) -> PyResult<String> {
    let batch: Batch = serde_json::from_str(batch).map_err(damaged)?;
    let skill = skill
        .map(|it| Skill::from_bytes(it).ok_or_else(|| Error::new_err("the bot is damaged")))
        .transpose()?;
    let sums = job::run(py, |halt| {
        Ok(
            with_game!(&rules.any, it => experiment::play((&**it.game(), Player::of(None, skill.as_ref())), &batch, 1, &mut Until(halt))),
        )
    })?;
    Ok(serde_json::to_string(&sums).expect("it is lists"))
}

fn version(record: &Record) -> PyResult<Version> {
    Version::of(record).map_err(|it| load_error(&it))
}

/// The JSON and the page. `arguments` name the game in the commands that show a game.
#[pyfunction]
pub fn report(
    py: Python,
    rules: &Rules,
    arguments: String,
    job: Job,
) -> PyResult<(String, String)> {
    let (record, is_continued) = (&rules.record, rules.is_continued);
    job.run(py, rules, |workshop| {
        let opened = match is_continued {
            true => {
                let (input, mut messages) =
                    (Input::Record(Box::new(record.clone())), Default::default());
                input
                    .open(&Default::default(), &mut messages)
                    .ok_or_else(|| load_error(&messages))?
            }
            false => version(record)?.opened,
        };
        let bot = workshop.host.and_then(|host| host(record)).map_or(Bot::Random, Bot::Guest);
        let (plan, test) =
            with_game!(&opened.game, game => first_playtest(game, (bot, job.seed), workshop));
        let skill = workshop.learn(record).map_err(refusal)?;
        let command = &|name: &str, example: &Example| {
            let moves = with_game!(&opened.game, game => game.join_moves(&example.moves));
            let moves = shlex::try_quote(&moves).unwrap_or_default();
            format!("ruleplay {name} {arguments} --seed {} --moves {moves}", example.seed)
        };
        let (settings, skill) = (&opened.settings, skill.as_ref());
        let input =
            ReportInput { plan: &plan, test: &test, settings, skill, effort: job.effort, command };
        let report = workshop.report((record, &opened.game), &input);
        Ok((json!(report).to_string(), report.page(&[])))
    })
}

fn first_playtest(
    game: &impl FullGame,
    (bot, seed): (Bot, u64),
    workshop: &mut Workshop,
) -> (Plan, ruleplay_lab::Playtest) {
    let lineup = Lineup::new(game, &vec![bot; game.facts().players]).expect("it plays every game");
    let mut plan = Plan { threads: workshop.coaching.threads, lineup, ..Plan::new(None, seed) };
    plan.games = affordable_games(game, &plan, FIRST_PLAYTEST, FEWEST_GAMES);
    let test = playtest(game, &plan, workshop.watcher);
    (plan, test)
}

/// The tunes, the goals as the command takes them, and those that are ignored.
type Asked = (Vec<(String, Vec<i32>)>, Vec<String>, Vec<String>);

/// The JSON, and the rules with the new numbers if they are one text.
#[pyfunction]
pub fn balance(
    py: Python,
    rules: &Rules,
    asked: Asked,
    job: Job,
) -> PyResult<(String, Option<String>)> {
    let (record, (tunes, goals, ignored)) = (&rules.record, asked);
    let brief = Brief {
        tunes: tunes.into_iter().map(|(name, values)| Tune { name, values }).collect(),
        bounds: goals
            .iter()
            .map(|it| it.parse().map_err(PyValueError::new_err))
            .collect::<PyResult<_>>()?,
        ignores_seats: ignored.iter().any(|it| it == "seats"),
        ignores_cards: ignored.iter().any(|it| it == "cards"),
        seed: job.seed,
    };
    job.run(py, rules, |workshop| {
        let balance = workshop.balance(&version(record)?, &brief).map_err(|it| load_error(&it))?;
        let Input::Text(_, source) = record.origin().0 else {
            return Ok((json!(balance).to_string(), None));
        };
        Ok((json!(balance).to_string(), Some(balance.applied_to(source.text()))))
    })
}

#[pyfunction]
pub fn compare(py: Python, old: &Rules, new: &Rules, job: Job) -> PyResult<String> {
    let records = [&old.record, &new.record];
    job.run(py, old, |workshop| {
        let versions = [&version(records[0])?, &version(records[1])?];
        Ok(json!(workshop.compare(versions, job.seed).map_err(refusal)?).to_string())
    })
}
