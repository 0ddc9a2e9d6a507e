//! A game's machine code in each mode. Only the bare code is made before it is needed.

#![allow(unsafe_code)]

use std::sync::{Arc, OnceLock};

use ruleplay_bgl_ir::interpret::Tracer;
use ruleplay_bgl_ir::state::State;
use ruleplay_bgl_ir::{BlockId, Engine, Mode, Rules, with_large_stack};
use ruleplay_core::{Counters, Coverage, Rng};

use crate::code::{Code, Recipe};
use crate::runtime::Call;
use crate::target::NativeError;

pub(crate) struct Native {
    bare: Code,
    counted: OnceLock<Option<(Code, Counters)>>,
    watched: OnceLock<Option<Code>>,
    rules: Arc<Rules>,
    recipe: Recipe,
}

impl Native {
    pub fn new(rules: Arc<Rules>, recipe: Recipe) -> Result<Native, NativeError> {
        let bare = compile(&rules, Mode::Bare, &recipe)?;
        let (counted, watched) = Default::default();
        Ok(Native { bare, counted, watched, rules, recipe })
    }

    fn compile(&self, mode: Mode) -> Option<Code> {
        compile(&self.rules, mode, &self.recipe).ok()
    }
}

fn compile(rules: &Arc<Rules>, mode: Mode, recipe: &Recipe) -> Result<Code, NativeError> {
    Ok(with_large_stack(|| Code::new(Arc::clone(rules), mode, recipe, None))?.0)
}

impl Engine for Native {
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        let mut no_choices = Rng::choices(0);
        let mut call = Call::new(&self.rules, state, chance, &mut no_choices, 0);
        // SAFETY: the code is not counted.
        unsafe { self.bare.enter(&mut call, from) };
    }

    fn playout(&self, state: &mut State, chance: &mut Rng, choices: &mut Rng, cap: u32) -> u32 {
        let from = state.memory.block();
        let mut call = Call::new(&self.rules, state, chance, choices, cap);
        // SAFETY: the code is not counted.
        cap - unsafe { self.bare.enter(&mut call, from) }
    }

    fn run_counted(
        &self,
        (state, from): (&mut State, BlockId),
        (chance, choices): (&mut Rng, &mut Rng),
        cap: u32,
        coverage: &mut Coverage,
    ) -> Option<u32> {
        let compile = || Some((self.compile(Mode::Counted)?, self.rules.counters()));
        let (code, counters) = self.counted.get_or_init(compile).as_ref()?;
        let mut call = Call::new(&self.rules, state, chance, choices, cap);
        call.counts = coverage.words_mut(*counters).as_mut_ptr();
        // SAFETY: `words_mut` has checked that the coverage has these rules' counters.
        Some(cap - unsafe { code.enter(&mut call, from) })
    }

    fn run_watched(
        &self,
        (state, from): (&mut State, BlockId),
        chance: &mut Rng,
        tracer: &mut dyn Tracer,
    ) -> Option<()> {
        let code = self.watched.get_or_init(|| self.compile(Mode::Watched)).as_ref()?;
        let mut no_choices = Rng::choices(0);
        let mut call = Call::new(&self.rules, state, chance, &mut no_choices, 0);
        call.tracer = Some(tracer);
        // SAFETY: the code is not counted.
        unsafe { code.enter(&mut call, from) };
        Some(())
    }
}
