//! Board Game Language as machine code, made with Cranelift.
//!
//! A game becomes one function that runs from a block to the next decision. Given a number of
//! moves to play, it makes random choices there and goes on, so a whole playout is one call. A
//! huge game is cut into several functions. The same rules can be compiled counted or watched.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod code;
mod components;
mod emit;
mod engine;
mod fallback;
mod graph;
mod helper;
mod linker;
mod pieces;
mod runtime;
mod set_helpers;
mod shapes;
mod spot;
mod stacks;
mod target;
mod timing;
#[cfg(target_family = "wasm")]
mod wasm;
mod watch;
mod width;

use std::sync::Arc;

use ruleplay_bgl::BglGame;
use ruleplay_bgl_ir::{Mode, Rules, with_large_stack};

use crate::code::{Code, Recipe};
use crate::engine::Native;

pub use crate::emit::Tuning;
pub use crate::target::{Instructions, LARGEST_FRAME, NativeError};
pub use crate::timing::{Line, Timing, time};

pub fn compile(rules: Arc<Rules>) -> Result<BglGame, NativeError> {
    compile_with(rules, Instructions::Host)
}

pub fn compile_with(rules: Arc<Rules>, instructions: Instructions) -> Result<BglGame, NativeError> {
    compile_tuned(rules, instructions, None)
}

/// `tuning` is for tests, which cut small games as only huge ones are, and turn fast forms off.
pub fn compile_tuned(
    rules: Arc<Rules>,
    instructions: Instructions,
    tuning: Option<Tuning>,
) -> Result<BglGame, NativeError> {
    let engine = Native::new(Arc::clone(&rules), Recipe { instructions, tuning, spot: None })?;
    Ok(BglGame::new(rules, Arc::new(engine)))
}

/// The machine code of a game, for those who tune the compiler.
pub struct Listing {
    pub assembly: String,
    /// The most bytes of stack that it takes.
    pub stack: u32,
}

pub fn listing(rules: Arc<Rules>) -> Result<Listing, NativeError> {
    let compile = || Code::new(rules, Mode::Bare, &Recipe::HOST, Some(String::new()));
    let (code, assembly) = with_large_stack(compile)?;
    Ok(Listing { assembly: assembly.unwrap_or_default(), stack: code.stack() })
}
