//! The set of keys that the search has met, in shards that threads can fill side by side.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::pages::{Pages, Place};
use super::table::KeyTable;

pub(super) const SHARDS: usize = 32;

#[inline]
pub(super) fn hash(key: &[u8]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(key);
    hasher.finish()
}

/// It takes bits that a table does not use: that goes by the low half and the top byte.
#[inline]
pub(super) fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

/// Aligned, so that threads at work on neighbouring shards share no cache line.
#[repr(align(128))]
pub(super) struct Shard {
    table: KeyTable,
    pages: Pages,
    keys: usize,
}

impl Shard {
    pub fn new() -> Shard {
        Shard { table: KeyTable::with_room(0), pages: Pages::default(), keys: 0 }
    }

    /// Makes room for so many more keys.
    pub fn reserve(&mut self, more: usize) {
        if let Some(room) = self.room_needed(more) {
            // The old table goes first, so that the new one can have its memory.
            self.table = KeyTable::with_room(0);
            self.table = KeyTable::with_room(room);
            self.pages.for_each(|place, key| self.table.add(hash(key), place));
        }
    }

    fn room_needed(&self, more: usize) -> Option<usize> {
        (self.keys + more > self.table.room()).then_some(self.keys + self.keys / 2 + more)
    }

    /// Starts to fetch what [`Shard::insert`] will read first.
    #[inline]
    pub fn prefetch_bucket(&self, hash: u64) {
        self.table.prefetch(hash);
    }

    /// Starts to fetch what it will read next, for a key of this length.
    #[inline]
    pub fn prefetch_rival(&self, hash: u64, length: usize) {
        if self.keys > 0 {
            self.pages.prefetch(self.table.guess(hash), length);
        }
    }

    #[inline]
    pub fn prefetch_key(&self, place: Place, length: usize) {
        self.pages.prefetch(place, length);
    }

    /// Adds a key for which there is room, and tells where, unless it is there already.
    #[inline]
    pub fn insert(&mut self, hash: u64, key: &[u8]) -> Option<Place> {
        if self.table.contains(hash, |place| same(self.pages.key(place), key)) {
            return None;
        }
        let place = self.pages.add(key);
        self.table.add(hash, place);
        self.keys += 1;
        Some(place)
    }

    #[inline]
    pub fn key(&self, place: Place) -> &[u8] {
        self.pages.key(place)
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + self.pages.bytes()
    }

    /// The most by which [`Shard::bytes`] grows for so many keys of so many bytes in all. None if
    /// they may not fit in any amount of memory.
    pub fn growth(&self, keys: usize, key_bytes: usize) -> Option<usize> {
        let table = self.room_needed(keys).map_or(self.table.bytes(), KeyTable::bytes_with_room);
        Some(table - self.table.bytes() + self.pages.growth(keys, key_bytes)?)
    }
}

/// `a == b`, without a call to `memcmp` for keys of the usual lengths.
#[inline]
pub(super) fn same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        8..=16 => {
            (a.first_chunk::<8>() == b.first_chunk()) & (a.last_chunk::<8>() == b.last_chunk())
        }
        17..=32 => {
            (a.first_chunk::<16>() == b.first_chunk()) & (a.last_chunk::<16>() == b.last_chunk())
        }
        _ => a == b,
    }
}
