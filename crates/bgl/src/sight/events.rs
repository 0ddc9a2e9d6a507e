//! What happened in a move, and the sentence that each viewer gets of it.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::{PlaceId, Rules};
use ruleplay_core::{Event, EventKind, Seat, Viewer};

use super::Shown;
use super::shown::Masked;
use crate::titles::card_title;

#[derive(Clone, Debug)]
pub(super) struct LogEntry {
    pub audience: Audience,
    pub what: Logged,
}

#[derive(Clone, Debug)]
pub(super) enum Logged {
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
        cards: Vec<Masked>,
        from: usize,
        to: usize,
    },
    Shuffled(usize),
    Said(Vec<Result<Masked, String>>),
    /// `place` counts from the top, from 1, and is left out for a whole deck.
    RevealedCards {
        deck: usize,
        place: Option<usize>,
        faces: Vec<usize>,
    },
    RevealedSecrets {
        holder: Shown,
        secrets: Vec<(PlaceId, Masked)>,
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
    pub value: Result<Masked, String>,
    /// Who is told more than that there was one.
    pub audience: Audience,
    /// Where it was stored. A `CHOOSE` string has no place, nor has a target that is built in.
    pub place: Option<PlaceId>,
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

impl LogEntry {
    pub fn to(&self, rules: &Rules, viewer: Viewer) -> Event {
        Narrator { rules, viewer }.tell(self)
    }
}

pub(super) fn message(rules: &Rules, parts: &[Result<Masked, String>], viewer: Viewer) -> String {
    let text = |part: &Result<Masked, String>| match part {
        Ok(value) => value.to(viewer).text(rules),
        Err(text) => text.clone(),
    };
    parts.iter().map(text).collect()
}

struct Narrator<'a> {
    rules: &'a Rules,
    viewer: Viewer,
}

impl Narrator<'_> {
    fn tell(&self, event: &LogEntry) -> Event {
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
            Logged::Outcome(outcome) => return self.outcome(outcome),
            Logged::TimedOut(seat) => {
                (EventKind::Choice, format!("{} ran out of time", player(seat)))
            }
            Logged::Spawned { owner, kind, field } => {
                let (owner, field) = (player(owner), field_name(field));
                (EventKind::Move, format!("{owner}'s {} came to {field}", token(kind)))
            }
            Logged::Destroyed { kind, field } => {
                (EventKind::Move, format!("The {} left {}", token(kind), field_name(field)))
            }
            Logged::TokenMoved { kind, from, to } => {
                let (from, to) = (field_name(from), field_name(to));
                (EventKind::Move, format!("The {} went from {from} to {to}", token(kind)))
            }
            Logged::CardsMoved { cards, from, to } => {
                let (cards, from, to) = (self.cards(cards), deck_name(from), deck_name(to));
                (EventKind::Move, format!("{cards} went from {from} to {to}"))
            }
            Logged::Shuffled(deck) => {
                (EventKind::Shuffle, format!("Shuffled: {}", deck_name(deck)))
            }
            Logged::Said(parts) => (EventKind::Message, message(rules, parts, self.viewer)),
            Logged::RevealedCards { deck, place, faces } => {
                let names: Vec<_> = faces.iter().map(|&face| card_title(rules, face)).collect();
                let (deck, names) = (deck_name(deck), names.join(", "));
                let fact = match place {
                    Some(place) => format!("card {place} of {deck} is {names}"),
                    None if faces.is_empty() => format!("{deck} is empty"),
                    None => format!("{deck} holds {names}"),
                };
                (EventKind::Reveal, format!("{}: {fact}", shown_to()))
            }
            Logged::RevealedSecrets { holder, secrets } => {
                let secrets = secrets.iter().map(|(place, value)| {
                    let name = rules.program.places[*place].name.as_deref().unwrap_or_default();
                    format!("{name} = {}", value.to(self.viewer).text(rules))
                });
                let secrets = secrets.collect::<Vec<_>>().join(", ");
                (EventKind::Reveal, format!("{}: {} has {secrets}", shown_to(), holder.text(rules)))
            }
            Logged::Out { seat, won } => {
                (EventKind::Out, format!("{} {}", player(seat), if *won { "won" } else { "lost" }))
            }
            Logged::Turn(seat) => (EventKind::Turn, format!("{} is to choose", player(seat))),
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
    fn cards(&self, cards: &[Masked]) -> String {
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
