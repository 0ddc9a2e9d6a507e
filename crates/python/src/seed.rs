//! A game's seed, as Python has it.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ruleplay_core::Seed;

#[derive(FromPyObject, IntoPyObject)]
pub enum PySeed {
    Number(u64),
    /// Its hexadecimal digits.
    Key(String),
}

impl PySeed {
    pub fn read(self) -> PyResult<Seed> {
        match self {
            PySeed::Number(number) => Ok(Seed::Number(number)),
            PySeed::Key(text) => match text.parse() {
                Ok(key @ Seed::Key(_)) => Ok(key),
                _ => Err(PyValueError::new_err("a key is 64 hexadecimal digits")),
            },
        }
    }
}

impl From<Seed> for PySeed {
    fn from(seed: Seed) -> PySeed {
        match seed {
            Seed::Number(number) => PySeed::Number(number),
            key => PySeed::Key(key.to_string()),
        }
    }
}

/// A move's name, the seed of later chance, or the outcomes of the step before: a move, or the setup.
#[derive(FromPyObject, IntoPyObject)]
pub enum Step {
    Move(String),
    Seed(PySeed),
    Outcomes(Vec<i64>),
}
