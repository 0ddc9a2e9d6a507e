//! Short ways from text to decks and games.

use std::path::PathBuf;

use ruleplay_core::{Diagnostic, Game, Notation, Rng, Solve, Source};
use ruleplay_format_war::{Deck, Duel, Settings, State, read_deck};
use serde_json::Value;

/// Settings from text like `draw=true scale=2`.
pub fn settings(text: &str) -> Settings {
    Settings::from_pairs(text.split_whitespace().map(|pair| pair.split_once('=').unwrap())).unwrap()
}

pub fn deck(text: &str, settings: &Settings) -> Deck {
    let reading = read_deck(&Source::new("deck.fw", text), settings);
    reading.deck.unwrap_or_else(|| panic!("{text}\n{:?}", reading.diagnostics))
}

pub fn duel(decks: [&str; 2], set: &str) -> Duel {
    let settings = settings(set);
    Duel::between(decks.map(|text| deck(text, &settings)).each_ref(), &settings).unwrap()
}

pub fn load(position: &Value) -> Result<Duel, Diagnostic> {
    Duel::from_position(&Source::new("position.json", position.to_string()), [])
}

pub fn start(duel: &Duel, seed: u64) -> State {
    duel.start(&mut Rng::chance(seed))
}

pub fn play(duel: &Duel, state: &mut State, name: &str) {
    let mv = duel.parse_move(state, name).unwrap();
    duel.apply(state, mv, &mut Rng::chance(0));
}

pub fn key(duel: &Duel, state: &State) -> Vec<u8> {
    let mut key = Vec::new();
    duel.key(state, &mut key);
    key
}

/// One line for each: `line:column severity: message (hint)`.
pub fn listed(source: &Source, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        let place = diagnostic.span.map_or("-".to_owned(), |span| {
            format!("{}:{}", source.line(span.start), source.column(span.start))
        });
        let hints: String = diagnostic.hints.iter().map(|hint| format!(" ({hint})")).collect();
        format!("{place} {:?}: {}{hints}\n", diagnostic.severity, diagnostic.message)
    };
    diagnostics.iter().map(line).collect()
}

pub fn project_file(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
