//! Ranges, and the queries over them.

use ruleplay_core::Diagnostic;

use super::{Names, Parse, Parser};
use crate::ast::{Expr, ExprKind, Kind, KindWord, Query, Range, Source, SourceKind};
use crate::lexer::Tok;
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn range(&mut self) -> Parse<Box<Range>> {
        Ok(Box::new(Range {
            kind: self.range_kind()?,
            alias: self.after_word(Word::As, |parser| parser.name("a name for the member"))?,
            source: self.optional_source()?,
            filter: self.after_word(Word::Where, Self::condition)?,
        }))
    }

    pub(super) fn range_kind(&mut self) -> Parse<Kind> {
        self.could_be(Word::KINDS);
        self.could_name(&[Names::Boards, Names::Tokens, Names::Cards, Names::Lists]);
        let word = match self.kind() {
            Tok::Word(Word::Player) => KindWord::Player,
            Tok::Word(Word::Field) => KindWord::Field,
            Tok::Word(Word::Token) => KindWord::Token,
            Tok::Word(Word::Card) => KindWord::Card,
            Tok::Word(Word::Deck) => KindWord::Deck,
            Tok::Word(Word::Number) => KindWord::Number,
            Tok::Word(Word::Direction) => KindWord::Direction,
            Tok::Word(word) if self.words_used_as_names.contains(&word) => {
                KindWord::Named(word.text().to_owned())
            }
            Tok::Name if self.ahead(1).kind == Tok::Dot => {
                let error =
                    self.error_here(|_| "a range starts with the kind of its members".into());
                let hint = "for the cards of a deck, write `CARD IN me.hand`";
                return Err(self.fail(error.hint(hint)));
            }
            Tok::Name => KindWord::Named(self.name_text(self.token())),
            other => {
                let error = self.missing_error("a kind (such as `FIELD` or `CARD`)");
                let meant = (other == Tok::Word(Word::Players)).then_some("PLAYER");
                return Err(self.fail(error.suggest(meant)));
            }
        };
        Ok(Kind { word, span: self.bump() })
    }

    pub(super) fn optional_source(&mut self) -> Parse<Option<Source>> {
        if self.kind() != Tok::Word(Word::From) {
            return self.after_word(Word::In, Self::source);
        }
        let error = Diagnostic::error(self.bump(), "`FROM` belongs to `DEAL`");
        self.report.push(error.write("IN"));
        self.source().map(Some)
    }

    fn source(&mut self) -> Parse<Source> {
        let start = self.token().span;
        self.could_be(Word::SOURCES);
        let kind = match self.eat_function(Word::SOURCES) {
            Some(word) => self.function(word, |parser| parser.fields(word))?,
            None => {
                let first = self.sum()?;
                match self.after_word(Word::To, Self::sum)? {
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
            Word::Around => SourceKind::Around(from),
            Word::Ray => {
                self.expect(Tok::Comma, "`,`")?;
                let direction = self.element("a direction")?;
                let condition = self.after_word(Word::While, Self::condition)?;
                SourceKind::Ray { from, direction, condition }
            }
            _ => {
                self.expect_word(Word::While)?;
                SourceKind::Group { from, condition: self.condition()? }
            }
        })
    }

    /// Reads on from the word of a query.
    pub(super) fn query(&mut self, word: Word) -> Parse<ExprKind> {
        self.function(word, |parser| match word {
            Word::Line => parser.line(),
            Word::Playable => Ok(ExprKind::Playable(Box::new(parser.element("a card")?))),
            _ => Ok(ExprKind::Query { query: parser.aggregate(word)?, range: parser.range()? }),
        })
    }

    fn line(&mut self) -> Parse<ExprKind> {
        let through = Box::new(self.element("a field")?);
        self.expect_word(Word::While)?;
        Ok(ExprKind::Line { through, condition: Box::new(self.condition()?) })
    }

    fn aggregate(&mut self, word: Word) -> Parse<Query> {
        let of_values: fn(Box<Expr>) -> Query = match word {
            Word::Count => return Ok(Query::Count),
            Word::Any => return Ok(Query::Any),
            Word::First => return Ok(Query::First),
            Word::Sum => Query::Sum,
            Word::Min => Query::Min,
            _ => Query::Max,
        };
        let value = self.value()?;
        if self.kind() == Tok::Comma && word != Word::Sum {
            let hint = "to pick one of two values, write `(IF a > b THEN a ELSE b)`";
            return Err(self.fail(self.missing_error("`FOR EACH`").hint(hint)));
        }
        self.expect_word(Word::For)?;
        self.expect_word(Word::Each)?;
        Ok(of_values(Box::new(value)))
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
            Tok::Word(word) => {
                has_brackets
                    || !(self.words_used_as_names.contains(&word) || self.is_used_as_name())
            }
            _ => has_brackets && self.brackets_hold_word(),
        };
        if is_function { self.eat_one_of(words) } else { None }
    }

    fn brackets_hold_word(&self) -> bool {
        let inside = (2..20).map(|distance| self.ahead(distance).kind);
        inside
            .take_while(|kind| !matches!(kind, Tok::OpenParen | Tok::CloseParen))
            .any(|kind| matches!(kind, Tok::Word(word) if !Word::QUERIES.contains(&word)))
    }
}

fn form(word: Word) -> &'static str {
    match word {
        Word::Count => "COUNT(FIELD WHERE this.owner == me)",
        Word::Any => "ANY(FIELD WHERE this.owner == me)",
        Word::First => "FIRST(FIELD WHERE this.owner == me)",
        Word::Sum => "SUM(this.score FOR EACH PLAYER)",
        Word::Min => "MIN(this.score FOR EACH PLAYER)",
        Word::Max => "MAX(this.score FOR EACH PLAYER)",
        Word::Line => "LINE(f WHILE this.owner == me)",
        Word::Around => "AROUND(f)",
        Word::Ray => "RAY(f, north WHILE this.token == null)",
        Word::Group => "GROUP(f WHILE this.owner == me)",
        _ => "PLAYABLE(card)",
    }
}
