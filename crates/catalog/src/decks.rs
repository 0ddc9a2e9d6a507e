//! Finds and reads Format War decks: bundled ones, `.fw` files, and the author's pairs of files.

use std::path::{Path, PathBuf};

use ruleplay_core::{Diagnostic, Source, closest};
use ruleplay_format_war::{Deck, Edition, Settings, read_author_files, read_deck};

use crate::input::ends_in;
use crate::namesake::{names, refuse_namesake};
use crate::paste::inside_fence;
use crate::text::{tidy, unreadable};
use crate::{Messages, Syntax, normalise, read_text};

/// The name and text of each file in `games/format-war/`.
const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/decks.rs"));

/// What a deck is read from.
#[derive(Clone, Debug)]
pub enum DeckText {
    File(Source),
    /// `RULES.bf+BUFFER.txt`
    Pair {
        rules: Source,
        buffer: Source,
    },
}

/// A legal deck, ready to play.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// It always has a name: its own, or else its file's.
    pub deck: Deck,
    /// The path or bundled name by which it was found.
    pub origin: String,
    /// The deck as a `.fw` file, with its comments if it was one.
    pub text: String,
}

impl Entrant {
    pub fn name(&self) -> &str {
        self.deck.name().unwrap_or(&self.origin)
    }
}

impl DeckText {
    /// Whether `path` names a deck, or half of one, whether or not it exists.
    pub fn is_named_by(path: &Path) -> bool {
        let is_deck_file = ends_in(path, ".fw") || ends_in(path, ".bf");
        is_deck_file || bundled(path).is_some() || split_pair(path).is_some()
    }

    /// Whether `path` has the ending of a whole deck in one file.
    pub fn is_file(path: &Path) -> bool {
        ends_in(path, ".fw")
    }

    /// The deck in a text that was not read from a file.
    pub fn new(name: &str, text: &str) -> DeckText {
        DeckText::File(Source::new(name, tidy(text)))
    }

    /// The bundled deck of this name, or else the file or pair of files at this path.
    pub fn find(path: &Path, messages: &mut Messages) -> Option<DeckText> {
        messages.accept(refuse_namesake(path))?;
        if let Some(found) = bundled(path) {
            return Some(found);
        }
        if let Some([rules, buffer]) = split_pair(path) {
            let (rules, buffer) = (read_text(&rules, messages), read_text(&buffer, messages));
            return Some(DeckText::Pair { rules: rules?, buffer: buffer? });
        }
        if ends_in(path, ".fw") {
            return read_text(path, messages).map(DeckText::File);
        }
        messages.accept(Err(no_deck(path)))
    }

    pub fn origin(&self) -> String {
        match self {
            DeckText::File(source) => source.name().to_owned(),
            DeckText::Pair { rules, buffer } => format!("{}+{}", rules.name(), buffer.name()),
        }
    }

    /// Names alone do not tell, since a record keeps no folders.
    pub(crate) fn is_same_as(&self, other: &DeckText) -> bool {
        fn texts(deck: &DeckText) -> [&str; 2] {
            match deck {
                DeckText::File(source) => [source.text(), ""],
                DeckText::Pair { rules, buffer } => [rules.text(), buffer.text()],
            }
        }
        self.origin() == other.origin() && texts(self) == texts(other)
    }

    pub fn read(&self, settings: &Settings, messages: &mut Messages) -> Option<Entrant> {
        let (deck, first_file, text) = match self {
            DeckText::File(written) => {
                let source = &normalise(written, Syntax::Deck, messages)?;
                let reading = read_deck(source, settings);
                messages.add_about(source, reading.diagnostics);
                (reading.deck?, written, source.text().to_owned())
            }
            DeckText::Pair { rules, buffer } => {
                let deck = read_pair(rules, buffer, settings, messages)?;
                let text = deck.to_string();
                (deck, rules, text)
            }
        };
        let stem = Path::new(first_file.name()).file_stem().unwrap_or_default().to_string_lossy();
        let deck = if deck.name().is_some() { deck } else { deck.named(&stem) };
        Some(Entrant { deck, origin: self.origin(), text })
    }
}

fn read_pair(
    rules: &Source,
    buffer: &Source,
    settings: &Settings,
    messages: &mut Messages,
) -> Option<Deck> {
    let buffer = &normalise(buffer, Syntax::Deck, messages)?;
    let rules = &Source::new(rules.name(), tidy(rules.text()));
    let mut reading = read_author_files(rules, buffer, settings);
    // Any line can be a rule, so a fence is one only in a file that makes no sense otherwise.
    if reading.about_rules.iter().any(Diagnostic::is_error)
        && let Some((inside, start)) = inside_fence(rules, messages)
    {
        reading = read_author_files(&inside, buffer, settings);
        for Diagnostic { span, related, fixes, .. } in &mut reading.about_rules {
            let edits = fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
            let labels = related.iter_mut().map(|label| &mut label.span);
            for span in span.iter_mut().chain(labels).chain(edits) {
                (span.start, span.end) = (span.start + start, span.end + start);
            }
        }
    }
    messages.add_about(rules, reading.about_rules);
    messages.add_about(buffer, reading.about_buffer);
    reading.deck
}

