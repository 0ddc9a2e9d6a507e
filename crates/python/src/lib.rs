//! The native half of the Python package. Its classes are private to `python/ruleplay`, which
//! checks arguments and gives the public shape; `_native.pyi` there has their types.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod batch;
mod bots;
mod buffer;
mod design;
mod errors;
mod field;
mod job;
mod opponents;
mod pictures;
mod playtest;
mod policy;
mod rules;
mod seed;
mod solve;
mod state;
mod training;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    use ruleplay_catalog::Replace;

    use crate::errors::{claim, unwritten};

    #[pymodule_export]
    use crate::{
        batch::Batch,
        bots::{Bots, bot_name},
        design::{balance, compare, play_batch, report},
        field::Field,
        opponents::Opponents,
        playtest::{interval, length_figures, usual_games},
        rules::Rules,
        state::State,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const DEFAULT_CAP: u32 = ruleplay_lab::DEFAULT_CAP;

    #[pymodule_export]
    const MAX_CAP: u32 = ruleplay_lab::MAX_CAP;

    #[pymodule_export]
    const PROBE_GAMES: u64 = ruleplay_lab::PROBE_GAMES;

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ruleplay_cli::run(arguments))
    }

    #[pyfunction]
    fn bundled() -> Vec<(&'static str, &'static str)> {
        ruleplay_catalog::bundled().iter().map(|game| (game.name, game.summary)).collect()
    }

    /// For a picture. An existing file stays whole if this fails.
    #[pyfunction]
    fn write_file(path: PathBuf, content: &[u8], force: bool) -> PyResult<()> {
        claim(&path, Replace::OwnWork, force)?.write(content).map_err(unwritten)
    }

    #[pyfunction]
    fn game_seed(seed: u64, index: u64) -> u64 {
        ruleplay_core::game_seed(seed, index)
    }
}
