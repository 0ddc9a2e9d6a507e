//! Where the value of a variable can still matter.

use std::collections::{HashMap, HashSet};

use crate::bits::Bits;
use crate::ir::{
    Access, BlockId, Builtin, Exit, Expr, Instruction, Lifetime, Offer, Op, Program, VariableId,
};
use crate::value::Class;

/// The variables that are live at each decision.
pub(crate) struct Liveness(HashMap<BlockId, Bits>);

impl Liveness {
    pub fn new(program: &Program) -> Liveness {
        let (count, mut uses) = (program.variables.len(), Uses::new(program, MemberSet::EachPass));
        let decides = |&id: &BlockId| matches!(program.blocks[id].exit, Exit::Decide(_));
        let decisions = program.reachable(0).into_iter().filter(decides);
        let mut live: HashMap<_, _> =
            decisions.map(|id| (id, Bits::of(count, [Program::ME]))).collect();
        for (id, variable) in program.variables.iter().enumerate() {
            if variable.lifetime == Lifetime::AcrossDecisions {
                uses.each_live_block(id, |block| {
                    live.get_mut(&block).into_iter().for_each(|live| live.insert(id));
                });
            }
        }
        Liveness(live)
    }

    pub fn is_live(&self, variable: VariableId, decision: BlockId) -> bool {
        self.0.get(&decision).is_some_and(|live| live.contains(variable))
    }
}

/// The blocks at whose start each variable is live, worked out when it is first asked about. The
/// variable of a loop counts as set where the members are gathered.
pub(crate) struct LiveRanges {
    uses: Uses,
    known: HashMap<VariableId, HashSet<BlockId>>,
}

impl LiveRanges {
    pub fn new(program: &Program) -> LiveRanges {
        LiveRanges { uses: Uses::new(program, MemberSet::AtGather), known: HashMap::new() }
    }

    pub fn is_live(&mut self, variable: VariableId, block: BlockId) -> bool {
        let blocks = self.known.entry(variable).or_insert_with(|| {
            let mut blocks = HashSet::new();
            self.uses.each_live_block(variable, |block| _ = blocks.insert(block));
            blocks
        });
        blocks.contains(&block)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MemberSet {
    EachPass,
    AtGather,
}

struct Uses {
    /// By variable: the blocks that read it before they set it, and those that set it.
    readers: Vec<Vec<BlockId>>,
    writers: Vec<Vec<BlockId>>,
    /// By block: where it is entered from, and the variable that is set on the way.
    entries: Vec<Vec<(BlockId, Option<VariableId>)>>,
    /// By block. Marks hold the variable being traced, so they need no clearing.
    reached: Vec<Option<VariableId>>,
    written: Vec<Option<VariableId>>,
}

impl Uses {
    fn new(program: &Program, member_set: MemberSet) -> Uses {
        let (count, blocks) = (program.variables.len(), program.blocks.len());
        let (mut readers, mut writers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut entries = vec![Vec::new(); blocks];
        for id in program.reachable(0) {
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
                let target = match instruction {
                    Instruction::Gather { into, .. } if member_set == MemberSet::AtGather => {
                        Some(program.loops[*into].member)
                    }
                    other => other.target(),
                };
                target.into_iter().for_each(|it| writers[it].push(id));
            }
            block.exit.each_expr(&mut |expr| read(expr, &writers));
            for (to, sets) in edges(program, &block.exit, member_set) {
                entries[to].push((id, sets));
            }
        }
        Uses { readers, writers, entries, reached: vec![None; blocks], written: vec![None; blocks] }
    }

    /// Call it once for a variable.
    fn each_live_block(&mut self, variable: VariableId, mut visit: impl FnMut(BlockId)) {
        let mut waiting = std::mem::take(&mut self.readers[variable]);
        self.writers[variable].iter().for_each(|&block| self.written[block] = Some(variable));
        while let Some(block) = waiting.pop() {
            if self.reached[block].replace(variable) != Some(variable) {
                visit(block);
                let passes = |&&(from, sets): &&(BlockId, _)| {
                    sets != Some(variable) && self.written[from] != Some(variable)
                };
                waiting.extend(self.entries[block].iter().filter(passes).map(|&(from, _)| from));
            }
        }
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

fn edges(
    program: &Program,
    exit: &Exit,
    member_set: MemberSet,
) -> Vec<(BlockId, Option<VariableId>)> {
    match exit {
        Exit::Next { of, body, done } if member_set == MemberSet::EachPass => {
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
