//! The transposition table. It doubles until its memory is used, and then forgets the cheapest
//! answers first.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

const FIRST_BUCKETS: usize = 1 << 10;
/// A search that has forgotten this many times what the table holds spends most of its time on
/// work that it did before.
const MOST_TURNOVERS: u64 = 8;

/// The kinds of no come from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Answer {
    Yes,
    No,
    NoUnlessByRepeat,
    NotWithinDepth,
}

/// 96 bits of a position's key. Two of ten billion positions share them in under one search in a
/// billion.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint([u32; 3]);

impl Fingerprint {
    pub fn of(key: &[u8], salt: usize) -> Fingerprint {
        let [first, second] =
            [0, 2].map(|seed| FixedState::with_seed(seed + salt as u64).hash_one(key));
        Fingerprint([first as u32, (first >> 32) as u32, second as u32])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    pub answer: Answer,
    pub pass: u8,
    pub depth: u16,
}

impl Note {
    pub fn holds(self, pass: u8, depth: u16) -> bool {
        match self.answer {
            Answer::Yes | Answer::No => true,
            Answer::NoUnlessByRepeat => self.pass == pass,
            Answer::NotWithinDepth => self.pass == pass && self.depth >= depth,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    print: Fingerprint,
    depth: u16,
    pass: u8,
    /// The answer in the low two bits, under the logarithm of its cost. 0 is an empty entry.
    worth: u8,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    memory: usize,
    entries: usize,
    forgotten: u64,
}

impl TranspositionTable {
    pub fn new(memory: usize) -> TranspositionTable {
        TranspositionTable {
            buckets: vec![Bucket::default(); FIRST_BUCKETS],
            memory,
            entries: 0,
            forgotten: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    fn place(&self, print: Fingerprint) -> usize {
        print.0[0] as usize & (self.buckets.len() - 1)
    }

    pub fn find(&self, print: Fingerprint) -> Option<Note> {
        let entries = &self.buckets[self.place(print)].0;
        let entry = entries.iter().find(|entry| entry.print == print && entry.worth != 0)?;
        let answers = [Answer::Yes, Answer::No, Answer::NoUnlessByRepeat, Answer::NotWithinDepth];
        Some(Note {
            answer: answers[usize::from(entry.worth & 3)],
            pass: entry.pass,
            depth: entry.depth,
        })
    }

    /// Returns whether the table is still of use.
    pub fn store(&mut self, print: Fingerprint, note: Note, cost: u64) -> bool {
        // The old table and the new are both held while it doubles.
        let can_grow = 3 * self.bytes() <= self.memory;
        if can_grow && self.entries > 2 * self.buckets.len() {
            let doubled = vec![Bucket::default(); 2 * self.buckets.len()];
            let old = std::mem::replace(&mut self.buckets, doubled);
            (self.entries, self.forgotten) = (0, 0);
            old.iter().flat_map(|it| it.0).filter(|it| it.worth != 0).for_each(|it| self.put(it));
        }
        let worth = (cost.max(1).ilog2() as u8 + 1).min(63) << 2 | note.answer as u8;
        self.put(Entry { print, depth: note.depth, pass: note.pass, worth });
        self.forgotten < MOST_TURNOVERS * 4 * self.buckets.len() as u64
    }

    fn put(&mut self, new: Entry) {
        let place = self.place(new.print);
        let entries = self.buckets[place].0.iter_mut();
        let old =
            entries.min_by_key(|old| (old.print != new.print, old.worth)).expect("it has four");
        self.entries += usize::from(old.worth == 0);
        self.forgotten += u64::from(old.worth != 0 && old.print != new.print);
        *old = new;
    }
}
