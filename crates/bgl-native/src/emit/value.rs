//! Values in registers, and the expressions that give them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Expr, Lifetime, LocalId, Mode, Op, PlaceId};
use ruleplay_core::Span;

use super::Emitter;

#[derive(Clone, Copy)]
pub(super) enum Val {
    /// 32 bits that are sure to be a number.
    Number(ir::Value),
    /// The 64 bits of a [`Value`].
    Boxed(ir::Value),
}

impl Emitter<'_> {
    pub fn constant(&mut self, value: Value) -> Val {
        match value.as_number() {
            Some(number) => Val::Number(self.int(number)),
            None => Val::Boxed(self.word(value.0)),
        }
    }

    pub fn boxed(&mut self, value: Val) -> ir::Value {
        match value {
            Val::Boxed(bits) => bits,
            Val::Number(number) => {
                let number = self.resize(number, I64);
                self.builder.ins().bor_imm_u(number, Value::NUMBER_TAG as i64)
            }
        }
    }

    /// The low half, which is the number if it is one.
    pub fn number(&mut self, value: Val) -> ir::Value {
        let (Val::Number(bits) | Val::Boxed(bits)) = value;
        self.resize(bits, I32)
    }

    /// The bits of a value as its type has them, and the way back.
    pub fn bits_as(&mut self, value: Val, ty: Type) -> ir::Value {
        if ty.kinds == Kinds::NUMBER { self.number(value) } else { self.boxed(value) }
    }

    pub fn val_as(bits: ir::Value, ty: Type) -> Val {
        if ty.kinds == Kinds::NUMBER { Val::Number(bits) } else { Val::Boxed(bits) }
    }

    pub fn boxed_value(&mut self, expr: &Expr) -> ir::Value {
        let value = self.value(expr);
        self.boxed(value)
    }

    pub fn number_value(&mut self, expr: &Expr) -> ir::Value {
        let value = self.value(expr);
        self.number(value)
    }

    /// For an operand that is known to be of this class.
    pub fn index(&mut self, class: Class, expr: &Expr) -> ir::Value {
        let id = self.boxed_value(expr);
        let index = self.index_of(class, id);
        self.note_read(expr, index);
        index
    }

    pub fn index_of(&mut self, class: Class, id: ir::Value) -> ir::Value {
        self.plus(id, -(self.rules.world.first(class).0 as i64))
    }

    pub fn element(&mut self, class: Class, index: ir::Value) -> ir::Value {
        self.plus(index, self.rules.world.first(class).0 as i64)
    }

    /// `first.plus(index)`
    pub fn nth(&mut self, first: Value, index: ir::Value) -> Val {
        match first.as_number() {
            Some(first) => {
                let index = self.resize(index, I32);
                Val::Number(self.plus(index, first.into()))
            }
            None => Val::Boxed(self.plus(index, first.0 as i64)),
        }
    }

    /// `value.since(first)`, and whether the value is one of the `count` from `first` on. That is
    /// `None` where its type leaves no doubt.
    pub fn position(
        &mut self,
        value: Val,
        ty: Type,
        first: Value,
        count: usize,
    ) -> (ir::Value, Option<ir::Value>) {
        let Some(first) = first.as_number() else {
            let bits = self.boxed(value);
            let index = self.plus(bits, -(first.0 as i64));
            let ids = self.rules.world.id_span(ty.kinds);
            let is_sure = !ty.may_be(Kinds::NUMBER)
                && ids.start >= first.0
                && ids.end <= first.0 + count as u64;
            return (
                index,
                (!is_sure).then(|| self.test(index, IntCC::UnsignedLessThan, count as i64)),
            );
        };
        let number = self.number(value);
        let index = self.plus(number, first.wrapping_neg().into());
        let index = self.resize(index, I64);
        let is_sure = ty.low >= first && i64::from(ty.high) < i64::from(first) + count as i64;
        let fits = (!is_sure).then(|| self.test(index, IntCC::UnsignedLessThan, count as i64));
        let is_number = self.is_not_of(value, ty, Kinds::ANY - Kinds::NUMBER);
        (index, self.all(fits.into_iter().chain(is_number)))
    }

    /// Whether a value of this type is of none of these kinds, or `None` if it never is of one.
    pub fn is_not_of(&mut self, value: Val, ty: Type, kinds: Kinds) -> Option<ir::Value> {
        ty.may_be(kinds).then(|| self.is_of(value, ty, ty.kinds - kinds))
    }

    pub fn is_of(&mut self, value: Val, ty: Type, kinds: Kinds) -> ir::Value {
        let world = &self.rules.world;
        let ids = |kind: Kinds| {
            if kind == Kinds::NUMBER { Value::NUMBER_TAG..u64::MAX } else { world.ids(kind) }
        };
        let mut spans: Vec<_> =
            ty.kinds.each().map(|kind| (ids(kind), kind.within(kinds))).collect();
        spans.retain(|(ids, _)| !ids.is_empty());
        spans.sort_by_key(|(ids, _)| ids.start);
        let runs: Vec<_> = spans.chunk_by(|a, b| a.1 == b.1).collect();
        let bits = self.boxed(value);
        // The value is in one of the runs, so the outer ends need no test.
        let tests = runs.iter().enumerate().filter(|(_, run)| run[0].1).map(|(at, run)| {
            let (start, end) = (run[0].0.start as i64, run[run.len() - 1].0.end as i64);
            match (at == 0, at + 1 == runs.len()) {
                (true, true) => self.flag(true),
                (true, false) => self.test(bits, IntCC::UnsignedLessThan, end),
                (false, true) => self.test(bits, IntCC::UnsignedGreaterThanOrEqual, start),
                (false, false) => {
                    let index = self.plus(bits, -start);
                    self.test(index, IntCC::UnsignedLessThan, end - start)
                }
            }
        });
        let tests: Vec<_> = tests.collect();
        self.any(tests).unwrap_or_else(|| self.flag(false))
    }

    pub fn require(&mut self, value: Val, ty: Type, cause: Cause, span: Span) {
        if !ty.is(cause.accepts()) {
            let is_wrong = self.is_of(value, ty, ty.kinds - cause.accepts());
            self.rarely(is_wrong, |me| {
                let bits = me.boxed(value);
                me.fault(cause, span, Some(bits));
            });
        }
    }

    /// The compiler's own variables stay in registers, unless a helper, a tracer, a pause or
    /// another function needs them.
    pub fn register(&mut self, id: PlaceId) -> Option<(cranelift_frontend::Variable, Type)> {
        let variable = &self.rules.program.places[id];
        let is_free = match variable.lifetime {
            _ if self.setting.is_split || self.setting.mode == Mode::Watched => false,
            Lifetime::Brief => true,
            Lifetime::AcrossTokenMoves => !variable.ty.may_be(Kinds::TOKEN),
            Lifetime::AcrossDecisions => false,
        };
        let ty = self.known.program.places[id].ty;
        let width = if ty.kinds == Kinds::NUMBER { I32 } else { I64 };
        is_free.then(|| {
            (*self.registers.entry(id).or_insert_with(|| self.builder.declare_var(width)), ty)
        })
    }

    pub fn variable(&mut self, id: PlaceId) -> Val {
        match self.register(id) {
            Some((register, ty)) => Emitter::val_as(self.builder.use_var(register), ty),
            None => self.load(self.rules.layout.places[id].array, None),
        }
    }

    pub fn set_variable(&mut self, id: PlaceId, value: Val) {
        self.note_stored(id, value, None);
        match self.register(id) {
            Some((register, ty)) => {
                let bits = self.bits_as(value, ty);
                self.builder.def_var(register, bits);
            }
            None => self.store_value(self.rules.layout.places[id].array, None, value),
        }
    }

    /// Sets that were worked out with the local's old value are forgotten with `inner`.
    pub fn with_local<T>(
        &mut self,
        local: LocalId,
        value: Val,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.locals.insert(local, value);
        self.forget_all_of(local);
        let result = self.scoped(inner);
        self.locals.remove(&local);
        if let Some(outer) = outer {
            self.locals.insert(local, outer);
            self.forget_all_of(local);
        }
        result
    }

    pub fn value(&mut self, expr: &Expr) -> Val {
        let value = self.value_once(expr, |me| {
            me.tabulated(expr).unwrap_or_else(|| me.timed(expr, |me| me.work_out_value(expr)))
        });
        if expr.ty.kinds == Kinds::NUMBER { Val::Number(self.number(value)) } else { value }
    }

    fn work_out_value(&mut self, expr: &Expr) -> Val {
        match &expr.op {
            Op::Constant(value) => self.constant(*value),
            Op::Local(local) => self.locals[local],
            Op::Variable(id) => self.variable(*id),
            Op::Let { local, value, body } => {
                let value = self.value(value);
                self.with_local(*local, value, |me| me.value(body))
            }
            Op::Attribute { of, attribute } => {
                let element = self.value(of);
                self.attribute(element, of.ty, *attribute)
            }
            Op::Step { of, direction } => self.step(of, direction),
            Op::Call { function, arguments, span } => self.apply(*function, arguments, *span),
            Op::Require { value, cause, span } => {
                let checked = self.value(value);
                self.require(checked, value.ty, *cause, *span);
                checked
            }
            Op::Arithmetic { operator, sides, spans, .. } => {
                self.arithmetic(*operator, sides, *spans, expr.may_overflow())
            }
            Op::If { condition, then, otherwise } => {
                let is_cheap = self.is_cheap(then) && self.is_cheap(otherwise);
                let chosen = self.choose(condition, is_cheap, |me, holds| {
                    let value = me.value(if holds { then } else { otherwise });
                    vec![me.bits_as(value, expr.ty)]
                });
                Emitter::val_as(chosen[0], expr.ty)
            }
            Op::Query { range, value: Some(value), .. } if expr.may_overflow() => {
                self.checked_sum(range, value)
            }
            Op::Query { query, range, value } => self.query(*query, range, value.as_deref()),
            Op::Line { through, test } => self.line(through, test),
            Op::Aggregate { aggregate, range, values, arguments } => {
                self.aggregate(*aggregate, range, [values, arguments])
            }
            Op::Truth(_)
            | Op::Compare { .. }
            | Op::InGame(_)
            | Op::Not(_)
            | Op::And(_)
            | Op::Or(_) => {
                unreachable!("the checker keeps conditions and values apart")
            }
        }
    }
}
