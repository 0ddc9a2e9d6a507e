//! Text to rows of cells, whichever sign stands between them.

use std::collections::BTreeMap;

use ruleplay_core::{Diagnostic, Span, printable};
use unicode_normalization::UnicodeNormalization;

const MOST_ROWS: usize = 10_000;
const MOST_CELLS: usize = 1_000_000;

/// Of two that fit equally well, the later is taken: commas are the likeliest to be mere text.
const SEPARATORS: [u8; 4] = *b"|,;\t";

pub(super) struct Sheet {
    pub separator: u8,
    /// Without the empty ones.
    pub rows: Vec<Row>,
    /// Why the rows stop before the text does.
    flaw: Option<Diagnostic>,
}

pub(super) struct Row {
    /// As a spreadsheet counts: from 1, with the empty rows, and not by lines.
    pub number: usize,
    pub span: Span,
    /// Empty cells count too.
    pub width: usize,
    /// By column, without the empty ones.
    pub cells: BTreeMap<usize, Cell>,
}

pub(super) struct Cell {
    /// On one line, with single spaces.
    pub text: String,
    /// The same, with its line breaks.
    pub lines: String,
    pub span: Span,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(&column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.values().map(|cell| cell.text.as_str())
    }

    pub fn joined(&self) -> String {
        self.texts().collect::<Vec<_>>().join(", ")
    }

    pub fn span_of(&self, column: usize) -> Span {
        self.cells.get(&column).map_or(self.span, |cell| cell.span)
    }
}

/// Without a `separator`, the one that fits best is taken.
pub(super) fn split(
    text: &str,
    separator: Option<u8>,
    is_headings: &dyn Fn(&Row) -> bool,
) -> Result<Sheet, Diagnostic> {
    let mut sheet = match separator.map(|it| (it, 0)).or_else(|| announced_separator(text)) {
        Some((separator, start)) => Sheet::new(text, start, separator),
        None => {
            let sheets = SEPARATORS.into_iter().map(|separator| Sheet::new(text, 0, separator));
            let fitting = sheets.filter_map(|sheet| Some((sheet.fit(is_headings)?, sheet)));
            let best = fitting.max_by_key(|&(fit, _)| fit);
            best.map_or_else(|| Sheet::new(text, 0, b','), |(_, sheet)| sheet)
        }
    };
    sheet.flaw.take().map_or(Ok(sheet), Err)
}

/// The sign in Excel's first line `sep=;`, and where the next line starts.
fn announced_separator(text: &str) -> Option<(u8, usize)> {
    let line = text.split_inclusive('\n').next()?;
    let (word, rest) = line.trim_start_matches('"').split_once('=')?;
    let sign = rest.bytes().next().filter(|it| it.is_ascii_punctuation() || b"\t ".contains(it))?;
    (word.eq_ignore_ascii_case("sep") && sign != b'"').then_some((sign, line.len()))
}

impl Sheet {
    fn new(text: &str, start: usize, separator: u8) -> Sheet {
        let mut sheet = Sheet { separator, rows: Vec::new(), flaw: None };
        sheet.flaw = sheet.read_rows(text, start).err();
        sheet
    }

