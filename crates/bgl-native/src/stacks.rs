//! Makes, moves and destroys tokens where some are stacked, as `Memory` does. It goes through only
//! the places that matter where it is called, and shifts the buried tokens without a branch.

#![allow(unsafe_code)]

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::layout::{Array, Cell, Layout, header};
use ruleplay_bgl_ir::value::{Class, Value};

/// So many cells are shifted at once, even past the end of their array, where they stay as they are.
const WINDOW: usize = 32;
const _: () = assert!(2 * (WINDOW + 1) <= Layout::SLACK);

/// Offsets into a state, for one place in the code.
pub(crate) struct Stacks {
    fields: usize,
    hand: usize,
    first_token: u64,
    /// The first of each run of sets, and the bytes of one.
    occupied: usize,
    by_owner: usize,
    by_kind: usize,
    plane: usize,
    counts: usize,
    heights: Option<Array>,
    kinds: usize,
    owners: usize,
    buried_in: usize,
    attributes: Vec<Array>,
    references: Vec<(Array, usize)>,
    /// The bounds and the items of each loop over tokens.
    lists: Vec<(Array, Array)>,
}

/// The memory of a state of the rules that a [`Stacks`] was made for.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Bytes(*mut u8);

impl Bytes {
    #[inline(always)]
    fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: only compiled code makes a `Bytes`. The offsets are the layout's, with indices that
        // follow from the tokens' limits, and a window ends within the layout's slack.
        unsafe { self.0.add(offset).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    fn write<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: as in `read`.
        unsafe { self.0.add(offset).cast::<T>().write_unaligned(value) }
    }

    #[inline(always)]
    fn copy(self, from: usize, to: usize, length: usize) {
        // SAFETY: as in `read`.
        unsafe { self.0.add(from).copy_to(self.0.add(to), length) }
    }

    /// The bits as they are stored.
    #[inline(always)]
    fn get(self, array: Array, index: usize) -> u64 {
        match array.cell.bytes() {
            1 => self.read::<u8>(array.offset + index).into(),
            2 => self.read::<u16>(array.offset + 2 * index).into(),
            4 => self.read::<u32>(array.offset + 4 * index).into(),
            _ => self.read(array.offset + 8 * index),
        }
    }

    #[inline(always)]
    fn set(self, array: Array, index: usize, bits: u64) {
        match array.cell.bytes() {
            1 => self.write(array.offset + index, bits as u8),
            2 => self.write(array.offset + 2 * index, bits as u16),
            4 => self.write(array.offset + 4 * index, bits as u32),
            _ => self.write(array.offset + 8 * index, bits),
        }
    }

    #[inline(always)]
    fn add(self, array: Array, index: usize, change: i64) {
        self.set(array, index, self.get(array, index).wrapping_add_signed(change));
    }

    /// Gives each of the cells `to`, counted from `start`, what its neighbour `by` away held.
    #[inline(always)]
    fn shift<T: Copy>(self, start: usize, to: std::ops::Range<usize>, by: isize) {
        let at = |index: usize, by: isize| {
            (start + index * size_of::<T>()).wrapping_add_signed(by * size_of::<T>() as isize)
        };
        if to.end > WINDOW {
            return self.copy(at(to.start, by), at(to.start, 0), to.len() * size_of::<T>());
        }
        let [mut cells, shifted]: [[T; WINDOW]; 2] = [self.read(at(0, 0)), self.read(at(0, by))];
        let (first, count) = (to.start as u8, to.len() as u8);
        for lane in 0..WINDOW {
            cells[lane] =
                if (lane as u8).wrapping_sub(first) < count { shifted[lane] } else { cells[lane] };
        }
        self.write(start, cells);
    }
}

