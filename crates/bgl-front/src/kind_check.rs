//! Finds values that cannot be of the kind that their use needs.

use ruleplay_bgl_ir::explain::{grouped, quote};
use ruleplay_bgl_ir::fault::{Cause, RANGE_OF_NUMBERS};
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Class, Value, orders};
use ruleplay_bgl_ir::{
    Access, Action, Expr, Instruction, Op, Operand, Operator, Program, Range, Source as Members,
    Target, limits,
};
use ruleplay_core::{Diagnostic, Severity, Source, Span};

use crate::diagnostics::Diagnostics;

pub(super) fn check(source: &Source, program: &Program, report: &mut Diagnostics) {
    let mut checker = Checker { source, program, report };
    for block in &program.blocks {
        block.each_expr(&mut |root| root.walk(&mut |expr| checker.expr(expr)));
        block.each_operand(|operand| {
            if let Operand::Members(range) = operand {
                checker.range(range);
            }
        });
        block.instructions.iter().for_each(|instruction| checker.instruction(instruction));
    }
}

struct Checker<'a> {
    source: &'a Source,
    program: &'a Program,
    report: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Perform { action: Action::Roll { .. }, operands, span, .. }
                if count(&operands[0], &operands[1]).is_some_and(|it| it < 1) =>
            {
                let message = "this roll has no numbers: the lower must come first";
                self.warn_of_fault(*span, message.to_owned());
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, span }, value }
                if of.ty.kinds == Kinds::TOKEN =>
            {
                if let Some(Access::Builtin(builtin)) =
                    self.program.access(*attribute, Class::Token)
                {
                    self.operand(value, builtin.cause_when_assigned(), *span);
                }
            }
            _ => {}
        }
    }

    fn range(&mut self, range: &Range) {
        if let Members::Numbers(low, high) = &range.source
            && count(low, high).is_some_and(|count| count > limits::NUMBERS as i64)
        {
            let most = grouped(limits::NUMBERS);
            self.warn_of_fault(range.span, format!("this range has more than {most} numbers"));
        }
    }

    fn warn_of_fault(&mut self, span: Span, message: String) {
        self.report.add(Diagnostic::warning(span, message).hint(STOPS_THE_GAME));
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.op {
            Op::Require { value, cause: Cause::Tested, span } => self.tested(value.ty, *span),
            Op::Require { value, cause, span } => self.operand(value, *cause, *span),
            Op::Arithmetic { operator, sides, spans, .. } => {
                (0..2).for_each(|side| self.operand(&sides[side], Cause::Computed, spans[side]));
                let divides = matches!(operator, Operator::Divide | Operator::Remainder);
                if divides && sides[1].as_constant() == Some(Value::number(0)) {
                    self.warn_of_fault(spans[1], "this divides by zero".to_owned());
                }
                let bounds = Type::exact_bounds(*operator, [sides[0].ty, sides[1].ty]);
                if bounds.is_some_and(|(low, high)| low > i32::MAX.into() || high < i32::MIN.into())
                {
                    let message = format!("this overflows: {RANGE_OF_NUMBERS}");
                    self.warn_of_fault(spans[0].to(spans[1]), message);
                }
            }
            Op::Query { range, .. } | Op::Aggregate { range, .. } => self.range(range),
            Op::Compare { comparison, sides, spans } if orders(*comparison) => {
                (0..2).for_each(|side| self.operand(&sides[side], Cause::Ordered, spans[side]));
            }
            _ => {}
        }
    }

    /// Only what never holds anything but `true` and `false` is a condition.
    fn tested(&mut self, ty: Type, span: Span) {
        let is_yes_or_no =
            ty.is(Kinds::NUMBER | Kinds::MISSING) && ty.names == Some(Type::YES_OR_NO);
        if !is_yes_or_no && !ty.is(Kinds::MISSING) {
            self.report.add(no_condition(span).hint(
                "or give it only `true`, `false` and conditions, also as its starting value",
            ));
        }
    }

    /// It is an error where the text itself gives the kind, and a warning where it was inferred
    /// from what is stored or passed: those rules may well never get there.
    fn operand(&mut self, value: &Expr, cause: Cause, span: Span) {
        let absent = Kinds::MISSING | Kinds::NULL | Kinds::DESTROYED;
        let (found, Some(need)) = (value.ty.kinds - absent, cause.need()) else { return };
        if found.is_empty() || found.meets(cause.accepts()) || span.start == span.end {
            return;
        }
        let is_certain = self.is_spelt_out(value);
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let message = format!("{} is {}, but {need}", quote(self.source, span), found.describe());
        let mut diagnostic = Diagnostic::new(severity, span, message);
        diagnostic.hints.extend(advice(cause, found).map(str::to_owned));
        self.report.add(if is_certain { diagnostic } else { diagnostic.hint(STOPS_THE_GAME) });
    }

    fn is_spelt_out(&self, value: &Expr) -> bool {
        match &value.op {
            Op::Variable(variable) => !self.program.places[*variable].is_untyped,
            Op::Attribute { of, attribute } => {
                let is_fixed = |class| match self.program.access(*attribute, class) {
                    Some(Access::Place(column)) => !self.program.places[column].is_assigned,
                    _ => true,
                };
                of.ty.kinds.classes().all(is_fixed)
            }
            Op::Require { value, .. } => self.is_spelt_out(value),
            Op::Local(_) | Op::Let { .. } | Op::If { .. } => false,
            _ => true,
        }
    }
}

