//! Goes through the members of a range, in order.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{Cell, header};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Access, Builtin, Domain, Expr, Range, Source, Test, limits};

use super::{Emitter, Val, Words};
use crate::helper::helper;
use crate::runtime::{self, Call};

/// Each field has room in a table for as many neighbours as any has.
const MOST_TABLED_NEIGHBOURS: usize = 16;
/// On a larger board, it is not worth finding out whether the buried tokens are of another kind.
const MOST_COUNTED_WORDS: usize = 4;

pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Emitter<'a>, Val);

impl<'a> Emitter<'a> {
    /// Writes `code` once for when tokens are stacked and once for when none is, if it matters.
    pub fn by_stacking(
        &mut self,
        ranges: &[&Range],
        mut code: impl FnMut(&mut Self) -> Words,
    ) -> Words {
        let ranges = Vec::from_iter(ranges.iter().filter(|it| it.unstacked.is_some()));
        if ranges.is_empty() || self.is_stacked.is_some() {
            return code(self);
        }
        let buried = match ranges[..] {
            [only] if only.buried.is_some() => self.buried_of(only.domain),
            _ => self.load_count(header::BURIED, None),
        };
        let done = self.new_block();
        let mut side = |me: &mut Self, is_stacked| {
            me.is_stacked = Some(is_stacked);
            let words = me.scoped(&mut code);
            me.jump_with(done, &words);
        };
        self.rarely(buried, |me| side(me, true));
        side(self, false);
        self.is_stacked = None;
        self.builder.switch_to_block(done);
        self.builder.block_params(done).to_vec()
    }

    /// How many of a domain's tokens lie under others.
    pub fn buried_of(&mut self, domain: Domain) -> ir::Value {
        let (tokens, world) = (&self.rules.layout.tokens, &self.rules.world);
        let (Domain::Tokens(Some(kind)), 2.., ..=MOST_COUNTED_WORDS) =
            (domain, world.token_kinds.len(), tokens.by_kind.words)
        else {
            return self.load_count(header::BURIED, None);
        };
        let (tops, which) = (
            self.load_plane(tokens.by_kind.nth(kind).into(), tokens.by_kind.words),
            self.word(kind as u64),
        );
        let (on_top, all) = (self.count_bits(&tops), self.load_count(tokens.counts, Some(which)));
        self.builder.ins().isub(all, on_top)
    }

