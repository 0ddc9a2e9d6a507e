//! Takes out what a mode has no use for. Watched code keeps every instruction in its place, since
//! that is how it names them to its tracer.

use ruleplay_bgl_ir::{Block, Expr, Instruction, Mode};

pub(super) fn block(mode: Mode, block: &mut Block) {
    if mode == Mode::Watched {
        return;
    }
    for instruction in std::mem::take(&mut block.instructions) {
        let for_faults = match instruction {
            Instruction::Tell { operands, .. } => operands,
            Instruction::Evaluate(expr) => vec![expr],
            Instruction::Count(_) if mode == Mode::Bare => continue,
            other => {
                block.instructions.push(other);
                continue;
            }
        };
        let faulting = for_faults.into_iter().filter(Expr::can_fault);
        block.instructions.extend(faulting.map(Instruction::Evaluate));
    }
}
