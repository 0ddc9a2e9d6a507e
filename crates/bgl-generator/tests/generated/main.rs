//! The generator, and what its programs show of the checker and the interpreter.

mod beliefs;
mod effects;
mod laws;
mod programs;
mod secrecy;

/// `GENERATED_PROGRAMS` sets how many seeds are tried.
fn seeds(usual: u64) -> u64 {
    std::env::var("GENERATED_PROGRAMS").map_or(usual, |count| count.parse().unwrap())
}
