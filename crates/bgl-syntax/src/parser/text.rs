//! Text in quotes: captions, colours, prompts and messages.

use ruleplay_core::{Diagnostic, Span};

use super::{Parse, Parser};
use crate::ast::{Expr, ExprKind, Look, Name, SayPart, Step, Text};
use crate::lexer::{Tok, name_length, starts_name};
use crate::occurrence::{Clue, Names, Usage};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn look(&mut self) -> Parse<Look> {
        let caption = (self.kind() == Tok::Text).then(|| self.string());
        let color = self.quoted_after(Word::COLOR, "COLOR \"red\"", "a colour in quotes")?;
        let image = self.quoted_after(Word::IMAGE, "IMAGE \"art/king.png\"", "a file in quotes")?;
        Ok(Look { caption, color, image })
    }

    fn quoted_after(&mut self, word: Word, form: &'static str, what: &str) -> Parse<Option<Text>> {
        self.could_be(&[word]);
        let is_name = self.at_name() && self.ahead(1).kind != Tok::Text;
        // In a list of names, one called `IMAGE` may have a caption.
        let is_member = word == Word::IMAGE && self.item.holder.is_none();
        if is_name || is_member || !self.eat_word(word) {
            return Ok(None);
        }
        if self.kind() != Tok::Text {
            self.item.form = Some(form);
            return Err(self.missing(what));
        }
        Ok(Some(self.string()))
    }

    /// Reads the text that comes next.
    pub(super) fn string(&mut self) -> Text {
        let inside = self.inside_quotes();
        Text { value: self.unescape(inside), span: self.bump() }
    }

    /// The span of the next token without its quotes, of which a faulty one may lack the last.
    fn inside_quotes(&self) -> Span {
        let span = self.token().span;
        let mut chars = self.slice(span).chars();
        let opening = chars.next().map_or(0, char::len_utf8);
        let closing = chars.next_back().filter(|&c| !c.is_alphanumeric() && c != '}');
        Span::new(
            span.start as usize + opening..span.end as usize - closing.map_or(0, char::len_utf8),
        )
    }

    fn unescape(&mut self, span: Span) -> String {
        let mut value = String::new();
        let mut chars = self.slice(span).char_indices();
        while let Some((at, c)) = chars.next() {
            if c != '\\' {
                // A text that spans lines is the same whichever line ends the file has.
                value.extend((c != '\r').then_some(c));
                continue;
            }
            match chars.next().map_or('\\', |(_, c)| c) {
                'n' => value.push('\n'),
                't' => value.push('\t'),
                c if c.is_ascii_punctuation() => value.push(c),
                c => {
                    let start = span.start as usize + at;
                    let warning = Diagnostic::warning(
                        Span::new(start..start + 1 + c.len_utf8()),
                        "this is no escape, so it stays as written",
                    );
                    self.reporter.push(warning.hint(r#"the escapes are `\\ \" \{ \n \t`"#));
                    value.extend(['\\', c]);
                }
            }
        }
        value
    }

    /// The text of a `SAY`.
    pub(super) fn message(&mut self) -> Parse<Vec<SayPart>> {
        if self.kind() != Tok::Text {
            return Err(self.missing("text in quotes"));
        }
        let mut rest = self.inside_quotes();
        let mut parts = Vec::new();
        while rest.start < rest.end {
            let plain = Span { start: rest.start, end: self.next_brace(rest) };
            if plain.start < plain.end {
                parts.push(SayPart::Text(self.unescape(plain)));
            }
            rest.start = plain.end;
            if rest.start < rest.end {
                let close = self.slice(rest).find('}');
                let end = close.map_or(rest.end, |at| rest.start + at as u32 + 1);
                parts.push(SayPart::Value(self.shown_value(Span { start: rest.start, end })));
                rest.start = end;
            }
        }
        self.bump();
        Ok(parts)
    }

    /// The offset of the first `{` that is not escaped, or the end.
    fn next_brace(&self, span: Span) -> u32 {
        let found = crate::lexer::find_unescaped(self.slice(span), b'{');
        found.map_or(span.end, |at| span.start + at as u32)
    }

    /// `braces` runs from a `{` to its `}`, if it has one.
    fn shown_value(&mut self, braces: Span) -> Expr {
        let (noted, is_closed) = (self.occurrences.len(), self.slice(braces).ends_with('}'));
        let mut rest = Span { start: braces.start + 1, end: braces.end - u32::from(is_closed) };
        if let Some(value) = self
            .shown_path(&mut rest, 0)
            .filter(|_| is_closed && self.slice(rest).trim().is_empty())
        {
            return value;
        }
        self.occurrences.truncate(noted);
        if !self.token().faulty {
            let error = Diagnostic::error(braces, "`{ }` in a message must hold a dotted name");
            self.reporter.push(error.hint(
                "write `{me.score}`; store anything else in a variable first, \
                 and write `\\{` for a plain brace",
            ));
        }
        Expr { kind: ExprKind::Error, span: braces }
    }

    /// Takes a dotted name off the front of `rest`. A name may have an entry's brackets, with a number or another such name.
    fn shown_path(&mut self, rest: &mut Span, depth: u32) -> Option<Expr> {
        let first = self.shown_name(rest)?;
        self.note(first.span, Usage::Reads(Names::Values));
        let (mut holder, mut steps) = (Some(Clue::Like(first.span)), Vec::new());
        let mut span = first.span;
        loop {
            if self.shown_sign(rest, '.').is_some() {
                let name = self.shown_name(rest)?;
                self.note(name.span, Usage::Reads(Names::Attributes));
                self.last_name().holder = holder.replace(Clue::Like(name.span));
                span = span.to(name.span);
                steps.push(Step::Attribute(name));
            } else if let Some(open) =
                self.shown_sign(rest, '[').filter(|_| depth < super::MAX_NESTING)
            {
                let first = self.shown_number(rest).or_else(|| self.shown_path(rest, depth + 1))?;
                let brackets = open.to(self.shown_sign(rest, ']')?);
                (holder, span) = (None, span.to(brackets));
                steps.push(Step::Index { first, second: None, span: brackets });
            } else {
                break;
            }
        }
        let root = Expr { span: first.span, kind: ExprKind::Name(first) };
        Some(if steps.is_empty() {
            root
        } else {
            Expr { kind: ExprKind::Path { root: Box::new(root), steps }, span }
        })
    }

    /// Takes as many bytes as `measure` gives off the front of `rest`, after any blanks.
    fn take_front(&self, rest: &mut Span, measure: impl FnOnce(&str) -> usize) -> Option<Span> {
        let text = self.slice(*rest).trim_start();
        let (start, length) = (rest.end as usize - text.len(), measure(text));
        let taken = (length > 0).then(|| Span::new(start..start + length))?;
        rest.start = taken.end;
        Some(taken)
    }

    fn shown_sign(&self, rest: &mut Span, sign: char) -> Option<Span> {
        self.take_front(rest, |text| text.starts_with(sign).into())
    }

    fn shown_number(&self, rest: &mut Span) -> Option<Expr> {
        let span = self
            .take_front(rest, |text| text.bytes().take(9).take_while(u8::is_ascii_digit).count())?;
        Some(Expr { kind: ExprKind::Int(self.slice(span).parse().ok()?), span })
    }

    fn shown_name(&self, rest: &mut Span) -> Option<Name> {
        let span = self.take_front(rest, |written| {
            let text = written.strip_prefix('^').unwrap_or(written);
            if text.starts_with(starts_name) {
                written.len() - text.len() + name_length(text)
            } else {
                0
            }
        })?;
        Some(Name { text: self.name_text(span).to_owned(), span })
    }
}
