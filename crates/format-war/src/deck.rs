//! A player's deck.

use std::fmt;

use crate::board::RANGE_WIDTH;
use crate::{Code, Edition, Opening, Settings};

pub(crate) const MAX_STATES: usize = 32;
pub(crate) const BEGINNER_RULES: usize = 6;
pub(crate) const BEGINNER_BYTES: usize = 8;
pub(crate) const WILD_BYTES: usize = 4;

/// A deck that is legal under the settings with which it was read or bred.
/// It prints as a `.fw` file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deck {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) edition: Edition,
    /// In deck order, each with its value, or in Beginner the lowest value of its range.
    pub(crate) rules: Vec<(u8, Code)>,
    /// Beginner only.
    pub(crate) buffer: [u8; BEGINNER_BYTES],
    /// Beginner only, and only if the deck names them.
    pub(crate) wild: Option<[u8; WILD_BYTES]>,
}

impl Deck {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// Whether two decks differ in nothing but their names and authors.
    pub fn plays_like(&self, other: &Deck) -> bool {
        let essence = |deck: &Deck| (deck.edition, deck.buffer, deck.wild_bytes());
        self.rules == other.rules && essence(self) == essence(other)
    }

    /// The same deck under another name, less what a `name:` line cannot hold.
    #[must_use]
    pub fn named(self, name: &str) -> Deck {
        let name = name.replace(|c: char| c == '#' || c.is_control(), " ").trim().to_owned();
        Deck { name: Some(name).filter(|name| !name.is_empty()), ..self }
    }

    /// The indices of the bytes that `opening=wild` makes random.
    pub(crate) fn wild_bytes(&self) -> [u8; WILD_BYTES] {
        self.wild.unwrap_or_else(|| {
            let mut indices: [u8; BEGINNER_BYTES] = std::array::from_fn(|index| index as u8);
            indices.sort_by_key(|&index| self.buffer[usize::from(index)]);
            std::array::from_fn(|rank| indices[rank])
        })
    }

    /// The sum that `start_cap` binds.
    pub(crate) fn capped_sum(&self, opening: Opening) -> u32 {
        let wild = self.wild_bytes();
        let is_bound = |index: &u8| opening == Opening::Sum || !wild.contains(index);
        (0..BEGINNER_BYTES as u8)
            .filter(is_bound)
            .map(|index| u32::from(self.buffer[usize::from(index)]))
            .sum()
    }

    /// The rules that come into play.
    pub(crate) fn rules_in_play(&self, settings: &Settings) -> &[(u8, Code)] {
        match self.edition {
            Edition::Standard => &self.rules[..self.rules.len().min(settings.states_used())],
            Edition::Beginner => &self.rules,
        }
    }
}

/// A rule's key as deck files spell it: `17`, or `32-63`.
pub(crate) fn rule_key(edition: Edition, value: u8) -> String {
    match edition {
        Edition::Standard => value.to_string(),
        Edition::Beginner => format!("{value}-{}", value + (RANGE_WIDTH - 1)),
    }
}

impl fmt::Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = |bytes: &[u8]| bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        let header = [
            ("name", self.name.clone()),
            ("author", self.author.clone()),
            ("edition", Some(self.edition.as_str().to_owned())),
            ("buffer", (self.edition == Edition::Beginner).then(|| spaced(&self.buffer))),
            ("wild", self.wild.map(|wild| spaced(&wild))),
        ];
        for (key, value) in header {
            if let Some(value) = value {
                writeln!(f, "{key}: {value}")?;
            }
        }
        writeln!(f)?;
        for (value, code) in &self.rules {
            writeln!(f, "{}", format!("{}: {code}", rule_key(self.edition, *value)).trim_end())?;
        }
        Ok(())
    }
}
