//! The moves of the pending decision.

use ruleplay_core::Move;

use super::Memory;
use crate::ir::{BlockId, Decision, Exit, Offer};
use crate::layout::{First, Offers, Planes};
use crate::value::Value;
use crate::{Rules, bits};

impl Rules {
    /// The move that a time-out plays. No element has this id.
    pub const TIMEOUT: Move = Move(0);

    pub fn decision(&self, block: BlockId) -> &Decision {
        match &self.program.blocks[block].exit {
            Exit::Decide(decision) => decision,
            _ => panic!("the game is not waiting for a move"),
        }
    }
}

impl Memory {
    /// Once each arm's members are written: leaves each element to the first arm that offers it,
    /// and returns the number of moves.
    pub fn settle_offers(&mut self, rules: &Rules, block: BlockId) -> usize {
        let arms = &rules.layout.offers[block];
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
    pub fn moves(&self, rules: &Rules, block: BlockId) -> impl Iterator<Item = Move> {
        rules.layout.offers[block].iter().flat_map(|arm| {
            bits::members(self.plane(arm.members)).map(|bit| Move(arm.first_move + bit as u32))
        })
    }

    pub fn first_offered(&self, arm: &Offers) -> Value {
        match arm.first {
            First::Fixed(first) => first,
            First::Stored(low) => self.get(low, 0),
        }
    }

    /// The arm that offers a legal move. A time-out has none.
    #[inline]
    pub fn arm_of(&self, rules: &Rules, block: BlockId, mv: Move) -> Option<usize> {
        let bit = |arm: &Offers| mv.0.wrapping_sub(arm.first_move) as usize;
        let mut arms = rules.layout.offers[block].iter();
        arms.position(|arm| bits::contains(self.plane(arm.members), bit(arm)))
    }

    /// The member that one of an arm's moves chooses.
    #[inline]
    pub fn offered(&self, arm: &Offers, mv: Move) -> Value {
        self.first_offered(arm).plus(mv.0.wrapping_sub(arm.first_move) as usize)
    }

    /// Stores what a legal move chooses, and returns its arm. A time-out has none.
    #[inline]
    pub fn choose(&mut self, rules: &Rules, block: BlockId, mv: Move) -> Option<usize> {
        let chosen = self.arm_of(rules, block, mv)?;
        if let Offer::Members { into, .. } = rules.decision(block).arms[chosen].offer {
            let value = self.offered(&rules.layout.offers[block][chosen], mv);
            self.set(rules.layout.variables[into], 0, value);
        }
        Some(chosen)
    }
}

impl Offers {
    /// Whether both arms offer the same class of element.
    pub fn overlaps(&self, other: &Offers, rules: &Rules) -> bool {
        u64::from(self.first_move) < rules.world.id_bound()
            && (self.first_move, self.size) == (other.first_move, other.size)
    }
}
