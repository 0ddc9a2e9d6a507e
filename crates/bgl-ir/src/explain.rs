//! Says in plain words why a game stopped.

use ruleplay_core::{Diagnostic, Severity, Source, Span};

use crate::fault::{Cause, Fault, RANGE_OF_NUMBERS};
use crate::limits;
use crate::module::Module;
use crate::program::{Ending, Exit};
use crate::state::Memory;
use crate::value::Value;

/// Why a game waits, is stuck or has faulted.
pub fn explain(module: &Module, memory: &Memory) -> Option<Diagnostic> {
    if let Some(fault) = memory.fault() {
        return Some(explain_fault(module, memory, fault));
    }
    let player = memory.mover(module) + 1;
    match &module.program.blocks[memory.block()].exit {
        Exit::Decide(decision) => {
            let message = format!("player {player} is to choose here");
            Some(Diagnostic::new(Severity::Note, decision.span, message))
        }
        Exit::End { ending: Ending::Stuck, span } => {
            let hint = "say what happens then with `WHEN NONE { ... }`, or rule out the earlier \
                        choice that leads here";
            let message = format!("player {player} has nothing to choose from");
            Some(Diagnostic::warning(*span, message).hint(hint))
        }
        _ => None,
    }
}

pub fn explain_fault(module: &Module, memory: &Memory, fault: Fault) -> Diagnostic {
    let error = |message: String| Diagnostic::error(fault.span, message);
    let subject = quote(&module.source, fault.span);
    match fault.cause {
            Cause::DivisionByZero => error(format!("division by zero: {subject} is 0")),
            Cause::Overflow | Cause::TotalOverflow => {
                let subject = if fault.cause == Cause::Overflow { &subject } else { "this total" };
                error(format!("overflow: {subject} is out of range, as {RANGE_OF_NUMBERS}"))
                    .hint("count in larger units, or set a limit on what keeps growing")
            }
            Cause::TooManyNumbers => error(format!("this range has more than {} numbers", grouped(limits::NUMBERS))),
            Cause::EmptyRoll => error("this roll has no numbers: its lower bound is above its upper".to_owned()),
            Cause::TokenLimit => {
                let kind = &module.world.token_kinds[fault.value.0 as u32 as usize];
                error(format!("this would pass the limit of {} `{}` tokens", grouped(kind.limit), kind.name))
                    .hint(format!("allow more with `TOKEN {} LIMIT n`, or `DESTROY` those that are done with", kind.name))
            }
            Cause::EndlessLoop => {
                error(format!("endless loop: {} actions went by with no decision", grouped(limits::WORK)))
                    .hint("every loop must come to an end or to a `SELECT`, and so must `RULES`, which starts again at its end")
            }
            Cause::OwnTokenLimit => error("this would pass the `LIMIT` that each player has of these tokens".to_owned())
            .hint("allow more, or `DESTROY` those that are done with"),
        Cause::TooManySets => error(format!("this has tried {} sets, which is the limit", grouped(limits::SETS)))
            .hint("move what it can of `SO THAT` into the `WHERE`, or say how many members a set has"),
        Cause::SearchTooLong => error("there are too many ways to try here".to_owned()).hint("narrow the range with `IN` or `WHERE`"),
        Cause::NegativeLength => error("a length here is below 0".to_owned()).hint("add the same number to each"),
        Cause::TooManyPositions => error(format!("{} positions are remembered already", grouped(limits::POSITIONS)))
            .hint("`FORGET` them after a move that cannot be undone, or end the game sooner"),
        Cause::NoSuchEntry => error(format!("{subject} is not among the entries, so nothing can be stored there"))
                .hint("entries count from 1; test it with an `IF` first, or declare more of them"),
            Cause::CardsTooDeep => error(format!("this would run a card within {} others", limits::CARD_DEPTH))
                .hint("move a card away before it is resolved, so that it cannot choose itself"),
            Cause::TurnInsideFor => error("`currentPlayer` cannot be set inside `FOR`".to_owned())
                .hint("use `NEXT TURN`, or set it after the block"),
            cause => {
                let (kind, need) = (module.world.kind_of(fault.value).describe(), cause.need().unwrap_or_default());
                match fault.value {
                    Value::MISSING => error(format!("{subject} is missing, but {need}"))
                        .hint("a value is missing if it was never set, or if it is read from null, a number or a destroyed token"),
                    Value::NULL | Value::DESTROYED => error(format!("{subject} is {kind}, but {need}")),
                    value => error(format!("{subject} is {kind} ({}), but {need}", memory.name_of(module, value, None))),
                }
            }
        }
}

pub fn circle_error(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this starting value depends on itself")
        .hint("give one of the values in the circle a number, or set it in `SETUP`")
}

/// The text at a place in backticks, or "this" if it is too long to repeat.
pub fn quote(source: &Source, span: Span) -> String {
    let text = source.slice(span);
    if text.is_empty() || text.len() > 48 || text.contains('\n') {
        "this".to_owned()
    } else {
        format!("`{text}`")
    }
}

/// 1000000 as "1,000,000".
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) && !text.ends_with('-') {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
