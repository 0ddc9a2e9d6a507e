//! Rewrites a program for the native back end. The blocks and the state stay as they are, so the
//! result can go on from any state of the interpreter; only expressions change.
//!
//! No pass knows any game. In order: `settle` narrows types to what can follow from the starting
//! state, `fold` works out what is then known, `precheck` takes overflow checks out of loops,
//! `equate` carries an equality on to the tests after it, `unroll` writes out queries over a few
//! members, and `lift` turns conditions into operations on whole bit sets.

mod equate;
mod faults;
mod fold;
mod known;
mod lift;
mod precheck;
#[cfg(test)]
mod print;
mod relation;
mod sets;
mod settle;
#[cfg(test)]
mod testing;
mod unroll;

use std::collections::BTreeSet;

pub use faults::{can_fault, may_overflow};
pub use known::Known;
pub use lift::LARGEST_SET;
pub use precheck::{Precheck, Prechecks};
pub use relation::Relation;
use ruleplay_core::Diagnostic;
pub use sets::{Manner, Set, Sets};

use crate::Rules;
use crate::ir::{Block, BlockId};

/// Folding cuts branches off, which narrows types and makes more constant, which folds more.
const ROUNDS: usize = 3;

pub struct Optimised<'a> {
    pub known: Known<'a>,
    pub blocks: Vec<Block>,
    /// The blocks that play can reach, each before its successors but in loops.
    pub order: Vec<BlockId>,
    pub sets: Sets,
    pub prechecks: Prechecks,
    /// The conditions that still run member by member, and why.
    pub notes: Vec<Diagnostic>,
    /// The passes that took effect, of those that leave no operation of their own to tell by.
    pub applied: BTreeSet<&'static str>,
}

/// It recurses as deep as the rules nest: see [`crate::with_large_stack`].
pub fn optimise(rules: &Rules) -> Optimised<'_> {
    let mut optimised = Optimised::settled(rules, rules.program.clone());
    for _ in 1..ROUNDS {
        optimised.each_block(fold::block);
        optimised = Optimised::settled(rules, optimised.into_program());
    }
    optimised.each_block(fold::block);
    for &id in &optimised.order {
        precheck::block(&optimised.known, id, &mut optimised.blocks[id], &mut optimised.prechecks);
    }
    optimised.each_block(equate::block);
    optimised.each_block(unroll::block);
    lift::program(&mut optimised);
    optimised
}

impl Optimised<'_> {
    fn each_block(&mut self, pass: fn(&Known, &mut Block)) {
        self.order.iter().for_each(|&block| pass(&self.known, &mut self.blocks[block]));
    }

    fn into_program(self) -> crate::ir::Program {
        crate::ir::Program { blocks: self.blocks, ..self.known.program }
    }
}
