//! Values and conditions.

use ruleplay_core::Span;

use super::{Failed, Parse, Parser};
use crate::ast::{Comparison, Expr, ExprKind, Kind, KindWord, Name, Operator, Step};
use crate::lexer::{MINUS, Reading, Tok, Token};
use crate::occurrence::{Clue, Names, Usage};
use crate::word::Word;

impl Parser<'_> {
    /// `Expr` of the grammar. The checker tells conditions from values.
    pub(super) fn condition(&mut self) -> Parse<Expr> {
        self.joined(Word::OR, ExprKind::Or, |parser| {
            parser.joined(Word::AND, ExprKind::And, Self::negation)
        })
    }

    fn joined(
        &mut self,
        word: Word,
        join: fn(Vec<Expr>) -> ExprKind,
        rule: fn(&mut Self) -> Parse<Expr>,
    ) -> Parse<Expr> {
        let first = rule(self)?;
        self.could_be(&[word]);
        // In `x = 1 AND y = 2`, the word joins actions, which is an error of its own.
        let joins_actions =
            self.item.is_assigning && matches!(self.ahead(2).kind, Tok::Equals | Tok::Update(_));
        if self.peek_word(&[word]).is_none() || joins_actions {
            return Ok(first);
        }
        let start = first.span;
        let mut parts = vec![first];
        while self.eat_word(word) {
            parts.push(rule(self)?);
        }
        Ok(Expr { kind: join(parts), span: self.since(start) })
    }

    fn negation(&mut self) -> Parse<Expr> {
        self.could_be(&[Word::NOT, Word::AFTER]);
        if self.at_after() {
            return self.nested(Self::look_ahead);
        }
        if !self.at_not() {
            return self.comparison(None);
        }
        self.nested(|parser| {
            let start = parser.token().span;
            parser.eat_word(Word::NOT);
            parser.could_be(&[Word::NOT]);
            if !parser.at_not() && !parser.at_after() {
                return parser.comparison(Some(start));
            }
            let kind = ExprKind::Not(Box::new(parser.negation()?));
            Ok(Expr { kind, span: parser.since(start) })
        })
    }

    fn at_after(&self) -> bool {
        self.kind() == Tok::Word(Word::AFTER)
            && self.ahead(1).kind == Tok::OpenBrace
            && !self.own_words.declares(Word::DEFINE, Word::AFTER)
            && !self.own_words.values.contains(&Word::AFTER)
    }

    fn look_ahead(&mut self) -> Parse<Expr> {
        let (start, actions) = (self.bump(), Box::new(self.block()?));
        let outer = self.item.form.replace("AFTER { MOVE TOKEN p TO this } NOT inCheck");
        let then = Box::new(self.negation()?);
        self.item.form = outer;
        Ok(Expr { kind: ExprKind::After { actions, then }, span: self.since(start) })
    }

    fn at_not(&self) -> bool {
        self.peek_word(&[Word::NOT]).is_some()
    }

    /// A value or a comparison. `not` is the `NOT` directly before it.
    fn comparison(&mut self, not: Option<Span>) -> Parse<Expr> {
        let left = self.sum()?;
        if self.kind() == Tok::Word(Word::IN) {
            let error = self.error_here(|_| "`IN` belongs to a range, and is no test".into());
            let hint = "write `card.deck == me.hand`, `ANY(FIELD AS g IN AROUND(f) WHERE g == place)`, or join several `==` with `OR`";
            return Err(self.fail(error.hint(hint)));
        }
        let start = not.unwrap_or(left.span);
        let left = if self.eat(Tok::Word(Word::IS)) { self.test_of_kind(left)? } else { left };
        let kind = match self.comparison_sign() {
            Some(comparison) => {
                let (left, right) = (Box::new(left), Box::new(self.sum()?));
                self.refuse_chain()?;
                ExprKind::Compare { negated: not.is_some(), left, comparison, right }
            }
            None if not.is_some() => ExprKind::Not(Box::new(left)),
            None => return Ok(left),
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn test_of_kind(&mut self, value: Expr) -> Parse<Expr> {
        let (start, outer) = (value.span, self.item.form.replace("f.token IS King"));
        let kind = match self.at_kind(Word::LINK) {
            true => Kind { word: KindWord::Link, span: self.bump() },
            false => {
                let Name { text, span } =
                    self.refer(Names::Kinds, "the name of a token, a card or a board")?;
                Kind { word: KindWord::Named(text), span }
            }
        };
        self.item.form = outer;
        Ok(Expr { kind: ExprKind::Is { value: Box::new(value), kind }, span: self.since(start) })
    }

    fn comparison_sign(&mut self) -> Option<Comparison> {
        let token = self.token();
        let (comparison, error) = match token.kind {
            Tok::Compare(comparison) => (comparison, None),
            Tok::Equals => {
                let error = self.error_here(|_| "`=` gives a value, and does not compare".into());
                (Comparison::Equal, Some(error.hint("to compare, write `==`")))
            }
            Tok::Name
                if self.slice(token.span).eq_ignore_ascii_case("is")
                    && self.reading == Reading::Forgiving
                    && !self.is_used_as_name()
                    && !self.own_words.all.contains(&Word::IS) =>
            {
                let error = self.error_here(|word| format!("`{word}` is not a word of BGL"));
                if self.slice(self.ahead(1).span).eq_ignore_ascii_case("not") {
                    self.bump();
                }
                (Comparison::Equal, Some(error.hint("to compare, write `==` or `!=`")))
            }
            _ => return None,
        };
        if let Some(error) = error {
            self.reporter.push(error);
        }
        self.bump();
        Some(comparison)
    }

    fn refuse_chain(&mut self) -> Parse<()> {
        if !matches!(self.kind(), Tok::Compare(_)) {
            return Ok(());
        }
        let error = self.error_here(|_| "a comparison has only two sides".into());
        Err(self.fail(error.hint("join two of them with `AND`, as in `a < b AND b < c`")))
    }

    /// A `Sum` where a condition cannot follow.
    pub(super) fn value(&mut self) -> Parse<Expr> {
        let value = self.sum()?;
        if !matches!(self.kind(), Tok::Compare(_)) {
            return Ok(value);
        }
        let error = self.error_here(|_| "a comparison needs brackets to be a value here".into());
        Err(self.fail(error.hint("write `(a > b)`, which counts as 1 or 0")))
    }

    pub(super) fn sum(&mut self) -> Parse<Expr> {
        self.chain(&[Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Parse<Expr> {
        self.chain(&[Operator::Multiply, Operator::Divide, Operator::Remainder], Self::term)
    }

    /// Operators that bind alike make one flat node, so a long chain needs no deep recursion.
    fn chain(
        &mut self,
        operators: &[Operator],
        operand: fn(&mut Self) -> Parse<Expr>,
    ) -> Parse<Expr> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Tok::Operator(operator) = self.kind()
            && operators.contains(&operator)
        {
            self.bump();
            rest.push((operator, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let span = self.since(first.span);
        Ok(Expr { kind: ExprKind::Arithmetic { first: Box::new(first), rest }, span })
    }

    fn term(&mut self) -> Parse<Expr> {
        let start = self.token().span;
        let kind = match self.kind() {
            _ if self.at_signed_int() => ExprKind::Int(self.signed_int().value),
            MINUS => self.nested(|parser| {
                parser.bump();
                Ok(ExprKind::Negate(Box::new(parser.term()?)))
            })?,
            Tok::OpenParen => self.parenthesised()?,
            Tok::Text | Tok::Word(Word::IF | Word::NOT) => return Err(self.no_value()),
            _ => return self.element("a value"),
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn parenthesised(&mut self) -> Parse<ExprKind> {
        let kind = self.bracketed(|parser| {
            let is_name = parser.kind() == Tok::Name && parser.ahead(1).kind == Tok::CloseParen;
            if !is_name && parser.eat_word(Word::IF) {
                parser.conditional_value()
            } else {
                parser.condition().map(|inner| inner.kind)
            }
        })?;
        if matches!(self.kind(), Tok::Dot | Tok::OpenSquare) {
            let error =
                self.error_here(|sign| format!("`{sign}` cannot follow a value in brackets"));
            return Err(self.fail(error.hint("store the value in a variable, or `DEFINE` it")));
        }
        Ok(kind)
    }

    fn conditional_value(&mut self) -> Parse<ExprKind> {
        let outer = self.item.form.replace("(IF a > b THEN a ELSE b)");
        let condition = Box::new(self.condition()?);
        self.expect_word(Word::THEN)?;
        let then = Box::new(self.condition()?);
        self.expect_word(Word::ELSE)?;
        let start = self.tokens[self.at].span;
        let otherwise = Box::new(match self.eat_word(Word::IF) {
            true => self.nested(|parser| {
                Ok(Expr { kind: parser.conditional_value()?, span: parser.since(start) })
            })?,
            false => self.condition()?,
        });
        self.item.form = outer;
        Ok(ExprKind::Conditional { condition, then, otherwise })
    }

    fn no_value(&mut self) -> Failed {
        let hint = match self.kind() {
            Tok::Text => return self.text_as_value(),
            _ if self.at_fresh_line() => return self.missing("a value"),
            Tok::Word(Word::IF) => "as a value it needs brackets: `(IF a > b THEN a ELSE b)`",
            _ => "`NOT` comes before a whole condition, as in `NOT a == b`",
        };
        self.fail(self.error_here(|word| format!("`{word}` cannot start a value")).hint(hint))
    }

    pub(super) fn text_as_value(&mut self) -> Failed {
        let error = self.error_here(|_| "text in quotes is not a value".into());
        let error = error.hint("declare words with `NAMES Colour { Red Blue }`, and use them bare");
        let is_sentence = self.slice(self.token().span).contains(' ');
        let caption = "to be shown, text follows `SAY`, or a name: `CARD Imp \"Draw a card\"`";
        self.fail(if is_sentence { error.hint(caption) } else { error })
    }

    /// A `Path` that is read. `what` says what it should stand for.
    pub(super) fn element(&mut self, what: &str) -> Parse<Expr> {
        self.could_be(Word::QUERIES);
        self.could_name(&[Names::Values]);
        if let Some(error) = self.seat_as_value() {
            return Err(self.fail(error));
        }
        let starts_path = match self.kind() {
            Tok::Name => !(self.at_fresh_line() && self.at_assignment()),
            Tok::Word(_) => self.at_query() || self.at_name() || self.is_used_as_name(),
            _ => false,
        };
        if starts_path { self.place() } else { Err(self.missing(what)) }
    }

    /// A `Path`, which may be followed by `=`.
    pub(super) fn place(&mut self) -> Parse<Expr> {
        let start = self.token().span;
        let kind = match self.eat_function(Word::QUERIES) {
            Some(word) => self.query(word)?,
            None => self.name_or_call()?,
        };
        let root = Expr { kind, span: self.since(start) };
        let mut steps = Vec::new();
        while matches!(self.kind(), Tok::Dot | Tok::OpenSquare) {
            let indexed = match (&steps[..], &root.kind) {
                ([.., Step::Attribute(name), Step::Index { .. }], _)
                | ([Step::Index { .. }], ExprKind::Name(name)) => Some(name),
                _ => None,
            };
            let follows_entry = indexed.is_some_and(|it| self.own_words.indexed.contains(&it.text));
            steps.push(self.step(follows_entry)?);
        }
        if steps.is_empty() {
            return Ok(root);
        }
        Ok(Expr { kind: ExprKind::Path { root: Box::new(root), steps }, span: self.since(start) })
    }

    fn name_or_call(&mut self) -> Parse<ExprKind> {
        let name = self.name(Usage::Reads(Names::Values), "a name")?;
        let arguments = self.arguments()?;
        Ok(if arguments.is_empty() {
            ExprKind::Name(name)
        } else {
            ExprKind::Call { name, arguments }
        })
    }

    fn step(&mut self, follows_entry: bool) -> Parse<Step> {
        let start = self.token().span;
        let holder = match self.previous() {
            Token { kind: Tok::Name, span, .. } => Some(Clue::Like(span)),
            other => (other.kind == Tok::CloseSquare && !follows_entry).then_some(Clue::Field),
        };
        if self.eat(Tok::Dot) {
            return self.attribute(holder, "the name of an attribute").map(Step::Attribute);
        }
        let (first, second) = self.bracketed(|parser| {
            let first = parser.value()?;
            Ok((first, parser.eat(Tok::Comma).then(|| parser.value()).transpose()?))
        })?;
        Ok(Step::Index { first, second, span: self.since(start) })
    }

    /// `Args`, if any come next.
    pub(super) fn arguments(&mut self) -> Parse<Vec<Expr>> {
        if self.kind() != Tok::OpenParen || self.empty_brackets() {
            return Ok(Vec::new());
        }
        self.bracketed(|parser| parser.list(Self::condition))
    }
}
