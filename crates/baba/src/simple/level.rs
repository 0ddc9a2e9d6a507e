//! A checked level, and what can be said of it without playing.

use std::path::Path;

use ruleplay_core::{Diagnostic, Goal, Move, SeatResult, Source, Span};

use super::cell::Cell;
use super::grid::{self, Grid};
use super::rules::Rule;
use super::state::State;
use crate::direction::{Direction, SYMBOLS};
use crate::level::{Ending, RuleSet};

/// A level under the `simple` rules.
pub type Level = crate::level::Level<Simple>;

#[derive(Clone, Debug)]
pub struct Simple {
    pub(super) source: Source,
}

impl RuleSet for Simple {
    type State = State;

    const MOVES: &[&str] = &SYMBOLS;

    #[inline]
    fn play(state: &mut State, mv: Move) {
        state.play(Direction::ALL[mv.0 as usize]);
    }

    #[inline]
    fn ending(state: &State) -> Option<Ending> {
        state.ending()
    }
}

impl Level {
    /// Reads a `.baba` text. There is a level unless one of the diagnostics is an error.
    pub fn read(source: &Source) -> (Option<Level>, Vec<Diagnostic>) {
        let mut found = Vec::new();
        let level = grid::read(source.text(), &mut found).map(|grid| {
            let stem = Path::new(source.name()).file_stem().unwrap_or_default();
            let (name, source) = (stem.to_string_lossy().into_owned(), source.clone());
            let level = Level::named(name, State::new(&grid), Simple { source });
            found.extend(level.warning(&grid));
            level
        });
        (level, found)
    }

    /// Says so if the level cannot be played, or plainly cannot be won.
    fn warning(&self, grid: &Grid) -> Option<Diagnostic> {
        let first = |wanted: Cell| {
            let found = grid.cells.iter().find(|&&(cell, _)| cell == wanted);
            found.map(|&(_, span)| span)
        };
        let at = |wanted: Cell| -> Span { first(wanted).unwrap_or(grid.cells[0].1) };
        match self.start.ending() {
            Some(Ending::NothingIsYou) => {
                let hint = match self.start.rules().find(|rule| rule.complement == Cell::YOU) {
                    Some(rule) => format!("`{rule}` stands, but {}", why_none(rule.noun, grid)),
                    None => "a rule such as `b i y` (baba is you) reads left to right or top to \
                             bottom"
                        .to_owned(),
                };
                let message = "nothing is you, so the level is lost before the first move";
                Some(Diagnostic::warning(at(Cell::YOU), message).hint(hint))
            }
            Some(_) => {
                let message = "an entity is you and win, so the level is won before the first move";
                Some(Diagnostic::warning(at(Cell::WIN), message))
            }
            None => self.obstacle(&Goal::any(SeatResult::Win)).map(|obstacle| {
                Diagnostic::warning(at(Cell::WIN), format!("no moves can win: {obstacle}"))
            }),
        }
    }

    /// What keeps every line of play from `goal`, as far as counting the words can tell.
    pub(super) fn obstacle(&self, goal: &Goal) -> Option<String> {
        let is_forbidden = |rule: Rule| goal.forbidden.contains(&rule.into());
        for rule in Rule::all().filter(|&rule| goal.required.contains(&rule.into())) {
            if is_forbidden(rule) {
                return Some(format!("`{rule}` is both required and forbidden"));
            }
            if !self.can_spell(rule) {
                return Some(format!("the level lacks the words for `{rule}`"));
            }
        }
        if goal.result != SeatResult::Win {
            return None;
        }
        if self.start.count(Cell::WIN) == 0 {
            return Some("the level has no `n`, the word win".to_owned());
        }
        let winning = || Rule::all().filter(|rule| rule.complement == Cell::WIN);
        let all_forbidden = winning().filter(|&rule| self.can_spell(rule)).all(is_forbidden);
        all_forbidden.then(|| "the level's words spell no rule by which to win".to_owned())
    }

    fn can_spell(&self, rule: Rule) -> bool {
        let cells = rule.cells();
        let needed = |word: Cell| cells.iter().filter(|&&cell| cell == word).count();
        cells.iter().all(|&word| self.start.count(word) >= needed(word))
    }
}

/// Why no entity answers to `noun` once the level has settled.
fn why_none(noun: Cell, grid: &Grid) -> String {
    let symbol = noun.symbol().to_ascii_uppercase();
    if grid.cells.iter().any(|(cell, _)| cell.noun() == Some(noun)) {
        format!("a swap turns every `{symbol}` into something else")
    } else {
        format!("the grid has no `{symbol}`")
    }
}
