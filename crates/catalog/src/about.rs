//! What a game is called and how to play it, from the comment that its file opens with.

use std::path::Path;

use ruleplay_core::{Game, Inspect, Source};
use serde_json::Value;

use crate::{AnyGame, Entrant, Format, Opened};

const LONGEST_ABOUT: usize = 20_000;

const HOW_TO_PLAY_BABA: &str = "The rules lie on the board as words, and you can push them. Three \
    in a line, read rightwards or downwards, make a rule, such as ROCK IS PUSH. You move whatever \
    IS YOU, and win by running into what IS WIN. Everything else blocks the way.";

const HOW_TO_PLAY_KEKE: &str = "The rules lie on the board as words, and you can push them. Three \
    in a line, read rightwards or downwards, make a rule, such as WALL IS STOP. You move whatever \
    IS YOU, and win by stepping onto what IS WIN. Things may share a cell unless a rule forbids it. \
    The space bar waits for a turn.";

const HOW_TO_PLAY_FORMAT_WAR: &str = "Each player has a buffer of bytes, a caret on one of them, \
    and a table of tiny programs. Pick one of your live bytes: the rule for its value runs at your \
    caret, and each instruction costs a step.\n\n+ and - change the byte under your caret, < and > \
    move the caret, ? copies the opponent's byte to yours, ! yours to theirs, and { } repeats.\n\n\
    With the option swap, the decks exchange half their rules at random before play. The log says which.\n\n\
    In Standard a turn is one pick. You lose when you have no steps left, or no live byte. If \
    your pick leaves neither player a live byte, it is you who lose.\n\n\
    In Beginner you pick as often as your steps allow, and then end your turn. You win when your \
    turn starts with all your bytes at 224 or more, and lose with all at 31 or less. After two \
    passes in a row, or at the turn limit, the larger sum of bytes wins, and equal sums draw.";

/// Its texts have `{name}` where an option's value goes.
pub struct About {
    pub title: String,
    pub summary: String,
    pub how_to_play: String,
    pub format: Format,
}

impl About {
    /// `name` and `text` are those of its file.
    pub fn of(name: &str, opened: &Opened, text: &str) -> About {
        let (title, summary, how_to_play, format) = match &opened.game {
            AnyGame::Bgl(game) => {
                let (first, more) = opening_comment(game.source().map_or(text, Source::text), "//");
                let title = game.rules().looks.title.clone();
                let rest =
                    first.strip_prefix(&format!("{title}:")).map(|rest| capitalised(rest.trim()));
                (title, rest.unwrap_or(first), more, Format::Bgl)
            }
            AnyGame::Baba(level) => {
                let (summary, more) =
                    opening_comment(level.source().map_or(text, Source::text), "#");
                let how_to_play =
                    format!("{summary} {more}\n\n{HOW_TO_PLAY_BABA}").trim().to_owned();
                (About::title_of_file(name), summary, how_to_play, Format::Baba)
            }
            AnyGame::Keke(level) => {
                (level.facts().name.clone(), String::new(), HOW_TO_PLAY_KEKE.into(), Format::Keke)
            }
            AnyGame::FormatWar(_) => (
                "Format War".into(),
                String::new(),
                HOW_TO_PLAY_FORMAT_WAR.into(),
                Format::FormatWar,
            ),
        };
        About { title, summary, how_to_play, format }
    }

    pub fn of_deck(deck: &Entrant) -> About {
        let (first, more) = opening_comment(&deck.text, "#");
        let summary = format!("{first} {more}").trim().to_owned();
        About {
            title: deck.name().to_owned(),
            summary,
            how_to_play: HOW_TO_PLAY_FORMAT_WAR.into(),
            format: Format::FormatWar,
        }
    }

    /// `levels/baba-first-steps.baba` is `First steps`.
    pub fn title_of_file(name: &str) -> String {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        capitalised(&stem.strip_prefix("baba-").unwrap_or(&stem).replace(['-', '_'], " "))
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// The first line of the comment that a file opens with, and the rest as paragraphs.
pub(crate) fn opening_comment(text: &str, sign: &str) -> (String, String) {
    let text = &text[..text.floor_char_boundary(LONGEST_ABOUT)];
    let lines = text.trim_start().lines().map_while(|line| line.trim().strip_prefix(sign));
    let mut lines = lines.map(str::trim);
    let (first, rest) = (lines.next().unwrap_or_default(), lines.collect::<Vec<_>>());
    let paragraphs = rest.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    (first.to_owned(), paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n"))
}

/// Puts each option's value in place of its name in braces.
pub fn with_values(text: &str, options: &[(String, Value)]) -> String {
    options.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{name}}}"), &value.to_string())
    })
}
