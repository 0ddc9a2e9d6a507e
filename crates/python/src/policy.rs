//! A Python function of batches in a seat. Many threads each play a game, and the one that finds the
//! function idle calls it for all that are waiting.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use ruleplay_core::{FullGame, Move, Rng, Seat, Status};
use ruleplay_env::Spec;
use ruleplay_search::seats::{Guest, Halt};

/// The first error of a job's callbacks. It halts the job.
pub struct Failure {
    halt: Halt,
    error: Mutex<Option<PyErr>>,
}

impl Failure {
    pub fn new(halt: &Halt) -> Arc<Failure> {
        Arc::new(Failure { halt: halt.clone(), error: Mutex::default() })
    }

    pub fn note(&self, error: PyErr) {
        locked(&self.error).get_or_insert(error);
        self.halt.raise();
    }

    pub fn or<T>(&self, result: PyResult<T>) -> PyResult<T> {
        locked(&self.error).take().map_or(result, Err)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Read from the attributes of a `ruleplay._policy.Seated`.
#[derive(FromPyObject)]
pub struct Policy {
    pub name: String,
    /// Takes the observations, the masks, the seats and a fraction for each to draw by. Returns legal actions.
    answer: Py<PyAny>,
}

struct Question {
    observation: Vec<f32>,
    mask: Vec<u8>,
    seat: Seat,
    luck: f64,
    reply: Sender<Reply>,
}

enum Reply {
    Action(i64),
    /// It is this thread's turn to call the function.
    Call,
}

struct Counter {
    answer: Py<PyAny>,
    failure: Arc<Failure>,
    /// `None` while the function is idle.
    waiting: Mutex<Option<Vec<Question>>>,
}

impl Policy {
    pub fn guest<G: FullGame>(&self, spec: &Arc<Spec<G>>, failure: &Arc<Failure>) -> Guest {
        let (spec, answer) = (Arc::clone(spec), Python::attach(|py| self.answer.clone_ref(py)));
        let counter = Counter { answer, failure: Arc::clone(failure), waiting: Mutex::default() };
        Guest::new::<G>(&self.name, move |position, moves: &[Move], rng: &mut Rng| {
            let status @ Status::Playing(seat) = spec.game().status(position.0) else {
                unreachable!("there are moves")
            };
            let (mut legal, mut mask) = (Vec::new(), vec![0; spec.action_count()]);
            spec.list(position.0, &mut legal);
            legal.retain(|it| moves.contains(&it.1));
            legal.iter().for_each(|it| mask[it.0 as usize] = 1);
            let mut observation = vec![0.0; spec.observation_size()];
            spec.observe(position, (seat, status), &mut observation);
            let (luck, (reply, replies)) =
                (f64::from(rng.next_u32()) / 2_f64.powi(32), mpsc::channel());
            counter.join(Question { observation, mask, seat, luck, reply });
            let action = replies.iter().find_map(|reply| match reply {
                Reply::Action(action) => Some(action),
                Reply::Call => {
                    counter.call();
                    None
                }
            });
            // After a failure any move will do, since the job is being halted.
            let chosen = legal.iter().find(|it| Some(it.0.into()) == action);
            chosen.and_then(|it| moves.iter().position(|&mv| mv == it.1)).unwrap_or(0)
        })
    }
}

impl Counter {
    fn join(&self, question: Question) {
        let mut waiting = locked(&self.waiting);
        if waiting.is_none() {
            question.reply.send(Reply::Call).ok();
        }
        waiting.get_or_insert_default().push(question);
    }

    fn call(&self) {
        // Games that are about to ask get in first.
        std::thread::yield_now();
        let questions = locked(&self.waiting).replace(Vec::new()).unwrap_or_default();
        if !self.failure.halt.is_raised() {
            match Python::attach(|py| self.actions(py, &questions)) {
                Ok(actions) => {
                    for (question, action) in questions.iter().zip(actions) {
                        question.reply.send(Reply::Action(action)).ok();
                    }
                }
                Err(error) => self.failure.note(error),
            }
        }
        drop(questions);
        let mut waiting = locked(&self.waiting);
        match waiting.iter().flatten().next() {
            Some(next) => _ = next.reply.send(Reply::Call),
            None => *waiting = None,
        }
    }

    fn actions(&self, py: Python, questions: &[Question]) -> PyResult<Vec<i64>> {
        let joined = |part: fn(&Question) -> &[u8]| {
            PyByteArray::new(py, &Vec::from_iter(questions.iter().map(part)).concat())
        };
        let arguments = (
            joined(|it| bytemuck::cast_slice(&it.observation)),
            joined(|it| &it.mask),
            Vec::from_iter(questions.iter().map(|it| it.seat)),
            Vec::from_iter(questions.iter().map(|it| it.luck)),
        );
        self.answer.bind(py).call1(arguments)?.extract::<PyBuffer<i64>>()?.to_vec(py)
    }
}
