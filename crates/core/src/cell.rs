//! Rules carry a copy of the cards that they read from a spreadsheet. Each line of it ends in a comment
//! that names its cell, so that whatever is said of that line can be said of the cell.

use std::fmt;

use serde::Serialize;

use crate::Source;

/// Starts the copy of one sheet, whose name follows the [`CELL_MARK`] of that line.
pub const SHEET_COPY: &str = "\nCARDS OF \"";
pub const CELL_MARK: &str = " //@ ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SheetCell {
    pub sheet: String,
    /// Such as `C`. It is empty for what comes from a whole row.
    pub column: String,
    pub row: u32,
}

impl fmt::Display for SheetCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column.as_str() {
            "" => write!(f, "{}, row {}", self.sheet, self.row),
            column => write!(f, "{}, row {}, column {column}", self.sheet, self.row),
        }
    }
}

impl Source {
    /// The cell that a line came from.
    pub fn cell_of(&self, line: u32) -> Option<SheetCell> {
        let span = self.span_of_line(line)?;
        let (_, place) = self.slice(span).rsplit_once(CELL_MARK)?;
        let (_, copy) = self.text()[..span.start as usize].rsplit_once(SHEET_COPY)?;
        let (_, sheet) = copy.lines().next()?.rsplit_once(CELL_MARK)?;
        let (column, row) = place.split_at(place.find(|c: char| !c.is_ascii_uppercase())?);
        Some(SheetCell {
            sheet: sheet.to_owned(),
            column: column.to_owned(),
            row: row.parse().ok()?,
        })
    }
}
