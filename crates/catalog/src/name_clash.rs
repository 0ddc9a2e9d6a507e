//! A bundled name may also be that of a user's file, less its ending. Then neither is guessed at.

use std::path::{Path, PathBuf};

use ruleplay_baba::keke::Set;
use ruleplay_core::Diagnostic;

use crate::paths::{PREFIX, ends_in};
use crate::{Messages, bundled, decks, read_text};

/// Refuses the bare name of a bundled thing if the current folder has a file that it may mean.
pub fn refuse_name_clash(typed: &Path) -> Result<(), Diagnostic> {
    let Some(file) = typed.to_str().and_then(clashing_file) else { return Ok(()) };
    let (name, file) = (typed.display(), file.display());
    let message = format!("`{name}` is a bundled name, but there is also `{file}` here");
    Err(Diagnostic::error(None, message)
        .hint(format!("write `{file}` for your own, or `{PREFIX}{name}` for the bundled one")))
}

/// What to type in the current folder for a bundled thing. Any other word stays as it is.
pub fn as_typed_here(word: &str) -> String {
    clashing_file(word).map_or_else(|| word.to_owned(), |_| format!("{PREFIX}{word}"))
}

fn clashing_file(name: &str) -> Option<PathBuf> {
    let game = bundled().into_iter().find(|game| game.name == name).map(|game| game.text);
    let text = game.or_else(|| decks::bundled_text(name));
    if text.is_none() && decks::edition_named(name.as_ref()).is_none_or(|it| it.as_str() != name) {
        return None;
    }
    let capitalised = name[..1].to_uppercase() + &name[1..];
    let endings = [".bgl", ".baba", ".fw", ".json"];
    let stems = [name, &capitalised].into_iter();
    let files = stems.flat_map(|stem| endings.map(|ending| format!("{stem}{ending}")));
    let mut files = files.flat_map(|file| [PathBuf::from(&file), (file + ".txt").into()]);
    let is_other = |file: &PathBuf| {
        let source = read_text(file, &mut Messages::default());
        let own = source.as_ref().map(|source| source.text());
        // A record is often named after its game, and a copy is the same game.
        let is_record = ends_in(file, ".json") && !own.is_some_and(Set::is_meant_by);
        !is_record && (own.is_none() || own != text)
    };
    let folder = Path::new(".").join(name);
    let has_decks = game.is_none() && decks::files_in(&folder).is_ok();
    files.find(|file| file.is_file() && is_other(file)).or(has_decks.then_some(folder))
}
