//! From two decks to the first decision.
//!
//! Records depend on the order of the draws: the coin, the pool, the swap, then the buffers. The
//! coin and the pool come first so that they stay the same when two decks change seats.

use ruleplay_core::{Rng, Seat};

use crate::board::{MAX_BYTES, Physics};
use crate::deck::{BEGINNER_BYTES, BEGINNER_RULES, MAX_STATES, WILD_BYTES};
use crate::library::Library;
use crate::rule::Rule;
use crate::state::{Play, State};
use crate::{Deck, Duel, Edition, Opening, Settings};

/// A deck whose code is in the library.
#[derive(Debug)]
pub(crate) struct Hand {
    /// In deck order, each with the slot that it asks for.
    rules: Vec<(usize, Rule)>,
    buffer: [u8; BEGINNER_BYTES],
    wild: [u8; WILD_BYTES],
}

impl Hand {
    pub fn new(deck: &Deck, settings: &Settings, physics: Physics, library: &mut Library) -> Hand {
        let rules = deck.rules_in_play(settings).iter();
        let rules =
            rules.map(|(value, code)| (physics.slot(value & physics.top), library.add(code)));
        let mut wild = deck.wild_bytes();
        wild.sort_unstable();
        Hand { rules: rules.collect(), buffer: deck.buffer, wild }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.rules.iter().any(|it| it.1 == rule)
    }
}

impl Duel {
    pub(crate) fn set_up(&self, hands: &[Hand; 2], state: &mut State, chance: &mut Rng) {
        state.play = Play { second_to_move: chance.below(2) == 1, ..Play::default() };
        state.slots = self.physics.slots() as u16;
        state.rules[..self.physics.slots()].fill([None; 2]);
        state.pool.clear();
        if self.settings.draw {
            state.pool.deal(self.settings.index, chance);
        }
        match self.edition {
            Edition::Standard => self.set_up_standard(hands, state, chance),
            Edition::Beginner => self.set_up_beginner(hands, state, chance),
        }
        self.start_turn(state);
    }

    fn set_up_standard(&self, hands: &[Hand; 2], state: &mut State, chance: &mut Rng) {
        let mut handed_over = [[false; MAX_STATES]; 2];
        if self.settings.swap {
            for (hand, handed_over) in hands.iter().zip(&mut handed_over) {
                handed_over[..hand.rules.len() / 2].fill(true);
                chance.shuffle(&mut handed_over[..hand.rules.len()]);
            }
        }
        for seat in 0..2 {
            for owner in [seat, 1 - seat] {
                for (&(slot, rule), &handed) in hands[owner].rules.iter().zip(&handed_over[owner]) {
                    if handed == (owner != seat) {
                        place(state, seat, slot, rule);
                    }
                }
            }
            let mut room = [0; MAX_BYTES];
            let bytes = &mut room[..self.settings.bytes()];
            while !state.has_live_byte(self.physics, seat) {
                bytes.fill_with(|| chance.below(u32::from(self.physics.top) + 1) as u8);
                state.play.board.set_buffer(seat, bytes);
            }
        }
        state.play.steps = [self.settings.standard_steps(); 2];
    }

    fn set_up_beginner(&self, hands: &[Hand; 2], state: &mut State, chance: &mut Rng) {
        for (seat, hand) in hands.iter().enumerate() {
            for &(slot, rule) in &hand.rules {
                state.rules[slot][seat] = Some(rule);
            }
        }
        if self.settings.swap {
            let (mut common, mut count) = ([0; BEGINNER_RULES], 0);
            for (slot, _) in state.table(0).filter(|&(slot, _)| state.rules[slot][1].is_some()) {
                common[count] = slot;
                count += 1;
            }
            chance.shuffle(&mut common[..count]);
            for &slot in &common[..BEGINNER_RULES / 2] {
                state.rules[slot].swap(0, 1);
            }
        }
        for (seat, hand) in hands.iter().enumerate() {
            let mut bytes = hand.buffer;
            if self.settings.opening == Opening::Wild {
                for index in hand.wild {
                    bytes[usize::from(index)] = chance.below(256) as u8;
                }
            }
            state.play.board.set_buffer(seat, &bytes);
        }
    }
}

/// Puts a state on the free value nearest to the one it wants; a tie goes up.
fn place(state: &mut State, seat: Seat, wanted: usize, rule: Rule) {
    let slots = usize::from(state.slots);
    let by_distance = (0..slots).flat_map(|far| [Some(wanted + far), wanted.checked_sub(far)]);
    let free =
        by_distance.flatten().find(|&slot| slot < slots && state.rules[slot][seat].is_none());
    state.rules[free.expect("a table is at most half full")][seat] = Some(rule);
}
