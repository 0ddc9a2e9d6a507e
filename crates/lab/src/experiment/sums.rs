//! What experiments count. Sums are whole numbers, so they merge exactly and in any order.

use std::collections::BTreeMap;

use ruleplay_core::Seat;
use serde::{Deserialize, Serialize};

use crate::share::Z_95;

/// Fractions are counted in parts of this size.
const GRAIN: f64 = 1.0 / 65_536.0;

/// Each stands for the mean of something. A pair of numbers is a choice and the line of a decision.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Key {
    // Of games that nothing was done to.
    /// A win is 1, and a draw is shared out.
    Result(Seat),
    Score(Seat),
    /// The score beside the rivals'.
    Margin(Seat),
    Won,
    Drawn,
    /// Stuck, capped or faulty.
    Broken,
    Decisions,
    /// Of one player.
    Turns,
    /// Whether this team or role won.
    Side(String),

    // Of a census.
    /// Whether it was taken, where something else could have been.
    Offered(usize, u32),
    /// Whether the card was not the mover's own.
    Foreign(usize, u32),
    /// The points that it would have given at once.
    Points(usize, u32),
    /// Whether an own card that was left at this line was gone by the next turn.
    Gone(u32),
    /// This choice, from this deck.
    Dealt(usize, usize),

    // Of items.
    Taken(usize),
    /// Counts the first being taken rather than the second.
    Preferred(usize, usize),
    Effect(usize, Stage),
    /// The same, on the margin where there is one.
    MarginEffect(usize),
    /// The outcome of a seat, in the games in which it took both of two items. They may be one.
    With(usize, usize),
    Wished,
    /// Of a pair: what the first adds, the second, both, and both beyond the sum of the two.
    Pair(usize, usize),
    /// The same, by the margin where there is one.
    PairMargin(usize, usize),
    /// How much better one strategy fares than a later one.
    Edge(usize, usize),
    /// How often a strategy takes an item, and how far into the game.
    Takes(usize, usize),
    When(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Stage {
    Any,
    Early,
    Late,
    /// Where the bot took it of its own accord.
    Wanted,
}

/// A mean with its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    /// At 95%.
    pub fn interval(self) -> (f64, f64) {
        (self.value - Z_95 * self.error, self.value + Z_95 * self.error)
    }
}

/// A weighted mean. What one game adds is not independent, so its error goes by games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mean {
    pub games: u64,
    /// Of each game's weight and amount, their squares, and their product.
    sums: [i128; 5],
}

impl Mean {
    pub fn weight(&self) -> f64 {
        self.sums[0] as f64 * GRAIN
    }

    pub fn total(&self) -> f64 {
        self.sums[1] as f64 * GRAIN
    }

    pub fn value(&self) -> Option<f64> {
        (self.sums[0] > 0).then(|| self.total() / self.weight())
    }

    /// The error counts two more trials that are `spread` off, so a few that agree prove little.
    pub fn estimate(&self, spread: f64) -> Option<Estimate> {
        let (value, [_, _, weights, amounts, products]) =
            (self.value()?, self.sums.map(|it| it as f64));
        let squares = (amounts - 2.0 * value * products + value * value * weights) * GRAIN * GRAIN;
        let error = (squares.max(0.0) + 2.0 * spread * spread).sqrt() / self.weight();
        Some(Estimate { value, error })
    }

    /// Of single games.
    pub fn deviation(&self) -> f64 {
        self.estimate(0.0).map_or(0.0, |it| it.error * (self.games as f64).sqrt())
    }

    fn merge(&mut self, other: Mean) {
        self.games += other.games;
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, more)| *sum += more);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Listed", into = "Listed")]
pub struct Sums {
    pub games: u64,
    /// Of all their branches too.
    pub(crate) decisions: u64,
    means: BTreeMap<Key, Mean>,
}

/// JSON has no keys but texts.
type Listed = (u64, u64, Vec<(Key, Mean)>);

impl From<Listed> for Sums {
    fn from((games, decisions, means): Listed) -> Sums {
        Sums { games, decisions, means: means.into_iter().collect() }
    }
}

impl From<Sums> for Listed {
    fn from(sums: Sums) -> Listed {
        (sums.games, sums.decisions, sums.means.into_iter().collect())
    }
}

impl Sums {
    pub fn merge(&mut self, other: Sums) {
        self.games += other.games;
        self.decisions += other.decisions;
        other
            .means
            .into_iter()
            .for_each(|(key, more)| self.means.entry(key).or_default().merge(more));
    }

    pub(crate) fn of(&self, key: Key) -> Mean {
        self.means.get(&key).copied().unwrap_or_default()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Key, &Mean)> + Clone {
        self.means.iter()
    }
}

/// What the game under way has added to each mean: a weight and an amount.
#[derive(Default)]
pub(super) struct Notes(BTreeMap<Key, [f64; 2]>);

impl Notes {
    pub fn add(&mut self, key: Key, value: impl Into<f64>) {
        self.add_weighted(key, 1.0, value.into());
    }

    pub fn add_weighted(&mut self, key: Key, weight: f64, amount: f64) {
        let sums = self.0.entry(key).or_default();
        *sums = [sums[0] + weight, sums[1] + amount];
    }

    pub fn has(&self, key: &Key) -> bool {
        self.0.contains_key(key)
    }

    pub fn close(&mut self, sums: &mut Sums) {
        sums.games += 1;
        for (key, both) in std::mem::take(&mut self.0) {
            let [weight, amount] = both.map(|it| (it / GRAIN).round() as i128);
            let all = [weight, amount, weight * weight, amount * amount, weight * amount];
            sums.means.entry(key).or_default().merge(Mean { games: 1, sums: all });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(games: &[&[f64]]) -> Estimate {
        let (mut notes, mut sums) = (Notes::default(), Sums::default());
        for game in games {
            game.iter().for_each(|&value| notes.add(Key::Won, value));
            notes.close(&mut sums);
        }
        let sums: Sums = serde_json::from_str(&serde_json::to_string(&sums).unwrap()).unwrap();
        sums.of(Key::Won).estimate(0.0).unwrap()
    }

    #[test]
    fn trials_that_repeat_one_game_narrow_no_interval() {
        let apart = estimate(&[&[1.0], &[0.0], &[1.0], &[0.0]]);
        assert_eq!(apart, Estimate { value: 0.5, error: 0.25 });
        assert_eq!(estimate(&[&[1.0; 9], &[0.0; 9], &[1.0; 9], &[0.0; 9]]), apart);
    }
}
