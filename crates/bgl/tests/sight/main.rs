//! Who sees what.

mod events;
mod guesses;
mod views;
mod warnings;

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_core::{Game, Session, Source, Viewer};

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

fn played<'a>(game: &'a BglGame, moves: &str) -> Session<&'a BglGame> {
    let mut session = Session::new(game, 1);
    for name in game.split_moves(moves) {
        session.play(game.parse_move(session.state(), name).unwrap());
    }
    session
}
