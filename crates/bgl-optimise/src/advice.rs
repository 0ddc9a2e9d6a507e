//! Tells an author which forms are costly however they are compiled, and how to use them less.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::{Action, Aggregate, Instruction, Op};
use ruleplay_core::{Diagnostic, Severity};

use crate::Optimised;

/// What it does, and what to write.
type Advice = [&'static str; 2];

const LOOK_AHEAD: Advice = [
    "`AFTER` plays its actions and takes them back, each time that it is asked",
    "put cheap tests before it, and skip it where its answer is plain, as in `isSafe(this) OR AFTER ...`",
];
const SETS: Advice = [
    "this goes through the sets one by one",
    "what each member must be by itself goes in the `WHERE`, which leaves fewer sets than `SO THAT`",
];
const SEARCH: Advice = [
    "this searches afresh each time that it is asked",
    "keep its result in a variable, and work it out again only when it can have changed",
];

/// A note for each place.
pub(crate) fn costly_forms(optimised: &Optimised) -> Vec<Diagnostic> {
    let mut found = BTreeMap::new();
    for block in optimised.order.iter().map(|&id| &optimised.blocks[id]) {
        for instruction in &block.instructions {
            if let Instruction::Perform { action: Action::Suppose { .. }, span, .. } = instruction {
                found.insert(*span, LOOK_AHEAD);
            }
        }
        block.each_expr(&mut |expr| {
            expr.walk(&mut |part| {
                let Op::Aggregate { aggregate, range, .. } = &part.op else { return };
                found.extend(match aggregate {
                    Aggregate::Sets { .. } => Some((range.span, SETS)),
                    Aggregate::Deadwood | Aggregate::Shortest | Aggregate::Longest => {
                        Some((range.span, SEARCH))
                    }
                    _ => None,
                });
            });
        });
    }
    let places = found.into_iter().filter(|(span, _)| span.start < span.end);
    places
        .map(|(span, [what, instead])| Diagnostic::new(Severity::Note, span, what).hint(instead))
        .collect()
}
