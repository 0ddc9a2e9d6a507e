//! Board Game Language text to a tree that survives errors, and to the same text laid out tidily.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod ast;
mod braces;
mod format;
mod layout;
mod lexeme;
mod lexer;
mod occurrence;
mod parser;
mod reporter;
mod word;

pub use format::{format, line_end};
pub use layout::{Misleading, misleading_layout};
pub use lexeme::{Lexeme, LexemeKind, is_name, lexemes};
pub use occurrence::{Clue, Names, Occurrence, Scope, Thing, Usage};
pub use parser::{Expected, MAX_NESTING, Parsed, expected_after, keywords, parse};
pub use reporter::MAX_ERRORS;
pub use word::{Word, is_reserved};
