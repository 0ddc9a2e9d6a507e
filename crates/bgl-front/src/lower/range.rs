//! Ranges, and the queries over them.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Builtin, Comparison, Domain, Expr, Op, Query, Range, Source, Test};
use ruleplay_bgl_syntax::ast::{self, KindWord, SourceKind};
use ruleplay_core::{Diagnostic, closest};

use super::{Bound, Lowerer};
use crate::symbols::Symbol;

impl<'a> Lowerer<'a> {
    pub(super) fn query(&mut self, query: &'a ast::Query, written: &'a ast::Range) -> Expr {
        let (alias, filter) = (written.alias.as_ref(), written.filter.as_ref());
        let range = self.range(&written.kind, written.source.as_ref(), alias, filter);
        if let ast::Query::Aggregate { word, values, arguments } = query {
            return self.aggregate(*word, (range, alias), values, arguments);
        }
        let value = query.value().map(|value| {
            let member = Op::Local(range.candidate).into();
            Box::new(self.with_name(alias, member, |me| me.required(value, Cause::Summed)))
        });
        Op::Query { query: plain(query), range: Box::new(range), value }.into()
    }

    fn is_link(&mut self, field: Expr) -> Expr {
        field
            .attribute(self.builtin(Builtin::End(0)))
            .compare(Comparison::NotEqual, Expr::constant(&self.world, Value::NULL))
    }

    pub(super) fn is_of_kind(&mut self, value: &'a ast::Expr, kind: &'a ast::Kind) -> Option<Expr> {
        let value = self.value(value);
        match self.domain(kind)? {
            _ if kind.word == KindWord::Link => Some(self.is_link(value)),
            Domain::Cards(Some(kind)) => Some(self.kind_test(&value, Comparison::Equal, kind)),
            Domain::Numbers(_) => {
                let error = Diagnostic::error(
                    kind.span,
                    "`IS` tests for a kind of token or card, or a board",
                );
                self.report.add(error.hint("compare a name with `==`, as in `c.suit == Hearts`"));
                None
            }
            domain => {
                let (local, candidate) = (self.new_local(), self.new_local());
                let is_it = Expr::from(Op::Local(candidate))
                    .compare(Comparison::Equal, Op::Local(local).into());
                let range = Range {
                    filter: Some(is_it),
                    ..Range::new(domain, Source::All, candidate, kind.span)
                };
                let (value, body) = (Box::new(value), Box::new(Expr::query(Query::Any, range)));
                Some(Op::Let { local, value, body }.into())
            }
        }
    }

    /// The filter calls its candidate `alias`, or else `this`.
    pub(super) fn range(
        &mut self,
        kind: &'a ast::Kind,
        source: Option<&'a ast::Source>,
        alias: Option<&'a ast::Name>,
        filter: Option<&'a ast::Expr>,
    ) -> Range {
        self.in_expression(|me| {
            let (domain, candidate) = (me.domain(kind), me.new_local());
            let members = domain.and_then(|domain| {
                Some((domain, me.members(domain, (kind, source), Op::Local(candidate).into())?))
            });
            // With no bounds the members have no kind, so nothing more is said about them.
            let unknown = || {
                (
                    Domain::Numbers(None),
                    (Source::Numbers(Lowerer::unknown_value(), Lowerer::unknown_value()), None),
                )
            };
            let (domain, (source, test)) = members.unwrap_or_else(unknown);
            let mut range = Range::new(domain, source, candidate, kind.span);
            me.narrow(&mut range, alias, filter);
            let is_link =
                (kind.word == KindWord::Link).then(|| me.is_link(Op::Local(candidate).into()));
            test.into_iter().chain(is_link).for_each(|test| range.narrow_first(test));
            range
        })
    }

