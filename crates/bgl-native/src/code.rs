//! Owns a game's machine code and all that it points at, and calls it.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;

use ruleplay_bgl_ir::state::State;
use ruleplay_bgl_ir::{BlockId, Engine, Rules};
use ruleplay_bgl_optimise::optimise;
use ruleplay_core::Rng;

use crate::emit::{self, Entrance, Machine, STOPPED, Tuning};
use crate::linker::{Executable, Linker};
use crate::runtime::Call;
use crate::{Instructions, LARGEST_FRAME, NativeError};

/// Takes the state's memory, the call, and where to start. Returns the next block, or [`STOPPED`].
type Function = unsafe extern "C" fn(*mut u64, *mut Call, u64) -> u64;

pub(crate) struct Code {
    machine: Machine,
    rules: Arc<Rules>,
    _executable: Executable,
}

impl Code {
    /// Adds the assembly to `listing`, if there is one.
    pub fn new(
        rules: Arc<Rules>,
        instructions: Instructions,
        tuning: Option<Tuning>,
        listing: Option<String>,
    ) -> Result<(Code, Option<String>), NativeError> {
        let linker = RefCell::new(Linker::new(instructions, listing)?);
        let optimised = optimise(&rules);
        let tuning = tuning.unwrap_or_else(|| Tuning::fitting(&optimised));
        let machine = emit::machine(&optimised, instructions, tuning, &linker);
        drop(optimised);
        let Linker { executable, listing, error, .. } = linker.into_inner();
        error.map_or(Ok((Code { machine, rules, _executable: executable }, listing)), Err)
    }

    pub fn stack(&self) -> u32 {
        self.machine.stack
    }

    /// Returns how many of `moves` random moves were left unplayed.
    #[inline]
    fn enter(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        choices: &mut Rng,
        moves: u32,
    ) -> u32 {
        // Only a single value with many thousands of parts can need so much.
        if self.machine.stack > LARGEST_FRAME {
            return self.call_on_large_stack(state, from, chance, choices, moves);
        }
        self.call(state, from, chance, choices, moves)
    }

    #[cold]
    fn call_on_large_stack(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        choices: &mut Rng,
        moves: u32,
    ) -> u32 {
        let needed = self.machine.stack as usize + LARGEST_FRAME as usize;
        stacker::maybe_grow(needed, 2 * needed, || self.call(state, from, chance, choices, moves))
    }

    #[inline]
    fn call(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        choices: &mut Rng,
        moves: u32,
    ) -> u32 {
        assert!(state.is_of(&self.rules), "the state is of another game");
        state.make_room(&self.rules);
        let memory = state.memory.words.as_mut_ptr();
        let mut call = Call::new(&self.rules, state, chance, choices, moves);
        let mut next = from as u64;
        while next != STOPPED {
            let Entrance { address, index } = self.machine.entrances[next as usize];
            // SAFETY: it was built with this signature and the platform's C convention.
            let function = unsafe { std::mem::transmute::<usize, Function>(address) };
            // SAFETY: the memory is as large as the layout that the code was made for. Every index
            // that the code uses is either checked or follows from the inferred types, which hold
            // of every state that these rules' engines and guessers make. `call` points at live,
            // unshared values.
            next = unsafe { function(memory, &raw mut call, index) };
        }
        call.moves_left as u32
    }
}

impl Engine for Code {
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        self.enter(state, from, chance, &mut Rng::choices(0), 0);
    }

    fn playout(&self, state: &mut State, chance: &mut Rng, choices: &mut Rng, cap: u32) -> u32 {
        cap - self.enter(state, state.memory.block(), chance, choices, cap)
    }
}
