//! Keys laid end to end, each after its length. Pages never move, so growth copies nothing.

use super::kernel;
use super::packing::{LONGEST_NUMBER, put_number, take_number};

/// A key that is longer gets a page to itself.
const PAGE_BYTES: usize = 1 << 13;

/// Where a key is: its page, then its offset. The first key is at 0.
pub(super) type Place = u32;

#[derive(Default)]
pub(super) struct Pages {
    pages: Vec<Vec<u8>>,
    bytes: usize,
}

impl Pages {
    #[inline]
    pub fn add(&mut self, key: &[u8]) -> Place {
        let needed = LONGEST_NUMBER + key.len();
        if self.pages.last().is_none_or(|page| page.len() + needed > PAGE_BYTES) {
            self.bytes += needed.max(PAGE_BYTES) + size_of::<Vec<u8>>();
            self.pages.push(Vec::with_capacity(needed.max(PAGE_BYTES)));
        }
        let last = self.pages.len() - 1;
        let page = &mut self.pages[last];
        let place = last * PAGE_BYTES + page.len();
        put_number(page, key.len());
        page.extend_from_slice(key);
        place as Place
    }

    #[inline]
    pub fn key(&self, place: Place) -> &[u8] {
        take_key(&mut self.from(place))
    }

    /// Fetches both ends of a key of about this length.
    #[inline]
    pub fn prefetch(&self, place: Place, length: usize) {
        let bytes = self.from(place);
        kernel::prefetch(&bytes[0]);
        kernel::prefetch(&bytes[length.min(bytes.len() - 1)]);
    }

    #[inline]
    fn from(&self, place: Place) -> &[u8] {
        &self.pages[place as usize / PAGE_BYTES][place as usize % PAGE_BYTES..]
    }

    pub fn for_each(&self, mut visit: impl FnMut(Place, &[u8])) {
        for (number, page) in self.pages.iter().enumerate() {
            let mut rest = &page[..];
            while !rest.is_empty() {
                let place = number * PAGE_BYTES + page.len() - rest.len();
                visit(place as Place, take_key(&mut rest));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The most by which [`Pages::bytes`] grows for so many keys of so many bytes in all. None if
    /// the places could run out.
    pub fn growth(&self, keys: usize, key_bytes: usize) -> Option<usize> {
        // Pages are half empty if keys are just too long for two to fit.
        let needed = key_bytes + keys * LONGEST_NUMBER;
        let free = self.pages.last().map_or(0, |page| PAGE_BYTES.saturating_sub(page.len()));
        let growth = if needed <= free { 0 } else { 2 * needed + PAGE_BYTES };
        let pages = self.pages.len() + growth.div_ceil(PAGE_BYTES) + 1;
        Place::try_from(pages.checked_mul(PAGE_BYTES)?).is_ok().then_some(growth)
    }
}

#[inline]
fn take_key<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = take_number(bytes);
    let key;
    (key, *bytes) = bytes.split_at(length);
    key
}
