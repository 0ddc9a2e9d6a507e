//! The front end of Board Game Language: from a text to [`Rules`], and all that is said about it.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod compile;
mod cost;
mod declare;
mod diagnostics;
mod endings;
mod entries;
mod flow;
mod implied;
mod kind_check;
mod leaks;
mod lint;
mod looks;
mod lower;
mod publishing;
mod resolve;
mod scan;
mod settings;
mod shadow;
mod sizes;
mod stock;
mod symbols;
mod tautology;
mod tiles;
pub mod title;

pub use compile::{Compiled, compile, compile_examples};
pub use lint::lint;
pub use resolve::{BindingId, Mention, Namespace, Resolution};
pub use ruleplay_bgl_syntax::ast::{Example, ExampleStepKind};
pub use settings::Settings;
pub use shadow::{own_names, share_choices};
