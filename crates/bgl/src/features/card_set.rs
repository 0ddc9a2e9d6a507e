//! A set of cards that needs no heap.

use ruleplay_bgl_ir::bits;
use ruleplay_core::digest;

#[derive(Clone, Copy, Default)]
pub(super) struct CardSet([u64; CardSet::WORDS]);

impl CardSet {
    const WORDS: usize = 8;
    /// Later cards count only towards the sizes of decks, and when they are on top or on offer.
    pub const MOST: usize = 64 * CardSet::WORDS;

    #[inline]
    pub fn insert(&mut self, card: usize) {
        if card < CardSet::MOST {
            bits::insert(&mut self.0, card);
        }
    }

    #[inline]
    pub fn add(&mut self, words: &[u64]) {
        self.0.iter_mut().zip(words).for_each(|(own, other)| *own |= other);
    }

    /// Those of a game with so many cards.
    #[inline]
    pub fn words(&self, cards: usize) -> &[u64] {
        &self.0[..cards.div_ceil(64).min(CardSet::WORDS)]
    }

    /// How many of some cards are in this set.
    #[inline]
    pub fn among(&self, cards: &[u64]) -> i32 {
        cards.iter().zip(&self.0).map(|(a, b)| (a & b).count_ones() as i32).sum()
    }

    /// How many of some cards are in both sets.
    #[inline]
    pub fn both_among(&self, other: &CardSet, cards: &[u64]) -> i32 {
        let words = cards.iter().zip(&self.0).zip(&other.0);
        words.map(|((a, b), c)| (a & b & c).count_ones() as i32).sum()
    }
}

#[inline]
pub(super) fn content(start: u64, cards: &[u64]) -> u64 {
    cards.iter().fold(digest(0, start), |content, &word| digest(content, word))
}
