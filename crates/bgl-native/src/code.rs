//! Owns a game's machine code and all that it points at, and calls it.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::{BlockId, Mode, Rules};
use ruleplay_bgl_optimise::optimise;

use crate::emit::{self, Entrance, Machine, STOPPED, Tuning};
use crate::linker::{Executable, Linker};
use crate::runtime::Call;
use crate::spot::Spot;
use crate::{Instructions, LARGEST_FRAME, NativeError};

/// Takes the addresses of the state's memory and of the call, and where to start. Returns the next
/// block, or [`STOPPED`].
type Function = unsafe extern "C" fn(u64, u64, u64) -> u64;

/// How code is to be made, whatever its mode. It must outlive the code.
pub(crate) struct Recipe {
    pub instructions: Instructions,
    pub tuning: Option<Tuning>,
    /// For timed code.
    pub spot: Option<Arc<Spot>>,
}

impl Recipe {
    pub const HOST: Recipe = Recipe { instructions: Instructions::Host, tuning: None, spot: None };
}

pub(crate) struct Code {
    machine: Machine,
    /// No other code has it, and it is not 0.
    identity: u64,
    rules: Arc<Rules>,
    _executable: Executable,
}

impl Code {
    /// Adds the optimised program and its assembly to `listing`, if there is one.
    pub fn new(
        rules: Arc<Rules>,
        mode: Mode,
        &Recipe { instructions, tuning, ref spot }: &Recipe,
        listing: Option<String>,
    ) -> Result<(Code, Option<String>), NativeError> {
        let optimised = optimise(&rules, mode);

        let listing = listing.map(|before| format!("{before}{optimised}\n"));
        let linker = RefCell::new(Linker::new(instructions, listing)?);
        let tuning = tuning.unwrap_or_else(|| Tuning::fitting(&optimised));
        let machine =
            emit::machine(&optimised, mode, instructions, tuning, spot.as_deref(), &linker);
        drop(optimised);
        let Linker { executable, listing, error, .. } = linker.into_inner();
        static MADE: AtomicU64 = AtomicU64::new(1);
        let identity = MADE.fetch_add(1, Ordering::Relaxed);
        error.map_or(Ok((Code { machine, identity, rules, _executable: executable }, listing)), Err)
    }

    pub fn stack(&self) -> u32 {
        self.machine.stack
    }

    /// Returns how many of the call's random moves were left unplayed.
    ///
    /// # Safety
    /// For counted code, `call` must point at the words of a coverage of these rules.
    #[inline]
    pub unsafe fn enter(&self, call: &mut Call, from: BlockId) -> u32 {
        // Only a single value with many thousands of parts can need so much.
        if self.machine.stack > LARGEST_FRAME {
            return self.call_on_large_stack(call, from);
        }
        self.call(call, from)
    }

    #[cold]
    fn call_on_large_stack(&self, call: &mut Call, from: BlockId) -> u32 {
        let needed = self.machine.stack as usize + LARGEST_FRAME as usize;
        stacker::maybe_grow(needed, 2 * needed, || self.call(call, from))
    }

    #[inline]
    fn call(&self, call: &mut Call, from: BlockId) -> u32 {
        let state = call.parts().1;
        assert!(state.is_of(&self.rules), "the state is of another game");
        state.make_room(&self.rules);
        let (memory, mut next) = (state.memory.words.as_mut_ptr(), from as u64);
        if self.machine.remembered > 0 {
            if state.scratch.groups_of != self.identity {
                (state.scratch.groups, state.scratch.groups_of) =
                    (vec![0; self.machine.remembered], self.identity);
            }
            call.groups = state.scratch.groups.as_mut_ptr();
        }
        while next != STOPPED {
            let Entrance { address, index } = self.machine.entrances[next as usize];
            // SAFETY: it was built with this signature and the platform's C convention.
            let function = unsafe { std::mem::transmute::<usize, Function>(address) };
            // SAFETY: the memory is as large as the layout that the code was made for. Every index
            // that the code uses is either checked or follows from the inferred types, which hold
            // of every state that these rules' engines and guessers make. `call` points at live,
            // unshared values.
            next = unsafe { function(memory as u64, &raw mut *call as u64, index) };
        }
        let state = call.parts().1;
        if state.memory.phase() == Phase::Faulted {
            state.memory.stop_supposing(&self.rules);
            state.scratch.rows.clear();
        }
        call.moves_left as u32
    }
}
