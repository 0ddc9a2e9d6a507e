//! Builds the state that every game starts from: the declared values, and then as much of the
//! rules as is the same in every game.

use std::collections::{HashMap, HashSet};

use ruleplay_core::{Diagnostic, Rng, SeatSet, Source};

use crate::explain::{circle_error, explain_fault};
use crate::interpret::{Evaluator, Executor, Read, Stop};
use crate::layout::header;
use crate::module::Module;
use crate::program::{InitialValue, Program, Slot};
use crate::state::{Phase, State};
use crate::value::Value;
use crate::world::World;

/// The steps that all initial values together may take.
const INITIAL_FUEL: u64 = 50_000_000;
/// The steps that the compiler plays ahead. What is left over, each game plays for itself.
const HEAD_START_FUEL: u64 = 3_000_000;

/// Lays a program out, and works out its declared values: the tables, and the state before setup.
pub(crate) fn load(
    source: Source,
    world: World,
    program: Program,
    values: &[InitialValue],
) -> Result<(Module, State), Diagnostic> {
    let mut module = Module::new(source, world, program)?;
    let mut state = State::blank(&module);
    state.memory.set(header::IN_GAME, 0, Value(SeatSet::all(module.world.players).0));
    state.memory.clear_fields(&module);
    state.memory.fill_decks(&module);
    initialise(&mut module, &mut state, values)?;
    Ok((module, state.clone()))
}

/// Works the values out in the order in which they need each other.
fn initialise(
    module: &mut Module,
    state: &mut State,
    values: &[InitialValue],
) -> Result<(), Diagnostic> {
    let slots = values.iter().enumerate().flat_map(|(position, initial)| {
        initial.indices.iter().map(move |&index| (Slot { place: initial.place, index }, position))
    });
    let (mut unset, mut wanted) = (HashMap::new(), Vec::new());
    for (slot, position) in slots {
        match values[position].value.as_constant() {
            Some(value) => write(module, state, slot, value),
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
        let is_set = |read| !matches!(read, Read::Slot(slot) if unset.contains_key(&slot));
        let mut evaluator = Evaluator::new(module, &state.memory, &mut state.scratch, fuel);
        evaluator.may_read = Some(&is_set);
        if let Some((this, class)) = initial.this.zip(module.program.places[slot.place].class) {
            evaluator.bind(this, module.world.element(class, slot.index));
        }
        let value = evaluator.value(&initial.value);
        fuel = evaluator.fuel;
        match value {
            Ok(value) => {
                unset.remove(&slot);
                write(module, state, slot, value);
            }
            Err(Stop::Unknown(Read::Face(_))) => unreachable!("every face may be read"),
            Err(Stop::Unknown(Read::Slot(needed))) => {
                waiting.insert(slot);
                if waiting.contains(&needed) {
                    return Err(circle_error(initial.span));
                }
                wanted.extend([slot, needed]);
            }
            Err(Stop::Fault(fault)) => return Err(explain_fault(module, &state.memory, fault)),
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

fn write(module: &mut Module, state: &mut State, Slot { place, index }: Slot, value: Value) {
    let slots = module.layout.places[place];
    match slots.is_in_state {
        true => state.memory.store(module, place, index, value),
        false => slots.array.set(&mut module.tables, index, value.0),
    }
}

/// Plays to the first decision or, if chance comes first, to the last checkpoint before it. Also
/// returns how many blocks that took.
pub(crate) fn play_ahead(module: &Module, mut state: State) -> (State, usize) {
    let (mut trial, mut unused_chance) = (state.clone(), Rng::chance(0));
    let mut executor = Executor::new(module, &mut trial, &mut unused_chance, HEAD_START_FUEL);
    let (mut next, mut blocks_to_checkpoint) = (0, 0);
    for blocks_played in 0.. {
        let block = &module.program.blocks[next];
        if block.is_checkpoint {
            blocks_to_checkpoint = blocks_played;
        }
        if block.instructions.iter().any(|it| it.effects(&module.program).draws) {
            break;
        }
        match executor.block(next) {
            Ok(Some(after)) => next = after,
            Ok(None) => return (trial, blocks_played + 1),
            Err(_) => break,
        }
    }
    let mut executor = Executor::new(module, &mut state, &mut unused_chance, u64::MAX);
    let checkpoint = (0..blocks_to_checkpoint).fold(0, |block, _| {
        executor.block(block).ok().flatten().expect("the trial went on from here")
    });
    state.memory.stop_at(checkpoint, Phase::Running);
    (state, blocks_to_checkpoint)
}
