//! From what a user typed to a text of a known format.

use std::path::Path;

use ruleplay_baba::keke::Set;
use ruleplay_core::{Diagnostic, Source};

use crate::namesake::refuse_namesake;
use crate::text::{similar_file, tidy, unreadable};
use crate::{
    DeckText, Messages, Opened, Options, Record, Syntax, baba, bgl, bundled, keke, normalise,
    read_text, war,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bgl,
    Baba,
    /// A set of Baba levels under the Keke rules.
    Keke,
    /// As one text, a position.
    FormatWar,
}

const EXTENSIONS: &[(&str, Format)] =
    &[(".bgl", Format::Bgl), (".baba", Format::Baba), (".json", Format::FormatWar)];

/// Letter case counts for nothing, nor does the `.txt` that some editors add unasked.
pub(crate) fn ends_in(path: &Path, ending: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(ending)
}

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

/// What an engine can open.
#[derive(Clone, Debug)]
pub enum Input {
    Text(Format, Source),
    /// Two Format War decks, by seat.
    Duel(Box<[DeckText; 2]>),
    Record(Box<Record>),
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

/// The bundled game of this name, or else the file at this path.
pub fn find(game: &Path, messages: &mut Messages) -> Option<Input> {
    messages.accept(refuse_namesake(game))?;
    if let Some(found) = bundled().into_iter().find(|each| each.is_named_by(game)) {
        return Some(found.input());
    }
    if DeckText::is_named_by(game) {
        let name = DeckText::find(game, messages)?.origin();
        let error = Diagnostic::error(None, format!("`{name}` is one deck, and a duel takes two"));
        return messages.accept(Err(error.hint("name a second one after it, or the same again")));
    }
    let format = messages.accept(format_of_file(game))?;
    Input::of_file(format, read_text(game, messages)?, messages)
}

/// The duel of two Format War decks.
pub fn find_duel(decks: [&Path; 2], messages: &mut Messages) -> Option<Input> {
    messages.accept(refuse_namesake(decks[0]))?;
    let is_game = |path: &Path| {
        Format::of(path).is_some() || bundled().iter().any(|each| each.is_named_by(path))
    };
    if is_game(decks[0]) {
        let [game, extra] = decks.map(Path::display);
        let message = format!("`{game}` is a whole game, so `{extra}` is one too many");
        let hint = match decks[1].to_string_lossy().contains('=') {
            true => "to set an option, write `--set` before it",
            false => "only Format War decks come in twos; moves go in quotes after `--moves`",
        };
        return messages.accept(Err(Diagnostic::error(None, message).hint(hint)));
    }
    let [first, second] = decks.map(|deck| DeckText::find(deck, messages));
    Some(Input::Duel(Box::new([first?, second?])))
}

/// Tells all that is wrong with a game or a single deck, and gives the game if it is one and opens.
pub fn check(path: &Path, options: &Options, messages: &mut Messages) -> Option<Opened> {
    if DeckText::is_named_by(path) {
        war::check_deck(&DeckText::find(path, messages)?, options, messages);
        return None;
    }
    match find(path, messages)? {
        Input::Text(Format::Keke, source) => keke::check(&source, options, messages).and(None),
        input => input.open(options, messages),
    }
}

fn format_of_file(path: &Path) -> Result<Format, Diagnostic> {
    match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(not_found(path)),
        Err(error) => Err(unreadable(path, &error)),
        Ok(found) if found.is_dir() => {
            Err(unreadable(path, &std::io::ErrorKind::IsADirectory.into()))
        }
        Ok(_) => Format::of(path).ok_or_else(|| {
            let endings: Vec<_> = EXTENSIONS.iter().map(|(ending, _)| *ending).collect();
            Diagnostic::error(None, format!("cannot tell what `{}` holds", path.display()))
                .hint(format!("the name of the file must end in {} or .fw", endings.join(", ")))
        }),
    }
}

fn not_found(path: &Path) -> Diagnostic {
    let is_bare_name = path.extension().is_none() && path.components().count() <= 1;
    let kind = if is_bare_name { "bundled game or file" } else { "file" };
    let error = Diagnostic::error(None, format!("there is no {kind} `{}`", path.display()));
    let file = similar_file(path)
        .filter(|file| Format::of(file.as_ref()).is_some() || ends_in(file.as_ref(), ".fw"));
    let game = path.file_stem().and_then(|stem| bundled::similar(&stem.to_string_lossy()));
    match (file, game) {
        (Some(file), _) => error.suggest(Some(&file)),
        (None, Some(game)) => error.hint(format!("did you mean the bundled game `{game}`?")),
        (None, None) if is_bare_name => error.hint("`ruleplay list` shows the bundled games"),
        (None, None) => error,
    }
}
