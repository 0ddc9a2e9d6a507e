//! Warns of slips: what the language allows, but the author can hardly have meant. Each file has
//! one family. Where a pattern also has a sound use, the lint keeps quiet.

mod bounds;
mod candidates;
mod comparisons;
mod context;
mod edits;
mod idle;
mod off_board;
mod overwrites;
mod players;
mod setup;
mod stock;
mod turns;
mod unread;
mod unset;
mod unused;

use ruleplay_bgl_ir::with_large_stack;
use ruleplay_bgl_syntax::{misleading_layout, parse};
use ruleplay_core::{Diagnostic, Span};

use super::flow::Flow;
use super::resolve::Resolution;
use super::shadow::Scopes;
use crate::Compiled;
use context::{Context, Place};

/// The slips in rules that have no errors, in the order of the text. What the compiler has said of
/// a place is not said again, unless with a fix.
pub fn lint(compiled: &Compiled) -> Vec<Diagnostic> {
    let Some(rules) = &compiled.rules else { return Vec::new() };
    let mut slips = with_large_stack(|| {
        let parsed = parse(rules.source.text());
        let names = Resolution::of(rules.source.text(), &parsed);
        let flow = Flow::of(&parsed.game, &names);
        let scopes = Scopes::of(&flow);
        let cx = Context::new(rules, &parsed, &flow, &scopes);
        check(&cx);
        cx.finish()
    });
    let is_said = |slip: Span| {
        compiled.diagnostics.iter().filter_map(|it| it.span).any(|said| slip.to(said) == slip)
    };
    slips.retain(|slip| !slip.fixes.is_empty() || !slip.span.is_some_and(is_said));
    slips
}

/// Of two warnings about one place the first is kept, so causes come before their effects.
fn check(cx: &Context) {
    misleading_layout(cx.text, cx.parsed).into_iter().for_each(|it| cx.add(it.warning));
    overwrites::check(cx);
    off_board::check(cx);
    candidates::check(cx);
    players::check(cx);
    setup::check(cx);
    turns::check(cx);
    unused::check(cx);
    stock::check(cx);
    unread::check(cx);
    unset::check(cx);
    idle::check(cx);
    comparisons::check(cx);
    bounds::check(cx);
}
