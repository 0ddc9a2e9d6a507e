//! Turns functions into machine code, and owns that.

#![allow(unsafe_code)]

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, ModuleReloc, default_libcall_names};

use super::Linked;
use crate::{Instructions, LARGEST_FRAME, NativeError};

/// Cranelift's optimiser and its better register allocator take more than linear time in a
/// function, so one with more instructions than this goes without them.
const LARGEST_OPTIMISED: usize = 150_000;
/// Past this many in all, a game that compiles soon is worth more than one that runs a little faster.
const MOST_OPTIMISED: usize = 600_000;

pub(crate) struct Linker {
    thorough: OwnedTargetIsa,
    quick: OwnedTargetIsa,
    context: Context,
    /// The instructions of the functions so far.
    size: usize,
    pub executable: Executable,
    /// The assembly, if it is wanted.
    pub listing: Option<String>,
    /// After this, addresses are null.
    pub error: Option<NativeError>,
}

/// A `JITModule` leaks its code unless it is told to free it.
pub(crate) struct Executable(Option<JITModule>);

// SAFETY: nothing can be done through a shared reference to it.
unsafe impl Sync for Executable {}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointers into the module are in the `Code` that holds this.
            unsafe { module.free_memory() };
        }
    }
}

impl Linker {
    pub fn new(instructions: Instructions, listing: Option<String>) -> Result<Linker, NativeError> {
        let (thorough, quick) = (target(instructions, true)?, target(instructions, false)?);
        let builder = JITBuilder::with_isa(thorough.clone(), default_libcall_names());
        let executable = Executable(Some(JITModule::new(builder)));
        let context = Context::new();
        Ok(Linker { thorough, quick, context, size: 0, executable, listing, error: None })
    }

    pub fn target(&self) -> TargetFrontendConfig {
        self.thorough.frontend_config()
    }

    pub fn has_shuffles(&self) -> bool {
        !cfg!(target_arch = "x86_64") || self.thorough.has_x86_pshufb_lowering()
    }

    pub fn link(&mut self, function: Function) -> Linked {
        if self.error.is_some() {
            return Linked::default();
        }
        let linked = self.compile(function).and_then(|frame| self.place(frame));
        linked.map_err(|error| self.error = Some(error)).unwrap_or_default()
    }

    /// Leaves the code in the context, and returns its frame.
    fn compile(&mut self, function: Function) -> Result<u32, NativeError> {
        let size = function.dfg.num_insts();
        self.size += size;
        if size > LARGEST_OPTIMISED {
            return self.compile_for(self.quick.clone(), function);
        }
        if self.size > MOST_OPTIMISED {
            // The quick allocator gives most values a place of their own in the frame.
            let frame = self.compile_for(self.quick.clone(), function.clone())?;
            if frame <= LARGEST_FRAME / 4 {
                return Ok(frame);
            }
        }
        self.compile_for(self.thorough.clone(), function)
    }

    fn compile_for(&mut self, isa: OwnedTargetIsa, function: Function) -> Result<u32, NativeError> {
        self.context.clear();
        self.context.func = function;
        self.context.set_disasm(self.listing.is_some());
        let code = self.context.compile(&*isa, &mut ControlPlane::default());
        let code = code.map_err(|error| NativeError::Failed(format!("{:?}", error.inner)))?;
        Ok(code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset))
    }

    fn place(&mut self, frame: u32) -> Result<Linked, NativeError> {
        let module = self.executable.0.as_mut().expect("only dropping takes it");
        let function = &self.context.func;
        let code = self.context.compiled_code().expect("it was just compiled");
        if let Some(listing) = &mut self.listing {
            listing.extend(code.vcode.as_deref());
        }
        let id = module.declare_anonymous_function(&function.signature).map_err(refusal)?;
        let relocations = code.buffer.relocs().iter();
        let relocations: Vec<_> =
            relocations.map(|it| ModuleReloc::from_mach_reloc(it, function, id)).collect();
        let alignment = code.buffer.alignment.into();
        module
            .define_function_bytes(id, alignment, code.code_buffer(), &relocations)
            .map_err(refusal)?;
        module
            .finalize_definitions()
            .map_err(|error| NativeError::Unavailable(error.to_string()))?;
        Ok(Linked { address: module.get_finalized_function(id) as usize, frame })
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
