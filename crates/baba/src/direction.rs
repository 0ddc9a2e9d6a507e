//! The four moves, and the ways in which people type them.

use ruleplay_core::{IllegalMove, Move, closest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

const WORDS: [&str; 4] = ["up", "down", "left", "right"];

/// Keyboards put one of these after an arrow, to choose between its text and emoji forms.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

impl Direction {
    /// In the order of their move numbers.
    pub const ALL: [Direction; 4] =
        [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

    /// The move's name.
    pub fn symbol(self) -> &'static str {
        ["^", "V", "<", ">"][self as usize]
    }

    pub fn word(self) -> &'static str {
        WORDS[self as usize]
    }

    /// Reads one move in any of its spellings.
    pub(crate) fn parse(name: &str) -> Result<Direction, IllegalMove> {
        match leading_move(name) {
            Some((direction, length)) if length == name.len() => Ok(direction),
            _ => Err(IllegalMove {
                message: format!(
                    "`{name}` is not a move: write ^ V < >, u d l r, arrows, or up down left right"
                ),
                suggestion: closest(name, WORDS).map(str::to_owned),
            }),
        }
    }
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Move {
        Move(direction as u32)
    }
}

/// Cuts typed moves apart, with or without separators. What is no move becomes a name as well, for
/// [`Direction::parse`] to refuse in its turn.
pub(crate) fn split(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for mut rest in text.split(|c: char| c.is_whitespace() || c == ',') {
        while let Some(first) = rest.chars().next() {
            let is_letter = first.is_alphabetic();
            let run = rest.find(|c: char| c.is_alphabetic() != is_letter).unwrap_or(rest.len());
            let (run, after) = rest.split_at(run);
            // `undo` is one unknown word, and not a step up followed by nonsense.
            let strays = pieces(run).filter(|piece| leading_move(piece).is_none());
            if is_letter && strays.count() > 1 {
                names.push(run);
            } else {
                names.extend(pieces(run));
            }
            rest = after;
        }
    }
    names
}

/// The moves in `text`, and one by one the characters that start none.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = leading_move(text).map_or(first.len_utf8(), |(_, length)| length);
        let piece;
        (piece, text) = text.split_at(length);
        Some(piece)
    })
}

/// The move with which `text` starts, and its length in bytes.
fn leading_move(text: &str) -> Option<(Direction, usize)> {
    let mut chars = text.chars();
    let direction = match chars.next()? {
        '^' | 'u' | 'U' | '↑' | '⬆' => Direction::Up,
        'V' | 'v' | 'd' | 'D' | '↓' | '⬇' => Direction::Down,
        '<' | 'l' | 'L' | '←' | '⬅' => Direction::Left,
        '>' | 'r' | 'R' | '→' | '➡' => Direction::Right,
        _ => return None,
    };
    let word = WORDS[direction as usize];
    if text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)) {
        return Some((direction, word.len()));
    }
    let rest = chars.as_str();
    Some((direction, text.len() - rest.strip_prefix(VARIATION_SELECTORS).unwrap_or(rest).len()))
}
