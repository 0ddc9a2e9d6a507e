//! What the figures of a game are in, and how people read them.

use ruleplay_lab::strengths::Measure;
use ruleplay_lab::words::signed_points;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// From 0 to 1.
    Share,
    /// An effect on the chance to win, or on the score.
    Wins,
    Score,
    Count,
}

impl Unit {
    pub(crate) fn of_effects(measure: &Measure) -> Unit {
        if measure.by_score { Unit::Score } else { Unit::Wins }
    }

    pub fn show(self, value: f64) -> String {
        match self {
            Unit::Share => format!("{:.1}%", 100.0 * value),
            Unit::Count => format!("{value:.1}"),
            Unit::Wins | Unit::Score => self.show_change(value),
        }
    }

    /// Its upper end may be open.
    pub fn show_range(self, [low, high]: [f64; 2]) -> String {
        match high.is_finite() {
            true => format!("{} to {}", self.show(low), self.show(high)),
            false => format!("from {}", self.show(low)),
        }
    }

    pub fn show_change(self, change: f64) -> String {
        signed_points(change, matches!(self, Unit::Score | Unit::Count))
    }
}
