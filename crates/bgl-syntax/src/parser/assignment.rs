//! Assignments, and what is said of text that starts no action.

use ruleplay_core::Diagnostic;

use super::{Failed, Parse, Parser, action};
use crate::ast::{ActionKind, Comparison, Expr, ExprKind, Step, Target};
use crate::lexer::{MINUS, Tok};
use crate::occurrence::{Clue, Names, Usage};
use crate::reporter::excerpt;
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn assignment(&mut self) -> Parse<ActionKind> {
        self.could_be(&[Word::FIRST, Word::NTH]);
        self.could_name(&[Names::Places]);
        let is_misused_word = matches!(self.kind(), Tok::Word(_)) && self.is_used_as_name();
        if self.kind() != Tok::Name && !self.at_query() && !is_misused_word {
            return Err(self.no_action());
        }
        let place = self.place()?;
        let operator = match self.kind() {
            Tok::Update(operator) => Some(operator),
            Tok::Equals => None,
            _ => return Err(self.no_assignment(&place)),
        };
        let target = self.as_target(place, None)?;
        (self.item.form, self.item.is_assigning) = (Some("score = score + 1"), true);
        self.bump();
        Ok(ActionKind::Assign { target, operator, value: self.condition()? })
    }

    fn no_action(&mut self) -> Failed {
        let error = self.error_here(|found| format!("`{found}` does not start an action"));
        let error = match self.kind() {
            Tok::Word(Word::ELSE) => self
                .error_here(|_| "this `ELSE` has no `IF` before it".into())
                .hint("`ELSE` comes right after the block of its `IF`; several actions need `{ }`"),
            Tok::Word(Word::WHEN | Word::OTHERWISE) => error
                .hint("a `SELECT` or `CHOOSE` may end in `WHEN NONE { }` and then `OTHERWISE { }`"),
            Tok::Word(Word::AND) | Tok::Comma => error.hint("write actions one after the other"),
            Tok::Word(Word::TOKEN | Word::CARD) => error.hint("to move it, write `MOVE` before it"),
            Tok::Word(Word::WINS) => error.suggest(Some("WIN")),
            Tok::Word(Word::WHERE | Word::IN | Word::AS) => {
                error.hint("the order is `SELECT`, the kind, `AS`, `IN`, `WHERE`")
            }
            Tok::Operator(_) if self.previous().kind == Tok::Text => {
                error.hint("a value stands in the text, in braces: `SAY \"Score: {me.score}\"`")
            }
            Tok::Operator(_) => error.hint(
                "arithmetic is for numbers: the field 3 further along a track is \
                 `Path[f.number + 3]`",
            ),
            Tok::Text => error.hint("to show it, write `SAY` before it; to offer it, use `CHOOSE`"),
            Tok::CloseParen | Tok::CloseSquare => {
                self.error_here(|sign| format!("this `{sign}` has nothing to close"))
            }
            Tok::OpenBrace => self
                .error_here(|_| "this block belongs to nothing".into())
                .hint("a block follows `IF`, `WHILE`, `REPEAT`, `FOR`, or a choice in `CHOOSE`"),
            _ => error,
        };
        self.fail(error)
    }

    /// Explains a name that starts an action but is given no value.
    fn no_assignment(&mut self, place: &Expr) -> Failed {
        const JOINED: [&str; 7] = [
            "END TURN",
            "END GAME",
            "NEXT TURN",
            "FOR EACH",
            "MOVE TOKEN",
            "MOVE CARD",
            "WHEN NONE",
        ];
        if let Tok::Compare(comparison) = self.kind() {
            let mut error =
                self.error_here(|sign| format!("`{sign}` compares, and is not an action"));
            if comparison == Comparison::Equal {
                error = error.hint("to give a value, write `=`");
            }
            return self.fail(
                error.hint("to test something, put `IF` before it; join tests with `AND` or `OR`"),
            );
        }
        let written = excerpt(self.slice(place.span));
        let error = Diagnostic::error(place.span, format!("`{written}` is not an action"));
        let joined = ruleplay_core::closest(&written, JOINED);
        let hint = match &place.kind {
            _ if self.kind() == Tok::Word(Word::WINS) => {
                let error = error.hint(format!("write `FOR {written} {{ WIN }}`"));
                return self.fail(error);
            }
            _ if let Some(habit) = action::habit_hint(&written) => habit.to_owned(),
            _ if joined.is_some() => return self.fail(error.suggest(joined)),
            _ if self.kind() == MINUS && self.ahead(1).kind == MINUS => {
                format!("to take one away, write `{written} -= 1`")
            }
            ExprKind::Call { .. } => format!("to run an `ACTION`, write `DO {written}`"),
            ExprKind::Name(_) => {
                format!(
                    "to store a value, write `{written} = ...`; to run an `ACTION`, `DO {written}`"
                )
            }
            _ => format!("to store a value, write `{written} = ...`"),
        };
        self.fail(error.hint(hint))
    }

    /// Where a value is stored. `value` is what is known of that.
    pub(super) fn target(&mut self, value: Option<Clue>) -> Parse<Target> {
        self.could_name(&[Names::Places]);
        if self.at_name() || self.ahead(1).kind == Tok::OpenParen || self.is_used_as_name() {
            let place = self.place()?;
            return self.as_target(place, value);
        }
        let name = self.name(Usage::Reads(Names::Values), "a name for the result")?;
        self.note_assignment(name.span, value);
        Ok(Target { element: None, brackets: name.span, name, index: None })
    }

    fn as_target(&mut self, place: Expr, value: Option<Clue>) -> Parse<Target> {
        let (root, mut steps) = match place.kind {
            ExprKind::Path { root, steps } => (root, steps),
            kind => (Box::new(Expr { kind, span: place.span }), Vec::new()),
        };
        let index = match steps.pop_if(|it| matches!(it, Step::Index { second: None, .. })) {
            Some(Step::Index { first, span, .. }) => Some((Box::new(first), span)),
            _ => None,
        };
        let (index, brackets) = index.unzip();
        let target = match (steps.pop(), &root.kind) {
            (None, ExprKind::Name(name)) => Some(Target {
                element: None,
                name: name.clone(),
                index,
                brackets: brackets.unwrap_or(name.span),
            }),
            (Some(Step::Attribute(name)), _) => {
                let last = steps.last().map(|step| match step {
                    Step::Attribute(name) => name.span,
                    Step::Index { span, .. } => *span,
                });
                let element = match last {
                    Some(last) => {
                        Expr { span: root.span.to(last), kind: ExprKind::Path { root, steps } }
                    }
                    None => *root,
                };
                Some(Target {
                    element: Some(element),
                    brackets: brackets.unwrap_or(name.span),
                    name,
                    index,
                })
            }
            _ => None,
        };
        if let Some(target) = target {
            self.note_assignment(target.name.span, value);
            return Ok(target);
        }
        let error = Diagnostic::error(place.span, "nothing can be stored in this");
        Err(self.fail(error.hint("store in a variable, or in an attribute: `Board[1, 2].mark`")))
    }
}
