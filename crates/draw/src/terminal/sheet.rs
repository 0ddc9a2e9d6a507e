//! Styled text at places, of any size, which can be put together from smaller sheets.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::flow::flow;
use crate::words;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Each with its column and row. Later ones cover earlier ones.
    spans: Vec<(usize, usize, Span<'static>)>,
    pub targets: Vec<Target>,
    /// Where the play is: a window on the sheet should keep it in sight.
    pub focus: Option<(usize, usize)>,
    pub width: usize,
    pub height: usize,
    /// How far things were shrunk to fit.
    pub zoom: usize,
}

/// Where a move can be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub name: String,
    /// What stands there, as one harmless line.
    pub label: String,
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Target {
    pub fn contains(&self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// The columns that a text takes.
pub(super) fn columns(text: &str) -> usize {
    Span::raw(words::line(text)).width()
}

/// Cut to a width, with a sign that it was.
pub(super) fn clipped(text: &str, width: usize) -> String {
    let mut text = words::line(text);
    if columns(&text) > width {
        while text.pop().is_some() && columns(&text) >= width {}
        text.extend((width > 0).then_some('…'));
    }
    text
}

impl Sheet {
    pub(super) fn of(text: &str, style: Style) -> Sheet {
        let mut sheet = Sheet::default();
        sheet.write(0, 0, text, style);
        sheet
    }

    /// All text comes in through here, and is made harmless.
    pub(super) fn write(&mut self, x: usize, y: usize, text: &str, style: Style) {
        let span = Span::styled(words::line(text), style);
        self.reach(x + span.width(), y + 1);
        self.spans.push((x, y, span));
    }

    /// Writes at the right end of the first row.
    pub(super) fn append(&mut self, text: &str, style: Style) {
        self.write(self.width, 0, text, style);
    }

    pub(super) fn reach(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (self.width.max(width), self.height.max(height));
    }

    pub(super) fn place(&mut self, x: usize, y: usize, other: Sheet) {
        self.reach(x + other.width, y + other.height);
        self.spans.extend(other.spans.into_iter().map(|(dx, dy, span)| (x + dx, y + dy, span)));
        let moved = |target: Target| Target { x: x + target.x, y: y + target.y, ..target };
        self.targets.extend(other.targets.into_iter().map(moved));
        self.focus = self.focus.or(other.focus.map(|(dx, dy)| (x + dx, y + dy)));
    }

    /// Adds a sheet at the bottom, after `gap` empty rows if both have any.
    pub(super) fn stack(&mut self, gap: usize, other: Sheet) {
        if other.height > 0 {
            self.place(0, if self.height > 0 { self.height + gap } else { 0 }, other);
        }
    }

    /// In rows, as words are.
    pub(super) fn flowing(parts: Vec<Sheet>, width: usize, gap: usize) -> Sheet {
        let sizes = parts.iter().map(|part| (part.width as f32, part.height as f32));
        let corners = flow(sizes, width as f32, (gap as f32, 0.0)).corners;
        let mut sheet = Sheet::default();
        for (part, (x, y)) in parts.into_iter().zip(corners) {
            sheet.place(x as usize, y as usize, part);
        }
        sheet
    }

    /// Paints the part of the sheet whose top left is `from` into an area.
    pub fn paint(&self, buffer: &mut Buffer, area: Rect, from: (usize, usize)) {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        for (x, y, span) in &self.spans {
            let Some(row) = y.checked_sub(from.1).filter(|&row| row < height) else { continue };
            let mut x = *x;
            for grapheme in span.styled_graphemes(Style::new()) {
                if let Some(column) = x.checked_sub(from.0).filter(|&column| column < width) {
                    let (left, top) = (area.x + column as u16, area.y + row as u16);
                    buffer.set_stringn(left, top, grapheme.symbol, width - column, grapheme.style);
                }
                x += Span::raw(grapheme.symbol).width();
            }
        }
    }

    /// With no styles.
    pub fn to_text(&self) -> String {
        let [width, height] = [self.width, self.height].map(|it| it.min(u16::MAX.into()) as u16);
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self.paint(&mut buffer, Rect::new(0, 0, width, height), (0, 0));
        let mut text = String::new();
        for row in buffer.content.chunks(usize::from(width).max(1)) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += Span::raw(cell.symbol()).width().max(1);
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }
}
