//! The games that are built into the program.

use std::path::Path;

use ruleplay_core::closest;

use crate::{Format, Input, decks, paths};

/// The name and text of each file in `games/`.
const BGL_GAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bgl_games.rs"));

/// The same for `levels/`.
const LEVELS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/levels.rs"));

/// The same for `levels/keke/`, in which each file is a set of one level.
const KEKE_LEVELS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/keke_levels.rs"));

#[derive(Clone, Copy, Debug)]
pub struct Bundled {
    pub name: &'static str,
    pub summary: &'static str,
    pub format: Format,
    pub text: &'static str,
}

/// Its text is the names of its two decks.
const DUEL: Bundled = Bundled {
    name: "format-war",
    summary: "Format War: a duel of tiny programs, between the decks Miser and Staircase.",
    format: Format::FormatWar,
    text: "miser staircase",
};

impl Bundled {
    pub fn is_named_by(&self, typed: &Path) -> bool {
        paths::names(typed, self.name)
    }

    pub fn input(&self) -> Input {
        if self.format != Format::FormatWar {
            return Input::new(self.format, self.name, self.text);
        }
        let deck = |name: &str| decks::bundled(name.as_ref()).expect("the deck is bundled");
        let (first, second) = self.text.split_once(' ').expect("a duel has two decks");
        Input::Duel(Box::new([deck(first), deck(second)]))
    }
}

/// Every bundled game, in the order of `list`.
pub fn bundled() -> Vec<Bundled> {
    let with_summaries =
        |files: &'static [(&str, &str)], format: Format, comment_sign: &'static str| {
            files.iter().map(move |&(name, text)| {
                let comment = text.lines().next().and_then(|line| line.strip_prefix(comment_sign));
                Bundled { name, summary: comment.unwrap_or_default().trim(), format, text }
            })
        };
    let games = with_summaries(BGL_GAMES, Format::Bgl, "//");
    let keke = KEKE_LEVELS.iter().map(|&(name, text)| {
        let idea = text.split_once(r#""idea": ""#).and_then(|(_, rest)| rest.split('"').next());
        Bundled { name, summary: idea.unwrap_or_default(), format: Format::Keke, text }
    });
    games.chain(with_summaries(LEVELS, Format::Baba, "#")).chain(keke).chain([DUEL]).collect()
}

/// The bundled game that `word` may have been meant for: `Othelo`, `connect4` or `morris`.
pub(crate) fn similar(word: &str) -> Option<&'static str> {
    let names = || bundled().into_iter().map(|game| game.name);
    let letters: String = word.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    let has_letters = |name: &&str| letters.len() >= 4 && name.replace('-', "").contains(&letters);
    let exact = names().find(|&name| name == word);
    exact.or_else(|| closest(word, names())).or_else(|| names().find(has_letters))
}
