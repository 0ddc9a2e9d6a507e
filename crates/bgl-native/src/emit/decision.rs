//! Decisions. With random moves left to play one is drawn here, straight from the registers, and
//! else the offers are stored and the game waits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::layout::{Cell, First, Offers, header};
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Arm, Decision, Expr, Offer, Range, Source};

use super::offered_cards::{CardForm, OfferedCards, card_range};
use super::{Emitter, Val, Words};
use crate::helper::helper;
use crate::runtime;

/// An arm that is found member by member is loaded into registers if it has no more words.
const MOST_LOADED_WORDS: usize = 4;

/// The offers of more arms than this would not stay in registers, but swell the frame.
const MOST_LOADED_ARMS: usize = 32;

enum Offered {
    /// With the value of bit 0.
    Set(Words, Val),
    Cards(OfferedCards),
    /// The lowest, and how many follow on from it.
    Numbers(Val, ir::Value),
}

impl Emitter<'_> {
    pub fn decide(&mut self, decision: &Decision) {
        self.by_stacking(&Vec::from_iter(ranges(decision)), |me| {
            let (offers, cards) = (&me.rules.layout.offers[me.current], me.card_form(decision));
            let fits = |(arm, offers): (&Arm, &Offers)| match &arm.offer {
                offer if cards != CardForm::Set && card_range(offer).is_some() => true,
                offer if plain_numbers(offer).is_some() => true,
                Offer::Members { range, .. } if offers.members.words > MOST_LOADED_WORDS => {
                    matches!(me.fitting(range).source, Source::Set { .. })
                }
                _ => true,
            };
            if offers.len() <= MOST_LOADED_ARMS && decision.arms.iter().zip(offers).all(fits) {
                me.decide_in_registers(decision, offers, cards);
            } else {
                me.decide_in_memory(decision, offers);
            }
            let unreached = me.new_block();
            me.builder.switch_to_block(unreached);
            Vec::new()
        });
        self.jump(self.leave);
    }

    fn decide_in_registers(&mut self, decision: &Decision, layout: &[Offers], form: CardForm) {
        let (mut arms, mut listed): (Vec<Offered>, _) = (Vec::new(), None);
        for (arm, offers) in decision.arms.iter().zip(layout) {
            let offered = match (card_range(&arm.offer).map(|it| self.fitting(it)), form) {
                (Some(range), CardForm::WholeDeck) => Offered::Cards(self.offer_deck(range)),
                (Some(range), CardForm::List) => {
                    Offered::Cards(*listed.insert(self.offer_list(range, listed)))
                }
                _ if let Some((range, bounds)) = plain_numbers(&arm.offer) => {
                    let (first, [low, end]) =
                        (self.first_offered(range, offers), self.number_bounds(range, bounds));
                    let (count, none) = (self.builder.ins().isub(end, low), self.word(0));
                    Offered::Numbers(first, self.builder.ins().smax(count, none))
                }
                _ => {
                    let (mut members, first) = self.offered(&arm.offer, offers);
                    for (earlier, its_offers) in arms.iter().zip(layout) {
                        if let Offered::Set(taken, _) = earlier
                            && its_offers.overlaps(offers, &self.rules.world)
                        {
                            for (word, &taken) in members.iter_mut().zip(taken) {
                                *word = self.builder.ins().band_not(*word, taken);
                            }
                        }
                    }
                    Offered::Set(members, first)
                }
            };
            arms.push(offered);
        }
        let counts = decision.arms.iter().zip(&arms).map(|(arm, offered)| match offered {
            Offered::Set(holds, _) if matches!(arm.offer, Offer::Label { .. }) => holds[0],
            Offered::Set(members, _) => self.count_bits(members),
            Offered::Cards(cards) => cards.count(),
            Offered::Numbers(_, count) => *count,
        });
        let counts: Words = counts.collect();
        let total = counts
            .iter()
            .copied()
            .reduce(|a, b| self.builder.ins().iadd(a, b))
            .expect("there is an arm");
        let mut index = self.draw_move(decision, total, |me| {
            for (offered, offers) in arms.iter().zip(layout) {
                match offered {
                    Offered::Set(members, _) => me.store_plane(offers.members, members),
                    Offered::Cards(cards) => me.store_cards(*cards, offers.members),
                    &Offered::Numbers(_, count) => {
                        me.store_plane(offers.members, &[]);
                        let first = me.word(0);
                        me.count_up(first, count, |me, bit| {
                            me.mark(offers.members.into(), bit, true)
                        });
                    }
                }
            }
        });
        for (at, (arm, offered)) in decision.arms.iter().zip(&arms).enumerate() {
            let later = self.new_block();
            if at + 1 < arms.len() {
                let is_here = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, counts[at]);
                self.unless_go(is_here, later);
            }
            if let Offer::Members { into, ref range } = arm.offer {
                let (member, bit) = match offered {
                    Offered::Set(members, first) => {
                        let (number, bit) = self.nth_bit(members, index);
                        (self.after(*first, number), Some(bit))
                    }
                    Offered::Cards(cards) => (self.nth_card(*cards, index), None),
                    Offered::Numbers(first, _) => (self.after(*first, index), None),
                };
                self.set_variable(into, member);
                self.note_stored(into, member, bit);
                self.count_member(range.domain, member);
            }
            self.go_to(arm.then);
            if at + 1 < arms.len() {
                self.builder.switch_to_block(later);
                index = self.builder.ins().isub(index, counts[at]);
            }
        }
    }

    fn decide_in_memory(&mut self, decision: &Decision, layout: &[Offers]) {
        self.all_in_turn(layout.len(), &|me, at| match &decision.arms[at].offer {
            Offer::Members { range, .. } => {
                let first = me.first_offered(me.fitting(range), &layout[at]);
                me.write_members(me.fitting(range), layout[at].members, first);
            }
            label => {
                let (holds, _) = me.offered(label, &layout[at]);
                me.store_plane(layout[at].members, &holds);
            }
        });
        let total = self.call_helper(helper!(runtime::settle_offers; _, _), &[self.current], &[]);
        let index = self.draw_move(decision, total, |_| {});
        let arm =
            self.call_helper(helper!(runtime::choose_nth; _, _, _), &[self.current], &[index]);
        self.read_chosen_fields();
        self.count_arm(arm);
        if self.setting.is_split {
            let blocks: Vec<_> = decision.arms.iter().map(|arm| Value(arm.then as u64)).collect();
            let block = self.look_up(&blocks, Cell::Id32, arm, 0);
            let block = self.boxed(block);
            return self.go_on_in(block);
        }
        let targets: Vec<_> = decision.arms.iter().map(|arm| self.target(arm.then)).collect();
        self.switch(arm, &targets, targets[0]);
    }

    /// Goes on with the index of a random move, unless there is none or the game is to wait.
    fn draw_move(
        &mut self,
        decision: &Decision,
        total: ir::Value,
        store_offers: impl FnOnce(&mut Self),
    ) -> ir::Value {
        let when_none = self.target(decision.when_none);
        self.unless_go(total, when_none);
        let moves_left = self.builder.use_var(self.moves_left);
        let waits = self.is_zero(moves_left);
        self.rarely(waits, |me| {
            store_offers(me);
            me.store_constant(header::WORK, 0);
            me.stop(Phase::Deciding);
        });
        self.update(self.moves_left, |me, left| me.plus(left, -1));
        self.update(self.work, |me, _| me.word(0));
        self.count_move();
        self.below(self.choices, total)
    }

    /// The members, and the value of bit 0.
    fn offered(&mut self, offer: &Offer, offers: &Offers) -> (Words, Val) {
        let range = match offer {
            Offer::Members { range, .. } => self.fitting(range),
            Offer::Label { condition, .. } => {
                let holds = self.truth(condition);
                return (vec![self.resize(holds, I64)], Val::Boxed(holds));
            }
        };
        let first = self.first_offered(range, offers);
        let words = match range.source {
            Source::Set { set, .. } => ruleplay_bgl_ir::bits::words_for(self.set_size(set)),
            _ => offers.members.words,
        };
        let members = self.whole_set(range).unwrap_or_else(|| {
            if words == 1 {
                return vec![self.word_of_members(range, first)];
            }
            self.write_members(range, offers.members, first);
            self.load_plane(offers.members.into(), words)
        });
        (members, first)
    }

    fn word_of_members(&mut self, range: &Range, first: Val) -> ir::Value {
        let none = self.word(0);
        let members = self.new_variable(none);
        self.each_candidate(range, &mut |me, member| {
            let (passes, bit) = (me.passes(range, member), me.bit_number(member, first));
            let passes = me.resize(passes, I64);
            let bit = me.builder.ins().ishl(passes, bit);
            me.update(members, |me, members| me.builder.ins().bor(members, bit));
        });
        self.builder.use_var(members)
    }

    /// A range's lower bound is the first thing that it works out, so doing so twice changes nothing.
    fn first_offered(&mut self, range: &Range, offers: &Offers) -> Val {
        let low = match (offers.first, &range.source) {
            (First::Stored(_), Source::Numbers(low, _)) => self.value(low),
            (First::Stored(_), &Source::Set { first, .. }) | (First::Fixed(first), _) => {
                self.constant(first)
            }
            _ => unreachable!("only numbers have a bound"),
        };
        if let First::Stored(array) = offers.first {
            self.store_value(array, None, low);
        }
        low
    }

    /// Its number, and the bit itself within its word.
    fn nth_bit(&mut self, members: &[ir::Value], index: ir::Value) -> (ir::Value, ir::Value) {
        let (mut word, mut rank, mut start) = (members[0], index, self.word(0));
        let mut before = self.builder.ins().popcnt(word);
        for (at, &later) in members.iter().enumerate().skip(1) {
            let is_later =
                self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, before);
            let (rank_there, start_there) =
                (self.builder.ins().isub(index, before), self.word(64 * at as u64));
            word = self.builder.ins().select(is_later, later, word);
            rank = self.builder.ins().select(is_later, rank_there, rank);
            start = self.builder.ins().select(is_later, start_there, start);
            let count = self.builder.ins().popcnt(later);
            before = self.builder.ins().iadd(before, count);
        }
        let bit = self.call_function(runtime::nth_bit(self.instructions).into(), &[word, rank]);
        let number = self.builder.ins().ctz(bit);
        (self.builder.ins().iadd(start, number), bit)
    }

    fn after(&mut self, first: Val, bit: ir::Value) -> Val {
        match first {
            Val::Boxed(first) => Val::Boxed(self.builder.ins().iadd(first, bit)),
            Val::Number(first) => {
                let bit = self.number(Val::Boxed(bit));
                Val::Number(self.builder.ins().iadd(first, bit))
            }
        }
    }
}

fn plain_numbers(offer: &Offer) -> Option<(&Range, [&Expr; 2])> {
    let Offer::Members { range, .. } = offer else { return None };
    let (Source::Numbers(low, high), None) = (&range.source, &range.filter) else { return None };
    range.unstacked.is_none().then_some((range, [low, high]))
}

fn ranges(decision: &Decision) -> impl Iterator<Item = &Range> {
    decision.arms.iter().filter_map(|arm| match &arm.offer {
        Offer::Members { range, .. } => Some(&**range),
        Offer::Label { .. } => None,
    })
}
