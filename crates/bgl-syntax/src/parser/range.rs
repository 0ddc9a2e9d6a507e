//! Ranges, and the queries over them.

use ruleplay_core::{Diagnostic, Span};

use super::{Parse, Parser};
use crate::ast::{Expr, ExprKind, Kind, KindWord, Name, Query, Range, Source, SourceKind};
use crate::lexer::Tok;
use crate::occurrence::{Clue, Names, Scope, Thing};
use crate::word::Word;

impl Parser<'_> {
    /// The kind of a range, and the name of its member.
    pub(super) fn member(&mut self) -> Parse<(Kind, Option<Name>)> {
        let kind = self.range_kind()?;
        let alias = self.after_word(Word::AS, |parser| {
            let alias = parser.declare(Thing::Local, "a name for the member")?;
            parser.last_name().value = kind.clue();
            Ok(alias)
        })?;
        Ok((kind, alias))
    }

    /// The `IN` and the `WHERE`, in which `alias` or else `this` is the member.
    pub(super) fn narrowing(
        &mut self,
        kind: Option<&mut Kind>,
        alias: Option<Span>,
    ) -> Parse<(Option<Source>, Option<Expr>)> {
        let (member, source) = (kind.as_deref().and_then(Kind::clue), self.optional_source()?);
        // With numbers after `IN`, `NUMBER` is the word even where the game has such a kind.
        if let (Some(kind), Some(Source { kind: SourceKind::Numbers(..), .. })) = (kind, &source)
            && kind.word != KindWord::Number
            && self.slice(kind.span) == Word::NUMBER.text()
        {
            kind.word = KindWord::Number;
            self.take_back_name(kind.span, Word::NUMBER);
        }
        let filter = |parser: &mut Self| parser.scoped(alias, member, Self::condition);
        Ok((source, self.after_word(Word::WHERE, filter)?))
    }

    /// Older games have kinds of their own that are called like these words.
    pub(super) fn at_kind(&self, word: Word) -> bool {
        self.kind() == Tok::Word(word) && !self.own_words.has_kind(word)
    }

    pub(super) fn range_kind(&mut self) -> Parse<Kind> {
        self.could_be(Word::KINDS);
        self.could_name(&[Names::Kinds]);
        let word = match self.kind() {
            Tok::Word(Word::PLAYER) => KindWord::Player,
            Tok::Word(Word::FIELD) => KindWord::Field,
            Tok::Word(Word::TOKEN) => KindWord::Token,
            Tok::Word(Word::CARD) => KindWord::Card,
            Tok::Word(Word::DECK) => KindWord::Deck,
            _ if self.at_kind(Word::NUMBER) => KindWord::Number,
            _ if self.at_kind(Word::DIRECTION) => KindWord::Direction,
            _ if self.at_kind(Word::LINK) => KindWord::Link,
            _ if self.at_sets() => {
                let error = self.error_here(|_| "a loop cannot go through sets".into());
                return Err(self.fail(error.hint("a `SELECT` can choose one, and `ANY`, `COUNT`, `SUM`, `MIN` and `MAX` ask about them")));
            }
            Tok::Name if self.ahead(1).kind == Tok::Dot => {
                let error =
                    self.error_here(|_| "a range starts with the kind of its members".into());
                let hint = "for the cards of a deck, write `CARD IN me.hand`";
                return Err(self.fail(error.hint(hint)));
            }
            _ if self.at_name() => {
                let Name { text, span } = self.refer(Names::Kinds, "a kind")?;
                return Ok(Kind { word: KindWord::Named(text), span });
            }
            other => {
                let error = self.missing_error("a kind (such as `FIELD` or `CARD`)");
                let meant = (other == Tok::Word(Word::PLAYERS)).then_some("PLAYER");
                return Err(self.fail(error.suggest(meant)));
            }
        };
        Ok(Kind { word, span: self.bump() })
    }

    fn optional_source(&mut self) -> Parse<Option<Source>> {
        if self.kind() != Tok::Word(Word::FROM) {
            return self.after_word(Word::IN, Self::source);
        }
        let error = Diagnostic::error(self.bump(), "`FROM` belongs to `DEAL`");
        self.reporter.push(error.write("IN"));
        self.source().map(Some)
    }

    fn source(&mut self) -> Parse<Source> {
        let start = self.token().span;
        self.could_be(Word::SOURCES);
        let kind = match self.eat_function(Word::SOURCES) {
            Some(word) => self.function(word, |parser| parser.fields(word))?,
            None => {
                let first = self.sum()?;
                match self.after_word(Word::TO, Self::sum)? {
                    Some(last) => SourceKind::Numbers(first, last),
                    None => SourceKind::Element(first),
                }
            }
        };
        Ok(Source { kind, span: self.since(start) })
    }

    fn fields(&mut self, word: Word) -> Parse<SourceKind> {
        let from = self.element("a field")?;
        Ok(match word {
            Word::AROUND => SourceKind::Around(from),
            Word::RAY => {
                self.expect(Tok::Comma, "`,`")?;
                let direction = self.element("a direction")?;
                let condition = self.after_word(Word::WHILE, Self::field_condition)?;
                SourceKind::Ray { from, direction, condition }
            }
            _ => {
                self.expect_word(Word::WHILE)?;
                SourceKind::Group { from, condition: self.field_condition()? }
            }
        })
    }

    /// Reads on from the word of a query.
    pub(super) fn query(&mut self, word: Word) -> Parse<ExprKind> {
        self.function(word, |parser| match word {
            Word::LINE => parser.line(),
            Word::PLAYABLE => Ok(ExprKind::Playable(Box::new(parser.element("a card")?))),
            _ => {
                let query = parser.aggregate(word)?;
                if parser.at_pair(Word::SET, Word::OF) {
                    return parser.query_of_sets(query);
                }
                Ok(ExprKind::Query { range: parser.range(query.values())?, query })
            }
        })
    }

    /// `values` are what the query takes of each member.
    fn range(&mut self, values: &[Expr]) -> Parse<Box<Range>> {
        let (mut kind, alias) = self.member()?;
        let (declared, member) = (alias.as_ref().map(|it| it.span), kind.clue());
        self.scopes.extend(values.iter().map(|it| Scope {
            declared,
            value: member,
            within: it.span,
        }));
        let (source, filter) = self.narrowing(Some(&mut kind), declared)?;
        Ok(Box::new(Range { kind, alias, source, filter }))
    }

    /// A condition in which `this` is a field.
    pub(super) fn field_condition(&mut self) -> Parse<Expr> {
        self.scoped(None, Some(Clue::Field), Self::condition)
    }

    pub(super) fn at_query(&self) -> bool {
        matches!(self.kind(), Tok::Word(word) if Word::QUERIES.contains(&word))
    }

    fn line(&mut self) -> Parse<ExprKind> {
        let through = Box::new(self.element("a field")?);
        self.expect_word(Word::WHILE)?;
        Ok(ExprKind::Line { through, condition: Box::new(self.field_condition()?) })
    }

    fn aggregate(&mut self, word: Word) -> Parse<Query> {
        let (mut values, mut arguments) = (Vec::new(), Vec::new());
        match word {
            Word::COUNT => return Ok(Query::Count),
            Word::ANY => return Ok(Query::Any),
            Word::FIRST => return Ok(Query::First),
            Word::NTH => {
                arguments.push(self.value()?);
                self.expect(Tok::Comma, "`,`")?;
                return Ok(Query::Aggregate { word, values, arguments });
            }
            _ => values.push(self.value()?),
        }
        if word == Word::SHORTEST {
            for end in [Word::FROM, Word::TO] {
                self.expect_word(end)?;
                arguments.push(self.element("a field")?);
            }
        } else if word == Word::DEADWOOD {
            self.expect_word(Word::BY)?;
            values.push(self.value()?);
            self.expect(Tok::Comma, "`,`")?;
            values.push(self.value()?);
        }
        self.expect_word(Word::FOR)?;
        self.expect_word(Word::EACH)?;
        Ok(match word {
            Word::SUM => Query::Sum(Box::new(values.remove(0))),
            Word::MIN => Query::Min(Box::new(values.remove(0))),
            Word::MAX => Query::Max(Box::new(values.remove(0))),
            _ => Query::Aggregate { word, values, arguments },
        })
    }

    /// Reads the brackets after `word`.
    fn function<T>(&mut self, word: Word, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let outer = self.item.form.replace(form(word));
        let inside = self.bracketed(rule);
        self.item.form = outer;
        inside
    }

    /// Reads one of `words`. A name counts as a slip for one only if its brackets hold a word that
    /// no argument could, since `first(x)` may well be the author's own `DEFINE`.
    pub(super) fn eat_function(&mut self, words: &[Word]) -> Option<Word> {
        let has_brackets = self.ahead(1).kind == Tok::OpenParen;
        let is_function = match self.kind() {
            Tok::Word(_) => has_brackets || !self.at_name(),
            _ => has_brackets && self.brackets_hold_word(),
        };
        if is_function { self.eat_one_of(words) } else { None }
    }
}

