//! `--save`: where a record may go.

use std::path::{Path, PathBuf};

use ruleplay_catalog::{Messages, Record, check_writable, read_text};
use ruleplay_core::Diagnostic;

#[derive(clap::Args)]
pub struct SaveArgs {
    /// Write the game to a record (.json), which every command takes in place of GAME
    #[arg(long = "save", value_name = "FILE", value_parser = record_path)]
    pub path: Option<PathBuf>,
}

impl SaveArgs {
    /// Finds out before play whether the record could be written, and that it would replace
    /// nothing but another record.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let Some(path) = &self.path else { return Ok(()) };
        check_writable(path)?;
        if path.metadata().is_ok_and(|file| file.len() > 0) && existing(path).is_none() {
            let message = format!("`{}` holds something other than a record", path.display());
            let hint = "saving would replace it; choose another name, or delete it first";
            return Err(Diagnostic::error(None, message).hint(hint));
        }
        Ok(())
    }

    pub fn save(&self, record: &Record) -> Result<(), Diagnostic> {
        self.path.as_ref().map_or(Ok(()), |path| record.save(path))
    }
}

/// The record that a file holds, if it holds one.
pub fn existing(path: &Path) -> Option<Record> {
    let mut unheard = Messages::default();
    Record::read(&read_text(path, &mut unheard)?, &mut unheard)
}

/// A file is opened by its ending, so a record with another could never be read again.
fn record_path(text: &str) -> Result<PathBuf, &'static str> {
    match text.to_lowercase().ends_with(".json") {
        true => Ok(text.into()),
        false => Err("the name of a record must end in .json"),
    }
}
