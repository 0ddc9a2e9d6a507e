//! Says in plain words why a game stopped.

use ruleplay_core::{Diagnostic, Severity};

use crate::fault::{Cause, Fault, RANGE_OF_NUMBERS};
use crate::front::{grouped, quote};
use crate::ir::{Ending, Exit};
use crate::state::Memory;
use crate::value::Value;
use crate::{Rules, limits};

impl Rules {
    pub(super) fn explain(&self, memory: &Memory) -> Option<Diagnostic> {
        if let Some(fault) = memory.fault() {
            return Some(self.explain_fault(memory, fault));
        }
        let player = memory.mover(self) + 1;
        match &self.program.blocks[memory.block()].exit {
            Exit::Decide(decision) => {
                Some(Diagnostic::new(Severity::Note, decision.span, format!("player {player} is to choose here")))
            }
            Exit::End { ending: Ending::Stuck, span } => Some(
                Diagnostic::warning(*span, format!("player {player} has nothing to choose from"))
                    .hint("say what happens then with `WHEN NONE { ... }`, or rule out the earlier choice that leads here"),
            ),
            _ => None,
        }
    }

    pub(crate) fn explain_fault(&self, memory: &Memory, fault: Fault) -> Diagnostic {
        let error = |message: String| Diagnostic::error(fault.span, message);
        let subject = quote(&self.source, fault.span);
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
                let kind = &self.world.token_kinds[fault.value.0 as u32 as usize];
                error(format!("this would pass the limit of {} `{}` tokens", grouped(kind.limit), kind.name))
                    .hint(format!("allow more with `TOKEN {} LIMIT n`, or `DESTROY` those that are done with", kind.name))
            }
            Cause::EndlessLoop => {
                error(format!("endless loop: {} actions went by with no decision", grouped(limits::WORK)))
                    .hint("every loop must come to an end or to a `SELECT`, and so must `RULES`, which starts again at its end")
            }
            Cause::TurnInsideFor => error("`currentPlayer` cannot be set inside `FOR`".to_owned())
                .hint("use `NEXT TURN`, or set it after the block"),
            cause => {
                let (kind, need) = (self.world.kind_of(fault.value).describe(), cause.need().unwrap_or_default());
                match fault.value {
                    Value::MISSING => error(format!("{subject} is missing, but {need}"))
                        .hint("a value is missing if it was never set, or if it is read from null, a number or a destroyed token"),
                    Value::NULL | Value::DESTROYED => error(format!("{subject} is {kind}, but {need}")),
                    value => error(format!("{subject} is {kind} ({}), but {need}", self.value_name(memory, value, None))),
                }
            }
        }
    }
}
