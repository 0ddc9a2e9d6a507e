//! Board Game Language as machine code, made with Cranelift.
//!
//! A game becomes one function that runs from a block to the next decision. Given a number of
//! moves to play, it makes random choices there and goes on, so a whole playout is one call.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod code;
mod emit;
mod graph;
mod pieces;
mod runtime;
mod width;

use std::sync::Arc;

use ruleplay_bgl::{BglGame, Rules, with_large_stack};

use crate::code::Code;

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
    let code = with_large_stack(|| Code::new(Arc::clone(&rules), instructions, None))?;
    Ok(BglGame::new(rules, Box::new(code)))
}

/// The machine code of a game as assembly, for those who tune the compiler.
pub fn listing(rules: Arc<Rules>) -> Result<String, NativeError> {
    let mut listing = String::new();
    with_large_stack(|| Code::new(rules, Instructions::Host, Some(&mut listing)))?;
    Ok(listing)
}
