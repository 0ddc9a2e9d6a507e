//! The part of a source line that is drawn for one place.
//!
//! annotate-snippets can trim lines too, but not those of wide characters, and it lets some control
//! characters through.

use std::ops::Range;

use console::measure_text_width;
use ruleplay_core::{Source, Span, printable};

const GAP: &str = "...";

/// As annotate-snippets draws it.
const TAB_WIDTH: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// Safe for a terminal.
    pub text: String,
    /// The bytes of `text` that show the place.
    pub mark: Range<usize>,
}

impl Excerpt {
    /// The first line of `span`, cut to about `width` columns around its start.
    pub fn new(source: &Source, span: Span, width: usize) -> Excerpt {
        let (before, after) = source.text().split_at(span.start as usize);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();

        let (_, wanted_after) = fitting(after.chars(), width * 2 / 3);
        let (kept_before, used) = fitting(before.chars().rev(), width - wanted_after);
        let (kept_after, _) = fitting(after.chars(), width - used);
        let (marked, rest) = after[..kept_after].split_at(span.range().len().min(kept_after));

        let mut text = if kept_before < before.len() { GAP.to_owned() } else { String::new() };
        text += &printable(&before[before.len() - kept_before..]);
        let start = text.len();
        text += &printable(marked);
        let mark = start..text.len();
        text += &printable(rest);
        if kept_after < after.len() {
            text += GAP;
        }
        Excerpt { text, mark }
    }
}

/// The bytes and the columns of as many characters as fit in `width`.
fn fitting(characters: impl Iterator<Item = char>, width: usize) -> (usize, usize) {
    let (mut bytes, mut columns) = (0, 0);
    for c in characters {
        let needed = match c {
            '\t' => TAB_WIDTH,
            _ => measure_text_width(c.encode_utf8(&mut [0; 4])).max(1),
        };
        if columns + needed > width {
            break;
        }
        (bytes, columns) = (bytes + c.len_utf8(), columns + needed);
    }
    (bytes, columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_only_if_it_must_be() {
        let source = Source::new("a", "zero\nabcdefghijkl\ntwo");
        let cut = |range, width| {
            let Excerpt { text, mark } = Excerpt::new(&source, Span::new(range), width);
            format!("{}[{}]{}", &text[..mark.start], &text[mark.clone()], &text[mark.end..])
        };
        assert_eq!(cut(15..20, 12), "abcdefghij[kl]");
        assert_eq!(cut(6..7, 12), "a[b]cdefghijkl");
        assert_eq!(cut(10..11, 6), "...de[f]ghi...");
        assert_eq!(cut(5..17, 6), "[abcdef]...");
    }
}
