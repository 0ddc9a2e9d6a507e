//! Many games that step together, into fresh arrays.

use std::sync::Arc;

use bytemuck::Pod;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use ruleplay_catalog::{AnyGame, Holder, map_game, with_game};
use ruleplay_core::{FullGame, Solve};
use ruleplay_env::{Batch as Games, Environment, IllegalAction, Rows, Share};
use ruleplay_lab::{all_cores, spread, threads_under_cap};

use crate::buffer::{Buffer, filled, observation_size};
use crate::errors::IllegalMove;
use crate::rules::Rules;
use crate::state::{State, fault};

/// What a [`Batch`] holds.
struct Batches;

impl Holder for Batches {
    type Of<G: FullGame> = Box<Games<G>>;
}

/// More than one, so that a thread which falls behind holds up little.
const SHARES_A_THREAD: usize = 4;

type Three<'py> = (Buffer<'py>, Buffer<'py>, Buffer<'py>);

#[pyclass(module = "ruleplay._native")]
pub struct Batch {
    any: AnyGame<Batches>,
    rules: Py<Rules>,
    threads: usize,
}

#[pymethods]
impl Batch {
    /// `size` is at least 1.
    #[new]
    fn new(
        py: Python,
        rules: Py<Rules>,
        size: usize,
        seed: u64,
        cap: usize,
        threads: Option<usize>,
    ) -> PyResult<Batch> {
        let threads = threads.map_or_else(all_cores, threads_under_cap);
        let any = map_game!(&rules.get().any, it => {
            let state = it.game().state_bytes(Environment::new(Arc::clone(it), seed).state());
            let bytes = size.saturating_mul(state + size_of::<f32>() * observation_size(it)?);
            let allowed = ruleplay_cli::usual_memory(threads);
            if bytes as u64 > allowed {
                let [bytes, allowed] = [bytes as u64, allowed].map(|it| it.div_ceil(1_000_000));
                let message = format!("{size} games need {bytes} MB, and may have {allowed} MB");
                return Err(PyMemoryError::new_err(message));
            }
            py.detach(|| Box::new(Games::new(it, size, seed, cap)))
        });
        Ok(Batch { any, rules, threads })
    }

    /// Takes an action for each slot, or with none only looks. It gives the observations, the masks
    /// and the movers; then the rewards, and which games ended and were cut short.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<PyBuffer<i64>>,
    ) -> PyResult<(Three<'py>, Three<'py>)> {
        let actions = actions.map(|actions| actions.to_vec(py)).transpose()?;
        with_game!(&mut self.any, it => step(py, it, actions.as_deref(), self.threads))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Buffer<'py>> {
        with_game!(&mut self.any, it => {
            let size = it.size();
            let sample = |actions: &mut [i64]| {
                it.sample(actions);
                Ok(())
            };
            Ok(filled(py, size, sample)?.0)
        })
    }

    fn state(&self, py: Python, slot: usize) -> State {
        let any = map_game!(&self.any, it => Box::new(it.env(slot).clone()));
        State { any, rules: self.rules.clone_ref(py) }
    }
}

fn step<'py, G: FullGame>(
    py: Python<'py>,
    games: &mut Games<G>,
    actions: Option<&[i64]>,
    threads: usize,
) -> PyResult<(Three<'py>, Three<'py>)> {
    if let Some(Err(IllegalAction { slot, action })) = actions.map(|it| games.choose(it)) {
        let message = format!("action {action} is not legal in game {slot} of the batch");
        return Err(IllegalMove::new_err(message));
    }
    let (size, spec) = (games.size(), games.env(0).spec());
    let shown = [spec.observation_size(), spec.action_count(), 1];
    let ended = [spec.game().facts().players, 1, 1];
    let (shown, (ended, ())) = three(py, size, shown, |observations, masks, movers| {
        three(py, size, ended, |rewards, terminated, truncated| {
            let rows = Rows { observations, masks, movers, rewards, terminated, truncated };
            let shares = games.shares(rows, threads * SHARES_A_THREAD);
            if actions.is_none() {
                py.detach(|| spread(threads, shares, Share::show));
                return Ok(());
            }
            let faults = py.detach(|| spread(threads, shares, Share::step));
            faults.into_iter().flatten().next().map_or(Ok(()), |env| Err(fault(&env)))
        })
    })?;
    Ok((shown, ended))
}

/// [`filled`], for three arrays of so many rows, each with its own width.
fn three<'py, A: Pod, B: Pod, C: Pod, R>(
    py: Python<'py>,
    rows: usize,
    widths: [usize; 3],
    fill: impl FnOnce(&mut [A], &mut [B], &mut [C]) -> PyResult<R>,
) -> PyResult<(Three<'py>, R)> {
    let [a, b, c] = widths.map(|width| rows * width);
    let (a, (b, (c, result))) =
        filled(py, a, |a| filled(py, b, |b| filled(py, c, |c| fill(a, b, c))))?;
    Ok(((a, b, c), result))
}
