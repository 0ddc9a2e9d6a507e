//! A file of levels, as the competition writes them.

use ruleplay_core::{Diagnostic, Source, closest};
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Set {
    pub entries: Vec<Entry>,
}

/// A level as it is written. [`Level::new`](super::Level::new) checks it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// A number or a string.
    pub id: Value,
    pub name: Option<String>,
    pub author: Option<String>,
    pub ascii: String,
    /// The stored moves, a letter each, if there are any. Only `check` looks at them.
    pub solution: String,
}

impl Set {
    /// Whether a JSON text, sound or not, is meant as a set.
    pub fn is_meant_by(text: &str) -> bool {
        match serde_json::from_str::<Value>(text) {
            Ok(json) => json.get("levels").is_some(),
            Err(_) => text.contains("\"levels\":") || text.contains("\"levels\" "),
        }
    }

    pub fn read(source: &Source) -> Result<Set, Diagnostic> {
        let json: Value = serde_json::from_str(source.text()).map_err(|error| {
            let (span, cause) = source.json_error(&error);
            Diagnostic::error(span, format!("this is not a valid set of levels: {cause}"))
        })?;
        let levels = json["levels"].as_array().filter(|levels| !levels.is_empty());
        let levels = levels.ok_or_else(|| {
            Diagnostic::error(None, "`levels` must be a list of at least one level")
        })?;
        let entries = (1..).zip(levels).map(|(nth, level)| {
            Entry::read(level)
                .map_err(|why| Diagnostic::error(None, format!("entry {nth} of `levels`: {why}")))
        });
        Ok(Set { entries: entries.collect::<Result<_, _>>()? })
    }

    /// The level with this id. A set of one needs none.
    pub fn find(&self, id: Option<&str>) -> Result<&Entry, Diagnostic> {
        let ids: Vec<_> = self.entries.iter().map(Entry::id_text).collect();
        let mut found =
            self.entries.iter().zip(&ids).filter(|(_, own)| id.is_none_or(|id| id == *own));
        let some = format!(
            "the ids are {}{}",
            ids[..ids.len().min(8)].join(", "),
            if ids.len() > 8 { ", ..." } else { "" }
        );
        let message = match (found.next(), found.next(), id) {
            (Some((entry, _)), None, _) => return Ok(entry),
            (.., None) => {
                format!("the file has {} levels: choose one with `--level ID`", ids.len())
            }
            (None, _, Some(id)) => {
                let near = closest(id, ids.iter().map(String::as_str))
                    .filter(|_| id.parse::<f64>().is_err());
                return Err(Diagnostic::error(None, format!("no level has the id `{id}`"))
                    .suggest(near)
                    .hint(some));
            }
            (.., Some(id)) => format!("several levels have the id `{id}`"),
        };
        Err(Diagnostic::error(None, message).hint(some))
    }
}

impl Entry {
    fn read(level: &Value) -> Result<Entry, String> {
        if !level["id"].is_number() && !level["id"].is_string() {
            return Err("it needs an `id`, which is a number or a string".to_owned());
        }
        let text = |key: &str| match &level[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.clone()).filter(|text| !text.is_empty())),
            _ => Err(format!("`{key}` must be a string")),
        };
        // Their simulator skips what is no action.
        let solution = text("solution")?.unwrap_or_default().to_ascii_lowercase();
        let solution = solution.chars().filter(|&action| "udlrs".contains(action));
        Ok(Entry {
            id: level["id"].clone(),
            name: text("name").unwrap_or_default(),
            author: text("author").unwrap_or_default(),
            ascii: text("ascii")?.ok_or("it needs an `ascii`, which is the rows of its board")?,
            solution: solution.collect(),
        })
    }

    pub fn id_text(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    /// The text of a set of this level alone, without its solution.
    pub fn alone(&self) -> String {
        let level =
            json!({ "id": self.id, "name": self.name, "author": self.author, "ascii": self.ascii });
        json!({ "levels": [level] }).to_string()
    }
}
