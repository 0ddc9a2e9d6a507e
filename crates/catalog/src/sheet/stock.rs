//! Which rows are cards, how many copies each has, and what they are called.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::limits;
use ruleplay_core::{Diagnostic, Severity};

use super::attributes::{Values, is_prose};
use super::headings::{CardTable, Heading, is_labelled_as_totals};
use super::messages::quote;
use super::numbers::{is_numeric, without_times_sign};
use super::rows::{Row, folded};
use crate::naming::{Taken, capitalised};

/// In cells.
const LONGEST_MADE_NAME: usize = 4;

pub(super) struct Kind {
    pub name: String,
    /// The name as the sheet has it.
    pub written: String,
    /// An index into the table's rows.
    pub row: usize,
    pub copies: usize,
}

/// Takes the rows that are no cards out of the table, and returns the copies of each that is left.
pub(super) fn copies_of_cards(
    table: &mut CardTable,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<usize> {
    let (mut cards, mut copies, mut sum) = (Vec::new(), Vec::new(), 0);
    for &row in &table.rows {
        match why_no_card(table, row, sum) {
            Some(reason) => diagnostics.push(reason),
            None => {
                let count =
                    table.heading(table.copies).map_or(1, |it| count(table, it, row, diagnostics));
                sum += count;
                cards.push(row);
                copies.push(count);
            }
        }
    }
    if sum == 0 && !diagnostics.iter().any(Diagnostic::is_error) {
        let message =
            format!("there are no cards below the headings in row {}", table.headings.number);
        diagnostics.push(Diagnostic::error(table.headings.span, message));
    } else if sum > limits::CARDS {
        let message = format!("the copies add up to {sum}, and a game can have {}", limits::CARDS);
        diagnostics
            .push(Diagnostic::error(table.copies.map(|it| table.headings.span_of(it)), message));
    }
    table.rows = cards;
    copies
}

/// `sum` is that of the copies above the row.
fn why_no_card(table: &CardTable, row: &Row, sum: usize) -> Option<Diagnostic> {
    let left_out = |what: &str| format!("row {} was left out, as {what}", row.number);
    let note = |what: &str| Some(Diagnostic::new(Severity::Note, None, left_out(what)));
    let count = table.copies.and_then(|column| table.notation.read(row.text(column)).ok());
    let lacks_name = table.names.is_some_and(|column| row.text(column).is_empty());
    let is_sum = count.is_some_and(|count| usize::try_from(count) == Ok(sum));

    if row.texts().eq(table.headings.texts()) {
        note("it repeats the headings")
    } else if is_labelled_as_totals(row) || (lacks_name && is_sum && row.texts().all(is_numeric)) {
        let Some(count) = count.filter(|_| !is_sum) else { return note("a row of totals") };
        let doubt =
            format!("a row of totals, but it has {count} copies where those above make {sum}");
        let hint = "if it is a card, give it another name";
        Some(Diagnostic::warning(row.span, left_out(&doubt)).hint(hint))
    } else if is_remark(table, row) || (lacks_name && could_hold_units(table, row)) {
        let message = left_out(&format!("it has only {}", quote(&row.joined())));
        let hint = "if it is a card, fill in its name and its number of copies, or another cell";
        Some(Diagnostic::warning(row.span, message).hint(hint))
    } else if lacks_name {
        let heading = quote(&table.heading(table.names)?.text);
        let message = format!("row {}, column {heading}: this card has no name", row.number);
        Some(Diagnostic::error(row.span, message).hint("give it one, or delete the row"))
    } else {
        None
    }
}

fn could_hold_units(table: &CardTable, row: &Row) -> bool {
    row.number == table.headings.number + 1 && !row.texts().any(is_numeric)
}

/// A section's title, or a line below the table.
fn is_remark(table: &CardTable, row: &Row) -> bool {
    let [(&column, cell)] = row.cells.iter().collect::<Vec<_>>()[..] else { return false };
    let could_name_a_card =
        table.names.is_none_or(|names| names == column) && !is_prose(&cell.text);
    table.columns.len() > 1
        && !is_numeric(&cell.text)
        && (!could_name_a_card || (table.copies.is_some() && table.columns.len() > 2))
}

fn count(
    table: &CardTable,
    heading: &Heading,
    row: &Row,
    diagnostics: &mut Vec<Diagnostic>,
) -> usize {
    let text = row.text(heading.column);
    if text.is_empty() {
        let message = format!(
            "row {}, column {}: this is empty, so 1 was taken",
            row.number,
            quote(&heading.text)
        );
        diagnostics
            .push(Diagnostic::warning(row.span, message).hint("write `0` to leave the card out"));
        return 1;
    }
    let (problem, fix) = match table.notation.read(without_times_sign(text)).map(usize::try_from) {
        Ok(Ok(count)) => return count,
        Ok(Err(_)) => ("is below zero", "write how many copies the deck has"),
        Err(flaw) => (flaw.explanation().0, "write how many copies the deck has, in digits alone"),
    };
    diagnostics.push(heading.error(row, problem).hint(fix));
    0
}

/// Rows that say the same are one kind. Others get names that differ.
pub(super) fn kinds(
    table: &CardTable,
    copies: &[usize],
    values: &Values,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Kind> {
    let mut taken = Taken::default();
    values.lists.iter().for_each(|list| drop(taken.unique(list.name.clone())));
    let (mut kinds, mut seen) = (Vec::<Kind>::new(), HashMap::<_, usize>::new());
    for (at, written) in written_names(table).into_iter().enumerate() {
        let (row, copies) = (table.rows[at], copies[at]);
        let about = |rest: String| format!("row {}: {} {rest}", row.number, quote(&written));
        let face = (folded(&written), &values.faces[at]);
        if let Some(&earlier) = seen.get(&face) {
            let earlier = &mut kinds[earlier];
            earlier.copies += copies;
            let first = table.rows[earlier.row].number;
            let message =
                about(format!("is the same as in row {first}, so their copies were added"));
            diagnostics.push(Diagnostic::new(Severity::Note, None, message));
            continue;
        }
        let wanted = capitalised(&written).unwrap_or_else(|| format!("Row{}", row.number));
        let name = taken.unique(wanted.clone());
        if let Some(column) = table.names.filter(|_| name != wanted) {
            let message = about(format!("became `{name}`, since `{wanted}` is taken"));
            let hint = "give the card a name of its own";
            diagnostics.push(Diagnostic::warning(row.span_of(column), message).hint(hint));
        }
        seen.insert(face, kinds.len());
        kinds.push(Kind { name, written, row: at, copies });
    }
    kinds
}

/// In a sheet with no names, such as one of suits and ranks, the first cells of a row make one: as
/// few as tell the rows apart.
fn written_names(table: &CardTable) -> Vec<String> {
    if let Some(column) = table.names {
        return table.rows.iter().map(|row| row.text(column).to_owned()).collect();
    }
    let name = |row: &Row, length: usize| {
        let cells = row.cells.iter().filter(|&(&column, _)| Some(column) != table.copies);
        let texts = cells.map(|(_, cell)| cell.text.as_str()).filter(|text| !is_prose(text));
        texts.take(length).collect::<Vec<_>>().join(" ")
    };
    let names = (1..=LONGEST_MADE_NAME)
        .map(|length| table.rows.iter().map(|row| name(row, length)).collect::<Vec<_>>());
    let repeats = |names: &Vec<String>| names.len() - names.iter().collect::<HashSet<_>>().len();
    names.min_by_key(repeats).unwrap_or_default()
}
