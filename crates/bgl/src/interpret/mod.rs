//! The reference engine. It runs the program as lowered, before any optimising pass.

mod evaluate;
mod execute;
mod rut;

use std::sync::Arc;

use ruleplay_core::Rng;

pub(crate) use evaluate::{Evaluator, Slot, Stop};
pub(crate) use execute::Executor;

use crate::ir::BlockId;
use crate::state::State;
use crate::{Engine, Rules};

pub(crate) struct Interpreter(pub Arc<Rules>);

impl Engine for Interpreter {
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        let mut executor = Executor::new(&self.0, state, chance, u64::MAX);
        let mut next = Some(from);
        while let Some(block) = next {
            next = executor.block(block).unwrap_or(None);
        }
    }
}
