//! What a replay learns besides whether it fits: when each card was last seen, and what might mend
//! each misfit.

use std::ops::Range;

use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::{Rules, Slot};
use ruleplay_core::Rng;

use super::viewpoint::Viewpoint;

/// A time is the number of draws before it.
#[derive(Clone)]
pub(super) struct Sightings {
    pub cards: Vec<Sighting>,
    /// By deck: how many cards at its bottom have lain there unseen since it was shuffled.
    pub untouched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sighting {
    pub seen: u32,
    /// Just after its last unseen shuffle.
    pub shuffled: u32,
    /// The deck that it was first dealt to after that.
    pub dealt_to: Option<u16>,
}

impl Sighting {
    pub fn is_unseen_since_shuffle(self) -> bool {
        self.seen < self.shuffled
    }
}

impl Sightings {
    pub fn new(rules: &Rules) -> Sightings {
        let world = &rules.world;
        Sightings {
            cards: vec![Sighting::default(); world.cards.len()],
            untouched: vec![0; world.decks.len()],
        }
    }

    /// That two cards change places, at some time before `until` and after either was last seen.
    pub fn swap(&self, cards: [usize; 2], until: usize) -> Swap {
        let since = self.cards[cards[0]].seen.max(self.cards[cards[1]].seen);
        Swap { cards, draws: since as usize..until }
    }
}

#[derive(Clone)]
pub(super) struct Swap {
    pub cards: [usize; 2],
    pub draws: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct WrongNumber {
    pub own: i32,
    pub seen: i32,
    /// Where it lay, if it is a secret that was revealed.
    pub slot: Option<Slot>,
    /// How many draws came before.
    pub draws: usize,
}

#[derive(Clone, Default)]
pub(super) struct Clues {
    /// Made in turn, they would show the right faces.
    pub swaps: Vec<Swap>,
    /// Unseen cards that were offered or moved where they should not have been.
    pub suspects: Vec<usize>,
    /// Unseen cards that were shown with another face.
    pub wrong_cards: Vec<usize>,
    pub numbers: Vec<WrongNumber>,
    /// Those that did not fit.
    pub steps: Vec<usize>,
    /// By card, once there are swaps: the card that they would put in its place.
    after_swaps: Vec<usize>,
    /// By card, likewise: when it was last to be shown.
    wanted_at: Vec<usize>,
}

impl Clues {
    pub fn clear(&mut self) {
        self.swaps.clear();
        self.suspects.clear();
        self.wrong_cards.clear();
        self.numbers.clear();
        self.steps.clear();
        self.after_swaps.clear();
        self.wanted_at.clear();
    }

    /// An unseen card is shown with a face that it does not have, or would not after the swaps.
    pub fn want(
        &mut self,
        (viewpoint, memory): (Viewpoint, &Memory),
        sightings: &Sightings,
        (card, face): (usize, usize),
        now: usize,
        rng: &mut Rng,
    ) {
        let rules = viewpoint.rules;
        if self.after_swaps.is_empty() {
            self.after_swaps.extend(0..rules.world.cards.len());
            self.wanted_at.extend(sightings.cards.iter().map(|it| it.seen as usize));
        }
        self.wanted_at[card] = now;
        let has_face = |other: usize| rules.first_copies[self.after_swaps[other]] == face;
        if has_face(card) {
            return;
        }
        self.wrong_cards.push(card);
        let (own, deck) = (sightings.cards[card], memory.deck_of(rules, card));
        // The likeliest to have been able to take its place. Luck keeps the others in the running.
        let mut promise = |other: usize| {
            let seen = sightings.cards[other].seen.max(self.wanted_at[other] as u32);
            let sighting = Sighting { seen, ..sightings.cards[other] };
            let signs = [
                sighting.seen < own.shuffled && sighting.shuffled == own.shuffled,
                sighting.seen < own.shuffled || memory.deck_of(rules, other) == deck,
                self.wanted_at[other] < now,
            ];
            signs.into_iter().map(|sign| 64 * u32::from(sign)).sum::<u32>() + rng.below(80)
        };
        let is_unseen = |other: usize| !viewpoint.sees_deck(memory, memory.deck_of(rules, other));
        let copies = (0..rules.world.cards.len()).filter(|&it| has_face(it) && is_unseen(it));
        let Some((_, other)) = copies.map(|it| (promise(it), it)).max() else { return };
        let cards = [card, other].map(|it| self.after_swaps[it]);
        self.swaps.push(Swap { cards, ..sightings.swap([card, other], now) });
        self.after_swaps.swap(card, other);
    }
}
