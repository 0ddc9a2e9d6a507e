//! What an engine can open: a text of a known format, two decks, or a record of either.

use std::path::Path;

use ruleplay_baba::keke::Set;
use ruleplay_core::{Diagnostic, Seed, Source};
use serde_json::{Map, Value};

use crate::migrate::Migration;
use crate::numbers::Numbers;
use crate::paths::ends_in;
use crate::sheet::{self, Folder};
use crate::text::tidy;
use crate::{DeckText, Messages, Opened, Options, Syntax, baba, bgl, keke, normalise, war};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bgl,
    Baba,
    /// A set of Baba levels under the Keke rules.
    Keke,
    /// As one text, a position.
    FormatWar,
}

pub(crate) const EXTENSIONS: &[(&str, Format)] =
    &[(".bgl", Format::Bgl), (".baba", Format::Baba), (".json", Format::FormatWar)];

impl Format {
    pub fn of(path: &Path) -> Option<Format> {
        EXTENSIONS.iter().find(|(ending, _)| ends_in(path, ending)).map(|&(_, format)| format)
    }

    pub fn syntax(self) -> Syntax {
        match self {
            Format::Bgl => Syntax::Bgl,
            Format::Baba => Syntax::Grid,
            Format::Keke | Format::FormatWar => Syntax::Json,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Format::Bgl => "bgl",
            Format::Baba => "baba",
            Format::Keke => "keke",
            Format::FormatWar => "format-war",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Input {
    Text(Format, Source),
    /// Two Format War decks, by seat.
    Duel(Box<[DeckText; 2]>),
    Record(Box<Record>),
}

/// A saved game.
#[derive(Clone, Debug)]
pub struct Record {
    /// Never itself a record.
    pub(crate) input: Input,
    pub(crate) players: usize,
    /// All that can be set, so that a later release's defaults change nothing.
    pub(crate) options: Map<String, Value>,
    pub seed: Seed,
    pub moves: Vec<String>,
    /// Who played, as `--seats` names them. Empty if that is not known.
    pub seats: Vec<String>,
    /// Of BGL rules that were read from a record of version 1.
    pub(crate) migration: Option<Migration>,
}

impl Input {
    pub fn new(format: Format, name: impl Into<String>, text: &str) -> Input {
        Input::Text(format, Source::new(name, tidy(text)))
    }

    /// `format` is what the file's name says.
    pub fn of_file(format: Format, source: Source, messages: &mut Messages) -> Option<Input> {
        if format != Format::FormatWar {
            return Some(Input::Text(format, source));
        }
        let source = normalise(&source, Syntax::Json, messages)?;
        if Set::is_meant_by(source.text()) {
            return Some(Input::Text(Format::Keke, source));
        } else if Record::is_meant_by(source.text()) {
            return Record::read(&source, messages).map(|record| Input::Record(Box::new(record)));
        }
        Some(Input::Text(format, source))
    }

    /// Rules that name spreadsheets get a copy of the cards in them, and from then on need no other file.
    pub fn with_sheets(self, folder: &mut Folder, messages: &mut Messages) -> Option<Input> {
        let Input::Text(Format::Bgl, rules) = self else { return Some(self) };
        Some(Input::Text(Format::Bgl, sheet::with_cards(rules, folder, messages)?))
    }

    /// Only BGL rules have any.
    pub fn numbers(&self) -> Numbers {
        let Input::Text(Format::Bgl, source) = self else { return Numbers::default() };
        let source = normalise(source, Syntax::Bgl, &mut Messages::default());
        source.and_then(|it| Numbers::of_text(&it)).unwrap_or_default()
    }

    /// A record opens as a game that starts where its last move left off.
    pub fn open(&self, options: &Options, messages: &mut Messages) -> Option<Opened> {
        match self {
            Input::Text(Format::Keke, source) => keke::open(source, options, messages),
            _ if options.level.is_some() => messages.accept(Err(no_levels())),
            Input::Text(format, source) => {
                let source = &normalise(source, format.syntax(), messages)?;
                match format {
                    Format::Bgl => bgl::open(source, options, messages),
                    Format::Baba => baba::open(source, options, messages),
                    _ => war::open_position(source, options, messages),
                }
            }
            Input::Duel(decks) => war::open_duel(decks, options, messages),
            Input::Record(record) => record.open_at_end(options, messages),
        }
    }
}

pub(crate) fn no_levels() -> Diagnostic {
    Diagnostic::error(None, "`--level` chooses from a set of levels, and this is none")
}
