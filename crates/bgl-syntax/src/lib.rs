//! Board Game Language text to a tree that survives errors.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod ast;
