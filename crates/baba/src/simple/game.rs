//! What tools ask of a level, where these rules have an answer of their own.

use ruleplay_core::{
    Condition, Diagnostic, Event, Game, Goal, Inspect, Move, Puzzle, Rng, Solve, Source, Viewer,
    Watch,
};

use super::cell::Cell;
use super::level::Level;
use super::rules::Rule;
use super::sight::{Knowledge, why_it_ended};
use super::state::State;
use crate::Direction;
use crate::level::rules_line;

impl Inspect for Level {
    fn position(&self, state: &State) -> serde_json::Value {
        state.rows().map(|row| row.map(Cell::symbol).collect::<String>()).collect()
    }

    fn describe(&self, state: &State) -> String {
        let mut lines: Vec<String> = state.rows().map(line).collect();
        lines.push(rules_line(&self.rules_in_force(state)));
        lines.extend(state.ending().map(|ending| why_it_ended(state, ending)));
        lines.join("\n") + "\n"
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.rules.source)
    }
}

impl Watch for Level {
    type Knowledge = Knowledge;

    fn start_watched(&self, chance: &mut Rng) -> (State, Knowledge) {
        (self.start(chance), Knowledge::new(&self.start))
    }

    fn apply_watched(
        &self,
        state: &mut State,
        knowledge: &mut Knowledge,
        mv: Move,
        chance: &mut Rng,
    ) {
        let before = state.clone();
        self.apply(state, mv, chance);
        knowledge.note(&before, Direction::ALL[mv.0 as usize], state);
    }

    fn events(&self, knowledge: &Knowledge, _viewer: Viewer) -> Vec<Event> {
        knowledge.events.clone()
    }
}

impl Solve for Level {
    #[inline]
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        state.pack(key);
    }

    fn state_bytes(&self, state: &State) -> usize {
        size_of::<State>() + state.heap_bytes()
    }

    #[inline]
    fn as_puzzle(&self) -> Option<&dyn Puzzle<State = State>> {
        Some(self)
    }
}

impl Puzzle for Level {
    #[inline]
    fn unpack(&self, key: &[u8], state: &mut State) {
        state.unpack(key);
    }

    fn rules_in_force(&self, state: &State) -> Vec<String> {
        state.rules().map(|rule| rule.to_string()).collect()
    }

    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic> {
        Rule::parse(text).map(Condition::from)
    }

    fn holds(&self, state: &State, condition: Condition) -> bool {
        state.rule_set().contains(condition)
    }

    fn rules_out(&self, goal: &Goal) -> Option<String> {
        self.obstacle(goal)
    }
}

/// Spaces keep a grid in proportion, but a wide one would no longer fit in a terminal.
fn line(row: impl Iterator<Item = Cell>) -> String {
    const WIDEST_SPACED: usize = 40;
    let symbols: String = row.map(Cell::symbol).collect();
    if symbols.len() > WIDEST_SPACED {
        return symbols;
    }
    symbols.chars().flat_map(|symbol| [' ', symbol]).skip(1).collect()
}
