//! Searches for the numbers with which a game meets a designer's goals.

mod dials;
mod goals;
mod outcome;
mod search;
mod surrogate;

use std::sync::Arc;

use ruleplay_catalog::numbers::Numbers;
use ruleplay_catalog::{Input, Messages, with_game};
use ruleplay_core::{Diagnostic, Profile, game_seed};
use ruleplay_lab::SECOND;
use ruleplay_lab::strengths::{Measure, Scope, Strength};
use ruleplay_learn::Skill;

use crate::workshop::interrupted;
use crate::{Version, Workshop};
use dials::Dial;
pub use dials::{MAX_DIALS, Tune};
pub use goals::Bound;
use goals::{Figure, Goal};
pub use outcome::{Balance, Change, Showing};
use search::{Search, Setting};

/// What it costs to measure the rules before and after, and to measure a trial.
const WHOLE: u64 = 18 * SECOND;
const TRIAL: u64 = 4 * SECOND;
/// The most trials: so many, and so many for each dial.
const TRIALS: [usize; 2] = [6, 5];
const LAST_TRIALS: usize = 3;
/// Where there are more cards, a trial cannot measure them all well.
const FEW_CARDS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Brief {
    /// Without any, the numbers of what is wrong are taken.
    pub tunes: Vec<Tune>,
    pub bounds: Vec<Bound>,
    pub ignores_seats: bool,
    pub ignores_cards: bool,
    pub seed: u64,
}

/// A setting that has been played.
struct Trial {
    skill: Option<Arc<Skill>>,
    measure: Measure,
}

impl Workshop<'_> {
    pub fn balance(&mut self, version: &Version, brief: &Brief) -> Result<Balance, Messages> {
        let (numbers, seed) = (version.record.origin().0.numbers(), brief.seed);
        let mut dials = make_dials(&brief.tunes, version, &numbers)?;
        let scope = if brief.ignores_cards { Scope::Results } else { Scope::Cards };
        // A goal that cannot be read is refused before the time is spent on training.
        let glance = self.measure(version.subject(), (None, seed), (Scope::Results, SECOND / 100));
        brief.bounds.iter().try_for_each(|it| Goal::bounded(it, &glance).map(drop))?;
        let skill = self.learn(&version.record)?;
        self.watcher.stage("measuring the rules as they are");
        let measure = self.measure(version.subject(), (skill.as_deref(), seed), (scope, WHOLE));
        if self.watcher.wants_to_stop() {
            return Err(interrupted().into());
        } else if dials.is_empty() {
            dials = make_dials(&pick(version, &numbers, &measure, brief), version, &numbers)?;
        }
        let goals = goals(&measure, &dials, brief)?;
        let is_settled = |it: &Goal| {
            it.is_met(&measure)
                && (brief.tunes.is_empty() || it.miss(it.read(&measure).value) == 0.0)
        };
        let is_idle = dials.is_empty() || goals.iter().all(is_settled);
        let mut search = Search::new(&dials, &goals, seed);
        search.add(
            dials.iter().map(|it| it.current).collect(),
            goals.iter().map(|it| it.read(&measure)),
        );
        let mut trials = vec![Trial { skill, measure }];
        if !is_idle {
            self.run_trials(version, (&dials, &goals), &mut search, &mut trials, seed)?;
        }

        let best = search.best();
        let changes =
            Vec::from_iter(dials.iter().zip(&best).filter_map(|(dial, &to)| Change::of(dial, to)));
        let mut confirmation = None;
        if !changes.is_empty() && !self.watcher.wants_to_stop() {
            let (new, fresh) = (version.with(&named(&dials, &best))?, game_seed(!seed, 0));
            let skill = self.learn_afresh(&new.record, fresh)?;
            self.watcher.stage("confirming the best setting");
            let measure = self.measure(new.subject(), (skill.as_deref(), fresh), (scope, WHOLE));
            confirmation = Some(measure).filter(|_| !self.watcher.wants_to_stop());
        }
        let last = search.tried.iter().rposition(|it| *it == best).filter(|_| !changes.is_empty());
        let (before, after) = (
            &trials[0].measure,
            confirmation.as_ref().unwrap_or(&trials[last.unwrap_or(0)].measure),
        );
        let is_new =
            |it: &&Strength| goals.iter().all(|goal| goal.figure != Figure::Card(it.name.clone()));
        let others = Vec::from_iter(
            flawed(after).filter(is_new).map(|it| Goal::card(&it.name, after, false)),
        );
        let shown = goals
            .iter()
            .chain(&others)
            .filter_map(|it| Showing::of(it, [before, after], is_tuned(&dials, it)));
        let goals = Vec::from_iter(shown);
        let mut balance = Balance {
            seed,
            settings: named(&dials, &best)
                .into_iter()
                .map(|(name, value)| (name, value.into()))
                .collect(),
            changes,
            met: goals.iter().all(|it| it.met),
            goals,
            trials: trials.len() - 1,
            confirmed: confirmation.is_some(),
            interrupted: self.watcher.wants_to_stop(),
            diff: String::new(),
        };
        if let Input::Text(_, source) = version.record.origin().0 {
            balance.locate_in(source);
        }
        Ok(balance)
    }

    /// Each trial's bot goes on from that of the nearest earlier one.
    fn run_trials(
        &mut self,
        version: &Version,
        (dials, goals): (&[Dial], &[Goal]),
        search: &mut Search,
        trials: &mut Vec<Trial>,
        seed: u64,
    ) -> Result<(), Diagnostic> {
        let cards = Vec::from_iter(goals.iter().filter_map(|it| match &it.figure {
            Figure::Card(name) => Some(name.clone()),
            _ => None,
        }));
        let scope = if cards.is_empty() { Scope::Results } else { Scope::Around(&cards) };
        let most = TRIALS[0] + TRIALS[1] * dials.len();
        // Settings with which the rules are refused cost little, but are not endless.
        for attempt in 1..=4 * most as u64 {
            let is_late = trials.len() + LAST_TRIALS > most;
            let Some(setting) = (trials.len() <= most).then(|| search.next(is_late)).flatten()
            else {
                break;
            };
            let Ok(candidate) = version.with(&named(dials, &setting)) else {
                search.refuse(setting);
                continue;
            };
            let words =
                named(dials, &setting).into_iter().map(|(name, value)| format!("{name}={value}"));
            self.watcher.stage(&format!(
                "trial {} of up to {most}, {}",
                trials.len(),
                Vec::from_iter(words).join(" ")
            ));
            let known =
                search.tried.iter().zip(&*trials).rev().filter_map(|(at, it)| {
                    Some((search.distance(at, &setting), it.skill.as_ref()?))
                });
            let seed = game_seed(seed, attempt);
            let skill = match known.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, nearest)) => self.adapt(&candidate.record, (nearest, seed), true)?,
                None => None,
            };
            let measure =
                self.measure(candidate.subject(), (skill.as_deref(), seed), (scope, TRIAL));
            if self.watcher.wants_to_stop() {
                break;
            }
            search.add(setting, goals.iter().map(|it| it.read(&measure)));
            trials.push(Trial { skill, measure });
        }
        Ok(())
    }
}

