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
        // The low halves are compared four at a time on any processor, and seldom match.
        let all = self.remembered(module);
        let may_be_there = all.iter().fold(false, |any, &it| any | (it as u32 == wanted as u32));
        if may_be_there { all.iter().filter(|&&it| it == wanted).count() } else { 0 }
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
        let (world, tokens) = (&module.world, &module.layout.tokens);
        // Each word is mixed with its place and then added, so that none waits for the one before.
        let (mut hash, mut place) = (0u64, 0u64);
        let mut add = |word: u64| {
            place = place.wrapping_add(0x9e37_79b9_7f4a_7c15);
            hash = hash.wrapping_add(folded(
                folded(word ^ place, 0xbf58_476d_1ce4_e5b9),
                0x94d0_49bb_1331_11eb,
            ));
        };
        // Equal cards stand for each other.
        let plain = |value| {
            world
                .index(Class::Card, value)
                .map_or(value.0, |card| !(world.faces().by_card[card] as u64))
        };
        values.iter().for_each(|&value| add(plain(value)));
        if !world.token_kinds.is_empty() {
            // The sets by owner and by kind lie one after the other.
            self.words[tokens.by_owner.offset / 8..tokens.counts.offset / 8]
                .iter()
                .for_each(|&word| add(word));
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
        for &id in &module.layout.remembered {
            let place = &module.program.places[id];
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

/// Both halves of the whole product, in one word.
#[inline]
fn folded(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
