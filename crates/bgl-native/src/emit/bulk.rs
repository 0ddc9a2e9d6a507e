//! Loops that are done for all their members at once.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I64X2};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use ruleplay_bgl_ir::layout::{Array, ByValue, header};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Operand, limits};
use ruleplay_bgl_optimise::{Bulk, Fill, Search};

use super::memory::Plane;
use super::{Emitter, Val, Words};

/// The bytes of a vector.
const LANES: usize = 16;
/// In a longer array, few cells are likely to change.
const MOST_BLENDED: usize = 256;

impl Emitter<'_> {
    /// Goes past the loop that the block is about to gather, unless it would fault.
    pub fn try_in_bulk(&mut self) {
        let may = self.setting.tuning.has_fast_forms && !self.setting.is_split;
        let Some(bulk) = self.setting.optimised.bulks.get(&self.current).filter(|_| may) else {
            return;
        };
        let one_by_one = self.cold_block();
        self.scoped(|me| me.in_bulk(bulk, one_by_one));
        self.builder.switch_to_block(one_by_one);
        for &block in &bulk.body {
            let block = self.target(block);
            self.builder.set_cold_block(block);
        }
    }

    fn in_bulk(&mut self, bulk: &Bulk, one_by_one: ir::Block) {
        let Bulk {
            fills, search, work: (once, by_member), faults, assumes_unstacked, done, ..
        } = bulk;
        let mut work = self.builder.use_var(self.work);
        work = self.plus(work, (*once).into());
        for (&set, &each) in by_member {
            let members = self.set(set);
            let count = self.count_bits(&members);
            let more = self.builder.ins().imul_imm_u(count, i64::from(each));
            work = self.builder.ins().iadd(work, more);
        }
        let has_time = self.test(work, IntCC::UnsignedLessThan, limits::WORK.into());
        self.unless_go(has_time, one_by_one);
        let mut obstacles: Words = faults.iter().flat_map(|&set| self.set(set)).collect();
        obstacles.extend(assumes_unstacked.then(|| self.load_count(header::BURIED, None)));
        if let Some(obstacles) = self.any(obstacles) {
            let is_free = self.is_zero(obstacles);
            self.unless_go(is_free, one_by_one);
        }
        if let Some(search) = search {
            self.search(search, by_member.get(&search.members).copied().unwrap_or(0), *once);
        }
        let operands: Vec<_> =
            fills.iter().map(|it| (self.set(it.members), self.value(&it.value))).collect();
        for (fill, (members, value)) in fills.iter().zip(operands) {
            self.fill(fill, members, value);
        }
        self.builder.def_var(self.work, work);
        self.go_to(*done);
    }

    /// Goes on if no member passes.
    fn search(&mut self, search: &Search, each: u32, once: u32) {
        let (members, mut found, none) = (self.set(search.members), None, self.new_block());
        self.with_operands(&[Operand::Value(&search.first)], |me| {
            found = Some(me.boxed_value(&search.first))
        });
        let found = found.expect("it was worked out");
        let is_found = self.test(found, IntCC::NotEqual, Value::NULL.0 as i64);
        self.unless_go(is_found, none);
        let class = search.first.ty.kinds.classes().next().unwrap_or(Class::Field);
        let index = self.index_of(class, found);
        let alone = self.single_at(index, None, members.len());
        let before = self.before(members, &alone, true);
        let count = self.count_bits(&before);
        let work = self.builder.ins().imul_imm_u(count, i64::from(each));
        self.update(self.work, |me, done| me.builder.ins().iadd(done, work));
        self.add_work(once + search.last_work);
        self.set_variable(search.into, Val::Boxed(found));
        self.go_to(search.then);
        self.builder.switch_to_block(none);
    }

    fn fill(&mut self, fill: &Fill, mut members: Words, value: Val) {
        let (layout, size) = (&self.rules.layout, self.set_size(fill.members));
        let owners = ByValue {
            planes: layout.tokens.by_owner,
            first: Value::NULL,
            count: self.rules.world.players + 1,
        };
        let slots = fill.place.map(|place| layout.places[place]);
        let (array, by_value) =
            slots.map_or((layout.tokens.owners, Some(owners)), |it| (it.array, it.by_value));
        let has_shuffles = self.setting.linker.borrow().has_shuffles();
        let blends =
            array.cell.bytes() == 1 && (LANES..=MOST_BLENDED).contains(&size) && has_shuffles;
        if let Some(by_value) = by_value {
            let changed = self.regroup(by_value, &members, value);
            members = if blends { members } else { changed };
        }
        if blends {
            self.blend(array, size, &members, value);
        } else {
            self.each_bit(&members, |me, member| me.store_value(array, Some(member), value));
        }
    }

    /// Puts members into the set of their new value, and returns those that were not there.
    fn regroup(
        &mut self,
        ByValue { planes, first, count }: ByValue,
        members: &[ir::Value],
        value: Val,
    ) -> Words {
        let (bits, mut changed) = (self.boxed(value), members.to_vec());
        for at in 0..count {
            let (nth, is_its) =
                (self.word(at as u64), self.test(bits, IntCC::Equal, first.plus(at).0 as i64));
            let plane = Plane { planes, nth: Some(nth) };
            let mut words = self.load_plane(plane, members.len());
            for ((word, &members), changed) in words.iter_mut().zip(members).zip(&mut changed) {
                let joining = self.or_else(Some(is_its), members, 0);
                let were_there = self.builder.ins().band(*word, joining);
                *changed = self.builder.ins().band_not(*changed, were_there);
                let others = self.builder.ins().band_not(*word, members);
                *word = self.builder.ins().bor(others, joining);
            }
            self.store_words(plane, &words);
        }
        changed
    }

    /// The last vector overlaps the one before it, so as not to reach into another array.
    fn blend(&mut self, array: Array, size: usize, members: &[ir::Value], value: Val) {
        let bits = self.encoded(array.cell, value);
        let byte = self.resize(bits, I8);
        let all = self.builder.ins().splat(I8X16, byte);
        let masks = Vec::from_iter((0..LANES).map(|lane| 1u8 << (lane % 8)));
        let masks = self.builder.func.dfg.constants.insert(masks.into());
        let spread = Vec::from_iter((0..LANES).map(|lane| (lane / 8) as u8));
        let spread = self.builder.func.dfg.immediates.push(spread.into());
        let (masks, flags) =
            (self.builder.ins().vconst(I8X16, masks), self.state_flags(array.offset));
        for first in (0..size).step_by(LANES).map(|first| first.min(size - LANES)) {
            let bits = self.shifted(members, first as i32, 1)[0];
            let bits = self.builder.ins().scalar_to_vector(I64X2, bits);
            let little = MemFlagsData::new().with_endianness(ir::Endianness::Little);
            let bits = self.builder.ins().bitcast(I8X16, little, bits);
            let bits = self.builder.ins().shuffle(bits, bits, spread);
            let bits = self.builder.ins().band(bits, masks);
            let (is_member, offset) =
                (self.builder.ins().icmp(IntCC::Equal, bits, masks), (array.offset + first) as i32);
            let old = self.builder.ins().load(I8X16, flags, self.memory, offset);
            let new = self.builder.ins().bitselect(is_member, all, old);
            self.builder.ins().store(flags, new, self.memory, offset);
        }
    }
}