    /// A source, and a test of the candidate where the source has more than the members.
    fn members(
        &mut self,
        domain: Domain,
        (kind, source): (&ast::Kind, Option<&'a ast::Source>),
        candidate: Expr,
    ) -> Option<(Source, Option<Expr>)> {
        if let Some(SourceKind::Element(place)) = source.map(|it| &it.kind) {
            if let Some(set) = self.set_named(place) {
                return self.members_of_set(&set, domain, candidate, kind.span);
            }
            // The parameter of what nothing uses may be a set.
            if matches!(place.as_name().and_then(|it| self.local(it)), Some(Bound::Value(it)) if it == Lowerer::unknown_value())
            {
                return None;
            }
            let field = match domain {
                Domain::Fields(_) => Some(candidate),
                Domain::Tokens(_) => Some(candidate.attribute(self.builtin(Builtin::TokenField))),
                _ => None,
            };
            if let Some(test) = field.and_then(|field| self.is_on_own_board(place, field)) {
                return Some((Source::All, Some(test)));
            }
        }
        Some((self.source(domain, kind, source)?, None))
    }

    pub(super) fn narrow(
        &mut self,
        range: &mut Range,
        alias: Option<&'a ast::Name>,
        filter: Option<&'a ast::Expr>,
    ) {
        let candidate = Op::Local(range.candidate).into();
        range.filter = self.in_expression(|me| {
            me.with_name(alias, candidate, |me| filter.map(|it| me.condition(it)))
        });
    }

    fn domain(&mut self, kind: &'a ast::Kind) -> Option<Domain> {
        let name = match &kind.word {
            KindWord::Player => return Some(Domain::Players),
            KindWord::Field | KindWord::Link => return Some(Domain::Fields(None)),
            KindWord::Token => return Some(Domain::Tokens(None)),
            KindWord::Card => return Some(Domain::Cards(None)),
            KindWord::Deck => return Some(Domain::Decks),
            KindWord::Number => return Some(Domain::Numbers(None)),
            KindWord::Direction => return Some(Domain::Directions),
            KindWord::Named(name) => name,
        };
        let symbols = &self.symbols;
        let board = symbols.values.get(name).and_then(|symbol| match symbol {
            Symbol::Board(board) => Some(Domain::Fields(Some(board))),
            _ => None,
        });
        let token = symbols.token_kinds.get(name).map(|kind| Domain::Tokens(Some(kind)));
        let card = symbols.card_kinds.get(name).map(|kind| Domain::Cards(Some(kind)));
        let list = symbols.name_lists.get(name).map(|list| Domain::Numbers(Some(list)));
        let meanings: Vec<_> = [board, token, card, list].into_iter().flatten().collect();
        let error = match meanings[..] {
            [domain] => return Some(domain),
            [] if self.report.excuses(name) => return None,
            [] if self.report.mentions(kind.span) => return None,
            [] => self.unknown_kind(name, kind),
            _ => Diagnostic::error(kind.span, format!("more than one kind is called `{name}`"))
                .hint("give each board, token, card and `NAMES` list a name of its own"),
        };
        self.report.add(error);
        None
    }

    fn unknown_kind(&self, name: &str, kind: &ast::Kind) -> Diagnostic {
        let words = ["PLAYER", "FIELD", "TOKEN", "CARD", "DECK", "NUMBER", "DIRECTION", "LINK"];
        let symbols = &self.symbols;
        let boards = self.world.boards.iter().map(|board| board.name.as_str());
        let known = symbols.token_kinds.names().chain(symbols.card_kinds.names());
        let known = known
            .chain(symbols.name_lists.names())
            .map(|name| name as &str)
            .chain(boards)
            .chain(words);
        let error = Diagnostic::error(kind.span, format!("no kind of thing is called `{name}`"));
        match (symbols.values.get(name), closest(name, known)) {
            _ if symbols.own_boards.get(name).is_some() => {
                error.hint(format!("each player has one: write `FIELD IN me.{name}`"))
            }
            (Some(Symbol::Name { .. }), _) => {
                error.hint(format!("it is a value: compare with it, as in `this.suit == {name}`"))
            }
            (Some(Symbol::Deck(_)), _) => {
                error.hint(format!("for its cards write `CARD IN {name}`"))
            }
            (_, None) if name.starts_with(char::is_lowercase) => {
                error.hint(format!("the kind comes first, and then a name, as in `CARD AS {name}`"))
            }
            (_, None) => error.hint(format!(
                "write `{}`, or the name of a board, a token, a card or a `NAMES` list",
                words.join("`, `")
            )),
            (_, near) => error.suggest(near),
        }
    }

    fn board_named_by(&self, source: &'a ast::Source) -> Option<&'a str> {
        let SourceKind::Element(ast::Expr { kind: ast::ExprKind::Name(name), .. }) = &source.kind
        else {
            return None;
        };
        matches!(self.symbols.values.get(&name.text), Some(Symbol::Board(_))).then_some(&name.text)
    }

    fn source(
        &mut self,
        domain: Domain,
        kind: &ast::Kind,
        source: Option<&'a ast::Source>,
    ) -> Option<Source> {
        Some(match (domain, source.map(|source| &source.kind)) {
            (Domain::Numbers(Some(list)), None) => {
                let count = self.world.name_lists[list as usize].members.len();
                Source::Numbers(Expr::number(1), Expr::number(count as i32))
            }
            (Domain::Numbers(None), Some(SourceKind::Numbers(low, high))) => {
                Source::Numbers(self.required(low, Cause::Bound), self.required(high, Cause::Bound))
            }
            (Domain::Tokens(_), Some(SourceKind::Element(field))) => {
                Source::In(self.required(field, Cause::InField))
            }
            (Domain::Cards(_), Some(SourceKind::Element(deck))) => {
                Source::In(self.required(deck, Cause::InDeck))
            }
            (Domain::Fields(_), Some(SourceKind::Around(field))) => {
                Source::Around(self.required(field, Cause::InField))
            }
            (Domain::Fields(_), Some(SourceKind::Ray { from, direction, condition })) => {
                Source::Ray {
                    from: self.required(from, Cause::InField),
                    direction: self.required(direction, Cause::Direction),
                    test: self.test(condition.as_ref()),
                }
            }
            (Domain::Fields(_), Some(SourceKind::Group { from, condition })) => Source::Group {
                from: self.required(from, Cause::InField),
                test: self.test(Some(condition)),
            },
            (_, None) if domain != Domain::Numbers(None) => Source::All,
            _ => {
                let message = match domain {
                    Domain::Numbers(None) => "numbers need their bounds, as in `IN 1 TO 6`",
                    Domain::Tokens(_) => "tokens can only be `IN` a field",
                    Domain::Cards(_) => "cards can only be `IN` a deck",
                    Domain::Fields(_) => {
                        "fields can only be `IN AROUND(...)`, `IN RAY(...)` or `IN GROUP(...)`"
                    }
                    _ => "this kind takes no `IN`: narrow it with `WHERE`",
                };
                let mut error = Diagnostic::error(source.map_or(kind.span, |it| it.span), message);
                let board = source.and_then(|source| self.board_named_by(source));
                error.hints.extend(board.map(|name| {
                    format!("for that board's fields, write `{name}` as the kind, with no `IN`")
                }));
                self.report.add(error);
                return None;
            }
        })
    }

    pub(super) fn test(&mut self, condition: Option<&'a ast::Expr>) -> Test {
        let field = self.new_local();
        let condition = condition.map_or(Expr::truth(true), |condition| {
            self.with_this(Op::Local(field).into(), |me| me.condition(condition))
        });
        Test { field, condition }
    }
}

/// Of a query that is no aggregate.
pub(super) fn plain(query: &ast::Query) -> Query {
    match query {
        ast::Query::Count | ast::Query::Aggregate { .. } => Query::Count,
        ast::Query::Any => Query::Any,
        ast::Query::First => Query::First,
        ast::Query::Sum(_) => Query::Sum,
        ast::Query::Min(_) => Query::Min,
        ast::Query::Max(_) => Query::Max,
    }
}
