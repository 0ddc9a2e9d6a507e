//! The one writer of users' files.
//!
//! A job claims its [`Destination`] before it starts, and is refused if that would cost the user a
//! file. It then writes by rename, so a crash leaves the old file whole.

use std::cell::Cell;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use ruleplay_core::Diagnostic;
use ruleplay_core::mark::is_marked;
use tempfile::{Builder, NamedTempFile, PersistError};

use crate::{MAX_FILE_BYTES, Messages, Record, read_text};

/// A larger file is not read to see whether it is a picture or a report of ours.
const MOST_BYTES_JUDGED: u64 = 1 << 30;

/// What a job may take the place of, besides an empty file.
#[derive(Clone, Copy)]
pub enum Replace<'a> {
    Nothing,
    /// A picture or a report that Ruleplay made, and that has not been edited.
    OwnWork,
    /// A record that one of these continues.
    Record {
        by: &'a [&'a Record],
        has_chance: bool,
    },
    /// Whatever is there now, which the job has read and will carry over.
    Found,
    /// Also what appears later: `--force`.
    Anything,
}

#[derive(Debug)]
pub enum Unwritten {
    /// Another file is in the way, and [`Replace::Anything`] would replace it.
    Occupied(Diagnostic),
    Failed(Diagnostic),
}

impl Unwritten {
    /// `force` is how the user asks for [`Replace::Anything`].
    pub fn explained(self, force: &str) -> Diagnostic {
        match self {
            Unwritten::Occupied(error) => {
                error.hint(format!("choose another name, or add `{force}` to replace it"))
            }
            Unwritten::Failed(error) => error,
        }
    }
}

/// A path that a job may write, as often as it likes, while nobody else does.
pub struct Destination {
    path: PathBuf,
    is_forced: bool,
    /// The digest of what was claimed or last written there.
    known: Cell<Option<u64>>,
}

impl Destination {
    pub fn claim(path: &Path, replace: Replace) -> Result<Destination, Unwritten> {
        let failed = |error| Unwritten::Failed(unwritable(path, &error));
        draft_of(path).map_err(failed)?;
        let is_forced = matches!(replace, Replace::Anything);
        let known = if is_forced { None } else { digest(path).map_err(failed)? };
        if let Some(why) = known.and_then(|_| replace.objection(path)) {
            let message = format!("`{}` {why}", path.display());
            return Err(Unwritten::Occupied(Diagnostic::error(None, message)));
        }
        Ok(Destination { path: path.to_owned(), is_forced, known: Cell::new(known) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.write_with(|file| file.write_all(bytes))
    }

    pub fn save(&self, record: &Record) -> Result<(), Diagnostic> {
        let text = record.to_json();
        if text.len() as u64 > MAX_FILE_BYTES {
            let (name, limit) = (self.path().display(), MAX_FILE_BYTES >> 20);
            let message = format!("cannot write `{name}`: a record may have up to {limit} MiB");
            return Err(Diagnostic::error(None, message));
        }
        self.write(text.as_bytes())
    }

    /// For contents that are made as they are written.
    pub fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T, Diagnostic> {
        let write = || {
            let (draft, target) = draft_of(&self.path)?;
            // Errors of the draft itself would cite its name, which means nothing to the user.
            let mut buffered = BufWriter::new(draft.as_file());
            let made = fill(&mut buffered)?;
            buffered.into_inner().map_err(|failed| failed.into_error())?.sync_all()?;
            let written = digest(draft.path())?;
            let is_new = !self.is_forced && self.make_way(&target)?;
            if let Err(failed) = draft.persist(&target) {
                is_new.then(|| fs::remove_file(&target));
                return Err(set_aside(failed, &target));
            }
            self.known.set(written);
            Ok(made)
        };
        write().map_err(|error| unwritable(&self.path, &error))
    }

    /// Fails unless the file is as it was known. Returns whether there was none, and an empty one now holds the name.
    fn make_way(&self, target: &Path) -> io::Result<bool> {
        match digest(target)? {
            // Not every volume can rename without replacing, but each can create without.
            None => File::create_new(target).map(|_| true),
            found if found == self.known.get() => Ok(false),
            Some(_) => Err(io::ErrorKind::AlreadyExists.into()),
        }
    }
}

/// Keeps finished work that cannot take a file's place, as on Windows while a viewer has that open.
fn set_aside(PersistError { error, file }: PersistError, target: &Path) -> io::Error {
    let [stem, ending] =
        [target.file_stem(), target.extension()].map(|it| it.unwrap_or_default().display());
    let (stem, ending) = (format!("{stem}-new-"), format!(".{ending}"));
    let spare =
        Builder::new().prefix(&stem).suffix(&ending).rand_bytes(3).tempfile_in(folder_of(target));
    let kept = spare
        .ok()
        .and_then(|it| it.into_temp_path().keep().ok())
        .filter(|it| file.persist(it).is_ok());
    match kept {
        Some(kept) => io::Error::other(format!(
            "{error}; another program may have it open. The new one is beside it, as `{}`",
            kept.file_name().unwrap_or_default().display()
        )),
        None => error,
    }
}

impl Replace<'_> {
    /// Why the file at `path` must stay, as the end of a sentence about it.
    fn objection(self, path: &Path) -> Option<&'static str> {
        let size = path.metadata().map_or(u64::MAX, |file| file.len());
        match self {
            Replace::Found | Replace::Anything => None,
            _ if size == 0 => None,
            Replace::Nothing => Some("exists already"),
            Replace::OwnWork => {
                let is_own = size <= MOST_BYTES_JUDGED
                    && fs::read(path).is_ok_and(|file| is_marked(&file) || predates_marks(&file));
                (!is_own)
                    .then_some("exists already, and is not marked as Ruleplay's own, unedited work")
            }
            Replace::Record { by, has_chance } => {
                let mut unheard = Messages::default();
                match read_text(path, &mut unheard).and_then(|it| Record::read(&it, &mut unheard)) {
                    None => Some("holds something other than a record"),
                    Some(old) if by.iter().any(|new| new.continues(&old, has_chance)) => None,
                    Some(_) => Some("already holds a game, which this one does not continue"),
                }
            }
        }
    }
}

