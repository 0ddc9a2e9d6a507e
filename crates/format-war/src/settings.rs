//! The two editions, and the settings that `--set` and positions name.

use std::fmt;
use std::ops::RangeInclusive;

use ruleplay_core::{Diagnostic, Setting, SettingKind, closest};
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    Standard,
    Beginner,
}

impl Edition {
    /// As files spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Edition::Standard => "standard",
            Edition::Beginner => "beginner",
        }
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Edition::Standard => "Standard",
            Edition::Beginner => "Beginner",
        })
    }
}

/// How a Beginner buffer starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    /// As the deck says.
    Sum,
    /// With four of its bytes random.
    Wild,
}

/// A valid choice of settings. Only [`Settings::set`] changes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) swap: bool,
    pub(crate) start_cap: u32,
    pub(crate) opening: Opening,
    pub(crate) turn_limit: u32,
    pub(crate) index: bool,
    pub(crate) draw: bool,
    pub(crate) shared: bool,
    pub(crate) elastic: bool,
    pub(crate) scale: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            swap: true,
            start_cap: 50,
            opening: Opening::Sum,
            turn_limit: 100,
            index: false,
            draw: false,
            shared: false,
            elastic: false,
            scale: 0,
        }
    }
}

const TURN_LIMITS: RangeInclusive<u32> = 1..=u32::MAX;
const SCALES: RangeInclusive<u32> = 0..=4;
const BEGINNER_ONLY: [&str; 3] = ["start_cap", "opening", "turn_limit"];

impl Settings {
    pub const START_CAPS: RangeInclusive<u32> = 32..=2040;

    pub fn start_cap(&self) -> u32 {
        self.start_cap
    }

    /// The defaults, changed by each `(name, value)` in turn.
    pub fn from_pairs<'a>(
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Settings, Diagnostic> {
        let mut settings = Settings::default();
        pairs.into_iter().try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(settings)
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let wrong = |expected: &str| {
            Diagnostic::error(None, format!("`{name}` must be {expected}, not `{value}`"))
        };
        let flag = || match value {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(wrong("`true` or `false`")),
        };
        let number = |range: RangeInclusive<u32>| {
            let expected = format!("a whole number from {} to {}", range.start(), range.end());
            value.parse().ok().filter(|n| range.contains(n)).ok_or_else(|| wrong(&expected))
        };
        match name {
            "swap" => self.swap = flag()?,
            "start_cap" => self.start_cap = number(Settings::START_CAPS)?,
            "opening" => {
                self.opening = match value {
                    "sum" => Opening::Sum,
                    "wild" => Opening::Wild,
                    _ => return Err(wrong("`sum` or `wild`")),
                }
            }
            "turn_limit" => self.turn_limit = number(TURN_LIMITS)?,
            "index" => self.index = flag()?,
            "draw" => self.draw = flag()?,
            "shared" => self.shared = flag()?,
            "elastic" => self.elastic = flag()?,
            "scale" => self.scale = number(SCALES)?,
            _ => {
                let names = self.values().map(|(name, _)| name);
                return Err(Diagnostic::error(None, format!("Format War has no setting `{name}`"))
                    .suggest(closest(name, names))
                    .hint(format!("the settings are {}", names.join(", "))));
            }
        }
        Ok(())
    }

    /// Those of both editions.
    pub fn described() -> Vec<Setting> {
        let number = |range: RangeInclusive<u32>| SettingKind::Number {
            least: Some((*range.start()).into()),
            most: Some((*range.end()).into()),
        };
        let describe = |(name, usual): (&str, Value)| {
            let (caption, kind) = match name {
                "swap" => ("exchange half of each deck at random", SettingKind::YesOrNo),
                "start_cap" => ("the most that a buffer may sum to", number(Settings::START_CAPS)),
                "opening" => {
                    ("wild makes four bytes random", SettingKind::Word { words: &["sum", "wild"] })
                }
                "turn_limit" => ("turns until the sums decide", number(TURN_LIMITS)),
                "index" => ("allow @ and &", SettingKind::YesOrNo),
                "draw" => ("a random rule comes each turn", SettingKind::YesOrNo),
                "shared" => ("carets reach both buffers", SettingKind::YesOrNo),
                "elastic" => ("buffers grow and shrink", SettingKind::YesOrNo),
                _ => ("a smaller game; 0 is the whole", number(SCALES)),
            };
            Setting {
                name: name.to_owned(),
                caption: Some(format!("{name}: {caption}")),
                kind,
                usual,
            }
        };
        Settings::default().values().map(describe).into()
    }

