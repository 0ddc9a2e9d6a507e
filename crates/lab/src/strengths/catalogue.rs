//! What there is to test: each card, family and choice, at the place where it matters most.

use std::collections::BTreeMap;

use ruleplay_core::Parts;

use crate::experiment::{Item, Key, Source, Sums};

/// The part of the own cards left at a decision that must be lost for it to be a draft.
const DRAFT: f64 = 0.75;
/// The part of a score that one card must bring to be the way to score.
const MAIN_INCOME: f64 = 0.8;
/// The dearest card may give this many times the points for its price that any other does.
const BULK_DISCOUNT: f64 = 1.75;

pub(super) struct Entry {
    pub item: Item,
    pub name: String,
    pub title: String,
    pub line: Option<u32>,
    pub is_card: bool,
    /// Whether it is a whole declaration. The members of a family are meant to differ.
    pub is_kind: bool,
    pub price: Option<f64>,
    /// In a game, to all seats.
    pub offers: f64,
    pub takes: f64,
    /// What it scores at once, or else says that it does.
    points: f64,
    /// Whether it is what players play towards: the only way to score, or the dearest one at a fair rate.
    pub is_the_prize: bool,
}

impl Entry {
    /// Whether it is held against the others from its source.
    pub fn is_judged(&self) -> bool {
        self.is_kind && !matches!(self.item.source, Source::Chosen(_))
    }
}

/// By choice: each place that it came from, with how often it was there and how often it was taken.
fn sources(census: &Sums) -> BTreeMap<usize, Vec<(Source, [f64; 2])>> {
    let mut lines = BTreeMap::<u32, [f64; 2]>::new();
    for (key, mean) in census.iter() {
        if let Key::Foreign(_, line) = key {
            let sums = lines.entry(*line).or_default();
            *sums = [sums[0] + mean.total(), sums[1] + mean.weight()];
        }
    }
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for (key, mean) in census.iter() {
        let (choice, source) = match *key {
            Key::Dealt(choice, deck) => (choice, Source::Dealt(deck)),
            Key::Offered(choice, line) => match lines.get(&line) {
                _ if census.of(Key::Foreign(choice, line)).games == 0 => {
                    (choice, Source::Chosen(line))
                }
                Some([foreign, all]) if 4.0 * foreign > *all => (choice, Source::Bought(line)),
                _ if census.of(Key::Gone(line)).value() > Some(DRAFT) => {
                    (choice, Source::Drafted(line))
                }
                _ => (choice, Source::Chosen(line)),
            },
            _ => continue,
        };
        sources.entry(choice).or_default().push((source, [mean.weight(), mean.total()]));
    }
    sources
}

pub(super) fn entries(parts: &Parts, census: &Sums, players: usize) -> Vec<Entry> {
    let (sources, mut traffic) = (sources(census), BTreeMap::<Source, f64>::new());
    sources
        .values()
        .flatten()
        .for_each(|(source, [_, takes])| *traffic.entry(*source).or_default() += takes);
    let entry = |choices: Vec<usize>| {
        let all = || choices.iter().filter_map(|it| sources.get(it)).flatten();
        // A card that can be bought is tested there, and one that is dealt and then played, as dealt.
        let rank = |it: &Source| (it.is_acquired(), it.line().is_none(), traffic[it] as u64);
        let source = all().map(|it| it.0).max_by_key(rank)?;
        let here = |at: usize| all().filter(|it| it.0 == source).map(|it| it.1[at]).sum::<f64>();
        let mean = |values: Vec<f64>| {
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let prices = choices.iter().filter_map(|&it| parts.choices[it].price).map(|it| it as f64);
        let points =
            choices.iter().filter_map(|&it| census.of(Key::Points(it, source.line()?)).value());
        let (first, price) = (&parts.choices[choices[0]], mean(prices.collect()));
        let printed = choices.iter().filter_map(|&it| parts.choices[it].points).map(|it| it as f64);
        Some(Entry {
            name: first.name.clone(),
            title: first.title.clone(),
            line: first.kind.map(|it| parts.kinds[it].line).or(source.line().filter(|&it| it > 0)),
            is_card: first.kind.is_some(),
            is_kind: false,
            price,
            offers: here(0) / census.games as f64,
            takes: here(1) / census.games as f64,
            points: mean(points.collect())
                .filter(|&it| it > 0.0)
                .or(mean(printed.collect()))
                .unwrap_or(0.0),
            is_the_prize: false,
            item: Item { choices: choices.clone(), source, has_price: price.is_some() },
        })
    };
    let mut families = BTreeMap::<Option<usize>, Vec<usize>>::new();
    parts
        .choices
        .iter()
        .enumerate()
        .for_each(|(at, it)| families.entry(it.kind).or_default().push(at));
    let mut entries = Vec::new();
    for (kind, members) in families {
        if let Some(kind) = kind.map(|it| &parts.kinds[it]) {
            let (name, title) = (kind.name.clone(), kind.title.clone());
            entries.extend(entry(members.clone()).map(|it| Entry {
                name,
                title,
                is_kind: true,
                ..it
            }));
        }
        if kind.is_none() || members.len() > 1 {
            entries.extend(members.into_iter().filter_map(|it| entry(vec![it])));
        }
    }
    let scores: f64 = (0..players).filter_map(|seat| census.of(Key::Score(seat)).value()).sum();
    for at in 0..entries.len() {
        entries[at].is_the_prize = is_the_prize(&entries[at], &entries, scores);
    }
    entries
}

/// `scores` are those of all seats together.
fn is_the_prize(card: &Entry, all: &[Entry], scores: f64) -> bool {
    let others = || all.iter().filter(|it| it.is_kind && it.name != card.name);
    let rate = |it: &Entry| it.points / it.price.unwrap_or(1.0).max(1.0);
    let is_dearest = others().all(|it| it.item.source != card.item.source || it.price < card.price);
    match others().map(rate).filter(|&it| it > 0.0).reduce(f64::max) {
        _ if !card.is_kind || card.points <= 0.0 || 2.0 * card.takes < card.offers => false,
        None => card.points * card.takes >= MAIN_INCOME * scores,
        Some(best) => is_dearest && rate(card) <= BULK_DISCOUNT * best,
    }
}
