//! Finds the tab and the headings that rules name, and the rows below them that are cards.

use std::collections::BTreeSet;

use ruleplay_bgl_syntax::ast::{self, Meaning, Text};
use ruleplay_core::{Diagnostic, Severity, closest};

use super::book::{Book, Tab};
use super::messages::quote;
use super::numbers::is_numeric;
use super::rows::{Row, folded, is_blank, key, letters};
use super::workbook::{DATE, MERGED, UNCOMPUTED};
use crate::Messages;

/// The headings are among so many first rows.
pub(super) const MOST_TITLES: usize = 50;

const TOTALS: [&str; 17] = [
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

/// What is to be said of the rules, and of the sheet.
#[derive(Default)]
pub(super) struct Said {
    pub of_rules: Vec<Diagnostic>,
    pub of_sheet: Vec<Diagnostic>,
}

pub(super) struct Table<'a> {
    pub tab: &'a Tab,
    pub headings: &'a Row,
    pub rows: Vec<&'a Row>,
}

/// A column without a heading goes by its letter.
pub(super) fn heading_of(headings: &Row, column: usize) -> String {
    match headings.text(column) {
        "" => format!("Column {}", letters(column)),
        text => text.to_owned(),
    }
}

/// Those that are spelt so, or else nearly so. A column may always be called by its letter.
fn columns_called(headings: &Row, wanted: &str) -> Vec<usize> {
    let called = |form: fn(&str) -> String| {
        let (cells, wanted) = (headings.cells.iter(), form(wanted));
        cells.filter(|it| form(&it.1.text) == wanted).map(|it| *it.0).collect::<Vec<_>>()
    };
    let by_letter = || {
        let letter = wanted.strip_prefix("Column ")?;
        (0..headings.width.min(1 << 14)).find(|&it| letters(it) == letter)
    };
    let mut forms = [str::to_owned, folded, key].into_iter().map(called);
    forms.find(|it| !it.is_empty()).unwrap_or_else(|| by_letter().into_iter().collect())
}

fn wanted_headings(sheet: &ast::Sheet) -> impl Iterator<Item = &Text> + Clone {
    sheet.columns.iter().flat_map(|it| &it.headings).chain(sheet.filter.iter().map(|it| &it.0))
}

fn found_in(row: &Row, sheet: &ast::Sheet) -> usize {
    wanted_headings(sheet).filter(|it| !columns_called(row, &it.value).is_empty()).count()
}

/// The first row with the most of them, and how many those are.
fn row_of_headings(tab: &Tab, sheet: &ast::Sheet) -> Option<(usize, usize)> {
    let rows = tab.sheet.rows.iter().take(MOST_TITLES).map(|row| found_in(row, sheet)).enumerate();
    rows.min_by_key(|it| std::cmp::Reverse(it.1))
}

/// The one that is named, or else the visible one that has the headings.
pub(super) fn find_tab(
    book: &mut Book,
    sheet: &ast::Sheet,
    said: &mut Said,
    messages: &mut Messages,
) -> Option<Tab> {
    let (tabs, wanted) = (book.tabs(), wanted_headings(sheet).count());
    let listed =
        |names: Vec<&String>| Vec::from_iter(names.into_iter().map(|it| quote(it))).join(", ");
    let is_headings = |row: &Row| found_in(row, sheet) * 2 > wanted;
    let names: Vec<_> = match &sheet.tab {
        _ if tabs.is_empty() => return book.tab("", &is_headings, messages),
        None => tabs.iter().filter(|it| it.1).map(|it| &it.0).collect(),
        Some(tab) => tabs
            .iter()
            .map(|it| &it.0)
            .filter(|it| folded(it.trim()) == folded(tab.value.trim()))
            .collect(),
    };
    if let [name] = names[..] {
        return book.tab(name, &is_headings, messages);
    }
    let mut fit = |name: &str| {
        row_of_headings(&book.tab(name, &is_headings, &mut Messages::default())?, sheet)
            .map(|it| it.1)
    };
    let fits: Vec<_> = names.into_iter().map(|name| (name, fit(name))).collect();
    let most = fits.iter().map(|it| it.1).max();
    let best: Vec<_> = fits.iter().filter(|it| Some(it.1) == most).map(|it| it.0).collect();
    let error = match (&best[..], &sheet.tab) {
        ([name], _) => return book.tab(name, &is_headings, messages),
        (_, Some(tab)) => {
            Diagnostic::error(tab.span, format!("`{}` has no tab {}", book.name, quote(&tab.value)))
        }
        (_, None) => Diagnostic::error(sheet.file.span, "it is not plain which tab has the cards")
            .hint("name it after the file, as in `TAB \"Cards\"`"),
    };
    said.of_rules.push(
        error.hint(format!("its tabs are {}", listed(tabs.iter().map(|it| &it.0).collect()))),
    );
    None
}

