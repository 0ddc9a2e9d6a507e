//! `--save` and `--force`: where a command may write.

use std::path::{Path, PathBuf};

use ruleplay_catalog::{Destination, Record, Replace};
use ruleplay_core::Diagnostic;
use ruleplay_search::seats::FILE_ENDING;

#[derive(clap::Args)]
pub struct ForceArgs {
    /// Replace a file that is in the way of what this writes
    #[arg(long)]
    force: bool,
}

impl ForceArgs {
    /// Finds out before the work whether its result may be written.
    pub fn claim(&self, path: &Path, replace: Replace) -> Result<Destination, Diagnostic> {
        let replace = if self.force { Replace::Anything } else { replace };
        Destination::claim(path, replace).map_err(|refusal| refusal.explained("--force"))
    }
}

#[derive(clap::Args)]
pub struct SaveArgs {
    /// Write the game to a record (.json), which every command takes in place of GAME
    #[arg(long = "save", value_name = "FILE", value_parser = record_path)]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub force: ForceArgs,
}

impl SaveArgs {
    /// For a game that will go on from each of `records`.
    pub fn claim(
        &self,
        records: &[&Record],
        has_chance: bool,
    ) -> Result<Option<Destination>, Diagnostic> {
        let replace = Replace::Record { by: records, has_chance };
        self.path.as_ref().map(|path| self.force.claim(path, replace)).transpose()
    }
}

/// A file is opened by its ending, so a record with another could never be read again.
fn record_path(text: &str) -> Result<PathBuf, &'static str> {
    match text.to_lowercase().ends_with(".json") {
        true => Ok(text.into()),
        false => Err("the name of a record must end in .json"),
    }
}

/// A seat is known by its ending, so a bot with another could never play.
pub fn bot_path(text: &str) -> Result<PathBuf, &'static str> {
    match text.to_lowercase().ends_with(FILE_ENDING) {
        true => Ok(text.into()),
        false => Err("the name of a bot must end in .bot"),
    }
}
