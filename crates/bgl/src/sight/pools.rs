//! The cards that one seat has lost track of, which an observation leaves out.
//!
//! Each pool is a ring of cards, and a merge relabels the smaller ring. Cards arrive on top of a
//! deck, so mixing it again stops at the first card that is mixed already.

#[derive(Clone)]
pub(super) struct Pools {
    /// One small block, since a batch of games waits mostly for memory.
    entries: Vec<Entry>,
    unused: usize,
    /// The unseen decks in which a card was shown since they were last mixed.
    shown_in: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// These four are of the card with this index.
    pool: u16,
    next: u16,
    previous: u16,
    /// Whether it has stayed in its deck, and unseen, since that was last mixed.
    is_mixed: bool,
    /// Of the pool with this index.
    size: u16,
    /// At this place in the stack of the pools that have no card.
    unused_pool: u16,
}

impl Pools {
    /// Each card is alone, since the rules list where it starts.
    pub fn new(cards: usize) -> Pools {
        let alone = |at| Entry {
            pool: at,
            next: at,
            previous: at,
            is_mixed: false,
            size: 1,
            unused_pool: 0,
        };
        Pools { entries: (0..cards as u16).map(alone).collect(), unused: 0, shown_in: Vec::new() }
    }

    pub fn copy_from(&mut self, other: &Pools) {
        self.entries.clone_from(&other.entries);
        self.shown_in.clone_from(&other.shown_in);
        self.unused = other.unused;
    }

    /// Only whether two are equal means anything.
    #[inline]
    pub fn of(&self, card: usize) -> usize {
        self.entries[card].pool.into()
    }

    /// The cards that the seat can tell from all others.
    pub fn singles(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&card| self.is_single(card))
    }

    #[inline]
    pub fn is_single(&self, card: usize) -> bool {
        usize::from(self.entries[card].next) == card
    }

    /// Merges the pools of a deck's cards, which come from the top down.
    #[inline]
    pub fn mix(&mut self, deck: usize, cards: impl Iterator<Item = usize>) {
        let has_shown = self.shown_in.contains(&deck);
        self.shown_in.retain(|&other| other != deck);
        let mut top = None;
        for card in cards {
            self.merge(*top.get_or_insert(card), card);
            if std::mem::replace(&mut self.entries[card].is_mixed, true) && !has_shown {
                break;
            }
        }
    }

    /// The card has come to the top of an unseen deck.
    #[inline]
    pub fn arrive(&mut self, card: usize) {
        self.entries[card].is_mixed = false;
    }

    /// The card was shown where it lies, in an unseen deck.
    pub fn show(&mut self, card: usize, deck: usize) {
        self.single_out(card);
        if !self.shown_in.contains(&deck) {
            self.shown_in.push(deck);
        }
    }

    #[inline]
    pub fn single_out(&mut self, card: usize) {
        let Entry { pool, next, previous, .. } = self.entries[card];
        self.entries[card].is_mixed = false;
        if usize::from(next) != card {
            self.link(previous.into(), next.into());
            self.link(card, card);
            self.entries[usize::from(pool)].size -= 1;
            self.unused -= 1;
            let own = self.entries[self.unused].unused_pool;
            (self.entries[card].pool, self.entries[usize::from(own)].size) = (own, 1);
        }
    }

    #[inline]
    fn merge(&mut self, first: usize, second: usize) {
        if self.of(first) == self.of(second) {
            return;
        }
        let size_of = |card| self.entries[self.of(card)].size;
        let cards =
            if size_of(first) <= size_of(second) { [first, second] } else { [second, first] };
        let ([small, large], size) = (cards.map(|card| self.entries[card]), size_of(cards[0]));
        (0..size).fold(cards[0], |card, _| {
            self.entries[card].pool = large.pool;
            self.entries[card].next.into()
        });
        self.entries[usize::from(large.pool)].size += size;
        self.entries[self.unused].unused_pool = small.pool;
        self.unused += 1;
        self.link(cards[0], large.next.into());
        self.link(cards[1], small.next.into());
    }

    #[inline]
    fn link(&mut self, card: usize, next: usize) {
        (self.entries[card].next, self.entries[next].previous) = (next as u16, card as u16);
    }
}

#[cfg(test)]
mod tests {
    use ruleplay_core::Rng;

    use super::*;

    #[test]
    fn pools_are_those_of_relabelling_every_card() {
        const CARDS: usize = 9;
        let (mut pools, mut rng) = (Pools::new(CARDS), Rng::chance(1));
        let (mut deck_of, mut labels): ([usize; CARDS], Vec<_>) =
            ([0; CARDS], (0..CARDS).collect());
        let mut top_down = Vec::from_iter(0..CARDS);
        for fresh in CARDS..5_000 {
            let (card, deck) = (rng.below(CARDS as u32) as usize, rng.below(3) as usize);
            match rng.below(4) {
                0 => {
                    let cards = top_down.iter().copied().filter(|&it| deck_of[it] == deck);
                    pools.mix(deck, cards.clone());
                    let merged: Vec<_> = cards.map(|it| labels[it]).collect();
                    labels.iter_mut().filter(|it| merged.contains(it)).for_each(|it| *it = fresh);
                }
                1 => {
                    pools.show(card, deck_of[card]);
                    labels[card] = fresh;
                }
                _ => {
                    pools.arrive(card);
                    top_down.sort_by_key(|&it| it != card);
                    deck_of[card] = deck;
                }
            }
            for (a, b) in (0..CARDS).flat_map(|a| (0..CARDS).map(move |b| (a, b))) {
                assert_eq!(pools.of(a) == pools.of(b), labels[a] == labels[b]);
            }
            let is_single =
                |&card: &usize| labels.iter().filter(|&&it| it == labels[card]).count() == 1;
            assert!(pools.singles().eq((0..CARDS).filter(is_single)));
        }
    }
}
