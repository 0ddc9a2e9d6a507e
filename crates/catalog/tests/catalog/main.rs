mod beliefs;
mod bots;
mod corpus;
mod counts;
mod environments;
mod finding;
mod laws;
mod migration;
mod pasting;
mod reading;
mod sheets;
mod writing;

use std::path::Path;

use ruleplay_catalog::{Messages, Opened, Options, find};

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
