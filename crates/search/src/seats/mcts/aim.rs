//! What scores are worth, beside results.
//!
//! A result comes first. Scores steer the search a little where results vary, and alone where they
//! do not. Among moves whose results cannot be told apart, the scores choose.
//!
//! In a long contest with chance, the luck of later rounds drowns what a move does to the last
//! score. So there the scores on the way count too, from the next shuffle or roll on: an earlier
//! score may have been bought with cards that are needed later.

use ruleplay_core::{Facts, Game, Guess, Results, Scoring, Seat};

/// The worth of the whole range of scores, where a win is worth 1.
const BESIDE_RESULTS: f32 = 0.5;

/// A playout glances at the scores after each power of two of decisions between these. Each glance
/// has this part of the weight that is left, and the end has the rest.
const FIRST_GLANCE: u32 = 2;
const LAST_GLANCE: u32 = 128;
const GLANCE: f32 = 0.5;

/// Of one search.
#[derive(Default)]
pub(super) struct Aim {
    scores: Vec<i64>,
    /// By seat, of the last ending: more is better. Empty if it gave no scores.
    merits: Vec<f32>,
    /// By seat: the least and the greatest merit so far.
    ranges: Vec<(f32, f32)>,
    /// The first, and whether any other has differed.
    results: Option<(Results, bool)>,
    has_running_scores: bool,
    /// By seat: the merits that this playout has glanced at, weighted, and the sum of those weights.
    early: Vec<f32>,
    early_weight: f32,
}

impl Aim {
    pub fn begin(&mut self, facts: &Facts) {
        self.scores.resize(facts.players, 0);
        self.merits.clear();
        self.ranges.clear();
        self.early.clear();
        self.early.resize(facts.players, 0.0);
        (self.results, self.early_weight, self.has_running_scores) = (None, 0.0, facts.chance);
    }

    /// After how many decisions in all, beyond these, a playout is to stop for a [`Aim::glance`].
    #[inline]
    pub fn next_glance(&self, played: u32) -> u32 {
        let glances = self.has_running_scores && self.have_results_varied() && played < LAST_GLANCE;
        if glances { (played + 1).next_power_of_two().max(FIRST_GLANCE) } else { u32::MAX }
    }

    /// Notes the scores so far.
    pub fn glance<G: Guess>(&mut self, game: &G, state: &mut G::State) {
        let Some((scoring, _)) = game.running_scores(state, &mut self.scores) else {
            return self.has_running_scores = false;
        };
        let weight = GLANCE * (1.0 - self.early_weight);
        let merits = self.early.iter_mut().zip(merits(&self.scores, scoring));
        merits.for_each(|(early, merit)| *early += weight * merit);
        self.early_weight += weight;
    }

    /// Reads how an iteration ended.
    #[inline]
    pub fn read<G: Game>(&mut self, game: &G, state: &G::State) {
        self.merits.clear();
        if let Some(scoring) = game.scores(state, &mut self.scores) {
            let merits = merits(&self.scores, scoring).zip(&self.early);
            self.merits
                .extend(merits.map(|(last, early)| early + (1.0 - self.early_weight) * last));
            self.ranges.resize(self.scores.len(), (f32::MAX, f32::MIN));
            for (range, &merit) in self.ranges.iter_mut().zip(&self.merits) {
                *range = (range.0.min(merit), range.1.max(merit));
            }
        }
        if std::mem::take(&mut self.early_weight) > 0.0 {
            self.early.fill(0.0);
        }
    }

    /// For an ending that was read before.
    #[inline]
    pub fn recall(&mut self, merits: &[f32]) {
        self.merits.clear();
        self.merits.extend_from_slice(merits);
    }

    #[inline]
    pub fn note(&mut self, results: Option<Results>) {
        let results = results.unwrap_or_default();
        let (first, have_varied) = self.results.get_or_insert((results, false));
        *have_varied |= *first != results;
    }

    #[inline]
    pub fn merits(&self) -> &[f32] {
        &self.merits
    }

    #[inline]
    pub fn have_results_varied(&self) -> bool {
        self.results.is_some_and(|it| it.1)
    }

    /// What a point of merit is worth to a seat.
    #[inline]
    pub fn weight(&self, seat: Seat) -> f32 {
        let Some(&(least, most)) = self.ranges.get(seat).filter(|it| it.1 > it.0) else {
            return 0.0;
        };
        (if self.have_results_varied() { BESIDE_RESULTS } else { 1.0 }) / (most - least)
    }

    /// The middle of a seat's merits, which stands in for those of a move that has met none.
    #[inline]
    pub fn middle(&self, seat: Seat) -> f32 {
        self.ranges.get(seat).filter(|it| it.1 >= it.0).map_or(0.0, |it| (it.0 + it.1) / 2.0)
    }
}

/// By seat: its score less half the others' mean, which grows with a lead, and also with a score
/// that a whole team has. Whoever is out has none.
#[inline]
fn merits(scores: &[i64], scoring: Scoring) -> impl Iterator<Item = f32> {
    let score =
        move |seat: Seat| scores[seat] as f32 * if scoring.is_highest_best { 1.0 } else { -1.0 };
    let (all, rivals) =
        (scoring.seats.iter().map(score).sum::<f32>(), scoring.seats.len().max(2) - 1);
    (0..scores.len()).map(move |seat| match scoring.seats.contains(seat) {
        true => score(seat) - (all - score(seat)) / (2 * rivals) as f32,
        false => f32::NAN,
    })
}
