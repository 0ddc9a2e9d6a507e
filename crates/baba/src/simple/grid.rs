//! Reads the text of a level into a rectangle of cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ruleplay_core::{Diagnostic, Span};

use super::cell::Cell;

/// The most rows, and the most columns, that a level can have.
pub const MAX_SIDE: usize = 128;

/// After this many errors the file is most likely no level at all.
const MOST_ERRORS: usize = 10;

const LEGEND: &str = "the symbols are . (empty), the entities B F R W, and the words \
                      b f r w (nouns), i (is), y (you), p (push) and n (win)";

/// A level as it is written, before it is settled.
pub(super) struct Grid {
    pub width: usize,
    /// In reading order, each with its place in the text.
    pub cells: Vec<(Cell, Span)>,
}

/// A line that is neither blank nor a comment.
struct Row<'a> {
    /// Without the space around it.
    text: &'a str,
    start: usize,
    follows_blank_line: bool,
}

impl Row<'_> {
    fn span(&self) -> Span {
        Span::new(self.start..self.start + self.text.len())
    }

    fn symbols(&self) -> impl Iterator<Item = (char, Span)> {
        let symbols = self.text.char_indices().filter(|&(_, c)| !c.is_whitespace());
        symbols.map(|(at, c)| (c, Span::new(self.start + at..self.start + at + c.len_utf8())))
    }
}

/// Gives the grid unless `found` gains an error.
pub(super) fn read(text: &str, found: &mut Vec<Diagnostic>) -> Option<Grid> {
    let rows = rows(text);
    let Some(width) = usual_width(&rows) else {
        let error = Diagnostic::error(Span::default(), "the level has no rows");
        found.push(error.hint("a line that starts with `#` is a comment; a wall is `W`"));
        return None;
    };
    let numbered = || rows.iter().zip(1..);
    let row_errors = numbered().filter_map(|(row, number)| row_error(row, number, width));
    found.extend(row_errors.take(MOST_ERRORS));
    found.extend(size_error(&rows, width));
    if found.iter().any(Diagnostic::is_error) {
        return None;
    }
    if let Some((row, number)) = numbered().skip(1).find(|(row, _)| row.follows_blank_line) {
        let message = format!("a blank line stands before row {number}, and is skipped");
        let hint = "a file holds one level, and an empty row is written as dots";
        found.push(Diagnostic::warning(row.span(), message).hint(hint));
    }
    let symbols = rows.iter().flat_map(Row::symbols);
    let cells = symbols.filter_map(|(symbol, span)| Some((Cell::from_symbol(symbol)?, span)));
    Some(Grid { width, cells: cells.collect() })
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let (mut line_start, mut follows_blank_line) = (0, false);
    for line in text.split_inclusive('\n') {
        let start = line_start + line.len() - line.trim_start().len();
        line_start += line.len();
        match line.trim() {
            "" => follows_blank_line = true,
            comment if comment.starts_with('#') => {}
            text => {
                rows.push(Row { text, start, follows_blank_line });
                follows_blank_line = false;
            }
        }
    }
    rows
}

/// The width of most rows, so that the odd row gets the blame even if it is the first.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let mut widths = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        widths.entry(row.symbols().count()).or_insert((0, Reverse(index))).0 += 1;
    }
    widths.into_iter().max_by_key(|&(_, votes)| votes).map(|(width, _)| width)
}

/// The first unknown symbol of a row, or else its wrong length.
fn row_error(row: &Row, number: usize, width: usize) -> Option<Diagnostic> {
    let mut symbols = row.symbols().zip(1..);
    if let Some(((symbol, span), column)) =
        symbols.find(|((symbol, _), _)| Cell::from_symbol(*symbol).is_none())
    {
        let shown = symbol.escape_debug().to_string();
        let shown = if symbol.is_ascii_graphic() { symbol.to_string() } else { shown };
        let message = format!("unknown symbol `{shown}` at row {number}, column {column}");
        return Some(Diagnostic::error(span, message).hint(symbol_hint(symbol)));
    }
    let length = row.symbols().count();
    let end = row.span().end;
    let (span, problem) = match row.symbols().nth(width) {
        Some((_, first_extra)) => {
            (Span { end, ..first_extra }, format!("column {} is one too many", width + 1))
        }
        None if length < width => {
            (Span { start: end, end }, format!("column {} is missing", length + 1))
        }
        None => return None,
    };
    let cells = if length == 1 { "cell" } else { "cells" };
    let message =
        format!("row {number} has {length} {cells}, but the level is {width} wide: {problem}");
    Some(Diagnostic::error(span, message).hint("a level is a rectangle; an empty cell is `.`"))
}

fn symbol_hint(symbol: char) -> String {
    let small = symbol.to_ascii_lowercase();
    match (symbol, Cell::from_symbol(small).and_then(Cell::word)) {
        (_, Some(word)) => format!("letter case matters: the word `{word}` is a small `{small}`"),
        ('#', _) => "a comment needs a line of its own; a wall is `W`".to_owned(),
        ('…', _) => "an editor may have made this out of three dots".to_owned(),
        _ => LEGEND.to_owned(),
    }
}

fn size_error(rows: &[Row], width: usize) -> Option<Diagnostic> {
    let span = match rows.get(MAX_SIDE) {
        Some(row) => row.span(),
        None if width > MAX_SIDE => rows.iter().find_map(|row| row.symbols().nth(MAX_SIDE))?.1,
        None => return None,
    };
    let height = rows.len();
    let message = format!(
        "the level is {width} wide and {height} high, and the limit is {MAX_SIDE} by {MAX_SIDE}"
    );
    Some(Diagnostic::error(span, message))
}
