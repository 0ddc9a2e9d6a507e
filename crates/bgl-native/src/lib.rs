//! Board Game Language as machine code, made with Cranelift.
//!
//! A game becomes one function that runs from a block to the next decision. Given a number of
//! moves to play, it makes random choices there and goes on, so a whole playout is one call. A
//! huge game is cut into several functions.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod code;
mod emit;
mod graph;
mod linker;
mod pieces;
mod runtime;
mod width;

use std::sync::Arc;

use ruleplay_bgl::{BglGame, Rules, with_large_stack};

use crate::code::Code;
pub use crate::emit::Sizes;

/// The most bytes of its caller's stack that compiled code takes. Windows gives a program 1 MiB.
pub const LARGEST_FRAME: u32 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum NativeError {
    /// The system refuses executable memory, or Cranelift does not know the processor.
    #[error("this machine cannot run compiled rules: {0}")]
    Unavailable(String),
    #[error("the rules could not be compiled to machine code: {0}")]
    Failed(String),
}

impl NativeError {
    pub fn is_unavailable(&self) -> bool {
        matches!(self, NativeError::Unavailable(_))
    }
}

/// Which instructions the code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// All that this processor has.
    Host,
    /// Only those that every processor of its family has.
    Baseline,
}

pub fn compile(rules: Arc<Rules>) -> Result<BglGame, NativeError> {
    compile_with(rules, Instructions::Host)
}

pub fn compile_with(rules: Arc<Rules>, instructions: Instructions) -> Result<BglGame, NativeError> {
    compile_in_parts(rules, instructions, None)
}

/// `sizes` is for tests, which cut small games as only huge ones are.
pub fn compile_in_parts(
    rules: Arc<Rules>,
    instructions: Instructions,
    sizes: Option<Sizes>,
) -> Result<BglGame, NativeError> {
    let (code, _) = with_large_stack(|| Code::new(Arc::clone(&rules), instructions, sizes, None))?;
    Ok(BglGame::new(rules, Box::new(code)))
}

/// The machine code of a game, for those who tune the compiler.
pub struct Listing {
    pub assembly: String,
    /// The most bytes of stack that it takes.
    pub stack: u32,
}

pub fn listing(rules: Arc<Rules>) -> Result<Listing, NativeError> {
    let compile = || Code::new(rules, Instructions::Host, None, Some(String::new()));
    let (code, assembly) = with_large_stack(compile)?;
    Ok(Listing { assembly: assembly.unwrap_or_default(), stack: code.stack() })
}
