//! Undoes what pasting does to a text: a fence around it, curly quotes, and spaces that only look
//! plain. Every text passes through here on its way to an engine.
//!
//! Each character keeps its line and column, and strings and comments stay as they are.

mod fence;
mod lexer;

use ruleplay_core::{Diagnostic, Source, Span};

use crate::text::{tidy, too_large};
use crate::{MAX_FILE_BYTES, Messages};
pub(crate) use fence::block as fenced_block;
pub use lexer::Syntax;
use lexer::{CURLY_QUOTES, Token, tokens};

/// A value may take two bytes in the file, and a hundred or more in memory.
pub const MAX_JSON_VALUES: usize = 2_000_000;
/// Those of the values that are lists or objects, which take several times as much.
const MAX_JSON_BRACKETS: usize = 200_000;

/// Word processors break lines with these, where a text editor may show no break.
const SOFT_BREAKS: [char; 4] = ['\u{b}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Web pages leave these in what is copied from them. They have no width.
const INVISIBLE: [char; 5] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}'];

/// The text with plain spaces, straight quotes and no fence.
pub fn normalise(source: &Source, syntax: Syntax, messages: &mut Messages) -> Option<Source> {
    if source.text().len() as u64 > MAX_FILE_BYTES {
        return messages.accept(Err(too_large(source.name())));
    }
    let text = tidy(source.text());
    let mut warnings = Vec::new();
    let mended = fence::block(&text, syntax, &mut warnings).and_then(|block| {
        let mut mended = "\n".repeat(text[..block.start].matches('\n').count());
        match syntax {
            Syntax::Sheet => mended += &text[block],
            _ => warnings.extend(mend(&text[block.clone()], block.start, syntax, &mut mended)?),
        }
        Ok(mended)
    });
    let mended = mended.map_err(|error| warnings.push(error)).ok();
    if !warnings.is_empty() {
        messages.add_about(&Source::new(source.name(), text), warnings);
    }
    Some(Source::new(source.name(), mended?))
}

/// For a format in which empty lines count: the lines inside a fence, and the byte at which they
/// start.
pub(crate) fn inside_fence(source: &Source, messages: &mut Messages) -> Option<(Source, u32)> {
    let mut said = Vec::new();
    let block = fence::block(source.text(), Syntax::Grid, &mut said);
    let block = block.map_err(|error| said.push(error)).ok();
    messages.add_about(source, said);
    block.map(|block| {
        (Source::new(source.name(), &source.text()[block.clone()]), block.start as u32)
    })
}

/// Typed or pasted moves, without fence lines and with plain spaces.
pub fn normalise_moves(text: &str) -> String {
    let text = tidy(text);
    let lines = text.split_inclusive('\n').filter(|line| !fence::is_fence(line));
    lines.collect::<String>().replace(is_odd_space, " ")
}

/// Adds `text`, which starts at `offset` in its file, to `mended`. There may be a warning.
fn mend(
    text: &str,
    offset: usize,
    syntax: Syntax,
    mended: &mut String,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let place = |start, length| Span::new(offset + start..offset + start + length);
    let (mut values, mut brackets, mut soft_break) = (0, 0, None);
    for (token, range) in tokens(text, syntax) {
        let (written, rest) = (&text[range.clone()], &text[range.end..]);
        let first = written.chars().next().unwrap_or_default();
        let error =
            |message: &str| Diagnostic::error(place(range.start, first.len_utf8()), message);
        if syntax != Syntax::Json && !matches!(token, Token::Text | Token::Curly) {
            let found = || written.match_indices(SOFT_BREAKS).next();
            soft_break =
                soft_break.or_else(|| found().map(|(at, it)| place(range.start + at, it.len())));
        }
        if syntax == Syntax::Json && matches!(first, ',' | '[' | '{') {
            (values, brackets) = (values + 1, brackets + usize::from(first != ','));
            if values > MAX_JSON_VALUES || brackets > MAX_JSON_BRACKETS {
                return Err(error(
                    "there are too many values: JSON may have up to 2,000,000, of which 200,000 \
                     may be lists or objects",
                ));
            }
        }
        match token {
            Token::Sign
                if INVISIBLE.contains(&first)
                    && syntax != Syntax::Grid
                    && mended.ends_with(char::is_alphanumeric)
                    && rest.trim_start_matches(INVISIBLE).starts_with(char::is_alphanumeric) =>
            {
                let message =
                    format!("there is an invisible character here (U+{:04X})", first as u32);
                return Err(error(&message).hint("delete it"));
            }
            Token::Sign => mended.push(if is_odd_space(first) { ' ' } else { first }),
            // Any quotes within it are escaped, and were typed as `\"`.
            Token::Curly if ends_clearly(written, rest) => {
                *mended += &written.replace(CURLY_QUOTES, "\"")
            }
            Token::Curly | Token::Unclosed if written.contains(CURLY_QUOTES) => {
                return Err(error("a text has curly quotes, and it is not clear where it ends")
                    .hint("put straight quotes around it, like \"this\""));
            }
            Token::Label => {
                let is_blank = |c| c == '\t' || is_odd_space(c);
                let value =
                    written.split_once(':').map_or("", |it| it.1).trim_start_matches(is_blank);
                let (key, kept) =
                    (&written[..written.len() - value.len()], value.trim_end_matches(is_blank));
                let [key, blanks] =
                    [key, &value[kept.len()..]].map(|it| it.replace(is_odd_space, " "));
                mended.extend([&key, kept, &blanks]);
            }
            Token::Comment | Token::Text | Token::Curly | Token::Unclosed => *mended += written,
        }
    }
    Ok(soft_break.map(|span| {
        Diagnostic::warning(
            span,
            "this is a word processor's line break, which does not end a line here",
        )
        .hint("delete it, and press Enter in a plain text editor")
    }))
}

/// Whether the last quote of `string` closes it. In `“a “b” c”` the second opens one within it.
fn ends_clearly(string: &str, rest: &str) -> bool {
    let next_quote = rest.chars().find(|c| CURLY_QUOTES.contains(c) || matches!(c, '"' | '\n'));
    let is_opener = string.chars().next() == string.chars().next_back() && !string.ends_with('”');
    !(rest.starts_with(char::is_alphanumeric) || is_opener && matches!(next_quote, Some('”' | '»')))
}

fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\t' || c == '\u{feff}' || INVISIBLE.contains(&c)
}
