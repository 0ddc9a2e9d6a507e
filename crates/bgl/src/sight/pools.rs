//! The cards that one seat cannot tell apart.

#[derive(Clone)]
pub(super) struct Pools {
    /// By card. Only whether two are equal means anything.
    labels: Vec<u64>,
    unused: u64,
}

impl Pools {
    /// Each card is alone, since the rules list where it starts.
    pub fn new(cards: usize) -> Pools {
        Pools { labels: (0..cards as u64).collect(), unused: cards as u64 }
    }

    pub fn of(&self, card: usize) -> u64 {
        self.labels[card]
    }

    pub fn merge(&mut self, cards: impl Iterator<Item = usize>) {
        let mut merged: Vec<_> = cards.map(|card| self.labels[card]).collect();
        merged.sort_unstable();
        merged.dedup();
        if merged.len() > 1 {
            let is_merged = |label: &&mut u64| merged.binary_search(label).is_ok();
            self.labels.iter_mut().filter(is_merged).for_each(|label| *label = merged[0]);
        }
    }

    /// The cards that the seat can tell from all others.
    pub fn singles(&self) -> Vec<usize> {
        let mut cards: Vec<_> = self.labels.iter().zip(0..).collect();
        cards.sort_unstable();
        let pools = cards.chunk_by(|a, b| a.0 == b.0);
        pools.filter(|pool| pool.len() == 1).map(|pool| pool[0].1).collect()
    }

    pub fn single_out(&mut self, card: usize) {
        self.labels[card] = self.unused;
        self.unused += 1;
    }
}
