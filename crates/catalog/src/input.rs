//! From what a user typed to a text of a known format.

use std::path::Path;

use ruleplay_core::{Diagnostic, Source};

use crate::text::{similar_file, tidy, unreadable};
use crate::{Messages, Opened, Options, baba, bgl, bundled, read_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bgl,
    Baba,
}

const EXTENSIONS: &[(&str, Format)] = &[(".bgl", Format::Bgl), (".baba", Format::Baba)];

impl Format {
    /// Letter case counts for nothing, nor does the `.txt` that some editors add unasked.
    fn of(path: &Path) -> Option<Format> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".txt").unwrap_or(&name);
        EXTENSIONS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, format)| format)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Format::Bgl => "bgl",
            Format::Baba => "baba",
        }
    }
}

/// A text that an engine can open.
#[derive(Clone, Debug)]
pub struct Input {
    pub format: Format,
    pub source: Source,
}

impl Input {
    pub fn new(format: Format, name: impl Into<String>, text: &str) -> Input {
        Input { format, source: Source::new(name, tidy(text)) }
    }

    pub fn open(&self, options: &Options, messages: &mut Messages) -> Option<Opened> {
        match self.format {
            Format::Bgl => bgl::open(&self.source, options, messages),
            Format::Baba => baba::open(&self.source, options, messages),
        }
    }
}

/// The bundled game of this name, or else the file at this path.
pub fn find(game: &Path, messages: &mut Messages) -> Option<Input> {
    if let Some(found) = bundled().into_iter().find(|each| game.as_os_str() == each.name) {
        return Some(found.input());
    }
    let format = messages.accept(format_of_file(game))?;
    Some(Input { format, source: read_text(game, messages)? })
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
                .hint(format!("the name of the file must end in {}", endings.join(" or ")))
        }),
    }
}

fn not_found(path: &Path) -> Diagnostic {
    let is_bare_name = path.extension().is_none() && path.components().count() <= 1;
    let kind = if is_bare_name { "bundled game or file" } else { "file" };
    let error = Diagnostic::error(None, format!("there is no {kind} `{}`", path.display()));
    let file = similar_file(path).filter(|file| Format::of(Path::new(file)).is_some());
    let game = path.file_stem().and_then(|stem| bundled::similar(&stem.to_string_lossy()));
    match (file, game) {
        (Some(file), _) => error.suggest(Some(&file)),
        (None, Some(game)) => error.hint(format!("did you mean the bundled game `{game}`?")),
        (None, None) if is_bare_name => error.hint("`ruleplay list` shows the bundled games"),
        (None, None) => error,
    }
}