    /// Whether the players exchange half their decks.
    pub fn swaps(&self) -> bool {
        self.swap
    }

    /// The settings that differ from the defaults, as names and values that `set` takes.
    pub fn changes(&self) -> Vec<(String, String)> {
        self.to_json().into_iter().map(|(name, value)| (name, as_typed(&value))).collect()
    }

    /// Whether games of two given decks can start in more ways than the coin gives.
    pub fn vary(&self, edition: Edition) -> bool {
        edition == Edition::Standard || self.swap || self.draw || self.opening == Opening::Wild
    }

    /// Refuses an edition that cannot be played with these settings.
    pub fn fit(&self, edition: Edition) -> Result<(), Diagnostic> {
        if edition == Edition::Beginner && self.scale != 0 {
            let message = "`scale` is a variation of Standard only, and this is Beginner";
            return Err(Diagnostic::error(None, message));
        }
        Ok(())
    }

    /// A warning for each changed setting that means nothing in `edition`.
    pub fn unused_in(&self, edition: Edition) -> Vec<Diagnostic> {
        let changed = self.to_json();
        let unused = BEGINNER_ONLY
            .into_iter()
            .filter(|&name| edition == Edition::Standard && changed.contains_key(name));
        unused
            .map(|name| Diagnostic::warning(None, format!("`{name}` has no effect in Standard")))
            .collect()
    }

    /// Every setting that means something in `edition`, with its value.
    pub fn in_force(&self, edition: Edition) -> Vec<(String, Value)> {
        let counts = |(name, _): &(&str, Value)| match edition {
            Edition::Standard => !BEGINNER_ONLY.contains(name),
            Edition::Beginner => *name != "scale",
        };
        self.values()
            .into_iter()
            .filter(counts)
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }

    pub fn to_json(&self) -> Map<String, Value> {
        let pairs = self.values().into_iter().zip(Settings::default().values());
        let changed = pairs.filter(|(ours, default)| ours != default);
        changed.map(|((name, value), _)| (name.to_owned(), value)).collect()
    }

    fn values(&self) -> [(&'static str, Value); 9] {
        [
            ("swap", json!(self.swap)),
            ("start_cap", json!(self.start_cap)),
            ("opening", json!(if self.opening == Opening::Wild { "wild" } else { "sum" })),
            ("turn_limit", json!(self.turn_limit)),
            ("index", json!(self.index)),
            ("draw", json!(self.draw)),
            ("shared", json!(self.shared)),
            ("elastic", json!(self.elastic)),
            ("scale", json!(self.scale)),
        ]
    }

    /// How many bytes a buffer starts with.
    pub(crate) fn bytes(&self) -> usize {
        if self.scale == 0 { 8 } else { self.scale as usize }
    }

    /// How many values a Standard byte can hold.
    pub(crate) fn standard_values(&self) -> usize {
        if self.scale == 0 { 64 } else { 1 << (2 * self.scale) }
    }

    /// The steps of a Standard player, for the whole game.
    pub(crate) fn standard_steps(&self) -> u32 {
        if self.scale == 0 { 512 } else { 64 << self.scale }
    }

    /// How many of a Standard deck's states come into play, at most.
    pub(crate) fn states_used(&self) -> usize {
        self.standard_values() / 2
    }
}

/// A setting's JSON value as it would be typed after `--set name=`.
pub(crate) fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
