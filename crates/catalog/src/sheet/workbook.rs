//! A tab of an `.xlsx` or an `.ods` as CSV, so that there is one reader of cells. Errors end a sentence about the file.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, DataRef, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::unpacking::{Merge, damaged, survey};
use crate::MAX_FILE_BYTES;

pub(super) const MOST_BYTES: u64 = 64 << 20;
pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
const MOST_CELLS: usize = 1_000_000;

// These stand in cells that have no value to give, as a spreadsheet's own `#REF!` does.
pub(super) const UNCOMPUTED: &str = "#FORMULA!";
pub(super) const DATE: &str = "#DATE!";
pub(super) const MERGED: &str = "#MERGED!";

pub(super) enum Workbook {
    Xlsx(Box<Xlsx<Cursor<Vec<u8>>>>),
    Ods(Box<Ods<Cursor<Vec<u8>>>>, Vec<Vec<Merge>>),
}

impl Workbook {
    pub fn open(bytes: Vec<u8>) -> Result<Workbook, String> {
        Ok(match survey(&bytes)? {
            Some(merges) => {
                Workbook::Ods(Box::new(Ods::new(Cursor::new(bytes)).map_err(damaged)?), merges)
            }
            None => Workbook::Xlsx(Box::new(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?)),
        })
    }

    pub fn tabs(&self) -> Vec<(String, bool)> {
        let tabs = match self {
            Workbook::Xlsx(book) => book.sheets_metadata(),
            Workbook::Ods(book, _) => book.sheets_metadata(),
        };
        let tabs = tabs.iter().filter(|it| it.typ == SheetType::WorkSheet);
        tabs.map(|it| (it.name.clone(), it.visible == SheetVisible::Visible)).collect()
    }

    pub fn as_csv(&mut self, tab: &str) -> Result<String, String> {
        let mut cells = Cells::default();
        let merges = match self {
            Workbook::Xlsx(book) => {
                // Cell by cell, since a whole range would have all the gaps between them.
                let mut reader = book.worksheet_cells_reader(tab).map_err(damaged)?;
                while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
                    let is_uncomputed = cell.formula.is_some() && cell.value == DataRef::Empty;
                    cells.add(
                        cell.pos,
                        if is_uncomputed {
                            UNCOMPUTED.to_owned()
                        } else {
                            written(&cell.value.into())
                        },
                    )?;
                }
                drop(reader);
                let merges = book.merge_cells_by_sheet_name(tab).map_err(damaged)?.into_iter();
                merges
                    .map(|it| {
                        (
                            it.start.0,
                            it.start.1,
                            it.end.0.saturating_sub(it.start.0).saturating_add(1),
                        )
                    })
                    .collect()
            }
            Workbook::Ods(book, merges) => {
                let range = book.worksheet_range(tab).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    cells.add((top + row as u32, left + column as u32), written(value))?;
                }
                let at = book.sheet_names().iter().position(|it| it == tab);
                at.and_then(|it| merges.get(it)).cloned().unwrap_or_default()
            }
        };
        merges.into_iter().try_for_each(|it| cells.cover(it))?;
        cells.as_csv()
    }
}

fn written(value: &Data) -> String {
    match value {
        // A spreadsheet shows 15 digits, and so 3 where it has 2.9999999999999996.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::Bool(answer) => answer.to_string().to_uppercase(),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
        other => crate::text::tidy(&other.to_string()),
    }
}

#[derive(Default)]
struct Cells {
    rows: BTreeMap<u32, BTreeMap<u32, String>>,
    count: usize,
    bytes: u64,
}

fn too_large() -> String {
    format!(
        "is too large: a tab may have {MOST_CELLS} cells, and {} MiB as CSV",
        MAX_FILE_BYTES >> 20
    )
}

impl Cells {
    fn add(&mut self, (row, column): (u32, u32), text: String) -> Result<(), String> {
        if text.is_empty() {
            return Ok(());
        }
        (self.count, self.bytes) = (self.count + 1, self.bytes + text.len() as u64);
        self.rows.entry(row).or_default().entry(column).or_insert(text);
        if self.count > MOST_CELLS || self.bytes > MAX_FILE_BYTES {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    /// A covered cell looks as if it had a value, and CSV would leave it empty.
    fn cover(&mut self, (row, column, rows): Merge) -> Result<(), String> {
        if !self.rows.get(&row).is_some_and(|it| it.contains_key(&column)) {
            return Ok(());
        }
        let below: Vec<_> =
            self.rows.range(row..row.saturating_add(rows)).skip(1).map(|it| *it.0).collect();
        below.into_iter().try_for_each(|row| self.add((row, column), MERGED.to_owned()))
    }

    fn as_csv(&self) -> Result<String, String> {
        let width = self
            .rows
            .values()
            .filter_map(|it| it.keys().last())
            .max()
            .map_or(0, |&it| u64::from(it) + 1);
        let height = self.rows.keys().last().map_or(0, |&it| u64::from(it));
        if self.bytes + height + width * self.rows.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let (mut text, mut next) = (Vec::new(), 0);
        for (&row, cells) in &self.rows {
            text.extend((next..row).map(|_| b'\n'));
            next = row + 1;
            let record =
                (0..width as u32).map(|column| cells.get(&column).map_or("", String::as_str));
            csv::Writer::from_writer(&mut text).write_record(record).map_err(damaged)?;
        }
        String::from_utf8(text).map_err(damaged)
    }
}
