//! The language server for editors. It is internal to Ruleplay.
//!
//! A game is small enough to read afresh after each edit. `analysis` knows a text's names and
//! nothing of the protocol; each file in `features` answers one kind of request from it.

mod analysis;
mod client;
mod document;
mod features;
mod help;
mod server;
mod transport;

pub use server::{Ending, serve};
