//! What tools ask of a level, where these rules have an answer of their own.

use ruleplay_core::{
    Condition, Diagnostic, Event, EventKind, Game, Goal, Guide, Inspect, Move, Puzzle, Rng, Solve,
    Viewer, Watch,
};

use super::level::Level;
use super::state::{Piece, State};
use super::symbol::Rule;
use super::symbol::Word;
use crate::Direction;
use crate::level::NOBODY;
use crate::level::rules_line;

impl Inspect for Level {
    fn position(&self, state: &State) -> serde_json::Value {
        state.rows().iter().map(|row| row.concat()).collect::<Vec<_>>().join("/").into()
    }

    fn describe(&self, state: &State) -> String {
        let rows = state.rows();
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(1);
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:^width$}"));
            cells.collect::<Vec<_>>().join(" ") + "\n"
        };
        rows.iter().map(line).collect::<String>() + &rules_line(&self.rules_in_force(state)) + "\n"
    }
}

impl Watch for Level {
    /// What the last move did.
    type Knowledge = Vec<Event>;

    fn start_watched(&self, chance: &mut Rng) -> (State, Vec<Event>) {
        (self.start(chance), Vec::new())
    }

    fn apply_watched(
        &self,
        state: &mut State,
        events: &mut Vec<Event>,
        mv: Move,
        chance: &mut Rng,
    ) {
        let before = state.clone();
        self.apply(state, mv, chance);
        let text =
            Direction::of(mv).map_or("Waited".to_owned(), |to| format!("Went {}", to.word()));
        *events = vec![Event { kind: EventKind::Choice, text }];
        for (heading, has, lacks) in [("Broken", &before, &*state), ("New rule", &*state, &before)]
        {
            let rules = has.rules().filter(|rule| !lacks.rule_codes().contains(&rule.0));
            events.extend(rules.map(|rule| Event {
                kind: EventKind::Message,
                text: format!("{heading}: {rule}"),
            }));
        }
        let gone = before.on_board().filter(|&(id, _)| !state.pieces[id].has(Piece::ON_BOARD));
        let gone: Vec<_> = gone.map(|(_, thing)| thing.word().name()).collect();
        if !gone.is_empty() {
            events.push(Event {
                kind: EventKind::Move,
                text: format!("Destroyed: {}", gone.join(", ")),
            });
        }
        let has_you = |it: &State| it.on_board().any(|(_, piece)| it.is(piece, Word::YOU));
        if has_you(&before) && !has_you(state) && !state.head.is_won {
            events.push(Event { kind: EventKind::Out, text: NOBODY.to_owned() });
        }
    }

    fn events(&self, events: &Vec<Event>, _viewer: Viewer) -> Vec<Event> {
        events.clone()
    }
}

impl Solve for Level {
    #[inline]
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        self.rules.keyer.pack(state, key);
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
        self.rules.keyer.unpack(key, state);
    }

    fn rules_in_force(&self, state: &State) -> Vec<String> {
        state.rules().map(|rule| rule.to_string()).collect()
    }

    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic> {
        Rule::parse(text).map(Condition::from)
    }

    fn holds(&self, state: &State, condition: Condition) -> bool {
        state.rules().any(|rule| Condition::from(rule) == condition)
    }

    fn rules_out(&self, goal: &Goal) -> Option<String> {
        self.obstacle(goal)
    }

    fn as_guide(&self) -> Option<&dyn Guide<State = State>> {
        Some(self)
    }
}
