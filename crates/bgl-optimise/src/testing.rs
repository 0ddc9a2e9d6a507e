//! Shows a few actions after each pass.

use std::sync::Arc;

use ruleplay_bgl_front::{Settings, compile};
use ruleplay_bgl_ir::{Block, Exit, Mode, Rules};
use ruleplay_core::Source;

use super::print::Printer;
use super::{Optimised, equate, fold, optimise, unroll};

/// A game on a 4 by 4 grid `G` with tokens `A`, whose actions follow the choice of a field `f`.
pub(super) struct Case {
    rules: Arc<Rules>,
    /// What to leave out on each side.
    frame: [&'static str; 2],
}

impl Case {
    pub fn new(declarations: &str, actions: &str) -> Case {
        let text = format!(
            "GAME T PLAYERS 2 GRID G 4 BY 4 TOKEN A {declarations}
             RULES {{ SELECT FIELD AS f SPAWN A TO f {actions} END TURN }}"
        );
        let compiled = compile(Source::new("test", text), &Settings::default());
        let rules = compiled.rules.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
        Case { rules, frame: ["", ""] }
    }

    /// Shows the range of the fields that pass a condition.
    pub fn condition(filter: &str) -> Case {
        Case {
            frame: ["n = count(", ")"],
            ..Case::new("", &format!("n = COUNT(FIELD WHERE {filter})"))
        }
    }

    pub fn before(&self) -> String {
        self.show(&Optimised::narrowed(&self.rules, self.rules.program.clone()))
    }

    pub fn folded(&self) -> String {
        self.after(&[fold::block])
    }

    pub fn equated(&self) -> String {
        self.after(&[fold::block, equate::block])
    }

    pub fn unrolled(&self) -> String {
        self.after(&[fold::block, unroll::block])
    }

    pub fn lifted(&self) -> String {
        self.show(&optimise(&self.rules, Mode::Bare))
    }

    pub fn with_optimised<T>(&self, ask: impl FnOnce(&Optimised) -> T) -> T {
        ask(&optimise(&self.rules, Mode::Bare))
    }

    /// When each is needed.
    pub fn prechecks(&self) -> String {
        let optimised = optimise(&self.rules, Mode::Bare);
        let printer = Printer { rules: &self.rules, sets: &optimised.sets };
        let tests = optimised.prechecks.values().map(|it| printer.expr(&it.is_needed));
        tests.collect::<Vec<_>>().join("; ")
    }

    fn after(&self, passes: &[fn(&super::Known, &mut Block)]) -> String {
        let mut optimised = Optimised::narrowed(&self.rules, self.rules.program.clone());
        passes.iter().for_each(|&pass| optimised.each_block(pass));
        self.show(&optimised)
    }

    /// Locals are numbered from 0 in the order in which they appear.
    fn show(&self, optimised: &Optimised) -> String {
        let printer = Printer { rules: &self.rules, sets: &optimised.sets };
        let blocks = optimised.order.iter().map(|&block| &optimised.blocks[block]);
        let text = blocks.flat_map(|block| written(&printer, block)).collect::<Vec<_>>().join("; ");
        let text = text
            .strip_prefix(self.frame[0])
            .and_then(|it| it.strip_suffix(self.frame[1]))
            .unwrap_or(&text);
        let (mut pieces, mut seen) = (text.split('x'), Vec::new());
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let (digits, rest) =
                piece.split_at(piece.find(|it: char| !it.is_ascii_digit()).unwrap_or(piece.len()));
            if digits.is_empty() {
                return format!("{text}x{rest}");
            }
            if !seen.contains(&digits) {
                seen.push(digits);
            }
            format!("{text}x{}{rest}", seen.iter().take_while(|&&it| it != digits).count())
        })
    }
}

/// The block's assignments to names and its branch, which is what the tests write.
fn written(printer: &Printer, block: &Block) -> Vec<String> {
    let is_named = |(variable, _)| printer.rules.program.places[variable].name.is_some();
    let lines = block
        .instructions
        .iter()
        .filter(|it| it.as_store().is_some() || it.as_set().is_some_and(is_named));
    let branch =
        if let Exit::Branch { condition, .. } = &block.exit { Some(condition) } else { None };
    lines
        .map(|it| printer.instruction(it))
        .chain(branch.map(|it| format!("if {}", printer.expr(it))))
        .collect()
}
