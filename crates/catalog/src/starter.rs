//! Small working files to start from. Their texts are in `starters/`.

use ruleplay_core::printable;

use crate::naming::capitalised;
use crate::sheet::Proposal;

/// Attributes that are likely to say how strong a card is, the likeliest first.
const STRENGTHS: [&str; 7] = ["strength", "power", "attack", "rank", "value", "points", "damage"];

pub fn board_game(title: &str) -> String {
    game(include_str!("../starters/board.bgl"), title)
}

pub fn card_game(title: &str, cards: &Proposal) -> String {
    let strength = match strength(cards) {
        Some(attribute) => format!("strength = card.{attribute}"),
        None => "ROLL 1 TO 6 AS strength  // the cards have no number to compare".to_owned(),
    };
    // The user's text goes in last, so that none of it is taken for a gap.
    let (head, rules) = include_str!("../starters/cards.bgl").split_once("CARDS").expect("a gap");
    game(head, title) + &cards.declarations + &rules.replace("STRENGTH", &strength)
}

pub fn level(title: &str) -> String {
    include_str!("../starters/level.baba").replace("TITLE", &one_line(title))
}

pub fn deck(title: &str) -> String {
    // A `#` would start a comment.
    include_str!("../starters/deck.fw").replace("TITLE", &one_line(&title.replace('#', " ")))
}

fn game(text: &str, title: &str) -> String {
    let name = capitalised(title).unwrap_or_else(|| "MyGame".to_owned());
    let (head, rest) = text.split_once("GAME Name").expect("a gap");
    format!("{}GAME {name}{rest}", head.replace("TITLE", &one_line(title)))
}

fn one_line(title: &str) -> String {
    let line = printable(&title.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
    if line.is_empty() { "Untitled".to_owned() } else { line }
}

fn strength(cards: &Proposal) -> Option<&String> {
    let rank = |name: &&String| STRENGTHS.iter().position(|it| name.to_lowercase().contains(it));
    cards.figures.iter().min_by_key(|name| rank(name).unwrap_or(usize::MAX))
}
