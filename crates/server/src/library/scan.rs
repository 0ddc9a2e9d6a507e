//! Finds the files at the given paths. A link inside a folder is not followed, since it may lead out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ruleplay_catalog::{DeckText, Format};
use walkdir::{DirEntry, WalkDir};

use crate::limits::{FILES, FOLDER_DEPTH};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Found {
    /// The file's name, or its path from the given folder. It tells nothing of where that is.
    pub id: String,
    pub path: PathBuf,
    /// Changes when the file does. `None` for a file that was named, and is gone.
    pub stamp: Stamp,
}

pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|file| file.is_file());
    file.map(|it| (it.modified().unwrap_or(SystemTime::UNIX_EPOCH), it.len()))
}

/// At most one more than [`FILES`], so that the caller can tell of too many.
pub fn scan(paths: &[PathBuf]) -> Vec<Found> {
    scan_for(paths, is_listed)
}

/// The same, with another test of the files in folders.
pub fn scan_for(paths: &[PathBuf], is_listed: fn(&Path) -> bool) -> Vec<Found> {
    let (mut places, mut ids) = (HashSet::new(), HashSet::new());
    let files = paths.iter().flat_map(|path| files_at(path, is_listed));
    let files = files.filter(|(_, it)| places.insert(std::path::absolute(it).unwrap_or_default()));
    let found = |(name, path): (String, PathBuf)| {
        let mut candidates =
            std::iter::once(name.clone()).chain((2..).map(|n| format!("{n}/{name}")));
        let id = candidates.find(|id| ids.insert(id.clone())).expect("numbers do not run out");
        Found { id, stamp: stamp(&path), path }
    };
    files.take(FILES + 1).map(found).collect()
}

fn files_at(
    path: &Path,
    is_listed: fn(&Path) -> bool,
) -> Box<dyn Iterator<Item = (String, PathBuf)> + '_> {
    if !path.is_dir() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        return Box::new(std::iter::once((name, path.to_owned())));
    }
    let is_hidden = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(path).min_depth(1).max_depth(FOLDER_DEPTH + 1);
    // So that level 2 comes before level 10.
    let walk = walk.sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()));
    let entries = walk.into_iter().filter_entry(move |entry| !is_hidden(entry)).flatten();
    let files = entries.filter(move |entry| entry.file_type().is_file() && is_listed(entry.path()));
    Box::new(files.map(move |entry| {
        let within = entry.path().strip_prefix(path).expect("the walk stays in its folder");
        let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
        (parts.join("/"), entry.into_path())
    }))
}

/// A `.json` file can be anything, so one is served only if it is named.
fn is_listed(path: &Path) -> bool {
    matches!(Format::of(path), Some(Format::Bgl | Format::Baba)) || DeckText::is_file(path)
}
