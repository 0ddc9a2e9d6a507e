//! A designer's spreadsheet of cards, saved as CSV, to BGL declarations.
//!
//! Whatever is not taken at its word gets a message: a note where the reading is plain, a warning
//! where it is the likelier of two, and an error where it would be a guess.

mod attributes;
mod declarations;
mod headings;
mod messages;
mod numbers;
mod rows;
mod stock;

use std::path::Path;

use ruleplay_core::{Diagnostic, Source};

use crate::paths::ends_in;
use crate::{MAX_FILE_BYTES, Messages, Syntax, normalise, read_text};
pub use attributes::Role;
use attributes::Values;
use messages::HOW_TO_SKIP;

const SAVE_AS_CSV: &str =
    "in the spreadsheet program, use Save As or Download, choose CSV, and name that file";

#[derive(Clone, Debug)]
pub struct Cards {
    /// `NAMES` lists, a `CARD` for each kind, and the deck `stock` that holds them.
    pub declarations: String,
    pub kinds: usize,
    /// With all copies.
    pub count: usize,
    pub columns: Vec<Column>,
}

/// What a column of the sheet was taken for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub heading: String,
    pub role: Role,
}

/// Reads a file as [`read_cards`] reads a text.
pub fn read_cards_file(path: &Path, messages: &mut Messages) -> Option<Cards> {
    let workbooks = [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers", ".gsheet"];
    if workbooks.iter().any(|ending| ends_in(path, ending)) {
        let message = format!("`{}` is a workbook, and only CSV can be read", path.display());
        return messages.accept(Err(Diagnostic::error(None, message).hint(SAVE_AS_CSV)));
    }
    read_cards(&read_text(path, messages)?, messages)
}

/// The declarations are valid between any game's `PLAYERS` and `RULES`.
pub fn read_cards(source: &Source, messages: &mut Messages) -> Option<Cards> {
    let source = &normalise(source, Syntax::Sheet, messages)?;
    let mut diagnostics = Vec::new();
    let cards = read(source, &mut diagnostics);
    messages.add_about(source, diagnostics);
    cards
}

fn read(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Cards> {
    let sheet = rows::split(source.text(), headings::has_known_heading)
        .map_err(|error| diagnostics.push(error))
        .ok()?;
    let mut table = headings::CardTable::of(&sheet, diagnostics)?;
    let copies = stock::copies_of_cards(&mut table, diagnostics);
    let values = Values::read(&table, diagnostics);
    if diagnostics.iter().any(Diagnostic::is_error) {
        return None;
    }
    let kinds = stock::kinds(&table, &copies, &values, diagnostics);
    let declarations = declarations::write(&table, &values, &kinds);
    // Room is left for the rules that will stand beside them.
    if declarations.len() as u64 > MAX_FILE_BYTES / 2 {
        let message = "the cards' texts are too long for a game's file";
        diagnostics.push(Diagnostic::error(None, message).hint(HOW_TO_SKIP));
        return None;
    }
    let columns = table.columns.iter().zip(&values.roles);
    let columns = columns.map(|(it, role)| Column { heading: it.text.clone(), role: role.clone() });
    Some(Cards {
        declarations,
        kinds: kinds.len(),
        count: kinds.iter().map(|kind| kind.copies).sum(),
        columns: columns.collect(),
    })
}
