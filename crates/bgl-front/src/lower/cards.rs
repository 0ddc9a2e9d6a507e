//! `RESOLVE` and `PLAYABLE`: writes out every card's text, and finds the right one by its kind.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{BlockId, Builtin, Comparison, Exit, Expr, Lifetime, Op, PlaceId, limits};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::Span;

use super::inline::Use;
use super::{Lowerer, Scope};
use crate::symbols::Symbol;

/// Up to this many kinds of card are tried in turn, which mispredicts one branch.
const FEW_KINDS: usize = 16;
/// A binary search leaves no more kinds than this to try.
const LEFT_BY_SEARCH: usize = 2;

impl<'a> Lowerer<'a> {
    pub(super) fn kinds_with(&self, has_text: impl Fn(&ast::Card) -> bool) -> Vec<usize> {
        (0..self.symbols.cards.len()).filter(|&kind| has_text(self.symbols.cards[kind])).collect()
    }

    pub(super) fn kind_test(&mut self, card: &Expr, comparison: Comparison, kind: usize) -> Expr {
        let kind_of_card = card.clone().attribute(self.builtin(Builtin::CardKind));
        kind_of_card.compare(comparison, Expr::number(kind as i32))
    }

    pub(super) fn playable(&mut self, card: &'a ast::Expr, span: Span) -> Expr {
        let (value, local) = (Box::new(self.value(card)), self.new_local());
        let kinds = self.kinds_with(|card| card.condition.is_some());
        self.parts += 1;
        let body = Box::new(self.playable_among(&kinds, &Op::Local(local).into(), span));
        Op::Let { local, value, body }.into()
    }

    /// Anything that is not a card has no kind, and so fails every test.
    fn playable_among(&mut self, kinds: &[usize], card: &Expr, span: Span) -> Expr {
        // Fewer cards are tested all at once, as a set.
        if self.world.has_many_cards() && kinds.len() > LEFT_BY_SEARCH {
            let (lower, upper) = kinds.split_at(kinds.len() / 2);
            let halves = [(Comparison::Less, lower), (Comparison::GreaterOrEqual, upper)];
            let ways = halves.map(|(comparison, half)| {
                let is_in_half = self.kind_test(card, comparison, upper[0]);
                Op::And(vec![is_in_half, self.playable_among(half, card, span)]).into()
            });
            return Op::Or(ways.into()).into();
        }
        let mut ways = Vec::new();
        let mut has_none = vec![self.kind_test(card, Comparison::GreaterOrEqual, 0)];
        for &kind in kinds {
            if let Some(condition) = self.card_condition(kind, card, span) {
                self.parts += 2;
                let is_kind = self.kind_test(card, Comparison::Equal, kind);
                ways.push(Op::And(vec![is_kind, condition]).into());
                has_none.push(self.kind_test(card, Comparison::NotEqual, kind));
            }
        }
        ways.push(Op::And(has_none).into());
        Op::Or(ways).into()
    }

    pub(super) fn card_condition(&mut self, kind: usize, card: &Expr, span: Span) -> Option<Expr> {
        let declared = self.symbols.cards[kind];
        let condition = declared.condition.as_ref()?;
        let used = Use { name: &declared.name, body: condition.span, span };
        let scope = Scope { this: Some(card.clone()), ..Scope::default() };
        self.inline(used, scope, |me| me.condition(condition))
    }

    pub(super) fn resolve(&mut self, card: &'a ast::Expr, span: Span) {
        let card = self.required(card, Cause::Resolved);
        self.with_variable(|me, variable| {
            me.set(variable, card);
            let (kinds, done) = (me.kinds_with(|card| card.action.is_some()), me.new_block());
            let choices = me.choices_of_outer_cards(&[]);
            me.keeping(&choices, &mut |me| {
                let card = Op::Variable(variable).into();
                me.by_kind(&kinds, &card, done, &|me, kind| me.card_action(kind, &card, span));
                me.enter(done);
            });
        });
    }

    /// The working variables that the cards under way choose into, with the actions that they run,
    /// and those of `others`.
    pub(super) fn choices_of_outer_cards(&self, others: &[&'a ast::Name]) -> Vec<PlaceId> {
        let first = self.cards_under_way.first().copied().unwrap_or(self.inlining.len());
        let chosen =
            self.inlining[first..].iter().flat_map(|used| self.uses.chosen_within(used.body));
        let variables =
            chosen.chain(others).filter_map(|name| match self.symbols.values.get(&name.text) {
                Some(Symbol::Variable(it)) if !self.program.places[it].is_declared() => Some(it),
                _ => None,
            });
        BTreeSet::from_iter(variables).into_iter().collect()
    }

    /// Gives the variables their values back after `inner`.
    pub(super) fn keeping(&mut self, variables: &[PlaceId], inner: &mut dyn FnMut(&mut Self)) {
        let before = self.events;
        let saved = variables.iter().map(|&variable| {
            let copy = self.new_variable(None, Lifetime::Brief);
            self.set(copy, Op::Variable(variable).into());
            (variable, copy)
        });
        let saved: Vec<_> = saved.collect();
        self.parts += 2 * saved.len();
        inner(self);
        for (variable, copy) in saved {
            self.set(variable, Op::Variable(copy).into());
            self.note_lifetime(copy, before);
        }
    }

    pub(super) fn by_kind(
        &mut self,
        kinds: &[usize],
        card: &Expr,
        done: BlockId,
        run: &dyn Fn(&mut Self, usize),
    ) {
        if self.report.has_given_up() {
            return self.jump(done);
        }
        if self.symbols.cards.len() > FEW_KINDS && kinds.len() > LEFT_BY_SEARCH {
            let (lower, upper) = kinds.split_at(kinds.len() / 2);
            let (is_lower, other) =
                (self.kind_test(card, Comparison::Less, upper[0]), self.new_block());
            self.script.joins.insert(self.cursor.block, done);
            self.unless_go(is_lower, other);
            self.by_kind(lower, card, done, run);
            self.enter(other);
            return self.by_kind(upper, card, done, run);
        }
        for &kind in kinds {
            self.parts += 1;
            let (is_kind, other) =
                (self.kind_test(card, Comparison::Equal, kind), self.new_block());
            self.script.joins.insert(self.cursor.block, done);
            self.unless_go(is_kind, other);
            run(self, kind);
            self.jump(done);
            self.enter(other);
        }
        self.jump(done);
    }

    pub(super) fn card_action(&mut self, kind: usize, card: &Expr, span: Span) {
        let declared = self.symbols.cards[kind];
        let Some(action) = &declared.action else { return };
        let scope = Scope { this: Some(card.clone()), ..Scope::default() };
        self.card_block(&declared.name, action, scope, span);
    }

    pub(super) fn card_block(
        &mut self,
        name: &'a ast::Name,
        action: &'a ast::Block,
        scope: Scope<'a>,
        span: Span,
    ) {
        let used = Use { name, body: action.span, span };
        if self.cards_under_way.len() == limits::CARD_DEPTH {
            self.exit(Exit::Fault { cause: Cause::CardsTooDeep, span });
            self.enter_new_block();
            return;
        }
        self.cards_under_way.push(self.inlining.len());
        self.inline(used, scope, |me| me.block(action));
        self.cards_under_way.pop();
    }
}
