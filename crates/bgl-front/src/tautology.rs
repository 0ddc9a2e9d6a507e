//! Warns of what is allowed but cannot be meant: `pawn.row`, which is always missing, or
//! `f.token == me`, which is never so. Such a slip gives no fault, only a game that plays wrongly.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::explain::quote;
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, orders};
use ruleplay_bgl_ir::{Expr, Op, Program};
use ruleplay_core::{Diagnostic, Source, Span};

use crate::diagnostics::Diagnostics;

pub(super) fn check(source: &Source, program: &Program, report: &mut Diagnostics) {
    let mut finder = Finder { source, program, verdicts: BTreeMap::new() };
    for block in &program.blocks {
        block.each_expr(&mut |root| root.walk(&mut |expr| finder.expr(expr)));
    }
    for (span, warning) in finder.verdicts {
        let is_news = |_: &Diagnostic| report.takes_warnings() && !report.mentions_part_of(span);
        if let Some(warning) = warning.filter(is_news) {
            report.add(warning);
        }
    }
}

struct Finder<'a> {
    source: &'a Source,
    program: &'a Program,
    /// A text may be written out many times, with other kinds each time. One copy that makes
    /// sense clears it for good.
    verdicts: BTreeMap<Span, Option<Diagnostic>>,
}

/// The step from one kind to another that has the attribute which the first lacks.
const DETOURS: [(Class, &str, Class); 4] = [
    (Class::Token, "field", Class::Field),
    (Class::Field, "token", Class::Token),
    (Class::Deck, "top", Class::Card),
    (Class::Card, "deck", Class::Deck),
];

impl Finder<'_> {
    fn expr(&mut self, expr: &Expr) {
        match &expr.op {
            Op::Require { value, cause, span } => self.operand(value, Some(*cause), *span),
            Op::Arithmetic { sides, spans, .. } | Op::Compare { sides, spans, .. } => {
                (0..2).for_each(|side| self.operand(&sides[side], None, spans[side]));
            }
            _ => {}
        }
        if let Op::Compare { comparison, sides, spans } = &expr.op
            && !orders(*comparison)
        {
            self.equality(sides, spans);
        }
    }

    fn operand(&mut self, value: &Expr, cause: Option<Cause>, span: Span) {
        let kinds = value.ty.kinds;
        // The parts of a `+=` share its span, and the inner one tells more.
        if kinds.is_empty() || matches!(value.op, Op::Require { .. }) {
            return;
        }
        let accepted = cause.map_or(Kinds::ANY, Cause::accepts);
        let is_foregone = kinds.within(Kinds::MISSING | (Kinds::NULL - accepted));
        self.judge(span, is_foregone, |me| {
            let message = match cause.and_then(Cause::need) {
                Some(need) if kinds == Kinds::NULL => format!("this is always null, but {need}"),
                _ => format!("{} is always {}", quote(me.source, span), kinds.describe()),
            };
            let mut warning = Diagnostic::warning(span, message);
            warning.hints.extend(me.why_absent(value));
            warning
        });
    }

    fn why_absent(&self, value: &Expr) -> Option<String> {
        match &value.op {
            Op::Attribute { of, .. } if of.ty.kinds == Kinds::MISSING => self.why_absent(of),
            Op::Attribute { of, attribute } => {
                let (name, holder) = (&self.program.attributes[*attribute].name, present(of));
                if holder.classes().any(|class| self.program.access(*attribute, class).is_some()) {
                    return Some(format!("nothing gives `{name}` a first value"));
                }
                let detour = DETOURS.iter().find(|&&(from, _, to)| {
                    holder == Kinds::of(from) && self.program.access(*attribute, to).is_some()
                });
                let advice = detour.map(|(_, step, _)| format!(": write `.{step}.{name}`"));
                let holder = if holder.is_empty() { Kinds::NULL } else { holder }.describe();
                Some(format!("{holder} has no `{name}`{}", advice.unwrap_or_default()))
            }
            Op::Variable(variable) => {
                let name = self.program.places[*variable].name.as_ref()?;
                let is_attribute = self.program.attributes.iter().any(|it| it.name == *name);
                let advice = match is_attribute {
                    true => format!("it is an attribute: say whose, as in `me.{name}`"),
                    false => format!("declare it before `RULES`, as in `{name} = 0`"),
                };
                (value.ty.kinds == Kinds::MISSING).then_some(advice)
            }
            _ => None,
        }
    }

    fn equality(&mut self, sides: &[Expr; 2], spans: &[Span; 2]) {
        let [left, right] = sides.each_ref().map(present);
        if left.is_empty() || right.is_empty() {
            return;
        }
        let span = spans[0].to(spans[1]);
        let may_be_equal = (sides[0].ty.kinds - Kinds::MISSING).meets(sides[1].ty.kinds);
        let lists = sides[0].ty.names.zip(sides[1].ty.names);
        let mixes_lists = lists.is_some_and(|(one, other)| one != other);
        self.judge(span, !may_be_equal || mixes_lists, |me| {
            let [first, second] = spans.map(|span| quote(me.source, span));
            if may_be_equal {
                let message = format!("{first} and {second} are of different `NAMES` lists");
                let hint = "they are equal when they have the same place in their lists";
                return Diagnostic::warning(span, message).hint(hint);
            }
            let (left_is, right_is) = (left.describe(), right.describe());
            let message =
                format!("{first} is {left_is} and {second} is {right_is}, so they are never equal");
            let mut warning = Diagnostic::warning(span, message);
            warning.hints.extend(advice(left, right).or(advice(right, left)).map(str::to_owned));
            warning
        });
    }

    fn judge(&mut self, span: Span, is_foregone: bool, warning: impl FnOnce(&Self) -> Diagnostic) {
        if !is_foregone {
            self.verdicts.insert(span, None);
        } else if span.start != span.end && !self.verdicts.contains_key(&span) {
            self.verdicts.insert(span, Some(warning(self)));
        }
    }
}

fn present(value: &Expr) -> Kinds {
    value.ty.kinds - Kinds::MISSING - Kinds::NULL - Kinds::DESTROYED
}

fn advice(one: Kinds, other: Kinds) -> Option<&'static str> {
    Some(match (one, other) {
        (Kinds::PLAYER, Kinds::NUMBER) => "add `.number` for the player's seat",
        (Kinds::TOKEN | Kinds::FIELD, Kinds::PLAYER) => "add `.owner` for whose it is",
        (Kinds::TOKEN, Kinds::FIELD) => "add `.field` for where the token stands",
        (Kinds::TOKEN, Kinds::NUMBER) => "where there is no token, it is `null`",
        (Kinds::CARD, Kinds::NUMBER) => "compare one of the card's attributes",
        (Kinds::CARD, Kinds::DECK) => "add `.deck` for where the card lies",
        (Kinds::DECK, Kinds::NUMBER) => "add `.cardCount` for the number of its cards",
        _ => return None,
    })
}
