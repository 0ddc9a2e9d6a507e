//! What a new file can start from.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ruleplay_catalog::sheet::{Book, propose};
use ruleplay_catalog::{
    About, Beside, Bundled, DeckText, Engine, Format, Input, Messages, Opened, Options, Saved,
    bundled, bundled_decks, starter, with_game, with_values,
};
use ruleplay_core::Match;
use serde_json::{Value, json};

use crate::refusal::{Answer, Refusal};

pub fn all() -> Value {
    let games = bundled().into_iter().filter(|it| it.format != Format::FormatWar).map(|it| {
        let ending = match it.format {
            Format::Bgl => "bgl",
            Format::Baba => "baba",
            _ => "json",
        };
        json!({ "game": it.name, "name": format!("{}.{ending}", it.name), "text": it.text })
    });
    let decks = bundled_decks().into_iter().map(
        |it| json!({ "game": it.origin, "name": format!("{}.fw", it.origin), "text": it.text }),
    );
    games.chain(decks).collect()
}

/// A bundled game's or deck's title, summary and picture.
pub fn preview(name: &str) -> Answer {
    let game = bundled().into_iter().find(|it| it.name == name);
    let deck = bundled_decks().into_iter().find(|it| it.origin == name);
    let duel = deck
        .as_ref()
        .map(|it| Input::Duel(Box::new([(); 2].map(|()| DeckText::new(name, &it.text)))));
    let opened = open(
        &game
            .as_ref()
            .map(Bundled::input)
            .or(duel)
            .ok_or_else(|| Refusal::because("no such game is bundled"))?,
    )?;
    let about = match &deck {
        Some(deck) => About::of_deck(deck),
        None => About::of(name, &opened, game.map_or("", |it| it.text)),
    };
    let summary = game
        .filter(|it| it.format == Format::Keke)
        .map_or_else(|| with_values(&about.summary, &opened.settings), |it| it.summary.to_owned());
    let scene =
        with_game!(opened.game, game => ruleplay_search::preview(&Match::new(Arc::new(game), 0)));
    Ok(json!({ "title": about.title, "summary": summary, "scene": scene }))
}

fn open(input: &Input) -> Result<Opened, Messages> {
    let (options, mut messages) =
        (Options { engine: Some(Engine::Interpreter), ..Options::default() }, Messages::default());
    input.open(&options, &mut messages).ok_or(messages)
}

/// What `ruleplay new` writes.
pub fn blank(name: &str, sheet: Option<&str>, beside: &Beside) -> Answer {
    let (path, mut messages) = (Path::new(name), Messages::default());
    let title = &path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(Value::from(match (sheet, Format::of(path)) {
        (Some(sheet), _) => {
            let book = Book::beside(beside, sheet, &mut messages).map_err(Refusal::because)?;
            starter::card_game(
                title,
                &book.and_then(|it| propose(it, sheet, None, &mut messages)).ok_or(messages)?,
            )
        }
        (None, Some(Format::Bgl)) => starter::board_game(title),
        (None, Some(Format::Baba)) => starter::level(title),
        (None, _) => starter::deck(title),
    }))
}

pub fn decode(name: &str, base64: &str) -> Answer {
    let (bytes, mut messages) =
        (BASE64_STANDARD.decode(base64).map_err(Refusal::because)?, Messages::default());
    Ok(Saved::read_from(&bytes[..], name, &mut messages).ok_or(messages)?.source.text().into())
}
