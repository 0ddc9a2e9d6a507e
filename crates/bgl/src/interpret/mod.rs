//! The reference engine. It runs the program as lowered, before any optimising pass.

mod evaluate;
mod execute;
mod rut;
mod witness;

use std::sync::Arc;

use ruleplay_core::Rng;

pub(crate) use evaluate::{Evaluator, Slot, Stop};
pub(crate) use execute::Executor;
pub(crate) use witness::{Deed, Witness};

use crate::ir::BlockId;
use crate::state::State;
use crate::{Engine, Rules};

pub(crate) struct Interpreter(pub Arc<Rules>);

impl Engine for Interpreter {
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        Executor::new(&self.0, state, chance, u64::MAX).run(from);
    }
}
