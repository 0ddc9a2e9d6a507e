//! The one writer of users' files. It writes by rename, so a crash leaves the old file whole.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use ruleplay_core::Diagnostic;
use tempfile::{Builder, NamedTempFile};

pub fn write_text(path: &Path, text: &str) -> Result<(), Diagnostic> {
    write_with(path, |file| file.write_all(text.as_bytes()))
}

/// For contents that are made as they are written.
pub fn write_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, Diagnostic> {
    let write = || {
        let (draft, target) = draft_of(path)?;
        // Errors of the draft itself would cite its name, which means nothing to the user.
        let mut buffered = BufWriter::new(draft.as_file());
        let made = fill(&mut buffered)?;
        buffered.into_inner().map_err(|failed| failed.into_error())?.sync_all()?;
        draft.persist(target).map(|_| made).map_err(|failed| failed.error)
    };
    write().map_err(|error| unwritable(path, &error))
}

/// Never replaces a file, not even one that appears meanwhile.
pub fn write_new(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || {
        let (draft, target) = draft_of(path)?;
        draft.as_file().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(target).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| match path.symlink_metadata() {
        Ok(_) => Diagnostic::error(None, format!("`{}` exists already", path.display()))
            .hint("it was left as it is; choose another name"),
        Err(_) => unwritable(path, &error),
    })
}

/// Finds out before a long job whether its result could be written.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    draft_of(path).map(drop).map_err(|error| unwritable(path, &error))
}

/// An empty file beside the one that `path` leads to, and that one's own path.
fn draft_of(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = target.metadata().ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(found) if !found.is_file() => return Err(io::Error::other("it is no ordinary file")),
        Some(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Made as any new file is, since a temporary one would be private to its owner.
    let draft = Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |draft| fs::File::create_new(draft))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok((draft, target))
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(None, format!("cannot write `{}`: {cause}", path.display()))
}
