//! Finds what setup has settled: narrower types, and the variables and attributes that no longer
//! change. Native code relies on these without a check, so they must hold of a bot's guesses too.

use super::{Known, Optimised, Sets};
use crate::Rules;
use crate::infer::infer_from_state;
use crate::ir::{Exit, Instruction, Lifetime, Offer, Program};
use crate::kinds::{Kinds, Type};
use crate::script::Exposure;
use crate::state::Phase;
use crate::value::{Class, Value};

impl<'a> Optimised<'a> {
    pub(super) fn settled(rules: &'a Rules, mut program: Program) -> Optimised<'a> {
        let memory = &rules.start().memory;
        let mut order = Vec::new();
        if matches!(memory.phase(), Phase::Running | Phase::Deciding) {
            order = program.reachable(memory.block());
            let (variables, columns) = (variable_types(rules), column_types(rules));
            infer_from_state(&rules.world, &mut program, memory.block(), &variables, &columns);
        }
        let constants = constant_variables(rules, &program, &order);
        let blocks = std::mem::take(&mut program.blocks);
        let known = Known::new(rules, program, constants);
        Optimised {
            known,
            blocks,
            order,
            sets: Sets::default(),
            prechecks: Default::default(),
            notes: Vec::new(),
            applied: Default::default(),
        }
    }
}

fn variable_types(rules: &Rules) -> Vec<Type> {
    let variables = rules.program.variables.iter().enumerate();
    let mut types: Vec<Type> = variables
        .map(|(id, variable)| match variable.lifetime {
            Lifetime::AcrossDecisions => {
                let value = rules.start().memory.variable(rules, id);
                let held = rules.world.type_of(value).only(variable.ty.kinds);
                with_redrawn(held, variable.ty, rules.script.variable(id) == Exposure::Secret)
            }
            _ => Type::default(),
        })
        .collect();
    // A loop that is under way has members to come that nothing will gather again.
    for active in rules.program.loops_round(rules.start().memory.block()) {
        let member = rules.program.loops[active].member;
        types[member] = rules.program.variables[member].ty;
    }
    types
}

fn column_types(rules: &Rules) -> Vec<Type> {
    let (world, memory) = (&rules.world, &rules.start().memory);
    let mut slots = Vec::new();
    memory.each_token(rules, |slot| slots.push(slot));
    let columns = rules.program.columns.iter().enumerate().map(|(id, column)| {
        let join = |ty: Type, index| ty.join(world.type_of(memory.column(rules, id, index)));
        let held = match column.class {
            // Tokens yet to come may lack it.
            Class::Token => slots.iter().copied().fold(column.ty.only(Kinds::MISSING), join),
            class => world.indices(class).fold(Type::default(), join),
        };
        with_redrawn(held, column.ty, rules.script.column_has(id, Exposure::Secret))
    });
    columns.collect()
}

/// A guess may redraw a secret as any number that the text allows it, even one that play never gives.
fn with_redrawn(held: Type, by_text: Type, is_secret: bool) -> Type {
    if is_secret { held.join(by_text.only(Kinds::NUMBER)) } else { held }
}

fn constant_variables(rules: &Rules, program: &Program, order: &[usize]) -> Vec<Option<Value>> {
    let variables = program.variables.iter().enumerate().map(|(id, variable)| {
        // A reference changes when its token moves, or when a guess lays another card in its place.
        let is_kept = variable.lifetime == Lifetime::AcrossDecisions;
        (is_kept && !variable.ty.may_be(Kinds::TOKEN | Kinds::CARD))
            .then(|| rules.start().memory.variable(rules, id))
    });
    let mut constants: Vec<_> = variables.collect();
    for block in order.iter().map(|&block| &program.blocks[block]) {
        block
            .instructions
            .iter()
            .filter_map(Instruction::target)
            .for_each(|it| constants[it] = None);
        match &block.exit {
            Exit::Next { of, .. } => constants[program.loops[*of].member] = None,
            Exit::Decide(decision) => {
                for arm in &decision.arms {
                    if let Offer::Members { into, .. } = arm.offer {
                        constants[into] = None;
                    }
                }
            }
            _ => {}
        }
    }
    constants
}

#[cfg(test)]
mod tests {
    use crate::optimise::testing::Case;

    #[test]
    fn what_only_setup_assigns_is_constant() {
        let case = Case::new("SETUP { goal = 3  G[1, 1].v = 7 } n = 0", "n += goal + G[1, 1].v");
        assert_eq!(case.before(), "n = (n + (goal + G[1, 1].v))");
        assert_eq!(case.folded(), "n = (n + 10)");
    }

    #[test]
    fn what_play_assigns_or_chance_sets_is_not() {
        let case = Case::new("SETUP { ROLL 1 TO 6 AS goal } n = 0", "n = goal");
        assert_eq!(case.folded(), "n = goal");
    }

    #[test]
    fn a_variable_that_is_sure_to_be_set_needs_no_check() {
        let case = Case::new("", "IF f.row > 1 { a = f } b = f  c = a");
        assert_eq!(case.before(), "if (f.row > 1); a = check(f); b = check(f); c = check(a)");
        assert_eq!(case.folded(), "if (f.row > 1); a = f; b = f; c = check(a)");
    }
}
