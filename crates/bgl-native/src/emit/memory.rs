//! Loads and stores: the state, constant tables, and room on the stack.

use std::collections::HashMap;
use std::sync::Arc;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self, AliasRegionData, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Type,
};
use ruleplay_bgl_ir::SetId;
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::layout::{Array, Cell, Planes};
use ruleplay_bgl_ir::liveness::LiveRanges;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_optimise::{LARGEST_SET, MOST_TOUCHED};

use super::table::{LookUp, Subject};
use super::{Emitter, Pinned, Val, Words};
use crate::components::Components;

/// Arrays in different regions are known not to overlap, so a store to one leaves what was loaded
/// from the others in registers. Each region costs the analysis time, so further arrays share.
const REGIONS: usize = 48;

/// What the functions of a game share.
#[derive(Default)]
pub(super) struct Tables {
    pub pinned: Pinned,
    addresses: HashMap<Vec<u64>, u64>,
    pub look_ups: HashMap<Subject, LookUp>,
    /// The words given out so far to groups that are kept.
    pub remembered: usize,
    /// Where among those words the groups within each set lie.
    pub groups: HashMap<Grouped, usize>,
    pub components: Option<Arc<Components>>,
    pub liveness: Option<LiveRanges>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Grouped {
    Planes(Planes, usize),
    Set(SetId),
}

/// Where a set lies in the state. Its planes tell its region, whichever of them it is.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub planes: Planes,
    /// Which of them, if not the first.
    pub nth: Option<ir::Value>,
}

impl From<Planes> for Plane {
    fn from(planes: Planes) -> Plane {
        Plane { planes, nth: None }
    }
}

