//! What a seat sees of a position that the log has not told it already.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Builtin, Exposure, Slot, bits};
use ruleplay_core::{Seat, Viewer};

use super::viewpoint::Viewpoint;
use crate::moves;
use crate::sight::knowledge::Sight;
use crate::sight::shown::{Masked, Shown};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub mover: Option<Seat>,
    /// A hash of the seat's legal moves, if it is the mover.
    pub offers: Option<u64>,
    /// What lies under the masks of the slots in plain sight.
    pub words: Vec<u64>,
    /// Of [`each_other`].
    pub others: Vec<Shown>,
}

impl Look {
    pub fn of(viewpoint: Viewpoint, memory: &Memory, sight: &Sight) -> Look {
        let Viewpoint { rules, seat, in_sight, .. } = viewpoint;
        let mut others = Vec::new();
        each_other(viewpoint, memory, |slot, value| {
            let mut masked = Masked::new(rules, memory, &sight.tokens, value, None);
            if let Some(slot) = slot {
                masked = masked.secret_of(sight.followers(rules, memory, slot));
            }
            others.push(masked.to(Viewer::Seat(seat)));
        });
        let mover = mover(viewpoint, memory);
        Look {
            mover,
            offers: (mover == Some(seat)).then(|| offers(viewpoint, memory)),
            words: in_sight.masks.iter().map(|&(at, mask)| memory.words[at] & mask).collect(),
            others,
        }
    }

    /// Whether the same seat is to move in another position, and if that is this seat, among the
    /// same moves.
    #[inline]
    pub fn has_same_decision(&self, viewpoint: Viewpoint, memory: &Memory) -> bool {
        mover(viewpoint, memory) == self.mover
            && self.offers.is_none_or(|it| it == offers(viewpoint, memory))
    }

    #[inline]
    pub fn has_same_words(&self, viewpoint: Viewpoint, memory: &Memory) -> bool {
        let mut masks = viewpoint.in_sight.masks.iter().zip(&self.words);
        masks.all(|(&(at, mask), &seen)| memory.words[at] & mask == seen)
    }

    /// Another position, with the slots in plain sight as they were seen. It is only to be read.
    pub fn laid_over(&self, viewpoint: Viewpoint, memory: &Memory) -> Memory {
        let mut laid = memory.clone();
        for (&(at, mask), &seen) in viewpoint.in_sight.masks.iter().zip(&self.words) {
            laid.words[at] = laid.words[at] & !mask | seen;
        }
        laid
    }
}

#[inline]
fn mover(viewpoint: Viewpoint, memory: &Memory) -> Option<Seat> {
    (memory.phase() == Phase::Deciding).then(|| memory.mover(viewpoint.rules))
}

/// Visits the values in sight that are not in plain sight, in an order that rests on nothing unseen.
/// A buried token's owner has no slot.
#[inline]
pub(super) fn each_other(
    viewpoint: Viewpoint,
    memory: &Memory,
    mut visit: impl FnMut(Option<Slot>, Value),
) {
    let Viewpoint { rules, seat, in_sight, .. } = viewpoint;
    let (fields, buried) = (rules.world.fields.len(), memory.count(header::BURIED, 0));
    (fields..fields + buried)
        .for_each(|slot| visit(None, memory.builtin(rules, Builtin::TokenOwner, slot)));
    for &slot in &in_sight.at_times {
        let is_seen = rules.audience_of_secret(memory, slot).includes(Viewer::Seat(seat));
        visit(
            is_seen.then_some(slot),
            if is_seen { memory.load(rules, slot.place, slot.index) } else { Value::MISSING },
        );
    }
    let mut show = |slot: Slot| visit(Some(slot), memory.load(rules, slot.place, slot.index));
    in_sight.holding_cards.iter().copied().for_each(&mut show);
    if !in_sight.of_tokens.is_empty() {
        memory.each_token(rules, |index| {
            let slots = in_sight.of_tokens.iter().map(|&place| Slot { place, index });
            let is_seen = |slot: &Slot| match rules.exposure(memory, *slot) {
                Exposure::Secret => {
                    rules.audience_of_secret(memory, *slot).includes(Viewer::Seat(seat))
                }
                other => other == Exposure::Open,
            };
            slots.filter(is_seen).for_each(&mut show);
        });
    }
    for &place in &in_sight.of_cards {
        let decks = (0..rules.world.decks.len()).filter(|&deck| viewpoint.sees_deck(memory, deck));
        let slots =
            decks.flat_map(|deck| memory.cards_in(rules, deck)).map(|index| Slot { place, index });
        slots.filter(|&slot| rules.exposure(memory, slot) == Exposure::Open).for_each(&mut show);
    }
}

/// Each move by its words and its member, and a card by its place. The decision's own place in the
/// rules is not seen.
fn offers(Viewpoint { rules, watching, .. }: Viewpoint, memory: &Memory) -> u64 {
    let (block, mut hasher) = (memory.block(), FixedState::default().build_hasher());
    for (at, arm) in rules.layout.offers[block].iter().enumerate() {
        let phrases = watching.phrases.of(block, at);
        let words = [phrases.label, phrases.prompt].map(|it| it.map_or(0, |it| u64::from(it) + 1));
        let mut add = |member: u64| (words[0] << 32 | words[1], member).hash(&mut hasher);
        if moves::offers_cards(rules, arm) {
            let first_deck = rules.world.first(Class::Deck).0;
            moves::each_offered_card(rules, memory, arm, |deck, depth, _| {
                add((depth as u64 + 1) << 40 | (first_deck + deck as u64));
            });
        } else {
            let first = memory.first_offered(arm);
            bits::members(memory.plane(arm.members)).for_each(|bit| add(first.plus(bit).0));
        }
    }
    hasher.finish()
}