impl Stacks {
    pub fn new(
        rules: &Rules,
        attributes: Vec<Array>,
        references: Vec<(Array, usize)>,
        lists: Vec<(Array, Array)>,
    ) -> Stacks {
        let (world, tokens) = (&rules.world, &rules.layout.tokens);
        Stacks {
            fields: world.fields.len(),
            hand: world.size(Class::Token) - 1,
            first_token: world.first(Class::Token).0,
            occupied: tokens.occupied.offset,
            by_owner: tokens.by_owner.offset,
            by_kind: tokens.by_kind.offset,
            plane: 8 * tokens.occupied.words,
            counts: tokens.counts.offset,
            heights: tokens.heights,
            kinds: tokens.kinds.offset,
            owners: tokens.owners.offset,
            buried_in: tokens.buried_in.offset,
            attributes,
            references,
            lists,
        }
    }

    #[inline(always)]
    pub fn spawn(&self, memory: Bytes, kind: usize, owner: u64, field: usize) {
        self.attributes.iter().for_each(|&array| memory.set(array, self.hand, 0));
        self.count(memory, kind, 1);
        let grave = self.put_down(memory, [kind as u8 + 1, owner as u8], field);
        self.redirect(memory, |old| buried(old, field, grave));
    }

    #[inline(always)]
    pub fn destroy(&self, memory: Bytes, slot: usize) {
        let ([kind, _], freed) = self.pick_up(memory, slot);
        self.count(memory, usize::from(kind) - 1, -1);
        let destroyed = Value::DESTROYED.0.wrapping_sub(self.first_token) as usize;
        self.redirect(
            memory,
            |old| if old == slot { destroyed } else { uncovered(old, slot, freed) },
        );
    }

    #[inline(always)]
    pub fn move_token(&self, memory: Bytes, slot: usize, field: usize) {
        let (token, freed) = self.pick_up(memory, slot);
        let grave = self.put_down(memory, token, field);
        self.redirect(memory, |old| {
            if old == slot { field } else { buried(uncovered(old, slot, freed), field, grave) }
        });
    }

    #[inline(always)]
    fn count(&self, memory: Bytes, kind: usize, change: i64) {
        memory.add(Array { offset: self.counts, cell: Cell::Id32 }, kind, change);
    }

    /// Its kind's code and its owner.
    #[inline(always)]
    fn token(&self, memory: Bytes, slot: usize) -> [u8; 2] {
        [memory.read(self.kinds + slot), memory.read(self.owners + slot)]
    }

    /// Also gives the slot the attributes of another.
    #[inline(always)]
    fn set_token(&self, memory: Bytes, slot: usize, [kind, owner]: [u8; 2], from: usize) {
        memory.write(self.kinds + slot, kind);
        memory.write(self.owners + slot, owner);
        for &array in &self.attributes {
            memory.set(array, slot, memory.get(array, from));
        }
    }

    /// Puts a field into the sets of its top token, or takes it out.
    #[inline(always)]
    fn toggle(&self, memory: Bytes, field: usize, [kind, owner]: [u8; 2]) {
        let toggle = |plane: usize| {
            let word = plane + field / 64 * 8;
            memory.write(word, memory.read::<u64>(word) ^ 1 << (field % 64));
        };
        toggle(self.occupied);
        toggle(self.by_owner + (usize::from(owner) - Value::NULL.0 as usize) * self.plane);
        if self.by_kind != self.occupied {
            toggle(self.by_kind + (usize::from(kind) - 1) * self.plane);
        }
    }

    #[inline(always)]
    fn field_of(&self, memory: Bytes, buried: usize) -> usize {
        memory.read::<u16>(self.buried_in + 2 * buried).into()
    }

    /// How many tokens are buried in this field and those before it.
    #[inline(always)]
    fn buried_up_to(&self, memory: Bytes, field: usize, count: usize) -> usize {
        let mut sum = 0;
        for first in (0..count).step_by(WINDOW) {
            let (fields, mut within): ([u16; WINDOW], u16) =
                (memory.read(self.buried_in + 2 * first), 0);
            let left = (count - first).min(WINDOW) as u16;
            for (lane, &other) in fields.iter().enumerate() {
                within += u16::from(((lane as u16) < left) & (other <= field as u16));
            }
            sum += usize::from(within);
        }
        sum
    }

