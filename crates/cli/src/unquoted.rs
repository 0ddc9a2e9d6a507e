//! A path with spaces that was typed without quotes, and so came as several arguments.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use ruleplay_core::printable;

use crate::{diagnostics, words};

const MOST_WORDS: usize = 12;

/// For after a command has failed, whose own message could only speak of the pieces.
pub fn point_out(arguments: &[OsString]) {
    let starts = (1..arguments.len()).filter(|&at| !Path::new(&arguments[at]).exists());
    let runs = starts.flat_map(|at| (2..=MOST_WORDS).map_while(move |n| arguments.get(at..at + n)));
    let mut paths = runs.map(|words| words.join(OsStr::new(" ")));
    if let Some(path) = paths.find(|path| Path::new(path).exists()) {
        let path = words::quoted(&path.to_string_lossy());
        diagnostics::say(&format!("help: a path with spaces needs quotes: {}", printable(&path)));
    }
}