/// Reads every deck, so that all their errors are told at once. A folder stands for the `.fw` files
/// in it, and the name of an edition for its bundled decks.
pub fn read_decks(
    paths: &[PathBuf],
    settings: &Settings,
    messages: &mut Messages,
) -> Option<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for path in paths {
        for text in expand(path, messages).unwrap_or_else(|| vec![None]) {
            entrants.push(text.and_then(|text| text.read(settings, messages)));
        }
    }
    entrants.into_iter().collect()
}

/// The edition of some decks, of which there is at least one, if they can all meet.
pub fn common_edition(
    entrants: &[Entrant],
    settings: &Settings,
    messages: &mut Messages,
) -> Option<Edition> {
    let (first, edition) = (&entrants[0].origin, entrants[0].deck.edition());
    if let Some(other) = entrants.iter().find(|each| each.deck.edition() != edition) {
        let (second, its_edition) = (&other.origin, other.deck.edition());
        let message =
            format!("`{first}` is a {edition} deck, but `{second}` is a {its_edition} deck");
        let hint =
            "decks meet only within one edition; `standard` or `beginner` names its bundled ones";
        return messages.accept(Err(Diagnostic::error(None, message).hint(hint)));
    }
    messages.accept(settings.fit(edition))?;
    settings.unused_in(edition).into_iter().for_each(|warning| messages.add(warning));
    Some(edition)
}

/// Every bundled deck, by name.
pub fn bundled_decks() -> Vec<Entrant> {
    let read = |&(name, _): &(&str, &str)| {
        bundled(Path::new(name))?.read(&Settings::default(), &mut Messages::default())
    };
    BUNDLED.iter().map(|each| read(each).expect("the bundled decks are legal")).collect()
}

fn bundled_names() -> impl Iterator<Item = &'static str> {
    BUNDLED.iter().map(|&(name, _)| name)
}

pub(crate) fn bundled(path: &Path) -> Option<DeckText> {
    let &(name, text) = BUNDLED.iter().find(|&&(name, _)| names(path, name))?;
    Some(DeckText::new(name, text))
}

pub(crate) fn bundled_text(name: &str) -> Option<&'static str> {
    BUNDLED.iter().find(|&&(own, _)| own == name).map(|&(_, text)| text)
}

pub(crate) fn edition_named(path: &Path) -> Option<Edition> {
    [Edition::Standard, Edition::Beginner].into_iter().find(|it| names(path, it.as_str()))
}

/// The decks that `path` stands for, with `None` for each that cannot be found.
fn expand(path: &Path, messages: &mut Messages) -> Option<Vec<Option<DeckText>>> {
    messages.accept(refuse_namesake(path))?;
    if let Some(edition) = edition_named(path) {
        let decks = bundled_decks().into_iter().filter(|each| each.deck.edition() == edition);
        return Some(decks.map(|each| bundled(each.origin.as_ref())).collect());
    }
    let paths = match path.is_dir() && bundled(path).is_none() {
        true => messages.accept(files_in(path))?,
        false => vec![path.to_owned()],
    };
    Some(paths.iter().map(|path| DeckText::find(path, messages)).collect())
}

/// The `.fw` files of a folder, which must have some.
pub(crate) fn files_in(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries = path.read_dir().and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| {
        Diagnostic::error(None, format!("cannot read the folder `{}`: {error}", path.display()))
    })?;
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'));
    files.retain(|file| ends_in(file, ".fw") && !is_hidden(file));
    files.sort();
    if files.is_empty() {
        return Err(Diagnostic::error(None, format!("`{}` has no `.fw` file", path.display())));
    }
    Ok(files)
}

/// The two paths of `RULES.bf+BUFFER.txt`. Either may have a `+` of its own.
fn split_pair(path: &Path) -> Option<[PathBuf; 2]> {
    let text = path.to_str().filter(|_| !ends_in(path, ".fw"))?;
    let plus = text.to_ascii_lowercase().find(".bf+")? + ".bf".len();
    Some([&text[..plus], &text[plus + 1..]].map(PathBuf::from))
}

fn no_deck(path: &Path) -> Diagnostic {
    let name = path.display();
    if ends_in(path, ".bf") {
        return Diagnostic::error(None, format!("`{name}` is only the rules of a deck"))
            .hint(format!("join its buffer to it with a plus: `{name}+BUFFER.txt`"));
    }
    let names = bundled_names().chain(["standard", "beginner"]);
    let error = match path.metadata() {
        Err(error) if path.extension().is_some() => return unreadable(path, &error),
        Err(_) => Diagnostic::error(None, format!("there is no bundled deck or file `{name}`"))
            .suggest(closest(&path.to_string_lossy(), names)),
        Ok(_) => Diagnostic::error(None, format!("`{name}` is not a Format War deck")),
    };
    error.hint("a deck is a `.fw` file, `RULES.bf+BUFFER.txt`, or a name from `ruleplay list`")
}
