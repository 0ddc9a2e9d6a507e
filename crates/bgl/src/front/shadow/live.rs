//! Where an action's own variable makes a difference: its caller's is read again afterwards.

use std::collections::{HashMap, HashSet};

use ruleplay_core::Span;

use crate::front::flow::RoutineId;
use crate::ir::{BlockId, Exit, Expr, Instruction, Lifetime, Offer, Op, Program, VariableId};

/// One use of an action in which a name is the action's own.
pub(in crate::front) struct Shadow {
    pub name: String,
    pub action: RoutineId,
    /// The action's `AS`, the caller's, and the call that the caller then makes.
    pub choice: Span,
    pub hidden_choice: Span,
    pub call: Span,
    pub outer: VariableId,
    pub own: VariableId,
    /// It only copies each `outer` into its `own`, and leads to the action's body.
    pub entry: BlockId,
}

/// Those whose outer variable may be read after the action, without play passing `barrier`.
pub(in crate::front) fn read_afterwards<'s>(
    program: &Program,
    shadows: &'s [Shadow],
    barrier: Option<BlockId>,
) -> Vec<&'s Shadow> {
    if shadows.is_empty() {
        return Vec::new();
    }
    let tracked: HashSet<_> = shadows.iter().flat_map(|it| [it.outer, it.own]).collect();
    let copies: HashMap<_, _> = shadows.iter().map(|it| ((it.own, it.entry), it.outer)).collect();
    let mut predecessors = vec![Vec::new(); program.blocks.len()];
    let (mut written, mut waiting) = (HashSet::new(), Vec::new());
    for (id, block) in program.blocks.iter().enumerate() {
        block.exit.successors().into_iter().for_each(|to| predecessors[to].push(id));
        let Exit::Decide(decision) = &block.exit else { continue };
        for arm in &decision.arms {
            if let Offer::Members { into, .. } = arm.offer {
                written.insert((into, arm.then));
            }
        }
    }
    for (id, block) in program.blocks.iter().enumerate() {
        let mut read = |expr: &Expr, written: &HashSet<_>| {
            expr.walk(&mut |part| match part.op {
                Op::Variable(it) if tracked.contains(&it) && !written.contains(&(it, id)) => {
                    waiting.push((it, id));
                }
                _ => {}
            });
        };
        for instruction in &block.instructions {
            let target = instruction.target().map(|variable| (variable, id));
            if !target.is_some_and(|it| copies.contains_key(&it)) {
                instruction.each_expr(&mut |expr| read(expr, &written));
            }
            written.extend(target);
        }
        block.exit.each_expr(&mut |expr| read(expr, &written));
    }

    let mut live = HashSet::new();
    while let Some((variable, block)) = waiting.pop() {
        if Some(block) == barrier || !live.insert((variable, block)) {
            continue;
        }
        for &from in &predecessors[block] {
            // A copy reads its source only if the copy is needed.
            let source = copies.get(&(variable, from)).copied();
            let passed = source.or((!written.contains(&(variable, from))).then_some(variable));
            waiting.extend(passed.map(|variable| (variable, from)));
        }
    }
    let is_live = |it: &&Shadow| {
        let bodies = program.blocks[it.entry].exit.successors();
        bodies.into_iter().any(|body| live.contains(&(it.outer, body)))
    };
    shadows.iter().filter(is_live).collect()
}

/// Gives each name one variable again unless two make a difference, so that positions and
/// observations list no more than they must.
pub(in crate::front) fn coalesce(program: &mut Program, shadows: &mut Vec<Shadow>) {
    let needed = read_afterwards(program, shadows, None);
    let needed: HashSet<_> = needed.into_iter().map(|it| it.name.clone()).collect();
    let mut merged = HashMap::new();
    // An outer shadow comes before those within it.
    for shadow in shadows.extract_if(.., |it| !needed.contains(&it.name)) {
        let outer = merged.get(&shadow.outer).copied().unwrap_or(shadow.outer);
        merged.insert(shadow.own, outer);
        program.blocks[shadow.entry].instructions.retain(|it| it.target() != Some(shadow.own));
        program.variables[outer].is_open |= program.variables[shadow.own].is_open;
        let own = &mut program.variables[shadow.own];
        (own.name, own.lifetime) = (None, Lifetime::Brief);
    }
    if merged.is_empty() {
        return;
    }
    let rename = |it: &mut VariableId| *it = merged.get(it).copied().unwrap_or(*it);
    for block in &mut program.blocks {
        block.each_expr_mut(&mut |expr| each_variable(expr, &rename));
        for instruction in &mut block.instructions {
            if let Instruction::Set { variable, .. }
            | Instruction::Roll { into: variable, .. }
            | Instruction::Spawn { into: Some(variable), .. } = instruction
            {
                rename(variable);
            }
        }
        let Exit::Decide(decision) = &mut block.exit else { continue };
        for arm in &mut decision.arms {
            if let Offer::Members { into, .. } = &mut arm.offer {
                rename(into);
            }
        }
    }
}

fn each_variable(expr: &mut Expr, visit: &dyn Fn(&mut VariableId)) {
    if let Op::Variable(variable) = &mut expr.op {
        visit(variable);
    }
    expr.each_operand_mut(&mut |operand| each_variable(operand, visit));
}
