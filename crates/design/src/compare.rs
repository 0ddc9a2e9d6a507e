//! What an edit changed, and what is only noise.
//!
//! Two bots that learned the same rules do not play quite alike. So each version is played by
//! several, and a change must stand out from how those differ too.

use std::sync::Arc;

use ruleplay_catalog::with_game;
use ruleplay_core::{Diagnostic, Game, game_seed};
use ruleplay_lab::experiment::Estimate;
use ruleplay_lab::strengths::{Measure, Scope};
use ruleplay_lab::{SECOND, deviate_among};
use ruleplay_learn::Skill;
use serde::Serialize;

use crate::workshop::interrupted;
use crate::{Unit, Version, Workshop};

const BOTS: u64 = 3;
/// Of one bot's games.
const COST: u64 = 7 * SECOND;
/// The least changes that count: of a share of games, of how often a card is taken, and as a part of a count.
const LEAST_SHARE: f64 = 0.015;
const LEAST_TAKEN: f64 = 0.1;
const LEAST_PART: f64 = 0.02;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub seed: u64,
    /// Of each version, without their branches.
    pub games: [u64; 2],
    pub figures: Vec<Difference>,
    /// The cards and choices that were met in only the new version, and in only the old.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub interrupted: bool,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    /// `wins`, `score`, `side`, `draws`, `unfinished`, `turns`, `decisions`, `effect` or `taken`
    pub kind: &'static str,
    /// Of the seat (from 0), side, card or choice.
    pub name: Option<String>,
    pub title: String,
    pub unit: Unit,
    pub old: f64,
    pub new: f64,
    /// Of the new less the old.
    pub interval: (f64, f64),
    pub changed: bool,
}

struct Figure {
    kind: &'static str,
    name: Option<String>,
    title: String,
    unit: Unit,
    estimate: Estimate,
    least_change: f64,
}

fn figures(measure: &Measure) -> Vec<Figure> {
    let mut all = Vec::new();
    let mut add = |kind, name: Option<String>, title: String, unit, estimate: Estimate| {
        let least_change = match unit {
            Unit::Share if kind == "taken" => LEAST_TAKEN,
            Unit::Share => LEAST_SHARE,
            Unit::Count => LEAST_PART * estimate.value.abs(),
            Unit::Wins | Unit::Score => measure.tolerance / 2.0,
        };
        all.push(Figure { kind, name, title, unit, estimate, least_change });
    };
    if measure.has_rivals {
        for (seat, wins) in measure.results().into_iter().enumerate() {
            add(
                "wins",
                Some(seat.to_string()),
                format!("Seat {} wins", seat + 1),
                Unit::Share,
                wins,
            );
        }
        add("draws", None, "Draws".into(), Unit::Share, measure.draws());
    } else {
        add("wins", None, "Games won".into(), Unit::Share, measure.won());
    }
    for (name, wins) in measure.sides() {
        add("side", Some(name.clone()), format!("{name} wins"), Unit::Share, wins);
    }
    add("unfinished", None, "Stuck, capped or faulty".into(), Unit::Share, measure.broken());
    add("turns", None, "Turns a player".into(), Unit::Count, measure.turns());
    add("decisions", None, "Decisions".into(), Unit::Count, measure.decisions());
    for (seat, score) in measure.scores().into_iter().enumerate() {
        let title = format!("Seat {}'s score", seat + 1);
        score
            .into_iter()
            .for_each(|it| add("score", Some(seat.to_string()), title.clone(), Unit::Count, it));
    }
    for it in &measure.strengths {
        let (name, effect) =
            (Some(it.name.clone()), Estimate { value: it.effect, error: it.error });
        add(
            "effect",
            name.clone(),
            format!("{}: effect", it.title),
            Unit::of_effects(measure),
            effect,
        );
        if let Some(value) = it.taken {
            add(
                "taken",
                name,
                format!("{}: taken", it.title),
                Unit::Share,
                Estimate { value, error: it.taken_error },
            );
        }
    }
    all
}

