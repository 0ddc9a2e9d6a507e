//! The log of a move, and the sentence that each viewer gets of each thing in it.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_core::{Event, EventKind, Seat, Viewer};

use super::lines::What;
use super::phrases::Phrases;
use super::shown::{Masked, Shown};

/// A line, with what each viewer sees of its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct LogEntry {
    pub what: What,
    pub audience: Audience,
    pub value: Masked,
}

impl LogEntry {
    /// Of a roll or a choice: its value or else its label, as this viewer is told it.
    pub fn outcome(&self, viewer: Viewer) -> Result<Shown, u32> {
        match (self.value.to(viewer), self.what) {
            (Shown::Missing, What::Chose { label: Some(label), .. }) => Err(label),
            (value, _) => Ok(value),
        }
    }
}

/// A line with its parts.
pub(super) fn first_sentence(log: &[LogEntry]) -> &[LogEntry] {
    &log[..1 + log[1..].iter().take_while(|it| it.what.is_part()).count()]
}

/// `values` are the parts of the line that said it.
pub(super) fn message(
    rules: &Rules,
    message: usize,
    values: &[LogEntry],
    viewer: Viewer,
) -> String {
    let mut values = values.iter().map(|it| it.value.to(viewer).text(rules));
    let parts = rules.script.messages[message].iter();
    parts.filter_map(|part| part.clone().or_else(|| values.next())).collect()
}

pub(super) struct Narrator<'a> {
    pub rules: &'a Rules,
    pub phrases: &'a Phrases,
    pub viewer: Viewer,
}

impl Narrator<'_> {
    pub fn tell_all(&self, log: &[LogEntry]) -> Vec<Event> {
        let sentences = log.chunk_by(|_, next| next.what.is_part());
        let seen = sentences.filter(|it| it[0].audience.includes(self.viewer));
        seen.map(|sentence| self.tell(&sentence[0], &sentence[1..])).collect()
    }

    pub fn tell(&self, event: &LogEntry, parts: &[LogEntry]) -> Event {
        let (rules, world) = (self.rules, &self.rules.world);
        let player = |seat: Seat| Shown::Player(seat).text(rules);
        let deck_name = |deck: usize| Shown::Deck(deck).text(rules);
        let token = |kind: usize| &world.token_kinds[kind].name;
        let field_name = |field: usize| world.field_name(field);
        let value = |entry: &LogEntry| entry.value.to(self.viewer).text(rules);
        let shown_to = || match event.audience.seats() {
            None => "Shown to all".to_owned(),
            Some(seats) => format!("Shown to {}", seats.iter().map(player).collect::<String>()),
        };
        let (kind, text) = match event.what {
            What::Chose { seat, .. } => {
                (EventKind::Choice, format!("{} chose {}", player(seat), self.outcome(event)))
            }
            What::Rolled { seat, .. } => {
                (EventKind::Roll, format!("{} rolled {}", player(seat), self.outcome(event)))
            }
            What::TimedOut(seat) => {
                (EventKind::Choice, format!("{} ran out of time", player(seat)))
            }
            What::Spawned { owner, kind, field } => {
                let (owner, field) = (player(owner), field_name(field));
                (EventKind::Move, format!("{owner}'s {} came to {field}", token(kind)))
            }
            What::Destroyed { kind, field, .. } => {
                (EventKind::Move, format!("The {} left {}", token(kind), field_name(field)))
            }
            What::Changed { kind, into, field, .. } => (
                EventKind::Move,
                format!("The {} on {} became a {}", token(kind), field_name(field), token(into)),
            ),
            What::TokenMoved { kind, from, to, .. } => {
                let (from, to) = (field_name(from), field_name(to));
                (EventKind::Move, format!("The {} went from {from} to {to}", token(kind)))
            }
            What::CardsMoved { count, from, to } => {
                // Cards that move together are all seen, or none is.
                let cards = match (event.value.to(self.viewer), count) {
                    (Shown::CardOf(_), 1) => "A card".to_owned(),
                    (Shown::CardOf(_), count) => format!("{count} cards"),
                    _ => Vec::from_iter([event].into_iter().chain(parts).take(count).map(value))
                        .join(", "),
                };
                (
                    EventKind::Move,
                    format!("{cards} went from {} to {}", deck_name(from), deck_name(to)),
                )
            }
            What::Shuffled { deck, .. } => {
                (EventKind::Shuffle, format!("Shuffled: {}", deck_name(deck)))
            }
            What::Said(said) => (EventKind::Message, message(rules, said, parts, self.viewer)),
            What::RevealedCards { deck, depth } => {
                let (deck, names) =
                    (deck_name(deck), Vec::from_iter(parts.iter().map(value)).join(", "));
                let fact = match depth {
                    Some(depth) => format!("card {} of {deck} is {names}", depth + 1),
                    None if parts.is_empty() => format!("{deck} is empty"),
                    None => format!("{deck} holds {names}"),
                };
                (EventKind::Reveal, format!("{}: {fact}", shown_to()))
            }
            What::RevealedSecrets => {
                let secrets = parts.iter().filter_map(|part| {
                    let What::Secret { place, .. } = part.what else { return None };
                    Some(format!(
                        "{} = {}",
                        rules.program.places[place].name.as_ref()?,
                        value(part)
                    ))
                });
                let secrets = secrets.collect::<Vec<_>>().join(", ");
                (EventKind::Reveal, format!("{}: {} has {secrets}", shown_to(), value(event)))
            }
            What::Out { seat, won } => {
                (EventKind::Out, format!("{} {}", player(seat), if won { "won" } else { "lost" }))
            }
            What::Turn(seat) => (EventKind::Turn, format!("{} is to choose", player(seat))),
            What::AlsoMoved { .. }
            | What::Value(_)
            | What::RevealedCard
            | What::Secret { .. }
            | What::Which { .. } => {
                unreachable!("a part starts no sentence")
            }
        };
        Event { kind, text }
    }

    pub fn outcome(&self, event: &LogEntry) -> String {
        match event.outcome(self.viewer) {
            Err(label) => format!("\"{}\"", self.phrases.text(label)),
            Ok(Shown::Hidden) => "in secret".to_owned(),
            Ok(value) => value.text(self.rules),
        }
    }
}
