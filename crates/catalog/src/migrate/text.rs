//! Changes to a text, made all at once.

use std::cmp::Reverse;
use std::ops::Range;

use ruleplay_core::Span;

/// Of several at one place, those that close come first. An outer part must be edited before an
/// inner one, so that they nest.
#[derive(Default)]
pub(super) struct Edits {
    closing: Vec<(Range<usize>, String)>,
    opening: Vec<(Range<usize>, String)>,
}

impl Edits {
    pub fn open(&mut self, at: u32, text: impl Into<String>) {
        self.replace(Span { start: at, end: at }, text);
    }

    pub fn close(&mut self, at: u32, text: impl Into<String>) {
        self.closing.push((at as usize..at as usize, text.into()));
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.opening.push((span.range(), text.into()));
    }

    pub fn added_text(&self) -> String {
        self.opening.iter().map(|(_, text)| &**text).collect()
    }

    pub fn apply(self, text: &str) -> String {
        let mut edits: Vec<_> = self.closing.into_iter().rev().chain(self.opening).collect();
        edits.sort_by_key(|(range, _)| (range.start, Reverse(range.is_empty())));
        let (mut result, mut done) = (String::new(), 0);
        for (range, new) in edits {
            push_apart(&mut result, &text[done..range.start]);
            push_apart(&mut result, &new);
            done = range.end;
        }
        push_apart(&mut result, &text[done..]);
        result
    }
}

/// Two words must not run together.
fn push_apart(text: &mut String, more: &str) {
    if text.ends_with(unicode_ident::is_xid_continue)
        && more.starts_with(unicode_ident::is_xid_continue)
    {
        text.push(' ');
    }
    text.push_str(more);
}
