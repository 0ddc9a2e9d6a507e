//! What players are told of each thing that happens, before any of it is kept from them. The log and
//! the test of a guess both start from these lines, so they cannot disagree on what is told.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::TraceEvent;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, Cue, PlaceId, Rules};
use ruleplay_core::{Seat, Viewer};

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub what: What,
    /// Who is told that it happened.
    pub audience: Audience,
    pub value: Value,
}

/// A comment says what the line's value is, where it has one. A token's height is the number of
/// tokens under it, and a card's depth that of the cards above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum What {
    /// What was chosen, unless it was a label, which is one of the [`Phrases`](super::Phrases).
    Chose {
        seat: Seat,
        into: Option<u32>,
        label: Option<u32>,
    },
    /// The total.
    Rolled {
        seat: Seat,
        into: Option<u32>,
    },
    TimedOut(Seat),
    Spawned {
        owner: Seat,
        kind: usize,
        field: usize,
    },
    Destroyed {
        kind: usize,
        field: usize,
        height: u32,
    },
    TokenMoved {
        kind: usize,
        from: usize,
        to: usize,
        height: u32,
    },
    Changed {
        kind: usize,
        into: usize,
        field: usize,
        height: u32,
    },
    /// The first of them.
    CardsMoved {
        count: usize,
        from: usize,
        to: usize,
    },
    Shuffled {
        deck: usize,
        count: usize,
    },
    /// A message of the script.
    Said(usize),
    /// A whole deck has no depth.
    RevealedCards {
        deck: usize,
        depth: Option<u32>,
    },
    /// Whose they are.
    RevealedSecrets,
    Out {
        seat: Seat,
        won: bool,
    },
    Turn(Seat),

    // The rest are parts of the last line that is none of them.
    /// A further card.
    AlsoMoved {
        to: usize,
    },
    /// This value of the message.
    Value(usize),
    /// The card.
    RevealedCard,
    /// What it holds.
    Secret {
        place: PlaceId,
        holder: usize,
    },
    /// Which of several cards that look alike is meant: its deck, and its depth
    /// there. After a shuffle, the depth that each card had, from the bottom up.
    Which {
        within: usize,
        at: usize,
    },
}

impl What {
    pub fn is_part(self) -> bool {
        use What::*;
        matches!(self, AlsoMoved { .. } | Value(_) | RevealedCard | Secret { .. } | Which { .. })
    }

    /// For those who are told only that there was a roll or a choice.
    pub fn in_secret(self) -> What {
        match self {
            What::Chose { seat, .. } => What::Chose { seat, into: None, label: None },
            What::Rolled { seat, .. } => What::Rolled { seat, into: None },
            other => other,
        }
    }
}

impl Line {
    #[inline]
    pub fn to_all(what: What) -> Line {
        Line { what, audience: Audience::EVERYONE, value: Value::MISSING }
    }

    /// The place that a card had before its deck was shuffled.
    pub fn shuffled_from((rules, memory): (&Rules, &Memory), deck: usize, depth: usize) -> Line {
        which(deck, depth, rules.audience_of_deck(memory, deck))
    }
}

fn which(within: usize, at: usize, audience: Audience) -> Line {
    Line { what: What::Which { within, at }, audience, value: Value::MISSING }
}

/// A variable of the compiler's own has no name to be seen by.
fn named(rules: &Rules, variable: PlaceId) -> Option<u32> {
    rules.program.places[variable].name.is_some().then_some(variable as u32)
}

#[inline]
pub(super) fn height(rules: &Rules, memory: &Memory, slot: usize) -> u32 {
    if memory.count(header::BURIED, 0) == 0 {
        return 0;
    }
    let stack = memory.tokens_on(rules, memory.field_of(rules, slot));
    stack.take_while(|&other| other != slot).count() as u32
}

/// `choice` is a member with its variable, or else a label.
#[inline]
pub(super) fn of_choice(
    (rules, memory): (&Rules, &Memory),
    choice: Result<(Value, PlaceId), u32>,
    mut tell: impl FnMut(Line),
) {
    let seat = memory.mover(rules);
    let (value, into) = match choice {
        Ok(member) => member,
        Err(label) => {
            return tell(Line::to_all(What::Chose { seat, into: None, label: Some(label) }));
        }
    };
    tell(Line {
        value,
        ..Line::to_all(What::Chose { seat, into: named(rules, into), label: None })
    });
    let chooser = Audience::only(Some(seat));
    if let Some(card) = rules.world.index(Class::Card, value) {
        let deck = memory.deck_of(rules, card);
        if rules.has_copies[card]
            || !rules.audience_of_deck(memory, deck).includes(Viewer::Seat(seat))
        {
            tell(which(deck, memory.depth_of(rules, card), chooser));
        }
    }
}