impl<'a> Table<'a> {
    pub fn of(tab: &'a Tab, sheet: &ast::Sheet, said: &mut Said) -> Option<Table<'a>> {
        let Some((at, _)) = row_of_headings(tab, sheet) else {
            said.of_rules.push(Diagnostic::error(sheet.file.span, "this sheet is empty"));
            return None;
        };
        let mut table = Table {
            tab,
            headings: &tab.sheet.rows[at],
            rows: tab.sheet.rows[at + 1..].iter().collect(),
        };
        let errors: Vec<_> = wanted_headings(sheet).filter_map(|it| table.objection(it)).collect();
        if !errors.is_empty() {
            said.of_rules.extend(errors);
            return None;
        }
        table.refuse_wide_rows(said);
        table.keep_cards(sheet, said);
        Some(table)
    }

    /// Of a heading that the rules name.
    pub fn column(&self, heading: &Text) -> usize {
        columns_called(self.headings, &heading.value)[0]
    }

    pub fn columns(&self, sheet: &ast::Sheet, meaning: &Meaning) -> Vec<usize> {
        let named = sheet.columns.iter().filter(|it| it.meaning == *meaning);
        named.flat_map(|it| &it.headings).map(|it| self.column(it)).collect()
    }

    /// Those of a column that have a value.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().map(move |row| row.text(column)).filter(|text| !is_blank(text))
    }

    pub fn error(&self, row: &Row, column: usize, problem: &str) -> Diagnostic {
        let (heading, value) = (quote(&heading_of(self.headings, column)), quote(row.text(column)));
        Diagnostic::error(
            row.span_of(column),
            format!("row {}, column {heading}: {value} {problem}", row.number),
        )
    }

    fn objection(&self, heading: &Text) -> Option<Diagnostic> {
        let (name, wanted, row) =
            (self.tab.source.name(), quote(&heading.value), self.headings.number);
        match columns_called(self.headings, &heading.value)[..] {
            [_] => None,
            [] => {
                let error =
                    Diagnostic::error(heading.span, format!("`{name}` has no column {wanted}"));
                Some(match closest(&heading.value, self.headings.texts()) {
                    Some(near) => error.hint(format!("did you mean {}?", quote(near))),
                    None => error.hint(format!(
                        "row {row} has {}",
                        Vec::from_iter(self.headings.texts().take(20).map(quote)).join(", ")
                    )),
                })
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(letters);
                let error = Diagnostic::error(
                    heading.span,
                    format!("`{name}` has {wanted} in both column {first} and column {second}"),
                );
                Some(
                    error
                        .hint(format!("change one of the headings, or write `\"Column {first}\"`")),
                )
            }
        }
    }

    /// A separator within a cell moves all that follows it into the wrong columns.
    fn refuse_wide_rows(&self, said: &mut Said) {
        for row in &self.rows {
            let Some((&column, cell)) = row.cells.range(self.headings.width..).next() else {
                continue;
            };
            let (column, value) = (letters(column), quote(&cell.text));
            let message =
                format!("row {}, column {column}: {value} is beyond the last heading", row.number);
            let separator = char::from(self.tab.sheet.separator).escape_default();
            said.of_sheet.push(Diagnostic::error(cell.span, message).hint(format!(
                "put a cell that holds `{separator}` in \"quotes\", with no space before them; or give the column a heading"
            )));
        }
    }