    #[inline(always)]
    fn shift_buried(&self, memory: Bytes, to: std::ops::Range<usize>, by: isize) {
        memory.shift::<u8>(self.kinds + self.fields, to.clone(), by);
        memory.shift::<u8>(self.owners + self.fields, to.clone(), by);
        memory.shift::<u16>(self.buried_in, to.clone(), by);
        for array in &self.attributes {
            let at = |index: usize| array.offset + (self.fields + index) * array.cell.bytes();
            memory.copy(
                at(to.start.wrapping_add_signed(by)),
                at(to.start),
                to.len() * array.cell.bytes(),
            );
        }
    }

    /// Leaves its attributes in the hand. Returns it, and the buried slot that falls free, if one does.
    #[inline(always)]
    fn pick_up(&self, memory: Bytes, slot: usize) -> ([u8; 2], usize) {
        let (token, count) = (self.token(memory, slot), memory.get(header::BURIED, 0) as usize);
        self.attributes
            .iter()
            .for_each(|&array| memory.set(array, self.hand, memory.get(array, slot)));
        let (field, freed) = match slot.checked_sub(self.fields) {
            Some(buried) => (self.field_of(memory, buried), Some(buried)),
            None => {
                let last = self.buried_up_to(memory, slot, count).checked_sub(1);
                let under = last.filter(|&it| self.field_of(memory, it) == slot);
                self.toggle(memory, slot, token);
                match under.map(|it| self.fields + it) {
                    Some(under) => {
                        self.toggle(memory, slot, self.token(memory, under));
                        self.set_token(memory, slot, self.token(memory, under), under);
                    }
                    None => self.set_token(memory, slot, [0, Value::NULL.0 as u8], slot),
                }
                (slot, under)
            }
        };
        self.heights.into_iter().for_each(|heights| memory.add(heights, field, -1));
        let Some(freed) = freed else { return (token, usize::MAX) };
        self.shift_buried(memory, freed..count - 1, 1);
        memory.add(header::BURIED, 0, -1);
        (token, self.fields + freed)
    }

    /// Returns the slot of the token that it buries, if it does.
    #[inline(always)]
    fn put_down(&self, memory: Bytes, token: [u8; 2], field: usize) -> usize {
        let (covered, mut grave) = (self.token(memory, field), usize::MAX);
        if covered[0] != 0 {
            let count = memory.get(header::BURIED, 0) as usize;
            let place = self.buried_up_to(memory, field, count);
            self.shift_buried(memory, place + 1..count + 1, -1);
            grave = self.fields + place;
            self.set_token(memory, grave, covered, field);
            memory.write(self.buried_in + 2 * place, field as u16);
            memory.add(header::BURIED, 0, 1);
            self.toggle(memory, field, covered);
        }
        self.set_token(memory, field, token, self.hand);
        self.toggle(memory, field, token);
        self.heights.into_iter().for_each(|heights| memory.add(heights, field, 1));
        grave
    }

    #[inline(always)]
    fn redirect(&self, memory: Bytes, new: impl Fn(usize) -> usize) {
        let redirect = |array: Array, index: usize| {
            let old = memory.get(array, index).wrapping_sub(self.first_token) as usize;
            if old < self.hand {
                memory.set(array, index, self.first_token.wrapping_add(new(old) as u64));
            }
        };
        for &(array, length) in &self.references {
            (0..length).for_each(|index| redirect(array, index));
        }
        for &(bounds, items) in &self.lists {
            (memory.get(bounds, 0)..memory.get(bounds, 1))
                .for_each(|index| redirect(items, index as usize));
        }
    }
}

/// Where another token lies, once the one in `slot` is picked up.
#[inline(always)]
fn uncovered(old: usize, slot: usize, freed: usize) -> usize {
    if old == freed { slot } else { old - usize::from(old > freed) }
}

/// The same, once one is put down on `field`.
#[inline(always)]
fn buried(old: usize, field: usize, grave: usize) -> usize {
    if old == field && grave != usize::MAX { grave } else { old + usize::from(old >= grave) }
}
