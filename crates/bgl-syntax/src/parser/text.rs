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
        self.could_be(&[Word::COLOR]);
        let is_name = self.at_name() && self.ahead(1).kind != Tok::Text;
        if is_name || !self.eat_word(Word::COLOR) {
            return Ok(Look { caption, color: None });
        }
        if self.kind() != Tok::Text {
            self.item.form = Some("COLOR \"red\"");
            return Err(self.missing("a colour in quotes"));
        }
        Ok(Look { caption, color: Some(self.string()) })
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
        let Some(mut names) = self.dotted_names(braces) else {
            if !self.token().faulty {
                let error = Diagnostic::error(braces, "`{ }` in a message must hold a dotted name");
                self.reporter.push(error.hint(
                    "write `{me.score}`; store anything else in a variable first, \
                     and write `\\{` for a plain brace",
                ));
            }
            return Expr { kind: ExprKind::Error, span: braces };
        };
        self.note(names[0].span, Usage::Reads(Names::Values));
        for pair in names.windows(2) {
            self.note(pair[1].span, Usage::Reads(Names::Attributes));
            self.last_name().holder = Some(Clue::Like(pair[0].span));
        }
        let span = names[0].span.to(names[names.len() - 1].span);
        let first = names.remove(0);
        let root = Expr { span: first.span, kind: ExprKind::Name(first) };
        if names.is_empty() {
            return root;
        }
        let steps = names.into_iter().map(Step::Attribute).collect();
        Expr { kind: ExprKind::Path { root: Box::new(root), steps }, span }
    }

    fn dotted_names(&self, braces: Span) -> Option<Vec<Name>> {
        let inside = self.slice(braces).strip_prefix('{')?.strip_suffix('}')?;
        let mut offset = braces.start as usize + 1;
        let name = |piece: &str| {
            let start = offset + piece.len() - piece.trim_start().len();
            offset += piece.len() + 1;
            let written = piece.trim();
            let text = written.strip_prefix('^').unwrap_or(written);
            (text.starts_with(starts_name) && name_length(text) == text.len()).then(|| Name {
                text: text.to_owned(),
                span: Span::new(start..start + written.len()),
            })
        };
        inside.split('.').map(name).collect()
    }
}
