//! Which setting to try next: Bayesian optimisation, with a surrogate for each goal's own figure.
//!
//! A figure such as a seat's wins runs smoothly with a number, where its distance from a goal does
//! not. So every trial tells of every setting, and a few find what a grid would need hundreds for.

use ruleplay_core::Rng;
use ruleplay_lab::experiment::Estimate;

use super::dials::Dial;
use super::goals::{Figure, Goal};
use super::surrogate::Surrogate;

/// The loss of changing a number at all, and of changing it by its whole range.
const CHANGE: [f64; 2] = [0.2, 0.3];
/// By how many deviations a setting is given the benefit of the doubt.
const OPTIMISM: f64 = 1.5;
/// Equally likely values of a normal law.
const QUANTILES: [f64; 7] = [-1.58, -0.8, -0.37, 0.0, 0.37, 0.8, 1.58];
/// How much a number is expected to matter to another card, and to anything that is not a card.
const RELEVANCE: [f64; 2] = [0.03, 0.5];
/// How much two bots' figures differ, beside a small miss.
const BOT_NOISE: f64 = 0.3;
const RANDOM_CANDIDATES: usize = 1_000;
/// The trials of the best setting that end the search, if nothing else looks better.
const REPEATS: usize = 2;

pub(super) type Setting = Vec<i32>;

pub(super) struct Search<'a> {
    dials: &'a [Dial],
    goals: &'a [Goal],
    /// The first is the current setting.
    pub tried: Vec<Setting>,
    /// By goal, and then by trial.
    figures: Vec<Vec<Estimate>>,
    /// Those with which the rules are refused.
    refused: Vec<Setting>,
    opening: Vec<Setting>,
    rng: Rng,
}

impl<'a> Search<'a> {
    /// It opens with a Latin hypercube.
    pub fn new(dials: &'a [Dial], goals: &'a [Goal], seed: u64) -> Search<'a> {
        let (mut rng, size) = (Rng::chance(seed), 2 + dials.len().min(4));
        let mut opening = vec![Vec::new(); size];
        for dial in dials {
            let mut values = Vec::from_iter(
                (0..size).map(|at| dial.values[(2 * at + 1) * dial.values.len() / (2 * size)]),
            );
            rng.shuffle(&mut values);
            opening.iter_mut().zip(values).for_each(|(setting, value)| setting.push(value));
        }
        let (tried, refused) = Default::default();
        Search {
            dials,
            goals,
            tried,
            figures: vec![Vec::new(); goals.len()],
            refused,
            opening,
            rng,
        }
    }

    /// `figures` are by goal.
    pub fn add(&mut self, setting: Setting, figures: impl IntoIterator<Item = Estimate>) {
        for ((all, figure), goal) in self.figures.iter_mut().zip(figures).zip(self.goals) {
            all.push(Estimate { error: figure.error.hypot(BOT_NOISE * goal.scale), ..figure });
        }
        self.tried.push(setting);
    }

    pub fn refuse(&mut self, setting: Setting) {
        self.refused.push(setting);
    }

    fn point(&self, setting: &Setting) -> Vec<f64> {
        self.dials.iter().zip(setting).map(|(dial, &value)| dial.position(value)).collect()
    }

    pub fn distance(&self, a: &Setting, b: &Setting) -> f64 {
        self.point(a).iter().zip(self.point(b)).map(|(a, b)| (a - b).abs()).sum()
    }

    /// What each of these settings is expected to lose, and how unsure that is.
    fn losses(&self, settings: &[Setting]) -> Vec<Estimate> {
        let points = Vec::from_iter(self.tried.iter().map(|it| self.point(it)));
        let mut losses = Vec::from_iter(settings.iter().map(|setting| {
            let changes =
                setting.iter().zip(&self.tried[0]).filter(|(new, old)| new != old).count();
            let value =
                CHANGE[0] * changes as f64 + CHANGE[1] * self.distance(setting, &self.tried[0]);
            Estimate { value, error: 0.0 }
        }));
        for (goal, figures) in self.goals.iter().zip(&self.figures) {
            let relevance =
                Vec::from_iter(self.dials.iter().map(|dial| match (&goal.figure, dial.card()) {
                    (Figure::Card(card), Some(own)) => {
                        if card == own {
                            1.0
                        } else {
                            RELEVANCE[0]
                        }
                    }
                    _ => RELEVANCE[1],
                }));
            let surrogate = Surrogate::fit((&points, figures), &relevance, goal.scale);
            for (setting, loss) in settings.iter().zip(&mut losses) {
                let guess = surrogate.guess(&self.point(setting));
                let each = QUANTILES.map(|it| goal.loss(guess.value + it * guess.error));
                let mean = each.iter().sum::<f64>() / each.len() as f64;
                let variance =
                    each.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / each.len() as f64;
                *loss =
                    Estimate { value: loss.value + mean, error: loss.error.hypot(variance.sqrt()) };
            }
        }
        losses
    }

    fn least(&self, mut settings: Vec<Setting>, optimism: f64) -> Option<Setting> {
        settings.retain(|it| !self.refused.contains(it));
        let bounds = self.losses(&settings).into_iter().map(|it| it.value - optimism * it.error);
        bounds.zip(settings).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Of those that were tried. To change nothing is always allowed.
    pub fn best(&self) -> Setting {
        self.least(self.tried.clone(), 0.0).expect("the current setting was tried")
    }

    /// `None` once more trials would be idle. The last ones check the best guess, and explore no more.
    pub fn next(&mut self, is_late: bool) -> Option<Setting> {
        if let Some(setting) = self.opening.pop() {
            return Some(setting);
        }
        let random = |_| {
            let values = self
                .dials
                .iter()
                .map(|it| it.values[self.rng.below(it.values.len() as u32) as usize]);
            Setting::from_iter(values)
        };
        let (optimism, random) = (
            if is_late { 0.0 } else { OPTIMISM },
            Vec::from_iter((0..RANDOM_CANDIDATES).map(random)),
        );
        let mut next = self.least(random.into_iter().chain([self.best()]).collect(), optimism)?;
        for (at, dial) in self.dials.iter().enumerate().cycle().take(2 * self.dials.len()) {
            let turned =
                dial.values.iter().map(|&value| [&next[..at], &[value], &next[at + 1..]].concat());
            next = self.least(turned.chain([next.clone()]).collect(), optimism)?;
        }
        let trials = self.tried.iter().filter(|it| **it == next).count();
        (next != self.best() || trials < REPEATS).then_some(next)
    }
}
