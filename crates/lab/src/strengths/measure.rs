//! How a game goes between its bots, and what each card and choice does to the chance to win.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bench::Bench;
use super::catalogue::{Entry, entries};
use super::peers::{LEAST_FLAW, Peer, Standing, Verdict, standings};
use crate::deviate_among;
use crate::experiment::{Estimate, Key, Source, Stage, Sums, Task};

const MOST_GAMES: u64 = 40_000;
const CENSUS_GAMES: u64 = 1_000;
const ROUNDS: u32 = 8;
/// The branches of one game, of all items and of one. More would mostly repeat its deal.
const BRANCHES: [f64; 2] = [8.0, 2.0];
/// The share in the games of what is not in question, beside 1 for what is.
const SETTLED: f64 = 0.04;
const UNJUDGED: f64 = 0.1;
/// An error so small a part of how much endings differ needs no more games.
const PRECISE: f64 = 0.01;
/// An effect from fewer games is not given.
const FEWEST_GAMES: u64 = 10;

/// What is to be measured, besides the results.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Results,
    /// These cards closely, and the others as far as it takes to compare with them.
    Around(&'a [String]),
    Cards,
    Everything,
}

#[derive(Clone, Debug, Serialize)]
pub struct Strength {
    pub name: String,
    pub title: String,
    pub card: bool,
    pub line: Option<u32>,
    /// `bought`, `drafted`, `dealt` or `chosen`
    pub how: &'static str,
    pub price: Option<f64>,
    pub effect: f64,
    pub interval: (f64, f64),
    pub games: u64,
    pub taken: Option<f64>,
    pub early: Option<f64>,
    pub late: Option<f64>,
    pub when_taken: Option<f64>,
    pub expected: Option<f64>,
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    pub error: f64,
    #[serde(skip)]
    pub taken_error: f64,
    #[serde(skip)]
    pub standing: Option<Standing>,
    /// Of the game's parts.
    #[serde(skip)]
    pub choices: Vec<usize>,
}

pub struct Measure {
    /// The greatest effect first.
    pub strengths: Vec<Strength>,
    /// Whether effects are in points of the score, and not parts of a win.
    pub by_score: bool,
    /// The least excess that can be a flaw.
    pub tolerance: f64,
    pub has_rivals: bool,
    pub players: usize,
    pub(super) entries: Vec<Entry>,
    sums: Sums,
}

impl Measure {
    /// Those that nothing was done to.
    pub fn games(&self) -> u64 {
        self.sums.games
    }

    pub fn strength(&self, name: &str) -> Option<&Strength> {
        self.strengths.iter().find(|it| it.card && it.name == name)
    }

    fn share(&self, key: Key) -> Estimate {
        self.sums.of(key).estimate(0.5).unwrap_or(Estimate { value: 0.0, error: 1.0 })
    }

    /// By seat, with draws shared out.
    pub fn results(&self) -> Vec<Estimate> {
        (0..self.players).map(|seat| self.share(Key::Result(seat))).collect()
    }

    pub fn scores(&self) -> Vec<Option<Estimate>> {
        (0..self.players).map(|seat| self.sums.of(Key::Score(seat)).estimate(0.0)).collect()
    }

    /// The wins of each team and role.
    pub fn sides(&self) -> Vec<(String, Estimate)> {
        let side = |(key, _): (&Key, _)| match key {
            Key::Side(name) => Some((name.clone(), self.share(key.clone()))),
            _ => None,
        };
        self.sums.iter().filter_map(side).collect()
    }

    pub fn won(&self) -> Estimate {
        self.share(Key::Won)
    }

    pub fn draws(&self) -> Estimate {
        self.share(Key::Drawn)
    }

    /// Stuck, capped or faulty.
    pub fn broken(&self) -> Estimate {
        self.share(Key::Broken)
    }

    /// Of one player.
    pub fn turns(&self) -> Estimate {
        self.sums.of(Key::Turns).estimate(0.0).unwrap_or_default()
    }

    pub fn decisions(&self) -> Estimate {
        self.sums.of(Key::Decisions).estimate(0.0).unwrap_or_default()
    }
}

