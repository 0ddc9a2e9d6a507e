//! Who sees what: views, events, and guesses at the rest.
//!
//! A watched game runs in the interpreter, whose [`Onlooker`] feeds the [`Knowledge`].

mod encoding;
mod events;
mod guess;
mod identities;
#[cfg(test)]
mod no_cheating;
mod onlooker;
mod pools;
mod secrets;
mod shown;
mod view;

use std::collections::BTreeMap;

use ruleplay_bgl_syntax::ast::Visibility;
use ruleplay_core::{Move, Rng, Seat, SeatSet, Traffic, Viewer};

pub use encoding::Codebook;
pub(crate) use guess::Guesser;
pub use shown::Shown;
pub use view::{CardView, DeckView, Entry, FieldView, Latest, Offered, Target, TokenView, View};

use crate::Rules;
use crate::interpret::Executor;
use crate::ir::BlockId;
use crate::state::State;
use events::{Outcome, Witnessed};
use identities::{CardIds, TokenIds};
use onlooker::Onlooker;
use pools::Pools;
use secrets::Secrets;

/// What each seat has seen of a game.
#[derive(Clone)]
pub struct Knowledge {
    tokens: TokenIds,
    /// By [`Viewer`], in the order of [`viewers`].
    sights: Vec<Sight>,
    secrets: Secrets,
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
    fn only(seat: Option<Seat>) -> Audience {
        Audience::Seats(seat.map_or(SeatSet::default(), SeatSet::only))
    }

    fn and(self, other: Audience) -> Audience {
        match (self, other) {
            (Audience::Seats(a), Audience::Seats(b)) => Audience::Seats(SeatSet(a.0 | b.0)),
            _ => Audience::Everyone,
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
            Visibility::Private => Audience::only(None),
        }
    }
}

impl Knowledge {
    /// Plays the setup from its very first action, which an unwatched game may skip.
    pub(crate) fn start(rules: &Rules, chance: &mut Rng) -> (State, Knowledge) {
        Knowledge::set_up(rules, rules.before_setup().clone(), chance)
    }

    fn set_up(rules: &Rules, mut state: State, chance: &mut Rng) -> (State, Knowledge) {
        let sight = |viewer| Sight {
            pools: Pools::new(rules.world.cards.len()),
            cards: CardIds::new(rules, &state.memory, viewer),
            latest: BTreeMap::new(),
        };
        let mut knowledge = Knowledge {
            tokens: TokenIds::new(rules),
            sights: viewers(rules.world.players).map(sight).collect(),
            secrets: Secrets::default(),
            events: Vec::new(),
            traffic: Traffic::default(),
        };
        run(Onlooker::new(rules, &mut knowledge), &mut state, 0, chance);
        (state, knowledge)
    }

    pub(crate) fn apply(&mut self, rules: &Rules, state: &mut State, mv: Move, chance: &mut Rng) {
        let mut onlooker = Onlooker::new(rules, self);
        let from = onlooker.choose(&mut state.memory, mv);
        run(onlooker, state, from, chance);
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

fn run(mut onlooker: Onlooker, state: &mut State, from: BlockId, chance: &mut Rng) {
    let rules = onlooker.rules;
    let steps = Executor::watched(rules, state, chance, u64::MAX, &mut onlooker).run(from);
    onlooker.finish(&state.memory, steps);
}
