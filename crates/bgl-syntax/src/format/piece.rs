//! The tokens and comments of a text, each with the place where the author put it.

use unicode_width::UnicodeWidthStr;

use crate::lexer::Tok;
use crate::{Lexeme, Misleading, Parsed, misleading_layout};

const TAB_WIDTH: usize = 4;

pub struct Piece<'a> {
    /// [`Tok::CommentStart`] for any comment.
    pub kind: Tok,
    pub text: &'a str,
    /// The blanks before it.
    pub gap: &'a str,
    pub starts_line: bool,
    pub follows_empty_line: bool,
    /// On the screen, from 0.
    pub column: usize,
    pub width: usize,
    /// If it starts a declaration, an action or an entry of a list: the first piece after that.
    pub item_end: Option<usize>,
    /// It follows `// fmt: off`, or its blanks show a slip.
    pub is_left_alone: bool,
}

impl Piece<'_> {
    pub fn is_comment(&self) -> bool {
        self.kind == Tok::CommentStart
    }

    pub fn starts_item(&self) -> bool {
        self.item_end.is_some()
    }

    pub fn opens(&self) -> bool {
        matches!(self.kind, Tok::OpenBrace | Tok::OpenParen | Tok::OpenSquare)
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, Tok::CloseBrace | Tok::CloseParen | Tok::CloseSquare)
    }

    pub fn says_the_same_as(&self, other: &Piece) -> bool {
        let is_same_text = match self.is_comment() {
            true => lines_of(self.text).map(str::trim).eq(lines_of(other.text).map(str::trim)),
            false => self.text == other.text,
        };
        is_same_text && (self.kind, self.item_end) == (other.kind, other.item_end)
    }
}

pub fn cut<'a>(text: &'a str, lexemes: &[Lexeme], parsed: &Parsed) -> Vec<Piece<'a>> {
    let mut pieces = Vec::with_capacity(lexemes.len());
    let (mut end, mut column, mut is_left_alone) = (0, 0, false);
    for lexeme in lexemes {
        let (gap, written) = (&text[end..lexeme.span.start as usize], &text[lexeme.span.range()]);
        let breaks = lines_of(gap).count() - 1;
        let start = column_after(column, gap);
        pieces.push(Piece {
            kind: lexeme.token,
            text: written,
            gap,
            starts_line: breaks > 0 || end == 0,
            follows_empty_line: breaks > 1,
            column: start,
            width: written.width().max(1),
            item_end: None,
            is_left_alone,
        });
        (end, column) = (lexeme.span.end as usize, start + written.width());
        match written.strip_prefix("//").map(str::trim) {
            Some("fmt: off") => is_left_alone = true,
            Some("fmt: on") => is_left_alone = false,
            _ => {}
        }
    }
    let piece_at = |offset| lexemes.partition_point(|lexeme| lexeme.span.start < offset);
    for Misleading { evidence, .. } in misleading_layout(text, parsed) {
        let kept = &mut pieces[piece_at(evidence.start)..piece_at(evidence.end)];
        kept.iter_mut().for_each(|piece| piece.is_left_alone = true);
    }
    for item in &parsed.items {
        if let Some(first) = pieces.get_mut(piece_at(item.start)) {
            first.item_end = Some(piece_at(item.end));
        }
    }
    pieces
}

/// Split at any kind of line end. There is always one line more than there are ends.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\r', '\n']))
}

fn column_after(column: usize, text: &str) -> usize {
    let (column, line) = text.rfind(['\r', '\n']).map_or((column, text), |at| (0, &text[at + 1..]));
    let mut parts = line.split('\t');
    let first = column + parts.next().map_or(0, str::width);
    parts.fold(first, |column, part| (column / TAB_WIDTH + 1) * TAB_WIDTH + part.width())
}