impl Emitter<'_> {
    pub fn state_flags(&mut self, offset: usize) -> MemFlagsData {
        let (offset, count) = (self.rules.layout.region_of(offset), self.regions.len());
        let user_id = *self.regions.entry(offset).or_insert((count % REGIONS) as u32 + 1);
        self.region_flags(user_id)
    }

    fn region_flags(&mut self, user_id: u32) -> MemFlagsData {
        let region = AliasRegionData { user_id, description: "".into() };
        let region = self.builder.func.dfg.alias_regions.insert(region);
        MemFlagsData::new().with_notrap().with_alias_region(Some(region))
    }

    pub fn indexed(
        &mut self,
        base: ir::Value,
        index: Option<ir::Value>,
        stride: usize,
    ) -> ir::Value {
        let Some(index) = index else { return base };
        let offset = match stride {
            1 => index,
            _ if stride.is_power_of_two() => {
                self.builder.ins().ishl_imm_u(index, i64::from(stride.ilog2()))
            }
            _ => self.builder.ins().imul_imm_u(index, stride as i64),
        };
        self.builder.ins().iadd(base, offset)
    }

    fn load_cell(
        &mut self,
        cell: Cell,
        flags: MemFlagsData,
        address: ir::Value,
        offset: usize,
    ) -> Val {
        let raw = self.builder.ins().load(width(cell), flags, address, offset as i32);
        match cell {
            Cell::Number8 => Val::Number(self.builder.ins().sextend(I32, raw)),
            Cell::Number32 => Val::Number(raw),
            Cell::Optional8 => {
                let biased = self.resize(raw, I32);
                let number = self.plus(biased, (-Cell::BIAS).into());
                let number = self.boxed(Val::Number(number));
                Val::Boxed(self.or_else(Some(biased), number, Value::MISSING.0))
            }
            _ => Val::Boxed(self.resize(raw, I64)),
        }
    }

    /// `index` is a word, and 0 if not given.
    pub fn load(&mut self, array: Array, index: Option<ir::Value>) -> Val {
        let (flags, address) =
            (self.state_flags(array.offset), self.indexed(self.memory, index, array.cell.bytes()));
        self.load_cell(array.cell, flags, address, array.offset)
    }

    /// A cell as a plain count or index, in a word.
    pub fn load_count(&mut self, array: Array, index: Option<ir::Value>) -> ir::Value {
        let (Val::Number(count) | Val::Boxed(count)) = self.load(array, index);
        self.resize(count, I64)
    }

    /// Stores as many of an integer's low bits as the cell has.
    pub fn store(&mut self, array: Array, index: Option<ir::Value>, bits: ir::Value) {
        let (flags, address) =
            (self.state_flags(array.offset), self.indexed(self.memory, index, array.cell.bytes()));
        let bits = self.resize(bits, width(array.cell));
        self.builder.ins().store(flags, bits, address, array.offset as i32);
    }

    pub fn store_value(&mut self, array: Array, index: Option<ir::Value>, value: Val) {
        let bits = self.encoded(array.cell, value);
        self.store(array, index, bits);
    }

    /// As [`Cell::encoded`].
    pub fn encoded(&mut self, cell: Cell, value: Val) -> ir::Value {
        match (cell, value) {
            (Cell::Number8 | Cell::Number32, _) => self.number(value),
            (Cell::Optional8, Val::Number(number)) => self.plus(number, Cell::BIAS.into()),
            (Cell::Optional8, Val::Boxed(bits)) => {
                let biased = self.plus(bits, Cell::BIAS.into());
                self.or_else(Some(bits), biased, 0)
            }
            _ => self.boxed(value),
        }
    }

    pub fn copy_cell(&mut self, array: Array, from: ir::Value, to: ir::Value) {
        let (flags, address) = (
            self.state_flags(array.offset),
            self.indexed(self.memory, Some(from), array.cell.bytes()),
        );
        let bits = self.builder.ins().load(width(array.cell), flags, address, array.offset as i32);
        self.store(array, Some(to), bits);
    }

    pub fn store_constant(&mut self, array: Array, bits: u64) {
        let bits = self.word(bits);
        self.store(array, None, bits);
    }

    pub fn add_to(&mut self, array: Array, index: Option<ir::Value>, change: i64) {
        let old = self.load_count(array, index);
        let old = self.resize(old, width(array.cell));
        let new = self.plus(old, change);
        self.store(array, index, new);
    }

    pub fn load_plane(&mut self, plane: Plane, words: usize) -> Words {
        let (flags, address) = self.plane_address(plane);
        let offsets = (0..words).map(|word| (plane.planes.offset + word * 8) as i32);
        offsets.map(|offset| self.builder.ins().load(I64, flags, address, offset)).collect()
    }

    pub fn store_words(&mut self, plane: Plane, words: &[ir::Value]) {
        let (flags, address) = self.plane_address(plane);
        for (at, &word) in words.iter().enumerate() {
            self.builder.ins().store(flags, word, address, (plane.planes.offset + at * 8) as i32);
        }
    }

    /// Words that are not given are zero.
    pub fn store_plane(&mut self, planes: Planes, words: &[ir::Value]) {
        let (flags, zero) = (self.state_flags(planes.offset), self.word(0));
        let written =
            if planes.words <= words_for(LARGEST_SET) { planes.words } else { words.len() };
        for word in 0..written {
            let offset = (planes.offset + word * 8) as i32;
            self.builder.ins().store(
                flags,
                words.get(word).copied().unwrap_or(zero),
                self.memory,
                offset,
            );
        }
        if written < planes.words {
            let (start, end) = (self.word(written as u64), self.word(planes.words as u64));
            self.count_up(start, end, |me, word| me.store(words_of(planes), Some(word), zero));
        }
    }

    fn plane_address(&mut self, plane: Plane) -> (MemFlagsData, ir::Value) {
        (
            self.state_flags(plane.planes.offset),
            self.indexed(self.memory, plane.nth, plane.planes.words * 8),
        )
    }

    /// Puts a member into a set of the state, or takes it out.
    pub fn mark(&mut self, plane: Plane, member: ir::Value, is_in: bool) {
        let (flags, address) = self.plane_address(plane);
        let word = (plane.planes.words > 1).then(|| self.builder.ins().ushr_imm_u(member, 6));
        let (address, offset) = (self.indexed(address, word, 8), plane.planes.offset as i32);
        let (old, bit) = (self.builder.ins().load(I64, flags, address, offset), self.bit(member));
        let new = if is_in {
            self.builder.ins().bor(old, bit)
        } else {
            self.builder.ins().band_not(old, bit)
        };
        self.builder.ins().store(flags, new, address, offset);
    }

    /// A member's bit within its word. Shifts count modulo 64.
    pub fn bit(&mut self, member: ir::Value) -> ir::Value {
        let one = self.word(1);
        self.chosen
            .bits
            .get(&member)
            .copied()
            .unwrap_or_else(|| self.builder.ins().ishl(one, member))
    }

    /// For what lies outside the state and the tables.
    pub fn foreign_flags(&mut self) -> MemFlagsData {
        self.region_flags(0)
    }

    pub fn load_from_call(&mut self, offset: usize) -> ir::Value {
        let flags = self.foreign_flags();
        self.builder.ins().load(I64, flags, self.call, offset as i32)
    }

    pub fn address_from_call(&mut self, offset: usize) -> ir::Value {
        let (flags, ty) = (self.foreign_flags(), if usize::BITS == 32 { I32 } else { I64 });
        let address = self.builder.ins().load(ty, flags, self.call, offset as i32);
        self.resize(address, I64)
    }

    /// A word outside the state and the tables.
    pub fn load_foreign(&mut self, address: ir::Value) -> ir::Value {
        self.load_foreign_at(I64, address, None)
    }

    pub fn load_foreign_at(
        &mut self,
        ty: Type,
        start: ir::Value,
        index: Option<ir::Value>,
    ) -> ir::Value {
        let (flags, address) =
            (self.foreign_flags(), self.indexed(start, index, ty.bytes() as usize));
        let raw = self.builder.ins().load(ty, flags, address, 0);
        self.resize(raw, I64)
    }

    pub fn store_foreign(&mut self, address: ir::Value, offset: usize, word: ir::Value) {
        let flags = self.foreign_flags();
        self.builder.ins().store(flags, word, address, offset as i32);
    }

    /// Into a list of 32-bit entries.
    pub fn store_foreign_at(&mut self, start: ir::Value, index: ir::Value, entry: ir::Value) {
        let (address, entry) = (self.indexed(start, Some(index), 4), self.resize(entry, I32));
        self.store_foreign(address, 0, entry);
    }

    /// Writes words to this depth's room on the stack, and returns their address.
    pub fn spill(&mut self, words: &[ir::Value]) -> ir::Value {
        while self.slots.len() <= self.depth {
            let bytes = ((2 + MOST_TOUCHED) * 8 * words_for(LARGEST_SET)) as u32;
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3);
            self.slots.push(self.builder.create_sized_stack_slot(slot));
        }
        let address = self.builder.ins().stack_addr(I64, self.slots[self.depth], 0);
        words.iter().enumerate().for_each(|(at, &word)| self.store_foreign(address, at * 8, word));
        address
    }

    /// Keeps a value for as long as the code lives, and returns its address.
    pub fn pin<T: Send + Sync + 'static>(&mut self, value: T) -> usize {
        let pinned = Box::new(value);
        let address = &raw const *pinned as usize;
        self.tables.pinned.push(pinned);
        address
    }

    fn table_address(&mut self, words: Vec<u64>) -> u64 {
        *self.tables.addresses.entry(words).or_insert_with_key(|words| {
            let words = words.clone();
            let address = words.as_ptr() as u64;
            self.tables.pinned.push(Box::new(words));
            address
        })
    }

    fn table_flags(&mut self) -> MemFlagsData {
        self.region_flags(REGIONS as u32 + 1).with_readonly()
    }

    /// Entry `index - first` of a constant table, which must have it.
    pub fn look_up(&mut self, values: &[Value], cell: Cell, index: ir::Value, first: u64) -> Val {
        let base = self.table_base(values, cell, first);
        self.load_entry(base, cell, index)
    }

    /// Where entry 0 would lie in a constant table that starts with entry `first`.
    pub fn table_base(&mut self, values: &[Value], cell: Cell, first: u64) -> u64 {
        let bytes: Vec<u8> = values
            .iter()
            .flat_map(|value| cell.encoded(value.0).to_le_bytes().into_iter().take(cell.bytes()))
            .collect();
        let word = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let start = self.table_address(bytes.chunks(8).map(word).collect());
        start.wrapping_sub(first * cell.bytes() as u64)
    }

    pub fn load_entry(&mut self, base: u64, cell: Cell, index: ir::Value) -> Val {
        let base = self.word(base);
        let (flags, address) = (self.table_flags(), self.indexed(base, Some(index), cell.bytes()));
        self.load_cell(cell, flags, address, 0)
    }

    /// Row `index` of a constant table of sets, which must have it.
    pub fn look_up_row(&mut self, rows: Vec<u64>, words: usize, index: ir::Value) -> Words {
        self.look_up_words(rows, words, index, words)
    }

    /// So many words of a constant table, from word `index * stride` on.
    pub fn look_up_words(
        &mut self,
        table: Vec<u64>,
        words: usize,
        index: ir::Value,
        stride: usize,
    ) -> Words {
        let start = self.table_address(table);
        let base = self.word(start);
        let (flags, address) = (self.table_flags(), self.indexed(base, Some(index), stride * 8));
        (0..words)
            .map(|word| self.builder.ins().load(I64, flags, address, word as i32 * 8))
            .collect()
    }
}

pub(super) fn words_of(planes: Planes) -> Array {
    Array { offset: planes.offset, cell: Cell::Boxed }
}

fn width(cell: Cell) -> Type {
    Type::int_with_byte_size(cell.bytes() as u16).expect("every cell is an integer")
}