    /// The form of a range that holds here. Call it inside [`Emitter::by_stacking`].
    pub fn fitting<'r>(&self, range: &'r Range) -> &'r Range {
        range.unstacked.as_deref().filter(|_| self.is_stacked == Some(false)).unwrap_or(range)
    }

    /// The members of a range that is a set with nothing left to test.
    pub fn whole_set(&mut self, range: &Range) -> Option<Words> {
        let (Source::Set { set, .. }, None) = (&range.source, &range.filter) else { return None };
        Some(self.set(*set))
    }

    /// Runs `visit` for each member, with the candidate bound. It may jump out.
    pub fn each_member(&mut self, range: &Range, visit: Visit<'_, 'a>) {
        self.each_candidate(range, &mut |me, member| {
            let next = me.new_block();
            me.with_local(range.candidate, member, |me| {
                range.filter.iter().for_each(|filter| me.unless_holds_go(filter, next));
                visit(me, member);
            });
            me.fall_into(next);
        });
    }

    /// Runs `visit` for each member of the source, before the filter.
    pub fn each_candidate(&mut self, range: &Range, visit: Visit<'_, 'a>) {
        let (depth, domain) = (self.depth, range.domain);
        let count = match &range.source {
            Source::Set { set, first } => {
                let words = self.set(*set);
                return self.each_bit(&words, |me, bit| {
                    let member = me.nth(*first, bit);
                    visit(me, member);
                });
            }
            Source::Numbers(low, high) => return self.each_number(range, [low, high], visit),
            Source::Buried => return self.each_buried(domain, visit),
            Source::Sets { slot, start } => return self.each_set(*slot, start, range.span, visit),
            Source::Within { slot, nth } => {
                self.value(nth);
                let domain = self.pin(domain);
                self.call_helper(
                    helper!(runtime::list_set; _, _, _, _),
                    &[depth, domain, *slot],
                    &[],
                )
            }
            Source::In(deck) if domain.class() == Some(Class::Card) => {
                return self.each_card(domain, deck, visit);
            }
            Source::Ray { from, direction, test }
                if domain == Domain::Fields(None)
                    && self.known.links_are_built_in()
                    && !test.condition.can_fault() =>
            {
                return self.each_on_ray(from, direction, test, visit);
            }
            Source::Around(field)
                if domain == Domain::Fields(None)
                    && self.rules.world.most_neighbours <= MOST_TABLED_NEIGHBOURS =>
            {
                return self.each_neighbour(field, visit);
            }
            Source::All => {
                let domain = self.pin(domain);
                self.call_helper(helper!(runtime::list_all; _, _, _), &[depth, domain], &[])
            }
            Source::In(within) | Source::Around(within) => {
                let (within, domain) = (self.boxed_value(within), self.pin(domain));
                self.call_helper(
                    helper!(runtime::list_within; _, _, _, _),
                    &[depth, domain],
                    &[within],
                )
            }
            Source::Ray { from, direction, test } => {
                self.walked(domain, runtime::RAY, from, Some(direction), test)
            }
            Source::Group { from, test } => self.walked(domain, runtime::GROUP, from, None, test),
        };
        let (listed, start) = (self.address_from_call(offset_of!(Call, listed)), self.word(0));
        self.depth += 1;
        self.count_up(start, count, |me, at| {
            let member = me.load_foreign_at(I32, listed, Some(at));
            let member = if let Domain::Numbers(_) = domain {
                Val::Number(me.resize(member, I32))
            } else {
                Val::Boxed(member)
            };
            visit(me, member);
        });
        self.depth -= 1;
    }

    /// The first number and the one after the last, as words.
    pub fn number_bounds(&mut self, range: &Range, bounds: [&Expr; 2]) -> [ir::Value; 2] {
        let [low, high] = bounds.map(|bound| self.number_value(bound));
        let [low, high] = [low, high].map(|bound| self.builder.ins().sextend(I64, bound));
        let (length, end) = (self.builder.ins().isub(high, low), self.plus(high, 1));
        let is_too_long =
            self.test(length, IntCC::SignedGreaterThanOrEqual, limits::NUMBERS as i64);
        self.fault_if(is_too_long, Cause::TooManyNumbers, range.span, None);
        [low, end]
    }

    fn each_number(&mut self, range: &Range, bounds: [&Expr; 2], visit: Visit<'_, 'a>) {
        let [low, end] = self.number_bounds(range, bounds);
        self.count_up(low, end, |me, number| {
            let number = me.resize(number, I32);
            visit(me, Val::Number(number));
        });
    }

    fn each_buried(&mut self, domain: Domain, visit: Visit<'_, 'a>) {
        let (world, kinds) = (&self.rules.world, self.rules.layout.tokens.kinds);
        let (start, buried) =
            (self.word(world.fields.len() as u64), self.load_count(header::BURIED, None));
        let end = self.builder.ins().iadd(start, buried);
        self.count_up(start, end, |me, slot| {
            let next = me.new_block();
            if let (Domain::Tokens(Some(kind)), 2..) = (domain, world.token_kinds.len()) {
                let code = me.load_count(kinds, Some(slot));
                let is_of_kind = me.test(code, IntCC::Equal, kind as i64 + 1);
                me.unless_go(is_of_kind, next);
            }
            let token = me.element(Class::Token, slot);
            visit(me, Val::Boxed(token));
            me.fall_into(next);
        });
    }

    fn each_card(&mut self, domain: Domain, deck: &Expr, visit: Visit<'_, 'a>) {
        let (world, value, skip) = (&self.rules.world, self.value(deck), self.new_block());
        let (deck, is_deck) =
            self.position(value, deck.ty, world.first(Class::Deck), world.decks.len());
        is_deck.into_iter().for_each(|is_deck| self.unless_go(is_deck, skip));
        let node = self.new_variable(deck);
        self.repeat(|me, done| {
            me.update(node, |me, node| me.load_count(me.rules.layout.cards.below, Some(node)));
            let node = me.builder.use_var(node);
            let is_card = me.builder.ins().icmp(IntCC::NotEqual, node, deck);
            me.unless_go(is_card, done);
            let (card, next) = (me.element(Class::Deck, node), me.new_block());
            if let Domain::Cards(Some(kind)) = domain {
                let index = me.index_of(Class::Card, card);
                let its_kind = me.read(Access::Builtin(Builtin::CardKind), index);
                let its_kind = me.number(its_kind);
                let is_of_kind = me.test(its_kind, IntCC::Equal, kind as i64);
                me.unless_go(is_of_kind, next);
            }
            me.scoped(|me| visit(me, Val::Boxed(card)));
            me.fall_into(next);
        });
        self.fall_into(skip);
    }

    /// Each field's row of the table ends in missing, and one more row stands for what is no field.
    fn each_neighbour(&mut self, of: &Expr, visit: Visit<'_, 'a>) {
        let world = &self.rules.world;
        let (fields, each) = (world.fields.len(), world.most_neighbours + 1);
        let mut table = vec![Value::MISSING; (fields + 1) * each];
        for (row, field) in table.chunks_mut(each).zip(&world.fields) {
            for (entry, &near) in row.iter_mut().zip(&field.neighbours) {
                *entry = world.element(Class::Field, near as usize);
            }
        }
        let (field, is_field) = self.key_position(of, world.first(Class::Field), fields);
        let row = self.or_else(is_field, field, fields as u64);
        let start = self.builder.ins().imul_imm_u(row, each as i64);
        let next = self.new_variable(start);
        self.repeat(|me, done| {
            let at = me.builder.use_var(next);
            let near = me.look_up(&table, Cell::Id32, at, 0);
            let id = me.boxed(near);
            me.unless_go(id, done);
            me.update(next, |me, at| me.plus(at, 1));
            visit(me, near);
        });
    }

    /// A grid's own links never come back on themselves, so there are no repeats to look out for.
    fn each_on_ray(&mut self, from: &Expr, direction: &Expr, test: &Test, visit: Visit<'_, 'a>) {
        let (origin, way) = (self.boxed_value(from), self.value(direction));
        let (here, ty) =
            (self.new_variable(origin), (Kinds::FIELD | Kinds::NULL | Kinds::MISSING).into());
        self.repeat(|me, done| {
            let from = Val::Boxed(me.builder.use_var(here));
            let ahead = me.step_from(from, ty, way, direction.ty);
            let (is_field, bits) = (me.is_of(ahead, ty, Kinds::FIELD), me.boxed(ahead));
            me.builder.def_var(here, bits);
            me.unless_go(is_field, done);
            me.with_local(test.field, ahead, |me| me.unless_holds_go(&test.condition, done));
            visit(me, ahead);
        });
    }

    fn walked(
        &mut self,
        domain: Domain,
        kind: u64,
        from: &Expr,
        direction: Option<&Expr>,
        test: &Test,
    ) -> ir::Value {
        self.walk(kind, from, direction, test);
        let domain = self.pin(domain);
        self.call_helper(helper!(runtime::list_walked; _, _, _), &[self.depth, domain], &[])
    }

    pub fn line(&mut self, through: &Expr, test: &Test) -> Val {
        self.walk(runtime::LINE, through, None, test);
        let length = self.call_helper(helper!(runtime::line_walked; _, _), &[self.depth], &[]);
        Val::Number(self.resize(length, I32))
    }

    /// The runtime finds the way, and asks about each field.
    fn walk(&mut self, kind: u64, from: &Expr, direction: Option<&Expr>, test: &Test) {
        let (from, depth) = (self.boxed_value(from), self.depth);
        let direction = match direction {
            Some(direction) => self.boxed_value(direction),
            None => self.word(Value::MISSING.0),
        };
        let first = self.call_helper(
            helper!(runtime::start_walk; _, _, _, _, _),
            &[depth, kind as usize],
            &[from, direction],
        );
        let asked = self.new_variable(first);
        self.depth += 1;
        self.repeat(|me, done| {
            let field = me.builder.use_var(asked);
            me.unless_go(field, done);
            let passed =
                me.with_local(test.field, Val::Boxed(field), |me| me.truth(&test.condition));
            let passed = me.resize(passed, I64);
            let next = me.call_helper(helper!(runtime::walk_on; _, _, _), &[depth], &[passed]);
            me.builder.def_var(asked, next);
        });
        self.depth -= 1;
    }
}
