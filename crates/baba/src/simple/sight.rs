//! What someone who watches a level keeps track of: which thing is which, and what the last move did.

use ruleplay_core::{Event, EventKind};

use super::cell::{Cell, Kinds};
use super::state::State;
use crate::{Direction, Ending};

#[derive(Clone, Debug)]
pub struct Knowledge {
    /// By cell, in reading order: the cell in which the thing there started.
    pub(super) origins: Vec<u16>,
    pub(super) events: Vec<Event>,
}

impl Knowledge {
    pub(super) fn new(start: &State) -> Knowledge {
        Knowledge {
            origins: (0..).zip(start.rows().flatten()).map(|(at, _)| at).collect(),
            events: Vec::new(),
        }
    }

    pub(super) fn note(&mut self, before: &State, direction: Direction, after: &State) {
        let [from, to] = [before, after].map(|state| things_along(state, direction));
        let mut origins = vec![0; self.origins.len()];
        from.iter().zip(&to).for_each(|(&from, &to)| origins[to] = self.origins[from]);
        self.origins = origins;

        let verb = if from == to && after.ending().is_none() { "Blocked going" } else { "Moved" };
        let step = Event { kind: EventKind::Choice, text: format!("{verb} {}", direction.word()) };
        let news = |heading: &str, state: &State, other: &State| -> Vec<_> {
            let rules = state.rules().filter(|&rule| !other.rule_set().contains(rule));
            let tell =
                |rule| Event { kind: EventKind::Message, text: format!("{heading}: {rule}") };
            rules.map(tell).collect()
        };
        self.events =
            [vec![step], news("Broken", before, after), news("New rule", after, before)].concat();
        let why = after.ending().map(|ending| why_it_ended(after, ending));
        self.events.extend(why.map(|text| Event { kind: EventKind::Out, text }));
    }
}

/// The cells that hold a thing, line by line. Things never leave their line or pass each other, so
/// a move in this direction keeps them in this order.
fn things_along(state: &State, direction: Direction) -> Vec<usize> {
    let width = state.rows().next().map_or(1, Iterator::count);
    let cells = state.rows().flatten().enumerate();
    let mut things: Vec<_> =
        cells.filter(|&(_, cell)| cell != Cell::EMPTY).map(|(at, _)| at).collect();
    if matches!(direction, Direction::Up | Direction::Down) {
        things.sort_by_key(|at| at % width);
    }
    things
}

pub(super) fn why_it_ended(state: &State, ending: Ending) -> String {
    let (verdict, why) =
        (if ending == Ending::NothingIsYou { "Lost" } else { "Won" }, explanation(state, ending));
    format!("{verdict}: {}{}.", why[..1].to_lowercase(), &why[1..])
}

pub(super) fn explanation(state: &State, ending: Ending) -> String {
    let (you, win) = (state.entities_that_are(Cell::YOU), state.entities_that_are(Cell::WIN));
    let names = |kinds: Kinds| {
        kinds.iter().filter_map(|kind| kind.noun()?.word()).collect::<Vec<_>>().join(" or ")
    };
    match ending {
        Ending::ReachedWin => format!("A {} ran into a {}", names(you), names(win)),
        Ending::YouIsWin => format!("A {} is both you and win", names(you & win)),
        Ending::NothingIsYou => "Nothing on the grid is you".to_owned(),
    }
}
