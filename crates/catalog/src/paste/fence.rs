//! Finds the block of a text that was copied with its Markdown fence.

use std::ops::Range;

use ruleplay_core::{Diagnostic, Span};

use super::lexer::{Syntax, Token, tokens};

const MARKS: [&str; 2] = ["```", "~~~"];

/// Whether a line is a fence, with or without the name of a language.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim();
    let language = line.trim_start_matches(['`', '~']).trim_start();
    let is_word = |is_letter: fn(&u8) -> bool| {
        language.bytes().all(|byte| is_letter(&byte) || byte == b'-' || byte.is_ascii_digit())
    };
    MARKS.iter().any(|mark| line.starts_with(mark))
        && (language.is_empty() || language.starts_with(char::is_alphabetic))
        && (is_word(u8::is_ascii_lowercase) || is_word(u8::is_ascii_uppercase))
}

/// The lines between the fences, or all of a text that has none.
pub fn block(
    text: &str,
    syntax: Syntax,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Range<usize>, Diagnostic> {
    let is_blank = |range: Range<usize>| text[range].trim().is_empty();
    let place = |line: &Range<usize>| {
        Span::new(line.start..line.start + text[line.clone()].trim_end().len())
    };
    match &fences(text, syntax)[..] {
        [] => Ok(0..text.len()),
        [only] if is_blank(0..only.start) => Ok(only.end..text.len()),
        [only] if is_blank(only.end..text.len()) => Ok(0..only.start),
        [only] => {
            let message = "this fence has no second one, so it is not clear which side to read";
            Err(Diagnostic::error(place(only), message)
                .hint("delete it, and all that is not to be read"))
        }
        [open, close] => {
            if !is_blank(0..open.start) || !is_blank(close.end..text.len()) {
                let message = "only this fenced block is read, and the text around it is not";
                let hint = "delete the fences, and all that is not to be read";
                warnings.push(Diagnostic::warning(place(open), message).hint(hint));
            }
            Ok(open.end..close.start)
        }
        [_, _, third, ..] => {
            let message = "this is a second fenced block, and a file holds one";
            Err(Diagnostic::error(place(third), message).hint("save each in a file of its own"))
        }
    }
}

/// The first three fence lines. Until one is found, the text may be as it should be, and one inside
/// a string or comment is none.
fn fences(text: &str, syntax: Syntax) -> Vec<Range<usize>> {
    if !MARKS.iter().any(|mark| text.contains(mark)) {
        return Vec::new();
    }
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some(*end - line.len()..*end)
    });
    let mut tokens = tokens(text, syntax).peekable();
    let mut is_quoted = |line: &Range<usize>| {
        while tokens.next_if(|(_, range)| range.end <= line.start).is_some() {}
        matches!(tokens.peek(), Some((Token::Text, _)))
    };
    let fences = lines.filter(|line| is_fence(&text[line.clone()]));
    fences.skip_while(|line| is_quoted(line)).take(3).collect()
}
