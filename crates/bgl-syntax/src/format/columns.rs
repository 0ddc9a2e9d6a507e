//! Keeps in line what the author lined up: the columns of a table, comments at the ends of lines,
//! and a line that goes on under something in the line above.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::indent::Line;
use super::piece::Piece;
use crate::lexer::{MINUS, Tok};

/// A column goes on past one line that has nothing in it.
const REACH: usize = 2;

/// The blanks before each piece: its line's indentation, or its distance from the piece before.
pub fn blanks(pieces: &[Piece], spaces: &[usize], lines: &[Line]) -> Vec<usize> {
    let mut finder = Finder { pieces, spaces, ..Finder::default() };
    let mut layout = Layout { pieces, starts: vec![0; pieces.len()], blanks: spaces.to_vec() };
    for line in lines {
        finder.take(line);
        layout.blanks[line.pieces.start] = line.indent;
    }
    // From left to right, so that all before a piece in its line has its place already.
    finder.columns.sort_by_key(Column::order);
    finder.columns.iter().for_each(|column| layout.place(column));
    layout.blanks
}

/// Pieces that the author had under each other. Most are alone in theirs.
struct Column {
    cells: Vec<usize>,
    /// Pieces that start a line, each with the piece that it stands under.
    hanging: Vec<(usize, usize)>,
    /// The edges that all share. Numbers may share only the right one.
    left: Option<usize>,
    right: Option<usize>,
    last_row: usize,
}

impl Column {
    /// A place on the screen that each of its pieces covered.
    fn order(&self) -> Option<usize> {
        self.left.or(self.right)
    }
}

/// Pieces of different sorts are under each other only by chance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Item,
    Word(&'static str),
    Assignment,
    Value { after: Discriminant<Tok> },
    Other(Discriminant<Tok>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edge {
    Left(usize),
    Right(usize),
}

#[derive(Default)]
struct Finder<'a> {
    pieces: &'a [Piece<'a>],
    spaces: &'a [usize],
    columns: Vec<Column>,
    latest: HashMap<(Sort, Edge), usize>,
    /// Only lines of code are counted.
    row: usize,
    /// What a line could hang under, with its column: a piece of the last line of code.
    above: Vec<(usize, usize)>,
    /// The same for a comment: one that ends the line before.
    comment_above: Option<(usize, usize)>,
}

impl Finder<'_> {
    fn take(&mut self, line: &Line) {
        let (pieces, first) = (self.pieces, line.pieces.start);
        let is_code = !pieces[line.pieces.clone()].iter().all(Piece::is_comment);
        self.row += usize::from(is_code);
        let mut targets = Vec::new();
        match self.target_of(line, is_code) {
            Some((target, column)) => {
                self.columns[column].hanging.push((first, target));
                self.columns[column].right = None;
                targets.push((first, column));
            }
            None => drop(self.start_column(first)),
        }
        for at in first + 1..line.pieces.end {
            // What follows a text or a comment of several lines is in no column.
            if pieces[at].column < pieces[at - 1].column + pieces[at - 1].width
                || pieces[at - 1].text.contains(['\n', '\r'])
            {
                break;
            }
            let column = self.add_cell(at);
            if self.spaces[at] > 0 || pieces[at - 1].opens() {
                targets.push((at, column));
            }
        }
        self.comment_above = targets.last().copied().filter(|&(at, _)| pieces[at].is_comment());
        if is_code {
            self.above = targets;
        }
    }

    fn target_of(&self, line: &Line, is_code: bool) -> Option<(usize, usize)> {
        let piece = &self.pieces[line.pieces.start];
        let is_over = |&(at, column): &(usize, usize)| {
            self.columns[column].left == Some(piece.column)
                && (self.pieces[at].starts_item() || !piece.starts_item())
        };
        if piece.is_left_alone || piece.follows_empty_line {
            return None;
        }
        let in_code = || {
            let from = line.may_hang_from.filter(|_| is_code)?;
            self.above.iter().copied().find(is_over).filter(|&(at, _)| at >= from)
        };
        self.comment_above.filter(|_| !is_code).filter(is_over).or_else(in_code)
    }

    fn start_column(&mut self, at: usize) -> usize {
        let (left, right) = self.edges(at);
        let (cells, hanging) = (vec![at], Vec::new());
        self.columns.push(Column { cells, hanging, left, right, last_row: self.row });
        self.columns.len() - 1
    }

    fn add_cell(&mut self, at: usize) -> usize {
        // Only a number is set off from its bracket, as in `link( 4, 14)`.
        let is_padded = self.pieces[at].kind == Tok::Int && self.pieces[at - 1].opens();
        if (self.spaces[at] == 0 && !is_padded) || self.pieces[at].is_left_alone {
            return self.start_column(at);
        }
        let (sort, (left, right)) = (self.sort(at), self.edges(at));
        let edges = [left.map(Edge::Left), right.map(Edge::Right)].into_iter().flatten();
        let mut known = edges.clone().filter_map(|edge| self.latest.get(&(sort, edge)).copied());
        let found = known.find(|&index| {
            let column = &self.columns[index];
            (1..=REACH).contains(&(self.row - column.last_row))
                && (column.left == left || column.right.is_some() && column.right == right)
        });
        let index = found.unwrap_or_else(|| self.start_column(at));
        if found.is_some() {
            let column = &mut self.columns[index];
            column.cells.push(at);
            column.left = column.left.filter(|_| column.left == left);
            column.right = column.right.filter(|_| column.right == right);
            column.last_row = self.row;
        }
        self.latest.extend(edges.map(|edge| ((sort, edge), index)));
        index
    }

    fn edges(&self, at: usize) -> (Option<usize>, Option<usize>) {
        let piece = &self.pieces[at];
        (Some(piece.column), (piece.kind == Tok::Int).then_some(piece.column + piece.width - 1))
    }

    fn sort(&self, at: usize) -> Sort {
        match self.pieces[at].kind {
            _ if self.pieces[at].starts_item() => Sort::Item,
            Tok::Word(word) => Sort::Word(word.text()),
            Tok::Equals | Tok::Update(_) => Sort::Assignment,
            Tok::Name | Tok::Int | MINUS => {
                Sort::Value { after: discriminant(&self.pieces[at - 1].kind) }
            }
            other => Sort::Other(discriminant(&other)),
        }
    }
}

