//! A Gaussian process: guesses one figure at settings that were not tried, from noisy trials of others.

use ruleplay_lab::experiment::Estimate;

/// Of a dial's range: how far a bend in its effect reaches.
const REACH: f64 = 0.25;
/// Beside a dial's straight effect: the weight of its bends, and of what dials do only together.
const BENDS: f64 = 0.4;
const TOGETHER: f64 = 0.03;

pub(super) struct Surrogate<'a> {
    /// Each has its dials from 0 to 1.
    points: &'a [Vec<f64>],
    /// By dial: how much it is expected to matter.
    relevance: &'a [f64],
    mean: f64,
    variance: f64,
    /// The Cholesky factor of the trials' covariance, by row, and the trials with that divided out.
    factor: Vec<Vec<f64>>,
    whitened: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<'a> Surrogate<'a> {
    /// `least_range` is how far the figure is thought to vary, even if the trials so far do not.
    pub fn fit(
        (points, trials): (&'a [Vec<f64>], &[Estimate]),
        relevance: &'a [f64],
        least_range: f64,
    ) -> Surrogate<'a> {
        let mean = trials.iter().map(|it| it.value).sum::<f64>() / trials.len() as f64;
        let range = trials.iter().map(|it| (it.value - mean).abs()).fold(least_range, f64::max);
        let (factor, whitened) = Default::default();
        let mut it =
            Surrogate { points, relevance, mean, variance: range * range, factor, whitened };
        for (point, trial) in points.iter().zip(trials) {
            let mut row = it.divided(point);
            let own = it.covariance(point, point) + trial.error.powi(2) - dot(&row, &row);
            let pivot = own.max(1e-9 * it.variance).sqrt();
            it.whitened.push((trial.value - mean - dot(&row, &it.whitened)) / pivot);
            row.push(pivot);
            it.factor.push(row);
        }
        it
    }

    fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        let (mut sum, mut all_near) = (1.0, 1.0);
        for ((a, b), relevance) in a.iter().zip(b).zip(self.relevance) {
            let near = (-0.5 * ((a - b) / REACH).powi(2)).exp();
            sum += relevance * (4.0 * (a - 0.5) * (b - 0.5) + BENDS * near);
            all_near *= near;
        }
        self.variance * (sum + TOGETHER * all_near)
    }

    /// A point's covariance with each trial, with the factor divided out.
    fn divided(&self, point: &[f64]) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.factor.len() + 1);
        for (row, other) in self.factor.iter().zip(self.points) {
            solved.push((self.covariance(point, other) - dot(row, &solved)) / row[solved.len()]);
        }
        solved
    }

    pub fn guess(&self, point: &[f64]) -> Estimate {
        let row = self.divided(point);
        let error = (self.covariance(point, point) - dot(&row, &row)).max(0.0).sqrt();
        Estimate { value: self.mean + dot(&row, &self.whitened), error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fills_in_between_trials_and_knows_where_it_is_unsure() {
        let points = [0.0, 0.2, 0.4, 0.6].map(|it| vec![it]);
        let trials = points.each_ref().map(|it| Estimate { value: 10.0 * it[0], error: 0.05 });
        let surrogate = Surrogate::fit((&points, &trials), &[1.0], 1.0);
        let [between, beyond] = [0.3, 1.0].map(|it| surrogate.guess(&[it]));
        assert!((between.value - 3.0).abs() < 0.1 && between.error < 0.2, "{between:?}");
        assert!(beyond.value > 7.0 && beyond.error > 1.0, "{beyond:?}");
    }
}
