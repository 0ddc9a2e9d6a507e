//! `FOR EACH`: fixes the members, and takes them one at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::layout::{Array, Members, Planes};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{LoopId, Range};

use super::memory::words_of;
use super::{Emitter, Val};

/// Up to here, looking at every word of a set costs less than a mispredicted search.
const MOST_LOADED_WORDS: usize = 8;

impl Emitter<'_> {
    pub fn gather(&mut self, into: LoopId, range: &Range) {
        self.by_stacking(&[range], |me| {
            match me.rules.layout.loops[into] {
                Members::Set { left, first } => {
                    let first = me.constant(first);
                    me.write_members(me.fitting(range), left, first);
                }
                Members::List { bounds, items, .. } => {
                    me.write_list(me.fitting(range), bounds, items)
                }
            }
            Vec::new()
        });
    }

    /// Writes a range's members to a set in the state, whose bit 0 stands for `first`.
    pub fn write_members(&mut self, range: &Range, planes: Planes, first: Val) {
        let words = self.whole_set(range);
        self.store_plane(planes, words.as_deref().unwrap_or_default());
        if words.is_none() {
            self.each_member(range, &mut |me, member| {
                let bit = me.bit_number(member, first);
                me.mark(planes.into(), bit, true);
            });
        }
    }

    /// `member.since(first)`
    pub fn bit_number(&mut self, member: Val, first: Val) -> ir::Value {
        let (member, first) = (self.number(member), self.number(first));
        let bit = self.builder.ins().isub(member, first);
        self.resize(bit, I64)
    }

    fn write_list(&mut self, range: &Range, bounds: Array, items: Array) {
        let (zero, one) = (self.word(0), self.word(1));
        let length = self.new_variable(zero);
        self.each_member(range, &mut |me, member| {
            me.update(length, |me, at| {
                me.store_value(items, Some(at), member);
                me.plus(at, 1)
            });
        });
        let length = self.builder.use_var(length);
        self.store(bounds, None, zero);
        self.store(bounds, Some(one), length);
    }

    /// Sets the loop's variable and goes on, or goes to `done`.
    pub fn next_member(&mut self, of: LoopId, done: ir::Block) {
        let member = match self.rules.layout.loops[of] {
            Members::Set { left, first } => {
                let bit = self.take_lowest(left, done);
                self.nth(first, bit)
            }
            Members::List { bounds, items, of_tokens, .. } => {
                self.take_next(bounds, items, of_tokens, done)
            }
        };
        self.set_variable(self.rules.program.loops[of].member, member);
    }

    fn take_lowest(&mut self, left: Planes, done: ir::Block) -> ir::Value {
        let at = (left.words > 1).then(|| {
            if left.words <= MOST_LOADED_WORDS {
                let words = self.load_plane(left.into(), left.words);
                let filled = self.filled_words(&words);
                self.unless_go(filled, done);
                return self.builder.ins().ctz(filled);
            }
            let (start, end, found) =
                (self.word(0), self.word(left.words as u64), self.new_block());
            self.count_up(start, end, |me, at| {
                let word = me.load_count(words_of(left), Some(at));
                me.rarely(word, |me| me.jump_with(found, &[at]));
            });
            self.jump(done);
            self.builder.switch_to_block(found);
            self.builder.block_params(found)[0]
        });
        let word = self.load_count(words_of(left), at);
        self.unless_go(word, done);
        let (rest, bit) = (self.without_lowest(word), self.builder.ins().ctz(word));
        self.store(words_of(left), at, rest);
        at.map_or(bit, |at| {
            let first = self.builder.ins().ishl_imm_u(at, 6);
            self.builder.ins().iadd(first, bit)
        })
    }

    fn take_next(&mut self, bounds: Array, items: Array, of_tokens: bool, done: ir::Block) -> Val {
        let (head, one) = (self.new_block(), self.word(1));
        self.fall_into(head);
        let (at, end) = (self.load_count(bounds, None), self.load_count(bounds, Some(one)));
        let goes_on = self.builder.ins().icmp(IntCC::UnsignedLessThan, at, end);
        self.unless_go(goes_on, done);
        self.add_to(bounds, None, 1);
        let member = self.load(items, Some(at));
        if of_tokens {
            let id = self.boxed(member);
            let is_in_play = self.test(id, IntCC::NotEqual, Value::DESTROYED.0 as i64);
            self.unless_go(is_in_play, head);
        }
        member
    }
}
