//! The cards that one seat cannot tell apart.
//!
//! Each pool is a ring of cards, and a merge relabels the smaller ring. A deck remembers which of
//! its cards may lie outside its pool, so mixing it again costs only what has changed.

#[derive(Clone)]
pub(super) struct Pools {
    /// By card.
    cards: Vec<Member>,
    /// By pool.
    sizes: Vec<u32>,
    unused: Vec<u32>,
    /// By deck, once it has been mixed: the cards that have come or been shown since. Some may
    /// have left again.
    strangers: Vec<Option<Vec<u32>>>,
}

#[derive(Clone, Copy)]
struct Member {
    pool: u32,
    next: u32,
    previous: u32,
    /// Whether it has stayed in its deck, and unseen, since that was last mixed.
    is_mixed: bool,
}

impl Pools {
    /// Each card is alone, since the rules list where it starts.
    pub fn new(cards: usize, decks: usize) -> Pools {
        let alone = |card| Member { pool: card, next: card, previous: card, is_mixed: false };
        Pools {
            cards: (0..cards as u32).map(alone).collect(),
            sizes: vec![1; cards],
            unused: Vec::new(),
            strangers: vec![None; decks],
        }
    }

    /// Only whether two are equal means anything.
    pub fn of(&self, card: usize) -> u32 {
        self.cards[card].pool
    }

    /// The cards that the seat can tell from all others.
    pub fn singles(&self) -> impl Iterator<Item = usize> {
        (0..self.cards.len()).filter(|&card| self.cards[card].next as usize == card)
    }

    /// Merges the pools of a deck's cards.
    pub fn mix(
        &mut self,
        deck: usize,
        cards: impl Iterator<Item = usize>,
        is_in_deck: impl Fn(usize) -> bool,
    ) {
        let cards: Vec<_> = match self.strangers[deck].replace(Vec::new()) {
            None => cards.collect(),
            Some(strangers) => {
                let strangers =
                    strangers.iter().map(|&it| it as usize).filter(|&it| is_in_deck(it));
                cards.filter(|&card| self.cards[card].is_mixed).take(1).chain(strangers).collect()
            }
        };
        for &card in &cards {
            self.merge(cards[0], card);
            self.cards[card].is_mixed = true;
        }
    }

    /// The card has come to this deck, or was shown there.
    pub fn set_apart(&mut self, card: usize, deck: usize) {
        self.cards[card].is_mixed = false;
        if let Some(strangers) = &mut self.strangers[deck] {
            strangers.push(card as u32);
            if strangers.len() > self.cards.len() {
                self.strangers[deck] = None;
            }
        }
    }

    pub fn single_out(&mut self, card: usize) {
        let Member { pool, next, previous, .. } = self.cards[card];
        if next as usize != card {
            self.link(previous as usize, next as usize);
            self.link(card, card);
            self.sizes[pool as usize] -= 1;
            let own = self.unused.pop().expect("a pool of several cards leaves a number unused");
            (self.cards[card].pool, self.sizes[own as usize]) = (own, 1);
        }
    }

    fn merge(&mut self, first: usize, second: usize) {
        let mut cards = [first, second];
        cards.sort_by_key(|&card| self.sizes[self.of(card) as usize]);
        let [small, large] = cards.map(|card| self.cards[card]);
        if small.pool == large.pool {
            return;
        }
        let size = self.sizes[small.pool as usize];
        (0..size).fold(cards[0], |card, _| {
            self.cards[card].pool = large.pool;
            self.cards[card].next as usize
        });
        self.sizes[large.pool as usize] += size;
        self.unused.push(small.pool);
        self.link(cards[0], large.next as usize);
        self.link(cards[1], small.next as usize);
    }

    fn link(&mut self, card: usize, next: usize) {
        (self.cards[card].next, self.cards[next].previous) = (next as u32, card as u32);
    }
}

#[cfg(test)]
mod tests {
    use ruleplay_core::Rng;

    use super::*;

    #[test]
    fn pools_are_those_of_relabelling_every_card() {
        const CARDS: usize = 9;
        let (mut pools, mut rng) = (Pools::new(CARDS, 3), Rng::chance(1));
        let (mut deck_of, mut labels): ([usize; CARDS], Vec<_>) =
            ([0; CARDS], (0..CARDS).collect());
        for fresh in CARDS..5_000 {
            let (card, deck) = (rng.below(CARDS as u32) as usize, rng.below(3) as usize);
            match rng.below(4) {
                0 => {
                    let cards = (0..CARDS).filter(|&it| deck_of[it] == deck);
                    pools.mix(deck, cards.clone(), |it| deck_of[it] == deck);
                    let merged: Vec<_> = cards.map(|it| labels[it]).collect();
                    labels.iter_mut().filter(|it| merged.contains(it)).for_each(|it| *it = fresh);
                }
                1 => {
                    pools.single_out(card);
                    pools.set_apart(card, deck_of[card]);
                    labels[card] = fresh;
                }
                _ => {
                    pools.set_apart(card, deck);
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
