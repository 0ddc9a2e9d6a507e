//! The folder in which skills are kept between runs. Nothing in it is needed: what is missing or
//! damaged is trained again.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use ruleplay_core::Diagnostic;
use ruleplay_learn::Skill;
use xxhash_rust::xxh3::xxh3_64;

use super::file::{self, Header, Kind};
use super::subject::Subject;
use crate::{Destination, Replace};

/// Raise it when training changes, so that no seat plays by what an earlier method learned.
const METHOD: u32 = 2;
const MOST_FILES: usize = 200;
/// Rules that are less alike are learned from the start.
const LEAST_LIKENESS: f64 = 0.7;

/// The one that `RULEPLAY_CACHE` names, or else the system's own for this user.
pub fn usual_cache() -> Option<PathBuf> {
    let named = std::env::var_os("RULEPLAY_CACHE").filter(|it| !it.is_empty()).map(PathBuf::from);
    named.or_else(|| {
        Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("ruleplay"))
    })
}

pub(super) struct Cache<'a> {
    pub folder: &'a Path,
    pub subject: &'a Subject,
    pub effort: f64,
}

impl Cache<'_> {
    fn prefix() -> String {
        format!("skill-{METHOD}-")
    }

    fn path(&self) -> PathBuf {
        let name = serde_json::to_vec(&(self.subject, self.effort)).expect("its keys are strings");
        self.folder.join(format!("{}{:016x}.bot", Cache::prefix(), xxh3_64(&name)))
    }

    /// Its own files with this start to their names, the latest first.
    fn files(&self, prefix: &str) -> Vec<PathBuf> {
        let is_own = |name: &str| name.starts_with(prefix) && name.ends_with(".bot");
        let entries = fs::read_dir(self.folder).into_iter().flatten().flatten();
        let own = entries.filter(|it| it.file_name().to_str().is_some_and(is_own));
        let mut files: Vec<_> =
            own.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
        files.sort_by(|a, b| b.cmp(a));
        files.into_iter().map(|it| it.1).collect()
    }

    /// The inner `None` is that nothing was learned.
    pub fn recall(&self) -> Option<Option<Skill>> {
        let (header, body) =
            file::read(&self.path()).ok().filter(|it| it.0.subject == *self.subject)?;
        if header.kind == Kind::Nothing { Some(None) } else { Skill::from_bytes(&body).map(Some) }
    }

    /// The skill of the rules that are most like these, among those that had as much effort.
    pub fn nearest(&self) -> Option<Skill> {
        let likeness = |path: PathBuf| {
            let header = Header::peek(&path)
                .filter(|it| it.kind == Kind::Skill && it.effort >= Some(self.effort))?;
            let likeness = self.subject.likeness(&header.subject);
            (likeness >= LEAST_LIKENESS && header.subject != *self.subject)
                .then_some((likeness, path))
        };
        let alike = self.files(&Cache::prefix()).into_iter().rev().filter_map(likeness);
        let (_, body) = file::read(&alike.max_by(|a, b| a.0.total_cmp(&b.0))?.1).ok()?;
        Skill::from_bytes(&body).filter(|it| it.players() == self.subject.players)
    }

    pub fn keep(&self, file: &[u8]) -> Result<(), Diagnostic> {
        fs::create_dir_all(self.folder).map_err(|error| {
            Diagnostic::error(None, format!("cannot make `{}`: {error}", self.folder.display()))
        })?;
        Destination::claim(&self.path(), Replace::Anything)
            .map_err(|it| it.explained(""))?
            .write(file)?;
        self.files("skill-").iter().skip(MOST_FILES).for_each(|old| _ = fs::remove_file(old));
        Ok(())
    }
}
