//! Two SSE instructions that safe Rust cannot ask for, with plain code for other processors.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code))]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as sse;

/// Starts to bring this byte into the cache, without waiting for it.
#[inline]
pub(super) fn prefetch(byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and the address is that of a reference.
    unsafe {
        sse::_mm_prefetch::<{ sse::_MM_HINT_T0 }>(std::ptr::from_ref(byte).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*byte);
}

/// A bit for each of `bytes` that is `wanted`.
#[inline]
pub(super) fn find_all(bytes: &[u8; 16], wanted: u8) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and the load is of the array's 16 bytes.
    unsafe {
        let bytes = sse::_mm_loadu_si128(bytes.as_ptr().cast());
        sse::_mm_movemask_epi8(sse::_mm_cmpeq_epi8(bytes, sse::_mm_set1_epi8(wanted as i8))) as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    find_all_plainly(bytes, wanted)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline]
fn find_all_plainly(bytes: &[u8; 16], wanted: u8) -> u32 {
    bytes.iter().rfold(0, |found, &byte| found << 1 | u32::from(byte == wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_find_the_same_bytes() {
        let bytes = [0, 255, 7, 128, 7, 0, 1, 127, 255, 255, 3, 4, 5, 6, 128, 7];
        assert_eq!(find_all(&bytes, 7), 1 << 2 | 1 << 4 | 1 << 15);
        for wanted in 0..=255 {
            assert_eq!(find_all(&bytes, wanted), find_all_plainly(&bytes, wanted));
        }
    }
}
