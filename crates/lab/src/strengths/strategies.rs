//! Sets plans against each other. A plan is the bot with a liking for some cards or choices.

use serde::Serialize;

use super::bench::Bench;
use super::catalogue::Entry;
use super::measure::Measure;
use super::pairs::Pair;
use crate::experiment::{Estimate, Key, Sums, Task};
use crate::{SECOND, deviate_among};

const MEETINGS: (u64, u64) = (5 * SECOND, 1_000);
const MOST_PLANS: usize = 5;
/// The least edge that counts, as a part of how much endings differ: 55% against 45%.
const LEAST_EDGE: f64 = 0.2;
/// With more cards than this, a plan goes for the cheap ones or the dear ones.
const FEW_CARDS: usize = 12;
const HABITS: usize = 4;

#[derive(Clone, Debug, Serialize)]
pub struct Strategy {
    pub name: String,
    /// The names of what it favours. The bot's own has none.
    pub favours: Vec<String>,
    /// What it favours, and then the cards and the choices that it takes most.
    pub takes: Vec<Habit>,
    /// By strategy: how much better it fares than that one at one table.
    pub edges: Vec<f64>,
    /// Those that it surely does so against.
    pub beats: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Habit {
    pub name: String,
    pub title: String,
    /// In a game.
    pub times: f64,
    /// How far into the game on average, from 0 to 1.
    pub when: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Strategies {
    /// Of each meeting.
    pub games: u64,
    /// The first is the bot's own.
    pub all: Vec<Strategy>,
    /// One that beats every other plan, and that the bot's own does not beat.
    pub dominant: Option<usize>,
    /// Each beats the next, and the last the first.
    pub cycle: Vec<usize>,
}

impl Bench<'_> {
    pub fn strategies(&mut self, measure: &Measure, pairs: &[Pair]) -> Option<Strategies> {
        // A choice that most players never get to make is no plan.
        let is_option = |it: &&Entry| match it.is_card {
            true => it.is_kind && it.item.source.is_acquired(),
            false => it.offers >= 0.9 * measure.players as f64,
        };
        let options = Vec::from_iter(measure.entries.iter().filter(is_option));
        let (names, plans): (Vec<_>, Vec<_>) = plans(&options, pairs).into_iter().unzip();
        (self.has_rivals && plans.len() > 3).then_some(())?;
        let (items, meetings) = (
            Vec::from_iter(options.iter().map(|it| it.item.clone())),
            plans.len() * (plans.len() - 1) / 2,
        );
        let games = self.at_most(self.games_for(MEETINGS.0) / meetings as f64, MEETINGS.1);
        let sums = self.play(Task::Meetings(plans.clone()), &items, games);
        let edge = |own: usize, other: usize| {
            let edge = sums.of(Key::Edge(own.min(other), own.max(other))).estimate(self.deviation);
            let Estimate { value, error } = edge.unwrap_or_default();
            Estimate { value: if own <= other { value } else { -value }, error }
        };
        let is_sure = |it: Estimate| {
            it.value > (LEAST_EDGE * self.deviation).max(deviate_among(meetings) * it.error)
        };
        let strategy = |(own, name): (usize, String)| Strategy {
            name,
            favours: plans[own].iter().map(|&it: &usize| options[it].name.clone()).collect(),
            takes: habits(&options, &sums, (own, &plans[own])),
            edges: (0..plans.len()).map(|other| edge(own, other).value).collect(),
            beats: (0..plans.len()).filter(|&other| is_sure(edge(own, other))).collect(),
        };
        let all = Vec::from_iter(names.into_iter().enumerate().map(strategy));
        let (beats, others) = (|a: usize, b: usize| all[a].beats.contains(&b), || 1..all.len());
        let dominant =
            others().find(|&own| !beats(0, own) && others().all(|it| it == own || beats(own, it)));
        let triples =
            others().flat_map(|a| others().flat_map(move |b| others().map(move |c| [a, b, c])));
        let cycle =
            triples.into_iter().find(|&[a, b, c]| beats(a, b) && beats(b, c) && beats(c, a));
        let cycle = cycle.map(Vec::from).unwrap_or_default();
        (sums.games > 0).then_some(Strategies { games: sums.games, dominant, cycle, all })
    }
}

/// Each with its name and the options that it favours.
fn plans(options: &[&Entry], pairs: &[Pair]) -> Vec<(String, Vec<usize>)> {
    let mut plans = vec![("The bot's own".to_owned(), Vec::new())];
    for pair in pairs.iter().take(1) {
        let both = (0..options.len())
            .filter(|&it| options[it].is_card && pair.names.contains(&options[it].name));
        plans.push((pair.titles.join(" with "), both.collect()));
    }
    let mut priced = Vec::from_iter((0..options.len()).filter(|&it| options[it].price.is_some()));
    let mut singles = Vec::from_iter(0..options.len());
    if priced.len() > FEW_CARDS {
        singles.retain(|it| !priced.contains(it));
        priced.sort_by_key(|&it| options[it].price.map(|price| price as i64));
        let thirds = priced.chunks(priced.len().div_ceil(3)).map(Vec::from);
        plans.extend(
            ["Cheap cards", "Middling cards", "Dear cards"]
                .map(String::from)
                .into_iter()
                .zip(thirds),
        );
    }
    // Cards come first, and of those the ones that the bot has a use for.
    singles.sort_by(|&a, &b| {
        let [a, b] = [options[a], options[b]];
        b.is_card.cmp(&a.is_card).then(b.takes.total_cmp(&a.takes))
    });
    plans.extend(singles.into_iter().map(|it| (options[it].title.clone(), vec![it])));
    plans.truncate(1 + MOST_PLANS);
    plans
}

fn habits(options: &[&Entry], sums: &Sums, (strategy, favoured): (usize, &[usize])) -> Vec<Habit> {
    let times = |item| sums.of(Key::Takes(strategy, item)).value().unwrap_or(0.0);
    let mut items = Vec::from_iter((0..options.len()).filter(|&it| times(it) >= 0.1));
    items.sort_by(|&a, &b| times(b).total_cmp(&times(a)));
    items.sort_by_key(|it| (!favoured.contains(it), !options[*it].is_card));
    let habit = |item: usize| Habit {
        name: options[item].name.clone(),
        title: options[item].title.clone(),
        times: times(item),
        when: sums.of(Key::When(strategy, item)).value().unwrap_or(0.5),
    };
    items.into_iter().take(HABITS).map(habit).collect()
}

impl Strategy {
    /// `Gold 4.1 times, in the middle; Smithy 1.2 times, early`
    pub fn in_words(&self) -> String {
        let habits = self.takes.iter().map(|it| {
            let when = match it.when {
                ..0.38 => "early",
                0.62.. => "late",
                _ => "throughout",
            };
            format!("{} {:.1} times, {when}", it.title, it.times)
        });
        Vec::from_iter(habits).join("; ")
    }
}
