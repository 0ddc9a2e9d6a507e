//! A designer's questions about versions of a game: what is wrong with it, which numbers mend it, and
//! what an edit changed. Each version is opened, learned and then measured.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod balance;
pub mod compare;
mod figure;
mod workshop;

pub use figure::Unit;
pub use workshop::{Cluster, Host, Shipment, Version, Workshop};
