//! The sections on cards and named choices, alone and together.

use super::blocks::{Bar, Block, HtmlTable, Row};
use crate::report::studies::Studies;
use crate::strengths::{Strength, Verdict};
use crate::words::{counted, effect_in_words, number, rounded_percent, signed_points};

/// More would make the page slow to open. The JSON has them all.
const MOST_ROWS: usize = 500;

const WAYS: [(&str, &str, &str); 4] = [
    (
        "bought",
        "Cards that are bought or taken",
        "The same position was played on with the card and without it, on the same luck.",
    ),
    (
        "drafted",
        "Cards that are drafted",
        "The same position was played on with the card and with another, on the same luck.",
    ),
    (
        "dealt",
        "Cards that are dealt",
        "The shuffle decides who gets the card, so the games with it and with another compare fairly.",
    ),
    (
        "chosen",
        "Other choices",
        "The same position was played on with the choice and with the best other one, on the same luck.",
    ),
];

type Cell<'a> = &'a dyn Fn(&Strength) -> Option<String>;

/// The greatest effect, with a little room.
pub(super) fn reach<'a>(rows: impl Iterator<Item = &'a Strength>) -> f64 {
    1.15 * rows.map(|it| it.effect.abs()).fold(0.05, f64::max)
}

pub(super) fn strengths(studies: &Studies) -> Vec<Block> {
    let (by_score, mut blocks) = (studies.by_score(), Vec::new());
    for (way, heading, method) in WAYS {
        let all = Vec::from_iter(studies.strengths.iter().filter(|it| it.how == way));
        if all.is_empty() {
            continue;
        }
        let points = |it: Option<f64>| it.map(|it| signed_points(it, by_score));
        let columns: [(&str, Cell); 6] = [
            ("Price", &|it| it.price.map(|it| ((10.0 * it).round() / 10.0).to_string())),
            ("Taken", &|it| it.taken.map(|it| rounded_percent(it, 0))),
            ("If so", &|it| points(it.when_taken)),
            ("Early", &|it| points(it.early)),
            ("Late", &|it| points(it.late)),
            ("Usual", &|it| points(it.expected)),
        ];
        let columns = Vec::from_iter(
            columns.into_iter().filter(|column| all.iter().any(|it| column.1(it).is_some())),
        );
        let reach = reach(all.iter().copied());
        let rows = all.iter().take(MOST_ROWS).map(|&it| {
            let title = match it.verdict {
                Some(Verdict::TooStrong) => format!("{} (too strong)", it.title),
                Some(Verdict::TooWeak) => format!("{} (too weak)", it.title),
                None => it.title.clone(),
            };
            let cells = [title]
                .into_iter()
                .chain(columns.iter().map(|column| column.1(it).unwrap_or_default()));
            Row { cells: cells.collect(), bar: Some(Bar::of_effect(it, reach, by_score)) }
        });
        let head =
            Vec::from_iter([""].into_iter().chain(columns.iter().map(|it| it.0)).chain(["Effect"]));
        blocks.extend([
            Block::Heading(heading.to_owned()),
            Block::Text(method.to_owned()),
            HtmlTable::block(&head, rows),
        ]);
        let left_out = all.len().saturating_sub(MOST_ROWS) as u64;
        blocks.extend(
            (left_out > 0).then(|| Block::Text(format!("--json has {} more.", number(left_out)))),
        );
    }
    let key = format!(
        "An effect is what a card or choice causes among {} players, in {}, beside what could have been had instead. It is the mean over all the times that it was on offer, good and bad. Taken is how often the bot took it, and If so the effect then; Early and Late are the effect in each half of a game; Usual is that of the other cards, at its price.",
        studies.effects_among,
        studies.unit()
    );
    (!blocks.is_empty()).then_some(Block::Text(key)).into_iter().chain(blocks).collect()
}

pub(super) fn strategies(studies: &Studies) -> Vec<Block> {
    let (by_score, mut blocks) = (studies.by_score(), Vec::new());
    if !studies.pairs.is_empty() {
        let rows = studies.pairs.iter().map(|pair| {
            let gains =
                [pair.alone[0], pair.alone[1], pair.together].map(|it| signed_points(it, by_score));
            let synergy = effect_in_words(pair.synergy, pair.interval, by_score);
            let cells = [pair.titles.join(" and ")].into_iter().chain(gains).chain([synergy]);
            Row { cells: cells.collect(), bar: None }
        });
        blocks.extend([
            Block::Heading("Pairs that are stronger together".to_owned()),
            Block::Text(format!(
                "Each deal was played with both cards, either and neither. In {}.",
                studies.unit()
            )),
            HtmlTable::block(&["", "First alone", "Second alone", "Both", "Beyond the sum"], rows),
        ]);
    }
    if let Some(strategies) = &studies.strategies {
        let numbers = Vec::from_iter((1..=strategies.all.len()).map(|it| format!("v {it}")));
        let head = Vec::from_iter([""].into_iter().chain(numbers.iter().map(String::as_str)));
        let rows = strategies.all.iter().enumerate().map(|(own, plan)| {
            let edges = plan.edges.iter().enumerate().map(|(other, &edge)| {
                match plan.beats.contains(&other) {
                    _ if other == own => String::new(),
                    true => format!("★ {}", signed_points(edge, by_score)),
                    false => signed_points(edge, by_score),
                }
            });
            let name = format!("{}. {}. It takes {}.", own + 1, plan.name, plan.in_words());
            Row { cells: [name].into_iter().chain(edges).collect(), bar: None }
        });
        let method = format!(
            "A plan is the bot with a liking for something. Each met each other in {}. A figure is how much better the row's plan fared than the column's, in {}; a star marks a clear win.",
            counted(strategies.games, "game"),
            studies.unit()
        );
        blocks.extend([
            Block::Heading("Plans against each other".to_owned()),
            Block::Text(method),
            HtmlTable::block(&head, rows),
        ]);
    }
    blocks
}
