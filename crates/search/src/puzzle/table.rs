//! A hash table of places, laid out so that a lookup's memory can be fetched ahead of time.
//!
//! A large search spends most of its time waiting for memory. With a general table each lookup
//! waits in turn; with this one a whole run of lookups waits once.

use super::kernel;
use super::pages::Place;

const SLOTS: usize = 12;

/// A table is grown before its buckets hold more than this on average.
const MOST_PER_BUCKET: usize = 10;

/// One cache line. A full bucket spills into the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    /// A byte of each slot's hash, or 0 where the slot is free. The last tells how many are used.
    tags: [u8; 16],
    places: [Place; SLOTS],
}

impl Bucket {
    /// A bit for each slot that has the tag of this hash.
    #[inline]
    fn matches(&self, hash: u64) -> u32 {
        kernel::find_all(&self.tags, tag(hash)) & ((1 << SLOTS) - 1)
    }

    #[inline]
    fn used(&self) -> usize {
        self.tags[15].into()
    }
}

#[inline]
fn tag(hash: u64) -> u8 {
    ((hash >> 56) as u8).max(1)
}

pub(super) struct KeyTable {
    buckets: Vec<Bucket>,
}

impl KeyTable {
    /// A table with room for at least so many places.
    pub fn with_room(places: usize) -> KeyTable {
        KeyTable { buckets: vec![Bucket::default(); KeyTable::buckets_for(places)] }
    }

    pub fn bytes_with_room(places: usize) -> usize {
        KeyTable::buckets_for(places) * size_of::<Bucket>()
    }

    fn buckets_for(places: usize) -> usize {
        places / MOST_PER_BUCKET + 1
    }

    pub fn room(&self) -> usize {
        self.buckets.len() * MOST_PER_BUCKET
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u64::from(hash as u32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        kernel::prefetch(&self.buckets[self.home(hash)].tags[0]);
    }

    /// The place that a lookup of this hash would look at first, or else 0. It takes no branch.
    #[inline]
    pub fn guess(&self, hash: u64) -> Place {
        let bucket = &self.buckets[self.home(hash)];
        let matches = bucket.matches(hash);
        let place = bucket.places[(matches.trailing_zeros() as usize).min(SLOTS - 1)];
        std::hint::select_unpredictable(matches != 0, place, 0)
    }

    /// Whether a place with this hash `is_it`.
    #[inline]
    pub fn contains(&self, hash: u64, is_it: impl Fn(Place) -> bool) -> bool {
        let mut index = self.home(hash);
        loop {
            let bucket = &self.buckets[index];
            let mut matches = bucket.matches(hash);
            while matches != 0 {
                if is_it(bucket.places[matches.trailing_zeros() as usize]) {
                    return true;
                }
                matches &= matches - 1;
            }
            if bucket.used() < SLOTS {
                return false;
            }
            index = self.after(index);
        }
    }

    /// The caller keeps within [`KeyTable::room`].
    #[inline]
    pub fn add(&mut self, hash: u64, place: Place) {
        let mut index = self.home(hash);
        while self.buckets[index].used() >= SLOTS {
            index = self.after(index);
        }
        let bucket = &mut self.buckets[index];
        let slot = bucket.used();
        (bucket.tags[slot], bucket.places[slot]) = (tag(hash), place);
        bucket.tags[15] += 1;
    }

    #[inline]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.buckets.len() { 0 } else { index + 1 }
    }
}