struct Layout<'a> {
    pieces: &'a [Piece<'a>],
    starts: Vec<usize>,
    blanks: Vec<usize>,
}

impl Layout<'_> {
    fn place(&mut self, column: &Column) {
        let cells = || column.cells.iter().copied();
        let is_padded = |at| self.written_gap(at) > self.blanks[at].min(1);
        // The first things in braces need no column but that of the braces.
        let follows_brace = |at: usize| self.pieces[at - 1].kind == Tok::OpenBrace;
        if cells().len() > 1 && cells().any(is_padded) && !cells().all(follows_brace) {
            self.line_up(&column.cells);
        }
        cells().for_each(|at| self.starts[at] = self.end_before(at) + self.blanks[at]);
        for &(at, target) in &column.hanging {
            (self.starts[at], self.blanks[at]) = (self.starts[target], self.starts[target]);
        }
    }

    /// Moves the cells as one, as far left as they all fit.
    fn line_up(&mut self, cells: &[usize]) {
        let gaps = || cells.iter().map(|&at| self.written_gap(at));
        let (first, narrowest) = (&self.pieces[cells[0]], gaps().min().unwrap_or(0));
        let parts_items = first.starts_item() && self.pieces[cells[0] - 1].kind != Tok::OpenBrace;
        let is_meant = parts_items || first.is_comment() || gaps().any(|gap| gap > narrowest);
        let has_tabs = cells.iter().any(|&at| self.pieces[at].gap.contains('\t'));
        let margin = if is_meant && !has_tabs { narrowest } else { 0 };
        let shift_for = |at: usize| {
            let start = self.end_before(at) + self.blanks[at].max(margin);
            start.cast_signed() - self.pieces[at].column.cast_signed()
        };
        let shift = cells.iter().map(|&at| shift_for(at)).max().unwrap_or(0);
        for &at in cells {
            let start = self.pieces[at].column.saturating_add_signed(shift);
            self.blanks[at] = start - self.end_before(at);
        }
    }

    fn written_gap(&self, at: usize) -> usize {
        self.pieces[at].column - (self.pieces[at - 1].column + self.pieces[at - 1].width)
    }

    fn end_before(&self, at: usize) -> usize {
        if self.pieces[at].starts_line {
            0
        } else {
            self.starts[at - 1] + self.pieces[at - 1].width
        }
    }
}
