//! Many games that step together, into fresh arrays.

use std::any::Any;
use std::sync::Arc;

use bytemuck::Pod;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use ruleplay_catalog::{AnyGame, Holder, map_game, with_game};
use ruleplay_core::{FullGame, Rng, Solve, Status, game_seed};
use ruleplay_env::{
    Autoreset, Batch as Games, Environment, IllegalAction, Rows, Run, Share, Stepped,
};
use ruleplay_search::seats::Searcher;
use ruleplay_search::threads::{STACK_BYTES, thread_count};

use crate::buffer::{Buffer, filled, observation_size};
use crate::errors::{IllegalMove, fault};
use crate::job::{self, no_threads};
use crate::opponents::Opponents;
use crate::rules::Rules;
use crate::state::{Environments, State, rewards_named};

/// What a [`Batch`] holds.
struct Batches;

impl Holder for Batches {
    type Of<G: FullGame> = Box<Games<G>>;
}

/// More than one, so that a thread which falls behind holds up little.
const SHARES_A_THREAD: usize = 4;

type Three<'py> = (Buffer<'py>, Buffer<'py>, Buffer<'py>);

/// The observations, masks and movers; the rewards, and which games ended and were cut short; the
/// scores; and the last observations.
type Arrays<'py> = (Three<'py>, Three<'py>, Buffer<'py>, Buffer<'py>);

/// All that a batch has besides its games: its generator, and by slot the index of its game, the
/// steps that it wasted, and whether its end was told.
type Progress = (u64, Vec<(u64, usize, bool)>);

/// Read from the attributes of a `ruleplay._batch.Terms`.
#[derive(FromPyObject)]
struct Terms {
    size: usize,
    cap: usize,
    threads: Option<usize>,
    rewards: String,
    autoreset: String,
    is_lenient: bool,
}

#[pyclass(module = "ruleplay._native")]
pub struct Batch {
    any: AnyGame<Batches>,
    rules: Py<Rules>,
    opponents: Option<Py<Opponents>>,
    threads: usize,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

#[pymethods]
impl Batch {
    /// The size is at least 1.
    #[new]
    fn new(
        py: Python,
        rules: Py<Rules>,
        terms: Terms,
        seed: u64,
        opponents: Option<Py<Opponents>>,
    ) -> PyResult<Batch> {
        let Terms { size, cap, is_lenient, .. } = terms;
        let (threads, rewards) =
            (thread_count(terms.threads).min(size), rewards_named(&terms.rewards));
        let autoreset = match &*terms.autoreset {
            "same_step" => Autoreset::SameStep,
            "next_step" => Autoreset::NextStep,
            _ => Autoreset::Never,
        };
        let run = Run { seed, size: size as u64, cap, rewards, autoreset, is_lenient };
        let any = map_game!(&rules.get().any, it => {
            let state = it.game().state_bytes(Environment::new(Arc::clone(it), seed).state());
            let bytes = size.saturating_mul(state + size_of::<f32>() * observation_size(it)?);
            let allowed = ruleplay_cli::usual_memory(threads);
            if bytes as u64 > allowed {
                let [bytes, allowed] = [bytes as u64, allowed].map(|it| it.div_ceil(1_000_000));
                let message = format!("{size} games need {bytes} MB, and may have {allowed} MB");
                return Err(PyMemoryError::new_err(message));
            }
            py.detach(|| Box::new(Games::new(it, run)))
        });
        Ok(Batch { any, rules, opponents, threads, pool: None })
    }

