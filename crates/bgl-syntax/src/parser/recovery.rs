//! Finding the next place from which to read on after an error.

use ruleplay_core::Diagnostic;

use super::{Item, Parse, Parser};
use crate::ast::{Expr, ExprKind};
use crate::lexer::{Tok, first_line};
use crate::report::excerpt;
use crate::word::Word;

impl Parser<'_> {
    /// Reads one item of a list. If that fails, `skip` moves on to the next item.
    pub(super) fn item<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
        skip: impl FnOnce(&mut Self),
    ) -> Option<T> {
        let start = self.at;
        let outer = std::mem::replace(&mut self.item, Item { start, form: None });
        let result = rule(self);
        if result.is_err() {
            if self.at == start && !matches!(self.kind(), Tok::OpenBrace | Tok::CloseBrace) {
                self.bump();
            }
            skip(self);
            self.forget_since(start);
        }
        self.items.push(self.since(self.tokens[start].span));
        self.item = outer;
        result.ok()
    }

    /// Reads the expression before a block. A wrong one does not cost the block.
    pub(super) fn heading(&mut self, rule: impl FnOnce(&mut Self) -> Parse<Expr>) -> Expr {
        let (start, first) = (self.at, self.token().span);
        rule(self).unwrap_or_else(|_| {
            self.skip_to_action();
            self.forget_since(start);
            Expr { kind: ExprKind::Error, span: self.since(first) }
        })
    }

    /// Notes the names in text that will not be in the tree.
    pub(super) fn forget_since(&mut self, start: usize) {
        // Such a text gets no tree at all, and each of its levels would go through the rest again.
        if self.too_deep.is_some() {
            return;
        }
        for &token in &self.tokens[start..self.at] {
            if token.kind == Tok::Name {
                self.skipped_names.insert(self.name_text(token));
            }
        }
    }

    /// Whether the next token starts a line that is no continuation of the current item.
    pub(super) fn at_fresh_line(&self) -> bool {
        let token = self.token();
        token.starts_line && token.indent <= self.tokens[self.item.start].indent
    }

    /// Notes that the rest of this line may be misread.
    pub(super) fn doubt_line(&mut self) {
        let start = if self.token().starts_line {
            self.previous().span.end
        } else {
            self.token().span.start
        };
        if start >= self.confused_until {
            self.confused_until = start + first_line(&self.text[start as usize..]).len() as u32;
        }
    }

    /// Whether the current item may be only the tail of a wrong one.
    pub(super) fn is_confused(&self) -> bool {
        let first = self.tokens[self.item.start];
        first.span.start < self.confused_until
            && !first.starts_line
            && !matches!(first.kind, Tok::Word(word) if Word::ACTIONS.contains(&word) || word == Word::Rules)
    }

    /// Whether a dotted name and then `=`, `+=` or `-=` come next.
    pub(super) fn at_assignment(&self) -> bool {
        let mut ahead = 0;
        while self.ahead(ahead).kind == Tok::Name && self.ahead(ahead + 1).kind == Tok::Dot {
            ahead += 2;
        }
        self.ahead(ahead).kind == Tok::Name
            && matches!(self.ahead(ahead + 1).kind, Tok::Equals | Tok::Update(_))
    }

    /// Skips to a brace, or to what surely starts an action.
    pub(super) fn skip_to_action(&mut self) {
        loop {
            let stop = match self.kind() {
                Tok::End | Tok::OpenBrace | Tok::CloseBrace => true,
                // These also stand within expressions.
                Tok::Word(Word::If | Word::For | Word::While) => {
                    self.token().starts_line && self.previous().kind != Tok::OpenParen
                }
                Tok::Word(word) => Word::ACTIONS.contains(&word),
                Tok::Name => self.at_fresh_line(),
                _ => false,
            };
            if stop {
                return;
            }
            self.bump();
        }
    }

    /// Skips until `stop` holds or the enclosing block ends. Inner blocks are skipped whole.
    pub(super) fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) {
        let mut depth = 0;
        while self.kind() != Tok::End {
            match self.kind() {
                Tok::CloseBrace if depth == 0 => return,
                _ if depth == 0 && stop(self) => return,
                Tok::OpenBrace => depth += 1,
                Tok::CloseBrace => depth -= 1,
                _ => {}
            }
            self.bump();
        }
    }

    /// Reads `{`, then `rule` again and again, then `}`. Each `rule` must read or skip something.
    pub(super) fn braced(&mut self, mut rule: impl FnMut(&mut Self)) -> Parse<()> {
        self.nested(|parser| {
            if !parser.eat(Tok::OpenBrace) {
                let failed = parser.missing("`{`");
                parser.report.silence(parser.token().span.start + 1..parser.confused_until);
                return Err(failed);
            }
            while !matches!(parser.kind(), Tok::CloseBrace | Tok::End) {
                rule(parser);
            }
            parser.expect(Tok::CloseBrace, "`}`")
        })
    }

    /// As [`Parser::braced`], for braces that may be left out, with a list of simple items.
    pub(super) fn optional_items(
        &mut self,
        mut rule: impl FnMut(&mut Self) -> Parse<()>,
    ) -> Parse<()> {
        if self.kind() != Tok::OpenBrace {
            return Ok(());
        }
        let form = self.item.form;
        let mut commas = 0;
        self.braced(|parser| {
            if parser.kind() == Tok::Comma {
                let error = Diagnostic::error(parser.bump(), "this list needs no commas");
                if commas == 0 {
                    parser.report.push(error.hint("put only spaces between its items"));
                }
                commas += 1;
                return;
            }
            let item = |parser: &mut Self| {
                parser.item.form = form;
                rule(parser)
            };
            parser.item(item, |parser| {
                parser.skip_until(|parser| {
                    let starts_item = matches!(parser.kind(), Tok::Name | Tok::Word(_) | Tok::Int);
                    (starts_item && parser.token().starts_line)
                        || (parser.kind() == Tok::Name && parser.ahead(1).kind == Tok::Equals)
                        || matches!(parser.kind(), Tok::Word(Word::Action | Word::Condition))
                });
            });
        })
    }

    /// An error about the next token, which `message` gets as it is written.
    pub(super) fn error_here(&self, message: impl FnOnce(String) -> String) -> Diagnostic {
        let span = self.token().span;
        Diagnostic::error(span, message(excerpt(self.slice(span))))
    }
}
