//! Who sees what.

mod draws;
mod events;
mod guesses;
mod messages;
mod onlookers;
mod views;
mod warnings;

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_core::{EventKind, Match, Notation, Rng, Source, Status, Viewer, random_move};

const FIRST: Viewer = Viewer::Seat(0);
const SECOND: Viewer = Viewer::Seat(1);

/// Two players with hands, and five cards that are listed from the bottom up.
const CARDS: &str = "GAME Test PLAYERS 2 { SECRET bid = 0  PROTECTED DECK hand }
  CARD C { n = EACH 1 TO 5 }  PRIVATE DECK stock { C }  PUBLIC DECK pile ";

const WAIT: &str = r#" CHOOSE { "Wait" { } } "#;

fn game(text: &str) -> BglGame {
    let compiled = compile(Source::new("test.bgl", text), &Settings::default());
    BglGame::interpreted(compiled.rules.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics)))
}

/// The cards' game with these actions, and then a decision that changes nothing.
fn cards(actions: &str) -> BglGame {
    game(&format!("{CARDS} RULES {{ {actions} {WAIT} END GAME }}"))
}

fn played<'a>(game: &'a BglGame, moves: &str) -> Match<&'a BglGame> {
    let mut play = Match::new(game, 1);
    play.apply_named(game.split_moves(moves)).unwrap();
    play
}

fn log(game: &BglGame, moves: &str, viewer: Viewer) -> Vec<String> {
    let events = played(game, moves).events(viewer).into_iter();
    events.filter(|event| event.kind != EventKind::Turn).map(|event| event.text).collect()
}

/// Visits so many random games after each move.
fn each_move(game: &BglGame, games: u64, mut visit: impl FnMut(&Match<&BglGame>)) {
    for seed in 0..games {
        let (mut play, mut choices) = (Match::new(game, seed), Rng::choices(seed));
        while let Status::Playing(_) = play.status() {
            play.apply(random_move(game, play.state(), &mut choices, &mut Vec::new()));
            visit(&play);
        }
    }
}
