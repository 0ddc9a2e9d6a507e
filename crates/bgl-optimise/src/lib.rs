//! The optimiser: rewrites a program for the native back end. It drops branches and checks, but a
//! block keeps its number and the state its layout, so the result can go on from any state of the
//! interpreter.
//!
//! No pass knows any game. In order: `narrow` narrows types to what can follow from the starting
//! state, `fold` works out what is then known, `strip` drops what nobody is told or counts,
//! `precheck` takes overflow checks out of loops, `equate` carries an equality on to the tests after it, `unroll` writes out queries over a few
//! members, and `lift` turns conditions into operations on whole bit sets.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod equate;
mod fold;
mod known;
mod lift;
mod narrow;
mod optimised;
mod precheck;
#[cfg(test)]
mod print;
mod relation;
mod sets;
mod strip;
#[cfg(test)]
mod testing;
mod unroll;

use ruleplay_bgl_ir::{Mode, Rules, with_large_stack};
use ruleplay_core::Diagnostic;

pub use known::Known;
pub use lift::LARGEST_SET;
pub use optimised::Optimised;
pub use precheck::{Precheck, Prechecks};
pub use relation::Relation;
pub use sets::{FloodMode, Set, Sets};

/// Folding cuts branches off, which narrows types and makes more constant, which folds more.
const ROUNDS: usize = 3;

/// It recurses as deep as the rules nest: see [`with_large_stack`].
pub fn optimise(rules: &Rules, mode: Mode) -> Optimised<'_> {
    let mut optimised = Optimised::narrowed(rules, rules.program.clone());
    for _ in 1..ROUNDS {
        optimised.each_block(fold::block);
        optimised = Optimised::narrowed(rules, optimised.into_program());
    }
    optimised.each_block(fold::block);
    for &id in &optimised.order {
        strip::block(mode, &mut optimised.blocks[id]);
        precheck::block(&optimised.known, id, &mut optimised.blocks[id], &mut optimised.prechecks);
    }
    optimised.each_block(equate::block);
    optimised.each_block(unroll::block);
    lift::program(&mut optimised);
    optimised
}

/// A note for each condition that native code tests member by member, with the reason.
pub fn slow_conditions(rules: &Rules) -> Vec<Diagnostic> {
    with_large_stack(|| optimise(rules, Mode::Bare).notes)
}
