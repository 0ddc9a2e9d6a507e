//! What a path that a user typed says.

use std::path::Path;

/// Before a name, it says that the bundled thing is meant.
pub(crate) const PREFIX: &str = "bundled:";

/// Whether what a user typed can mean the bundled thing of this name.
pub(crate) fn names(typed: &Path, name: &str) -> bool {
    typed.to_str().is_some_and(|typed| typed.strip_prefix(PREFIX).unwrap_or(typed) == name)
}

/// Letter case counts for nothing, nor does the `.txt` that some editors add unasked.
pub(crate) fn ends_in(path: &Path, ending: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(ending)
}
