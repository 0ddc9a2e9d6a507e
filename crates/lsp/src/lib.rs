//! The language server for editors. It is internal to Ruleplay.
//!
//! A game is small enough to read afresh after each edit. `analysis` has the compiler's account
//! of a text, and knows nothing of the protocol; each file in `features` answers one kind of
//! request from it.

mod analysis;
mod client;
mod consult;
mod document;
mod features;
mod help;
mod refusal;
#[cfg(not(target_family = "wasm"))]
mod server;
#[cfg(not(target_family = "wasm"))]
mod transport;

pub use consult::consult;
#[cfg(not(target_family = "wasm"))]
pub use server::{Ending, serve};
