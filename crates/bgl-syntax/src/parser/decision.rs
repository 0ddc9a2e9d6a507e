//! `SELECT` and `CHOOSE`.

use ruleplay_core::{Diagnostic, Span};

use super::{Failed, Parse, Parser};
use crate::ast::{ActionKind, Arm, Block, Kind, Offer, Select};
use crate::lexer::Tok;
use crate::word::Word;

const CHOOSE_FORM: &str = "CHOOSE { \"Pass\" { ... }  SELECT FIELD AS f { ... } }";

impl Parser<'_> {
    pub(super) fn lone_select(&mut self) -> Parse<ActionKind> {
        let offer = self.select()?;
        let span = self.end_heading();
        let body = Block { actions: Vec::new(), span: Span { start: span.end, end: span.end } };
        let name = set_of(&offer);
        let decision = self.fallbacks(vec![Arm { offer, body, span }]);
        self.lasting = name;
        decision
    }

    pub(super) fn choose(&mut self) -> Parse<ActionKind> {
        self.end_heading();
        let arms = self.arms()?;
        self.fallbacks(arms)
    }

    fn fallbacks(&mut self, arms: Vec<Arm>) -> Parse<ActionKind> {
        let when_none = self.after_word(Word::WHEN, |parser| {
            parser.item.form = Some("WHEN NONE { END GAME }");
            parser.expect_word(Word::NONE)?;
            parser.body()
        })?;
        let otherwise = self.after_word(Word::OTHERWISE, Self::body)?;
        Ok(ActionKind::Decide { arms, when_none, otherwise })
    }

    fn select(&mut self) -> Parse<Offer> {
        self.item.form = Some("SELECT FIELD AS f WHERE this.token == null");
        let prompt = (self.kind() == Tok::Text).then(|| self.string());
        self.could_be(&[Word::AS]);
        if self.at_pair(Word::SET, Word::OF) {
            return self.sets().map(|sets| Offer::Several { prompt, sets });
        }
        let is_kindless = self.peek_word(&[Word::AS]).is_some()
            && (self.kind() != Tok::Name || self.ahead(1).kind != Tok::Word(Word::AS));
        if self.kind() == Tok::Int {
            let error = self.error_here(|_| "a `SELECT` picks only one thing".into());
            return Err(self
                .fail(error.hint("for several, write `SELECT SET OF 2 CARD AS pair IN me.hand`")));
        } else if self.kind() == Tok::Word(Word::CARD) {
            self.item.form = Some("SELECT CARD AS c IN me.hand WHERE this.rank > 3");
        }
        let mut kind = if is_kindless { None } else { Some(self.range_kind()?) };
        self.expect_word(Word::AS)?;
        let target = self.target(kind.as_ref().and_then(Kind::clue))?;
        let (source, filter) = self.narrowing(kind.as_mut(), None)?;
        Ok(Offer::Select(Box::new(Select { prompt, kind, target, source, filter })))
    }

    fn arms(&mut self) -> Parse<Vec<Arm>> {
        self.item.form = Some(CHOOSE_FORM);
        let start = self.token().span;
        let is_empty = self.ahead(1).kind == Tok::CloseBrace;
        let mut arms = Vec::new();
        self.braced(|parser| {
            arms.extend(parser.item(Self::arm, |parser| {
                parser.skip_until(|parser| {
                    matches!(parser.kind(), Tok::Text | Tok::Word(Word::SELECT))
                        && (parser.token().starts_line || parser.previous().kind == Tok::CloseBrace)
                });
            }));
        })?;
        if is_empty {
            let error = Diagnostic::error(self.since(start), "there is nothing to choose from");
            self.reporter.push(error.hint(format!("it is written like `{CHOOSE_FORM}`")));
        }
        Ok(arms)
    }

    fn arm(&mut self) -> Parse<Arm> {
        let start = self.token().span;
        let offer = self.offer()?;
        let span = self.since(start);
        self.item.form = Some(CHOOSE_FORM);
        let body = match set_of(&offer) {
            Some(name) => self.scoped(Some(name), None, Self::block),
            None => self.block(),
        };
        Ok(Arm { offer, body: body?, span })
    }

    fn offer(&mut self) -> Parse<Offer> {
        if self.eat_word(Word::SELECT) {
            return self.select();
        }
        if self.kind() != Tok::Text {
            return Err(self.no_offer());
        }
        self.item.form = Some("\"Draw\" WHERE stock.cardCount > 0 { ... }");
        let text = self.string();
        Ok(Offer::Label { text, condition: self.after_word(Word::WHERE, Self::condition)? })
    }

    fn no_offer(&mut self) -> Failed {
        let hint = match self.kind() {
            Tok::Word(Word::WHEN | Word::OTHERWISE) => "it belongs after the `}` of the `CHOOSE`",
            Tok::Comma => "choices need no commas between them",
            _ => "a choice is a \"text in quotes\" or a `SELECT`, and then its actions in `{ }`",
        };
        self.fail(self.error_here(|found| format!("`{found}` does not start a choice")).hint(hint))
    }
}

/// Where the name stands of the set that it chooses.
fn set_of(offer: &Offer) -> Option<Span> {
    if let Offer::Several { sets, .. } = offer { Some(sets.name.span) } else { None }
}
