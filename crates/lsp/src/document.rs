//! An open text, and the way between the editor's positions and our byte offsets.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};
use ruleplay_catalog::{Beside, DeckText, Format, Messages, Syntax, normalise};
use ruleplay_core::{Source, Span};

use crate::analysis::Analysis;
use crate::client::Client;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Bgl,
    Baba,
    Deck,
}

impl Language {
    /// The name of a file says most, as on the command line. A text with none has only `id`.
    pub fn of(uri: &Uri, id: &str) -> Language {
        let path = Path::new(uri.0.split(['?', '#']).next().unwrap_or_default());
        match (Format::of(path), id) {
            _ if DeckText::is_file(path) => Language::Deck,
            (Some(Format::Baba), _) | (None, "baba") => Language::Baba,
            (None, "format-war") => Language::Deck,
            _ => Language::Bgl,
        }
    }
}

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub language: Language,
    pub client: Client,
    /// As the editor has it, but with `\n` at the end of each line.
    pub text: String,
    /// The end that its first line had.
    pub line_end: &'static str,
    /// Where its sheets are, if it is a file.
    pub beside: Option<Beside>,
    lines: LineIndex,
    meant: OnceCell<Meant>,
}

/// The text as the catalog hands it to an engine. Its characters have the same lines and columns,
/// but not the same offsets.
struct Meant {
    analysis: Analysis,
    lines: LineIndex,
}

impl Document {
    pub fn edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        let changes = HashMap::from([(self.uri.clone(), edits)]);
        WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
    }

    pub fn new(uri: Uri, version: i32, language: Language, client: Client, text: &str) -> Document {
        let line_end = ruleplay_bgl_syntax::line_end(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (lines, meant) = (LineIndex::new(&text), OnceCell::new());
        Document { uri, version, language, client, text, line_end, beside: None, lines, meant }
    }

    pub fn beside(self, beside: Option<Beside>) -> Document {
        Document { beside, ..self }
    }

    /// The document with `new` in place of `range`, or of all its text.
    pub fn edited(&self, range: Option<Range>, new: &str) -> Document {
        let with = |text: &str| {
            Document::new(self.uri.clone(), self.version, self.language, self.client, text)
                .beside(self.beside.clone())
        };
        let Some(range) = range else { return with(new) };
        let start = self.written_offset(range.start);
        let end = self.written_offset(range.end).max(start);
        let text = [&self.text[..start], new, &self.text[end..]].concat();
        let edited = with(&text);
        let line_end = if self.text.contains('\n') { self.line_end } else { edited.line_end };
        Document { line_end, ..edited }
    }

    pub fn source(&self) -> Source {
        Source::new(self.uri.0.as_str(), self.text.as_str())
    }

    pub fn analysis(&self) -> &Analysis {
        &self.meant().analysis
    }

    fn meant(&self) -> &Meant {
        self.meant.get_or_init(|| {
            let meant = normalise(&self.source(), Syntax::Bgl, &mut Messages::default());
            let text = meant.as_ref().map_or(&self.text[self.marks().1..], Source::text);
            Meant { analysis: Analysis::of(text.to_owned()), lines: LineIndex::new(text) }
        })
    }

    /// The characters and bytes of a byte order mark, which the catalog does not count.
    fn marks(&self) -> (u32, usize) {
        let bytes = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        (self.text[..bytes].chars().count() as u32, bytes)
    }

    /// The offset in the analysis.
    pub fn offset(&self, position: Position) -> u32 {
        let Meant { analysis, lines } = self.meant();
        let mut place = characters(&self.lines, self.written_offset(position) as u32);
        place.col = place.col.saturating_sub(if place.line == 0 { self.marks().0 } else { 0 });
        offset(&analysis.text, lines, place, Some(WideEncoding::Utf32)) as u32
    }

    /// Where a span of the analysis is.
    pub fn range(&self, span: Span) -> Range {
        let position = |offset| self.position(characters(&self.meant().lines, offset));
        Range { start: position(span.start), end: position(span.end) }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.range(span) }
    }

    /// Whether a place is in this text, and not in one of its sheets or in the copy of their cards.
    pub fn has(&self, source: &Source, span: Span) -> bool {
        source.name() == self.uri.0 && self.lines.line(source.line(span.end) - 1).is_some()
    }

    /// What is said of a sheet is shown where the rules first name one.
    pub fn range_of_sheet(&self) -> Range {
        let analysis = self.analysis();
        let at = (0..analysis.code.len()).find(|&at| analysis.sign(at) == "CARDS");
        at.and_then(|at| analysis.code.get(at + 2))
            .map(|file| self.range(file.span))
            .unwrap_or_default()
    }

    /// Where a span of a text is that the catalog made from this one.
    pub fn range_in(&self, source: &Source, span: Span) -> Range {
        let position = |at| {
            self.position(WideLineCol { line: source.line(at) - 1, col: source.column(at) - 1 })
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    fn position(&self, mut place: WideLineCol) -> Position {
        place.col += if place.line == 0 { self.marks().0 } else { 0 };
        self.written_position(offset(&self.text, &self.lines, place, Some(WideEncoding::Utf32)))
    }

    pub fn written_position(&self, offset: usize) -> Position {
        let place = self.lines.line_col((offset as u32).into());
        let wide = self.encoding().and_then(|encoding| self.lines.to_wide(encoding, place));
        Position { line: place.line, character: wide.map_or(place.col, |wide| wide.col) }
    }

    pub fn written_offset(&self, position: Position) -> usize {
        let place = WideLineCol { line: position.line, col: position.character };
        offset(&self.text, &self.lines, place, self.encoding())
    }

    fn encoding(&self) -> Option<WideEncoding> {
        (!self.client.counts_bytes).then_some(WideEncoding::Utf16)
    }
}

fn characters(lines: &LineIndex, offset: u32) -> WideLineCol {
    let place = lines.line_col(offset.into());
    let in_bytes = WideLineCol { line: place.line, col: place.col };
    lines.to_wide(WideEncoding::Utf32, place).unwrap_or(in_bytes)
}

/// A place past the end of a line or of the text is that end, and one within a character its start.
fn offset(text: &str, lines: &LineIndex, place: WideLineCol, units: Option<WideEncoding>) -> usize {
    let Some(start) = lines.offset(LineCol { line: place.line, col: 0 }) else { return text.len() };
    let next = lines.offset(LineCol { line: place.line + 1, col: 0 });
    let end = next.map_or(text.len(), |next| usize::from(next) - 1);
    let column = match units {
        Some(units) => lines.to_utf8(units, place).map_or(u32::MAX, |place| place.col),
        None => place.col,
    };
    text.floor_char_boundary(usize::from(start).saturating_add(column as usize).min(end))
}
