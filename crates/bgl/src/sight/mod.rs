//! Who sees what: views, events, and guesses at the rest.
//!
//! A watched game runs in the interpreter, whose `Recorder` feeds the [`Knowledge`].

mod deduce;
mod draws;
mod events;
mod flow;
mod guess;
mod identities;
mod labels;
mod monitor;
#[cfg(test)]
mod no_cheating;
mod pools;
mod position;
mod recorder;
mod secrets;
mod shown;
mod tracking;
mod view;

use std::collections::BTreeMap;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::{Exposure, PlaceId, Rules, Slot};
use ruleplay_core::{Coverage, Event, Viewer};

use events::{LogEntry, Logged, Outcome};
use identities::{CardIds, TokenIds};
use monitor::Monitor;
use pools::Pools;
use position::Position;
use secrets::Secrets;

pub(crate) use flow::Flow;
pub(crate) use guess::Guesser;
pub(crate) use recorder::{apply, start};
pub use shown::Shown;
pub use view::{CardView, DeckView, Entry, FieldView, Latest, Offered, Target, TokenView, View};

/// What each seat has seen of a game.
#[derive(Clone)]
pub struct Knowledge {
    tokens: TokenIds,
    /// By [`Viewer`], in the order of [`viewers`].
    sights: Vec<Sight>,
    secrets: Secrets,
    monitor: Option<Box<Monitor>>,
    /// Of the last move.
    events: Vec<LogEntry>,
    pub(crate) coverage: Coverage,
}

/// What one viewer remembers.
#[derive(Clone)]
struct Sight {
    pools: Pools,
    cards: CardIds,
    /// By the place that it went into.
    latest: BTreeMap<Option<PlaceId>, Outcome>,
}

fn viewers(players: usize) -> impl Iterator<Item = Viewer> {
    [Viewer::Referee, Viewer::Spectator].into_iter().chain((0..players).map(Viewer::Seat))
}

impl Knowledge {
    fn new(rules: &Rules, flow: &Flow, memory: &Memory) -> Knowledge {
        let sight = |viewer| Sight {
            pools: Pools::new(rules.world.cards.len(), rules.world.decks.len()),
            cards: CardIds::new(rules, memory, viewer),
            latest: BTreeMap::new(),
        };
        let tokens = TokenIds::new(rules);
        let position = Position { rules, memory, tokens: &tokens };
        Knowledge {
            monitor: flow.needs_labels.then(|| Box::new(Monitor::new(position))),
            tokens,
            sights: viewers(rules.world.players).map(sight).collect(),
            secrets: Secrets::default(),
            events: Vec::new(),
            coverage: Coverage::default(),
        }
    }

    pub(crate) fn events(&self, rules: &Rules, viewer: Viewer) -> Vec<Event> {
        let seen = self.events.iter().filter(|event| event.audience.includes(viewer));
        seen.map(|event| event.to(rules, viewer)).collect()
    }

    fn note_latest(&mut self) {
        let outcomes = self.events.iter().filter_map(|event| match &event.what {
            Logged::Outcome(outcome) => Some(outcome),
            _ => None,
        });
        for outcome in outcomes {
            for (viewer, sight) in viewers(self.sights.len() - 2).zip(&mut self.sights) {
                if outcome.to(viewer) != Ok(Shown::Hidden) {
                    sight.latest.insert(outcome.place, outcome.clone());
                }
            }
        }
    }

    /// Who can follow the card that is held there, if one is.
    fn followers(&self, rules: &Rules, memory: &Memory, slot: Slot) -> Audience {
        let address = || Position { rules, memory, tokens: &self.tokens }.address(slot);
        let reference = self.monitor.as_ref().and_then(|it| it.tracking.reference(address()));
        reference.map_or(Audience::Everyone, |reference| reference.followed_by)
    }

    /// Who sees a declared slot, or was told what it holds.
    pub(crate) fn audience(&self, rules: &Rules, memory: &Memory, slot: Slot) -> Audience {
        let (position, followers) =
            (Position { rules, memory, tokens: &self.tokens }, self.followers(rules, memory, slot));
        match rules.exposure(memory, slot) {
            Exposure::Secret => followers.meet(self.secrets.audience(position, slot)),
            Exposure::Open | Exposure::Working => followers,
        }
    }

    /// The last roll or choice that a viewer saw go into a place.
    pub(crate) fn latest(&self, viewer: Viewer, place: PlaceId) -> Option<Shown> {
        Some(self.sight(viewer).latest.get(&Some(place))?.value.as_ref().ok()?.to(viewer))
    }

    /// The cards that a viewer can tell from all others.
    pub(crate) fn known_cards(&self, viewer: Viewer) -> impl Iterator<Item = usize> {
        self.sight(viewer).pools.singles()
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
