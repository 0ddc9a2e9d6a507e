//! Mends braces that do not pair up, before parsing.
//!
//! Counting alone blames the outermost block or the end of the text. The indentation shows where
//! the author thought that each block ended, which is nearly always the place to look.

use ruleplay_core::{Diagnostic, Span};

use crate::lexer::{Tok, Token};
use crate::reporter::Reporter;
use crate::word::Word;

/// The same tokens with braces added or dropped so that all pair up, each change reported.
pub fn mend(tokens: Vec<Token>, reporter: &mut Reporter) -> Vec<Token> {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count() as isize;
    let unclosed = count(Tok::OpenBrace) - count(Tok::CloseBrace);
    let mut mender =
        Mender { mended: Vec::new(), open: Vec::new(), unclosed, line_start: 0, reporter };
    for (at, &token) in tokens.iter().enumerate() {
        mender.take(token, tokens.get(at + 1));
    }
    mender.mended
}

struct Mender<'a> {
    mended: Vec<Token>,
    open: Vec<Open>,
    /// How many more `{` than `}` are still to be explained.
    unclosed: isize,
    line_start: u32,
    reporter: &'a mut Reporter,
}

#[derive(Clone, Copy)]
struct Open {
    brace: Token,
    /// Whether its contents follow on the same line or are indented, so that layout can be trusted.
    tidy: bool,
    spans_lines: bool,
    holds_choices: bool,
}

impl Mender<'_> {
    fn take(&mut self, token: Token, next: Option<&Token>) {
        while self.open.last().is_some_and(|&open| self.should_have_closed(open, token)) {
            self.close_before(token);
        }
        if token.starts_line {
            self.line_start = token.span.start;
        }
        if let Some(open) = self.open.last_mut() {
            open.spans_lines |= token.starts_line;
        }
        match token.kind {
            Tok::OpenBrace => {
                let tidy = next.is_some_and(|next| !next.starts_line || next.indent > token.indent);
                let holds_choices =
                    self.mended.last().is_some_and(|last| last.kind == Tok::Word(Word::CHOOSE));
                self.open.push(Open { brace: token, tidy, spans_lines: false, holds_choices });
            }
            Tok::CloseBrace if self.is_surplus(token, next) => {
                self.unclosed += 1;
                if self.reporter.is_full() || !self.open_for(token) {
                    let error = Diagnostic::error(token.span, "this `}` has no `{` to close");
                    let error = error.hint("delete it, or add the `{` that is missing");

                    self.reporter.push_unless_explained(error, self.line_start..token.span.start);
                    return;
                }
            }
            Tok::CloseBrace => drop(self.open.pop()),
            _ => {}
        }
        self.mended.push(token);
    }

    fn should_have_closed(&self, open: Open, token: Token) -> bool {
        let indent = open.brace.indent;
        match token.kind {
            Tok::End => true,
            _ if self.unclosed <= 0 => false,
            Tok::Word(Word::RULES) => true,
            Tok::Word(Word::WHEN | Word::OTHERWISE) if open.holds_choices => true,
            _ if !token.starts_line => false,
            Tok::OpenBrace => false,
            Tok::CloseBrace if token.indent == indent => open.tidy && self.shares_line(open),
            Tok::CloseBrace => {
                let mut outer = self.open.iter().rev().skip(1).take(8);
                token.indent < indent && outer.any(|outer| outer.brace.indent == token.indent)
            }
            _ => open.tidy && token.indent <= indent,
        }
    }

    /// Whether the block round this one opened on the same line, and so has the better claim.
    fn shares_line(&self, open: Open) -> bool {
        let outer = self.open.iter().rev().nth(1);
        outer.is_some_and(|outer| !outer.spans_lines) && !open.spans_lines
    }

    fn close_before(&mut self, token: Token) {
        let (Some(open), Some(&last)) = (self.open.pop(), self.mended.last()) else { return };
        let mut error = Diagnostic::error(open.brace.span, "this `{` is never closed");
        if last.span != open.brace.span && !last.span.range().is_empty() {
            error = error.related(last.span, "its `}` probably belongs after this");
        }
        if !(token.faulty && token.kind == Tok::End) {
            self.reporter.push(error.hint("add a `}` where the block ends"));
        }
        if !open.spans_lines {
            self.reporter.silence(open.brace.span.end..last.span.end);
        }
        self.unclosed -= 1;
        self.mended.push(after(last, Tok::CloseBrace));
    }

    fn is_surplus(&self, brace: Token, next: Option<&Token>) -> bool {
        let Some(open) = self.open.last() else { return true };
        let indent = open.brace.indent;
        let block_goes_on = next.is_some_and(|next| match next.kind {
            Tok::End | Tok::Word(Word::ELSE | Word::WHEN | Word::OTHERWISE) => false,
            Tok::CloseBrace => next.starts_line && next.indent >= indent,
            _ => next.starts_line && next.indent > indent,
        });
        self.unclosed < 0 && open.spans_lines && brace.indent > indent && block_goes_on
    }

    /// Adds the `{` of `close`, if the line that it is aligned with heads indented lines.
    fn open_for(&mut self, close: Token) -> bool {
        let is_head = |token: &Token| token.starts_line && token.indent <= close.indent;
        let Some(head) = self.mended.iter().rposition(is_head) else { return false };
        let Some(length) = self.mended[head + 1..].iter().position(|t| t.starts_line) else {
            return false;
        };
        let last = self.mended[head + length];
        let has_brace = matches!(last.kind, Tok::OpenBrace | Tok::CloseBrace);
        let balance = self.mended[head + length + 1..].iter().try_fold(0u32, |depth, token| {
            match token.kind {
                Tok::OpenBrace => Some(depth + 1),
                Tok::CloseBrace => depth.checked_sub(1),
                _ => Some(depth),
            }
        });
        if !close.starts_line || last.indent != close.indent || has_brace || balance != Some(0) {
            return false;
        }
        let error = Diagnostic::error(last.span, "a `{` is missing after this");
        self.reporter.push(error.related(close.span, "this `}` has nothing to close"));
        self.mended.insert(head + length + 1, after(last, Tok::OpenBrace));
        true
    }
}

/// A token that is not in the text.
fn after(token: Token, kind: Tok) -> Token {
    let span = Span { start: token.span.end, end: token.span.end };
    Token { kind, span, starts_line: false, indent: token.indent, faulty: true }
}