/// How many numbers lie from one bound to the other, if both are written out.
fn count(low: &Expr, high: &Expr) -> Option<i64> {
    let number = |bound: &Expr| match &bound.op {
        Op::Require { value, .. } => value.as_constant()?.as_number().map(i64::from),
        _ => None,
    };
    Some(number(high)? - number(low)? + 1)
}

pub(super) fn no_condition(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is a value, but a condition is needed here")
        .hint("compare it with something, as in `x > 0` or `x != null`")
}

const STOPS_THE_GAME: &str = "a game that gets here stops with a fault";

fn advice(cause: Cause, found: Kinds) -> Option<&'static str> {
    Some(match (cause, found) {
        (Cause::CardDestination, Kinds::FIELD) => {
            "cards lie in decks and tokens on fields: declare a deck for the place, as in \
             `PUBLIC DECK table`"
        }
        (Cause::CardDestination, Kinds::PLAYER) => {
            "name one of that player's decks, as in `me.hand`"
        }
        (Cause::TokenDestination, Kinds::DECK) => "tokens stand on fields, and cards lie in decks",
        (Cause::TokenDestination, Kinds::TOKEN) => "add `.field` for the field that it stands on",
        (Cause::Direction, Kinds::NUMBER) => {
            "`[ ]` steps from a field, as in `f[north]`; for a card of a deck, write `NTH(2, CARD IN stock)`, and along a track `AHEAD(f, 2)`"
        }
        (Cause::MovedToken, Kinds::CARD) => "write `MOVE CARD`",
        (Cause::MovedCard, Kinds::TOKEN) => "write `MOVE TOKEN`",
        (Cause::MovedCard, Kinds::DECK) => "add `.top` for its top card, or use `DEAL`",
        (Cause::MovedToken | Cause::DestroyedToken, Kinds::FIELD) => {
            "add `.token` for the token that stands on it"
        }
        (Cause::DestroyedToken, Kinds::CARD) => "cards are never destroyed: move it to a deck",
        (Cause::Computed | Cause::Ordered, Kinds::PLAYER) => "add `.number` for the player's seat",
        (Cause::Computed | Cause::Ordered | Cause::Updated, Kinds::FIELD) => {
            "count with its `.row`, `.column` or, on a track, `.number`, as in `Path[f.number + 3]`"
        }
        (Cause::Computed | Cause::Ordered | Cause::Count, Kinds::DECK) => {
            "add `.cardCount` for the number of its cards"
        }
        _ => return None,
    })
}
