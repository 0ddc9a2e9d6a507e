//! One module a command, each with its `Args` and its `execute`.

pub mod check;
pub mod evolve;
pub mod list;
pub mod new;
pub mod perft;
pub mod play;
pub mod playtest;
pub mod render;
pub mod run;
pub mod serve;
pub mod solve;
pub mod tournament;
