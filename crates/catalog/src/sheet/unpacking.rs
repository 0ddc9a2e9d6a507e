//! What a workbook would come to in memory, found before any of it is kept. Errors end a sentence about the file.

use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

const MOST_UNPACKED: u64 = 96 << 20;
/// Each may become a value in memory, and a style a large one.
const MOST_TAGS: usize = 6_000_000;
const MOST_STYLE_TAGS: usize = 500_000;
/// Between the first cell and the last, in all tabs of an `.ods`. Its reader fills the gaps.
const MOST_CELLS: u64 = 2_000_000;
const MOST_MERGES: usize = 100_000;

/// A cell that covers those below it: its row and its column, from 0, and how many rows it has.
pub(super) type Merge = (u32, u32, u32);

/// For an `.ods`, the merged cells of each tab, which its reader does not tell. `None` for any other workbook.
pub(super) fn survey(bytes: &[u8]) -> Result<Option<Vec<Vec<Merge>>>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut room, mut tags, mut merges) = (MOST_UNPACKED, 0, None);
    let content = archive.index_for_name("content.xml");
    let styles = (0..archive.len()).filter(|&it| {
        archive
            .name_for_index(it)
            .is_some_and(|it| format!("{it:?}").to_lowercase().contains("styles"))
    });
    let styles: Vec<_> = styles.collect();
    for index in 0..archive.len() {
        // The sizes that an archive states need not be true.
        let mut part = Vec::new();
        archive
            .by_index(index)
            .map_err(damaged)?
            .take(room + 1)
            .read_to_end(&mut part)
            .map_err(damaged)?;
        room = room.checked_sub(part.len() as u64).ok_or_else(too_large)?;
        let own = part.iter().filter(|&&byte| byte == b'<').count();
        tags += own;
        if tags > MOST_TAGS || (own > MOST_STYLE_TAGS && styles.binary_search(&index).is_ok()) {
            return Err(too_large());
        }
        if content == Some(index) {
            merges = Some(Tables::default().read(&part)?);
        }
    }
    Ok(merges)
}

pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("is damaged, protected by a password, or no workbook ({error})")
}

fn too_large() -> String {
    format!("is too large: unpacked, a workbook may have up to {} MiB", MOST_UNPACKED >> 20)
}

/// An `.ods` writes a row or a cell once, with how often it is repeated.
#[derive(Default)]
struct Tables {
    merges: Vec<Vec<Merge>>,
    /// Of the tabs before this one.
    cells: u64,
    /// Of this tab, as far as it is filled.
    height: u64,
    width: u64,
    /// The last row and cell that began: where each ends, and how often it is repeated.
    row: (u64, u64),
    column: (u64, u64),
    text: u64,
}

impl Tables {
    fn read(mut self, xml: &[u8]) -> Result<Vec<Vec<Merge>>, String> {
        let mut reader = quick_xml::Reader::from_reader(xml);
        loop {
            let length = match reader.read_event().map_err(damaged)? {
                Event::Eof => return Ok(self.merges),
                Event::Start(tag) | Event::Empty(tag) => self.enter(&tag),
                Event::Text(text) => text.len() as u64,
                Event::GeneralRef(_) => 4,
                _ => 0,
            };
            self.text = self
                .text
                .saturating_add(length.saturating_mul(self.row.1.max(1) * self.column.1.max(1)));
            if self.cells.saturating_add(self.height.saturating_mul(self.width)) > MOST_CELLS {
                return Err(format!(
                    "is too large: its tabs may reach over {MOST_CELLS} cells in all, empty ones between included"
                ));
            } else if self.text > MOST_UNPACKED {
                return Err(too_large());
            }
        }
    }

    /// Returns about how much text the tag stands for.
    fn enter(&mut self, tag: &BytesStart) -> u64 {
        let number = |name: &str| {
            let value = tag.try_get_attribute(name).ok().flatten();
            // One that is written in some other way counts as the greatest.
            value.map_or(1, |it| it.value.parse().unwrap_or(u64::MAX).min(1 << 20))
        };
        match tag.name().0 {
            "table:table" => {
                self.cells += std::mem::take(&mut self.height) * std::mem::take(&mut self.width);
                (self.row, self.column) = Default::default();
                self.merges.push(Vec::new());
            }
            "table:table-row" => {
                let times = number("table:number-rows-repeated");
                (self.row, self.column) = ((self.row.0 + times, times), (0, 0));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let (times, rows) =
                    (number("table:number-columns-repeated"), number("table:number-rows-spanned"));
                let is_filling = |name: &str| {
                    name.starts_with("office:")
                        || name.ends_with("value-type")
                        || name == "table:formula"
                };
                let tab = self.merges.last_mut().filter(|it| rows > 1 && it.len() < MOST_MERGES);
                tab.into_iter().for_each(|it| {
                    it.push(((self.row.0 - self.row.1) as u32, self.column.0 as u32, rows as u32))
                });
                self.column = (self.column.0 + times, times);
                if tag.attributes().with_checks(false).flatten().any(|it| is_filling(it.key.0)) {
                    (self.height, self.width) = (self.row.0, self.width.max(self.column.0));
                    return tag.len() as u64;
                }
            }
            "text:s" => return number("text:c"),
            "text:p" | "text:tab" | "text:line-break" => return 1,
            _ => {}
        }
        0
    }
}
