//! Keeps the library as the files are.
//!
//! It looks at them several times a second. Unlike the system's notices, that works on shared and
//! network folders, and however an editor saves.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use ruleplay_catalog::{DeckText, Format, Messages, bundled, find, read_text, refuse_name_clash};
use ruleplay_core::{Diagnostic, Source};
use ruleplay_search::threads::STACK_BYTES;
use tokio::sync::watch::{self, Receiver};

use super::Library;
use super::listing::Item;
use super::scan::{Found, Stamp, scan, stamp};
use crate::limits::FILES;

const PAUSE: Duration = Duration::from_millis(100);
/// A file that could not be read may only have been locked, or on a drive that was away.
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A large folder is looked at less often, so that this takes little of a core.
const PAUSE_PER_LOOK: u32 = 30;

/// The paths that are on offer.
#[derive(Clone, Default)]
pub struct Offers(Arc<Mutex<Vec<PathBuf>>>);

impl Offers {
    /// Returns the file's id.
    pub fn add(&self, file: PathBuf) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(file.clone());
        self.scan().into_iter().find(|it| it.path == file).map(|it| it.id)
    }

    fn scan(&self) -> Vec<Found> {
        scan(&self.0.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

/// The watch ends when the last receiver is dropped.
pub fn watch(paths: &[PathBuf]) -> Result<Receiver<Arc<Library>>, Messages> {
    let mut messages = Messages::default();
    let refusal = paths.iter().filter(|it| !it.is_dir()).try_for_each(|it| refuse_name_clash(it));
    messages.accept(refusal).ok_or(messages)?;
    let is_bundled = |path: &&PathBuf| bundled().iter().any(|it| it.is_named_by(path));
    let paths: Vec<_> = paths.iter().filter(|it| it.is_dir() || !is_bundled(it)).cloned().collect();
    let found = scan(&paths);
    check(&paths, &found)?;
    Ok(follow(Offers(Arc::new(Mutex::new(paths))), &found))
}

/// `found` is what the paths hold now.
pub fn follow(offers: Offers, found: &[Found]) -> Receiver<Arc<Library>> {
    let found = found.to_vec();
    let mut reader = Reader::new();
    let (sender, receiver) = watch::channel(reader.library(&found));
    let keep_up = move || {
        let (mut shown, mut before, mut pause) = (found.clone(), (found, Vec::new()), PAUSE);
        while !sender.is_closed() {
            thread::sleep(pause);
            let started = Instant::now();
            let now = (offers.scan(), reader.outdated());
            pause = PAUSE.max(started.elapsed() * PAUSE_PER_LOOK);
            // A file that is half written, or half renamed, differs again at the next look.
            if now == before && (now.0 != shown || !now.1.is_empty()) {
                shown.clone_from(&now.0);
                now.1.iter().for_each(|(file, _)| drop(reader.files.remove(file)));
                let library = reader.library(&shown);
                sender.send_if_modified(|old| {
                    std::mem::replace(old, Arc::clone(&library)).notice != library.notice
                });
            }
            before = now;
        }
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(keep_up).expect("the system starts a thread");
    receiver
}

/// Errors inside a file are for the page to show. A path that can never be a game is a mistake.
fn check(paths: &[PathBuf], found: &[Found]) -> Result<(), Messages> {
    let is_sound = |path: &&PathBuf| {
        path.is_dir() || (path.is_file() && (Format::of(path).is_some() || DeckText::is_file(path)))
    };
    let mut messages = Messages::default();
    if let Some(path) = paths.iter().find(|path| !is_sound(path)) {
        if DeckText::is_named_by(path) || find(path, &mut messages).is_some() {
            let message = format!("`{}` is no file of a game or a deck", path.display());
            let hint = "give `.bgl`, `.baba`, `.fw` or `.json` files, or folders";
            messages.add(Diagnostic::error(None, message).hint(hint));
        }
    } else if found.len() > FILES {
        let message = format!("these paths have more than {FILES} games and decks");
        messages.add(Diagnostic::error(None, message).hint("name a folder with fewer"));
    } else {
        return Ok(());
    }
    Err(messages)
}

/// Reads a file again only when it has changed.
struct Reader {
    bundled: Vec<Arc<Item>>,
    files: HashMap<Found, Reading>,
}

struct Reading {
    items: Vec<Arc<Item>>,
    /// The files that it names, as they were.
    named: Vec<(PathBuf, Stamp)>,
    /// If it could not be read.
    retry_at: Option<Instant>,
}

impl Reader {
    fn new() -> Reader {
        let bundled = Item::bundled().into_iter().map(Arc::new).collect();
        Reader { bundled, files: HashMap::new() }
    }

    /// The files that must be read again though they have not changed, with how those that they name are now.
    fn outdated(&self) -> Vec<(Found, Vec<Stamp>)> {
        let outdated = self.files.iter().filter_map(|(file, Reading { named, retry_at, .. })| {
            let now: Vec<_> = named.iter().map(|it| stamp(&it.0)).collect();
            let is_due = retry_at.is_some_and(|at| at <= Instant::now());
            (is_due || now.iter().ne(named.iter().map(|it| &it.1))).then(|| (file.clone(), now))
        });
        outdated.collect()
    }

    fn library(&mut self, files: &[Found]) -> Arc<Library> {
        let mut known = std::mem::take(&mut self.files);
        self.files = files
            .iter()
            .map(|it| (it.clone(), known.remove(it).unwrap_or_else(|| read(it))))
            .collect();
        let own = files.iter().flat_map(|file| &self.files[file].items);
        Arc::new(Library::new(own.chain(&self.bundled).cloned().collect()))
    }
}

fn read(file: &Found) -> Reading {
    let (Found { id, path, .. }, mut retry_at) = (file, None);
    let unread = |why: &str| {
        Item::of_file((id, path), None, Diagnostic::error(None, format!("`{id}` {why}")).into())
    };
    let read = AssertUnwindSafe(|| {
        let started = Instant::now();
        let (source, messages) = read_as(id, path);
        let pause = RETRY_AFTER.max(started.elapsed() * PAUSE_PER_LOOK);
        retry_at = source.is_none().then(|| Instant::now() + pause);
        Item::of_file((id, path), source, messages)
    });
    let items = match file.stamp {
        None => unread("is no longer there"),
        Some(_) => panic::catch_unwind(read)
            .unwrap_or_else(|_| unread("met a bug in Ruleplay; the server's terminal tells more")),
    };
    let games = || items.iter().filter_map(Item::game);
    // A spreadsheet program may still have had its file locked.
    let is_locked = |path: &PathBuf| path.is_file() && std::fs::File::open(path).is_err();
    if games().any(|it| it.input.is_none() && it.sheets.iter().any(is_locked)) {
        retry_at = Some(Instant::now() + RETRY_AFTER);
    }
    let named = games().flat_map(|it| it.artwork.paths.iter().chain(&it.sheets));
    let named = named.map(|path| (path.clone(), stamp(path))).collect();
    Reading { items: items.into_iter().map(Arc::new).collect(), named, retry_at }
}

/// Visitors are told a file's id, and not where it is.
fn read_as(id: &str, path: &Path) -> (Option<Source>, Messages) {
    let (mut said, mut messages) = (Messages::default(), Messages::default());
    let source = read_text(path, &mut said).map(|source| Source::new(id, source.text()));
    for Diagnostic { message, severity, hints, .. } in said.iter().map(|it| &it.diagnostic) {
        let message = message.replace(&path.display().to_string(), id);
        let hints = hints.iter().filter(|_| path.exists()).cloned().collect();
        messages.add(Diagnostic { hints, ..Diagnostic::new(*severity, None, message) });
    }
    (source, messages)
}
