//! The phases of the front end, in order.

use std::collections::BTreeSet;
use std::sync::Arc;

use ruleplay_bgl_ir::explain::explain_fault;
use ruleplay_bgl_ir::infer::infer_from_text;
use ruleplay_bgl_ir::{Checked, Rules, with_large_stack};
use ruleplay_bgl_syntax::ast::{Example, Game};
use ruleplay_bgl_syntax::{Parsed, parse};
use ruleplay_core::{Diagnostic, Severity, Source, Span};

use crate::declare::declare;
use crate::diagnostics::Diagnostics;
use crate::looks::looks_of;
use crate::resolve::Resolution;
use crate::settings::Settings;
use crate::{
    cost, entries, flow, implied, kind_check, leaks, lower, publishing, scan, shadow, tautology,
};

pub struct Compiled {
    /// `None` if there are errors.
    pub rules: Option<Arc<Rules>>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn compile(source: Source, settings: &Settings) -> Compiled {
    with_large_stack(|| compile_parsed(source.clone(), &parse(source.text()), settings, None))
}

/// Each `EXAMPLE` of a text, with the rules as it sets them up. It has its own players and options.
pub fn compile_examples(source: &Source) -> impl Iterator<Item = (Example, Compiled)> {
    let mut parsed = with_large_stack(|| parse(source.text()));
    std::mem::take(&mut parsed.game.examples).into_iter().map(move |example| {
        let options =
            example.options.iter().map(|(name, value)| (name.text.clone(), value.value)).collect();
        let settings = Settings { players: example.players.map(|it| it.value as usize), options };
        let compiled =
            with_large_stack(|| compile_parsed(source.clone(), &parsed, &settings, Some(&example)));
        (example, compiled)
    })
}

fn compile_parsed(
    source: Source,
    parsed: &Parsed,
    settings: &Settings,
    example: Option<&Example>,
) -> Compiled {
    if let Some(sheet) = parsed.game.sheets.first().filter(|_| !parsed.game.has_sheet_copy) {
        let error = Diagnostic::error(
            sheet.file.span,
            "these rules have no folder in which to look for this sheet",
        );
        let error = error.hint("save them as a file beside it, and open that");
        return Compiled {
            rules: None,
            diagnostics: [parsed.diagnostics.clone(), vec![error]].concat(),
        };
    }
    let game = implied::declare(&parsed.game);
    let text = Text { source: &source, parsed, game: &game, example };
    let (mut checked, mut report) = check(text, settings, &BTreeSet::new());
    let mut metered = BTreeSet::new();
    if !report.has_errors() {
        metered = cost::ranges_to_meter(&checked.world, &checked.program);
    }
    if !metered.is_empty() {
        (checked, report) = check(text, settings, &metered);
    }
    if !report.has_given_up() {
        cost::charge(&mut checked, &metered, &mut report);
    }
    let mut diagnostics = parsed.diagnostics.clone();
    let is_sound = !report.has_errors() && !parsed.has_errors();
    let looks = is_sound.then(|| looks_of(&game, source.text(), checked.world.players));
    let rules = looks.and_then(|looks| {
        Rules::new(source, checked, looks).map_err(|error| diagnostics.push(error)).ok()
    });
    rules.iter().for_each(|rules| warn_if_doomed(rules, &mut report));
    diagnostics.extend(report.finish());
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    Compiled { rules: rules.map(Arc::new), diagnostics }
}

#[derive(Clone, Copy)]
struct Text<'a> {
    source: &'a Source,
    parsed: &'a Parsed,
    /// With the declarations that it only implies.
    game: &'a Game,
    example: Option<&'a Example>,
}

/// The result is fit to run only if there are no errors.
fn check(
    Text { source, parsed, game, example }: Text,
    settings: &Settings,
    metered: &BTreeSet<Span>,
) -> (Checked, Diagnostics) {
    let mut report = Diagnostics::default();
    report.excuse(&parsed.skipped_names);
    let names = Resolution::of(source.text(), parsed);
    let uses = scan::Uses::of(&parsed.game, example, &names);
    let (game, families) = entries::write_out(game, settings, &mut report);
    let (world, symbols) = declare(&game, settings, &mut report);
    let flow = flow::Flow::of(&parsed.game, &names);
    let scopes = shadow::Scopes::of(&flow);
    let input = lower::Input {
        game: &game,
        example,
        families: &families,
        uses: &uses,
        scopes: &scopes,
        metered,
    };
    let (mut checked, _) = lower::lower(input, world, symbols, &mut report);
    if !report.has_given_up() {
        infer_from_text(&checked.world, &mut checked.program, &mut checked.initial_values);
        lower::drop_unsafe_preconditions(&mut checked);
        kind_check::check(source, &checked.program, &mut report);
        if !report.has_errors() && !parsed.has_errors() {
            tautology::check(source, &checked.program, &mut report);
            if checked.has_secrets {
                leaks::check(&checked, &mut report);
                publishing::check(&checked, &mut report);
            }
        }
    }
    (checked, report)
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
