//! Arrays and bit sets within a run of words.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::bits::words_for;
use crate::kinds::{Kinds, Type};
use crate::value::Value;
use crate::world::World;

/// How a value is stored: as narrowly as its type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Id8,
    Id16,
    Id32,
    Number8,
    Number32,
    /// 0 for missing, and else the number plus [`Cell::BIAS`].
    Optional8,
    Boxed,
}

impl Cell {
    pub const BIAS: i32 = 16;

    /// A narrow cell never holds its extremes, so a wider value compares rightly once clamped.
    pub fn holding(world: &World, ty: Type) -> Cell {
        let ids = (ty.kinds - Kinds::NUMBER).each().map(|kind| world.ids(kind).end).max();
        match (ty.may_be(Kinds::NUMBER), ids) {
            (true, Some(1)) if ty.low > 1 - Cell::BIAS && ty.high < 127 - Cell::BIAS => {
                Cell::Optional8
            }
            (true, Some(_)) => Cell::Boxed,
            (true, None) if ty.low > -128 && ty.high < 127 => Cell::Number8,
            (true, None) => Cell::Number32,
            (false, None | Some(..=0xff)) => Cell::Id8,
            (false, Some(..=0xffff)) => Cell::Id16,
            (false, _) => Cell::Id32,
        }
    }

    /// A load gets what was just stored sooner from a whole register's worth than from a byte.
    pub fn widened(self) -> Cell {
        match self {
            Cell::Id8 | Cell::Id16 => Cell::Id32,
            Cell::Number8 => Cell::Number32,
            Cell::Optional8 => Cell::Boxed,
            wide => wide,
        }
    }

    /// What it holds for the bits of a value is the low bits of this.
    #[inline]
    pub fn encoded(self, bits: u64) -> u64 {
        if self == Cell::Optional8 && bits != 0 {
            bits.wrapping_add(Cell::BIAS as u64)
        } else {
            bits
        }
    }

    #[inline]
    pub const fn bytes(self) -> usize {
        match self {
            Cell::Id8 | Cell::Number8 | Cell::Optional8 => 1,
            Cell::Id16 => 2,
            Cell::Id32 | Cell::Number32 => 4,
            Cell::Boxed => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub offset: usize,
    pub cell: Cell,
}

impl Array {
    /// From its start to the end of the words. `T` must be as wide as its cells.
    #[inline]
    pub fn cells<T: Pod>(self, words: &[u64]) -> &[T] {
        &cast_slice(words)[self.offset / size_of::<T>()..]
    }

    #[inline]
    pub fn cells_mut<T: Pod>(self, words: &mut [u64]) -> &mut [T] {
        &mut cast_slice_mut(words)[self.offset / size_of::<T>()..]
    }

    /// Most callers know the cell, and then this is one load.
    #[inline(always)]
    pub fn get(self, words: &[u64], index: usize) -> Value {
        match self.cell {
            Cell::Id8 => Value(self.cells::<u8>(words)[index].into()),
            Cell::Id16 => Value(self.cells::<u16>(words)[index].into()),
            Cell::Id32 => Value(self.cells::<u32>(words)[index].into()),
            Cell::Number8 => Value::number(self.cells::<i8>(words)[index].into()),
            Cell::Number32 => Value::number(self.cells::<i32>(words)[index]),
            Cell::Optional8 => match self.cells::<u8>(words)[index] {
                0 => Value::MISSING,
                biased => Value::number(i32::from(biased) - Cell::BIAS),
            },
            Cell::Boxed => Value(self.cells::<u64>(words)[index]),
        }
    }

    /// Stores as many of the low bits as a cell has.
    #[inline]
    pub fn set(self, words: &mut [u64], index: usize, bits: u64) {
        match self.cell {
            Cell::Id8 | Cell::Number8 => self.cells_mut(words)[index] = bits as u8,
            Cell::Optional8 => self.cells_mut(words)[index] = self.cell.encoded(bits) as u8,
            Cell::Id16 => self.cells_mut(words)[index] = bits as u16,
            Cell::Id32 | Cell::Number32 => self.cells_mut(words)[index] = bits as u32,
            Cell::Boxed => self.cells_mut(words)[index] = bits,
        }
    }
}

/// Bit sets of one size, one after the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Planes {
    pub offset: usize,
    pub words: usize,
}

impl Planes {
    #[inline]
    pub fn nth(self, index: usize) -> Planes {
        Planes { offset: self.offset + index * self.words * 8, ..self }
    }
}

#[derive(Default)]
pub(super) struct Allocator {
    pub end: usize,
}

impl Allocator {
    pub fn array(&mut self, cell: Cell, length: usize) -> Array {
        let offset = self.end.next_multiple_of(cell.bytes());
        self.end = offset + cell.bytes() * length;
        Array { offset, cell }
    }

    pub fn planes(&mut self, size: usize, count: usize) -> Planes {
        let words = words_for(size);
        Planes { offset: self.array(Cell::Boxed, words * count).offset, words }
    }

    pub fn close(&mut self) -> usize {
        self.end = self.end.next_multiple_of(8);
        self.end
    }
}
