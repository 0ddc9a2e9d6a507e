//! The files of a folder that was given in place of them.

use std::path::{Path, PathBuf};

use ruleplay_core::Diagnostic;
use walkdir::{DirEntry, WalkDir};

/// A path, or why there is no file to work on there.
pub type Found = (PathBuf, Result<(), Diagnostic>);

pub fn refusal(path: &Path, why: &str) -> Found {
    (path.to_owned(), Err(Diagnostic::error(None, format!("`{}` {why}", path.display()))))
}

/// At any depth, by name, without the hidden ones. `kind` says what is wanted, for where there is none.
pub fn files_in(folder: &Path, kind: &str, is_wanted: impl Fn(&Path) -> bool) -> Vec<Found> {
    let is_hidden = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry));
    let found = entries.filter_map(|entry| match entry {
        Ok(it) => {
            (it.file_type().is_file() && is_wanted(it.path())).then(|| (it.into_path(), Ok(())))
        }
        Err(error) => {
            let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
            Some(refusal(error.path().unwrap_or(folder), &format!("cannot be read: {cause}")))
        }
    });
    let found: Vec<_> = found.collect();
    if found.is_empty() { vec![refusal(folder, &format!("holds no {kind}"))] } else { found }
}
