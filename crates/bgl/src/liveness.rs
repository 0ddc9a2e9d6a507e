//! Which variables can still matter at each decision.

use std::collections::HashMap;

use crate::bits::Bits;
use crate::ir::{
    Access, BlockId, Builtin, Exit, Expr, Instruction, Lifetime, Offer, Op, Program, VariableId,
};
use crate::value::Class;

pub(crate) struct Liveness(HashMap<BlockId, Bits>);

impl Liveness {
    pub fn new(program: &Program) -> Liveness {
        let blocks = program.reachable(0);
        let count = program.variables.len();
        // By variable: the blocks that read it before they set it, and those that set it.
        let (mut readers, mut writers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        // By block: where it is entered from, and the variable that is set on the way.
        let mut entries = vec![Vec::new(); program.blocks.len()];
        let mut live = HashMap::new();
        for &id in &blocks {
            let block = &program.blocks[id];
            let mut read = |expr: &Expr, writers: &[Vec<BlockId>]| {
                let unset = |variable: &VariableId| writers[*variable].last() != Some(&id);
                expr.walk(&mut |expr| {
                    variable_read(program, expr)
                        .filter(unset)
                        .into_iter()
                        .for_each(|it| readers[it].push(id))
                });
            };
            for instruction in &block.instructions {
                instruction.each_expr(&mut |expr| read(expr, &writers));
                Instruction::target(instruction).into_iter().for_each(|it| writers[it].push(id));
            }
            block.exit.each_expr(&mut |expr| read(expr, &writers));
            edges(program, &block.exit)
                .into_iter()
                .for_each(|(to, sets)| entries[to].push((id, sets)));
            if matches!(block.exit, Exit::Decide(_)) {
                live.insert(id, Bits::of(count, [Program::ME]));
            }
        }

        // Marks hold the variable being traced, so they need no clearing.
        let (mut reached, mut written) =
            (vec![None; program.blocks.len()], vec![None; program.blocks.len()]);
        for (variable, mut waiting) in readers.into_iter().enumerate() {
            if program.variables[variable].lifetime != Lifetime::AcrossDecisions {
                continue;
            }
            writers[variable].iter().for_each(|&block| written[block] = Some(variable));
            while let Some(block) = waiting.pop() {
                if reached[block].replace(variable) != Some(variable) {
                    live.get_mut(&block).into_iter().for_each(|live| live.insert(variable));
                    let passes = |&&(from, sets): &&(BlockId, _)| {
                        sets != Some(variable) && written[from] != Some(variable)
                    };
                    waiting.extend(entries[block].iter().filter(passes).map(|&(from, _)| from));
                }
            }
        }
        Liveness(live)
    }

    pub fn is_live(&self, variable: VariableId, decision: BlockId) -> bool {
        self.0.get(&decision).is_some_and(|live| live.contains(variable))
    }
}

fn variable_read(program: &Program, expr: &Expr) -> Option<VariableId> {
    let distance = Some(Access::Builtin(Builtin::Distance));
    match expr.op {
        Op::Variable(variable) => Some(variable),
        Op::Attribute { attribute, .. } if program.access(attribute, Class::Field) == distance => {
            Some(Program::SELECTED_FIELD)
        }
        _ => None,
    }
}

fn edges(program: &Program, exit: &Exit) -> Vec<(BlockId, Option<VariableId>)> {
    match exit {
        Exit::Next { of, body, done } => {
            vec![(*body, Some(program.loops[*of].member)), (*done, None)]
        }
        Exit::Decide(decision) => {
            let arms = decision.arms.iter().map(|arm| match arm.offer {
                Offer::Members { into, .. } => (arm.then, Some(into)),
                Offer::Label { .. } => (arm.then, None),
            });
            arms.chain([(decision.when_none, None), (decision.timeout, None)]).collect()
        }
        _ => exit.successors().into_iter().map(|to| (to, None)).collect(),
    }
}
