//! Declared variables and their starting values.

use super::{Names, Parse, Parser};
use crate::ast::{Comparison, Initial, Size, Variable};
use crate::lexer::{MINUS, Tok};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn variables(&mut self) -> Parse<Vec<Variable>> {
        let mut variables = Vec::new();
        self.optional_items(|parser| parser.variable().map(|variable| variables.push(variable)))?;
        Ok(variables)
    }

    pub(super) fn at_variable(&self) -> bool {
        matches!(self.ahead(1).kind, Tok::Equals | Tok::Compare(Comparison::Equal))
    }

    pub(super) fn variable(&mut self) -> Parse<Variable> {
        let secret = !self.is_used_as_name() && self.eat_word(Word::Secret);
        if matches!(self.kind(), Tok::Word(_)) && !self.is_used_as_name() {
            let error = self.error_here(|word| format!("`{word}` cannot stand among variables"));
            return Err(self.fail(match self.item.form {
                Some(form) => error.hint(format!("it is written like `{form}`")),
                None => error,
            }));
        }
        self.item.form = Some("score = 0");
        let name = self.name("the name of a variable")?;
        self.equals_sign()?;
        let initial = self.initial()?;
        if matches!(self.kind(), Tok::Operator(_) | Tok::OpenSquare | Tok::OpenParen) {
            return Err(self.computed_initial());
        }
        Ok(Variable { secret, name, initial })
    }

    /// Reads the `=` that gives a value.
    pub(super) fn equals_sign(&mut self) -> Parse<()> {
        if self.kind() != Tok::Compare(Comparison::Equal) {
            return self.expect(Tok::Equals, "`=`");
        }
        let error = self.error_here(|sign| format!("`{sign}` compares, and does not give a value"));
        self.report.push(error.write("="));
        self.doubt_line();
        self.bump();
        Ok(())
    }

    fn initial(&mut self) -> Parse<Initial> {
        self.could_be(&[Word::Each]);
        self.could_name(&[Names::Values]);
        if self.at_signed_int() {
            return Ok(Initial::Int(self.signed_int()));
        }
        let is_name = self.kind() == Tok::Name
            && (self.ahead(1).starts_line || !matches!(self.ahead(1).kind, Tok::Name | Tok::Int));
        if !is_name && self.eat_word(Word::Each) {
            return self.each();
        }
        let is_query = matches!(self.kind(), Tok::Word(word) if Word::QUERIES.contains(&word));
        match self.kind() {
            Tok::OpenParen | MINUS => return Err(self.computed_initial()),
            _ if is_query && self.ahead(1).kind == Tok::OpenParen => {
                return Err(self.computed_initial());
            }
            Tok::Text => return Err(self.text_as_value()),
            _ if let Some(error) = self.seat_as_value() => return Err(self.fail(error)),
            _ if self.at_assignment() => return Err(self.missing("a number or a name")),
            _ => {}
        }
        let mut path = vec![self.name("a number or a name")?];
        while self.eat(Tok::Dot) {
            self.could_name(&[Names::Attributes]);
            path.push(self.name("a name")?);
        }
        Ok(Initial::Path(path))
    }

    fn each(&mut self) -> Parse<Initial> {
        self.item.form = Some("suit = EACH Suit  rank = EACH 1 TO 13");
        self.could_name(&[Names::Lists]);
        match self.size("a `NAMES` list or a number")? {
            Size::Option(name) if self.peek_word(&[Word::To]).is_none() => {
                self.could_be(&[Word::To]);
                Ok(Initial::EachName(name))
            }
            low => {
                self.expect_word(Word::To)?;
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
        let size = match self.kind() {
            Tok::Name if !self.at_assignment() => Size::Option(self.name(what)?),
            _ => Size::Int(self.int(what)?),
        };
        Ok(size)
    }
}
