//! Many games that step together, into fresh arrays.

use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use ruleplay_core::Encode;
use ruleplay_env::{Batch as Games, Endings, Refusal, Sights};

use crate::buffer::{Buffer, filled, observation_size};
use crate::engines::{for_each_engine, with};
use crate::errors::IllegalMove;
use crate::rules::{AnyRules, Rules};
use crate::state::{State, fault};

for_each_engine!(AnyBatch of Games);

type Three<'py> = (Buffer<'py>, Buffer<'py>, Buffer<'py>);

#[pyclass(module = "ruleplay._native")]
pub struct Batch {
    any: AnyBatch,
    rules: Py<Rules>,
}

#[pymethods]
impl Batch {
    /// `size` is at least 1.
    #[new]
    fn new(py: Python, rules: Py<Rules>, size: usize, seed: u64, cap: usize) -> PyResult<Batch> {
        let any = with!(AnyRules, &rules.get().any, it => {
            observation_size(it)?;
            py.detach(|| Games::new(it, size, seed, cap).into())
        });
        Ok(Batch { any, rules })
    }

    /// The observations, the masks and the movers.
    fn show<'py>(&mut self, py: Python<'py>) -> PyResult<Three<'py>> {
        with!(AnyBatch, &mut self.any, it => show(py, it))
    }

    /// The rewards, and which games ended and were cut short. There is an action for each slot.
    fn step<'py>(&mut self, py: Python<'py>, actions: PyBuffer<i64>) -> PyResult<Three<'py>> {
        let actions = actions.to_vec(py)?;
        with!(AnyBatch, &mut self.any, it => step(py, it, &actions))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Buffer<'py>> {
        with!(AnyBatch, &mut self.any, it => {
            let size = it.episodes().len();
            let sample = |actions: &mut [i64]| {
                it.sample(actions);
                Ok(())
            };
            Ok(filled(py, size, sample)?.0)
        })
    }

    fn state(&self, py: Python, slot: usize) -> State {
        let any = with!(AnyBatch, &self.any, it => it.episodes()[slot].clone().into());
        State { any, rules: self.rules.clone_ref(py) }
    }
}

fn show<'py, G: Encode>(py: Python<'py>, games: &mut Games<G>) -> PyResult<Three<'py>> {
    let (size, environment) = (games.episodes().len(), games.episodes()[0].environment());
    let environment = Arc::clone(environment);
    let (observations, (masks, (movers, ()))) =
        filled(py, size * environment.observation_size(), |observations| {
            filled(py, size * environment.action_count(), |masks| {
                filled(py, size, |movers| {
                    py.detach(|| games.show(Sights { observations, masks, movers }));
                    Ok(())
                })
            })
        })?;
    Ok((observations, masks, movers))
}

fn step<'py, G: Encode>(
    py: Python<'py>,
    games: &mut Games<G>,
    actions: &[i64],
) -> PyResult<Three<'py>> {
    let (size, players) = (actions.len(), games.episodes()[0].game().facts().players);
    let refuse = |refusal| match refusal {
        Refusal::Fault(episode) => fault(&episode),
        Refusal::Illegal { slot, action } => IllegalMove::new_err(format!(
            "action {action} is not legal in game {slot} of the batch"
        )),
    };
    let (rewards, (terminated, (truncated, ()))) = filled(py, size * players, |rewards| {
        filled(py, size, |terminated| {
            filled(py, size, |truncated| {
                py.detach(|| games.step(actions, Endings { rewards, terminated, truncated }))
                    .map_err(refuse)
            })
        })
    })?;
    Ok((rewards, terminated, truncated))
}
