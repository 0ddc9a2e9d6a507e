//! Typed access to the bytes of a state.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::layout::{Array, Cell, Planes};
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub words: Vec<u64>,
}

impl Memory {
    pub(crate) fn zeroed(bytes: usize) -> Memory {
        Memory { words: vec![0; bytes / 8] }
    }

    #[inline]
    pub(crate) fn cells<T: Pod>(&self, array: Array) -> &[T] {
        &cast_slice(&self.words)[array.offset / size_of::<T>()..]
    }

    /// From the start of an array to the end of memory. `T` must be as wide as its cells.
    #[inline]
    pub(crate) fn cells_mut<T: Pod>(&mut self, array: Array) -> &mut [T] {
        &mut cast_slice_mut(&mut self.words)[array.offset / size_of::<T>()..]
    }

    #[inline]
    pub fn get(&self, array: Array, index: usize) -> Value {
        match array.cell {
            Cell::Id8 => Value(self.cells::<u8>(array)[index].into()),
            Cell::Id16 => Value(self.cells::<u16>(array)[index].into()),
            Cell::Id32 => Value(self.cells::<u32>(array)[index].into()),
            Cell::Number8 => Value::number(self.cells::<i8>(array)[index].into()),
            Cell::Number32 => Value::number(self.cells::<i32>(array)[index]),
            Cell::Boxed => Value(self.cells::<u64>(array)[index]),
        }
    }

    #[inline]
    pub fn set(&mut self, array: Array, index: usize, value: Value) {
        self.set_count(array, index, value.0 as usize);
        debug_assert_eq!(self.get(array, index), value, "inference missed what {array:?} can hold");
    }

    /// A cell as a plain count or index.
    #[inline]
    pub fn count(&self, array: Array, index: usize) -> usize {
        self.get(array, index).0 as u32 as usize
    }

    #[inline]
    pub fn set_count(&mut self, array: Array, index: usize, count: usize) {
        match array.cell {
            Cell::Id8 | Cell::Number8 => self.cells_mut(array)[index] = count as u8,
            Cell::Id16 => self.cells_mut(array)[index] = count as u16,
            Cell::Id32 | Cell::Number32 => self.cells_mut(array)[index] = count as u32,
            Cell::Boxed => self.cells_mut(array)[index] = count as u64,
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, array: Array, index: usize, change: isize) {
        self.set_count(array, index, self.count(array, index).wrapping_add_signed(change));
    }

    /// Copies some cells of an array to another place in it.
    #[inline]
    pub(crate) fn shift(&mut self, array: Array, from: std::ops::Range<usize>, to: usize) {
        let at = |index: usize| array.offset + index * array.cell.bytes();
        if from.len() == 1 {
            self.set(array, to, self.get(array, from.start));
        } else if !from.is_empty() {
            cast_slice_mut::<u64, u8>(&mut self.words)
                .copy_within(at(from.start)..at(from.end), at(to));
        }
    }

    #[inline]
    pub fn plane(&self, plane: Planes) -> &[u64] {
        &self.words[plane.offset / 8..][..plane.words]
    }

    #[inline]
    pub fn plane_mut(&mut self, plane: Planes) -> &mut [u64] {
        &mut self.words[plane.offset / 8..][..plane.words]
    }
}
