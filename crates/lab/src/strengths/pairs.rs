//! Cards that are far stronger together. Games with random wishes suggest them, and fresh deals that
//! are played with both, either and neither put them to the test.

use serde::Serialize;

use super::bench::Bench;
use super::measure::Measure;
use crate::experiment::{Key, Sums, Task};
use crate::{SECOND, deviate_among};

const WISHES: (u64, u64) = (3 * SECOND, 10_000);
const TESTS: (u64, u64) = (4 * SECOND, 1_500);
const TESTED: usize = 3;
/// The least that a pair must add to the sum of its parts, as a part of how much endings differ.
const LEAST_SYNERGY: f64 = 0.15;
const FEWEST_GAMES: f64 = 5.0;

/// Each figure is beside having neither card.
#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub names: [String; 2],
    pub titles: [String; 2],
    pub line: Option<u32>,
    pub alone: [f64; 2],
    pub together: f64,
    /// Together, less each alone.
    pub synergy: f64,
    pub interval: (f64, f64),
    #[serde(skip)]
    pub choices: Vec<usize>,
}

impl Bench<'_> {
    pub fn pairs(&mut self, measure: &Measure) -> Vec<Pair> {
        let cards = measure.entries.iter().filter(|it| it.is_kind && it.item.source.is_acquired());
        // Whatever pays for the prize goes well with it.
        let cards = Vec::from_iter(cards.filter(|it| !it.is_the_prize));
        if cards.len() < 3 {
            return Vec::new();
        }
        let items = Vec::from_iter(cards.iter().map(|it| it.item.clone()));
        let wishes =
            self.play(Task::Wishes, &items, self.at_most(self.games_for(WISHES.0), WISHES.1));
        let mut likely = Vec::from_iter(wishes.iter().filter_map(|(key, _)| match *key {
            Key::With(a, b) if a != b => Some((promise(&wishes, a, b)?, [a, b])),
            _ => None,
        }));
        likely.sort_by(|a, b| b.0.total_cmp(&a.0));
        let tested =
            Vec::from_iter(likely.iter().take(TESTED).filter(|it| it.0 > 1.0).map(|it| it.1));
        if tested.is_empty() {
            return Vec::new();
        }
        let games = self.at_most(self.games_for(TESTS.0) / (4 * tested.len()) as f64, TESTS.1);
        let sums = self.play(Task::Pairs(tested.clone()), &items, games);
        let pair = |(at, &pair): (usize, &[usize; 2])| {
            let (gain, margin) =
                (|way| sums.of(Key::Pair(at, way)), |way| sums.of(Key::PairMargin(at, way)));
            let (synergy, by_margin) =
                (gain(3).estimate(self.deviation)?, margin(3).estimate(0.0)?);
            // A seat that needs either card to stand a chance shows a synergy in wins, but none in points.
            let is_sure = by_margin.value > deviate_among(TESTED) * by_margin.error
                && synergy.interval().0 > 0.0;
            let is_large = synergy.value > LEAST_SYNERGY * self.deviation
                && margin(2).value()?
                    > 2.0 * (margin(0).value()?.max(0.0) + margin(1).value()?.max(0.0))
                && gain(2).value()? > LEAST_SYNERGY * self.deviation;
            (is_sure && is_large).then_some(Pair {
                names: pair.map(|it| cards[it].name.clone()),
                titles: pair.map(|it| cards[it].title.clone()),
                line: cards[pair[0]].line,
                alone: [gain(0).value()?, gain(1).value()?],
                together: gain(2).value()?,
                synergy: synergy.value,
                interval: synergy.interval(),
                choices: items[pair[0]].choices.clone(),
            })
        };
        tested.iter().enumerate().filter_map(pair).collect()
    }
}

/// By how many standard errors a seat with both did better than those with one suggest.
fn promise(wishes: &Sums, a: usize, b: usize) -> Option<f64> {
    let all = wishes.of(Key::Wished);
    let [first, second, both] = [(a, a), (b, b), (a, b)].map(|(a, b)| wishes.of(Key::With(a, b)));
    // Neither, the first, the second, and both.
    let cells = |[all, first, second, both]: [f64; 4]| {
        [all - first - second + both, first - both, second - both, both]
    };
    let means = [all, first, second, both];
    let (games, totals) = (cells(means.map(|it| it.weight())), cells(means.map(|it| it.total())));
    games.iter().all(|&it| it >= FEWEST_GAMES).then_some(())?;
    let contrast: f64 = [1.0, -1.0, -1.0, 1.0]
        .iter()
        .zip(totals)
        .zip(games)
        .map(|((sign, total), games)| sign * total / games)
        .sum();
    let error = all.deviation() * games.iter().map(|it| 1.0 / it).sum::<f64>().sqrt();
    (error > 0.0).then(|| contrast / error)
}
