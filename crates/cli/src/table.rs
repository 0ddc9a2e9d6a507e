//! Rows of text in aligned columns.

use console::{Alignment, measure_text_width, pad_str, style};

pub use console::Alignment::{Left, Right};

pub struct TextTable {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(columns: &[(&str, Alignment)]) -> TextTable {
        let heading = |name: &str| match name {
            "" => String::new(),
            _ => style(name).dim().to_string(),
        };
        let (headings, alignments) = columns.iter().map(|&(name, to)| (heading(name), to)).unzip();
        TextTable { alignments, rows: vec![headings] }
    }

    /// Adds a row. Cells may be styled, and those at its end may be left out.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn draw(&self) -> String {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| measure_text_width(cell)).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.alignments.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).zip(&self.alignments);
            let padded: Vec<_> =
                cells.map(|((cell, &width), &to)| pad_str(cell, width, to, None)).collect();
            format!("{}\n", padded.join("  ").trim_end())
        };
        self.rows.iter().map(line).collect()
    }
}
