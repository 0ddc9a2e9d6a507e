//! Reads Format War decks: bundled ones, `.fw` files, and the author's pairs of files.

use std::path::{Path, PathBuf};

use ruleplay_core::{Diagnostic, Source};
use ruleplay_format_war::{Deck, Edition, Settings, read_author_files, read_deck};

use crate::paste::inside_fence;
use crate::paths::{ends_in, names};
use crate::text::tidy;
use crate::{Messages, Syntax, normalise};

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

    /// The least change to the usual settings under which it is legal, if there is one.
    pub fn fitting_settings(&self) -> Option<Settings> {
        let usual = Settings::default().start_cap();
        let fitting = |index: &str, cap: u32| {
            let settings =
                Settings::from_pairs([("index", index), ("start_cap", &cap.to_string())]).ok()?;
            self.read(&settings, &mut Messages::default()).map(|_| settings)
        };
        ["false", "true"].into_iter().find_map(|index| {
            fitting(index, usual).or_else(|| {
                let caps: Vec<_> = (usual..=*Settings::START_CAPS.end()).collect();
                fitting(
                    index,
                    *caps.get(caps.partition_point(|&cap| fitting(index, cap).is_none()))?,
                )
            })
        })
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

pub(crate) fn bundled_names() -> impl Iterator<Item = &'static str> {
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
pub(crate) fn split_pair(path: &Path) -> Option<[PathBuf; 2]> {
    let text = path.to_str().filter(|_| !ends_in(path, ".fw"))?;
    let plus = text.to_ascii_lowercase().find(".bf+")? + ".bf".len();
    Some([&text[..plus], &text[plus + 1..]].map(PathBuf::from))
}
