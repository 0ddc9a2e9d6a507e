//! Many games that step together, into fresh arrays.

use std::sync::Arc;

use bytemuck::Pod;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use ruleplay_catalog::{AnyGame, Holder, map_game, with_game};
use ruleplay_core::{FullGame, Solve};
use ruleplay_env::{Batch as Games, Environment, IllegalAction, Rows, Share};
use ruleplay_search::threads::{STACK_BYTES, thread_count};

use crate::buffer::{Buffer, filled, observation_size};
use crate::errors::{IllegalMove, fault};
use crate::job::no_threads;
use crate::rules::Rules;
use crate::state::State;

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
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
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
        let threads = thread_count(threads).min(size);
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
        Ok(Batch { any, rules, threads, pool: None })
    }

    /// Takes an action for each slot, or with none only looks. It gives the observations, the masks
    /// and the movers; then the rewards, and which games ended and were cut short.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<PyBuffer<i64>>,
    ) -> PyResult<(Three<'py>, Three<'py>)> {
        let actions = actions.map(|actions| actions.to_vec(py)).transpose()?;
        self.start_pool()?;
        let pool = self.pool.as_ref().map(|(_, pool)| pool);
        with_game!(&mut self.any, it => step(py, it, actions.as_deref(), pool))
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

impl Batch {
    fn start_pool(&mut self) -> PyResult<()> {
        if self.threads > 1 && self.pool.as_ref().is_none_or(|it| it.0 != std::process::id()) {
            // The child of a fork has none of its parent's threads, and cannot stop them.
            std::mem::forget(self.pool.take());
            let pool = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
            self.pool = Some((std::process::id(), pool.build().map_err(no_threads)?));
        }
        Ok(())
    }
}

/// Without a pool, it runs on the caller's thread.
fn step<'py, G: FullGame>(
    py: Python<'py>,
    games: &mut Games<G>,
    actions: Option<&[i64]>,
    pool: Option<&ThreadPool>,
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
            let threads = pool.map_or(1, ThreadPool::current_num_threads);
            let shares = games.shares(rows, threads * SHARES_A_THREAD);
            let work = |share: Share<G>| {
                if actions.is_some() {
                    return share.step();
                }
                share.show();
                None
            };
            let faults: Vec<_> = py.detach(|| match pool {
                Some(pool) => pool.install(|| shares.into_par_iter().filter_map(work).collect()),
                None => shares.into_iter().filter_map(work).collect(),
            });
            faults.first().map_or(Ok(()), |env| Err(fault(env)))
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