#[inline(always)]
pub(super) fn of_event(
    (rules, memory): (&Rules, &Memory),
    event: TraceEvent,
    mut tell: impl FnMut(Line),
) {
    let token = |slot| {
        (
            memory.kind_of_token(rules, slot),
            memory.field_of(rules, slot),
            height(rules, memory, slot),
        )
    };
    let with_card =
        |what, card| Line { value: rules.world.element(Class::Card, card), ..Line::to_all(what) };
    let what = match event {
        TraceEvent::Yielded { action: Action::Roll { .. }, into } => {
            let what = What::Rolled { seat: memory.mover(rules), into: named(rules, into) };
            return tell(Line { value: memory.variable(rules, into), ..Line::to_all(what) });
        }
        TraceEvent::Tells { cue, values, to } => {
            let audience = to.map_or(Audience::EVERYONE, |seat| Audience::only(Some(seat)));
            return of_cue((rules, memory), cue, values, |what, value| {
                tell(Line { what, audience, value });
            });
        }
        TraceEvent::MovesCard { card, deck: to } => {
            let from = memory.deck_of(rules, card);
            tell(with_card(What::CardsMoved { count: 1, from, to }, card));
            let in_sight = rules.audience_of_deck(memory, from);
            if rules.has_copies[card] && in_sight != Audience::NOBODY {
                tell(which(from, memory.depth_of(rules, card), in_sight));
            }
            return;
        }
        TraceEvent::Deals { count, from, to } => {
            let mut dealt = memory.dealt(rules, count, from, to);
            let Some(first) = dealt.next() else { return };
            let count = (count as usize).min(memory.count(rules.layout.cards.counts, from));
            tell(with_card(What::CardsMoved { count, from, to }, first));
            let audience =
                rules.audience_of_deck(memory, from).and(rules.audience_of_deck(memory, to));
            return dealt.for_each(|card| {
                tell(Line { audience, ..with_card(What::AlsoMoved { to }, card) })
            });
        }
        TraceEvent::Shuffles { deck } => {
            What::Shuffled { deck, count: memory.count(rules.layout.cards.counts, deck) }
        }
        TraceEvent::Spawns { kind, field } => {
            What::Spawned { owner: memory.mover(rules), kind, field }
        }
        TraceEvent::Destroys { slot } => {
            let (kind, field, height) = token(slot);
            What::Destroyed { kind, field, height }
        }
        TraceEvent::MovesToken { slot, field: to } => {
            let (kind, from, height) = token(slot);
            What::TokenMoved { kind, from, to, height }
        }
        TraceEvent::Changes { slot, kind: into } => {
            let (kind, field, height) = token(slot);
            What::Changed { kind, into, field, height }
        }
        TraceEvent::Retired { won } => What::Out { seat: memory.mover(rules), won },
        TraceEvent::Assigned(_) | TraceEvent::Yielded { .. } | TraceEvent::Runs { .. } => return,
        TraceEvent::Evaluated(..) | TraceEvent::Tested => return,
        TraceEvent::Gathered(_) | TraceEvent::Passed(_) => return,
    };
    tell(Line::to_all(what));
}

fn of_cue(
    (rules, memory): (&Rules, &Memory),
    cue: Cue,
    values: &[Value],
    mut tell: impl FnMut(What, Value),
) {
    if let Cue::Say(message) = cue {
        tell(What::Said(message), Value::MISSING);
        return values.iter().enumerate().for_each(|(nth, &value)| tell(What::Value(nth), value));
    }
    match rules.world.classify(values[0]) {
        Some((Class::Deck, deck)) => {
            tell(What::RevealedCards { deck, depth: None }, Value::MISSING);
            for card in memory.cards_in(rules, deck) {
                tell(What::RevealedCard, rules.world.element(Class::Card, card));
            }
        }
        Some((Class::Card, card)) => {
            let (deck, depth) = (memory.deck_of(rules, card), memory.depth_of(rules, card));
            tell(What::RevealedCards { deck, depth: Some(depth as u32) }, Value::MISSING);
            tell(What::RevealedCard, values[0]);
        }
        Some((class, holder)) => {
            for (nth, place) in rules.secrets_of(memory, class, holder).enumerate() {
                if nth == 0 {
                    tell(What::RevealedSecrets, values[0]);
                }
                tell(What::Secret { place, holder }, memory.load(rules, place, holder));
            }
        }
        None => {}
    }
}
