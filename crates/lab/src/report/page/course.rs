//! The section on scores and resources.

use super::blocks::{Bar, Block, Curves, HtmlTable, Row};
use crate::report::course::Course;
use crate::report::studies::Studies;
use crate::words::counted;

const MOST_CHARTS: usize = 18;

pub(super) fn blocks(studies: &Studies) -> Vec<Block> {
    let Some(first) = studies.resources.first() else { return Vec::new() };
    let method = format!(
        "What a player has on average, from the start of a game to its end, in {} of {}. The blue line is the winners', and the grey one the others'.",
        counted(first.games, "game"),
        studies.subject.play()
    );
    let charts = studies.resources.iter().take(MOST_CHARTS).map(curves).collect();
    let mut blocks = vec![Block::Text(method), Block::Curves(charts)];
    if let Some(most) = first.sources.first().map(|it| it.amount.abs()) {
        let rows = first.sources.iter().map(|it| Row {
            cells: vec![
                it.card.iter().fold(it.text.clone(), |text, card| format!("{card}: {text}")),
                it.line.map(|it| it.to_string()).unwrap_or_default(),
            ],
            bar: Some(Bar {
                tone: if it.amount < 0.0 { "bad" } else { "main" },
                ..Bar::plain(format!("{:+.2}", it.amount), it.amount.abs() / most)
            }),
        });
        let what =
            if first.is_score { "the points come" } else { &format!("{} comes", first.name) };
        blocks.push(Block::Heading(format!("Where {what} from")));
        blocks.push(HtmlTable::block(&["", "Line", "For a player in a game"], rows));
    }
    blocks
}

fn curves(course: &Course) -> Curves {
    let values = || course.winners.iter().chain(&course.others).copied();
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let both = [("plain", "others", &course.others), ("main", "winners", &course.winners)];
    let lines = both.into_iter().filter_map(|(tone, who, values)| {
        let points = values.iter().enumerate().map(|(at, value)| {
            let (x, y) =
                (at as f64 / (values.len() - 1) as f64, (high - value) / (high - low).max(1e-9));
            format!("{:.1},{:.1}", 100.0 * x, 100.0 * y)
        });
        let words = format!("{who}: from {:.1} to {:.1}", values.first()?, values.last()?);
        Some((tone, words, Vec::from_iter(points).join(" ")))
    });
    Curves {
        title: course.name.clone(),
        scale: [high, low].map(|it| format!("{it:.1}")),
        lines: lines.collect(),
    }
}
