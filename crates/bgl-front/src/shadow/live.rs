//! Where an action's own variable makes a difference: its caller's is read again afterwards.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::{
    BlockId, Exit, Expr, Instruction, Lifetime, Offer, Op, PlaceId, Program, Storage, Target,
};
use ruleplay_core::Span;

use crate::flow::RoutineId;

/// One use of an action in which a name is the action's own.
pub(crate) struct Shadow {
    pub name: String,
    pub action: RoutineId,
    /// The action's `AS`, the caller's, and the call that the caller then makes.
    pub choice: Span,
    pub hidden_choice: Span,
    pub call: Span,
    pub outer: PlaceId,
    pub own: PlaceId,
    /// It only copies each `outer` into its `own`, and leads to the action's body.
    pub entry: BlockId,
}

/// Those whose outer variable may be read after the action, without play passing `barrier`.
pub(crate) fn read_afterwards<'s>(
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
        for (to, set) in block.exit.edges(program) {
            predecessors[to].push(id);
            written.extend(set.map(|variable| (variable, to)));
        }
    }
    for (id, block) in program.blocks.iter().enumerate() {
        let mut read = |storage, written: &HashSet<_>| {
            if let Storage::Place(it) = storage
                && tracked.contains(&it)
                && !written.contains(&(it, id))
            {
                waiting.push((it, id));
            }
        };
        for instruction in &block.instructions {
            let target = instruction.variable().map(|variable| (variable, id));
            if !target.is_some_and(|it| copies.contains_key(&it)) {
                instruction.each_read(program, &mut |storage| read(storage, &written));
            }
            written.extend(target);
        }
        block.exit.each_read(program, &mut |storage| read(storage, &written));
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
    let is_live =
        |it: &&Shadow| program.successors(it.entry).any(|body| live.contains(&(it.outer, body)));
    shadows.iter().filter(is_live).collect()
}

/// Gives each name one variable again unless two make a difference, so that positions and
/// observations list no more than they must.
pub(crate) fn coalesce(program: &mut Program, shadows: &mut Vec<Shadow>) {
    let needed = read_afterwards(program, shadows, None);
    let needed: HashSet<_> = needed.into_iter().map(|it| it.name.clone()).collect();
    let mut merged = HashMap::new();
    // An outer shadow comes before those within it.
    for shadow in shadows.extract_if(.., |it| !needed.contains(&it.name)) {
        let outer = merged.get(&shadow.outer).copied().unwrap_or(shadow.outer);
        merged.insert(shadow.own, outer);
        program.blocks[shadow.entry].instructions.retain(|it| it.variable() != Some(shadow.own));
        program.places[outer].is_untyped |= program.places[shadow.own].is_untyped;
        let own = &mut program.places[shadow.own];
        (own.name, own.lifetime) = (None, Lifetime::Brief);
    }
    if merged.is_empty() {
        return;
    }
    let rename = |it: &mut PlaceId| *it = merged.get(it).copied().unwrap_or(*it);
    for block in &mut program.blocks {
        block.each_expr_mut(&mut |expr| each_variable(expr, &rename));
        for instruction in &mut block.instructions {
            if let Instruction::Assign { target: Target::Variable(variable), .. }
            | Instruction::Perform { into: Some(variable), .. } = instruction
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

fn each_variable(expr: &mut Expr, visit: &dyn Fn(&mut PlaceId)) {
    if let Op::Variable(variable) = &mut expr.op {
        visit(variable);
    }
    expr.each_operand_mut(&mut |operand| each_variable(operand, visit));
}
