//! One seat's scores, in the games that gave it one.

use serde_json::{Value, json};

use crate::share::Z_95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scores {
    pub games: u64,
    pub sum: i128,
    pub sum_of_squares: u128,
    pub least: i64,
    pub most: i64,
}

impl Scores {
    pub const NONE: Scores =
        Scores { games: 0, sum: 0, sum_of_squares: 0, least: i64::MAX, most: i64::MIN };

    #[inline]
    pub(super) fn add(&mut self, score: i64) {
        let square = u128::from(score.unsigned_abs()).pow(2);
        self.merge(&Scores {
            games: 1,
            sum: score.into(),
            sum_of_squares: square,
            least: score,
            most: score,
        });
    }

    #[inline]
    pub fn merge(&mut self, other: &Scores) {
        self.games += other.games;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
        (self.least, self.most) = (self.least.min(other.least), self.most.max(other.most));
    }

    pub fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| self.sum as f64 / self.games as f64)
    }

    /// `null` for a seat that never had one.
    pub fn to_json(&self) -> Value {
        let Scores { games, least, most, .. } = *self;
        let all = |mean| json!({ "games": games, "mean": mean, "interval": self.interval(), "min": least, "max": most });
        self.mean().map_or(Value::Null, all)
    }

    /// The 95% interval of the mean, by the normal law. One game gives none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let (games, mean) = (Some(self.games as f64).filter(|&games| games > 1.0)?, self.mean()?);
        let variance = (self.sum_of_squares as f64 - mean * self.sum as f64) / (games - 1.0);
        let reach = Z_95 * (variance.max(0.0) / games).sqrt();
        Some([mean - reach, mean + reach])
    }
}
