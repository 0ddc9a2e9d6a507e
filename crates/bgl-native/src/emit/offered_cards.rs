//! The cards that a decision offers, in a game with so many that a set of them is long. A random
//! choice from a hand then takes the time of the hand, and one from a whole deck next to none.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::layout::Planes;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Decision, Domain, Offer, Range, Source};

use super::memory::words_of;
use super::{Emitter, Val};
use crate::helper::helper;
use crate::runtime;

/// How the arms of one decision hold their cards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardForm {
    /// Like any other members.
    Set,
    WholeDeck,
    List,
}

#[derive(Clone, Copy)]
pub(super) enum OfferedCards {
    /// `count` is 0 where the rules gave no deck.
    WholeDeck { deck: ir::Value, count: ir::Value },
    /// A stretch of the runtime's list of cards, which lies at `list`.
    List { list: ir::Value, start: ir::Value, count: ir::Value },
}

impl OfferedCards {
    pub fn count(self) -> ir::Value {
        let (OfferedCards::WholeDeck { count, .. } | OfferedCards::List { count, .. }) = self;
        count
    }
}

pub(super) fn card_range(offer: &Offer) -> Option<&Range> {
    let Offer::Members { range, .. } = offer else { return None };
    matches!(range.domain, Domain::Cards(_)).then_some(range)
}

impl Emitter<'_> {
    pub fn card_form(&self, decision: &Decision) -> CardForm {
        let ranges = decision.arms.iter().filter_map(|arm| card_range(&arm.offer));
        let ranges: Vec<_> = ranges.map(|range| self.fitting(range)).collect();
        let are_sets = ranges.iter().all(|range| matches!(range.source, Source::Set { .. }));
        match ranges[..] {
            _ if are_sets || !self.rules.world.has_many_cards() => CardForm::Set,
            [only] if only.whole_deck(&self.rules.world).is_some() => CardForm::WholeDeck,
            _ => CardForm::List,
        }
    }

    pub fn offer_deck(&mut self, range: &Range) -> OfferedCards {
        let deck = range.whole_deck(&self.rules.world).expect("the form says so");
        let (deck, count) = self.deck_and_count(deck);
        OfferedCards::WholeDeck { deck, count }
    }

    /// Leaves out the cards of earlier arms, the last of which offers `before`.
    pub fn offer_list(&mut self, range: &Range, before: Option<OfferedCards>) -> OfferedCards {
        let (list, start) = match before {
            Some(OfferedCards::List { list, start, count }) => {
                (list, self.builder.ins().iadd(start, count))
            }
            _ => (self.call_helper(helper!(runtime::room_for_cards; _), &[], &[]), self.word(0)),
        };
        let end = self.new_variable(start);
        self.each_candidate(range, &mut |me, member| {
            let id = me.boxed(member);
            let (card, passes) = (me.index_of(Class::Card, id), me.passes(range, member));
            me.update(end, |me, end| {
                me.store_foreign_at(list, end, card);
                let passes = me.resize(passes, I64);
                me.builder.ins().iadd(end, passes)
            });
        });
        let mut end = self.builder.use_var(end);
        if before.is_some() {
            end = self.call_helper(
                helper!(runtime::drop_repeated_cards; _, _, _),
                &[],
                &[start, end],
            );
        }
        OfferedCards::List { list, start, count: self.builder.ins().isub(end, start) }
    }

    /// In the order of their ids, as of a set.
    pub fn nth_card(&mut self, cards: OfferedCards, rank: ir::Value) -> Val {
        let card = match cards {
            OfferedCards::WholeDeck { deck, .. } => {
                self.call_helper(helper!(runtime::nth_card_of_deck; _, _, _), &[], &[deck, rank])
            }
            OfferedCards::List { start, count, .. } => self.call_helper(
                helper!(runtime::nth_listed_card; _, _, _, _),
                &[],
                &[start, count, rank],
            ),
        };
        Val::Boxed(self.element(Class::Card, card))
    }

    pub fn store_cards(&mut self, cards: OfferedCards, planes: Planes) {
        match cards {
            OfferedCards::WholeDeck { deck, count } => {
                let (start, end) = (self.word(0), self.word(planes.words as u64));
                let first = self.builder.ins().imul_imm_u(deck, planes.words as i64);
                self.count_up(start, end, |me, at| {
                    let held = me.builder.ins().iadd(first, at);
                    let held = me.load_count(words_of(me.rules.layout.cards.by_deck), Some(held));
                    let held = me.or_else(Some(count), held, 0);
                    me.store(words_of(planes), Some(at), held);
                });
            }
            OfferedCards::List { list, start, count } => {
                self.store_plane(planes, &[]);
                let end = self.builder.ins().iadd(start, count);
                self.count_up(start, end, |me, at| {
                    let card = me.load_foreign_at(ir::types::I32, list, Some(at));
                    me.mark(planes.into(), card, true);
                });
            }
        }
    }
}
