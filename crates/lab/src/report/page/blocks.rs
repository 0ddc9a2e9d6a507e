//! What a page is made of. The template draws each, and escapes every text.

use crate::Share;
use crate::report::figures::Bin;
use crate::strengths::Strength;
use crate::words::{counted, effect_in_words, number};

pub(super) struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub(super) enum Block {
    Heading(String),
    Text(String),
    Bars(Vec<Bar>),
    Columns(Columns),
    Curves(Vec<Curves>),
    Stacks(Stacks),
    Table(HtmlTable),
    Board(Board),
    Chips(Vec<Chip>),
    Listing(Vec<Line>),
    /// What it repeats, and the command.
    Command(String, String),
}

/// Its measures are in percent of the full width.
pub(super) struct Bar {
    pub label: String,
    pub value: String,
    pub start: f64,
    pub length: f64,
    /// The start and the width of the interval.
    pub whisker: Option<(f64, f64)>,
    /// What it would be in an even game.
    pub mark: Option<f64>,
    /// A class of the style sheet.
    pub tone: &'static str,
}

impl Bar {
    pub fn of(label: impl Into<String>, share: Share) -> Bar {
        let (low, high) = share.interval();
        Bar {
            label: label.into(),
            value: share.in_words(),
            start: 0.0,
            length: 100.0 * share.fraction(),
            whisker: Some((100.0 * low, 100.0 * (high - low))),
            mark: None,
            tone: "main",
        }
    }

    pub fn plain(value: String, fraction: f64) -> Bar {
        let (label, length) = (String::new(), 100.0 * fraction);
        Bar { label, value, start: 0.0, length, whisker: None, mark: None, tone: "main" }
    }

    /// From the middle, where `reach` is at either edge.
    pub fn of_effect(it: &Strength, reach: f64, by_score: bool) -> Bar {
        let [from, to, low, high] =
            [it.effect.min(0.0), it.effect.max(0.0), it.interval.0, it.interval.1]
                .map(|it| (50.0 + 50.0 * it / reach).clamp(0.0, 100.0));
        Bar {
            label: String::new(),
            value: effect_in_words(it.effect, it.interval, by_score),
            start: from,
            length: to - from,
            whisker: Some((low, high - low)),
            mark: Some(50.0),
            tone: if it.verdict.is_some() { "bad" } else { "main" },
        }
    }

    pub fn marked(self, fraction: f64) -> Bar {
        Bar { mark: Some(100.0 * fraction), ..self }
    }

    pub fn toned(self, tone: &'static str) -> Bar {
        Bar { tone, ..self }
    }
}

pub(super) struct Columns {
    pub title: String,
    /// The value at the top of the chart.
    pub top: String,
    /// The labels of the left end, the whole axis and the right end.
    pub axis: [String; 3],
    /// The height in percent, and what it says.
    pub columns: Vec<(f64, String)>,
}

impl Columns {
    /// `unit` is what the bins measure, and `noun` what they count.
    pub fn histogram(title: &str, bins: &[Bin], unit: &str, noun: &str) -> Columns {
        let most = bins.iter().map(|bin| bin.count).max().unwrap_or(0).max(1);
        let columns = bins.iter().map(|&Bin { from, to, count }| {
            let range = if from == to { from.to_string() } else { format!("{from} to {to}") };
            (100.0 * count as f64 / most as f64, format!("{range}: {}", counted(count, noun)))
        });
        let ends = [bins.first().map(|bin| bin.from), bins.last().map(|bin| bin.to)];
        let [left, right] = ends.map(|end| end.unwrap_or(0).to_string());
        let top = format!("{} {noun}s", number(most));
        Columns {
            title: title.to_owned(),
            top,
            axis: [left, unit.to_owned(), right],
            columns: columns.collect(),
        }
    }
}

/// Lines over the course of a game.
pub(super) struct Curves {
    pub title: String,
    /// The values at the top and the bottom.
    pub scale: [String; 2],
    /// Each one's class, what it says, and its points in a square of 100.
    pub lines: Vec<(&'static str, String, String)>,
}

/// Bars that are each cut into parts of one whole.
pub(super) struct Stacks {
    /// Each part's class and name.
    pub legend: Vec<(String, String)>,
    pub rows: Vec<(String, Vec<Part>)>,
}

pub(super) struct Part {
    pub tone: String,
    pub length: f64,
    /// Short enough to stand in it.
    pub label: String,
    pub tip: String,
}

pub(super) struct HtmlTable {
    pub head: Vec<String>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub cells: Vec<String>,
    /// In a last column.
    pub bar: Option<Bar>,
}

/// Its measures are in cells.
pub(super) struct Board {
    pub name: String,
    pub width: f64,
    pub height: f64,
    pub is_hex: bool,
    pub cells: Vec<(f64, f64, Chip)>,
}

pub(super) struct Chip {
    pub name: String,
    pub value: String,
    /// From 0 to 1.
    pub heat: f64,
}

pub(super) struct Line {
    pub number: u32,
    pub runs: String,
    pub pieces: Vec<Piece>,
}

pub(super) struct Piece {
    pub text: String,
    /// A class of the style sheet.
    pub tone: String,
}

impl HtmlTable {
    pub fn block(head: &[&str], rows: impl IntoIterator<Item = Row>) -> Block {
        let head = head.iter().map(|it| it.to_string()).collect();
        Block::Table(HtmlTable { head, rows: rows.into_iter().collect() })
    }
}
