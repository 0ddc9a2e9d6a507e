//! From what a user typed to a game or decks.

use std::path::{Path, PathBuf};

use ruleplay_core::{Diagnostic, closest};
use ruleplay_format_war::Settings;

use crate::decks::{self, bundled_decks, bundled_names, edition_named, files_in, split_pair};
use crate::input::EXTENSIONS;
use crate::name_clash::refuse_name_clash;
use crate::paths::ends_in;
use crate::sheet::Folder;
use crate::text::{similar_file, unreadable};
use crate::{
    DeckText, Entrant, Format, Input, Messages, Opened, Options, bundled, keke, read_text, war,
};

/// The bundled game of this name, or else the file at this path.
pub fn find(game: &Path, messages: &mut Messages) -> Option<Input> {
    messages.accept(refuse_name_clash(game))?;
    if let Some(found) = bundled().into_iter().find(|each| each.is_named_by(game)) {
        return Some(found.input());
    }
    if DeckText::is_named_by(game) {
        let name = find_deck(game, messages)?.origin();
        let error = Diagnostic::error(None, format!("`{name}` is one deck, and a duel takes two"));
        return messages.accept(Err(error.hint("name a second one after it, or the same again")));
    }
    let format = messages.accept(format_of_file(game))?;
    Input::of_file(format, read_text(game, messages)?, messages)?
        .with_sheets(&mut Folder::of(game), messages)
}

/// The duel of two Format War decks.
pub fn find_duel(decks: [&Path; 2], messages: &mut Messages) -> Option<Input> {
    messages.accept(refuse_name_clash(decks[0]))?;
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
    let [first, second] = decks.map(|deck| find_deck(deck, messages));
    Some(Input::Duel(Box::new([first?, second?])))
}

/// Tells all that is wrong with a game or a single deck, and gives the game if it is one and opens.
pub fn check(path: &Path, options: &Options, messages: &mut Messages) -> Option<Opened> {
    if DeckText::is_named_by(path) {
        war::check_deck(&find_deck(path, messages)?, options, messages);
        return None;
    }
    match find(path, messages)? {
        Input::Text(Format::Keke, source) => keke::check(&source, options, messages).and(None),
        input @ Input::Record(_) => input.open(options, messages),
        input => input
            .open(options, messages)
            .inspect(|it| drop(crate::read_pictures(&path.into(), &it.game, messages))),
    }
}

/// Whether a file that lies in a folder is a game, a level or a deck. Most `.json` files have nothing to do with us.
pub fn holds_rules(path: &Path) -> bool {
    let is_keke = || {
        let messages = &mut Messages::default();
        let input = read_text(path, messages)
            .and_then(|it| Input::of_file(Format::FormatWar, it, messages));
        matches!(input, Some(Input::Text(Format::Keke, _)))
    };
    match Format::of(path) {
        Some(Format::FormatWar) => is_keke(),
        Some(_) => true,
        None => path.extension().is_some_and(|it| it.eq_ignore_ascii_case("fw")),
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

/// The bundled deck of this name, or else the file or pair of files at this path.
fn find_deck(path: &Path, messages: &mut Messages) -> Option<DeckText> {
    messages.accept(refuse_name_clash(path))?;
    if let Some(found) = decks::bundled(path) {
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

/// The decks that `path` stands for, with `None` for each that cannot be found.
fn expand(path: &Path, messages: &mut Messages) -> Option<Vec<Option<DeckText>>> {
    messages.accept(refuse_name_clash(path))?;
    if let Some(edition) = edition_named(path) {
        let decks = bundled_decks().into_iter().filter(|each| each.deck.edition() == edition);
        return Some(decks.map(|each| decks::bundled(each.origin.as_ref())).collect());
    }
    let paths = match path.is_dir() && decks::bundled(path).is_none() {
        true => messages.accept(files_in(path))?,
        false => vec![path.to_owned()],
    };
    Some(paths.iter().map(|path| find_deck(path, messages)).collect())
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
