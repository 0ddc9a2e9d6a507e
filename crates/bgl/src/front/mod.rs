//! From the tree of a text to a checked program.

mod cost;
mod declare;
mod flow;
mod futile;
mod holes;
mod kind_check;
mod leaks;
mod lint;
mod lower;
mod publishing;
mod report;
mod scan;
mod shadow;
mod stock;
mod symbols;

use ruleplay_bgl_syntax::Parsed;
use ruleplay_core::{Source, Span};

pub(crate) use kind_check::quote;
pub use lint::lint;
pub(crate) use report::{Report, grouped};
pub use shadow::{own_names, share_choices};

use crate::Settings;
use crate::infer::infer_from_text;
use crate::ir::{ColumnId, Expr, LocalId, Program, VariableId};
use crate::script::Script;
use crate::world::World;

pub(crate) struct Checked {
    pub world: World,
    pub program: Program,
    pub script: Script,
    pub initial_values: Vec<InitialValue>,
    pub options: Vec<(String, i32)>,
    /// Whether a deck or a `SECRET` hides anything.
    pub has_secrets: bool,
}

/// What a declaration gives a variable, or some elements' attribute, before setup.
pub(crate) struct InitialValue {
    pub target: Initialised,
    pub value: Expr,
    pub span: Span,
}

pub(crate) enum Initialised {
    Variable(VariableId),
    /// `this` is each of the elements in turn.
    Column {
        column: ColumnId,
        elements: Vec<usize>,
        this: LocalId,
    },
}

/// The result is fit to run only if `report` has no errors.
pub(crate) fn check(
    source: &Source,
    parsed: &Parsed,
    settings: &Settings,
    report: &mut Report,
) -> Checked {
    report.excuse(&parsed.skipped_names);
    let uses = scan::Uses::of(&parsed.game);
    let (world, symbols) = declare::declare(&parsed.game, settings, report);
    let flow = flow::Flow::of(&parsed.game);
    let scopes = shadow::Scopes::of(&flow);
    let (mut checked, _) = lower::lower(parsed, &uses, &scopes, world, symbols, report);
    if !report.has_given_up() {
        infer_from_text(&checked.world, &mut checked.program, &mut checked.initial_values);
        kind_check::check(source, &checked.program, report);
        if !report.has_errors() && !parsed.has_errors() {
            futile::check(source, &checked.program, report);
            if checked.has_secrets {
                leaks::check(&checked, report);
                publishing::check(&checked, report);
            }
        }
        cost::charge(&checked.world, &mut checked.program, &checked.initial_values, report);
    }
    checked
}
