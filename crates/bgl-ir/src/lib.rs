//! Compiled Board Game Language: the IR, the state that it works on, and the interpreter, which
//! defines what each operation means.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod audience;
pub mod bits;
pub mod explain;
pub mod fault;
pub mod infer;
pub mod interpret;
pub mod kinds;
pub mod layout;
pub mod limits;
pub mod liveness;
pub mod looks;
mod module;
mod program;
mod rules;
pub mod script;
pub mod search;
mod start;
pub mod state;
pub mod value;
pub mod world;

pub use interpret::{Engine, Mode};
pub use limits::with_large_stack;
pub use module::Module;
pub use program::*;
pub use rules::{Checked, Rules};
