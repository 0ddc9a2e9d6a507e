//! Format War, as the game on which seats and contests are tested.

use std::path::Path;

use ruleplay_core::Source;
use ruleplay_format_war::{Deck, Duel, Settings, read_deck};
use ruleplay_lab::contest::Contest;
use ruleplay_search::seats::{Bot, Lineup};

pub const STANDARD: [&str; 5] = ["camper", "courier", "miser", "staircase", "trojan"];
pub const BEGINNER: [&str; 5] = ["ladder", "leech", "printer", "sprinter", "vandal"];

pub fn deck(text: &str) -> Deck {
    read_deck(&Source::new("deck.fw", text), &Settings::default()).deck.unwrap()
}

pub fn bundled(name: &str) -> Deck {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/format-war");
    deck(&std::fs::read_to_string(folder.join(format!("{name}.fw"))).unwrap())
}

/// A Standard deck whose only pick costs `cost` steps and changes no byte. The cheaper one wins.
pub fn walker(cost: usize) -> Deck {
    deck(&walker_text(cost))
}

pub fn walker_text(cost: usize) -> String {
    format!("edition: standard\n1: {}\n", ">".repeat(cost))
}

pub fn duel(decks: [&Deck; 2], set: &[(&str, &str)]) -> Duel {
    Duel::between(decks, &Settings::from_pairs(set.iter().copied()).unwrap()).unwrap()
}

pub fn without_swap(decks: [&Deck; 2]) -> Duel {
    duel(decks, &[("swap", "false")])
}

pub fn contest(rounds: usize, bot: Bot, threads: usize) -> Contest {
    let lineup = Lineup::new(&without_swap([&walker(1); 2]), &[bot.clone(), bot]).unwrap();
    Contest { first_round: 0, rounds, seed: 7, lineup, threads }
}
