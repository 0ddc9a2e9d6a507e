//! Positions as JSON, in and out.

use std::fmt;
use std::marker::PhantomData;

use ruleplay_core::{Diagnostic, Game, Rng, Seat, Source};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value, json};

use crate::board::{MAX_BYTES, Physics};
use crate::deck_file::{brief, whole_number};
use crate::duel::Origin;
use crate::library::Library;
use crate::rule::{POOL_SIZE, Rule};
use crate::settings::as_typed;
use crate::state::State;
use crate::{Code, Duel, Edition, Settings};

/// Far above the 4080 that play can give, and low enough that any pick can be traced.
const MAX_STEPS: u32 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a Format War position")]
struct Written {
    edition: Edition,
    #[serde(default)]
    settings: Pairs<Value>,
    #[serde(default)]
    turn: u32,
    to_move: Seat,
    picked: Option<bool>,
    passes: Option<u8>,
    players: Vec<WrittenPlayer>,
    #[serde(default)]
    pool: Vec<WrittenCard>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a player with `buffer`, `caret`, `steps` and `rules`")]
struct WrittenPlayer {
    buffer: Vec<u8>,
    caret: u8,
    steps: u32,
    rules: Pairs<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a card with `slot` and `code`")]
struct WrittenCard {
    slot: u8,
    code: String,
}

impl Duel {
    /// The game that goes on from a position, whose settings `changes` override.
    pub fn from_position<'a>(
        source: &Source,
        changes: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Duel, Diagnostic> {
        let written: Written =
            serde_json::from_str(source.text()).map_err(|error| json_error(source, &error))?;
        let mut settings = Settings::default();
        for (name, value) in &written.settings.0 {
            settings.set(name, &as_typed(value))?;
        }
        changes.into_iter().try_for_each(|(name, value)| settings.set(name, value))?;
        let physics = Physics::new(written.edition, &settings);
        let mut loader = Loader {
            settings: &settings,
            physics,
            library: Library::default(),
            state: State::empty(physics),
        };
        settings.fit(written.edition)?;
        loader.load(&written)?;
        let Loader { library, state, .. } = loader;
        Duel::new(written.edition, settings, library, Origin::Position(Box::new(state)))
    }

    /// Warnings about the settings, and about a position in which the game would have ended.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.settings.unused_in(self.edition);
        if self.facts().chance {
            return warnings;
        }
        let start = self.start(&mut Rng::chance(0));
        let looks_over = match self.edition {
            Edition::Standard => !start.has_live_byte(self.physics, 1 - start.play.mover()),
            Edition::Beginner => !start.play.picked && self.beginner_ending(&start).is_some(),
        };
        if looks_over && start.play.ending.is_none() {
            let hint = "loading a position repeats no checks, so play goes on";
            let message = "a game would have ended before this position";
            warnings.push(Diagnostic::warning(None, message).hint(hint));
        }
        warnings
    }

    pub(crate) fn to_json(&self, state: &State) -> Value {
        let play = &state.play;
        let code = |rule| json!(self.written(state, rule).to_string());
        let player = |seat| {
            let entry = |(slot, rule)| (self.physics.value(slot).to_string(), code(rule));
            json!({
                "buffer": play.board.buffer(seat),
                "caret": play.board.carets[seat],
                "steps": play.steps[seat],
                "rules": state.table(seat).map(entry).collect::<Map<_, _>>(),
            })
        };
        let mut position = json!({
            "edition": self.edition.as_str(),
            "settings": self.settings.to_json(),
            "turn": play.turn,
            "to_move": play.mover(),
        });
        if self.edition == Edition::Beginner {
            position["picked"] = play.picked.into();
            position["passes"] = play.passes.into();
        }
        position["players"] = json!([player(0), player(1)]);
        if self.settings.draw {
            let card = |(slot, rule)| json!({"slot": slot, "code": code(rule)});
            position["pool"] = state.pool.top_first().map(card).collect();
        }
        position
    }
}

struct Loader<'a> {
    settings: &'a Settings,
    physics: Physics,
    library: Library,
    state: State,
}

/// Unless `holds`, an error about the value at a path such as `players[1].caret`.
fn require(holds: bool, path: &str, rule: &str) -> Result<(), Diagnostic> {
    if holds { Ok(()) } else { Err(Diagnostic::error(None, format!("`{path}` {rule}"))) }
}

