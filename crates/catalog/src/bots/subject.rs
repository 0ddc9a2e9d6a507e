//! Which rules a bot is for.

use std::collections::HashSet;

use ruleplay_bgl_syntax::{LexemeKind, lexemes, parse};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::{Format, Record};

/// The words that are hashed together to tell how much of two texts is the same.
const PHRASE: usize = 6;
const PHRASES_KEPT: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject {
    pub players: usize,
    pub options: Map<String, Value>,
    /// A hash of the texts. In BGL, comments and blanks do not count.
    pub rules: String,
    /// The least hashes of their phrases, which are a fair sample of them.
    phrases: Vec<u32>,
}

impl Subject {
    pub fn of(record: &Record) -> Subject {
        let (format, texts) = record.texts();
        let words: Vec<&str> = match format {
            Format::Bgl => {
                let (text, parsed) = (&texts[0], parse(&texts[0]));
                let kept =
                    lexemes(text, &parsed).into_iter().filter(|it| it.kind != LexemeKind::Comment);
                kept.map(|it| &text[it.span.start as usize..it.span.end as usize]).collect()
            }
            _ => texts.iter().flat_map(|text| text.split_inclusive([' ', '\n'])).collect(),
        };
        let mut phrases: Vec<_> =
            words.windows(PHRASE).map(|it| xxh3_64(it.join("\0").as_bytes()) as u32).collect();
        phrases.sort_unstable();
        phrases.dedup();
        phrases.truncate(PHRASES_KEPT);
        let rules = format!("{:032x}", xxh3_128(words.join("\0").as_bytes()));
        Subject { players: record.players, options: record.options.clone(), rules, phrases }
    }

    /// From 0 to 1: about the part of their phrases that two texts share, less a little for each
    /// option that differs. It is 0 for another number of players.
    pub fn likeness(&self, other: &Subject) -> f64 {
        let mut both: Vec<_> =
            self.phrases.iter().chain(&other.phrases).collect::<HashSet<_>>().into_iter().collect();
        both.sort_unstable();
        both.truncate(PHRASES_KEPT);
        let shared = both
            .iter()
            .filter(|it| self.phrases.contains(it) && other.phrases.contains(it))
            .count();
        let changed = self.options_unlike(other).len();
        let likeness = shared as f64 / both.len().max(1) as f64 - 0.03 * changed as f64;
        if self.players == other.players { likeness } else { 0.0 }
    }

    /// How this, a bot's, differs from a game's, as the end of a sentence.
    pub fn difference(&self, game: &Subject) -> Option<String> {
        match self.options_unlike(game).first() {
            _ if self.rules != game.rules => Some("other rules".to_owned()),
            _ if self.players != game.players => {
                Some(format!("{} players, not {}", self.players, game.players))
            }
            Some(name) => Some(match self.options.get(*name) {
                Some(value) => format!("`{name}={value}`"),
                None => format!("`{name}` as it is written"),
            }),
            None => None,
        }
    }

    /// A number of the rules is among the options only where it is set.
    fn options_unlike<'a>(&'a self, other: &'a Subject) -> Vec<&'a String> {
        let extra = other.options.keys().filter(|name| !self.options.contains_key(*name));
        let names = self.options.keys().chain(extra);
        names.filter(|name| self.options.get(*name) != other.options.get(*name)).collect()
    }
}
