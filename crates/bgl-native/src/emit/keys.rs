//! Tables that are looked into by several values at once.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::{Expr, SetId};
use ruleplay_bgl_optimise::{Key, Relation};

use super::table::Subject;
use super::{Emitter, Val, Words};

impl Emitter<'_> {
    /// Its value from a table, if that is the quicker way. A condition gives a word.
    pub fn tabulated(&mut self, expr: &Expr) -> Option<Val> {
        let tabulator = Some(&self.setting.optimised.tabulator)
            .filter(|_| self.setting.tuning.has_fast_forms)?;
        let (keys, entries) = tabulator.table(self.known, expr)?;
        let combination = self.combination(&keys);
        Some(self.look_up_value(
            Subject::Entries(entries.as_ptr() as usize),
            |_| entries.to_vec(),
            combination,
            0,
        ))
    }

    pub fn keyed_row(&mut self, rows: &Relation, keys: &[Key]) -> Words {
        let (table, combination) =
            (rows.rows.iter().flat_map(|row| row.0.iter().copied()), self.combination(keys));
        self.look_up_row(table.collect(), words_for(rows.size), combination)
    }

    pub fn moved(
        &mut self,
        of: SetId,
        keys: &[Key],
        moves: &[(u32, u64)],
        each: usize,
    ) -> ir::Value {
        let (members, combination) = (self.set(of)[0], self.combination(keys));
        let table = moves.iter().flat_map(|&(turn, mask)| [turn.into(), mask]).collect();
        let moves = self.look_up_row(table, 2 * each, combination);
        let moved = moves.chunks(2).map(|it| {
            let turned = self.builder.ins().rotr(members, it[0]);
            self.builder.ins().band(turned, it[1])
        });
        let moved: Words = moved.collect();
        self.any(moved).expect("there is a move")
    }

    fn combination(&mut self, keys: &[Key]) -> ir::Value {
        keys.iter().fold(self.word(0), |earlier, key| {
            let value = self.value(&key.value);
            let mut entry = self.position(value, key.value.ty, key.first, key.count).0;
            for (other, at) in key.others.iter().zip(key.count..) {
                let bits = self.boxed(value);
                let is_usual = self.test(bits, IntCC::NotEqual, other.0 as i64);
                entry = self.or_else(Some(is_usual), entry, at as u64);
            }
            let start = self.builder.ins().imul_imm_u(earlier, key.entries() as i64);
            self.builder.ins().iadd(start, entry)
        })
    }
}