/// A report or an SVG of the first release. Its PNGs and GIFs cannot be told from any others.
fn predates_marks(file: &[u8]) -> bool {
    const REPORT_END: &str = "<footer class=\"quiet\">Made by Ruleplay. Bots are not people: take \
                              this as a list of things to look at.</footer>\n</body>\n</html>";
    const SVG_HEAD: &str = "\" font-family=\"sans-serif\" stroke-linecap=\"round\" \
                            stroke-linejoin=\"round\">\n<title>";
    let text = str::from_utf8(file).unwrap_or_default();
    let is_svg = text.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"")
        && text.contains(SVG_HEAD)
        && text.contains("</title>\n<defs>\n<path id=\"g")
        && text.ends_with("</g>\n</svg>\n");
    is_svg || text.trim_end().ends_with(REPORT_END)
}

/// Never replaces a file, not even an empty one, or one that appears meanwhile.
pub fn write_new(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let fresh = Destination { path: path.to_owned(), is_forced: false, known: Cell::new(None) };
    fresh.write(text.as_bytes()).map_err(|error| match path.symlink_metadata() {
        Ok(_) => Diagnostic::error(None, format!("`{}` exists already", path.display()))
            .hint("it was left as it is; choose another name"),
        Err(_) => error,
    })
}

/// Changes a file from `old` to `new` in place, so that it keeps its owner, its links and all else.
/// Meanwhile `old` is in a copy beside it, which stays if the file cannot be made whole again.
pub fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Diagnostic> {
    let prepare = || {
        let (target, _) = target_of(path)?;
        let mut file = File::options().read(true).write(true).open(&target)?;
        let mut found = Vec::new();
        file.read_to_end(&mut found)?;
        if found != old {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let backup = Builder::new().prefix("ruleplay-").suffix(".bak").make_in(
            folder_of(&target),
            |at| {
                let mut options = File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
                options.write(true).create_new(true).open(at)
            },
        )?;
        overwrite(backup.as_file(), old)?;
        Ok((file, backup))
    };
    let (file, backup) = prepare().map_err(|error| unwritable(path, &error))?;
    let Err(error) = overwrite(&file, new) else { return Ok(()) };
    let error = unwritable(path, &error);
    match overwrite(&file, old).is_err().then(|| backup.keep()) {
        Some(Ok((_, kept))) => Err(error.hint(format!("its text is in `{}`", kept.display()))),
        _ => Err(error),
    }
}

/// The file is cut only afterwards, so that it keeps the room that its old contents need.
fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.sync_all()?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Of a file's contents, or `None` if there is no file.
fn digest(path: &Path) -> io::Result<Option<u64>> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let (mut hasher, mut block) = (DefaultHasher::new(), Vec::new());
    while (&mut file).take(1 << 16).read_to_end(&mut block)? > 0 {
        hasher.write(&block);
        block.clear();
    }
    Ok(Some(hasher.finish()))
}

/// The file that `path` leads to, if that may be written, and what is there.
fn target_of(path: &Path) -> io::Result<(PathBuf, Option<fs::Metadata>)> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = target.symlink_metadata().ok();
    let objection = match &existing {
        Some(found) if found.is_dir() => "it is a folder",
        Some(found) if found.is_symlink() => "it is a link to nothing",
        Some(found) if !found.is_file() => "it is no ordinary file",
        Some(found) if found.permissions().readonly() => "it is read-only",
        _ => return Ok((target, existing)),
    };
    Err(io::Error::other(objection))
}

/// An empty file beside the one that `path` leads to, and that one's own path.
fn draft_of(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let (target, existing) = target_of(path)?;
    // Made as any new file is, since a temporary one would be private to its owner.
    let draft = Builder::new().make_in(folder_of(&target), |draft| File::create_new(draft))?;
    if let Some(found) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only an administrator may give a file away.
            fchown(draft.as_file(), None, Some(found.gid())).ok();
            fchown(draft.as_file(), Some(found.uid()), None).ok();
        }
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok((draft, target))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        io::ErrorKind::AlreadyExists => {
            "something else has written it meanwhile, so it was left alone".to_owned()
        }
        _ => error.to_string(),
    };
    Diagnostic::error(None, format!("cannot write `{}`: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_cannot_take_its_place_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kit.pdf");
        let destination = Destination::claim(&path, Replace::Anything).unwrap();
        let blocked =
            destination.write_with(|file| fs::create_dir(&path).and(file.write_all(b"work")));
        let message = blocked.unwrap_err().message;
        let kept = message.rsplit('`').nth(1).unwrap();
        assert!(kept.starts_with("kit-new-") && kept.ends_with(".pdf"), "{message}");
        assert_eq!(fs::read(folder.path().join(kept)).unwrap(), b"work");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
