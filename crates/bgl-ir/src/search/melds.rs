//! The best way to sort cards into melds: three or more of a rank, or in a row in one suit.

use std::collections::HashMap;

use crate::fault::Cause;
use crate::limits;
use crate::value::Value;

/// A bit for each card.
type Hand = u128;

/// Any longer meld is several of these lengths.
const LENGTHS: std::ops::RangeInclusive<u32> = 3..=5;

const FEW_MELDS: usize = 8;

/// Each row is a member, its worth, its rank and its suit. Returns the least worth that is left.
pub fn deadwood(cards: &mut [[Value; 4]]) -> Result<i64, Cause> {
    if cards.len() > Hand::BITS as usize {
        return Err(Cause::SearchTooLong);
    }
    let all = cards.iter().map(|card| i64::from(card[1].0 as i32)).sum();
    let cards = in_melds(cards);
    if cards.is_empty() {
        return Ok(all);
    }
    cards.sort_unstable_by_key(|&[_, worth, rank, suit]| (rank.0 as i32, suit, worth));
    let mut melder =
        Melder { cards, melds: Vec::new(), best: HashMap::new(), steps: limits::SEARCH_STEPS };
    for first in 0..cards.len() {
        for is_run in [false, true] {
            melder.extend(1 << first, first, is_run)?;
        }
    }
    let useful = melder.melds.iter().fold(0, |useful, meld| useful | meld);
    Ok(all - melder.melded(useful)?)
}

/// Leaves out most cards that no meld can have. Ranks and suits are told apart by their low bits only.
fn in_melds(cards: &mut [[Value; 4]]) -> &mut [[Value; 4]] {
    let place = |card: &[Value; 4]| (1u64 << (card[2].0 % 64), card[3].0 as usize % 8);
    let (mut once, mut twice, mut thrice, mut by_suit) = (0, 0, 0, [0u64; 8]);
    for (rank, suit) in cards.iter().map(place) {
        (thrice, twice, once) = (thrice | (twice & rank), twice | (once & rank), once | rank);
        by_suit[suit] |= rank;
    }
    let melded = by_suit.map(|ranks| {
        let middles = ranks & ranks.rotate_left(1) & ranks.rotate_right(1);
        thrice | middles | middles.rotate_left(1) | middles.rotate_right(1)
    });
    let mut kept = 0;
    for at in 0..cards.len() {
        let (rank, suit) = place(&cards[at]);
        cards[kept] = cards[at];
        kept += usize::from(melded[suit] & rank != 0);
    }
    &mut cards[..kept]
}

struct Melder<'a> {
    /// By rank.
    cards: &'a [[Value; 4]],
    /// By their first card.
    melds: Vec<Hand>,
    best: HashMap<Hand, i64>,
    steps: usize,
}

impl Melder<'_> {
    fn step(&mut self) -> Result<(), Cause> {
        self.steps = self.steps.checked_sub(1).ok_or(Cause::SearchTooLong)?;
        Ok(())
    }

    fn worth(&self, hand: Hand) -> i64 {
        let held = self.cards.iter().enumerate().filter(|(at, _)| hand >> at & 1 == 1);
        held.map(|(_, card)| i64::from(card[1].0 as i32)).sum()
    }

    /// Lists the melds that start with these cards.
    fn extend(&mut self, meld: Hand, last: usize, is_run: bool) -> Result<(), Cause> {
        self.step()?;
        self.melds.extend(LENGTHS.contains(&meld.count_ones()).then_some(meld));
        let cards = self.cards;
        let rank = |at: usize| i64::from(cards[at][2].0 as i32);
        let wanted = rank(last) + i64::from(is_run);
        let later = (last + 1..cards.len())
            .take_while(|&at| rank(at) <= wanted && meld.count_ones() < *LENGTHS.end());
        later
            .filter(|&at| rank(at) == wanted && (!is_run || cards[at][3] == cards[last][3]))
            .try_for_each(|next| self.extend(meld | 1 << next, next, is_run))
    }

    /// The most worth of these cards that melds can take.
    fn melded(&mut self, hand: Hand) -> Result<i64, Cause> {
        if hand.count_ones() < *LENGTHS.start() {
            return Ok(0);
        }
        // With few melds, a search is quicker than a look-up.
        let is_long = self.melds.len() > FEW_MELDS;
        if is_long && let Some(&known) = self.best.get(&hand) {
            return Ok(known);
        }
        let (first, mut best) = (hand.trailing_zeros(), self.melded(hand & (hand - 1))?);
        let [start, end] = [first, first + 1]
            .map(|card| self.melds.partition_point(|it| it.trailing_zeros() < card));
        for at in start..end {
            self.step()?;
            let meld = self.melds[at];
            if meld & hand == meld {
                best = best.max(self.worth(meld) + self.melded(hand & !meld)?);
            }
        }
        self.best.extend(is_long.then_some((hand, best)));
        Ok(best)
    }
}
