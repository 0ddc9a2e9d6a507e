//! Seats that play by what was learned or solved beforehand.

use std::fmt;
use std::sync::Arc;

use ruleplay_learn::Skill;

use super::budget::Budget;
use crate::equilibrium::Strategy;

pub const SKILLED: &str = "skilled";
pub const FILE_ENDING: &str = ".bot";

/// Two are equal if they have one name.
#[derive(Clone)]
pub struct Trained {
    /// The path of a bot's file, or `None` for `skilled`.
    pub file: Option<Arc<str>>,
    pub level: Level,
    /// `None` until it has been trained or read.
    pub brain: Option<Brain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Easy,
    Medium,
    Full,
    Search(Budget),
}

#[derive(Clone)]
pub enum Brain {
    Skill(Arc<Skill>),
    Strategy(Arc<Strategy>),
}

impl Level {
    /// How much more loosely it plays than it could, in units of what usually hangs on a move.
    pub(super) fn temperature(self) -> f32 {
        match self {
            Level::Easy => 1.5,
            Level::Medium => 0.4,
            Level::Full | Level::Search(_) => 0.0,
        }
    }
}

impl Trained {
    pub fn skilled(skill: &Arc<Skill>, level: Level) -> Trained {
        Trained { file: None, level, brain: Some(Brain::Skill(Arc::clone(skill))) }
    }

    /// `None` if the name is that of another kind of bot.
    pub(super) fn parse(name: &str) -> Option<Result<Trained, String>> {
        let is_one = |name: &str| name == SKILLED || name.to_lowercase().ends_with(FILE_ENDING);
        let (kind, level) = match name.rsplit_once(':') {
            _ if is_one(name) => (name, Some(Level::Full)),
            Some((kind, "easy")) => (kind, Some(Level::Easy)),
            Some((kind, "medium")) => (kind, Some(Level::Medium)),
            Some((kind, budget)) => (kind, Budget::parse(budget).map(Level::Search)),
            None => return None,
        };
        let file = (kind != SKILLED).then(|| kind.into());
        is_one(kind).then(|| {
            level.map(|level| Trained { file, level, brain: None }).ok_or_else(|| {
                format!("after `{kind}:` comes `easy`, `medium`, or iterations or a time to search for, as in `{kind}:1000` or `{kind}:250ms`")
            })
        })
    }
}

impl PartialEq for Trained {
    fn eq(&self, other: &Trained) -> bool {
        (&self.file, self.level) == (&other.file, other.level)
    }
}

impl Eq for Trained {}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file.as_deref().unwrap_or(SKILLED))?;
        match self.level {
            Level::Easy => f.write_str(":easy"),
            Level::Medium => f.write_str(":medium"),
            Level::Full => Ok(()),
            Level::Search(budget) => write!(f, ":{budget}"),
        }
    }
}

impl fmt::Debug for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
