//! Instructions and exits.

use cranelift_codegen::ir;
use cranelift_codegen::ir::condcodes::IntCC;
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{ByValue, Slots};
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Access, AttributeId, Block, BlockId, Builtin, Exit, Expr, Instruction, PlaceId, Target, limits,
};
use ruleplay_core::Span;

use super::memory::Plane;
use super::{Emitter, Val};

impl Emitter<'_> {
    pub fn block(&mut self, id: BlockId, block: &Block) {
        self.current = id;
        let start = self.target(id);
        self.builder.switch_to_block(start);
        self.enter_region();
        self.add_work(block.work);
        self.all_in_turn(block.instructions.len(), &|me, at| {
            me.done = at;
            let (instruction, mut operands) = (&block.instructions[at], Vec::new());
            instruction.each_operand(|it| operands.push(it));
            me.mark_instruction(instruction);
            me.precheck(at);
            if at + 1 == block.instructions.len() {
                me.try_in_bulk();
            }
            me.with_operands(&operands, |me| me.instruction(instruction));
        });
        self.announce_exit();
        self.mark_exit(&block.exit);
        self.precheck(block.instructions.len());
        let mut operands = Vec::new();
        block.exit.each_operand(|it| operands.push(it));
        self.with_operands(&operands, |me| me.exit(&block.exit));
    }

    fn precheck(&mut self, instruction: usize) {
        let prechecks = &self.setting.optimised.prechecks;
        let Some(precheck) = prechecks.get(&(self.current, instruction)) else { return };
        let is_needed = self.scoped(|me| me.truth(&precheck.is_needed));
        let find_fault = |me: &mut Self| {
            me.all_in_turn(precheck.operands.len(), &|me, at| match &precheck.operands[at] {
                condition if condition.is_condition() => drop(me.truth(condition)),
                value => drop(me.value(value)),
            });
        };
        self.either(is_needed, find_fault, |_| {});
    }

    pub fn add_work(&mut self, work: u32) {
        self.update(self.work, |me, done| me.plus(done, work.into()));
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Assign { target: Target::Variable(variable), value } => {
                let value = self.value(value);
                self.set_variable(*variable, value);
                self.announce_store(*variable, None);
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, span }, value } => {
                self.store_attribute(of, *attribute, value, *span)
            }
            Instruction::Evaluate(expr) => drop(self.value(expr)),
            Instruction::Tell { cue, to_one, operands, .. } => self.tell(*cue, *to_one, operands),
            Instruction::Count(passage) => self.count_passage(*passage),
            Instruction::Perform { action, operands, into, span } => {
                let result = self.perform(*action, operands, *span);
                if let Some(into) = *into {
                    self.set_variable(into, result.expect("the action has a result"));
                    self.announce_result(*action, into);
                }
            }
            Instruction::Gather { into, range } => self.gather(*into, range),
            Instruction::CheckWork { more, span } => {
                self.add_work(*more);
                let done = self.builder.use_var(self.work);
                let is_endless =
                    self.test(done, IntCC::UnsignedGreaterThanOrEqual, limits::WORK.into());
                self.fault_if(is_endless, Cause::EndlessLoop, *span, None);
            }
        }
    }

    fn store_attribute(&mut self, of: &Expr, attribute: AttributeId, value: &Expr, span: Span) {
        let (id, stored, done) = (self.boxed_value(of), self.value(value), self.new_block());
        for (class, access) in self.known.accesses(of.ty, attribute) {
            let other = self.new_block();
            let is_of_class = self.is_not_of(Val::Boxed(id), of.ty, Kinds::ANY - Kinds::of(class));
            is_of_class.into_iter().for_each(|is_of_class| self.unless_go(is_of_class, other));
            let index = self.index_of(class, id);
            self.note_read(of, index);
            match access {
                Access::Place(place) => {
                    self.store_slot(place, index, stored);
                    self.announce_store(place, Some(index));
                }
                Access::Builtin(builtin) => {
                    self.require(stored, value.ty, builtin.cause_when_assigned(), span);
                    let stored = self.boxed(stored);
                    if builtin == Builtin::TokenField {
                        let field = self.index_of(Class::Field, stored);
                        self.move_token(index, field);
                    } else {
                        self.set_owner(index, stored);
                    }
                }
            }
            self.jump(done);
            self.builder.switch_to_block(other);
        }
        self.fall_into(done);
    }

    fn store_slot(&mut self, place: PlaceId, index: ir::Value, value: Val) {
        let (Slots { array, by_value, .. }, ty) =
            (self.rules.layout.places[place], self.known.program.places[place].ty);
        if let Some(ByValue { planes, first, count }) = by_value {
            for (held, is_in) in [(self.load(array, Some(index)), false), (value, true)] {
                // What was missing is in no set, so taking it out of the first does no harm.
                let (nth, has_set) = self.position(held, ty, first, count);
                let nth = Some(self.or_else(has_set, nth, 0));
                self.mark(Plane { planes, nth }, index, is_in);
            }
        }
        self.store_value(array, Some(index), value);
    }

    pub fn go_to(&mut self, block: BlockId) {
        let target = self.target(block);
        self.jump(target);
    }

    fn exit(&mut self, exit: &Exit) {
        match exit {
            Exit::Jump(to) => self.go_to(*to),
            Exit::Branch { condition, then, otherwise } => {
                let (then, otherwise) = (self.target(*then), self.target(*otherwise));
                self.branch(condition, then, otherwise)
            }
            Exit::Next { of, body, done } => {
                let done = self.target(*done);
                self.next_member(*of, done);
                self.go_to(*body);
            }
            Exit::Decide(decision) => self.decide(decision),
            Exit::End { .. } => self.stop(Phase::Ended),
            Exit::Fault { cause, span } => self.fault(*cause, *span, None),
        }
    }
}
