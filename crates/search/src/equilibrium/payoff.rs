//! What the players play for.

use ruleplay_core::{FullGame, Results, SeatResult};

use super::job::Unsolved;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoff {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    Results,
    Scores {
        is_highest_best: bool,
    },
}

/// By seat, of one ending or summed over several: the score, the result, and 1 for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gains(pub [[f64; 2]; 3]);

/// How one game ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub gains: Gains,
    results: Results,
    /// `None` unless every seat has a score.
    is_highest_best: Option<bool>,
}

/// What the endings so far have in common.
#[derive(Default)]
pub(super) struct Endings {
    first: Option<Ending>,
    do_results_vary: bool,
    lacks_scores: bool,
    has_surplus: bool,
    /// The least and the greatest score.
    range: [f64; 2],
}

impl Payoff {
    pub fn as_str(self) -> &'static str {
        if self == Payoff::Results { "results" } else { "scores" }
    }

    /// 1 if more of it is better, else -1.
    pub(super) fn sign(self) -> f64 {
        if self == (Payoff::Scores { is_highest_best: false }) { -1.0 } else { 1.0 }
    }

    pub(super) fn of(self, gains: &Gains) -> [f64; 2] {
        gains.0[usize::from(self == Payoff::Results)]
    }
}

impl Gains {
    pub fn add(&mut self, other: &Gains, weight: f64) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, more)| *sum += weight * more);
    }

    pub fn wins(&self) -> [f64; 2] {
        self.0[2]
    }
}

impl Ending {
    pub fn of<G: FullGame>(game: &G, state: &G::State) -> Result<Ending, Unsolved> {
        let results = game.results(state).ok_or_else(|| Unsolved::Fault(game.explain(state)))?;
        let (players, mut scores, mut gains) = (game.facts().players, [0; 2], Gains::default());
        let scoring = game.scores(state, &mut scores).filter(|it| it.seats.len() == players);
        for (seat, score) in scores.into_iter().enumerate().take(players) {
            let [won, lost] =
                [SeatResult::Win, SeatResult::Loss].map(|it| f64::from(results.of(seat) == it));
            (gains.0[0][seat], gains.0[1][seat], gains.0[2][seat]) =
                (score as f64, won - lost, won);
        }
        Ok(Ending { gains, results, is_highest_best: scoring.map(|it| it.is_highest_best) })
    }
}

impl Endings {
    pub fn note(&mut self, ending: Ending) {
        let (first, [one, other]) = (*self.first.get_or_insert(ending), ending.gains.0[0]);
        self.do_results_vary |= ending.results != first.results;
        self.lacks_scores |=
            ending.is_highest_best.is_none() || ending.is_highest_best != first.is_highest_best;
        self.has_surplus |= one + other != 0.0;
        self.range = [self.range[0].min(one).min(other), self.range[1].max(one).max(other)];
    }

    /// The scores where they add up to nothing, or where the results say nothing.
    pub fn payoff(&self) -> Payoff {
        let are_stakes = !self.has_surplus && self.range[1] > 0.0;
        match self.first.and_then(|it| it.is_highest_best) {
            Some(is_highest_best)
                if !self.lacks_scores && (are_stakes || !self.do_results_vary) =>
            {
                Payoff::Scores { is_highest_best }
            }
            _ => Payoff::Results,
        }
    }

    /// From the least payoff to the greatest.
    pub fn span(&self) -> f64 {
        if self.payoff() == Payoff::Results { 2.0 } else { self.range[1] - self.range[0] }
    }
}
