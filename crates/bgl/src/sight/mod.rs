//! Who sees what: views, events, and guesses at the rest.
//!
//! A watched game runs in the interpreter, whose [`Onlooker`] feeds the [`Knowledge`].

mod deduce;
mod draws;
mod encoding;
mod events;
mod flow;
mod guess;
mod identities;
mod labels;
mod monitor;
#[cfg(test)]
mod no_cheating;
mod onlooker;
mod pools;
mod secrets;
mod shown;
mod tracking;
mod view;

use std::collections::BTreeMap;

use ruleplay_bgl_syntax::ast::Visibility;
use ruleplay_core::{Move, Rng, Seat, SeatSet, Traffic, Viewer};

pub use encoding::Codebook;
pub(crate) use flow::Flow;
pub(crate) use guess::Guesser;
pub use shown::Shown;
pub use view::{CardView, DeckView, Entry, FieldView, Latest, Offered, Target, TokenView, View};

use crate::Rules;
use crate::interpret::{Executor, Slot};
use crate::state::{Memory, State};
use events::{Outcome, Witnessed};
use identities::{CardIds, TokenIds};
use monitor::Monitor;
use onlooker::Onlooker;
use pools::Pools;
use secrets::{Secrets, Table};

/// What each seat has seen of a game.
#[derive(Clone)]
pub struct Knowledge {
    tokens: TokenIds,
    /// By [`Viewer`], in the order of [`viewers`].
    sights: Vec<Sight>,
    secrets: Secrets,
    monitor: Option<Box<Monitor>>,
    /// Of the last move.
    events: Vec<Witnessed>,
    pub(crate) traffic: Traffic,
}

/// What one viewer remembers.
#[derive(Clone)]
struct Sight {
    pools: Pools,
    cards: CardIds,
    latest: BTreeMap<events::Topic, Outcome>,
}

/// Who sees something, besides the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    Everyone,
    Seats(SeatSet),
}

impl Audience {
    const NOBODY: Audience = Audience::Seats(SeatSet(0));

    fn only(seat: Option<Seat>) -> Audience {
        Audience::Seats(seat.map_or(SeatSet::default(), SeatSet::only))
    }

    fn and(self, other: Audience) -> Audience {
        match (self, other) {
            (Audience::Seats(a), Audience::Seats(b)) => Audience::Seats(SeatSet(a.0 | b.0)),
            _ => Audience::Everyone,
        }
    }

    /// Those who are in both.
    fn meet(self, other: Audience) -> Audience {
        match (self, other) {
            (Audience::Seats(a), Audience::Seats(b)) => Audience::Seats(SeatSet(a.0 & b.0)),
            (Audience::Everyone, only) | (only, Audience::Everyone) => only,
        }
    }

    pub fn includes(self, viewer: Viewer) -> bool {
        match (self, viewer) {
            (Audience::Everyone, _) | (_, Viewer::Referee) => true,
            (Audience::Seats(seats), Viewer::Seat(seat)) => seats.contains(seat),
            (Audience::Seats(_), Viewer::Spectator) => false,
        }
    }
}

fn viewers(players: usize) -> impl Iterator<Item = Viewer> {
    [Viewer::Referee, Viewer::Spectator].into_iter().chain((0..players).map(Viewer::Seat))
}

impl Rules {
    /// Who sees the faces of a deck's cards.
    pub(crate) fn audience_of_deck(&self, deck: usize) -> Audience {
        let deck = &self.world.decks[deck];
        match deck.visibility {
            Visibility::Public => Audience::Everyone,
            Visibility::Protected => Audience::only(deck.owner),
            Visibility::Private => Audience::NOBODY,
        }
    }
}

impl Knowledge {
    /// Plays the setup from its very first action, which an unwatched game may skip.
    pub(crate) fn start(rules: &Rules, chance: &mut Rng) -> (State, Knowledge) {
        Knowledge::set_up(rules, rules.before_setup().clone(), chance)
    }

    fn set_up(rules: &Rules, mut state: State, chance: &mut Rng) -> (State, Knowledge) {
        state.make_room(rules);
        let sight = |viewer| Sight {
            pools: Pools::new(rules.world.cards.len(), rules.world.decks.len()),
            cards: CardIds::new(rules, &state.memory, viewer),
            latest: BTreeMap::new(),
        };
        let tokens = TokenIds::new(rules);
        let table = Table { rules, memory: &state.memory, tokens: &tokens };
        let mut knowledge = Knowledge {
            monitor: rules.flow().needs_labels.then(|| Box::new(Monitor::new(table))),
            tokens,
            sights: viewers(rules.world.players).map(sight).collect(),
            secrets: Secrets::default(),
            events: Vec::new(),
            traffic: Traffic::default(),
        };
        knowledge.run(rules, &mut state, None, chance);
        (state, knowledge)
    }

    pub(crate) fn apply(&mut self, rules: &Rules, state: &mut State, mv: Move, chance: &mut Rng) {
        self.run(rules, state, Some(mv), chance);
    }

    /// Plays a move, or else the setup.
    fn run(&mut self, rules: &Rules, state: &mut State, mv: Option<Move>, chance: &mut Rng) {
        let before = rules.flow().hides_draws().then(|| state.clone());
        let mut onlooker = Onlooker::new(rules, self);
        let from = mv.map_or(0, |mv| onlooker.choose(&mut state.memory, mv));
        let steps = Executor::watched(rules, state, chance, u64::MAX, &mut onlooker).run(from);
        onlooker.finish(before.as_ref(), &state.memory, steps);
    }

    /// Who can follow the card that is held there, if one is.
    fn followers(&self, rules: &Rules, memory: &Memory, slot: Slot) -> Audience {
        let address = || Table { rules, memory, tokens: &self.tokens }.address(slot);
        let reference = self.monitor.as_ref().and_then(|it| it.tracking.reference(address()));
        reference.map_or(Audience::Everyone, |reference| reference.followed_by)
    }

    fn sight(&self, viewer: Viewer) -> &Sight {
        match viewer {
            Viewer::Referee => &self.sights[0],
            Viewer::Spectator => &self.sights[1],
            Viewer::Seat(seat) => &self.sights[2 + seat],
        }
    }

    fn each_sight(&mut self) -> impl Iterator<Item = (Viewer, &mut Sight)> {
        viewers(self.sights.len() - 2).zip(&mut self.sights)
    }
}
