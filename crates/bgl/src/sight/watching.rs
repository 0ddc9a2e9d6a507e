//! All that watching a game takes, worked out once from its rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ruleplay_bgl_ir::interpret::{Executor, Tracer};
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{BlockId, Engine, PlaceId, Rules};
use ruleplay_core::{Move, Rng};

use super::flow::Flow;
use super::phrases::Phrases;

/// Watched code is compiled once the interpreter has taken this many steps, which is about as long
/// as compiling takes. So a look at one game does not wait for it.
const STEPS_BEFORE_COMPILING: u64 = 1_000_000;

pub(super) struct Watching {
    pub rules: Arc<Rules>,
    pub flow: Flow,
    pub phrases: Phrases,
    engine: Option<Arc<dyn Engine>>,
    interpreted: AtomicU64,
}

impl Watching {
    pub fn new(rules: Arc<Rules>, engine: Option<Arc<dyn Engine>>) -> Watching {
        let (flow, phrases) = (Flow::new(&rules), Phrases::new(&rules));
        Watching { rules, flow, phrases, engine, interpreted: AtomicU64::new(0) }
    }

    pub fn compile_at_once(&self) {
        self.interpreted.store(STEPS_BEFORE_COMPILING, Relaxed);
    }

    #[inline]
    pub fn run(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        tracer: &mut impl Tracer,
    ) {
        let engine = self
            .engine
            .as_ref()
            .filter(|_| self.interpreted.load(Relaxed) >= STEPS_BEFORE_COMPILING);
        if engine.and_then(|it| it.run_watched((state, from), chance, tracer)).is_none() {
            let steps = self.interpret(state, from, chance, tracer);
            if self.engine.is_some() {
                self.interpreted.fetch_add(steps, Relaxed);
            }
        }
    }

    /// Returns the steps that it took.
    #[inline(never)]
    pub fn interpret(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        tracer: &mut impl Tracer,
    ) -> u64 {
        Executor::traced(&self.rules, state, chance, u64::MAX, tracer).run(from)
    }

    /// What a move of this arm of the pending decision chooses: a member for a variable, or a label.
    #[inline]
    pub fn choice(&self, memory: &Memory, arm: usize, mv: Move) -> Result<(Value, PlaceId), u32> {
        let (rules, block) = (&self.rules, memory.block());
        match rules.program.decision(block).arms[arm].offer.variable() {
            Some(into) => Ok((memory.offered(&rules.layout.offers[block][arm], mv), into)),
            None => Err(self.phrases.of(block, arm).label.expect("it has no members")),
        }
    }
}
