//! What a solver is asked, and what makes it stop.

use ruleplay_core::Diagnostic;
use web_time::Instant;

use crate::puzzle::{Limits, Stop};

#[derive(Debug)]
pub enum Unsolved {
    TooLarge,
    Stopped(Stop),
    /// Why the rules faulted.
    Fault(Option<Diagnostic>),
}

#[derive(Clone, Copy)]
pub struct Question {
    pub limits: Limits,
    /// The exploitability that is small enough. By default it is a tiny part of the payoffs' range.
    pub tolerance: Option<f64>,
    /// Of sampling, and the positions that it plays to unless it is given a time.
    pub seed: u64,
    pub samples: u64,
}

impl Question {
    pub fn new(limits: Limits) -> Question {
        Question { limits, tolerance: None, seed: 0, samples: 2_500_000 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub states: u64,
    pub iterations: u64,
    pub exploitability: Option<f64>,
}

pub(super) struct Job<'a> {
    pub question: Question,
    began: Instant,
    watch: &'a mut dyn FnMut(Progress) -> bool,
}

impl<'a> Job<'a> {
    pub fn new(question: Question, watch: &'a mut dyn FnMut(Progress) -> bool) -> Job<'a> {
        Job { question, began: Instant::now(), watch }
    }

    /// Whether to go on, with so many bytes in use.
    pub fn check(&mut self, progress: Progress, bytes: usize) -> Result<(), Stop> {
        let limits = self.question.limits;
        if !(self.watch)(progress) {
            Err(Stop::Interrupted)
        } else if limits.time.is_some_and(|time| self.began.elapsed() >= time) {
            Err(Stop::Time)
        } else if bytes > limits.memory {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }
}
