//! What happened in a move, and the sentence that each viewer gets of it.

use ruleplay_core::{Event, EventKind, Seat, Viewer};

use super::shown::Veiled;
use super::{Audience, Knowledge, Shown};
use crate::Rules;
use crate::ir::{ColumnId, VariableId};

#[derive(Clone, Debug)]
pub(super) struct Witnessed {
    pub audience: Audience,
    pub what: Happening,
}

#[derive(Clone, Debug)]
pub(super) enum Happening {
    Outcome(Outcome),
    TimedOut(Seat),
    Spawned {
        owner: Seat,
        kind: usize,
        field: usize,
    },
    Destroyed {
        kind: usize,
        field: usize,
    },
    TokenMoved {
        kind: usize,
        from: usize,
        to: usize,
    },
    CardsMoved {
        cards: Vec<Veiled>,
        from: usize,
        to: usize,
    },
    Shuffled(usize),
    Said(Vec<Result<Veiled, String>>),
    /// `place` counts from the top, from 1, and is left out for a whole deck.
    RevealedCards {
        deck: usize,
        place: Option<usize>,
        faces: Vec<usize>,
    },
    RevealedSecrets {
        holder: Shown,
        secrets: Vec<(ColumnId, Veiled)>,
    },
    Out {
        seat: Seat,
        won: bool,
    },
    Turn(Seat),
}

/// A roll or a choice.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    pub seat: Seat,
    pub is_roll: bool,
    /// `Err` is a `CHOOSE` string.
    pub value: Result<Veiled, String>,
    /// Who is told more than that there was one.
    pub audience: Audience,
    pub topic: Topic,
}

impl Outcome {
    pub fn to(&self, viewer: Viewer) -> Result<Shown, &str> {
        match &self.value {
            _ if !self.audience.includes(viewer) => Ok(Shown::Hidden),
            Ok(value) => Ok(value.to(viewer)),
            Err(label) => Err(label),
        }
    }
}

/// Where a roll or a choice was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Variable(VariableId),
    Column(ColumnId),
    /// A `CHOOSE` string, or a target that is built in.
    Nowhere,
}

impl Knowledge {
    pub(crate) fn events(&self, rules: &Rules, viewer: Viewer) -> Vec<Event> {
        let seen = self.events.iter().filter(|event| event.audience.includes(viewer));
        seen.map(|event| Teller { rules, viewer }.tell(event)).collect()
    }

    pub(super) fn note_latest(&mut self) {
        let outcomes = self.events.iter().filter_map(|event| match &event.what {
            Happening::Outcome(outcome) => Some(outcome),
            _ => None,
        });
        for outcome in outcomes {
            for (viewer, sight) in super::viewers(self.sights.len() - 2).zip(&mut self.sights) {
                if outcome.to(viewer) != Ok(Shown::Hidden) {
                    sight.latest.insert(outcome.topic, outcome.clone());
                }
            }
        }
    }
}

pub(super) fn message(rules: &Rules, parts: &[Result<Veiled, String>], viewer: Viewer) -> String {
    let text = |part: &Result<Veiled, String>| match part {
        Ok(value) => value.to(viewer).text(rules),
        Err(text) => text.clone(),
    };
    parts.iter().map(text).collect()
}

struct Teller<'a> {
    rules: &'a Rules,
    viewer: Viewer,
}

impl Teller<'_> {
    fn tell(&self, event: &Witnessed) -> Event {
        let (rules, world) = (self.rules, &self.rules.world);
        let player = |seat: &Seat| Shown::Player(*seat).text(rules);
        let deck_name = |deck: &usize| Shown::Deck(*deck).text(rules);
        let token = |kind: &usize| &world.token_kinds[*kind].name;
        let field_name = |field: &usize| world.field_name(*field);
        let shown_to = || match event.audience {
            Audience::Everyone => "Shown to all".to_owned(),
            Audience::Seats(seats) => {
                format!("Shown to {}", seats.iter().map(|it| player(&it)).collect::<String>())
            }
        };
        let (kind, text) = match &event.what {
            Happening::Outcome(outcome) => return self.outcome(outcome),
            Happening::TimedOut(seat) => {
                (EventKind::Choice, format!("{} ran out of time", player(seat)))
            }
            Happening::Spawned { owner, kind, field } => {
                let (owner, field) = (player(owner), field_name(field));
                (EventKind::Move, format!("{owner}'s {} came to {field}", token(kind)))
            }
            Happening::Destroyed { kind, field } => {
                (EventKind::Move, format!("The {} left {}", token(kind), field_name(field)))
            }
            Happening::TokenMoved { kind, from, to } => {
                let (from, to) = (field_name(from), field_name(to));
                (EventKind::Move, format!("The {} went from {from} to {to}", token(kind)))
            }
            Happening::CardsMoved { cards, from, to } => {
                let (cards, from, to) = (self.cards(cards), deck_name(from), deck_name(to));
                (EventKind::Move, format!("{cards} went from {from} to {to}"))
            }
            Happening::Shuffled(deck) => {
                (EventKind::Shuffle, format!("Shuffled: {}", deck_name(deck)))
            }
            Happening::Said(parts) => (EventKind::Message, message(rules, parts, self.viewer)),
            Happening::RevealedCards { deck, place, faces } => {
                let names: Vec<_> = faces.iter().map(|&face| rules.card_title(face)).collect();
                let (deck, names) = (deck_name(deck), names.join(", "));
                let fact = match place {
                    Some(place) => format!("card {place} of {deck} is {names}"),
                    None if faces.is_empty() => format!("{deck} is empty"),
                    None => format!("{deck} holds {names}"),
                };
                (EventKind::Reveal, format!("{}: {fact}", shown_to()))
            }
            Happening::RevealedSecrets { holder, secrets } => {
                let secrets = secrets.iter().map(|(column, value)| {
                    let name = rules.program.columns[*column].name.as_deref().unwrap_or_default();
                    format!("{name} = {}", value.to(self.viewer).text(rules))
                });
                let secrets = secrets.collect::<Vec<_>>().join(", ");
                (EventKind::Reveal, format!("{}: {} has {secrets}", shown_to(), holder.text(rules)))
            }
            Happening::Out { seat, won } => {
                (EventKind::Out, format!("{} {}", player(seat), if *won { "won" } else { "lost" }))
            }
            Happening::Turn(seat) => (EventKind::Turn, format!("{} is to choose", player(seat))),
        };
        Event { kind, text }
    }

    fn outcome(&self, outcome: &Outcome) -> Event {
        let (kind, verb) = match outcome.is_roll {
            true => (EventKind::Roll, "rolled"),
            false => (EventKind::Choice, "chose"),
        };
        let what = match outcome.to(self.viewer) {
            Err(label) => format!("\"{label}\""),
            Ok(Shown::Hidden) => "in secret".to_owned(),
            Ok(value) => value.text(self.rules),
        };
        Event { kind, text: format!("Player {} {verb} {what}", outcome.seat + 1) }
    }

    /// Cards that move together are all seen, or none is.
    fn cards(&self, cards: &[Veiled]) -> String {
        match (cards[0].to(self.viewer), cards.len()) {
            (Shown::CardOf(_), 1) => "A card".to_owned(),
            (Shown::CardOf(_), count) => format!("{count} cards"),
            _ => {
                let names = cards.iter().map(|card| card.to(self.viewer).text(self.rules));
                names.collect::<Vec<_>>().join(", ")
            }
        }
    }
}
