//! Where each line starts.
//!
//! A line is indented one step from the line on which its block, bracket or action began, however
//! many of those began there.

use std::ops::Range;

use super::piece::Piece;
use crate::lexer::Tok;
use crate::word::Word;

const STEP: usize = 2;

pub struct Line {
    pub pieces: Range<usize>,
    pub indent: usize,
    /// It may instead stay under a piece of the line above, from this one on.
    pub may_hang_from: Option<usize>,
}

/// An item or a bracket that has begun and not ended.
#[derive(Clone, Copy)]
struct Open {
    start: usize,
    /// `None` for a bracket.
    item_end: Option<usize>,
    /// The line that its later lines are indented from.
    anchor: usize,
    /// Where an item's `ELSE` goes: where the item would, if it started a line.
    level: usize,
}

pub fn lines(pieces: &[Piece]) -> Vec<Line> {
    let starts: Vec<_> = (0..pieces.len()).filter(|&at| pieces[at].starts_line).collect();
    let ends = starts.iter().skip(1).copied().chain([pieces.len()]);
    let line = |(&start, end)| Line { pieces: start..end, indent: 0, may_hang_from: None };
    let lines = starts.iter().zip(ends).map(line).collect();
    let mut indenter = Indenter { pieces, headings: headings(pieces), lines, open: Vec::new() };
    let mut comments_from = 0;
    for line in 0..starts.len() {
        let mut code = indenter.lines[line].pieces.clone().filter(|&at| !pieces[at].is_comment());
        let Some(first) = code.next() else { continue };
        indenter.close_items(first);
        indenter.place(comments_from..line, line, first);
        [first].into_iter().chain(code).for_each(|at| indenter.take(line, at));
        comments_from = line + 1;
    }
    indenter.lines
}

/// For each piece, whether it is in the heading of a block whose contents start on a new line.
fn headings(pieces: &[Piece]) -> Vec<bool> {
    let mut headings = vec![false; pieces.len()];
    let (mut is_heading, mut ends_line) = (false, true);
    for (at, piece) in pieces.iter().enumerate().rev() {
        if piece.kind == Tok::OpenBrace {
            is_heading = ends_line && !piece.starts_line;
        }
        headings[at] = is_heading;
        is_heading &= !(piece.starts_item() || piece.starts_line && starts_clause(piece));
        ends_line = piece.starts_line || (ends_line && piece.is_comment());
    }
    headings
}

fn starts_clause(piece: &Piece) -> bool {
    matches!(piece.kind, Tok::Word(Word::ELSE | Word::WHEN | Word::OTHERWISE))
}

struct Indenter<'a> {
    pieces: &'a [Piece<'a>],
    headings: Vec<bool>,
    lines: Vec<Line>,
    open: Vec<Open>,
}

impl Indenter<'_> {
    fn close_items(&mut self, at: usize) {
        while self.open.pop_if(|open| open.item_end.is_some_and(|end| end <= at)).is_some() {}
    }

    /// Indents the line whose first token is `at`, and the lines of comment above it.
    fn place(&mut self, comments: Range<usize>, line: usize, at: usize) {
        let Some(&open) = self.open.last() else { return };
        let piece = &self.pieces[at];
        let outer = self.lines[open.anchor].indent;
        let is_clause = open.item_end.is_some() && starts_clause(piece);
        let indent = match piece.kind {
            _ if piece.starts_item() => outer + STEP,
            _ if piece.closes() || piece.kind == Tok::OpenBrace => outer,
            Tok::Word(Word::ELSE) if is_clause => open.level,
            _ if is_clause => self.after_decision(open, comments.start - 1),
            _ => self.continued(open, at),
        };
        for comment in &mut self.lines[comments] {
            comment.indent = if piece.closes() { indent + STEP } else { indent };
        }
        let may_hang = !piece.closes() && piece.kind != Tok::OpenBrace;
        let hangs_from = open.start + usize::from(!is_clause);
        self.lines[line].indent = indent;
        self.lines[line].may_hang_from = may_hang.then_some(hangs_from);
        // Lines that are indented from a hanging one would not look as if they were.
        self.lines[open.anchor].may_hang_from = None;
        if let Some(item) = self.open.last_mut().filter(|_| is_clause) {
            item.anchor = line;
        }
    }

    /// `WHEN NONE` and `OTHERWISE` stand under a `}` that starts the line above.
    fn after_decision(&self, decision: Open, above: usize) -> usize {
        let above = &self.lines[above];
        match self.pieces[above.pieces.start].kind {
            Tok::CloseBrace if above.pieces.start > decision.start => above.indent,
            _ => decision.level + STEP,
        }
    }

    /// The rest of a heading goes a step further, to stand apart from the block below it.
    fn continued(&self, open: Open, at: usize) -> usize {
        let indent = self.lines[open.anchor].indent + STEP;
        let opens_own_lines = open.item_end.is_none() && self.pieces[open.start + 1].starts_line;
        let item = self.open.iter().rfind(|open| open.item_end.is_some());
        match item.filter(|_| self.headings[at] && !opens_own_lines) {
            Some(item) => indent.max(self.lines[item.anchor].indent + 2 * STEP),
            None => indent,
        }
    }

    fn take(&mut self, line: usize, at: usize) {
        self.close_items(at);
        let (piece, around) = (&self.pieces[at], self.open.last().copied());
        let level = around.map_or(0, |open| self.lines[open.anchor].indent + STEP);
        let here = Open { start: at, item_end: piece.item_end, anchor: line, level };
        if piece.closes() {
            self.open.pop();
        } else if piece.kind == Tok::OpenBrace {
            self.open.push(Open { anchor: around.map_or(line, |item| item.anchor), ..here });
        } else if piece.opens() || piece.starts_item() {
            self.open.push(here);
        }
    }
}
