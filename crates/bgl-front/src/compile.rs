//! The phases of the front end, in order.

use std::sync::Arc;

use ruleplay_bgl_ir::explain::explain_fault;
use ruleplay_bgl_ir::infer::infer_from_text;
use ruleplay_bgl_ir::{Checked, Rules, with_large_stack};
use ruleplay_bgl_syntax::{Parsed, parse};
use ruleplay_core::{Diagnostic, Severity, Source};

use crate::declare::declare;
use crate::diagnostics::Diagnostics;
use crate::looks::looks_of;
use crate::resolve::Resolution;
use crate::settings::Settings;
use crate::{cost, entries, flow, kind_check, leaks, lower, publishing, scan, shadow, tautology};

pub struct Compiled {
    /// `None` if there are errors.
    pub rules: Option<Arc<Rules>>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn compile(source: Source, settings: &Settings) -> Compiled {
    with_large_stack(|| {
        let (mut parsed, mut report) = (parse(source.text()), Diagnostics::default());
        let mut diagnostics = std::mem::take(&mut parsed.diagnostics);
        let checked = check(&source, &parsed, settings, &mut report);
        let is_sound = !report.has_errors() && !diagnostics.iter().any(Diagnostic::is_error);
        let rules = is_sound.then(|| Rules::new(source, checked, looks_of(&parsed.game)));
        let rules = rules.and_then(|rules| rules.map_err(|error| diagnostics.push(error)).ok());
        rules.iter().for_each(|rules| warn_if_doomed(rules, &mut report));
        diagnostics.extend(report.finish());
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Compiled { rules: rules.map(Arc::new), diagnostics }
    })
}

/// The result is fit to run only if `report` has no errors.
fn check(
    source: &Source,
    parsed: &Parsed,
    settings: &Settings,
    report: &mut Diagnostics,
) -> Checked {
    report.excuse(&parsed.skipped_names);
    let names = Resolution::of(source.text(), parsed);
    let uses = scan::Uses::of(&parsed.game, &names);
    let (game, families) = entries::write_out(&parsed.game, settings, report);
    let (world, symbols) = declare(&game, settings, report);
    let flow = flow::Flow::of(&parsed.game, &names);
    let scopes = shadow::Scopes::of(&flow);
    let (mut checked, _) = lower::lower((&game, &families), &uses, &scopes, world, symbols, report);
    if !report.has_given_up() {
        infer_from_text(&checked.world, &mut checked.program, &mut checked.initial_values);
        kind_check::check(source, &checked.program, report);
        if !report.has_errors() && !parsed.has_errors() {
            tautology::check(source, &checked.program, report);
            if checked.has_secrets {
                leaks::check(&checked, report);
                publishing::check(&checked, report);
            }
        }
        cost::charge(&checked.world, &mut checked.program, &checked.initial_values, report);
    }
    checked
}

/// The part that was played ahead is the same in every game, and so is any fault in it.
fn warn_if_doomed(rules: &Rules, report: &mut Diagnostics) {
    let memory = &rules.start().memory;
    if let Some(fault) = memory.fault() {
        let warning =
            Diagnostic { severity: Severity::Warning, ..explain_fault(rules, memory, fault) };
        report.add(warning.hint("every game stops here with a fault, before its first decision"));
    }
}