    /// Takes an action for each slot, or with none only looks.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<PyBuffer<i64>>,
    ) -> PyResult<Arrays<'py>> {
        let actions = actions.map(|actions| actions.to_vec(py)).transpose()?;
        self.start_pool()?;
        let (pool, opponents) =
            (self.pool.as_ref().map(|(_, pool)| pool), self.opponents.as_ref().map(Py::get));
        with_game!(&mut self.any, it => step(py, it, actions.as_deref(), (pool, opponents)))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Buffer<'py>> {
        with_game!(&mut self.any, it => {
            let size = it.slots.len();
            let sample = |actions: &mut [i64]| {
                it.sample(actions);
                Ok(())
            };
            Ok(filled(py, size, sample)?.0)
        })
    }

    fn state(&self, py: Python, slot: usize) -> State {
        let any = map_game!(&self.any, it => Box::new(it.slots[slot].env.clone()));
        State { any, rules: self.rules.clone_ref(py) }
    }

    /// The state is of equal rules.
    fn set(&mut self, slot: usize, state: &State) {
        self.put(slot, map_game!(&state.any, it => it.clone()));
    }

    /// From the slots of another batch of equal rules, or of this one. All are read before any is
    /// written. With a seed, each copy gets chance of its own.
    fn copy(&mut self, other: Option<&Batch>, pairs: Vec<(usize, usize)>, seed: Option<u64>) {
        let source = &other.unwrap_or(self).any;
        let read = |&(from, _): &(usize, usize)| -> AnyGame<Environments> {
            map_game!(source, it => Box::new(it.slots[from].env.clone()))
        };
        let copies = Vec::from_iter(pairs.iter().map(read));
        for (mut copy, (_, to)) in copies.into_iter().zip(pairs) {
            if let Some(seed) = seed {
                with_game!(&mut copy, it => it.reseed(game_seed(seed, to as u64)));
            }
            self.put(to, copy);
        }
    }

    #[getter]
    fn progress(&self) -> Progress {
        with_game!(&self.any, it => {
            let slots = it.slots.iter().map(|it| (it.index, it.wasted, it.has_ended));
            (it.choices.position(), slots.collect())
        })
    }

    #[setter]
    fn set_progress(&mut self, progress: Progress) {
        with_game!(&mut self.any, it => {
            it.choices = Rng::resumed(progress.0);
            for (slot, kept) in it.slots.iter_mut().zip(progress.1) {
                (slot.index, slot.wasted, slot.has_ended) = kept;
            }
        });
    }
}

impl Batch {
    fn put(&mut self, slot: usize, game: AnyGame<Environments>) {
        let game = with_game!(game, it => it as Box<dyn Any>);
        with_game!(&mut self.any, it => it.slots[slot].set(*game.downcast().expect("the rules are equal")));
    }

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
    (pool, opponents): (Option<&ThreadPool>, Option<&Opponents>),
) -> PyResult<Arrays<'py>> {
    if let Some(Err(IllegalAction { slot, action })) = actions.map(|it| games.choose(it)) {
        let message = format!("action {action} is not legal in game {slot} of the batch");
        return Err(IllegalMove::new_err(message));
    }
    let only_looks = actions.is_none();
    let (size, spec) = (games.slots.len(), games.slots[0].env.spec());
    let (shown, players) =
        ([spec.observation_size(), spec.action_count(), 1], spec.game().facts().players);
    let (shown, (ended, (scores, last))) =
        three(py, size, shown, |observations, masks, movers| {
            three(py, size, [players, 1, 1], |rewards, terminated, truncated| {
                filled(py, size * players, |scores| {
                    let rows = Rows {
                        observations,
                        masks,
                        movers,
                        rewards,
                        scores,
                        terminated,
                        truncated,
                    };
                    let threads = pool.map_or(1, ThreadPool::current_num_threads);
                    let shares = games.shares(rows, threads * SHARES_A_THREAD);
                    let stepped = play(py, (shares, only_looks), pool, opponents)?;
                    match stepped.iter().find_map(|it| it.fault.as_ref()) {
                        Some(env) => Err(fault(env)),
                        None => Ok(Vec::from_iter(
                            stepped.into_iter().flat_map(|it| it.last_observations),
                        )),
                    }
                })
            })
        })?;
    Ok((shown, ended, scores, PyByteArray::new(py, bytemuck::cast_slice::<f32, u8>(&last))))
}

fn play<G: FullGame>(
    py: Python,
    (shares, only_looks): (Vec<Share<G>>, bool),
    pool: Option<&ThreadPool>,
    opponents: Option<&Opponents>,
) -> PyResult<Vec<Stepped<G>>> {
    let each = |work: &(dyn Fn(Share<G>) -> Stepped<G> + Sync)| match pool {
        Some(pool) => pool.install(|| shares.into_par_iter().map(work).collect()),
        None => shares.into_iter().map(work).collect(),
    };
    let Some(opponents) = opponents else {
        let mover = |env: &mut Environment<G>, _| match env.status() {
            Status::Playing(mover) => mover,
            _ => 0,
        };
        return Ok(py.detach(|| each(&|share| share.step(only_looks, mover))));
    };
    // Bots can think for long enough to want Ctrl-C.
    job::run(py, |halt| {
        Ok(each(&|share| {
            let mut searcher = Searcher::halted_by(halt.clone());
            share.step(only_looks, |env, most| opponents.reply(env, &mut searcher, most))
        }))
    })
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
