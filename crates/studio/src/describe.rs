//! What a text is a game of, and the images that it names.

use base64::prelude::{BASE64_STANDARD, Engine};
use ruleplay_catalog::sheet::Folder;
use ruleplay_catalog::{
    About, Beside, Format, Input, Messages, Problem, bundled_decks, read_pictures, with_game,
    with_values,
};
use ruleplay_core::Game;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::refusal::{Answer, Refusal};
use crate::setup::{Games, Setup};

/// The `setup` of the answer needs no other file. It has only the players, options and rival that still fit.
pub fn game(games: &Games, beside: &Beside, asked: Setup) -> Answer {
    let (mut messages, mut setup) = (
        Messages::default(),
        Setup { players: None, options: Map::new(), rival: None, ..asked.clone() },
    );
    let input = setup
        .input(&mut messages)
        .and_then(|it| it.with_sheets(&mut Folder::of(beside.clone()), &mut messages));
    if let Input::Text(Format::Bgl, whole) = input.ok_or(messages)? {
        whole.text().clone_into(&mut setup.text);
    }
    if setup.is_deck() {
        setup.options = setup.deck().fitting_settings().unwrap_or_default().to_json();
    }
    let usual = games.read(&setup)?;
    let (range, mut settings) =
        (&usual.opened.player_range, usual.opened.game.described_settings());
    settings.retain(|it| usual.opened.settings.iter().any(|known| known.0 == it.name));
    let rivals = rivals(&setup);
    setup.players = asked.players.filter(|it| range.contains(it));
    setup.options.extend(
        asked.options.into_iter().filter(|(name, _)| settings.iter().any(|it| it.name == *name)),
    );
    setup.rival = rivals
        .iter()
        .find(|it| Some(&it.1) == asked.rival.as_ref())
        .or(rivals.first())
        .map(|it| it.1.clone());

    let (opened, mut messages) = (&games.read(&setup)?.opened, Messages::default());
    let pictures = read_pictures(beside, &opened.game, &mut messages).pictures;
    let images = pictures
        .iter()
        .map(|(name, it)| (name.clone(), format!("{:x}", xxh3_64(&it.bytes)).into()));
    let (facts, about) = (
        with_game!(&opened.game, game => game.facts()),
        About::of(&setup.name, opened, &setup.text),
    );
    Ok(json!({
        "setup": setup,
        "title": about.title,
        "about": with_values(&about.how_to_play, &opened.settings),
        "players": facts.players,
        "min_players": range.start(),
        "max_players": range.end(),
        "chance": facts.chance,
        "hidden_information": facts.hidden_information,
        "settings": settings,
        "options": Map::from_iter(opened.settings.iter().cloned()),
        "rivals": rivals,
        "images": Map::<String, Value>::from_iter(images),
        "problems": Problem::all(&messages),
    }))
}

/// The name and text of each bundled deck that this one can meet.
fn rivals(setup: &Setup) -> Vec<(String, String)> {
    let own = setup.is_deck().then(|| setup.deck());
    let own = own.and_then(|it| it.read(&it.fitting_settings()?, &mut Messages::default()));
    let decks = own.iter().flat_map(|own| {
        bundled_decks().into_iter().filter(|it| it.deck.edition() == own.deck.edition())
    });
    decks.map(|it| (it.name().to_owned(), it.text)).collect()
}

pub fn image(games: &Games, beside: &Beside, (setup, name): (&Setup, &str)) -> Answer {
    let pictures =
        read_pictures(beside, &games.read(setup)?.opened.game, &mut Messages::default()).pictures;
    let picture = pictures
        .get(name)
        .ok_or_else(|| Refusal::because(format!("there is no image `{name}`")))?;
    Ok(format!("data:{};base64,{}", picture.media_type, BASE64_STANDARD.encode(&picture.bytes))
        .into())
}
