//! Cuts a text into strings, comments and single signs, just as its engine will.

use std::ops::Range;

use super::{INVISIBLE, Syntax, is_odd_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A character outside all strings and comments.
    Sign(char),
    /// A comment that ends with its line.
    Comment,
    /// A string in straight quotes, a comment in brackets, or a deck's name.
    Text,
    /// A string that starts with a curly quote.
    CurlyText,
    /// A curly quote that cannot be paired.
    UnclearQuote,
}

/// The pieces of `text[from..]`, each with its place in `text`.
pub fn pieces(
    text: &str,
    from: usize,
    syntax: Syntax,
) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let mut at = from;
    // Where the name or author on this line of a deck starts, and its length.
    let mut free_text = None;
    std::iter::from_fn(move || {
        let (start, rest) = (at, &text[at..]);
        let first = rest.chars().next()?;
        let (piece, length) = match (syntax, first) {
            _ if let Some((_, length)) = free_text.take_if(|&mut (at, _)| at == start) => {
                (Piece::Text, length)
            }
            (Syntax::Bgl, '/') if rest.starts_with("//") => (Piece::Comment, line(rest).len()),
            (Syntax::Bgl, '/') if rest.starts_with("/*") => {
                (Piece::Text, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            (Syntax::Grid | Syntax::Deck, '#') => (Piece::Comment, line(rest).len()),
            (Syntax::Bgl, '"') => {
                (Piece::Text, next(rest, |c| c == '"').map_or(rest.len(), |it| it.1))
            }
            (Syntax::Sheet, '"') => (Piece::Text, rest[1..].find('"').map_or(1, |end| end + 2)),
            (Syntax::Json, '"') => json_text(rest),
            (Syntax::Bgl | Syntax::Json, _) if is_curly(first) => curly_text(rest, first),
            (Syntax::Deck, ':') => {
                free_text = name_or_author(text, start);
                (Piece::Sign(first), 1)
            }
            _ => (Piece::Sign(first), first.len_utf8()),
        };
        at += length;
        Some((piece, start..at))
    })
}

/// The double quotes that word processors put in, in one language or another.
pub fn is_curly(c: char) -> bool {
    matches!(c, '“' | '”' | '„' | '‟' | '«' | '»')
}

fn line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// The first wanted character after the first of `text` that is not escaped, and where it ends.
fn next(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<(char, usize)> {
    let mut is_escaped = false;
    text.char_indices().skip(1).find_map(|(at, c)| {
        let is_found = !is_escaped && is_wanted(c);
        is_escaped = c == '\\' && !is_escaped;
        is_found.then_some((c, at + c.len_utf8()))
    })
}

/// A string of JSON ends on its line.
fn json_text(rest: &str) -> (Piece, usize) {
    match next(rest, |c| c == '"' || c == '\n') {
        Some(('"', end)) => (Piece::Text, end),
        _ if line(rest).contains(is_curly) => (Piece::UnclearQuote, line(rest).len()),
        _ => (Piece::Text, line(rest).len()),
    }
}

fn curly_text(rest: &str, opener: char) -> (Piece, usize) {
    let is_stop = |c| is_curly(c) || c == '"' || c == '\n';
    let is_closer = |closer: char, end: usize| {
        // In `“a “b” c”` the second quote opens a text within the text.
        let following = || next(&rest[end - closer.len_utf8()..], is_stop).map(|(c, _)| c);
        let opens = closer == opener && closer != '”' && matches!(following(), Some('”' | '»'));
        closer != '\n' && !opens && !rest[end..].starts_with(char::is_alphanumeric)
    };
    match next(rest, is_stop) {
        Some((closer, end)) if is_closer(closer, end) => (Piece::CurlyText, end),
        _ => (Piece::UnclearQuote, opener.len_utf8()),
    }
}

/// The start and length of the value after this colon, if it is free text.
fn name_or_author(text: &str, colon: usize) -> Option<(usize, usize)> {
    let is_space = |c| c == '\t' || is_odd_space(c) || INVISIBLE.contains(&c);
    let key = text[..colon].trim_end_matches(is_space);
    if !key.ends_with("name") && !key.ends_with("author") {
        return None;
    }
    let value = text[colon + 1..].trim_start_matches(is_space);
    let length = value.split(['\n', '#']).next()?.trim_end_matches(is_space).len();
    (length > 0).then_some((text.len() - value.len(), length))
}
