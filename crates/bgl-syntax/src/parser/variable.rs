//! Declared variables and their starting values.

use super::{Parse, Parser};
use crate::ast::{Comparison, Initial, Name, Size, Variable};
use crate::lexer::{MINUS, Tok};
use crate::occurrence::{Clue, Names, Thing, Usage};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn variables(&mut self) -> Parse<Vec<Variable>> {
        let (mut variables, holder) = (Vec::new(), self.item.holder);
        self.optional_items(|parser| {
            parser.variable(holder).map(|variable| variables.push(variable))
        })?;
        Ok(variables)
    }

    pub(super) fn at_variable(&self) -> bool {
        let is_indexed =
            [1, 3].map(|at| self.ahead(at).kind) == [Tok::OpenSquare, Tok::CloseSquare];
        let sign = self.ahead(if is_indexed { 4 } else { 1 });
        matches!(sign.kind, Tok::Equals | Tok::Compare(Comparison::Equal))
    }

    /// One that `holder` has, or else the game.
    pub(super) fn variable(&mut self, holder: Option<Clue>) -> Parse<Variable> {
        let secret = !self.is_used_as_name() && self.eat_word(Word::SECRET);
        if matches!(self.kind(), Tok::Word(_)) && !self.is_used_as_name() {
            let error = self.error_here(|word| format!("`{word}` cannot stand among variables"));
            return Err(self.fail(match self.item.form {
                Some(form) => error.hint(format!("it is written like `{form}`")),
                None => error,
            }));
        }
        self.item.form = Some("score = 0");
        let thing = if holder.is_some() { Thing::Attribute } else { Thing::Variable };
        let name = self.declare(thing, "the name of a variable")?;
        self.last_name().holder = holder;
        let index = self.declared_index(&name)?;
        self.equals_sign()?;
        let (initial, mut further) = (self.initial(holder)?, Vec::new());
        while index.is_some() && self.eat(Tok::Comma) {
            further.push(self.initial(holder)?);
        }
        if matches!(self.kind(), Tok::Operator(_) | Tok::OpenSquare | Tok::OpenParen) {
            return Err(self.computed_initial());
        }
        let seen_by = self.onlookers()?;
        Ok(Variable { secret, name, index, initial, further, seen_by })
    }

    /// The `[ ]` after the name of a new variable or deck, if it has them.
    pub(super) fn declared_index(&mut self, name: &Name) -> Parse<Option<Size>> {
        if self.kind() != Tok::OpenSquare {
            return Ok(None);
        }
        self.own_words.indexed.insert(name.text.clone());
        self.item.form = Some("chips[Gem] = 0` or `PUBLIC DECK market[5]");
        let what = "a `NAMES` list, or the number of entries";
        self.bracketed(|parser| {
            parser.could_name(&[Names::Lists, Names::Options]);
            match parser.at_name() {
                false if parser.kind() == Tok::OpenParen => parser.size(what),
                true => parser.name(Usage::Reads(Names::Kinds), what).map(Size::Option),
                false => parser.int(what).map(Size::Int),
            }
        })
        .map(Some)
    }

    /// Reads the `=` that gives a value.
    pub(super) fn equals_sign(&mut self) -> Parse<()> {
        if self.kind() != Tok::Compare(Comparison::Equal) {
            return self.expect(Tok::Equals, "`=`");
        }
        let error = self.error_here(|sign| format!("`{sign}` compares, and does not give a value"));
        self.reporter.push(error.write("="));
        self.doubt_line();
        self.bump();
        Ok(())
    }

    fn initial(&mut self, holder: Option<Clue>) -> Parse<Initial> {
        self.could_be(&[Word::EACH]);
        self.could_name(&[Names::Values]);
        if self.at_signed_int() {
            return Ok(Initial::Int(self.signed_int()));
        }
        if self.may_be_each(holder) && self.eat_word(Word::EACH) {
            return self.each();
        }
        match self.kind() {
            Tok::OpenParen | MINUS => return Err(self.computed_initial()),
            _ if self.at_query() && self.ahead(1).kind == Tok::OpenParen => {
                return Err(self.computed_initial());
            }
            Tok::Text => return Err(self.text_as_value()),
            _ if let Some(error) = self.seat_as_value() => return Err(self.fail(error)),
            _ if self.at_assignment() => return Err(self.missing("a number or a name")),
            _ => {}
        }
        let mut path = vec![self.refer(Names::Values, "a number or a name")?];
        while self.eat(Tok::Dot) {
            path.push(self.attribute(path.last().map(|it| Clue::Like(it.span)), "a name")?);
        }
        Ok(Initial::Path(path))
    }

    /// Only a card or a player has a use for `EACH`, and then a list or a number follows.
    fn may_be_each(&self, holder: Option<Clue>) -> bool {
        let next = self.ahead(1);
        let is_list = match next.kind {
            Tok::Word(word) => !word.is_reserved(),
            other => matches!(other, Tok::Name | Tok::Int),
        };
        match self.kind() {
            Tok::Name => is_list && !next.starts_line,
            _ if !self.at_name() => true,
            _ => {
                matches!(holder, Some(Clue::Card | Clue::Player))
                    && is_list
                    && (holder == Some(Clue::Card) || !self.own_words.all.contains(&Word::EACH))
                    && self.ahead(2).kind != Tok::Equals
            }
        }
    }

    fn each(&mut self) -> Parse<Initial> {
        self.item.form = Some("suit = EACH Suit  rank = EACH 1 TO 13");
        self.could_name(&[Names::Lists]);
        match self.size("a `NAMES` list or a number")? {
            Size::Option(name) if self.peek_word(&[Word::TO]).is_none() => {
                self.could_be(&[Word::TO]);
                self.last_name().usage = Usage::Reads(Names::Lists);
                Ok(Initial::EachName(name))
            }
            low => {
                self.expect_word(Word::TO)?;
                Ok(Initial::EachNumber(low, self.size("the last number")?))
            }
        }
    }

    fn computed_initial(&mut self) -> super::Failed {
        let error = self.error_here(|_| "a starting value must be a plain number or name".into());
        self.fail(error.hint("start with `0` or `null`, and work the value out in `SETUP { }`"))
    }

    pub(super) fn size(&mut self, what: &str) -> Parse<Size> {
        self.could_name(&[Names::Options]);
        if self.kind() == Tok::OpenParen {
            return self.bracketed(Self::value).map(|it| Size::Formula(Box::new(it)));
        }
        if self.at_name() && !self.at_assignment() {
            return self.refer(Names::Options, what).map(Size::Option);
        }
        self.int(what).map(Size::Int)
    }
}
