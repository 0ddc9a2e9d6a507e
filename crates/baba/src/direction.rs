//! The four directions, and the ways in which people type them.

use ruleplay_core::scene::{Arrow, Button};
use ruleplay_core::{IllegalMove, Move, closest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

pub(crate) const SYMBOLS: [&str; 4] = ["^", "V", "<", ">"];
const WORDS: [&str; 4] = ["up", "down", "left", "right"];

pub(crate) const WAIT: &str = "wait";

/// Keyboards put one of these after an arrow, to choose between its text and emoji forms.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

impl Direction {
    /// In the order of their move numbers.
    pub const ALL: [Direction; 4] =
        [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

    /// `None` is a wait.
    #[inline]
    pub(crate) fn of(mv: Move) -> Option<Direction> {
        Direction::ALL.get(mv.0 as usize).copied()
    }

    /// The move's name.
    pub fn symbol(self) -> &'static str {
        SYMBOLS[self as usize]
    }

    pub fn word(self) -> &'static str {
        WORDS[self as usize]
    }

    pub(crate) fn arrow(self) -> &'static str {
        ["↑", "↓", "←", "→"][self as usize]
    }

    pub(crate) fn opposite(self) -> Direction {
        Direction::ALL[self as usize ^ 1]
    }

    /// The button that plays the move of this name.
    pub(crate) fn button(self, name: &str) -> Button {
        let arrow = [Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right][self as usize];
        Button {
            arrow: Some(arrow),
            ..Button::new(&format!("{} {}", self.arrow(), self.word()), name)
        }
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

/// [`Direction::parse`], where a player may also wait.
pub(crate) fn parse_or_wait(name: &str) -> Result<Move, IllegalMove> {
    if leading_wait(name) == Some(name.len()) {
        return Ok(Move(Direction::ALL.len() as u32));
    }
    Direction::parse(name).map(Move::from).map_err(|illegal| IllegalMove {
        message: format!("{}; or s or wait", illegal.message),
        suggestion: illegal.suggestion.or(closest(name, [WAIT]).map(str::to_owned)),
    })
}

/// Cuts typed moves apart, with or without separators. What is no move becomes a name as well, for
/// [`Direction::parse`] to refuse in its turn.
pub(crate) fn split(text: &str, may_wait: bool) -> Vec<&str> {
    let length_of_move = |text: &str| {
        leading_move(text).map(|(_, length)| length).or(leading_wait(text).filter(|_| may_wait))
    };
    let mut names = Vec::new();
    for mut rest in text.split(|c: char| c.is_whitespace() || c == ',') {
        while let Some(first) = rest.chars().next() {
            let is_letter = first.is_alphabetic();
            let run = rest.find(|c: char| c.is_alphabetic() != is_letter).unwrap_or(rest.len());
            let (run, after) = rest.split_at(run);
            // `undo` is one unknown word, and not a step up followed by nonsense.
            let strays =
                pieces(run, length_of_move).filter(|piece| length_of_move(piece).is_none());
            if is_letter && strays.count() > 1 {
                names.push(run);
            } else {
                names.extend(pieces(run, length_of_move));
            }
            rest = after;
        }
    }
    names
}

/// The moves in `text`, and one by one the characters that start none.
fn pieces(
    mut text: &str,
    length_of_move: impl Fn(&str) -> Option<usize>,
) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = length_of_move(text).unwrap_or(first.len_utf8());
        let piece;
        (piece, text) = text.split_at(length);
        Some(piece)
    })
}

fn leading_wait(text: &str) -> Option<usize> {
    let is_start =
        |word: &&str| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    [WAIT, "s"].into_iter().find(is_start).map(str::len)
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
