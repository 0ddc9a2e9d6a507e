//! One module a command, each with its `Args` and its `execute`.

pub mod balance;
pub mod check;
pub mod compare;
pub mod completions;
pub mod evolve;
pub mod fmt;
pub mod list;
pub mod lsp;
pub mod new;
pub mod perft;
pub mod play;
pub mod playtest;
pub mod print;
pub mod render;
pub mod run;
pub mod serve;
pub mod solve;
pub mod studio;
pub mod test;
pub mod tournament;
pub mod train;
