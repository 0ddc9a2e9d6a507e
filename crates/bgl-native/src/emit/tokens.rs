//! Tokens. While none lies under another, making, moving or destroying one is a few stores;
//! stacks are left to the interpreter.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::layout::{Members, header};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, Program};
use ruleplay_core::Span;

use super::Emitter;
use super::memory::Plane;
use crate::watch;

/// With more cells that can refer to tokens, a loop in the interpreter does better than code for each.
const MOST_REFERENCES: usize = 24;

impl Emitter<'_> {
    pub fn spawn(&mut self, kind: usize, field: ir::Value, span: Span) {
        let (tokens, limit) = (&self.rules.layout.tokens, self.rules.world.token_kinds[kind].limit);
        let which = self.word(kind as u64);
        let count = self.load_count(tokens.counts, Some(which));
        let is_full = self.test(count, IntCC::UnsignedGreaterThanOrEqual, limit as i64);
        let culprit = self.word(Value::number(kind as i32).0);
        self.fault_if(is_full, Cause::TokenLimit, span, Some(culprit));
        self.announce(watch::spawns as *const (), &[kind], &[field]);
        self.count_field(field);

        let (owner, is_occupied) =
            (self.variable(Program::ME), self.load_count(tokens.kinds, Some(field)));
        let owner = self.boxed(owner);
        let stack =
            |me: &mut Self| me.perform_slowly(Action::Spawn { kind }, &[(Class::Field, field)]);
        self.either(is_occupied, stack, |me| {
            let (zero, code) = (me.word(0), me.word(kind as u64 + 1));
            tokens.attributes().iter().for_each(|&array| me.store(array, Some(field), zero));
            me.add_to(tokens.counts, Some(which), 1);
            me.set_top(field, code, owner, true);
        });
    }

    pub fn destroy(&mut self, slot: ir::Value) {
        self.announce(watch::destroys as *const (), &[], &[slot]);
        let (tokens, needs_interpreter) = (&self.rules.layout.tokens, self.needs_interpreter());
        let slowly = |me: &mut Self| me.perform_slowly(Action::Destroy, &[(Class::Token, slot)]);
        let Some(needs_interpreter) = needs_interpreter else { return slowly(self) };
        self.either(needs_interpreter, slowly, |me| {
            let (code, owner) = me.top(slot);
            let (kind, destroyed) = (me.plus(code, -1), me.word(Value::DESTROYED.0));
            me.add_to(tokens.counts, Some(kind), -1);
            me.set_top(slot, code, owner, false);
            me.redirect(slot, destroyed);
        });
    }

    pub fn move_token(&mut self, slot: ir::Value, field: ir::Value) {
        self.announce(watch::moves_token as *const (), &[], &[slot, field]);
        self.count_field(field);
        let (tokens, needs_interpreter) = (&self.rules.layout.tokens, self.needs_interpreter());
        let slowly = |me: &mut Self| {
            me.perform_slowly(Action::MoveToken, &[(Class::Token, slot), (Class::Field, field)]);
        };
        let Some(needs_interpreter) = needs_interpreter else { return slowly(self) };
        let is_occupied = self.load_count(tokens.kinds, Some(field));
        let needs_interpreter = self.builder.ins().bor(needs_interpreter, is_occupied);
        self.either(needs_interpreter, slowly, |me| {
            for &array in tokens.attributes() {
                let value = me.load(array, Some(slot));
                me.store_value(array, Some(field), value);
            }
            let (code, owner) = me.top(slot);
            me.set_top(slot, code, owner, false);
            me.set_top(field, code, owner, true);
            let moved = me.element(Class::Token, field);
            me.redirect(slot, moved);
        });
    }

    pub fn set_owner(&mut self, slot: ir::Value, owner: ir::Value) {
        let tokens = &self.rules.layout.tokens;
        let is_buried = self.test(
            slot,
            IntCC::UnsignedGreaterThanOrEqual,
            self.rules.world.fields.len() as i64,
        );
        self.either(
            is_buried,
            |_| {},
            |me| {
                let old = me.load_count(tokens.owners, Some(slot));
                me.mark_owner(slot, old, false);
                me.mark_owner(slot, owner, true);
            },
        );
        self.store(tokens.owners, Some(slot), owner);
    }

    /// A word that is not zero if tokens are stacked, or `None` if the interpreter is always needed
    /// here, to see to the references.
    fn needs_interpreter(&mut self) -> Option<ir::Value> {
        let (program, layout) = (&self.rules.program, &self.rules.layout);
        let lists_tokens =
            |active: usize| matches!(layout.loops[active], Members::List { of_tokens: true, .. });
        let references: usize = layout.tokens.references.iter().map(|&(_, length)| length).sum();
        let is_simple =
            references <= MOST_REFERENCES && !program.loops_round(self.current).any(lists_tokens);
        is_simple.then(|| self.load_count(header::BURIED, None))
    }

    /// The code for the kind of a field's token, and its owner.
    fn top(&mut self, field: ir::Value) -> (ir::Value, ir::Value) {
        let tokens = &self.rules.layout.tokens;
        let code = if self.rules.world.token_kinds.len() == 1 {
            self.word(1)
        } else {
            self.load_count(tokens.kinds, Some(field))
        };
        (code, self.load_count(tokens.owners, Some(field)))
    }

    /// Puts a token on an empty field, or takes a field's only one away.
    fn set_top(&mut self, field: ir::Value, code: ir::Value, owner: ir::Value, is_there: bool) {
        let tokens = &self.rules.layout.tokens;
        self.mark(tokens.occupied.into(), field, is_there);
        self.mark_owner(field, owner, is_there);
        if tokens.by_kind != tokens.occupied {
            let nth = Some(self.plus(code, -1));
            self.mark(Plane { planes: tokens.by_kind, nth }, field, is_there);
        }
        let (code, owner) =
            if is_there { (code, owner) } else { (self.word(0), self.word(Value::NULL.0)) };
        self.store(tokens.kinds, Some(field), code);
        self.store(tokens.owners, Some(field), owner);
        let height = self.word(is_there.into());
        tokens.heights.into_iter().for_each(|heights| self.store(heights, Some(field), height));
    }

    fn mark_owner(&mut self, field: ir::Value, owner: ir::Value, is_in: bool) {
        let nth = Some(self.plus(owner, -(Value::NULL.0 as i64)));
        self.mark(Plane { planes: self.rules.layout.tokens.by_owner, nth }, field, is_in);
    }

    /// Makes every reference to the token that was in a slot into `new`.
    fn redirect(&mut self, slot: ir::Value, new: ir::Value) {
        let old = self.element(Class::Token, slot);
        for &(array, length) in &self.rules.layout.tokens.references {
            for index in 0..length {
                let index = (index > 0).then(|| self.word(index as u64));
                let held = self.load_count(array, index);
                let is_old = self.builder.ins().icmp(IntCC::Equal, held, old);
                let held = self.builder.ins().select(is_old, new, held);
                self.store(array, index, held);
            }
        }
    }
}
