//! A checked level.

use ruleplay_core::{Diagnostic, Goal, Move, SeatResult};

use super::key::Keyer;
use super::set::Entry;
use super::state::State;
use super::symbol::{Rule, Word};
use crate::Direction;
use crate::level::{Ending, RuleSet};

pub const MAX_SIDE: usize = 128;

/// A level under the Keke rules. It keeps nothing of a stored solution.
pub type Level = crate::level::Level<Keke>;

#[derive(Clone, Debug)]
pub struct Keke {
    pub(super) keyer: Keyer,
    text: String,
}

impl RuleSet for Keke {
    type State = State;

    /// The names are the competition's.
    const MOVES: &[&str] = &["u", "d", "l", "r", "s"];

    #[inline]
    fn play(state: &mut State, mv: Move) {
        state.play(Direction::of(mv));
    }

    /// There is no lost game: with nothing to steer, what moves by itself may yet bring a win.
    #[inline]
    fn ending(state: &State) -> Option<Ending> {
        state.head.is_won.then_some(Ending::ReachedWin)
    }
}

impl Level {
    pub fn new(entry: &Entry) -> Result<Level, Diagnostic> {
        let id = entry.id_text();
        let start = read_board(&entry.ascii).map_err(|error| Diagnostic {
            message: format!("level `{id}`: {}", error.message),
            ..error
        })?;
        let name = entry.name.clone().unwrap_or_else(|| format!("Level {id}"));
        let rules = Keke { keyer: Keyer::new(&start), text: entry.alone() };
        Ok(Level::named(name, start, rules))
    }

    /// A set of this level alone.
    pub fn text(&self) -> &str {
        &self.rules.text
    }

    /// What keeps every line of play from `goal`, as far as counting the words can tell.
    pub(super) fn obstacle(&self, goal: &Goal) -> Option<String> {
        let words = &self.start.pieces[..self.start.head.words.into()];
        let count = |word: Word| words.iter().filter(|it| it.word() == word).count();
        if goal.result != SeatResult::Win {
            return Some("these rules have no way to lose".to_owned());
        } else if let Some(word) =
            [Word::WIN, Word::YOU, Word::IS].into_iter().find(|&it| count(it) == 0)
        {
            return Some(format!(
                "the level has no `{}`, the word {}",
                word.symbol(false),
                word.name()
            ));
        }
        goal.required.iter().find_map(|condition| {
            let rule = Rule(condition.0 as u16);
            let needed = 1 + usize::from(rule.subject() == rule.complement());
            if goal.forbidden.contains(condition) {
                Some(format!("`{rule}` is both required and forbidden"))
            } else {
                let lacks = count(rule.subject()) < needed || count(rule.complement()) == 0;
                lacks.then(|| format!("the level lacks the words for `{rule}`"))
            }
        })
    }
}

fn read_board(ascii: &str) -> Result<State, Diagnostic> {
    let error = |message: String| Diagnostic::error(None, message);
    let rows = || ascii.trim_matches(['\r', '\n']).lines().map(str::chars);
    let (width, height) = (rows().next().map_or(0, Iterator::count), rows().count());
    if width.max(height) > MAX_SIDE || width.min(height) < 3 {
        return Err(error(format!(
            "it is {width} by {height}, and a side may be from 3 to {MAX_SIDE}"
        )));
    }
    let mut cells = Vec::new();
    for (y, row) in (1..).zip(rows()) {
        let length = row.clone().count();
        if length != width {
            return Err(error(format!("row {y} has {length} cells, but the first has {width}")));
        }
        for (x, symbol) in (1..).zip(row) {
            let at = || format!("row {y}, column {x}");
            cells.push(match symbol {
                '_' => Err(()),
                '.' | ' ' => Ok(None),
                _ if symbol.is_whitespace() => {
                    let message = format!("{} is U+{:04X}, which only looks like a space", at(), u32::from(symbol));
                    return Err(error(message).hint("an empty cell is `.`"));
                }
                _ => Ok(Some(Word::of_symbol(symbol).ok_or_else(|| {
                    error(format!("{} is `{symbol}`, which stands for nothing", at()))
                        .hint("things are `bsfoalrwkgv`, their nouns the same in capitals, and other words the digits")
                })?)),
            });
        }
    }
    let mut ring = (0..cells.len()).filter(|cell| {
        [0, width - 1].contains(&(cell % width)) || [0, height - 1].contains(&(cell / width))
    });
    if ring.all(|cell| cells[cell].is_err()) {
        return Ok(State::new(width, &cells));
    }
    // The edge is a border too. With one laid round the board, no step needs a check of bounds.
    let mut framed = vec![Err(()); (width + 2) * (height + 2)];
    for (to, row) in framed.chunks_mut(width + 2).skip(1).zip(cells.chunks(width)) {
        to[1..=width].copy_from_slice(row);
    }
    let mut state = State::new(width + 2, &framed);
    state.head.margin = 1;
    Ok(state)
}