impl Loader<'_> {
    fn load(&mut self, written: &Written) -> Result<(), Diagnostic> {
        let beginner = written.edition == Edition::Beginner;
        require(written.players.len() == 2, "players", "must list two players")?;
        require(written.to_move < 2, "to_move", "must be 0 or 1")?;
        require(beginner || written.picked.is_none(), "picked", "exists only in Beginner")?;
        require(beginner || written.passes.is_none(), "passes", "exists only in Beginner")?;
        require(written.passes <= Some(2), "passes", "must be 0, 1 or 2")?;
        let play = &mut self.state.play;
        (play.turn, play.second_to_move) = (written.turn, written.to_move == 1);
        (play.picked, play.passes) = (written.picked == Some(true), written.passes.unwrap_or(0));
        for (seat, player) in written.players.iter().enumerate() {
            self.load_buffer(seat, &player.buffer)?;
            self.load_rules(seat, &player.rules)?;
        }
        // Under `shared`, how far a caret reaches depends on both buffers.
        for (seat, player) in written.players.iter().enumerate() {
            let path = |key| format!("players[{seat}].{key}");
            let last = self.state.play.board.reach(self.physics, seat) - 1;
            require(player.caret <= last, &path("caret"), &format!("must be from 0 to {last}"))?;
            let rule = format!("must be at most {MAX_STEPS}");
            require(player.steps <= MAX_STEPS, &path("steps"), &rule)?;
            self.state.play.board.carets[seat] = player.caret;
            self.state.play.steps[seat] = player.steps;
        }
        self.load_pool(&written.pool)
    }

    fn load_buffer(&mut self, seat: Seat, bytes: &[u8]) -> Result<(), Diagnostic> {
        let (path, length) = (format!("players[{seat}].buffer"), bytes.len());
        if self.settings.elastic {
            let rule = format!("must have 1 to {MAX_BYTES} bytes, not {length}");
            require((1..=MAX_BYTES).contains(&length), &path, &rule)?;
        } else {
            let rule = format!("must have {} bytes, not {length}", self.settings.bytes());
            require(length == self.settings.bytes(), &path, &rule)
                .map_err(|error| error.hint("only `elastic` and `scale` change its length"))?;
        }
        for (index, &byte) in bytes.iter().enumerate() {
            let rule = format!("must be from 0 to {}, not {byte}", self.physics.top);
            require(byte <= self.physics.top, &format!("{path}[{index}]"), &rule)?;
        }
        self.state.play.board.set_buffer(seat, bytes);
        Ok(())
    }

    fn load_rules(&mut self, seat: Seat, rules: &Pairs<String>) -> Result<(), Diagnostic> {
        let physics = self.physics;
        for (key, code) in &rules.0 {
            let path = format!("players[{seat}].rules[\"{}\"]", brief(key));
            let is_key =
                |&value: &u8| value <= physics.top && physics.value(physics.slot(value)) == value;
            let value = whole_number(key).filter(is_key);
            let rule = if physics.wraps {
                format!("must have as its key a value from 0 to {}", physics.top)
            } else {
                "must have as its key the lowest value of a range: 0, 32, 64 and so on".to_owned()
            };
            require(value.is_some(), &path, &rule)?;
            let slot = physics.slot(value.unwrap_or_default());
            require(self.state.rules[slot][seat].is_none(), &path, "is given twice")?;
            self.state.rules[slot][seat] = Some(self.rule(&path, code)?);
        }
        Ok(())
    }

    fn load_pool(&mut self, cards: &[WrittenCard]) -> Result<(), Diagnostic> {
        require(cards.is_empty() || self.settings.draw, "pool", "needs the setting `draw`")?;
        require(cards.len() <= POOL_SIZE, "pool", &format!("must have at most {POOL_SIZE} cards"))?;
        for (index, card) in cards.iter().enumerate() {
            let rule = self.rule(&format!("pool[{index}].code"), &card.code)?;
            self.state.pool.push(card.slot, rule);
        }
        Ok(())
    }

    fn rule(&mut self, path: &str, text: &str) -> Result<Rule, Diagnostic> {
        let (code, flaws) = Code::read(text, self.settings.index);
        if let Some(flaw) = flaws.first() {
            let character = text[..flaw.at].chars().count() + 1;
            let message = format!("in `{path}`, at character {character}: {}", flaw.message());
            return Err(Diagnostic::error(None, message).hint(flaw.hint()));
        }
        Ok(self.library.add(&code))
    }
}

fn json_error(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let (span, message) = source.json_error(error);
    let message = message
        .replace("expected u8", "expected a whole number from 0 to 255")
        .replace("expected u32", "expected a whole number, 0 or more")
        .replace("expected usize", "expected 0 or 1");
    Diagnostic::error(span, format!("this is not a valid position: {message}"))
}

/// The members of a JSON object, in order. A map would hide a repeated key.
struct Pairs<T>(Vec<(String, T)>);

impl<T> Default for Pairs<T> {
    fn default() -> Pairs<T> {
        Pairs(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pairs<T>, D::Error> {
        struct Members<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Members<T> {
            type Value = Pairs<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pairs<T>, A::Error> {
                let members = std::iter::from_fn(|| map.next_entry().transpose());
                members.collect::<Result<_, _>>().map(Pairs)
            }
        }

        deserializer.deserialize_map(Members(PhantomData))
    }
}
