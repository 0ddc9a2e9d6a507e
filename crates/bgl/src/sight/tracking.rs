//! Who can follow the card that a variable holds, and who has been shown a card that is out of
//! sight. Nobody follows a card through a shuffle or a pick that they do not see.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;

use super::position::Address;

/// Counts what happens to cards. Only the order of two times means anything.
pub(super) type Time = u64;

#[derive(Clone)]
pub(super) struct Tracking {
    references: BTreeMap<Address, Reference>,
    /// By card: who was shown it, and when.
    shown: Vec<(Audience, Time)>,
    /// By card: when it was last shuffled out of someone's sight.
    shuffled: Vec<Time>,
    /// By deck: when someone last lost track of its order.
    mixed: Vec<Time>,
    now: Time,
}

#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub card: usize,
    /// Copies of one reference have the same, and are seen to be one card.
    pub made: Time,
    /// Who knows its deck.
    pub followed_by: Audience,
    /// Who also knows its place in that deck.
    pub placed_by: Audience,
}

impl Tracking {
    pub fn new(rules: &Rules) -> Tracking {
        let (cards, decks) = (rules.world.cards.len(), rules.world.decks.len());
        Tracking {
            references: BTreeMap::new(),
            shown: vec![(Audience::NOBODY, 0); cards],
            shuffled: vec![0; cards],
            mixed: vec![0; decks],
            now: 0,
        }
    }

    pub fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    pub fn reference(&self, address: Address) -> Option<Reference> {
        self.references.get(&address).copied()
    }

    pub fn set(&mut self, address: Address, reference: Option<Reference>) {
        match reference {
            Some(reference) => self.references.insert(address, reference),
            None => self.references.remove(&address),
        };
    }

    /// A new reference to a card, whose place these know, besides those who see its deck.
    pub fn refer(
        &mut self,
        (rules, memory): (&Rules, &Memory),
        card: usize,
        followed_by: Audience,
        placed_by: Audience,
    ) -> Reference {
        let in_sight = rules.audience_of_deck(memory, memory.deck_of(rules, card));
        let placed_by = placed_by.and(in_sight).meet(followed_by);
        Reference { card, made: self.tick(), followed_by, placed_by }
    }

    /// A reference to a card that a loop listed at some time, in places that these knew.
    pub fn refer_again(
        &mut self,
        (rules, memory): (&Rules, &Memory),
        card: usize,
        (listed, placed_by): (Time, Audience),
    ) -> Reference {
        let unless = |is_lost, audience| if is_lost { Audience::NOBODY } else { audience };
        let followed_by = unless(self.shuffled[card] > listed, Audience::EVERYONE);
        let placed_by = unless(self.mixed[memory.deck_of(rules, card)] > listed, placed_by);
        self.refer((rules, memory), card, followed_by, placed_by)
    }

    /// Who knows which face lies in this card's place.
    pub fn audience_of_face(&self, rules: &Rules, memory: &Memory, card: usize) -> Audience {
        let (deck, (shown_to, when)) = (memory.deck_of(rules, card), self.shown[card]);
        let in_sight = rules.audience_of_deck(memory, deck);
        if when > self.mixed[deck] { in_sight.and(shown_to) } else { in_sight }
    }

    pub fn show(&mut self, rules: &Rules, memory: &Memory, card: usize, audience: Audience) {
        self.shown[card] = (self.audience_of_face(rules, memory, card).and(audience), self.tick());
    }

    /// These are told where the card of a reference is. Returns where its copies are held.
    pub fn point_out(&mut self, made: Time, audience: Audience) -> Vec<Address> {
        let copies = self.references.iter_mut().filter(|(_, it)| it.made == made);
        let pointed_out = copies.map(|(&address, reference)| {
            reference.followed_by = reference.followed_by.and(audience);
            reference.placed_by = reference.placed_by.and(audience);
            address
        });
        pointed_out.collect()
    }

    /// Call this before the cards leave.
    pub fn deal(&mut self, position: (&Rules, &Memory), deck: usize, cards: &[usize]) {
        if !cards.is_empty() {
            self.take(position, (deck, cards), Audience::EVERYONE);
        }
    }

    /// Call this before cards leave a deck, from places that these know.
    pub fn take(
        &mut self,
        (rules, memory): (&Rules, &Memory),
        (deck, cards): (usize, &[usize]),
        placed_by: Audience,
    ) {
        let in_sight = rules.audience_of_deck(memory, deck);
        if in_sight != Audience::EVERYONE {
            if placed_by != Audience::EVERYONE {
                self.mixed[deck] = self.tick();
            }
            self.keep((rules, memory), deck, |it| in_sight.and(placed_by.meet(it.placed_by)));
        }
        cards.iter().for_each(|&card| self.show(rules, memory, card, Audience::NOBODY));
    }

    pub fn shuffle(&mut self, rules: &Rules, memory: &Memory, deck: usize) {
        let in_sight = rules.audience_of_deck(memory, deck);
        if in_sight != Audience::EVERYONE {
            self.mixed[deck] = self.tick();
            memory.cards_in(rules, deck).for_each(|card| self.shuffled[card] = self.now);
            self.keep((rules, memory), deck, |_| in_sight);
        }
    }

    /// Only these go on following each reference into a deck.
    fn keep(
        &mut self,
        (rules, memory): (&Rules, &Memory),
        deck: usize,
        followers: impl Fn(&Reference) -> Audience,
    ) {
        for reference in self.references.values_mut() {
            if memory.deck_of(rules, reference.card) == deck {
                reference.followed_by = reference.followed_by.meet(followers(reference));
                reference.placed_by = reference.placed_by.meet(reference.followed_by);
            }
        }
    }
}