fn make_dials(
    tunes: &[Tune],
    version: &Version,
    numbers: &Numbers,
) -> Result<Vec<Dial>, Diagnostic> {
    let dials: Vec<_> =
        tunes.iter().map(|it| Dial::new(it, version, numbers)).collect::<Result<_, _>>()?;
    let twice = dials
        .iter()
        .enumerate()
        .find(|(at, dial)| dials[..*at].iter().any(|it| it.name == dial.name));
    match twice {
        Some((_, dial)) => {
            Err(Diagnostic::error(None, format!("`{}` is to be tuned twice", dial.name)))
        }
        None if dials.len() > MAX_DIALS => Err(Diagnostic::error(
            None,
            format!("at most {MAX_DIALS} numbers can be tuned at once"),
        )),
        None => Ok(dials),
    }
}

fn named(dials: &[Dial], setting: &Setting) -> Vec<(String, i32)> {
    dials.iter().map(|it| it.name.clone()).zip(setting.iter().copied()).collect()
}

fn flawed(measure: &Measure) -> impl Iterator<Item = &Strength> {
    measure.strengths.iter().filter(|it| it.verdict.is_some())
}

fn is_tuned(dials: &[Dial], goal: &Goal) -> bool {
    matches!(&goal.figure, Figure::Card(name) if dials.iter().any(|it| it.card() == Some(name)))
}

fn pick(version: &Version, numbers: &Numbers, measure: &Measure, brief: &Brief) -> Vec<Tune> {
    let mut cards = Vec::from_iter(flawed(measure));
    let excess = |it: &Strength| it.standing.map_or(0.0, |it| it.excess.value.abs());
    cards.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    let cards = Vec::from_iter(cards.iter().map(|it| &*it.name));
    let prices = with_game!(&version.opened.game, game => game.parts().prices);
    let has_uneven_seats = measure.has_rivals
        && !brief.ignores_seats
        && Goal::seats(measure).any(|it| !it.is_met(measure));
    dials::picked(numbers, (&cards, &prices), has_uneven_seats)
}

fn goals(before: &Measure, dials: &[Dial], brief: &Brief) -> Result<Vec<Goal>, Diagnostic> {
    let mut goals: Vec<_> =
        brief.bounds.iter().map(|it| Goal::bounded(it, before)).collect::<Result<_, _>>()?;
    // A team may always have the same seats.
    let has_sides = goals.iter().any(|it| matches!(it.figure, Figure::Side(_)));
    if before.has_rivals && !brief.ignores_seats && !has_sides {
        goals.extend(Goal::seats(before));
    }
    let is_sound =
        |it: &Strength| it.standing.is_some_and(|it| it.excess.value.abs() < it.tolerance);
    let has_few = before.strengths.len() <= FEW_CARDS;
    let watched =
        before.strengths.iter().filter(|it| it.verdict.is_some() || (has_few && is_sound(it)));
    // Of a game in which no card can be measured, the numbers of cards are numbers like any others.
    let tuned = dials.iter().filter_map(Dial::card).filter(|_| !before.strengths.is_empty());
    for card in tuned.chain(watched.map(|it| &*it.name)) {
        if goals.iter().all(|it| it.figure != Figure::Card(card.to_owned())) {
            goals.push(Goal::card(card, before, dials.iter().any(|it| it.card() == Some(card))));
        }
    }
    goals.push(Goal::soundness(before));
    Ok(goals)
}
