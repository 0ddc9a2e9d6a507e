//! Lays a text out tidily. Only blanks change, and every line break is the author's.
//!
//! [`spacing`] says how far apart two pieces of a line stand, [`indent`] where each line starts,
//! and [`columns`] lines up again what the author had lined up.

mod columns;
mod indent;
mod piece;
mod spacing;

use ruleplay_core::Diagnostic;

use crate::lexeme::lexemes;
use crate::lexer::Tok;
use crate::parser::parse;
use piece::{Piece, lines_of};

/// Moving one column can make or break another, which the next pass settles.
const MOST_PASSES: usize = 20;

/// Each takes up to 300 bytes of memory.
const MOST_PIECES: usize = 1_000_000;

/// The text laid out tidily, or its syntax errors. Formatting the result changes nothing.
///
/// A byte order mark stays, and every line gets the end that the first one has.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut parsed = parse(text);
    if parsed.has_errors() {
        parsed.diagnostics.retain(Diagnostic::is_error);
        return Err(parsed.diagnostics);
    }
    let all = lexemes(text, &parsed);
    if let Some(surplus) = all.get(MOST_PIECES) {
        let message = "at most 1,000,000 words, numbers, signs and comments can be formatted";
        return Err(vec![Diagnostic::error(surplus.span, message)]);
    }
    let original = piece::cut(text, &all, &parsed);
    drop((parsed, all));
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let first_break = original.iter().find(|piece| piece.gap.contains(['\r', '\n']));
    let line_end = line_end(first_break.map_or("", |piece| piece.gap));
    let mut formatted = lay_out(&original, mark, line_end);
    if formatted == text {
        return Ok(formatted);
    }
    for _ in 0..MOST_PASSES {
        let parsed = parse(&formatted);
        let pieces = piece::cut(&formatted, &lexemes(&formatted, &parsed), &parsed);
        let is_same = pieces.len() == original.len()
            && pieces.iter().zip(&original).all(|(new, old)| new.says_the_same_as(old));
        if parsed.has_errors() || !is_same {
            break;
        }
        let again = lay_out(&pieces, mark, line_end);
        if again == formatted {
            return Ok(formatted);
        }
        formatted = again;
    }
    let error = Diagnostic::error(None, "this text could not be formatted safely");
    Err(vec![error.hint("this is a fault in Ruleplay, not in the game")])
}

/// How the first line of a text ends.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(end) if end.starts_with("\r\n") => "\r\n",
        Some(end) if end.starts_with('\r') => "\r",
        _ => "\n",
    }
}

fn lay_out(pieces: &[Piece], mark: &str, line_end: &str) -> String {
    let spaces = spacing::spaces(pieces);
    let lines = indent::lines(pieces);
    let blanks = columns::blanks(pieces, &spaces, &lines);
    let mut text = String::from(mark);
    for (at, piece) in pieces.iter().enumerate() {
        if piece.is_left_alone {
            text += &lines_of(piece.gap).collect::<Vec<_>>().join(line_end);
        } else {
            if at > 0 && piece.starts_line {
                let is_apart = piece.follows_empty_line
                    && pieces[at - 1].kind != Tok::OpenBrace
                    && piece.kind != Tok::CloseBrace;
                text += &line_end.repeat(1 + usize::from(is_apart));
            }
            text.extend(std::iter::repeat_n(' ', blanks[at]));
        }
        if piece.is_comment() {
            let indent = (piece.starts_line && !piece.is_left_alone).then_some(blanks[at]);
            text += &comment_lines(piece, indent).join(line_end);
        } else {
            text += piece.text;
        }
    }
    text + line_end
}

/// The later lines of a comment move with its first, so that a drawing in it stays whole.
fn comment_lines(comment: &Piece, indent: Option<usize>) -> Vec<String> {
    let lines = || lines_of(comment.text).map(str::trim_end);
    let old = lines_of(comment.gap).last().unwrap_or_default().trim_start_matches('\u{feff}');
    let can_move = lines().skip(1).all(|line| line.is_empty() || line.starts_with(old));
    let moved = |(number, line): (usize, &str)| match indent {
        Some(indent) if can_move && number > 0 && !line.is_empty() => {
            " ".repeat(indent) + &line[old.len()..]
        }
        _ => line.to_owned(),
    };
    lines().enumerate().map(moved).collect()
}