fn form(word: Word) -> &'static str {
    match word {
        Word::COUNT => "COUNT(FIELD WHERE this.owner == me)",
        Word::ANY => "ANY(FIELD WHERE this.owner == me)",
        Word::FIRST => "FIRST(FIELD WHERE this.owner == me)",
        Word::SUM => "SUM(this.score FOR EACH PLAYER)",
        Word::MIN => "MIN(this.score FOR EACH PLAYER)",
        Word::MAX => "MAX(this.score FOR EACH PLAYER)",
        Word::LINE => "LINE(f WHILE this.owner == me)",
        Word::NTH => "NTH(2, CARD IN stock)",
        Word::DISTINCT => "DISTINCT(this.suit FOR EACH CARD IN me.hand)",
        Word::ALIKE => "ALIKE(this.rank FOR EACH CARD IN me.hand)",
        Word::RUN => "RUN(this.rank FOR EACH CARD IN me.hand)",
        Word::DEADWOOD => "DEADWOOD(this.pips BY this.rank, this.suit FOR EACH CARD IN me.hand)",
        Word::SHORTEST => "SHORTEST(this.length FROM a TO b FOR EACH LINK)",
        Word::LONGEST => "LONGEST(this.length FOR EACH LINK WHERE this.owner == me)",
        Word::AROUND => "AROUND(f)",
        Word::RAY => "RAY(f, north WHILE this.token == null)",
        Word::GROUP => "GROUP(f WHILE this.owner == me)",
        _ => "PLAYABLE(card)",
    }
}
