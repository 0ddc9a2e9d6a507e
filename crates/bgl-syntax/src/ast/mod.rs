//! The tree of a BGL text, as written: nothing is looked up or checked yet.
//!
//! Chains (`a + b + c`, `a.b.c`, `AND`, `OR`, `ELSE IF`) are lists, so that the tree is no deeper
//! than the text's nesting, which the parser limits.

mod action;
mod declaration;
mod example;
mod expr;
mod leaf;

pub use action::*;
pub use declaration::*;
pub use example::*;
pub use expr::*;
pub use leaf::*;
