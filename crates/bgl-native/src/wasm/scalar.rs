//! Instructions on integers and memory.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Inst, InstructionData, Opcode, Type, Value};
use wasm_encoder::Encode;
use wasm_encoder::{Instruction as W, MemArg};

use super::{Writer, Written};

impl Writer<'_> {
    pub fn instruction(&mut self, inst: Inst) -> Written {
        let dfg = &self.function.dfg;
        let (data, arguments, results) =
            (dfg.insts[inst], dfg.inst_args(inst), dfg.inst_results(inst));
        let has_vectors = arguments.iter().chain(results).any(|&it| self.ty(it).is_vector());
        match data {
            InstructionData::UnaryImm { .. } => return Ok(()),
            InstructionData::Load { opcode: Opcode::Load, arg, offset, .. } => {
                let place = self.address(arg, offset.into());
                self.put(access(self.ty(results[0]), place)[0].clone());
            }
            InstructionData::Store {
                opcode: Opcode::Store,
                args: [value, address],
                offset,
                ..
            } => {
                let place = self.address(address, offset.into());
                self.get(value);
                self.put(access(self.ty(value), place)[1].clone());
            }
            InstructionData::StackAddr { stack_slot, offset, .. } => {
                let (frame, at) =
                    (self.locals.frame, self.slots[stack_slot] as i32 + i32::from(offset));
                self.sink().local_get(frame).i32_const(at).i32_add().i64_extend_i32_u();
            }
            InstructionData::CallIndirect { opcode: Opcode::CallIndirect, sig_ref, .. } => {
                arguments[1..].iter().for_each(|&value| _ = self.get(value));
                self.get(arguments[0]).i32_wrap_i64().call_indirect(0, sig_ref.as_u32());
            }
            _ if has_vectors => self.on_vectors(data, arguments, self.ty(results[0]))?,
            InstructionData::IntCompare { args, cond, .. } => self.compare(cond, args),
            InstructionData::Ternary { opcode: Opcode::Select, args: [condition, yes, no] } => {
                self.get(yes);
                self.get(no);
                self.condition(condition);
                self.sink().select();
            }
            InstructionData::Unary { opcode, arg } => {
                self.unary(opcode, arg, self.ty(results[0]))?
            }
            InstructionData::Binary { opcode, args } if results.len() == 2 => {
                self.checked(opcode, args)?
            }
            InstructionData::Binary { opcode, args } => self.binary(opcode, args)?,
            _ => return Err(data.opcode()),
        }
        results.iter().rev().for_each(|&result| self.set(result));
        Ok(())
    }

    pub fn put(&mut self, instruction: W) {
        instruction.encode(&mut self.code);
    }

    /// The one of the two that is for this type's width.
    fn put_for(&mut self, ty: Type, [narrow, wide]: [W; 2]) {
        self.put(if ty == I64 { wide } else { narrow });
    }

    fn number(&mut self, ty: Type, number: i64) {
        self.put_for(ty, [W::I32Const(number as i32), W::I64Const(number)]);
    }

    /// Something that is not zero where the value is not.
    pub fn condition(&mut self, value: Value) {
        self.get(value);
        if self.ty(value) == I64 {
            self.sink().i64_const(0).i64_ne();
        }
    }

    /// An offset in an instruction cannot be negative.
    fn address(&mut self, address: Value, offset: i32) -> MemArg {
        self.get(address).i32_wrap_i64();
        if offset < 0 {
            self.sink().i32_const(offset).i32_add();
        }
        MemArg { offset: offset.max(0) as u64, align: 0, memory_index: 0 }
    }

    fn get_extended(&mut self, value: Value, is_signed: bool) {
        self.get(value);
        match self.ty(value) {
            I8 if is_signed => self.put(W::I32Extend8S),
            I16 if is_signed => self.put(W::I32Extend16S),
            _ => {}
        }
    }

    /// Clears the bits above a narrow result.
    fn trim(&mut self, ty: Type) {
        if ty.bits() < 32 {
            self.sink().i32_const((1 << ty.bits()) - 1).i32_and();
        }
    }

    fn compare(&mut self, condition: IntCC, sides: [Value; 2]) {
        sides
            .into_iter()
            .for_each(|side| self.get_extended(side, condition.unsigned() != condition));
        let test = match condition {
            IntCC::Equal => [W::I32Eq, W::I64Eq],
            IntCC::NotEqual => [W::I32Ne, W::I64Ne],
            IntCC::SignedLessThan => [W::I32LtS, W::I64LtS],
            IntCC::SignedLessThanOrEqual => [W::I32LeS, W::I64LeS],
            IntCC::SignedGreaterThan => [W::I32GtS, W::I64GtS],
            IntCC::SignedGreaterThanOrEqual => [W::I32GeS, W::I64GeS],
            IntCC::UnsignedLessThan => [W::I32LtU, W::I64LtU],
            IntCC::UnsignedLessThanOrEqual => [W::I32LeU, W::I64LeU],
            IntCC::UnsignedGreaterThan => [W::I32GtU, W::I64GtU],
            IntCC::UnsignedGreaterThanOrEqual => [W::I32GeU, W::I64GeU],
        };
        self.put_for(self.ty(sides[0]), test);
    }

    fn unary(&mut self, opcode: Opcode, value: Value, to: Type) -> Written {
        let from = self.ty(value);
        self.get_extended(value, opcode == Opcode::Sextend);
        match (opcode, from, to) {
            (Opcode::Uextend, _, I64) => self.put(W::I64ExtendI32U),
            (Opcode::Sextend, _, I64) => self.put(W::I64ExtendI32S),
            (Opcode::Ireduce, I64, _) => self.put(W::I32WrapI64),
            (Opcode::Uextend | Opcode::Sextend | Opcode::Ireduce, ..) => {}
            (Opcode::Popcnt, ..) => self.put_for(to, [W::I32Popcnt, W::I64Popcnt]),
            (Opcode::Ctz, I32 | I64, _) => self.put_for(to, [W::I32Ctz, W::I64Ctz]),
            (Opcode::Clz, I32 | I64, _) => self.put_for(to, [W::I32Clz, W::I64Clz]),
            (Opcode::Bnot, ..) => {
                self.number(to, -1);
                self.put_for(to, [W::I32Xor, W::I64Xor]);
            }
            (Opcode::Ineg, ..) => {
                self.number(to, -1);
                self.put_for(to, [W::I32Mul, W::I64Mul]);
            }
            (Opcode::Iabs, I32, _) => {
                self.sink().i32_const(0);
                self.get(value).i32_sub();
                self.get(value).i32_const(0).i32_ge_s().select();
            }
            (Opcode::Bitrev, I64, _) => self.reverse_bits(),
            _ => return Err(opcode),
        }
        self.trim(to);
        Ok(())
    }

    /// Swaps neighbouring bits, then pairs, and so on.
    fn reverse_bits(&mut self) {
        let spare = self.locals.spare;
        for width in [1, 2, 4, 8, 16, 32] {
            let lower = (u64::MAX / ((1 << width) + 1)) as i64;
            self.sink().local_tee(spare).i64_const(lower).i64_and().i64_const(width).i64_shl();
            self.sink()
                .local_get(spare)
                .i64_const(width)
                .i64_shr_u()
                .i64_const(lower)
                .i64_and()
                .i64_or();
        }
    }

    fn binary(&mut self, opcode: Opcode, sides @ [left, right]: [Value; 2]) -> Written {
        let (ty, is_shift) = (
            self.ty(left),
            matches!(opcode, Opcode::Ishl | Opcode::Ushr | Opcode::Sshr | Opcode::Rotr),
        );
        let is_signed = matches!(opcode, Opcode::Sdiv | Opcode::Srem | Opcode::Sshr);
        self.get_extended(left, is_signed);
        self.get_extended(right, is_signed);
        // A shift's distance may be of any width, and counts modulo that of what is shifted.
        match (ty == I64, self.ty(right) == I64) {
            (true, false) => self.put(W::I64ExtendI32U),
            (false, true) => self.put(W::I32WrapI64),
            _ => {}
        }
        if is_shift && ty.bits() < 32 {
            self.sink().i32_const(ty.bits() as i32 - 1).i32_and();
        }
        let operation = match opcode {
            Opcode::Iadd => [W::I32Add, W::I64Add],
            Opcode::Isub => [W::I32Sub, W::I64Sub],
            Opcode::Imul => [W::I32Mul, W::I64Mul],
            Opcode::Sdiv => [W::I32DivS, W::I64DivS],
            Opcode::Srem => [W::I32RemS, W::I64RemS],
            Opcode::Urem => [W::I32RemU, W::I64RemU],
            Opcode::Band => [W::I32And, W::I64And],
            Opcode::Bor => [W::I32Or, W::I64Or],
            Opcode::Bxor => [W::I32Xor, W::I64Xor],
            Opcode::Ishl => [W::I32Shl, W::I64Shl],
            Opcode::Ushr => [W::I32ShrU, W::I64ShrU],
            Opcode::Sshr => [W::I32ShrS, W::I64ShrS],
            Opcode::Rotr if ty.bits() >= 32 => [W::I32Rotr, W::I64Rotr],
            Opcode::Smin | Opcode::Smax | Opcode::Umin => {
                let takes_left = match opcode {
                    Opcode::Smin => IntCC::SignedLessThan,
                    Opcode::Smax => IntCC::SignedGreaterThan,
                    _ => IntCC::UnsignedLessThan,
                };
                self.compare(takes_left, sides);
                [W::Select, W::Select]
            }
            _ => return Err(opcode),
        };
        self.put_for(ty, operation);
        if !matches!(opcode, Opcode::Band | Opcode::Bor | Opcode::Bxor) {
            self.trim(ty);
        }
        Ok(())
    }

    /// The result, and whether it overflowed, by working in twice the width.
    fn checked(&mut self, opcode: Opcode, sides: [Value; 2]) -> Written {
        let (spare, operation) = match (opcode, self.ty(sides[0])) {
            (Opcode::SaddOverflow, I32) => (self.locals.spare, W::I64Add),
            (Opcode::SsubOverflow, I32) => (self.locals.spare, W::I64Sub),
            (Opcode::SmulOverflow, I32) => (self.locals.spare, W::I64Mul),
            _ => return Err(opcode),
        };
        sides.into_iter().for_each(|side| _ = self.get(side).i64_extend_i32_s());
        self.put(operation);
        self.sink().local_tee(spare).i32_wrap_i64();
        self.sink().local_get(spare).local_get(spare).i64_extend32_s().i64_ne();
        Ok(())
    }
}

/// The load and the store.
fn access(ty: Type, place: MemArg) -> [W<'static>; 2] {
    match ty {
        I8 => [W::I32Load8U(place), W::I32Store8(place)],
        I16 => [W::I32Load16U(place), W::I32Store16(place)],
        I32 => [W::I32Load(place), W::I32Store(place)],
        I64 => [W::I64Load(place), W::I64Store(place)],
        _ => [W::V128Load(place), W::V128Store(place)],
    }
}
