//! `SET OF`, in a decision or a query.

use ruleplay_core::Diagnostic;

use super::{Parse, Parser};
use crate::ast::{ExprKind, Query, Range, Sets};
use crate::lexer::Tok;
use crate::occurrence::{Scope, Thing};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn at_sets(&self) -> bool {
        self.kind() == Tok::Word(Word::SET) && self.ahead(1).kind == Tok::Word(Word::OF)
    }

    pub(super) fn query_of_sets(&mut self, query: Query) -> Parse<ExprKind> {
        if matches!(query, Query::First | Query::Aggregate { .. }) {
            let error = Diagnostic::error(self.token().span, "this query cannot go through sets");
            return Err(self
                .fail(error.hint(
                    "`ANY`, `COUNT`, `SUM`, `MIN` and `MAX` can, and a `SELECT` chooses one",
                )));
        }
        let sets = self.sets()?;
        let declared = Some(sets.name.span);
        self.scopes.extend(query.value().map(|it| Scope {
            declared,
            value: None,
            within: it.span,
        }));
        Ok(ExprKind::Sets { query, sets })
    }

    pub(super) fn sets(&mut self) -> Parse<Box<Sets>> {
        let outer =
            self.item.form.replace("SET OF 2 TO 3 CARD AS s IN me.hand WHERE ... SO THAT ...");
        self.eat_pair(Word::SET, Word::OF);
        self.could_be(Word::KINDS);
        let is_kind = self.ahead(1).kind == Tok::Word(Word::AS)
            || matches!(self.kind(), Tok::Word(word) if word.is_reserved());
        let fewest = (!is_kind).then(|| self.sum()).transpose()?;
        let most = if is_kind { None } else { self.after_word(Word::TO, Self::sum)? };
        let mut kind = self.range_kind()?;
        self.expect_word(Word::AS)?;
        let name = self.declare(Thing::Local, "a name for the set")?;
        let like = self.after_word(Word::LIKE, |parser| parser.element("a card with a shape"))?;
        let (source, filter) = self.narrowing(Some(&mut kind), None)?;
        let whole = self
            .eat_pair(Word::SO, Word::THAT)
            .then(|| self.scoped(Some(name.span), None, Self::condition))
            .transpose()?;
        self.item.form = outer;
        Ok(Box::new(Sets {
            fewest,
            most,
            members: Range { kind, alias: None, source, filter },
            name,
            like,
            whole,
        }))
    }
}
