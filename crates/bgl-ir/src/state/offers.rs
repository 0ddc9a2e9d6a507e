//! The moves of the pending decision.

use ruleplay_core::Move;

use super::Memory;
use crate::layout::{First, Offers, Planes};
use crate::program::{BlockId, Offer};
use crate::value::Value;
use crate::{Module, bits};

/// The move that a time-out plays. No element has this id.
pub const TIMEOUT: Move = Move(0);

impl Memory {
    /// Once each arm's members are written: leaves each element to the first arm that offers it,
    /// and returns the number of moves.
    pub fn settle_offers(&mut self, module: &Module, block: BlockId) -> usize {
        let arms = &module.layout.offers[block];
        // Each arm first takes in those before it, and then, from the last, gives them up again.
        let rivals = arms.iter().filter_map(|arm| Some((arm.members, arms[arm.rival?].members)));
        let mut combine = |(later, earlier): (Planes, Planes), operation: fn(u64, u64) -> u64| {
            for word in 0..later.words {
                let combined = operation(self.plane(later)[word], self.plane(earlier)[word]);
                self.plane_mut(later)[word] = combined;
            }
        };
        rivals.clone().for_each(|pair| combine(pair, |later, earlier| later | earlier));
        rivals.rev().for_each(|pair| combine(pair, |later, earlier| later & !earlier));
        arms.iter().map(|arm| bits::count(self.plane(arm.members))).sum()
    }

    /// Arm by arm, ascending within each. Random seats index this order.
    #[inline]
    pub fn moves(&self, module: &Module, block: BlockId) -> impl Iterator<Item = Move> {
        module.layout.offers[block].iter().flat_map(|arm| {
            bits::members(self.plane(arm.members)).map(|bit| Move(arm.first_move + bit as u32))
        })
    }

    #[inline]
    pub fn first_offered(&self, arm: &Offers) -> Value {
        match arm.first {
            First::Fixed(first) => first,
            First::Stored(low) => self.get(low, 0),
        }
    }

    /// The arm that offers a legal move. A time-out has none.
    #[inline]
    pub fn arm_of(&self, module: &Module, block: BlockId, mv: Move) -> Option<usize> {
        let bit = |arm: &Offers| mv.0.wrapping_sub(arm.first_move) as usize;
        let mut arms = module.layout.offers[block].iter();
        arms.position(|arm| bits::contains(self.plane(arm.members), bit(arm)))
    }

    /// The member that one of an arm's moves chooses.
    #[inline]
    pub fn offered(&self, arm: &Offers, mv: Move) -> Value {
        self.first_offered(arm).plus(mv.0.wrapping_sub(arm.first_move) as usize)
    }

    /// Stores what a legal move chooses, and returns its arm. A time-out has none.
    #[inline]
    pub fn choose(&mut self, module: &Module, block: BlockId, mv: Move) -> Option<usize> {
        let chosen = self.arm_of(module, block, mv)?;
        if let Offer::Members { into, .. } = module.program.decision(block).arms[chosen].offer {
            let value = self.offered(&module.layout.offers[block][chosen], mv);
            self.set_variable(module, into, value);
        }
        Some(chosen)
    }
}