impl Bench<'_> {
    /// `cost` is at an effort of 1.
    pub fn measure(&mut self, scope: Scope, cost: u64) -> Measure {
        let (parts, players) = (&self.setting.parts, self.setting.players);
        let has_subjects = match scope {
            Scope::Results => false,
            Scope::Everything => !parts.choices.is_empty(),
            _ => parts.kinds.len() > 1,
        };
        let mut sums = match has_subjects {
            true => self.survey(Task::Census, (cost / 16, CENSUS_GAMES)),
            false => self.survey(Task::Results, (cost, MOST_GAMES)),
        };
        let mut entries = entries(parts, &sums, players);
        entries.retain(|it| it.is_judged() || matches!(scope, Scope::Everything));
        let items = Vec::from_iter(entries.iter().map(|it| it.item.clone()));
        // The work of a branch, in games.
        let (mut left, mut branch) = (self.games_for(cost) * 15.0 / 16.0, 0.75);
        for round in (0..ROUNDS).filter(|_| has_subjects) {
            let rows = self.strengths(&entries, &sums);
            let urgency = |(entry, row)| self.urgency(entry, row, scope, round);
            let weights = Vec::from_iter(entries.iter().zip(&rows).map(urgency));
            let is_done = matches!(scope, Scope::Everything) && weights.iter().all(|&it| it == 0.0);
            if is_done || left <= 0.0 || self.watcher.wants_to_stop() {
                break;
            }
            let rates = rates(&entries, &weights);
            let branches: f64 =
                rates.iter().zip(&entries).map(|(&rate, it)| f64::from(rate) * it.offers).sum();
            let games = left / f64::from(ROUNDS - round) / (1.0 + branch * branches);
            let games = self.at_most(games, MOST_GAMES / u64::from(ROUNDS));
            let more = self.play(Task::Branches { rates }, &items, games);
            let work = self.work_of(&more);
            branch = ((work / more.games.max(1) as f64 - 1.0) / branches.max(0.1)).clamp(0.2, 3.0);
            left -= work;
            sums.merge(more);
        }
        let mut strengths = Vec::from_iter(self.strengths(&entries, &sums).into_iter().flatten());
        strengths.sort_by(|a, b| b.effect.total_cmp(&a.effect));
        let tolerance = LEAST_FLAW * self.deviation;
        Measure {
            strengths,
            by_score: self.by_score(),
            tolerance,
            has_rivals: self.has_rivals,
            players,
            entries,
            sums,
        }
    }

    /// Games go to the cards that may yet turn out to be flaws.
    fn urgency(&self, entry: &Entry, row: &Option<Strength>, scope: Scope, round: u32) -> f64 {
        let standing = row.as_ref().and_then(|it| it.standing);
        match (scope, standing) {
            _ if row.as_ref().is_some_and(|it| it.error < PRECISE * self.deviation) => 0.0,
            (Scope::Around(cards), _) if cards.contains(&entry.name) => 1.0,
            (Scope::Around(cards), _) => {
                (cards.len() as f64 / self.setting.parts.kinds.len() as f64).min(1.0)
            }
            _ if !entry.is_judged() => UNJUDGED,
            (_, None) if round < 2 || row.is_none() => 1.0,
            (_, None) => UNJUDGED,
            (_, Some(Standing { excess, tolerance, .. })) => {
                let above = (excess.value.abs() - tolerance) / excess.error;
                let likelihood = 1.0 / (1.0 + (-1.7 * above).exp());
                let is_sure = above > deviate_among(self.setting.parts.kinds.len());
                if is_sure { UNJUDGED } else { SETTLED + likelihood }
            }
        }
    }

    /// By entry.
    fn strengths(&self, entries: &[Entry], sums: &Sums) -> Vec<Option<Strength>> {
        let row = |(item, entry): (usize, &Entry)| {
            let mean = |stage| {
                Some(sums.of(Key::Effect(item, stage))).filter(|it| it.games >= FEWEST_GAMES)
            };
            let effect = mean(Stage::Any)?.estimate(self.deviation)?;
            let taken = sums.of(Key::Taken(item)).estimate(0.5);
            Some(Strength {
                name: entry.name.clone(),
                title: entry.title.clone(),
                card: entry.is_card,
                line: entry.line,
                how: match entry.item.source {
                    Source::Bought(_) => "bought",
                    Source::Drafted(_) => "drafted",
                    Source::Chosen(_) => "chosen",
                    Source::Dealt(_) => "dealt",
                },
                price: entry.price,
                effect: effect.value,
                interval: effect.interval(),
                games: mean(Stage::Any)?.games,
                taken: taken.map(|it| it.value),
                early: mean(Stage::Early).and_then(|it| it.value()),
                late: mean(Stage::Late).and_then(|it| it.value()),
                when_taken: mean(Stage::Wanted).and_then(|it| it.value()),
                expected: None,
                verdict: None,
                error: effect.error,
                taken_error: taken.map_or(0.0, |it| it.error),

                standing: None,
                choices: entry.item.choices.clone(),
            })
        };
        let mut rows = Vec::from_iter(entries.iter().enumerate().map(row));
        let (mut groups, mut tested) = (BTreeMap::<Source, Vec<_>>::new(), 0);
        for (item, row) in rows.iter_mut().enumerate().filter(|it| entries[it.0].is_judged()) {
            tested += usize::from(row.is_some());
            groups
                .entry(entries[item].item.source)
                .or_default()
                .extend(row.as_mut().map(|row| (item, row)));
        }
        for group in groups.into_values() {
            let peers = Vec::from_iter(group.iter().map(|&(item, ref row)| {
                Peer {
                    effect: Estimate { value: row.effect, error: row.error },
                    when_taken: sums.of(Key::Effect(item, Stage::Wanted)).estimate(self.deviation),
                    on_margin: sums
                        .of(Key::MarginEffect(item))
                        .value()
                        .filter(|_| self.margin_deviation > 0.0)
                        .map(|it| it * self.deviation / self.margin_deviation),
                    price: row.price,
                    taken: row.taken,
                    preferred: group
                        .iter()
                        .map(|other| sums.of(Key::Preferred(item, other.0)).total())
                        .collect(),
                    is_the_prize: entries[item].is_the_prize,
                }
            }));
            let standings = standings(&peers, self.deviation, tested).unwrap_or_default();
            for ((item, row), it) in group.into_iter().zip(standings) {
                (row.expected, row.verdict, row.standing) =
                    ((!entries[item].is_the_prize).then_some(it.expected), it.verdict, Some(it));
            }
        }
        rows
    }
}

/// By entry: the part of its offers at which to branch. What is dealt needs whole games instead, so
/// its weight makes the branches fewer.
fn rates(entries: &[Entry], weights: &[f64]) -> Vec<f32> {
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let rate = |(entry, weight): (&Entry, &f64)| match entry.item.source {
        Source::Dealt(_) => 0.0,
        _ => ((BRANCHES[0] * weight / total).min(BRANCHES[1]) / entry.offers).min(1.0) as f32,
    };
    entries.iter().zip(weights).map(rate).collect()
}