/// The mean of a figure over a version's bots, if all have it. Its error is that of the games or that
/// between the bots, whichever is greater.
fn pooled(bots: &[Vec<Figure>], wanted: &Figure) -> Option<Estimate> {
    let is_it =
        |it: &&Figure| (it.kind, &it.name, it.unit) == (wanted.kind, &wanted.name, wanted.unit);
    let each: Vec<_> =
        bots.iter().map(|all| Some(all.iter().find(is_it)?.estimate)).collect::<Option<_>>()?;
    let count = each.len() as f64;
    let value = each.iter().map(|it| it.value).sum::<f64>() / count;
    let within = each.iter().map(|it| it.error * it.error).sum::<f64>() / count;
    let between =
        each.iter().map(|it| (it.value - value).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    Some(Estimate { value, error: (within.max(between) / count).sqrt() })
}

impl Workshop<'_> {
    pub fn compare(
        &mut self,
        [old, new]: [&Version; 2],
        seed: u64,
    ) -> Result<Comparison, Diagnostic> {
        let players = |it: &Version| with_game!(&it.opened.game, game => game.facts().players);
        // From one start, the bots of both versions have the same blind spots.
        let mut ancestors = [(); 2].map(|()| None);
        ancestors[0] = self.learn(&old.record)?;
        ancestors[1] = ancestors[0].clone().filter(|_| players(old) == players(new));
        let (mut measures, mut is_own) = ([Vec::new(), Vec::new()], [true, false]);
        for bot in 0..BOTS {
            let (seed, mut pair) = (game_seed(seed, bot), Vec::new());
            for (at, version) in [old, new].into_iter().enumerate() {
                let stage = format!("the {} rules, bot {} of {BOTS}", ["old", "new"][at], bot + 1);
                self.watcher.stage(&stage);
                let mut skill =
                    self.descendant(version, &ancestors[at], seed, is_own[at] || bot > 0)?;
                if skill.is_none() && !std::mem::replace(&mut is_own[at], true) {
                    ancestors[at] = self.learn(&version.record)?;
                    self.watcher.stage(&stage);
                    skill = self.descendant(version, &ancestors[at], seed, true)?;
                }
                pair.push(self.measure(
                    version.subject(),
                    (skill.as_deref(), seed),
                    (Scope::Everything, COST),
                ));
            }
            if self.watcher.wants_to_stop() {
                break;
            }
            measures.iter_mut().zip(pair).for_each(|(all, it)| all.push(it));
        }
        if measures[0].is_empty() {
            return Err(interrupted());
        }
        Ok(Comparison::of(&measures, seed, self.watcher.wants_to_stop()))
    }

    fn descendant(
        &mut self,
        version: &Version,
        ancestor: &Option<Arc<Skill>>,
        seed: u64,
        insists: bool,
    ) -> Result<Option<Arc<Skill>>, Diagnostic> {
        ancestor.as_ref().map_or(Ok(None), |it| self.adapt(&version.record, (it, seed), insists))
    }
}

impl Comparison {
    fn of(measures: &[Vec<Measure>; 2], seed: u64, interrupted: bool) -> Comparison {
        let [old, new] = measures.each_ref().map(|all| Vec::from_iter(all.iter().map(figures)));
        let deviate = deviate_among(old[0].len());
        let difference = |figure: &Figure| {
            let (before, after) = (pooled(&old, figure)?, pooled(&new, figure)?);
            let change = Estimate {
                value: after.value - before.value,
                error: before.error.hypot(after.error),
            };
            Some(Difference {
                kind: figure.kind,
                name: figure.name.clone(),
                title: figure.title.clone(),
                unit: figure.unit,
                old: before.value,
                new: after.value,
                interval: change.interval(),
                changed: change.value.abs() > (deviate * change.error).max(figure.least_change),
            })
        };
        let only_in = |own: &[Measure], other: &[Measure]| {
            let has =
                |measure: &Measure, name: &str| measure.strengths.iter().any(|it| it.name == name);
            let names = own[0].strengths.iter().map(|it| it.name.clone());
            names
                .filter(|name| {
                    own.iter().all(|it| has(it, name)) && !other.iter().any(|it| has(it, name))
                })
                .collect()
        };
        Comparison {
            seed,
            games: measures.each_ref().map(|all| all.iter().map(Measure::games).sum()),
            figures: old[0].iter().filter_map(difference).collect(),
            added: only_in(&measures[1], &measures[0]),
            removed: only_in(&measures[0], &measures[1]),
            interrupted,
        }
    }
}
