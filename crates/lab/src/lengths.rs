//! How long games last.

use std::collections::BTreeMap;

/// Lengths below this are counted in a plain array, the rest in a map.
const SHORT: usize = 1 << 12;

/// How many games had each length, in decisions. All figures of an empty sample are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lengths {
    short: Box<[u64; SHORT]>,
    long: BTreeMap<u32, u64>,
}

impl Default for Lengths {
    fn default() -> Lengths {
        Lengths { short: Box::new([0; SHORT]), long: BTreeMap::new() }
    }
}

impl Lengths {
    #[inline]
    pub fn add(&mut self, length: u32, games: u64) {
        match self.short.get_mut(length as usize) {
            Some(count) => *count += games,
            None => self.add_long(length, games),
        }
    }

    #[cold]
    fn add_long(&mut self, length: u32, games: u64) {
        *self.long.entry(length).or_default() += games;
    }

    pub fn merge(&mut self, other: &Lengths) {
        other.iter().for_each(|(length, games)| self.add(length, games));
    }

    /// Each length that occurred, from the shortest, with its number of games.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u64)> {
        let short = (0..).zip(self.short.iter().copied());
        let long = self.long.iter().map(|(&length, &games)| (length, games));
        short.chain(long).filter(|&(_, games)| games > 0)
    }

    pub fn games(&self) -> u64 {
        self.iter().map(|(_, games)| games).sum()
    }

    pub fn decisions(&self) -> u64 {
        self.iter().map(|(length, games)| u64::from(length) * games).sum()
    }

    pub fn mean(&self) -> f64 {
        self.decisions() as f64 / self.games().max(1) as f64
    }

    /// The sample standard deviation.
    pub fn deviation(&self) -> f64 {
        let mean = self.mean();
        let square = |(length, games)| (f64::from(length) - mean).powi(2) * games as f64;
        let squares = self.iter().map(square).fold(0.0, |sum, square| sum + square);
        (squares / self.games().saturating_sub(1).max(1) as f64).sqrt()
    }

    /// The least length that half of the games or more do not exceed.
    pub fn median(&self) -> u32 {
        let (half, mut seen) = (self.games().div_ceil(2), 0);
        let middle = self.iter().find(|&(_, games)| {
            seen += games;
            seen >= half
        });
        middle.map_or(0, |(length, _)| length)
    }

    pub fn shortest(&self) -> u32 {
        self.iter().next().map_or(0, |(length, _)| length)
    }

    pub fn longest(&self) -> u32 {
        self.iter().last().map_or(0, |(length, _)| length)
    }
}

#[cfg(test)]
mod tests {
    use super::Lengths;

    fn of(lengths: &[u32]) -> Lengths {
        let mut all = Lengths::default();
        lengths.iter().for_each(|&length| all.add(length, 1));
        all
    }

    #[test]
    fn figures_of_a_small_sample() {
        let lengths = of(&[9, 2, 4, 4, 7, 4, 5]);
        assert_eq!((lengths.shortest(), lengths.median(), lengths.longest()), (2, 4, 9));
        assert_eq!((lengths.mean(), lengths.deviation()), (5.0, (32.0_f64 / 6.0).sqrt()));
    }

    #[test]
    fn very_long_games_are_counted_exactly() {
        let mut lengths = of(&[1, u32::MAX]);
        lengths.merge(&of(&[4095, 4096, 4096]));
        let expected = [(1, 1), (4095, 1), (4096, 2), (u32::MAX, 1)];
        assert_eq!(lengths.iter().collect::<Vec<_>>(), expected);
        assert_eq!(lengths.median(), 4096);
    }

    #[test]
    fn an_empty_sample_has_zeros() {
        let none = of(&[]);
        assert_eq!((none.mean(), none.deviation(), none.median(), none.longest()), (0., 0., 0, 0));
    }
}
