//! Undoes what pasting does to a text: a fence around it, curly quotes, and spaces that only look
//! plain. Every text passes through here on its way to an engine.
//!
//! Each character keeps its line and column, and strings and comments stay as they are.

mod fence;
mod pieces;

use ruleplay_core::{Diagnostic, Source, Span};

use crate::text::{tidy, too_large};
use crate::{MAX_FILE_BYTES, Messages};
pub(crate) use fence::block as fenced_block;
use pieces::{Piece, is_curly, pieces};

/// A value may take two bytes in the file, and a hundred or more in memory.
pub const MAX_JSON_VALUES: usize = 2_000_000;
/// Those of the values that are lists or objects, which take several times as much.
const MAX_JSON_BRACKETS: usize = 200_000;

/// Word processors break lines with these, where a text editor may show no break.
const SOFT_BREAKS: [char; 4] = ['\u{b}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Web pages leave these in what is copied from them. They have no width.
const INVISIBLE: [char; 5] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}'];

/// What tells where a text's strings and comments are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Bgl,
    Json,
    /// A Baba level.
    Grid,
    /// A `.fw` file, or the buffer of a deck.
    Deck,
    /// CSV. Every cell is a string, so only a fence is taken off.
    Sheet,
}

/// The text as its author meant it.
pub fn normalise(source: &Source, syntax: Syntax, messages: &mut Messages) -> Option<Source> {
    if source.text().len() as u64 > MAX_FILE_BYTES {
        return messages.accept(Err(too_large(source.name())));
    }
    let text = tidy(source.text());
    let mut warnings = Vec::new();
    let mended = fence::block(&text, syntax, &mut warnings).and_then(|block| {
        let mut mended = "\n".repeat(text[..block.start].matches('\n').count());
        mend(&text[..block.end], block.start, syntax, &mut mended, &mut warnings)?;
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
    let is_space = |c| is_odd_space(c) || INVISIBLE.contains(&c);
    lines.flat_map(str::chars).map(|c| if is_space(c) { ' ' } else { c }).collect()
}

/// Adds `text[from..]` to `mended`.
fn mend(
    text: &str,
    from: usize,
    syntax: Syntax,
    mended: &mut String,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    if syntax == Syntax::Sheet {
        mended.push_str(&text[from..]);
        return Ok(());
    }
    let (mut values, mut brackets, mut soft_break) = (0, 0, None);
    for (piece, range) in pieces(text, from, syntax) {
        let (written, span) = (&text[range.clone()], Span::new(range.clone()));
        let is_in_quotes = syntax == Syntax::Bgl && matches!(piece, Piece::Text | Piece::CurlyText);
        if !is_in_quotes && syntax != Syntax::Json {
            let first = || written.match_indices(SOFT_BREAKS).next();
            soft_break = soft_break.or_else(|| first().map(|(at, it)| (range.start + at, it)));
        }
        match piece {
            Piece::Sign(sign @ (',' | '[' | '{')) if syntax == Syntax::Json => {
                values += 1;
                brackets += usize::from(sign != ',');
                if values > MAX_JSON_VALUES || brackets > MAX_JSON_BRACKETS {
                    let message = "there are too many values: JSON may have up to 2,000,000, of \
                                   which 200,000 may be lists or objects";
                    return Err(Diagnostic::error(span, message));
                }
                mended.push_str(written);
            }
            Piece::Sign(c) if INVISIBLE.contains(&c) => {
                let is_in_word = mended.ends_with(char::is_alphanumeric)
                    && text[range.end..]
                        .trim_start_matches(INVISIBLE)
                        .starts_with(char::is_alphanumeric);
                if is_in_word && syntax != Syntax::Grid {
                    let code = u32::from(c);
                    let message = format!("there is an invisible character here (U+{code:04X})");
                    return Err(Diagnostic::error(span, message).hint("delete it"));
                }
                mended.push(' ');
            }
            Piece::Sign(c) => mended.push(if is_odd_space(c) { ' ' } else { c }),
            Piece::Comment | Piece::Text => mended.push_str(written),
            Piece::CurlyText => straighten(written, mended),
            Piece::UnclearQuote => {
                let message = "a text has curly quotes, and it is not clear where it ends";
                let hint = "put straight quotes around it, like \"this\"";
                return Err(Diagnostic::error(span, message).hint(hint));
            }
        }
    }
    warnings.extend(soft_break.map(|(at, sign)| {
        let message = "this is a word processor's line break, which does not end a line here";
        Diagnostic::warning(Span::new(at..at + sign.len()), message)
            .hint("delete it, and press Enter in a plain text editor")
    }));
    Ok(())
}

/// Within a text in curly quotes, the only ones are escaped, and were typed as `\"`.
fn straighten(text: &str, mended: &mut String) {
    mended.extend(text.chars().map(|c| if is_curly(c) { '"' } else { c }));
}

fn is_odd_space(c: char) -> bool {
    (c.is_whitespace() && c != '\n' && c != '\t') || c == '\u{feff}'
}
