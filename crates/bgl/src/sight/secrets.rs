//! `SECRET` values: who sees each, and what it could have been.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use ruleplay_core::Viewer;

use super::Audience;
use super::identities::TokenIds;
use crate::interpret::{Evaluator, Slot};
use crate::ir::{Builtin, ColumnId, Domain, Expr, Range, Source, VariableId};
use crate::script::Exposure;
use crate::state::{Memory, Scratch};
use crate::value::{Class, Value};
use crate::{Rules, limits};

/// The secrets that were last set by a roll or a choice.
#[derive(Clone, Default)]
pub(super) struct Secrets(pub BTreeMap<Secret, Drawn>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secret {
    Variable(VariableId),
    /// With the element's index, or a token's lasting number.
    Attribute(ColumnId, u32),
}

#[derive(Clone)]
pub(super) struct Drawn {
    pub from: Origin,
    pub known_to: Audience,
}

/// What a secret could be, for all that an outsider knows.
#[derive(Clone)]
pub(super) enum Origin {
    Roll {
        dice: u32,
        low: i32,
        high: i32,
    },
    Values(Vec<Value>),
    /// By their lasting numbers.
    Tokens(Vec<u32>),
}

impl Rules {
    pub(crate) fn exposure(&self, memory: &Memory, column: ColumnId, index: usize) -> Exposure {
        let is_token = self.program.columns[column].class == Class::Token;
        self.script.column(column, if is_token { memory.kind_of_token(self, index) } else { index })
    }

    /// Who sees the secrets of an element.
    pub(crate) fn confidant(&self, memory: &Memory, class: Class, index: usize) -> Audience {
        Audience::only(match class {
            Class::Player => Some(index),
            Class::Token => {
                self.world.index(Class::Player, memory.builtin(self, Builtin::TokenOwner, index))
            }
            _ => None,
        })
    }
}

/// A position with its tokens' numbers.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub rules: &'a Rules,
    pub memory: &'a Memory,
    pub tokens: &'a TokenIds,
}

impl Table<'_> {
    pub fn secret(&self, column: ColumnId, index: usize) -> Secret {
        Secret::Attribute(
            column,
            match self.rules.program.columns[column].class {
                Class::Token => self.tokens.of(self.rules, self.memory, index),
                _ => index as u32,
            },
        )
    }

    /// Where a secret lies now, unless its token is gone.
    pub fn slot(&self, secret: Secret) -> Option<Slot> {
        Some(match secret {
            Secret::Variable(variable) => Slot::Variable(variable),
            Secret::Attribute(column, id)
                if self.rules.program.columns[column].class == Class::Token =>
            {
                let token = self.tokens.find(self.rules, self.memory, id);
                Slot::Column(column, self.rules.world.index(Class::Token, token)?)
            }
            Secret::Attribute(column, index) => Slot::Column(column, index as usize),
        })
    }
}

/// Works out ranges from what everyone sees. The true range of a secret could give another away.
pub(super) struct Outsider<'a> {
    table: Table<'a>,
    unseen: HashMap<Slot, usize>,
    scratch: Scratch,
}

impl<'a> Outsider<'a> {
    pub fn new(table: Table<'a>, secrets: &Secrets) -> Outsider<'a> {
        let Table { rules, memory, .. } = table;
        let drawn = secrets.0.iter().filter(|(_, it)| !it.known_to.includes(Viewer::Spectator));
        let mut unseen: Vec<_> = drawn.filter_map(|(&secret, _)| table.slot(secret)).collect();
        let columns = rules.program.columns.iter().enumerate();
        let of_cards: Vec<_> = columns.filter(|(_, it)| it.class == Class::Card).collect();
        for card in 0..rules.world.cards.len() {
            if rules.audience_of_deck(memory.deck_of(rules, card)) != Audience::Everyone {
                unseen.push(Slot::Face(card));
                unseen.extend(of_cards.iter().map(|&(column, _)| Slot::Column(column, card)));
            }
        }
        let unseen = unseen.into_iter().map(|slot| (slot, 0)).collect();
        Outsider { table, unseen, scratch: Scratch::default() }
    }

    fn evaluator(&mut self) -> Evaluator<'_> {
        let Table { rules, memory, .. } = self.table;
        let mut evaluator = Evaluator::new(rules, memory, &mut self.scratch, u64::MAX);
        evaluator.unset = Some(&self.unseen);
        evaluator
    }

    /// A bound that rests on a secret is widened to the most that it can be, if that is in reason.
    pub fn bounds(&mut self, [low, high]: [(i32, &Expr); 2]) -> (i32, i32) {
        let mut widened = |(bound, expr): (i32, &Expr), widest: i32| {
            let is_in_reason = bound.abs_diff(widest) < limits::NUMBERS as u32;
            if is_in_reason && self.evaluator().value(expr).is_err() { widest } else { bound }
        };
        (widened(low, low.1.ty.low), widened(high, high.1.ty.high))
    }

    /// Every member that the `WHERE` cannot be seen to rule out.
    pub fn candidates(&mut self, range: &Range) -> Origin {
        let Table { rules, memory, tokens } = self.table;
        let mut members = self.unfiltered(range);
        members.retain(|&member| {
            let card = rules.world.index(Class::Card, member);
            let seen_card = card.filter(|&card| !self.unseen.contains_key(&Slot::Face(card)));
            let is_other_kind = match (range.domain, seen_card) {
                (Domain::Cards(Some(kind)), Some(card)) => rules.world.cards[card].kind != kind,
                _ => false,
            };
            let mut evaluator = self.evaluator();
            evaluator.bind(range.candidate, member);
            let passes = range.filter.as_ref().map(|filter| evaluator.holds(filter));
            !is_other_kind && !matches!(passes, Some(Ok(false)))
        });
        if range.domain.class() != Some(Class::Token) {
            return Origin::Values(members);
        }
        let slots = members.iter().filter_map(|&token| rules.world.index(Class::Token, token));
        Origin::Tokens(slots.map(|slot| tokens.of(rules, memory, slot)).collect())
    }

    fn unfiltered(&mut self, range: &Range) -> Vec<Value> {
        let Table { rules, memory, .. } = self.table;
        if let Source::Numbers(low, high) = &range.source {
            let mut evaluator = Evaluator::new(rules, memory, &mut self.scratch, u64::MAX);
            let bounds = [low, high].map(|it| (evaluator.number(it).expect("it was offered"), it));
            let (low, high) = self.bounds(bounds);
            return (low..=high).map(Value::number).collect();
        }
        let is_card = range.domain.class() == Some(Class::Card);
        let domain = if is_card { Domain::Cards(None) } else { range.domain };
        let sources = [range.source.clone(), Source::All];
        let listed = sources.into_iter().find_map(|source| {
            let (range, mut members) =
                (Range::new(domain, source, range.candidate, range.span), Vec::new());
            let listed = self.evaluator().members(&range, &mut |_, member| {
                members.push(member);
                Ok(ControlFlow::Continue(()))
            });
            listed.ok().map(|()| members)
        });
        listed.expect("listing a whole kind reads no secret")
    }
}
