mod beliefs;
mod bots;
mod corpus;
mod counts;
mod environments;
mod equilibria;
mod features;
mod finding;
mod laws;
mod leaving;
mod migration;
mod pasting;
mod reading;
mod sheets;
mod skill;
mod workbooks;
mod writing;

use std::path::Path;

use ruleplay_catalog::{AnyGame, Format, Input, Messages, Opened, Options, find};

/// Opens a game that must have no errors.
fn open(game: impl AsRef<Path>, options: &Options) -> Opened {
    let mut messages = Messages::default();
    let input = find(game.as_ref(), &mut messages);
    let opened = input.and_then(|input| input.open(options, &mut messages));
    opened.unwrap_or_else(|| panic!("{}", said(&messages)))
}

fn said(messages: &Messages) -> String {
    messages.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

fn named(name: &str) -> AnyGame {
    open(name, &Options::default()).game
}

fn written(text: &str) -> AnyGame {
    let mut messages = Messages::default();
    let opened = Input::new(Format::Bgl, "test.bgl", text).open(&Options::default(), &mut messages);
    opened.unwrap_or_else(|| panic!("{}", said(&messages))).game
}
