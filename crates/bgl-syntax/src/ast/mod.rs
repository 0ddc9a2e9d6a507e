//! The tree of a BGL text, as written: nothing is looked up or checked yet.
//!
//! Chains (`a + b + c`, `a.b.c`, `AND`, `OR`, `ELSE IF`) are lists, so that the tree is no deeper
//! than the text's nesting, which the parser limits.

mod code;
mod declaration;
mod example;
mod leaf;
mod parts;
mod sheet;
mod summary;

pub use code::*;
pub use declaration::*;
pub use example::*;
pub use leaf::*;
pub use sheet::*;
pub use summary::*;
