//! Owns a game's machine code and all that it points at, and calls it.

#![allow(unsafe_code)]

use std::sync::{Arc, Mutex};

use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use ruleplay_bgl::ir::BlockId;
use ruleplay_bgl::optimise::optimise;
use ruleplay_bgl::state::State;
use ruleplay_bgl::{Engine, Rules, with_large_stack};
use ruleplay_core::Rng;

use crate::emit::{self, Pinned};
use crate::runtime::Call;
use crate::{Instructions, NativeError};

/// Cranelift's optimiser and its better register allocator take more than linear time. Past this
/// many instructions, a game that compiles soon is worth more than one that runs a little faster.
const LARGEST_OPTIMISED: usize = 150_000;

/// Half the stack that Rust gives a thread. The quick register allocator gives most values a place
/// of their own, so the frame of a huge game can be many times this.
const LARGEST_FRAME_ON_CALLERS_STACK: u32 = 1 << 20;

/// Takes the state's memory, the call, and the block to start in.
type Entry = unsafe extern "C" fn(*mut u64, *mut Call, u64);

pub(crate) struct Code {
    entry: Entry,
    rules: Arc<Rules>,
    has_large_frame: bool,
    _module: Executable,
    _pinned: Pinned,
}

/// A `JITModule` leaks its code unless it is told to free it.
struct Executable(Mutex<Option<JITModule>>);

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().ok().and_then(Option::take) {
            // SAFETY: the only pointer into the module is `Code::entry`, which is going too.
            unsafe { module.free_memory() };
        }
    }
}

impl Code {
    pub fn new(
        rules: Arc<Rules>,
        instructions: Instructions,
        listing: Option<&mut String>,
    ) -> Result<Code, NativeError> {
        let mut isa = target(instructions, true)?;
        let (function, pinned) = emit::function(&optimise(&rules), &*isa, instructions);
        if function.dfg.num_insts() > LARGEST_OPTIMISED {
            isa = target(instructions, false)?;
        }
        let mut executable = Executable(Mutex::new(None));
        let slot = executable.0.get_mut().expect("nothing has locked it");
        let module =
            slot.insert(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())));
        let id = module.declare_anonymous_function(&function.signature).map_err(refusal)?;
        let mut context = Context::for_function(function);
        context.set_disasm(listing.is_some());
        module.define_function(id, &mut context).map_err(refusal)?;
        module
            .finalize_definitions()
            .map_err(|error| NativeError::Unavailable(error.to_string()))?;
        let code = context.compiled_code().expect("it was just compiled");
        if let Some(listing) = listing {
            listing.extend(code.vcode.as_deref());
        }
        let frame = code.buffer.frame_layout().map(|frame| frame.frame_to_fp_offset);
        let has_large_frame = frame.is_some_and(|bytes| bytes > LARGEST_FRAME_ON_CALLERS_STACK);
        // SAFETY: the function was built with this signature and the platform's C convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Ok(Code { entry, rules, has_large_frame, _module: executable, _pinned: pinned })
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
        if self.has_large_frame {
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
        with_large_stack(|| self.call(state, from, chance, choices, moves))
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
        // SAFETY: the memory is as large as the layout that the code was made for. Every index
        // that the code uses is either checked or follows from the inferred types, which hold of
        // every state that these rules' engines and guessers make. `call` points at live, unshared
        // values.
        unsafe { (self.entry)(memory, &raw mut call, from as u64) };
        call.moves_left as u32
    }
}

impl Engine for Code {
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        self.enter(state, from, chance, &mut Rng::choices(0), 0);
    }

    fn playout(
        &self,
        state: &mut State,
        chance: &mut Rng,
        choices: &mut Rng,
        cap: u32,
    ) -> Option<u32> {
        Some(cap - self.enter(state, state.memory.block(), chance, choices, cap))
    }
}

fn target(instructions: Instructions, optimised: bool) -> Result<OwnedTargetIsa, NativeError> {
    let isa = cranelift_native::builder_with_options(instructions == Instructions::Host);
    let isa = isa.map_err(|why| NativeError::Unavailable(why.to_owned()))?;
    if cfg!(any(target_endian = "big", not(target_pointer_width = "64"))) {
        return Err(NativeError::Unavailable(
            "it is not a 64-bit little-endian machine".to_owned(),
        ));
    }
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if optimised { "speed" } else { "none" }),
        ("regalloc_algorithm", if optimised { "backtracking" } else { "single_pass" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        // A frame of several pages must not jump the guard page, and the JIT has no function to
        // probe with.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        // Nothing unwinds through the code: each helper is `extern "C"`, so a panic aborts there.
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|error| NativeError::Failed(error.to_string()))?;
    }
    isa.finish(settings::Flags::new(flags))
        .map_err(|error| NativeError::Unavailable(error.to_string()))
}

fn refusal(error: ModuleError) -> NativeError {
    match error {
        ModuleError::Allocation { .. } => NativeError::Unavailable(error.to_string()),
        _ => NativeError::Failed(format!("{error:?}")),
    }
}
