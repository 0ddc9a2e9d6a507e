//! Cards. A deck is a ring of nodes, so moving a card is a few stores.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::ByStretch;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Expr, SetId};

use super::memory::Plane;
use super::{Emitter, Words};
use crate::helper::helper;
use crate::watch;

impl Emitter<'_> {
    pub fn move_card(&mut self, card: &Expr, deck: &Expr) {
        let (value, to, done) = (self.value(card), self.index(Class::Deck, deck), self.new_block());
        self.is_not_of(value, card.ty, Kinds::NULL)
            .into_iter()
            .for_each(|is_card| self.unless_go(is_card, done));
        let id = self.boxed(value);
        let (node, card) = (self.index_of(Class::Deck, id), self.index_of(Class::Card, id));
        self.announce(helper!(watch::moves_card; _, _, _), &[], &[card, to]);
        let from = self.load_count(self.rules.layout.cards.decks, Some(card));
        let from = self.index_of(Class::Deck, from);
        self.transfer(node, from, to);
        self.recount(from, to, None);
        self.fall_into(done);
    }

    pub fn deal(&mut self, count: &Expr, from: &Expr, to: &Expr) {
        let cards = &self.rules.layout.cards;
        let (wanted, from, to) =
            (self.number_value(count), self.index(Class::Deck, from), self.index(Class::Deck, to));
        let (held, zero) = (self.load_count(cards.counts, Some(from)), self.word(0));
        let wanted = self.builder.ins().sextend(I64, wanted);
        let wanted = self.builder.ins().smax(wanted, zero);
        // A top card dealt onto its own deck stays where it is.
        let (count, differ) = (
            self.builder.ins().smin(wanted, held),
            self.builder.ins().icmp(IntCC::NotEqual, from, to),
        );
        let count = self.or_else(Some(differ), count, 0);
        self.announce(helper!(watch::deals; _, _, _, _), &[], &[count, from, to]);
        self.count_up(zero, count, |me, _| {
            let top = me.load_count(cards.below, Some(from));
            me.transfer(top, from, to);
        });
        self.recount(from, to, Some(count));
    }

    /// Moves a card's node to the top of a deck, and leaves the counts to the caller.
    fn transfer(&mut self, node: ir::Value, from: ir::Value, to: ir::Value) {
        let cards = &self.rules.layout.cards;
        let (upper, lower) =
            (self.load_count(cards.above, Some(node)), self.load_count(cards.below, Some(node)));
        self.join(upper, lower);
        let top = self.load_count(cards.below, Some(to));
        self.join(node, top);
        self.join(to, node);
        let (card, deck) = (
            self.plus(node, -(self.rules.world.decks.len() as i64)),
            self.element(Class::Deck, to),
        );
        self.count_gain(card, from, to);
        self.store(cards.decks, Some(card), deck);
        self.mark(Plane { planes: cards.by_deck, nth: Some(from) }, card, false);
        self.mark(Plane { planes: cards.by_deck, nth: Some(to) }, card, true);
        if let Some(ByStretch { counts, per_deck }) = cards.by_stretch {
            let stretch = self.builder.ins().ushr_imm_u(card, i64::from(ByStretch::CARDS.ilog2()));
            for (deck, change) in [(from, -1), (to, 1)] {
                let first = self.builder.ins().imul_imm_u(deck, per_deck as i64);
                let at = self.builder.ins().iadd(first, stretch);
                self.add_to(counts, Some(at), change);
            }
        }
    }

    /// The cards in a set of decks.
    pub fn held(&mut self, decks: SetId) -> Words {
        let (by_deck, chosen) = (self.rules.layout.cards.by_deck, self.set(decks));
        let mut all = vec![self.word(0); by_deck.words];
        for deck in self.sets.possible(decks).iter() {
            let is_chosen = self.builder.ins().ishl_imm_u(chosen[deck / 64], 63 - deck as i64 % 64);
            let (mask, nth) =
                (self.builder.ins().sshr_imm_u(is_chosen, 63), Some(self.word(deck as u64)));
            for (all, cards) in
                all.iter_mut().zip(self.load_plane(Plane { planes: by_deck, nth }, by_deck.words))
            {
                let cards = self.builder.ins().band(cards, mask);
                *all = self.builder.ins().bor(*all, cards);
            }
        }
        all
    }

    /// A deck's index and its number of cards. What is no deck gives 0 for both.
    pub fn deck_and_count(&mut self, deck: &Expr) -> (ir::Value, ir::Value) {
        let world = &self.rules.world;
        let (deck, is_deck) = self.key_position(deck, world.first(Class::Deck), world.decks.len());
        let deck = self.or_else(is_deck, deck, 0);
        let count = self.load_count(self.rules.layout.cards.counts, Some(deck));
        (deck, self.or_else(is_deck, count, 0))
    }

    fn join(&mut self, upper: ir::Value, lower: ir::Value) {
        self.store(self.rules.layout.cards.below, Some(upper), lower);
        self.store(self.rules.layout.cards.above, Some(lower), upper);
    }

    /// After `moved` cards, or else one, went from one deck to another.
    fn recount(&mut self, from: ir::Value, to: ir::Value, moved: Option<ir::Value>) {
        let (counts, moved) =
            (self.rules.layout.cards.counts, moved.unwrap_or_else(|| self.word(1)));
        let moved = self.resize(moved, I32);
        for (deck, change) in [(from, self.builder.ins().ineg(moved)), (to, moved)] {
            let count = self.load(counts, Some(deck));
            let count = self.number(count);
            let count = self.builder.ins().iadd(count, change);
            self.store(counts, Some(deck), count);
        }
    }
}
