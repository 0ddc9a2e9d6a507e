//! Sums and extremes of a value that never changes, such as a card's points, without a loop: there
//! is one constant set for each binary digit of the values.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::bits::{Bits, words_for};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Expr, Query, Range, Source};

use super::{Emitter, Val, Words};

/// Digits times words, above which a loop is quicker.
const MOST_WORDS: usize = 16;

/// A member's value is `least` plus the digits whose sets have it.
struct Digits {
    members: Words,
    least: i32,
    sets: Vec<Bits>,
}

impl Emitter<'_> {
    /// In 64 bits.
    pub fn static_sum(&mut self, range: &Range, value: &Expr) -> Option<ir::Value> {
        let Digits { members, least, sets } = self.digits(range, value)?;
        let count = self.count_bits(&members);
        let base = self.builder.ins().imul_imm_s(count, i64::from(least));
        Some(sets.iter().zip(0..).fold(base, |sum, (set, digit)| {
            let having = self.among(&members, set, true);
            let count = self.count_bits(&having);
            let worth = self.builder.ins().ishl_imm_u(count, digit);
            self.builder.ins().iadd(sum, worth)
        }))
    }

    /// Boxed. From the highest digit down, only those members stay in that have the better one.
    pub fn static_extreme(
        &mut self,
        query: Query,
        range: &Range,
        value: &Expr,
    ) -> Option<ir::Value> {
        let (Digits { mut members, least, sets }, is_max) =
            (self.digits(range, value)?, query == Query::Max);
        let (is_any, mut best) = (self.is_any_bit(&members), self.int(least));
        for (digit, set) in sets.iter().enumerate().rev() {
            let better = self.among(&members, set, is_max);
            let are_some = self.is_any_bit(&better);
            for (word, better) in members.iter_mut().zip(better) {
                *word = self.builder.ins().select(are_some, better, *word);
            }
            let has_digit = if is_max { are_some } else { self.is_zero(are_some) };
            let has_digit = self.resize(has_digit, I32);
            let worth = self.builder.ins().ishl_imm_u(has_digit, digit as i64);
            best = self.builder.ins().iadd(best, worth);
        }
        let best = self.boxed(Val::Number(best));
        Some(self.or_else(Some(is_any), best, Value::MISSING.0))
    }

    fn among(&mut self, members: &[ir::Value], set: &Bits, is_in: bool) -> Words {
        let masks = set.0.iter().map(|&mask| if is_in { mask } else { !mask });
        members
            .iter()
            .zip(masks)
            .map(|(&word, mask)| self.builder.ins().band_imm_s(word, mask as i64))
            .collect()
    }

    fn digits(&mut self, range: &Range, value: &Expr) -> Option<Digits> {
        let (&Source::Set { set, first }, None) = (&range.source, &range.filter) else {
            return None;
        };
        let (tabulator, size) = (&self.setting.optimised.tabulator, self.set_size(set));
        let numbers = tabulator.numbers(
            self.known,
            value,
            (range.candidate, first),
            self.sets.possible(set),
        )?;
        let least = numbers.iter().map(|it| it.1).min()?;
        let count =
            u32::BITS - numbers.iter().map(|it| it.1.abs_diff(least)).max()?.leading_zeros();
        (count as usize * words_for(size) <= MOST_WORDS).then_some(())?;
        let having = |digit: u32| {
            Bits::of(
                size,
                numbers.iter().filter(|it| it.1.abs_diff(least) >> digit & 1 == 1).map(|it| it.0),
            )
        };
        Some(Digits { sets: (0..count).map(having).collect(), least, members: self.set(set) })
    }
}
