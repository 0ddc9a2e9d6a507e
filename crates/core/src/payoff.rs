//! What the players play for, as far as a game's endings tell.

use crate::{Results, Scoring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoff {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Results,
    Scores {
        is_highest_best: bool,
    },
}

impl Payoff {
    pub fn as_str(self) -> &'static str {
        if self == Payoff::Results { "results" } else { "scores" }
    }

    /// 1 if more of it is better, else -1.
    pub fn sign(self) -> f64 {
        if self == (Payoff::Scores { is_highest_best: false }) { -1.0 } else { 1.0 }
    }
}

/// What the endings so far have in common.
#[derive(Default)]
pub struct Endings {
    /// With which way is better, if every seat had a score.
    first: Option<(Results, Option<bool>)>,
    do_results_vary: bool,
    lacks_scores: bool,
    has_surplus: bool,
    /// The least and the greatest score.
    range: [f64; 2],
}

impl Endings {
    /// `scores` has one for each seat.
    pub fn note(&mut self, results: Results, scoring: Option<Scoring>, scores: &[f64]) {
        let way = scoring.filter(|it| it.seats.len() == scores.len()).map(|it| it.is_highest_best);
        let first = *self.first.get_or_insert((results, way));
        self.do_results_vary |= results != first.0;
        self.lacks_scores |= way.is_none() || way != first.1;
        self.has_surplus |= scores.iter().sum::<f64>() != 0.0;
        self.range = scores.iter().fold(self.range, |[low, high], &it| [low.min(it), high.max(it)]);
    }

    /// The scores where they add up to nothing, or where the results say nothing.
    pub fn payoff(&self) -> Payoff {
        let are_stakes = !self.has_surplus && self.range[1] > 0.0;
        match self.first.and_then(|it| it.1) {
            Some(is_highest_best)
                if !self.lacks_scores && (are_stakes || !self.do_results_vary) =>
            {
                Payoff::Scores { is_highest_best }
            }
            _ => Payoff::Results,
        }
    }

    /// Whether no further ending can change the payoff.
    pub fn is_settled(&self) -> bool {
        self.lacks_scores || (self.has_surplus && self.do_results_vary)
    }

    /// From the least payoff to the greatest.
    pub fn span(&self) -> f64 {
        if self.payoff() == Payoff::Results { 2.0 } else { self.range[1] - self.range[0] }
    }
}
