//! The file behind `tournament --hill`.

use std::path::{Path, PathBuf};

use ruleplay_catalog::{
    DeckText, Destination, Entrant, Messages, Replace, Syntax, Unwritten, normalise, read_text,
};
use ruleplay_core::{Diagnostic, Severity, Source};
use ruleplay_format_war::Settings;
use ruleplay_lab::contest::Hill;
use ruleplay_search::seats::Bot;

use crate::diagnostics;
use crate::failure::Failure;

pub const ENGINE: &str = "format-war";

pub struct HillFile {
    pub path: PathBuf,
    pub hill: Hill,
    /// What the file held when it was opened, if it was there.
    found: Option<String>,
}

impl HillFile {
    /// The hill at `path`, or `fresh` if there is no such file.
    pub fn open(path: &Path, fresh: Hill) -> Result<HillFile, Failure> {
        let mut messages = Messages::default();
        let found = contents(path, &mut messages)?;
        diagnostics::tell_all(messages.iter());
        let mut file = HillFile { path: path.to_owned(), hill: fresh, found };
        if let Some(text) = &file.found {
            file.hill = Hill::from_json(text).map_err(|error| file.unusable(&error.to_string()))?;
        }
        if file.hill.engine != ENGINE {
            return Err(file.unusable(&format!("its engine is `{}`", file.hill.engine)).into());
        }
        Ok(file)
    }

    pub fn is_new(&self) -> bool {
        self.found.is_none()
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let pairs = self.hill.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Settings::from_pairs(pairs).map_err(|error| self.unusable(&error.message))
    }

    pub fn seats(&self) -> Result<[Bot; 2], Diagnostic> {
        let [first, second] = self.hill.seats.each_ref().map(|name| {
            name.parse()
                .map_err(|why| self.unusable(&format!("it has the seat `{name}`, but {why}")))
        });
        Ok([first?, second?])
    }

    /// The members' warnings were shown when they joined, so only errors count here.
    pub fn members(&self, settings: &Settings) -> Result<Vec<Entrant>, Failure> {
        let mut messages = Messages::default();
        let read = self.hill.members.iter().map(|member| {
            let origin = format!("{} on {}", member.name, self.path.display());
            DeckText::File(Source::new(origin, &*member.text)).read(settings, &mut messages)
        });
        let members: Option<Vec<_>> = read.collect();
        members.ok_or_else(|| {
            let cause = messages.of(Severity::Error).next().map(ToString::to_string);
            self.unusable(&cause.unwrap_or_default()).into()
        })
    }

    /// An error for an option that asks for other conditions than the hill has.
    pub fn mismatch(&self, what: &str, has: &str) -> Diagnostic {
        let message =
            format!("`{what}` does not fit the hill `{}`, which has {has}", self.path.display());
        Diagnostic::error(None, message)
            .hint("every challenger meets the same conditions; leave it out, or start another hill")
    }

    pub fn check_writable(&self) -> Result<(), Diagnostic> {
        self.claim().map(drop)
    }

    /// A file that holds no hill was refused when it was opened.
    fn claim(&self) -> Result<Destination, Diagnostic> {
        Destination::claim(&self.path, Replace::Found)
            .map_err(|(Unwritten::Occupied(error) | Unwritten::Failed(error))| error)
    }

    /// Writes the hill, unless that would undo what another run has written meanwhile.
    pub fn save(&self) -> Result<(), Failure> {
        let file = self.claim()?;
        if contents(&self.path, &mut Messages::default())? != self.found {
            let message =
                format!("`{}` changed during the games, so it was left alone", self.path.display());
            return Err(Diagnostic::error(None, message).hint("run the challenge again").into());
        }
        Ok(file.write(self.hill.to_json().as_bytes())?)
    }

    fn unusable(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(None, format!("cannot use `{}` as a hill: {cause}", self.path.display()))
    }
}

/// An empty file, such as one just made to be named here, holds no hill yet.
fn contents(path: &Path, messages: &mut Messages) -> Result<Option<String>, Failure> {
    if !path.exists() {
        return Ok(None);
    }
    let source = read_text(path, messages).and_then(|it| normalise(&it, Syntax::Json, messages));
    let source = source.ok_or_else(|| Failure::Refused(std::mem::take(messages)))?;
    Ok(Some(source.text().to_owned()).filter(|text| !text.trim().is_empty()))
}
