//! Users' text, and places in it.

use std::borrow::Cow;
use std::ops::Range;

/// A text with the name under which messages cite it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let text = text.into();
        let later_lines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Source { name: name.into(), text, line_starts }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where an error in parsing the text lies, and its cause without that place.
    pub fn json_error(&self, error: &serde_json::Error) -> (Span, String) {
        let earlier_lines = self.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let line_start = earlier_lines.map(str::len).sum::<usize>();
        let at = self.text().floor_char_boundary(line_start + error.column().saturating_sub(1));
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        (Span::new(at..at), cause.to_owned())
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line of a byte offset, from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// Without its end. Lines count from 1.
    pub(crate) fn span_of_line(&self, line: u32) -> Option<Span> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        let end =
            self.line_starts.get(line as usize).map_or(self.text.len() as u32, |next| next - 1);
        Some(Span { start, end })
    }

    /// The column of a byte offset, in characters from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_starts[self.line(offset) as usize - 1];
        self.slice(Span { start, end: offset }).chars().count() as u32 + 1
    }
}

/// A run of bytes in a [`Source`], on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Makes users' text safe for a terminal: characters that would command it, or turn the direction
/// of writing, become `�`. Line ends and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(is_command) {
        text.replace(is_command, "\u{fffd}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_columns_count_characters_from_one() {
        let source = Source::new("t", "ab\né x\n");
        let place = |offset| (source.line(offset), source.column(offset));
        assert_eq!([0, 2, 3, 6, 8].map(place), [(1, 1), (1, 3), (2, 1), (2, 3), (3, 1)]);
    }

    #[test]
    fn terminal_commands_become_text() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\n♟"), "a�[2J���\n♟");
    }
}
