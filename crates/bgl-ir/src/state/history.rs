//! The positions that the rules remember, each as a hash of 64 bits.

use super::Memory;
use crate::layout::header;
use crate::value::{Class, Value};
use crate::{Exposure, Module, limits};

impl Memory {
    /// Returns whether there was room.
    pub fn remember(&mut self, module: &Module, values: &[Value]) -> bool {
        let (history, count) = (module.layout.history, self.remembered(module).len());
        if count < limits::POSITIONS {
            self.set(history, 1 + count, Value(self.fingerprint(module, values)));
            self.set_count(history, 0, count + 1);
        }
        count < limits::POSITIONS
    }

    pub fn recall(&self, module: &Module, values: &[Value]) -> usize {
        let wanted = self.fingerprint(module, values);
        self.remembered(module).iter().filter(|&&it| it == wanted).count()
    }

    pub fn forget(&mut self, module: &Module) {
        self.set_count(module.layout.history, 0, 0);
    }

    /// In rules that remember.
    pub fn remembered(&self, module: &Module) -> &[u64] {
        let history = module.layout.history;

        &self.cells::<u64>(history)[1..][..self.count(history, 0)]
    }

    /// Of these values, the tokens, the cards, and the declared attributes of those and of the fields.
    fn fingerprint(&self, module: &Module, values: &[Value]) -> u64 {
        let (world, tokens, mut hash) = (&module.world, &module.layout.tokens, 0u64);
        // The finaliser of SplitMix64.
        let mut add = |word: u64| {
            let mut mixed = (hash ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
            mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            hash = mixed ^ mixed >> 31;
        };
        // Equal cards stand for each other.
        let plain = |value| {
            world
                .index(Class::Card, value)
                .map_or(value.0, |card| !(world.faces().by_card[card] as u64))
        };
        values.iter().for_each(|&value| add(plain(value)));
        if !world.token_kinds.is_empty() {
            let owners = (0..=world.players).map(|owner| tokens.by_owner.nth(owner));
            let planes =
                owners.chain((0..world.token_kinds.len()).map(|kind| tokens.by_kind.nth(kind)));
            planes.flat_map(|plane| self.plane(plane)).for_each(|&word| add(word));
            for slot in (world.fields.len()..).take(self.count(header::BURIED, 0)) {
                let piece =
                    self.field_of(module, slot) << 16 | self.kind_of_token(module, slot) << 8;
                add(piece as u64 | self.get(tokens.owners, slot).0);
            }
        }
        for deck in 0..world.decks.len() {
            self.cards_in(module, deck)
                .for_each(|card| add((deck << 16 | world.faces().by_card[card]) as u64));
        }
        for (id, place) in
            module.program.places.iter().filter(|(_, it)| it.is_declared() && it.is_mutable())
        {
            let mut attribute = |holder, index| {
                if place.exposure(holder) != Exposure::Working {
                    add(plain(self.load(module, id, index)));
                }
            };
            match place.class {
                Some(Class::Token) => self
                    .each_token(module, |slot| attribute(self.kind_of_token(module, slot), slot)),
                Some(Class::Card) => self.all_cards(module).for_each(|card| attribute(card, card)),
                Some(Class::Field) => {
                    world.real_fields.iter().for_each(|field| attribute(field, field))
                }
                Some(Class::Player | Class::Deck) | None => {}
            }
        }
        hash
    }
}
