//! What self-play shows, besides its lessons.

use std::collections::BTreeMap;

use ruleplay_core::Key;

use crate::utility::Endings;

#[derive(Default)]
pub struct Notes {
    pub endings: Endings,
    /// Those that were given up too.
    pub games: f64,
    pub decisions: f64,
    /// The decisions with several moves, and how far the values of those were from their mean.
    pub choices: f64,
    pub deviations: f64,
    /// By question: the sums of the products of one look's surprise with another's, and with itself.
    pub looks: BTreeMap<Key, [f64; 2]>,
    /// In steps.
    pub cost: u64,
}

impl Notes {
    /// Takes in later ones, after its own sums have shrunk to this part. The endings stay whole.
    pub fn merge(&mut self, kept: f64, later: &Notes) {
        self.endings.merge(&later.endings);
        let sums = [&mut self.games, &mut self.decisions, &mut self.choices, &mut self.deviations];
        for (sum, more) in
            sums.into_iter().zip([later.games, later.decisions, later.choices, later.deviations])
        {
            *sum = *sum * kept + more;
        }
        for (&question, more) in &later.looks {
            let sums = self.looks.entry(question).or_default();
            *sums = [0, 1].map(|at| sums[at] * kept + more[at]);
        }
        self.cost += later.cost;
    }

    pub fn stakes(&self) -> Option<f32> {
        (self.choices > 0.0).then(|| ((self.deviations / self.choices) as f32).max(1e-4))
    }

    pub fn length(&self) -> Option<f32> {
        (self.games >= 1.0).then(|| (self.decisions / self.games) as f32)
    }

    /// By question: the slope of one look's surprise on another's.
    pub fn trust(&self) -> impl Iterator<Item = (Key, f32)> {
        self.looks.iter().map(|(&question, sums)| {
            (question, (sums[0] / sums[1].max(1e-9)).clamp(0.0, 1.0) as f32)
        })
    }
}
