//! The decks that a `WHERE` such as `this.deck != bag AND this.deck != box` leaves.

use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::world::{Deck, World};
use ruleplay_bgl_ir::{Comparison, Expr, LocalId, Op, Program};

/// The card or deck that a condition is asked of.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub world: &'a World,
    pub program: &'a Program,
    pub local: LocalId,
}

/// What an expression is known to give, if the candidate is or lies in one deck.
#[derive(Clone, Copy, PartialEq)]
enum Known<'a> {
    Card,
    Null,
    Me,
    /// Some player but the current one.
    Other,
    /// With whether it is the current player's, if it is a player's.
    Deck(&'a str, Option<bool>),
}

impl<'a> Candidate<'a> {
    /// Each deck for which the condition may hold, and whether it is then the current player's.
    pub fn decks_where(self, condition: &'a Expr) -> impl Iterator<Item = (&'a Deck, bool)> {
        let decks = self.world.decks.iter().filter(|deck| deck.owner.is_none_or(|seat| seat == 0));
        let cases = decks.flat_map(|deck| [(deck, false), (deck, true)]);
        cases.filter(move |&(deck, is_own)| {
            let deck = Known::Deck(&deck.name, deck.owner.map(|_| is_own));
            self.holds(condition, &mut Vec::new(), deck) != Some(false)
        })
    }

    fn holds(
        self,
        condition: &'a Expr,
        locals: &mut Vec<(LocalId, Known<'a>)>,
        deck: Known<'a>,
    ) -> Option<bool> {
        match &condition.op {
            Op::Not(inner) => self.holds(inner, locals, deck).map(|holds| !holds),
            Op::And(parts) | Op::Or(parts) => {
                let deciding = matches!(condition.op, Op::Or(_));
                let answers: Vec<_> = parts.iter().map(|it| self.holds(it, locals, deck)).collect();
                match answers.contains(&Some(deciding)) {
                    true => Some(deciding),
                    false => (!answers.contains(&None)).then_some(!deciding),
                }
            }
            Op::Let { local, value, body } => {
                locals.extend(self.known(value, locals, deck).map(|it| (*local, it)));
                self.holds(body, locals, deck)
            }
            Op::Compare {
                comparison: comparison @ (Comparison::Equal | Comparison::NotEqual),
                sides,
                ..
            } => {
                let [left, right] = sides.each_ref().map(|side| self.known(side, locals, deck));
                let is_vague =
                    |it| matches!(it, Known::Card | Known::Other | Known::Deck(_, Some(false)));
                let are_equal = left? == right?;
                (!are_equal || !is_vague(left?))
                    .then_some(are_equal == (*comparison == Comparison::Equal))
            }
            _ => None,
        }
    }

    fn known(
        self,
        expr: &'a Expr,
        locals: &[(LocalId, Known<'a>)],
        deck: Known<'a>,
    ) -> Option<Known<'a>> {
        let decks = &self.world.decks;
        match &expr.unchecked().op {
            Op::Local(local) if *local == self.local => {
                Some(if expr.ty.kinds.classes().eq([Class::Deck]) { deck } else { Known::Card })
            }
            Op::Local(local) => Some(locals.iter().rfind(|it| it.0 == *local)?.1),
            Op::Variable(Program::ME) => Some(Known::Me),
            Op::Constant(Value::NULL) => Some(Known::Null),
            Op::Constant(value) => {
                let deck = &decks[self.world.index(Class::Deck, *value)?];
                deck.owner.is_none().then_some(Known::Deck(&deck.name, None))
            }
            Op::Attribute { of, attribute } => {
                match (self.known(of, locals, deck)?, &*self.program.attributes[*attribute].name) {
                    (Known::Card, "deck") => Some(deck),
                    (Known::Deck(_, is_own), "owner") => {
                        Some(is_own.map_or(Known::Null, |is_own| {
                            if is_own { Known::Me } else { Known::Other }
                        }))
                    }
                    (Known::Me, name) => {
                        let is_deck = decks.iter().any(|it| it.owner.is_some() && it.name == name);
                        is_deck.then_some(Known::Deck(name, Some(true)))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
