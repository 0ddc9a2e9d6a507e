//! `COUNT`, `ANY`, `FIRST`, `SUM`, `MIN` and `MAX`.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Domain, Expr, Query, Range, Source};

use super::{Emitter, Val};

impl Emitter<'_> {
    /// Whether the state has the answer: it counts the tokens of each kind for their limits.
    pub fn is_kept_count(&self, query: Query, range: &Range) -> bool {
        matches!(query, Query::Count | Query::Any)
            && matches!(
                (range.domain, &range.source, &range.filter),
                (Domain::Tokens(_), Source::All, None)
            )
    }

    fn kept_count(&mut self, domain: Domain) -> ir::Value {
        let kinds = 0..self.rules.world.token_kinds.len();
        let kinds = kinds
            .filter(|&kind| [Domain::Tokens(None), Domain::Tokens(Some(kind))].contains(&domain));
        kinds.fold(self.word(0), |sum, kind| {
            let kind = self.word(kind as u64);
            let count = self.load_count(self.rules.layout.tokens.counts, Some(kind));
            self.builder.ins().iadd(sum, count)
        })
    }

    /// `code` gets the range in the form that holds where it is written.
    pub fn over(
        &mut self,
        range: &Range,
        mut code: impl FnMut(&mut Self, &Range) -> ir::Value,
    ) -> ir::Value {
        self.by_stacking(&[range], |me| vec![code(me, me.fitting(range))])[0]
    }

    /// As [`Emitter::over`], but where it can, `code` answers for the top tokens and the buried ones
    /// apart, so that a stack does not cost the set. `merge` takes the answers in that order.
    fn over_layers(
        &mut self,
        range: &Range,
        code: fn(&mut Self, &Range) -> ir::Value,
        merge: fn(&mut Self, ir::Value, ir::Value) -> ir::Value,
    ) -> ir::Value {
        let (Some(tops), Some(buried), None | Some(true)) =
            (&range.unstacked, &range.buried, self.is_stacked)
        else {
            return self.over(range, code);
        };
        let on_top = code(self, tops);
        let (answer, is_stacked) = (self.new_variable(on_top), self.buried_of(range.domain));
        let dig = |me: &mut Self| {
            let under = code(me, buried);
            me.update(answer, |me, _| merge(me, on_top, under));
        };
        self.either(is_stacked, dig, |_| {});
        self.builder.use_var(answer)
    }

    /// Of a top token and a buried one, either of which may be null.
    fn earlier_token(&mut self, on_top: ir::Value, under: ir::Value) -> ir::Value {
        let (earlier, is_token) =
            (self.new_variable(on_top), self.test(under, IntCC::NotEqual, Value::NULL.0 as i64));
        // A buried token comes before the top of its own field. Null wraps round to come last.
        let compare = |me: &mut Self| {
            let [top_field, slot] = [on_top, under].map(|token| me.index_of(Class::Token, token));
            let field = me.field_of(slot);
            let is_before = me.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, field, top_field);
            me.update(earlier, |me, _| me.builder.ins().select(is_before, under, on_top));
        };
        self.either(is_token, compare, |_| {});
        self.builder.use_var(earlier)
    }

    pub fn has_any(&mut self, range: &Range) -> ir::Value {
        if let Some((token, kind)) = range.kind_test() {
            let world = &self.rules.world;
            let (slot, is_token) =
                self.key_position(token, world.first(Class::Token), world.size(Class::Token));
            let slot = self.or_else(is_token, slot, 0);
            let code = self.load_count(self.rules.layout.tokens.kinds, Some(slot));
            let is_of_kind = self.test(code, IntCC::Equal, kind as i64 + 1);
            return self.all(is_token.into_iter().chain([is_of_kind])).expect("there is a flag");
        }
        if self.is_kept_count(Query::Any, range) {
            let count = self.kept_count(range.domain);
            return self.is_not_zero(count);
        }
        let has_any = |me: &mut Self, range: &Range| match me.whole_set(range) {
            Some(words) => me.is_any_bit(&words),
            None => {
                let none = me.flag(false);
                me.first(range, none, |me, _| me.flag(true))
            }
        };
        self.over_layers(range, has_any, |me, on_top, under| me.builder.ins().bor(on_top, under))
    }

    pub fn query(&mut self, query: Query, range: &Range, value: Option<&Expr>) -> Val {
        if self.is_kept_count(query, range) {
            let count = self.kept_count(range.domain);
            return Val::Number(self.resize(count, I32));
        }
        match (query, value) {
            (Query::Sum | Query::UncheckedSum, Some(value)) => {
                Val::Number(self.over(range, |me, range| me.sum(range, value, I32)))
            }
            (_, Some(value)) => {
                Val::Boxed(self.over(range, |me, range| me.extreme(query, range, value)))
            }
            (Query::First, None) => {
                let first = |me: &mut Self, range: &Range| {
                    if let (Some(words), &Source::Set { first, .. }) =
                        (me.whole_set(range), &range.source)
                    {
                        let (bit, is_any) = (me.lowest_bit(&words), me.is_any_bit(&words));
                        let member = me.nth(first, bit);
                        let member = me.boxed(member);
                        return me.or_else(Some(is_any), member, Value::NULL.0);
                    }
                    let null = me.word(Value::NULL.0);
                    me.first(range, null, Emitter::boxed)
                };
                Val::Boxed(self.over_layers(range, first, Emitter::earlier_token))
            }
            (_, None) => {
                let add = |me: &mut Self, on_top, under| me.builder.ins().iadd(on_top, under);
                Val::Number(self.over_layers(range, Emitter::count, add))
            }
        }
    }

    fn first(
        &mut self,
        range: &Range,
        none: ir::Value,
        found: fn(&mut Self, Val) -> ir::Value,
    ) -> ir::Value {
        let done = self.new_block();
        self.scoped(|me| {
            me.each_member(range, &mut |me, member| {
                let (found, unreached) = (found(me, member), me.new_block());
                me.jump_with(done, &[found]);
                me.builder.switch_to_block(unreached);
            });
        });
        self.jump_with(done, &[none]);
        self.builder.switch_to_block(done);
        self.builder.block_params(done)[0]
    }

    fn count(&mut self, range: &Range) -> ir::Value {
        let world = &self.rules.world;
        if let Some(deck) = range.whole_deck(world).filter(|_| !world.decks.is_empty()) {
            let (_, count) = self.deck_and_count(deck);
            return self.resize(count, I32);
        }
        if let Some(words) = self.whole_set(range) {
            let count = self.count_bits(&words);
            return self.resize(count, I32);
        }
        let zero = self.int(0);
        let count = self.new_variable(zero);
        self.each_candidate(range, &mut |me, member| {
            let passes = me.passes(range, member);
            let passes = me.resize(passes, I32);
            me.update(count, |me, count| me.builder.ins().iadd(count, passes));
        });
        self.builder.use_var(count)
    }

    /// Whether a candidate passes the filter, as 1 or 0.
    pub fn passes(&mut self, range: &Range, member: Val) -> ir::Value {
        match &range.filter {
            Some(filter) => self.with_local(range.candidate, member, |me| me.truth(filter)),
            None => self.flag(true),
        }
    }

    pub fn checked_sum(&mut self, range: &Range, value: &Expr) -> Val {
        let total = self.over(range, |me, range| me.sum(range, value, I64));
        Val::Number(self.checked_total(total, range.span))
    }

    fn sum(&mut self, range: &Range, value: &Expr, width: ir::Type) -> ir::Value {
        if let Some(sum) = self.static_sum(range, value) {
            return self.resize(sum, width);
        }
        let zero = self.builder.ins().iconst(width, 0);
        let sum = self.new_variable(zero);
        self.each_member(range, &mut |me, _| {
            let term = me.number_value(value);
            me.accumulate(sum, term);
        });
        self.builder.use_var(sum)
    }

    fn extreme(&mut self, query: Query, range: &Range, value: &Expr) -> ir::Value {
        if let Some(extreme) = self.static_extreme(query, range, value) {
            return extreme;
        }
        let (worst, none) =
            (self.int(if query == Query::Min { i32::MAX } else { i32::MIN }), self.flag(false));
        let (best, is_any) = (self.new_variable(worst), self.new_variable(none));
        self.each_member(range, &mut |me, _| {
            let number = me.number_value(value);
            me.update(is_any, |me, _| me.flag(true));
            me.update(best, |me, best| match query {
                Query::Min => me.builder.ins().smin(best, number),
                _ => me.builder.ins().smax(best, number),
            });
        });
        let (best, is_any) =
            (Val::Number(self.builder.use_var(best)), self.builder.use_var(is_any));
        let best = self.boxed(best);
        self.or_else(Some(is_any), best, Value::MISSING.0)
    }
}
