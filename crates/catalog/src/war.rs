//! Opens a game of Format War: a duel of two decks, or a position.

use ruleplay_core::{Diagnostic, Source};
use ruleplay_format_war::{Duel, Settings};
use serde_json::Value;
use web_time::Instant;

use crate::{AnyGame, DeckText, Engine, Messages, Opened, Options, common_edition};

pub(crate) fn open_duel(
    decks: &[DeckText; 2],
    options: &Options,
    messages: &mut Messages,
) -> Option<Opened> {
    let started = Instant::now();
    let settings = messages.accept(settings(options))?;
    let first = decks[0].read(&settings, messages);
    // A deck that meets itself is read once, so that nothing is said twice.
    let is_mirror = decks[0].is_same_as(&decks[1]);
    let second = if is_mirror { first.clone() } else { decks[1].read(&settings, messages) };
    let entrants = [first?, second?];
    common_edition(&entrants, &settings, messages)?;
    let duel = Duel::between(entrants.each_ref().map(|entrant| &entrant.deck), &settings);
    Some(opened(messages.accept(duel)?, options, started))
}

pub(crate) fn open_position(
    source: &Source,
    options: &Options,
    messages: &mut Messages,
) -> Option<Opened> {
    let started = Instant::now();
    messages.accept(settings(options))?;
    let duel = refuse_other_json(source).and_then(|()| Duel::from_position(source, pairs(options)));
    let diagnostics = duel.as_ref().map_or_else(|error| vec![error.clone()], Duel::warnings);
    // Those that name a key and no line must still say in which file.
    let placed = diagnostics.into_iter().map(|diagnostic| match diagnostic.span {
        Some(_) => diagnostic,
        None => Diagnostic {
            message: format!("{}: {}", source.name(), diagnostic.message),
            ..diagnostic
        },
    });
    messages.add_about(source, placed);
    Some(opened(duel.ok()?, options, started))
}

/// Tells what is wrong with one deck, which is no game by itself.
pub(crate) fn check_deck(
    deck: &DeckText,
    options: &Options,
    messages: &mut Messages,
) -> Option<()> {
    let settings = messages.accept(settings(options))?;
    let edition = deck.read(&settings, messages)?.deck.edition();
    messages.accept(settings.fit(edition))
}

pub fn settings(options: &Options) -> Result<Settings, Diagnostic> {
    match options.players {
        None | Some(2) => Settings::from_pairs(pairs(options)),
        Some(players) => {
            Err(Diagnostic::error(None, format!("Format War is for 2 players, not {players}")))
        }
    }
}

/// In a contest the swap is off unless it is asked for, since it hides the better deck.
pub fn contest_settings(mut options: Options) -> Result<Settings, Diagnostic> {
    options.settings.insert(0, ("swap".to_owned(), "false".to_owned()));
    settings(&options)
}

pub fn engine(options: &Options) -> ruleplay_format_war::Engine {
    match options.engine {
        None | Some(Engine::Native) => ruleplay_format_war::Engine::Fast,
        Some(Engine::Interpreter) => ruleplay_format_war::Engine::Plain,
    }
}

fn pairs(options: &Options) -> impl Iterator<Item = (&str, &str)> {
    options.settings.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

fn opened(duel: Duel, options: &Options, started: Instant) -> Opened {
    Opened {
        settings: duel.settings().in_force(duel.edition()),
        game: AnyGame::FormatWar(duel.with_engine(engine(options))),
        player_range: 2..=2,
        engine: Some(options.engine.unwrap_or(Engine::Native)),
        compile_time: started.elapsed(),
    }
}

/// JSON files are told apart by their keys. One that is not JSON gets the engine's message.
fn refuse_other_json(source: &Source) -> Result<(), Diagnostic> {
    let Ok(file) = serde_json::from_str::<Value>(source.text()) else { return Ok(()) };
    let error = Diagnostic::error(None, "this is not a Format War position: it has no `edition`");
    if file.get("edition").is_some() {
        Ok(())
    } else if file["format"] == "ruleplay-hill" {
        Err(error.hint("`tournament --hill` opens a hill"))
    } else if file.get("moves").is_some() && file.get("sources").is_some() {
        Err(error.hint("a record needs `\"format\": \"ruleplay-record\"`"))
    } else if file["position"].get("edition").is_some() {
        Err(error.hint("save the value of its key `position` as a file of its own"))
    } else {
        Err(error)
    }
}
