//! How much use counted games have made of each of a game's [`Parts`](crate::Parts).

use crate::{Seat, SeatSet};

/// The counts of any number of games. They are one run of words, which compiled rules add to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    words: Vec<u64>,
    counters: Counters,
}

/// The word at which each list starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counters {
    pub passages: usize,
    pub fields: usize,
    pub gains: usize,
    /// By field: the [`Counters::CLOCK`] when it was last counted.
    pub stamps: usize,
    /// By card: one more than the first seat to gain it in this game, or 0.
    pub holders: usize,
    end: usize,
}

impl Counters {
    /// The seats that have moved in this game.
    pub const MOVERS: usize = 0;
    /// Counts the moves and the setups.
    pub const CLOCK: usize = 1;

    /// The cards are the first of [`Parts::choices`](crate::Parts::choices).
    pub fn new(passages: usize, fields: usize, cards: usize) -> Counters {
        let mut end = Counters::CLOCK + 1;
        let [passages, fields, gains, stamps, holders] = [passages, fields, cards, fields, cards]
            .map(|length| {
                end += length;
                end - length
            });
        Counters { passages, fields, gains, stamps, holders, end }
    }
}

impl Coverage {
    pub fn new(counters: Counters) -> Coverage {
        Coverage { words: vec![0; counters.end], counters }
    }

    /// How often each ran.
    pub fn passages(&self) -> &[u64] {
        &self.words[self.counters.passages..self.counters.fields]
    }

    /// In how many moves each was chosen, or a piece came to it.
    pub fn fields(&self) -> &[u64] {
        &self.words[self.counters.fields..self.counters.gains]
    }

    /// How often each card came into a seat's decks from elsewhere.
    pub fn gains(&self) -> &[u64] {
        &self.words[self.counters.gains..self.counters.stamps]
    }

    /// Each card that was gained in this game, with the first seat to gain it.
    pub fn first_holders(&self) -> impl Iterator<Item = (usize, Seat)> {
        let holders = self.words[self.counters.holders..].iter().enumerate();
        holders.filter_map(|(card, holder)| Some((card, holder.checked_sub(1)? as Seat)))
    }

    /// In this game.
    pub fn movers(&self) -> SeatSet {
        SeatSet(self.words[Counters::MOVERS])
    }

    /// Starts the passages, fields and gains from 0 again.
    pub fn clear(&mut self) {
        self.words[self.counters.passages..self.counters.stamps].fill(0);
    }

    /// For compiled rules, which must have been made for the same counters.
    #[inline]
    pub fn words_mut(&mut self, counters: Counters) -> &mut [u64] {
        assert!(counters == self.counters, "the coverage is of another game");
        &mut self.words
    }

    #[inline]
    pub fn begin_game(&mut self) {
        self.words[self.counters.holders..].iter_mut().for_each(|holder| *holder = 0);
        self.words[Counters::MOVERS] = 0;
        self.words[Counters::CLOCK] += 1;
    }

    pub fn begin_move(&mut self, seat: Seat) {
        self.words[Counters::MOVERS] |= SeatSet::only(seat).0;
        self.words[Counters::CLOCK] += 1;
    }

    #[inline]
    pub fn count_passage(&mut self, passage: usize, times: u64) {
        self.words[self.counters.passages + passage] += times;
    }

    #[inline]
    pub fn count_field(&mut self, field: usize) {
        let now = self.words[Counters::CLOCK];
        let before = std::mem::replace(&mut self.words[self.counters.stamps + field], now);
        self.words[self.counters.fields + field] += u64::from(before != now);
    }

    #[inline]
    pub fn count_gain(&mut self, card: usize, seat: Seat, times: u64) {
        self.words[self.counters.gains + card] += times;
        let holder = &mut self.words[self.counters.holders + card];
        *holder = if *holder == 0 { seat as u64 + 1 } else { *holder };
    }
}
