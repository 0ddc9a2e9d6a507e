//! Holds each line that a history tells against the next that the seat saw.

use std::mem::discriminant;

use ruleplay_bgl_ir::Slot;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};

use super::{MISFIT, Matcher};
use crate::sight::belief::clues::WrongNumber;
use crate::sight::belief::recall::Seen;
use crate::sight::lines::{Line, What};
use crate::sight::shown::Shown;

/// A line is looked for among this many, in case the history has left some out.
pub(super) const LOOK_AHEAD: usize = 8;

/// Whether the same thing happened, whatever its value.
#[inline]
pub(super) fn is_same(seen: &Seen, own: What) -> bool {
    seen.what == if seen.value == Shown::Hidden { own.in_secret() } else { own }
}

impl Matcher<'_> {
    #[inline]
    pub(super) fn expect(&mut self, own: Line, memory: &Memory) {
        if !self.lines.first().is_some_and(|seen| is_same(seen, own.what))
            && !self.find(own, memory)
        {
            return self.last = None;
        }
        let (rules, seen) = (self.viewpoint.rules, &self.lines[0]);
        (self.lines, self.last) = (&self.lines[1..], Some(seen));
        if let What::Rolled { .. } = seen.what {
            (self.outcomes.settings[seen.draws].block, self.drawn) = (self.block, Some(seen.draws));
        }
        let fits = seen.value.may_be(rules, memory, own.value);
        if !fits {
            let slot = if let What::Secret { place, holder } = seen.what {
                Some(Slot { place, index: holder })
            } else {
                None
            };
            self.wrong_value(own.value, seen.value.number(), (slot, seen.draws));
        }
        if let (Shown::Card(face), Some(card)) =
            (seen.value, rules.world.index(Class::Card, own.value))
        {
            if !fits || !self.clues.swaps.is_empty() {
                self.want(memory, (card, face), seen.draws);
            }
            // A message may show a face and not its place. After a misfit, nothing is sure.
            if self.misfit == self.misfit_before && !matches!(seen.what, What::Value(_)) {
                self.sightings.cards[card].seen = seen.draws as u32;
            }
        }
    }

    /// Goes on to the line that this one is, if there is one, and counts what is amiss.
    #[cold]
    fn find(&mut self, own: Line, memory: &Memory) -> bool {
        let mut ahead = self.lines.iter().take(LOOK_AHEAD);
        if let Some(left_out) = ahead.position(|seen| is_same(seen, own.what)) {
            self.skip(left_out, memory);
            return true;
        }
        if self
            .lines
            .first()
            .is_some_and(|seen| discriminant(&seen.what) == discriminant(&own.what))
        {
            self.skip(1, memory);
        } else {
            self.charge(MISFIT);
        }
        let rules = self.viewpoint.rules;
        let card = rules.world.index(Class::Card, own.value).filter(|_| self.policy.is_repair);
        self.clues.suspects.extend(
            card.filter(|&it| !self.viewpoint.sees_deck(memory, memory.deck_of(rules, it))),
        );
        false
    }

    /// The history has left out so many lines.
    pub(super) fn skip(&mut self, count: usize, memory: &Memory) {
        let (rules, left_out);
        (rules, (left_out, self.lines)) = (self.viewpoint.rules, self.lines.split_at(count));
        self.charge(MISFIT.saturating_mul(count as u32));
        for seen in left_out.iter().take(if self.policy.is_repair { LOOK_AHEAD } else { 0 }) {
            // The card that should have left a deck may not have been in it.
            if let (What::CardsMoved { from, .. }, Shown::Card(face)) = (seen.what, seen.value) {
                let held: Vec<_> = memory.cards_in(rules, from).collect();
                if !held.is_empty() && held.iter().all(|&card| rules.first_copies[card] != face) {
                    let card = held[self.luck.below(held.len() as u32) as usize];
                    self.want(memory, (card, face), seen.draws);
                }
            }
        }
    }

    #[cold]
    fn want(&mut self, memory: &Memory, (card, face): (usize, usize), now: usize) {
        let viewpoint = self.viewpoint;
        if self.policy.is_repair
            && !viewpoint.sees_deck(memory, memory.deck_of(viewpoint.rules, card))
        {
            self.clues.want((viewpoint, memory), self.sightings, (card, face), now, &mut self.luck);
        }
    }

    /// A number costs more the further it is off.
    #[cold]
    pub(super) fn wrong_value(
        &mut self,
        own: Value,
        seen: Option<i32>,
        (slot, draws): (Option<Slot>, usize),
    ) {
        let Some((own, seen)) = own.as_number().zip(seen) else { return self.charge(MISFIT) };
        self.charge(MISFIT + own.abs_diff(seen).max(1).ilog2());
        self.clues.numbers.push(WrongNumber { own, seen, slot, draws });
    }
}
