//! Shorthands for building: integers, control flow, calls and faults.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, JumpTableData, Type};
use cranelift_frontend::Variable;
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Phase;
use ruleplay_core::Span;

use super::Emitter;
use crate::helper::Helper;

impl Emitter<'_> {
    pub fn word(&mut self, bits: u64) -> ir::Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    pub fn int(&mut self, number: i32) -> ir::Value {
        self.builder.ins().iconst(I32, i64::from(number as u32))
    }

    pub fn flag(&mut self, holds: bool) -> ir::Value {
        self.builder.ins().iconst(I8, i64::from(holds))
    }

    /// Changes an integer's width, filling with zeros.
    pub fn resize(&mut self, value: ir::Value, to: Type) -> ir::Value {
        match self.builder.func.dfg.value_type(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.builder.ins().uextend(to, value),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.ins().ireduce(to, value),
        }
    }

    pub fn plus(&mut self, value: ir::Value, constant: i64) -> ir::Value {
        if constant == 0 { value } else { self.builder.ins().iadd_imm_s(value, constant) }
    }

    pub fn test(&mut self, value: ir::Value, condition: IntCC, constant: i64) -> ir::Value {
        self.builder.ins().icmp_imm_s(condition, value, constant)
    }

    pub fn is_zero(&mut self, value: ir::Value) -> ir::Value {
        self.test(value, IntCC::Equal, 0)
    }

    pub fn is_not_zero(&mut self, value: ir::Value) -> ir::Value {
        self.test(value, IntCC::NotEqual, 0)
    }

    /// `value` where a condition holds, or there is none, and else a constant word.
    pub fn or_else(
        &mut self,
        condition: Option<ir::Value>,
        value: ir::Value,
        otherwise: u64,
    ) -> ir::Value {
        let Some(condition) = condition else { return value };
        let otherwise = self.word(otherwise);
        self.builder.ins().select(condition, value, otherwise)
    }

    pub fn all(&mut self, flags: impl IntoIterator<Item = ir::Value>) -> Option<ir::Value> {
        flags.into_iter().reduce(|a, b| self.builder.ins().band(a, b))
    }

    pub fn any(&mut self, flags: impl IntoIterator<Item = ir::Value>) -> Option<ir::Value> {
        flags.into_iter().reduce(|a, b| self.builder.ins().bor(a, b))
    }

    pub fn new_variable(&mut self, initial: ir::Value) -> Variable {
        let variable = self.builder.declare_var(self.builder.func.dfg.value_type(initial));
        self.builder.def_var(variable, initial);
        variable
    }

    pub fn update(
        &mut self,
        variable: Variable,
        change: impl FnOnce(&mut Self, ir::Value) -> ir::Value,
    ) {
        let old = self.builder.use_var(variable);
        let new = change(self, old);
        self.builder.def_var(variable, new);
    }

    pub fn new_block(&mut self) -> ir::Block {
        if self.is_rare { self.cold_block() } else { self.builder.create_block() }
    }

    pub fn cold_block(&mut self) -> ir::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    pub fn jump(&mut self, to: ir::Block) {
        self.builder.ins().jump(to, &[]);
    }

    pub fn fork(&mut self, condition: ir::Value, then: ir::Block, otherwise: ir::Block) {
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
    }

    /// Jumps to a block and goes on there.
    pub fn fall_into(&mut self, block: ir::Block) {
        self.jump(block);
        self.builder.switch_to_block(block);
    }

    /// Goes on in a new block where the condition is not zero.
    pub fn unless_go(&mut self, condition: ir::Value, otherwise: ir::Block) {
        let then = self.new_block();
        self.fork(condition, then, otherwise);
        self.builder.seal_block(then);
        self.builder.switch_to_block(then);
    }

    /// Runs `rare` out of line where the condition is not zero. It must end its block.
    pub fn rarely(&mut self, condition: ir::Value, rare: impl FnOnce(&mut Self)) {
        let (cold, usual) = (self.cold_block(), self.new_block());
        self.fork(condition, cold, usual);
        [cold, usual].into_iter().for_each(|block| self.builder.seal_block(block));
        self.builder.switch_to_block(cold);
        let outer = std::mem::replace(&mut self.is_rare, true);
        self.scoped(rare);
        self.is_rare = outer;
        self.builder.switch_to_block(usual);
    }

    /// Runs `rare` out of line where the condition is not zero, and else `usual`.
    pub fn either(
        &mut self,
        condition: ir::Value,
        rare: impl FnOnce(&mut Self),
        usual: impl FnOnce(&mut Self),
    ) {
        let done = self.new_block();
        self.rarely(condition, |me| {
            rare(me);
            me.jump(done);
        });
        self.scoped(usual);
        self.fall_into(done);
    }

    /// Runs `body` again and again, until it goes to the block that it is given.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, ir::Block)) {
        let (head, done) = (self.new_block(), self.new_block());
        self.fall_into(head);
        self.scoped(|me| body(me, done));
        self.jump(head);
        self.builder.switch_to_block(done);
    }

    /// Runs `body` for each word from `start` up to, but not including, `end`, as signed numbers.
    pub fn count_up(
        &mut self,
        start: ir::Value,
        end: ir::Value,
        body: impl FnOnce(&mut Self, ir::Value),
    ) {
        let counter = self.new_variable(start);
        self.repeat(|me, done| {
            let at = me.builder.use_var(counter);
            let goes_on = me.builder.ins().icmp(IntCC::SignedLessThan, at, end);
            me.unless_go(goes_on, done);
            me.update(counter, |me, at| me.plus(at, 1));
            body(me, at);
        });
    }

    pub fn switch(&mut self, index: ir::Value, targets: &[ir::Block], otherwise: ir::Block) {
        let dfg = &mut self.builder.func.dfg;
        let calls: Vec<_> = targets.iter().map(|&target| dfg.block_call(target, &[])).collect();
        let table = JumpTableData::new(dfg.block_call(otherwise, &[]), &calls);
        let (table, index) = (self.builder.create_jump_table(table), self.resize(index, I32));
        self.builder.ins().br_table(index, table);
    }

    /// The arguments are words. So is the result, which is 0 if the function has none.
    pub fn call_function(&mut self, helper: Helper, arguments: &[ir::Value]) -> ir::Value {
        let signature = *self.signatures.entry(helper.shape).or_insert_with(|| {
            let signature = helper.shape.signature(self.builder.func.signature.call_conv);
            self.builder.import_signature(signature)
        });
        let parameters = self.builder.func.dfg.signatures[signature].params.clone();
        assert_eq!(parameters.len(), arguments.len(), "a helper is given all its arguments");
        let arguments =
            arguments.iter().zip(parameters).map(|(&it, to)| self.resize(it, to.value_type));
        let (arguments, address) = (Vec::from_iter(arguments), self.word(helper.address as u64));
        let call = self.builder.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call).first().copied().unwrap_or_else(|| self.word(0))
    }

    /// Calls a helper of the runtime with the call, then some constants, then some values.
    pub fn call_helper(
        &mut self,
        helper: Helper,
        constants: &[usize],
        values: &[ir::Value],
    ) -> ir::Value {
        let mut arguments = vec![self.call];
        arguments.extend(constants.iter().map(|&constant| self.word(constant as u64)));
        arguments.extend(values);
        self.call_function(helper, &arguments)
    }

    /// Ends the game with a fault. `value` is boxed, and missing if not given.
    pub fn fault(&mut self, cause: Cause, span: Span, value: Option<ir::Value>) {
        let value = value.unwrap_or_else(|| self.word(0));
        self.store(header::FAULT_VALUE, None, value);
        self.store_constant(header::FAULT_CAUSE, cause as u64);
        self.store_constant(header::FAULT_SPAN, u64::from(span.end) << 32 | u64::from(span.start));
        self.stop(Phase::Faulted);
    }

    pub fn fault_if(
        &mut self,
        condition: ir::Value,
        cause: Cause,
        span: Span,
        value: Option<ir::Value>,
    ) {
        self.rarely(condition, |me| me.fault(cause, span, value));
    }
}