    fn read_rows(&mut self, text: &str, start: usize) -> Result<(), Diagnostic> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[start..]);
        let (mut record, mut number, mut end, mut filled) = (csv::StringRecord::new(), 0, start, 0);
        let unreadable = |error: csv::Error| Diagnostic::error(None, error.to_string());
        while reader.read_record(&mut record).map_err(unreadable)? {
            // The reader passes over empty lines, which are rows to a spreadsheet.
            let skipped = text[end..].bytes().take_while(|&byte| byte == b'\n').count();
            let from = end + skipped;
            end = start + reader.position().byte() as usize;
            number += skipped + 1;
            let span = Span::new(from..from + text[from..end].trim_end_matches('\n').len());
            let cells = self.cells(text, span, &record, number)?;
            filled += cells.len();
            if cells.is_empty() {
                continue;
            } else if self.rows.len() == MOST_ROWS || filled > MOST_CELLS {
                let message = format!(
                    "a sheet may have up to {MOST_ROWS} rows and {MOST_CELLS} cells that are not empty"
                );
                return Err(Diagnostic::error(span, message));
            }
            self.rows.push(Row { number, span, width: record.len(), cells });
        }
        Ok(())
    }

    fn cells(
        &self,
        text: &str,
        row: Span,
        record: &csv::StringRecord,
        number: usize,
    ) -> Result<BTreeMap<usize, Cell>, Diagnostic> {
        let separator = char::from(self.separator);
        let (mut cells, mut rest) = (BTreeMap::new(), &text[row.range()]);
        for (column, value) in record.iter().enumerate().take_while(|it| it.0 <= MOST_CELLS) {
            let start = row.end as usize - rest.len();
            let plain_length = rest.find([separator, '\n']).unwrap_or(rest.len());
            let quoted =
                rest.starts_with('"').then(|| format!("\"{}\"", value.replace('"', "\"\"")));
            let (length, value) = match quoted {
                None => (plain_length, unpadded(value)),
                Some(quoted) if rest.starts_with(&quoted) => (quoted.len(), value),
                // Such as `"Lucky" Jim`, typed by hand.
                Some(_) if rest[..plain_length].matches('"').count().is_multiple_of(2) => {
                    (plain_length, unpadded(&rest[..plain_length]))
                }
                Some(_) => {
                    let column = letters(column);
                    let message = format!(
                        "row {number}, column {column}: this quote is not closed at the cell's end"
                    );
                    let hint = "end the cell with `\"`, and write `\"\"` for a quote within it";
                    return Err(Diagnostic::error(Span::new(start..start + 1), message).hint(hint));
                }
            };
            let text = tidied(value);
            if !text.is_empty() {
                let lines = value.lines().map(tidied).filter(|it| !it.is_empty());
                let lines = Vec::from_iter(lines).join("\n");
                cells.insert(column, Cell { text, lines, span: Span::new(start..start + length) });
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
        Ok(cells)
    }

    /// How well the separator suits the text, if it parts enough of the rows to be one at all.
    fn fit(&self, is_headings: &dyn Fn(&Row) -> bool) -> Option<(bool, bool, usize)> {
        let parted = self.rows.iter().filter(|row| row.width > 1);
        let has_headings = parted.clone().any(is_headings);
        let (parted, all) = (parted.count(), self.rows.len());
        let is_enough = has_headings || (parted > 1 && parted * 3 >= all);
        is_enough.then_some((has_headings, self.flaw.is_none(), parted))
    }
}

/// Quotes after a space, as in `1, "Imp"`, are no quotes to CSV, but were meant as such.
fn unpadded(value: &str) -> &str {
    let inside = value.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(value)
}

fn tidied(value: &str) -> String {
    let is_invisible =
        |c| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' | '\u{ad}');
    let mut visible = String::new();
    for c in value.nfc().filter(|&c| !is_invisible(c)) {
        // Only the wide letters and digits of East Asian keyboards: `2²` must not become `22`.
        match c {
            '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => visible.extend(c.nfkc()),
            _ => visible.push(c),
        }
    }
    printable(&visible.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// What cells that mean the same word have in common: `Wood`, `WOOD`, `wood.`
pub(super) fn folded(text: &str) -> String {
    text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(text).to_lowercase()
}

/// The letters and digits of a text, in lower case; or all of it, if it has none.
pub(super) fn key(text: &str) -> String {
    let key = tidied(text).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if key.is_empty() { text.to_owned() } else { key }
}

/// Whether a cell says that it has no value.
pub(super) fn is_blank(text: &str) -> bool {
    ["", "-", "--", "–", "—", "−", "n/a"].iter().any(|blank| text.eq_ignore_ascii_case(blank))
}

/// As in a spreadsheet, from 0: A to Z, then AA.
pub(super) fn letters(column: usize) -> String {
    ruleplay_bgl_ir::world::World::column_letters(column + 1).to_uppercase()
}