    fn keep_cards(&mut self, sheet: &ast::Sheet, said: &mut Said) {
        let used: BTreeSet<_> = wanted_headings(sheet).map(|it| self.column(it)).collect();
        let (names, copies) =
            (self.columns(sheet, &Meaning::Name), self.columns(sheet, &Meaning::Copies));
        let filter = sheet
            .filter
            .as_ref()
            .map(|(heading, value)| (self.column(heading), folded(value.value.trim())));
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|row| {
            let filled = used.iter().filter(|&&it| !["", MERGED].contains(&row.text(it))).count();
            let failed = |it: &usize| Some((*it, failure(row.text(*it))?));
            if let Some((column, (problem, fix))) = filter.iter().find_map(|it| failed(&it.0)) {
                said.of_sheet.push(self.error(row, column, problem).hint(fix));
            }
            if filled == 0
                || filter
                    .as_ref()
                    .is_some_and(|(column, value)| folded(row.text(*column)) != *value)
            {
                return false;
            }
            if let Some(why) = self.why_no_card(row, &names, !copies.is_empty() && used.len() > 2) {
                said.of_sheet.push(why);
                return false;
            }
            let failures = used
                .iter()
                .filter_map(failed)
                .map(|(column, (problem, fix))| self.error(row, column, problem).hint(fix));
            let before = said.of_sheet.len();
            said.of_sheet.extend(failures);
            said.of_sheet.len() == before
        });
        self.rows = rows;
    }

    /// `needs_more` says that a name alone is too little for a card.
    fn why_no_card(&self, row: &Row, names: &[usize], needs_more: bool) -> Option<Diagnostic> {
        let left_out = |what: &str| format!("row {} was left out, as {what}", row.number);
        let is_total = is_labelled_as_totals(row);
        if row.texts().eq(self.headings.texts()) {
            Some(Diagnostic::new(Severity::Note, None, left_out("it repeats the headings")))
        } else if is_total && self.tab.sheet.rows.last().is_some_and(|it| it.number == row.number) {
            Some(Diagnostic::new(Severity::Note, None, left_out("a row of totals")))
        } else if is_total {
            Some(
                Diagnostic::warning(row.span, left_out("a row of totals"))
                    .hint("if it is a card, give it another name"),
            )
        } else if !names.is_empty() && names.iter().all(|&it| row.text(it).is_empty()) {
            Some(
                Diagnostic::warning(row.span, left_out("it has no name"))
                    .hint("if it is a card, give it one"),
            )
        } else {
            let message = left_out(&format!("it has only {}", quote(&row.joined())));
            let is_remark = row.texts().filter(|&it| it != MERGED).count() == 1 && needs_more;
            is_remark.then(|| {
                Diagnostic::warning(row.span, message)
                    .hint("if it is a card, fill in its number of copies")
            })
        }
    }
}

pub(super) fn is_labelled_as_totals(row: &Row) -> bool {
    let mut words =
        row.texts().filter(|text| !is_numeric(text) && !is_blank(text) && failure(text).is_none());
    let is_label = |text: &str| TOTALS.contains(&key(text).trim_end_matches(char::is_numeric));
    words.next().is_some_and(is_label) && words.all(is_label)
}

/// For a cell that has no value to give: what is wrong with it, and how to mend that.
pub(super) fn failure(text: &str) -> Option<(&'static str, &'static str)> {
    let is_error = text == "#N/A"
        || (text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' '));
    Some(match text {
        UNCOMPUTED => (
            "stands for a formula that has not been worked out",
            "open the workbook in a spreadsheet program, and save it",
        ),
        DATE => (
            "stands for a date or a time",
            "the program may have made one of `1-2` or `3/4`; format the column as text, and type it again",
        ),
        MERGED => (
            "stands for a cell that is merged with the one above",
            "unmerge them, and give each row its own value",
        ),
        _ if is_error => {
            ("is what a failed formula leaves", "mend it in the spreadsheet, and save it again")
        }
        _ => return None,
    })
}
