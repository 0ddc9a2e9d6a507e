//! Instructions and exits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl::fault::Cause;
use ruleplay_bgl::ir::{
    Access, AttributeId, Block, BlockId, Builtin, ColumnId, Exit, Expr, Instruction, Program,
};
use ruleplay_bgl::kinds::Kinds;
use ruleplay_bgl::layout::{ByValue, header};
use ruleplay_bgl::limits;
use ruleplay_bgl::state::Phase;
use ruleplay_bgl::value::Class;
use ruleplay_core::Span;

use super::memory::Plane;
use super::{Emitter, Val};

impl Emitter<'_> {
    pub fn block(&mut self, id: BlockId, block: &Block) {
        self.current = id;
        let start = self.target(id);
        self.builder.switch_to_block(start);
        self.add_work(block.work);
        self.all_in_turn(block.instructions.len(), &|me, at| {
            me.precheck(at);
            me.scoped(|me| me.instruction(&block.instructions[at]));
        });
        self.precheck(block.instructions.len());
        self.scoped(|me| me.exit(&block.exit));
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

    pub fn check_work(&mut self, span: Span) {
        let done = self.builder.use_var(self.work);
        let is_endless = self.test(done, IntCC::UnsignedGreaterThanOrEqual, limits::WORK.into());
        self.fault_if(is_endless, Cause::EndlessLoop, span, None);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Set { variable, value } => {
                let value = self.value(value);
                self.set_variable(*variable, value);
            }
            Instruction::Store { of, attribute, value, span } => {
                self.store_attribute(of, *attribute, value, *span)
            }
            Instruction::Evaluate(expr) => drop(self.value(expr)),
            Instruction::Spawn { kind, field, into, span } => {
                let field = self.index(Class::Field, field);
                self.spawn(*kind, field, *span);
                let token = Val::Boxed(self.element(Class::Token, field));
                into.iter().for_each(|&into| self.set_variable(into, token));
            }
            Instruction::Destroy(token) => {
                let slot = self.index(Class::Token, token);
                self.destroy(slot);
            }
            Instruction::MoveToken { token, field } => {
                let (slot, field) =
                    (self.index(Class::Token, token), self.index(Class::Field, field));
                self.move_token(slot, field);
            }
            Instruction::MoveCard { card, deck } => self.move_card(card, deck),
            Instruction::Deal { count, from, to } => self.deal(count, from, to),
            Instruction::Shuffle(deck) => self.shuffle(deck),
            Instruction::Roll { dice, low, high, into, span } => {
                let sum = self.roll(*dice, [low, high], *span);
                self.set_variable(*into, Val::Number(sum));
            }
            Instruction::Retire { won } => self.retire(*won),
            Instruction::Gather { into, range } => self.gather(*into, range),
            Instruction::CheckWork(span) => self.check_work(*span),
        }
    }

    fn store_attribute(&mut self, of: &Expr, attribute: AttributeId, value: &Expr, span: Span) {
        let (id, stored, done) = (self.boxed_value(of), self.value(value), self.new_block());
        for (class, access) in self.known.accesses(of.ty, attribute) {
            let other = self.new_block();
            let is_of_class = self.is_not_of(Val::Boxed(id), of.ty, Kinds::ANY - Kinds::of(class));
            is_of_class.into_iter().for_each(|is_of_class| self.unless_go(is_of_class, other));
            let index = self.index_of(class, id);
            match access {
                Access::Column(column) => self.store_column(column, index, stored),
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

    fn store_column(&mut self, column: ColumnId, index: ir::Value, value: Val) {
        let (array, ty) =
            (self.rules.layout.columns[column].0, self.known.program.columns[column].ty);
        if let Some(ByValue { planes, first, count }) = self.rules.layout.by_value[column] {
            for (held, is_in) in [(self.load(array, Some(index)), false), (value, true)] {
                // What was missing is in no set, so taking it out of the first does no harm.
                let (nth, has_set) = self.position(held, ty, first, count);
                let nth = Some(self.or_else(has_set, nth, 0));
                self.mark(Plane { planes, nth }, index, is_in);
            }
        }
        self.store_value(array, Some(index), value);
    }

    fn retire(&mut self, won: bool) {
        let player = self.variable(Program::ME);
        let player = self.boxed(player);
        let (seat, in_game) =
            (self.index_of(Class::Player, player), self.load_count(header::IN_GAME, None));
        let (count, bit) = (self.builder.ins().popcnt(in_game), self.bit(seat));
        self.store(header::LEFT_AT, Some(seat), count);
        let rest = self.builder.ins().band_not(in_game, bit);
        self.store(header::IN_GAME, None, rest);
        if won {
            let winners = self.load_count(header::WON, None);
            let winners = self.builder.ins().bor(winners, bit);
            self.store(header::WON, None, winners);
        }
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
