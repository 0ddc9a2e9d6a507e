//! Builds the state that every game starts from: the declared values, and then as much of the
//! rules as is the same in every game.

use std::collections::{HashMap, HashSet};

use ruleplay_core::{Diagnostic, Rng, SeatSet, Severity, Span};

use crate::Rules;
use crate::front::{InitialValue, Initialised, Report};
use crate::interpret::{Evaluator, Executor, Slot, Stop};
use crate::ir::Instruction;
use crate::layout::{Home, header};
use crate::state::{Phase, State};
use crate::value::Value;

/// The steps that all initial values together may take.
const INITIAL_FUEL: u64 = 50_000_000;
/// The steps that the compiler plays ahead. What is left over, each game plays for itself.
const HEAD_START_FUEL: u64 = 3_000_000;

/// The state with its declared values, before any action.
pub(crate) fn prepare(
    rules: &mut Rules,
    initial_values: &[InitialValue],
) -> Result<State, Diagnostic> {
    let mut state = State::blank(rules);
    state.memory.set(header::IN_GAME, 0, Value(SeatSet::all(rules.world.players).0));
    state.memory.clear_fields(rules);
    state.memory.fill_decks(rules);
    initialise(rules, &mut state, initial_values)?;
    Ok(state)
}

/// The part that was played ahead is the same in every game, and so is any fault in it.
pub(crate) fn warn_if_doomed(rules: &Rules, report: &mut Report) {
    let memory = &rules.start().memory;
    if let Some(fault) = memory.fault() {
        let warning =
            Diagnostic { severity: Severity::Warning, ..rules.explain_fault(memory, fault) };
        report.add(warning.hint("every game stops here with a fault, before its first decision"));
    }
}

pub(crate) fn circle_error(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this starting value depends on itself")
        .hint("give one of the values in the circle a number, or set it in `SETUP`")
}

/// Works the values out in the order in which they need each other.
fn initialise(
    rules: &mut Rules,
    state: &mut State,
    values: &[InitialValue],
) -> Result<(), Diagnostic> {
    let slots = values.iter().enumerate().flat_map(|(position, initial)| {
        let slots = match &initial.target {
            Initialised::Variable(variable) => vec![Slot::Variable(*variable)],
            Initialised::Column { column, elements, .. } => {
                elements.iter().map(|&index| Slot::Column(*column, index)).collect()
            }
        };
        slots.into_iter().map(move |slot| (slot, position))
    });
    let (mut unset, mut wanted) = (HashMap::new(), Vec::new());
    for (slot, position) in slots {
        match values[position].value.as_constant() {
            Some(value) => write(rules, state, slot, value),
            None => {
                unset.insert(slot, position);
                wanted.push(slot);
            }
        }
    }
    wanted.reverse();
    let (mut waiting, mut fuel) = (HashSet::new(), INITIAL_FUEL);
    while let Some(slot) = wanted.pop() {
        let Some(initial) = unset.get(&slot).map(|&position| &values[position]) else { continue };
        let is_set = |slot| !unset.contains_key(&slot);
        let mut evaluator = Evaluator::new(rules, &state.memory, &mut state.scratch, fuel);
        evaluator.may_read = Some(&is_set);
        if let (Initialised::Column { this, .. }, Slot::Column(column, index)) =
            (&initial.target, slot)
        {
            evaluator.bind(*this, rules.world.element(rules.program.columns[column].class, index));
        }
        let value = evaluator.value(&initial.value);
        fuel = evaluator.fuel;
        match value {
            Ok(value) => {
                unset.remove(&slot);
                write(rules, state, slot, value);
            }
            Err(Stop::Unknown(needed)) => {
                waiting.insert(slot);
                if waiting.contains(&needed) {
                    return Err(circle_error(initial.span));
                }
                wanted.extend([slot, needed]);
            }
            Err(Stop::Fault(fault)) => return Err(rules.explain_fault(&state.memory, fault)),
            Err(Stop::OutOfFuel) => {
                let error = Diagnostic::error(
                    initial.span,
                    "the starting values take too long to work out",
                );
                return Err(error.hint("set this one in `SETUP`"));
            }
        }
    }
    Ok(())
}

fn write(rules: &mut Rules, state: &mut State, slot: Slot, value: Value) {
    match slot {
        Slot::Variable(variable) => state.memory.set(rules.layout.variables[variable], 0, value),
        Slot::Column(column, index) => match rules.layout.columns[column] {
            (_, Home::State) => state.memory.set_column(rules, column, index, value),
            (array, Home::Tables) => rules.tables.set(array, index, value),
        },
        Slot::Face(_) => unreachable!("no declaration sets a card's kind"),
    }
}

/// Plays to the first decision or, if chance comes first, to the last checkpoint before it.
pub(crate) fn play_ahead(rules: &Rules, mut state: State) -> State {
    let (mut trial, mut unused_chance) = (state.clone(), Rng::chance(0));
    let mut executor = Executor::new(rules, &mut trial, &mut unused_chance, HEAD_START_FUEL);
    let (mut next, mut blocks_to_checkpoint) = (0, 0);
    for blocks_played in 0.. {
        let block = &rules.program.blocks[next];
        if block.is_checkpoint {
            blocks_to_checkpoint = blocks_played;
        }
        if block.instructions.iter().any(Instruction::draws_on_chance) {
            break;
        }
        match executor.block(next) {
            Ok(Some(after)) => next = after,
            Ok(None) => return trial,
            Err(_) => break,
        }
    }
    let mut executor = Executor::new(rules, &mut state, &mut unused_chance, u64::MAX);
    let checkpoint = (0..blocks_to_checkpoint).fold(0, |block, _| {
        executor.block(block).ok().flatten().expect("the trial went on from here")
    });
    state.memory.stop_at(checkpoint, Phase::Running);
    state
}
