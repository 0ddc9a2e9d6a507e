//! Finds the row of headings, and the columns of names and of copies.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ruleplay_core::{Diagnostic, Severity};

use super::messages::quote;
use super::numbers::{Notation, is_numeric, without_times_sign};
use super::rows::{Row, Sheet, is_blank, letters};

// Headings as `key` gives them. Of two columns of names, the earlier here is taken.
const NAMES: &[&str] = &[
    "cardname",
    "name",
    "cardtitle",
    "title",
    "card",
    "kartenname",
    "titel",
    "karte",
    "nom",
    "titre",
    "carte",
    "nombre",
    "nome",
    "carta",
    "naam",
    "namn",
    "navn",
];
const COPIES: &[&str] = &[
    "count",
    "copies",
    "copy",
    "qty",
    "quantity",
    "howmany",
    "anzahl",
    "menge",
    "stück",
    "quantité",
    "qté",
    "exemplaires",
    "cantidad",
    "copias",
    "quantità",
    "quantidade",
    "aantal",
    "antal",
];
/// These may also number the cards, or be a value on them.
const MAYBE_COPIES: &[&str] = &[
    "amount",
    "amt",
    "number",
    "num",
    "no",
    "nr",
    "n",
    "#",
    "cards",
    "frequency",
    "freq",
    "nombre",
];
const WORDS_OF_COUNTING: &[&str] =
    &["number", "num", "no", "total", "of", "in", "per", "the", "card", "cards", "deck"];

const TOTALS: &[&str] = &[
    "total",
    "totals",
    "sum",
    "grandtotal",
    "subtotal",
    "totalcards",
    "cardstotal",
    "totalcount",
    "decksize",
    "average",
    "mean",
    "summe",
    "gesamt",
    "insgesamt",
    "totale",
    "totaal",
    "summa",
];

const MOST_COLUMNS: usize = 50;
/// So many rising numbers are a numbering, and not copies by chance.
const SHORTEST_NUMBERING: usize = 4;
/// The headings are among so many first rows.
const MOST_TITLES: usize = 50;

pub(super) struct CardTable<'a> {
    pub titles: &'a [Row],
    pub headings: &'a Row,
    pub rows: Vec<&'a Row>,
    /// Without the empty ones.
    pub columns: Vec<Heading>,
    /// These two are indices of the sheet's columns.
    pub names: Option<usize>,
    pub copies: Option<usize>,
    pub notation: Notation,
}

pub(super) struct Heading {
    pub column: usize,
    /// Without its marker.
    pub text: String,
    pub key: String,
    pub marker: Option<Marker>,
}

/// What the end of a heading can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    Skip,
    Words,
    Text,
}

impl Heading {
    fn new(column: usize, written: &str) -> Heading {
        let marked = written.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        let (text, marker) = match marked.map(|(text, word)| (text, key(word))) {
            Some((text, word)) if word == "skip" => (text, Some(Marker::Skip)),
            Some((text, word)) if word == "words" => (text, Some(Marker::Words)),
            Some((text, word)) if word == "text" => (text, Some(Marker::Text)),
            _ => (written, None),
        };
        let text = match text.trim() {
            "" => format!("Column {}", letters(column)),
            text => text.to_owned(),
        };
        Heading { column, key: key(&text), text, marker }
    }

    /// An error about this column's cell in `row`.
    pub fn error(&self, row: &Row, problem: &str) -> Diagnostic {
        let (heading, value) = (quote(&self.text), quote(row.text(self.column)));
        let message = format!("row {}, column {heading}: {value} {problem}", row.number);
        Diagnostic::error(row.span_of(self.column), message)
    }
}

/// The letters and digits of a text, in lower case; or all of it, if it has none.
pub(super) fn key(text: &str) -> String {
    let key = text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if key.is_empty() { text.to_owned() } else { key }
}

pub(super) fn has_known_heading(row: &Row) -> bool {
    row.texts().any(|text| NAMES.contains(&&*key(text)) || surely_counts(text))
}

pub(super) fn is_labelled_as_totals(row: &Row) -> bool {
    let mut words = row.texts().filter(|text| !is_numeric(text) && !is_blank(text));
    let is_label = |text: &str| TOTALS.contains(&key(text).trim_end_matches(char::is_numeric));
    words.next().is_some_and(is_label) && words.all(is_label)
}

