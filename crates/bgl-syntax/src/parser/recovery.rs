//! Finding the next place from which to read on after an error.

use ruleplay_core::Diagnostic;

use super::action::ACTION_WORDS;
use super::{Item, Parse, Parser};
use crate::ast::{Expr, ExprKind};
use crate::lexer::{Tok, first_line};
use crate::occurrence::{Clue, Names, Usage};
use crate::reporter::excerpt;
use crate::word::Word;

impl Parser<'_> {
    /// Reads one item of a list. If that fails, `skip` moves on to the next item.
    pub(super) fn item<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
        skip: impl FnOnce(&mut Self),
    ) -> Option<T> {
        let start = self.at;
        let outer = std::mem::replace(&mut self.item, Item { start, ..Item::default() });
        let result = rule(self);
        if result.is_err() {
            self.abandon(start, |parser| {
                if parser.at == start && !matches!(parser.kind(), Tok::OpenBrace | Tok::CloseBrace)
                {
                    parser.bump();
                }
                skip(parser);
            });
        }
        self.items.push(self.since(self.tokens[start].span));
        self.item = outer;
        result.ok()
    }

    /// Reads the expression before a block. A wrong one does not cost the block.
    pub(super) fn heading(&mut self, rule: impl FnOnce(&mut Self) -> Parse<Expr>) -> Expr {
        let (start, first) = (self.at, self.token().span);
        let outer = self.open_scopes.len();
        rule(self).unwrap_or_else(|_| {
            self.abandon(start, Self::skip_to_action);
            self.close_scopes(outer);
            Expr { kind: ExprKind::Error, span: self.since(first) }
        })
    }

    /// Leaves out of the tree all from the token `start` to where `skip` gets.
    pub(super) fn abandon(&mut self, start: usize, skip: impl FnOnce(&mut Self)) {
        let unread = self.at;
        skip(self);
        // Such a text gets no tree at all, and each of its levels would go through the rest again.
        if self.too_deep.is_some() {
            return;
        }
        self.skim(unread);
        let from = self.tokens[start].span.start;
        let dropped = self.occurrences.iter_mut().rev().take_while(|it| it.span.start >= from);
        dropped.for_each(|occurrence| occurrence.is_in_tree = false);
    }

    /// Goes over the skipped tokens from `start` on again, silently, for the names in them.
    fn skim(&mut self, start: usize) {
        let (end, stop, declarations) = (self.at, self.kind(), self.declarations.len());
        let (reporter, probe) = (std::mem::take(&mut self.reporter), self.probe.take());
        let doubts = (self.last_error_at, self.confused_until);
        (self.at, self.tokens[end].kind) = (start, Tok::End);
        while self.at < end {
            let at = self.at;
            if self.nested(Self::skim_one).is_err() && self.at == at {
                self.bump();
            }
        }
        (self.at, self.tokens[end].kind) = (end, stop);
        (self.reporter, self.probe, self.too_deep) = (reporter, probe, None);
        (self.last_error_at, self.confused_until) = doubts;
        self.declarations.truncate(declarations);
    }

    fn skim_one(&mut self) -> Parse<()> {
        let starts_line = self.token().starts_line;
        match self.kind() {
            Tok::Word(word) if starts_line && ACTION_WORDS.contains(&word) => {
                self.statement(&mut Vec::new())
            }
            Tok::Word(word) if starts_line && Word::DECLARATIONS.contains(&word) => {
                let outer = self.open_scopes.len();
                self.item(Self::declaration, |_| {});
                self.close_scopes(outer);
            }
            Tok::OpenBrace if self.item.holder == Some(Clue::Field) => {
                drop(self.field_items(true)?)
            }
            Tok::OpenBrace if self.item.holder.is_some() => drop(self.variables()?),
            Tok::OpenBrace => drop(self.block()?),
            Tok::Word(Word::AS) => drop(self.after_word(Word::AS, |parser| parser.target(None))?),
            Tok::Name if self.previous().kind == Tok::Dot && !starts_line => {
                self.name(Usage::Reads(Names::Attributes), "a name")?;
            }
            _ if self.at_name() || self.ahead(1).kind == Tok::OpenParen && self.at_query() => {
                self.place()?;
            }
            _ => drop(self.bump()),
        }
        let is_assigned = matches!(self.kind(), Tok::Equals | Tok::Update(_));
        if is_assigned && self.occurrences.last().is_some_and(|it| it.span == self.previous().span)
        {
            self.note_assignment(self.previous().span, None);
        }
        Ok(())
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
            && !matches!(first.kind, Tok::Word(word) if ACTION_WORDS.contains(&word) || word == Word::RULES)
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
                Tok::Word(Word::IF | Word::FOR | Word::WHILE) => {
                    self.token().starts_line && self.previous().kind != Tok::OpenParen
                }
                Tok::Word(word) => ACTION_WORDS.contains(&word),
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
                parser.reporter.silence(parser.token().span.start + 1..parser.confused_until);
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
                    parser.reporter.push(error.hint("put only spaces between its items"));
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
                        || matches!(parser.kind(), Tok::Word(Word::ACTION | Word::CONDITION))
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
