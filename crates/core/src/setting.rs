//! What can be chosen before play, as a form would ask for it.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Setting {
    pub name: String,
    /// The game's own words for it, if it has any.
    pub caption: Option<String>,
    #[serde(flatten)]
    pub kind: SettingKind,
    /// The value that it has unless it is set.
    pub usual: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SettingKind {
    Number { least: Option<i64>, most: Option<i64> },
    YesOrNo,
    Word { words: &'static [&'static str] },
}
