//! Instructions on vectors of 16 bytes.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstructionData, Opcode, Type, Value};
use wasm_encoder::Instruction as W;

use super::{Writer, Written};

impl Writer<'_> {
    pub fn on_vectors(
        &mut self,
        data: InstructionData,
        arguments: &[Value],
        result: Type,
    ) -> Written {
        let (dfg, opcode) = (&self.function.dfg, data.opcode());
        let vector =
            arguments.first().map(|&it| self.ty(it)).filter(|it| it.is_vector()).unwrap_or(result);
        let for_lanes =
            |all: [W<'static>; 4]| all[vector.lane_type().bytes().ilog2() as usize].clone();
        let sixteen = |bytes: &[u8]| <[u8; 16]>::try_from(bytes).or(Err(opcode));
        let mut arguments = arguments.to_vec();
        let operation = match (data, opcode) {
            (InstructionData::UnaryConst { constant_handle, .. }, _) => W::V128Const(
                i128::from_le_bytes(sixteen(dfg.constants.get(constant_handle).as_slice())?),
            ),
            (InstructionData::Shuffle { imm, .. }, _) => {
                W::I8x16Shuffle(sixteen(dfg.immediates[imm].as_slice())?)
            }
            (InstructionData::IntCompare { cond, .. }, _) => {
                for_lanes(comparison(cond).ok_or(opcode)?)
            }
            (_, Opcode::Bitcast) if self.ty(arguments[0]).is_vector() => W::Nop,
            (_, Opcode::Band) => W::V128And,
            (_, Opcode::Bor) => W::V128Or,
            (_, Opcode::Bitselect) => {
                // The mask comes last here.
                arguments.rotate_left(1);
                W::V128Bitselect
            }
            (_, Opcode::Splat) => {
                for_lanes([W::I8x16Splat, W::I16x8Splat, W::I32x4Splat, W::I64x2Splat])
            }
            (_, Opcode::VhighBits) => {
                for_lanes([W::I8x16Bitmask, W::I16x8Bitmask, W::I32x4Bitmask, W::I64x2Bitmask])
            }
            (_, Opcode::Snarrow) if vector.lane_bits() == 16 => W::I8x16NarrowI16x8S,
            (_, Opcode::Snarrow) if vector.lane_bits() == 32 => W::I16x8NarrowI32x4S,
            (_, Opcode::ScalarToVector) if vector.lane_bits() == 64 => {
                self.put(W::V128Const(0));
                W::I64x2ReplaceLane(0)
            }
            _ => return Err(opcode),
        };
        arguments.into_iter().for_each(|value| _ = self.get(value));
        self.put(operation);
        Ok(())
    }
}

/// By the width of a lane.
fn comparison(condition: IntCC) -> Option<[W<'static>; 4]> {
    Some(match condition {
        IntCC::Equal => [W::I8x16Eq, W::I16x8Eq, W::I32x4Eq, W::I64x2Eq],
        IntCC::NotEqual => [W::I8x16Ne, W::I16x8Ne, W::I32x4Ne, W::I64x2Ne],
        IntCC::SignedLessThan => [W::I8x16LtS, W::I16x8LtS, W::I32x4LtS, W::I64x2LtS],
        IntCC::SignedLessThanOrEqual => [W::I8x16LeS, W::I16x8LeS, W::I32x4LeS, W::I64x2LeS],
        IntCC::SignedGreaterThan => [W::I8x16GtS, W::I16x8GtS, W::I32x4GtS, W::I64x2GtS],
        IntCC::SignedGreaterThanOrEqual => [W::I8x16GeS, W::I16x8GeS, W::I32x4GeS, W::I64x2GeS],
        _ => return None,
    })
}
