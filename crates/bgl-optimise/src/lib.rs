//! The optimiser: rewrites a program for the native back end. It drops branches and checks, but a
//! block keeps its number and the state its layout, so the result can go on from any state of the
//! interpreter.
//!
//! No pass knows any game. In order: `narrow` narrows types to what can follow from the starting
//! state, `fold` works out what is then known, `strip` drops what nobody is told or counts,
//! `precheck` takes overflow checks out of loops, `equate` carries an equality on to the tests after
//! it, `unroll` writes out queries over a few members, `look_ahead` finds what each `AFTER` touches,
//! and `lift` turns conditions and loops into operations on whole bit sets. The back end then asks
//! `tabulate` what to look up in a table, and `memo` which results to keep.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod advice;
mod bulk;
mod equate;
mod fold;
mod keys;
mod known;
mod lift;
mod look_ahead;
mod memo;
mod narrow;
mod optimised;
mod precheck;
mod print;
mod relation;
mod sets;
mod strip;
mod tabulate;
#[cfg(test)]
mod testing;
mod unroll;
mod weight;

use ruleplay_bgl_ir::{Mode, Rules, with_large_stack};
use ruleplay_core::Diagnostic;

pub use bulk::{Bulk, Fill, Search};
pub use keys::Key;
pub use known::Known;
pub use lift::{LARGEST_SET, MOST_TOUCHED};
pub use look_ahead::{Region, Regions};
pub use memo::Memos;
pub use optimised::Optimised;
pub use precheck::{Precheck, Prechecks};
pub use relation::Relation;
pub use sets::{FloodMode, Part, Set, Sets};
pub use tabulate::{Entries, Tabulator};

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
    optimised.regions = Regions::new(&optimised.known.program, &optimised.blocks, &optimised.order);
    lift::program(&mut optimised, mode);
    optimised
}

/// A note for each condition that native code tests member by member, with the reason.
pub fn slow_conditions(rules: &Rules) -> Vec<Diagnostic> {
    with_large_stack(|| optimise(rules, Mode::Bare).notes)
}

/// A note for each use of a form that is costly however it is compiled.
pub fn costly_forms(rules: &Rules) -> Vec<Diagnostic> {
    with_large_stack(|| advice::costly_forms(&optimise(rules, Mode::Bare)))
}
