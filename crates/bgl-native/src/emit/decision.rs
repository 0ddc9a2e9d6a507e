//! Decisions. With random moves left to play one is drawn here, straight from the registers, and
//! else the offers are stored and the game waits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl::ir::{Decision, Offer, Range, Source};
use ruleplay_bgl::layout::{First, Offers, header};
use ruleplay_bgl::state::Phase;

use super::{Emitter, Val, Words};
use crate::runtime;

/// An arm that is found member by member is loaded into registers if it has no more words.
const MOST_LOADED_WORDS: usize = 4;

struct Offered {
    members: Words,
    /// The value of bit 0.
    first: Val,
}

impl Emitter<'_> {
    pub fn decide(&mut self, decision: &Decision) {
        let matters = ranges(decision).any(|range| range.unstacked.is_some());
        self.by_stacking(matters, |me| {
            let offers = &me.rules.layout.offers[me.current];
            let fits = |(arm, offers): (&ruleplay_bgl::ir::Arm, &Offers)| match &arm.offer {
                Offer::Members { range, .. } if offers.members.words > MOST_LOADED_WORDS => {
                    matches!(me.fitting(range).source, Source::Set { .. })
                }
                _ => true,
            };
            if decision.arms.iter().zip(offers).all(fits) {
                me.decide_in_registers(decision, offers);
            } else {
                me.decide_in_memory(decision, offers);
            }
            let unreached = me.new_block();
            me.builder.switch_to_block(unreached);
            Vec::new()
        });
        self.jump(self.leave);
    }

    fn decide_in_registers(&mut self, decision: &Decision, layout: &[Offers]) {
        let mut arms: Vec<Offered> = Vec::new();
        for (arm, offers) in decision.arms.iter().zip(layout) {
            let mut offered = self.offered(&arm.offer, offers);
            let rivals =
                arms.iter().zip(layout).filter(|(_, earlier)| earlier.overlaps(offers, self.rules));
            for (earlier, _) in rivals {
                for (word, &taken) in offered.members.iter_mut().zip(&earlier.members) {
                    *word = self.builder.ins().band_not(*word, taken);
                }
            }
            arms.push(offered);
        }
        let counts = decision.arms.iter().zip(&arms).map(|(arm, offered)| match arm.offer {
            Offer::Label { .. } => offered.members[0],
            Offer::Members { .. } => self.count_bits(&offered.members),
        });
        let counts: Words = counts.collect();
        let total = counts
            .iter()
            .copied()
            .reduce(|a, b| self.builder.ins().iadd(a, b))
            .expect("there is an arm");
        let mut index = self.draw_move(decision, total, |me| {
            arms.iter()
                .zip(layout)
                .for_each(|(offered, offers)| me.store_plane(offers.members, &offered.members));
        });
        for (at, (arm, offered)) in decision.arms.iter().zip(&arms).enumerate() {
            let later = self.new_block();
            if at + 1 < arms.len() {
                let is_here = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, counts[at]);
                self.unless_go(is_here, later);
            }
            if let Offer::Members { into, .. } = arm.offer {
                let member = self.nth_member(offered, index);
                self.set_variable(into, member);
            }
            self.jump(self.blocks[&arm.then]);
            if at + 1 < arms.len() {
                self.builder.switch_to_block(later);
                index = self.builder.ins().isub(index, counts[at]);
            }
        }
    }

    fn decide_in_memory(&mut self, decision: &Decision, layout: &[Offers]) {
        for (arm, offers) in decision.arms.iter().zip(layout) {
            match &arm.offer {
                Offer::Members { range, .. } => {
                    let first = self.first_offered(self.fitting(range), offers);
                    self.write_members(self.fitting(range), offers.members, first);
                }
                label => {
                    let offered = self.offered(label, offers);
                    self.store_plane(offers.members, &offered.members);
                }
            }
        }
        let total = self.call_helper(runtime::settle_offers as *const (), &[self.current], &[]);
        let index = self.draw_move(decision, total, |_| {});
        let arm = self.call_helper(runtime::choose_nth as *const (), &[self.current], &[index]);
        let targets: Vec<_> = decision.arms.iter().map(|arm| self.blocks[&arm.then]).collect();
        self.switch(arm, &targets, targets[0]);
    }

    /// Goes on with the index of a random move, unless there is none or the game is to wait.
    fn draw_move(
        &mut self,
        decision: &Decision,
        total: ir::Value,
        store_offers: impl FnOnce(&mut Self),
    ) -> ir::Value {
        self.unless_go(total, self.blocks[&decision.when_none]);
        let moves_left = self.builder.use_var(self.moves_left);
        let waits = self.is_zero(moves_left);
        self.rarely(waits, |me| {
            store_offers(me);
            me.store_constant(header::WORK, 0);
            me.stop(Phase::Deciding);
        });
        self.update(self.moves_left, |me, left| me.plus(left, -1));
        self.update(self.work, |me, _| me.word(0));
        self.below(self.choices, total)
    }

    fn offered(&mut self, offer: &Offer, offers: &Offers) -> Offered {
        let range = match offer {
            Offer::Members { range, .. } => self.fitting(range),
            Offer::Label { condition, .. } => {
                let holds = self.truth(condition);
                return Offered {
                    members: vec![self.resize(holds, I64)],
                    first: Val::Boxed(holds),
                };
            }
        };
        let first = self.first_offered(range, offers);
        let words = match range.source {
            Source::Set { set, .. } => ruleplay_bgl::bits::words_for(self.set_size(set)),
            _ => offers.members.words,
        };
        let members = self.whole_set(range).unwrap_or_else(|| {
            if words == 1 {
                return vec![self.word_of_members(range, first)];
            }
            self.write_members(range, offers.members, first);
            self.load_plane(offers.members.into(), words)
        });
        Offered { members, first }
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

    fn nth_member(&mut self, offered: &Offered, index: ir::Value) -> Val {
        let (mut word, mut rank, mut start) = (offered.members[0], index, self.word(0));
        let mut before = self.builder.ins().popcnt(word);
        for (at, &later) in offered.members.iter().enumerate().skip(1) {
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
        let bit =
            self.call_function(runtime::nth_bit(self.instructions) as *const (), &[word, rank]);
        let bit = self.builder.ins().iadd(start, bit);
        match offered.first {
            Val::Boxed(first) => Val::Boxed(self.builder.ins().iadd(first, bit)),
            Val::Number(first) => {
                let bit = self.number(Val::Boxed(bit));
                Val::Number(self.builder.ins().iadd(first, bit))
            }
        }
    }
}

fn ranges(decision: &Decision) -> impl Iterator<Item = &Range> {
    decision.arms.iter().filter_map(|arm| match &arm.offer {
        Offer::Members { range, .. } => Some(&**range),
        Offer::Label { .. } => None,
    })
}
