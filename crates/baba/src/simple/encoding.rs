//! A level as numbers: a plane for each kind of thing, and the rules in force.

use ruleplay_core::{Encode, Feature, Seat, Section, Spaces};

use super::cell::{Cell, KINDS};
use super::level::Level;
use super::rules::Rule;
use super::sight::Knowledge;
use super::state::State;
use crate::Direction;

impl Encode for Level {
    /// The number of cells.
    type Codebook = usize;

    fn codebook(&self) -> (Spaces, usize) {
        let kind = |cell: Cell| match cell.noun() {
            Some(noun) => Feature::flag(noun.word().unwrap_or_default()),
            None => Feature::flag(format!("word {}", cell.word().unwrap_or_default())),
        };
        let height = self.start.rows().count();
        let width = self.start.rows().next().map_or(0, Iterator::count);
        let kinds = (0..KINDS as u16).map(Cell).map(kind).collect();
        let rules = Rule::all().map(|rule| Feature::flag(rule.to_string())).collect();
        let sections = vec![
            Section::new("board", kinds, [height, width].map(Section::numbered).into()),
            Section::new("rules", rules, Vec::new()),
        ];
        let actions = Direction::ALL.map(|to| to.symbol().to_owned()).into();
        (Spaces { actions, spare_actions: 0, sections }, height * width)
    }

    fn observe(
        &self,
        &cells: &usize,
        (state, _): (&State, Option<&Knowledge>),
        _seat: Seat,
        numbers: &mut [f32],
    ) {
        let (board, rules) = numbers.split_at_mut(KINDS * cells);
        for (at, cell) in state.rows().flatten().enumerate().filter(|it| it.1 != Cell::EMPTY) {
            board[cell.index() * cells + at] = 1.0;
        }
        for (number, rule) in rules.iter_mut().zip(Rule::all()) {
            *number = state.rule_set().contains(rule).into();
        }
    }
}
