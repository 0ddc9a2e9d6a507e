//! Typed access to the bytes of a state.

use bytemuck::{Pod, cast_slice_mut};

use crate::fault::{Cause, Fault};
use crate::layout::{Array, Planes, header};
use crate::program::BlockId;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub words: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Only the state that games start from can be left so.
    Running,
    Deciding,
    Ended,
    Faulted,
}

impl Memory {
    #[inline]
    pub fn cells<T: Pod>(&self, array: Array) -> &[T] {
        array.cells(&self.words)
    }

    #[inline]
    pub(crate) fn cells_mut<T: Pod>(&mut self, array: Array) -> &mut [T] {
        array.cells_mut(&mut self.words)
    }

    #[inline(always)]
    pub fn get(&self, array: Array, index: usize) -> Value {
        array.get(&self.words, index)
    }

    #[inline]
    pub fn set(&mut self, array: Array, index: usize, value: Value) {
        array.set(&mut self.words, index, value.0);
        debug_assert_eq!(self.get(array, index), value, "inference missed what {array:?} can hold");
    }

    /// A cell as a plain count or index.
    #[inline]
    pub fn count(&self, array: Array, index: usize) -> usize {
        self.get(array, index).0 as u32 as usize
    }

    #[inline]
    pub fn set_count(&mut self, array: Array, index: usize, count: usize) {
        array.set(&mut self.words, index, count as u64);
    }

    #[inline]
    pub(crate) fn add(&mut self, array: Array, index: usize, change: isize) {
        self.set_count(array, index, self.count(array, index).wrapping_add_signed(change));
    }

    /// Copies some cells of an array to another place in it.
    #[inline]
    pub fn shift(&mut self, array: Array, from: std::ops::Range<usize>, to: usize) {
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

    #[inline]
    pub fn phase(&self) -> Phase {
        [Phase::Running, Phase::Deciding, Phase::Ended, Phase::Faulted]
            [self.count(header::PHASE, 0) % 4]
    }

    #[inline]
    pub fn block(&self) -> BlockId {
        self.count(header::BLOCK, 0)
    }

    pub fn stop_at(&mut self, block: BlockId, phase: Phase) {
        self.set_count(header::PHASE, 0, phase as usize);
        self.set_count(header::BLOCK, 0, block);
    }

    pub fn fault(&self) -> Option<Fault> {
        let span = self.get(header::FAULT_SPAN, 0).0;
        (self.phase() == Phase::Faulted).then(|| Fault {
            cause: Cause::ALL[self.count(header::FAULT_CAUSE, 0)],
            span: ruleplay_core::Span { start: span as u32, end: (span >> 32) as u32 },
            value: self.get(header::FAULT_VALUE, 0),
        })
    }

    pub fn record_fault(&mut self, fault: Fault) {
        self.set_count(header::PHASE, 0, Phase::Faulted as usize);
        self.set_count(header::FAULT_CAUSE, 0, fault.cause as usize);
        let span = u64::from(fault.span.end) << 32 | u64::from(fault.span.start);
        self.set(header::FAULT_SPAN, 0, Value(span));
        self.set(header::FAULT_VALUE, 0, fault.value);
    }
}