/// `Qty`, `Number of copies`, `# in deck`, `cardCount`
fn surely_counts(heading: &str) -> bool {
    let words = crate::naming::words(heading).into_iter().map(|word| word.to_lowercase());
    let (fillers, others): (Vec<_>, Vec<_>) =
        words.partition(|it| WORDS_OF_COUNTING.contains(&&**it));
    match &others[..] {
        [word] => COPIES.contains(&word.as_str()),
        [] => fillers.len() > 1 && fillers.iter().any(|it| ["of", "in", "per"].contains(&&**it)),
        _ => false,
    }
}

impl<'a> CardTable<'a> {
    pub fn of(sheet: &'a Sheet, diagnostics: &mut Vec<Diagnostic>) -> Option<CardTable<'a>> {
        let at = row_of_headings(&sheet.rows).map_err(|error| diagnostics.push(error)).ok()?;
        let mut table = CardTable {
            titles: &sheet.rows[..at],
            headings: &sheet.rows[at],
            rows: sheet.rows[at + 1..].iter().collect(),
            columns: Vec::new(),
            names: None,
            copies: None,
            notation: Notation::of(sheet),
        };
        table.refuse_wide_rows(sheet.separator, diagnostics);
        table.find_columns(diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        table.copies = table.column_of_copies(diagnostics);
        table.names = table.column_of_names();
        table.tell_of_headings(diagnostics);
        Some(table)
    }

    /// The cells of a column that are not empty.
    pub fn cells(&self, heading: &Heading) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().map(|row| row.text(heading.column)).filter(|text| !text.is_empty())
    }

    pub fn heading(&self, column: Option<usize>) -> Option<&Heading> {
        self.columns.iter().find(|heading| Some(heading.column) == column)
    }

    /// A separator within a cell moves all that follows it into the wrong columns.
    fn refuse_wide_rows(&self, separator: u8, diagnostics: &mut Vec<Diagnostic>) {
        let width = self.headings.width;
        for row in &self.rows {
            let Some((&column, cell)) = row.cells.range(width..).next() else { continue };
            let (column, value) = (letters(column), quote(&cell.text));
            let message =
                format!("row {}, column {column}: {value} is beyond the last heading", row.number);
            let separator = char::from(separator).escape_default();
            diagnostics.push(Diagnostic::error(cell.span, message).hint(format!(
                "put a cell that holds `{separator}` in \"quotes\", with no space before them; or \
                 give the column a heading"
            )));
        }
    }

    fn find_columns(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let rows = self.rows.iter().chain([&self.headings]);
        let used: BTreeSet<_> = rows.flat_map(|row| row.cells.keys().copied()).collect();
        if used.len() > MOST_COLUMNS {
            let message =
                format!("a sheet may have up to {MOST_COLUMNS} columns that are not empty");
            return diagnostics.push(Diagnostic::error(self.headings.span, message));
        }
        let heading = |column| Heading::new(column, self.headings.text(column));
        self.columns = used.into_iter().map(heading).collect();
    }

    fn unmarked(&self) -> impl Iterator<Item = &Heading> {
        self.columns.iter().filter(|heading| heading.marker.is_none())
    }

    fn is_mostly_numbers(&self, heading: &Heading) -> bool {
        let cells = self.cells(heading);
        cells.clone().filter(|it| is_numeric(without_times_sign(it))).count() * 2 > cells.count()
    }

    fn column_of_copies(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<usize> {
        let is_filled = |heading: &&Heading| self.cells(heading).next().is_some();
        let mut found: Vec<_> =
            self.unmarked().filter(|it| surely_counts(&it.text)).filter(is_filled).collect();
        if found.is_empty() {
            let maybe = self.unmarked().filter(|it| MAYBE_COPIES.contains(&it.key.as_str()));
            found.extend(maybe.filter(|heading| self.is_mostly_numbers(heading)));
            found.retain(|heading| !self.is_numbering(heading, diagnostics));
        }
        if let [first, second, ..] = found[..] {
            let [one, other] = [first, second].map(|heading| quote(&heading.text));
            let message = format!("both {one} and {other} could be the number of copies");
            let hint = "call the column of copies `Copies`, and give the other another heading";
            diagnostics
                .push(Diagnostic::error(self.headings.span_of(second.column), message).hint(hint));
        }
        found.first().map(|heading| heading.column)
    }

    fn is_numbering(&self, heading: &Heading, diagnostics: &mut Vec<Diagnostic>) -> bool {
        let rows = self.rows.iter().filter(|row| !is_labelled_as_totals(row));
        let numbers = rows.filter_map(|row| self.notation.read(row.text(heading.column)).ok());
        let numbers: Vec<_> = numbers.collect();
        let rises = numbers.len() >= SHORTEST_NUMBERING && numbers.is_sorted_by(|a, b| a < b);
        if rises {
            let message = format!(
                "{} rises from row to row, so it was taken to number the cards, not to count copies",
                quote(&heading.text)
            );
            let hint = "call it `Copies` if it counts them, or else `Id`";
            diagnostics.push(
                Diagnostic::warning(self.headings.span_of(heading.column), message).hint(hint),
            );
        }
        rises
    }

    /// The one that says so, or else the first whose words mostly differ.
    fn column_of_names(&self) -> Option<usize> {
        let others = || self.unmarked().filter(|heading| Some(heading.column) != self.copies);
        let has_names = |heading: &&Heading| {
            let different = self.cells(heading).collect::<HashSet<_>>().len();
            different * 4 > self.rows.len() * 3 && !self.is_mostly_numbers(heading)
        };
        let found = NAMES.iter().find_map(|&name| others().find(|heading| heading.key == name));
        let first_of_words = || others().find(|heading| !self.is_mostly_numbers(heading));
        found.or_else(|| first_of_words().filter(has_names)).map(|heading| heading.column)
    }

    fn tell_of_headings(&self, diagnostics: &mut Vec<Diagnostic>) {
        let (row, number) = (self.headings, self.headings.number);
        let taken = format!("row {number} was taken for the headings");
        let is_plain = has_known_heading(row)
            || self.columns.iter().any(|heading| self.is_mostly_numbers(heading));
        if !is_plain {
            let hint = "if it is a card, add a row of headings above it, such as `Name`";
            diagnostics.push(Diagnostic::warning(row.span, taken).hint(hint));
        } else if !self.titles.is_empty() {
            let message = format!("{taken}, and what stands above it for a title");
            diagnostics.push(Diagnostic::new(Severity::Note, None, message));
        }
    }
}

/// The first row with words over the columns that most rows fill. Titles are narrower than that.
fn row_of_headings(rows: &[Row]) -> Result<usize, Diagnostic> {
    let Some(first) = rows.first() else {
        return Err(no_headings(None, "this sheet is empty"));
    };
    let wide: Vec<_> = rows.iter().filter(|row| row.cells.len() > 1).collect();
    let mut uses = BTreeMap::new();
    for &column in wide.iter().flat_map(|row| row.cells.keys()) {
        *uses.entry(column).or_insert(0) += 1;
    }
    uses.retain(|_, count| *count * 2 > wide.len());
    let covered = |row: &Row| row.cells.keys().filter(|column| uses.contains_key(column)).count();
    let has_number = |row: &Row| row.texts().any(is_numeric);

    let first_card = rows.iter().position(|row| {
        !uses.is_empty() && covered(row) == uses.len() && has_number(row) && !has_known_heading(row)
    });
    // Where no number shows the first card, one with a cell such as `Card` must not win.
    let after_first_full = || rows.iter().position(|row| covered(row) == uses.len().max(3));
    let end = first_card.or_else(|| after_first_full().map(|at| at + 1)).unwrap_or(rows.len());
    let candidates = rows[..end].iter().take(MOST_TITLES).enumerate();
    let candidates = candidates.filter(|(_, row)| {
        covered(row) + 1 >= uses.len() && (has_known_heading(row) || !has_number(row))
    });
    let candidates = candidates.filter(|(_, row)| wide.len() < 2 || row.width > 1);
    let best = candidates.min_by_key(|(_, row)| {
        let gaps = uses.len() - covered(row);
        // `Title, My game` is no row of headings for a wider table.
        (!has_known_heading(row) || (gaps > 0 && row.cells.len() <= 2), gaps)
    });
    best.map(|(at, _)| at).ok_or_else(|| {
        let row = first_card.map_or(first, |at| &rows[at]);
        no_headings(Some(row), &format!("row {} has no row of headings above it", row.number))
    })
}

fn no_headings(row: Option<&Row>, message: &str) -> Diagnostic {
    Diagnostic::error(row.map(|row| row.span), message)
        .hint("write headings such as `Name,Copies,Cost`, and below them a row for each card")
}
