//! `SECRET` values: who sees each, and what it could have been.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use ruleplay_core::Viewer;

use super::Audience;
use super::flow::Store;
use super::identities::TokenIds;
use crate::interpret::{Evaluator, Slot};
use crate::ir::{Builtin, ColumnId, Domain, Expr, Range, Source, VariableId};
use crate::script::Exposure;
use crate::state::{Memory, Scratch};
use crate::value::{Class, Value};
use crate::{Rules, limits};

/// What is known of secrets beyond what their holders see.
#[derive(Clone, Default)]
pub(super) struct Secrets {
    /// Who chose what each now holds, or had it revealed.
    told: BTreeMap<Address, Audience>,
    /// Those that a roll or a choice went straight into.
    pub drawn: BTreeMap<Address, Redraw>,
}

/// A variable, or one element's attribute, wherever that element goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Address {
    Variable(VariableId),
    /// With the element's index, or a token's lasting number.
    Attribute(ColumnId, u32),
}

impl Address {
    pub fn store(self) -> Store {
        match self {
            Address::Variable(variable) => Store::Variable(variable),
            Address::Attribute(column, _) => Store::Column(column),
        }
    }
}

/// How a guess draws a secret afresh.
#[derive(Clone)]
pub(super) struct Redraw {
    pub from: Origin,
    pub known_to: Audience,
}

impl Secrets {
    /// Who sees a secret, or knows what it holds.
    pub fn audience(&self, table: Table, slot: Slot) -> Audience {
        let told = self.told.get(&table.address(slot)).copied();
        table.confidant(slot).and(told.unwrap_or(Audience::NOBODY))
    }

    pub fn set(&mut self, address: Address, told: Audience, redraw: Option<Redraw>) {
        self.told.remove(&address);
        self.told.extend((told != Audience::NOBODY).then_some((address, told)));
        self.drawn.remove(&address);
        self.drawn.extend(redraw.map(|redraw| (address, redraw)));
    }

    pub fn reveal(&mut self, address: Address, audience: Audience) {
        let told = self.told.entry(address).or_insert(Audience::NOBODY);
        *told = told.and(audience);
        if let Some(redraw) = self.drawn.get_mut(&address) {
            redraw.known_to = redraw.known_to.and(audience);
        }
    }

    /// For secrets that may change unseen. To know one until it does would be to learn when.
    pub fn forget(&mut self, stores: impl Fn(Store) -> bool) {
        self.told.retain(|address, _| !stores(address.store()));
    }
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

    pub(super) fn secrets_of(
        &self,
        memory: &Memory,
        class: Class,
        index: usize,
    ) -> impl Iterator<Item = ColumnId> {
        let columns = self.script.columns.keys().copied();
        let of_class = columns.filter(move |&id| self.program.columns[id].class == class);
        of_class.filter(move |&id| self.exposure(memory, id, index) == Exposure::Secret)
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
    pub fn address(&self, slot: Slot) -> Address {
        match slot {
            Slot::Variable(variable) => Address::Variable(variable),
            Slot::Column(id, token) if self.rules.program.columns[id].class == Class::Token => {
                Address::Attribute(id, self.tokens.of(self.rules, self.memory, token))
            }
            Slot::Column(id, index) => Address::Attribute(id, index as u32),
            Slot::Face(_) => unreachable!("nothing is stored in a face"),
        }
    }

    pub fn value(&self, slot: Slot) -> Value {
        match slot {
            Slot::Variable(variable) => self.memory.variable(self.rules, variable),
            Slot::Column(id, index) => self.memory.column(self.rules, id, index),
            Slot::Face(card) => self.memory.builtin(self.rules, Builtin::CardKind, card),
        }
    }

    pub fn exposure(&self, slot: Slot) -> Exposure {
        match slot {
            Slot::Variable(variable) => self.rules.script.variable(variable),
            Slot::Column(id, index) => self.rules.exposure(self.memory, id, index),
            Slot::Face(_) => Exposure::Open,
        }
    }

    /// Who sees it if it is a secret.
    pub fn confidant(&self, slot: Slot) -> Audience {
        let Slot::Column(id, index) = slot else { return Audience::NOBODY };
        self.rules.confidant(self.memory, self.rules.program.columns[id].class, index)
    }

    /// Where a secret lies now, unless its token is gone.
    pub fn slot(&self, secret: Address) -> Option<Slot> {
        Some(match secret {
            Address::Variable(variable) => Slot::Variable(variable),
            Address::Attribute(column, id)
                if self.rules.program.columns[column].class == Class::Token =>
            {
                let token = self.tokens.find(self.rules, self.memory, id);
                Slot::Column(column, self.rules.world.index(Class::Token, token)?)
            }
            Address::Attribute(column, index) => Slot::Column(column, index as usize),
        })
    }
}

/// Works out ranges from what everyone sees. The true range of a secret could give another away.
pub(super) struct Outsider<'a> {
    table: Table<'a>,
    unseen: HashSet<Slot>,
    scratch: Scratch,
}

impl<'a> Outsider<'a> {
    pub fn new(table: Table<'a>, secrets: &Secrets) -> Outsider<'a> {
        let Table { rules, memory, .. } = table;
        let drawn = secrets.drawn.iter().filter(|(_, it)| !it.known_to.includes(Viewer::Spectator));
        let mut unseen: Vec<_> = drawn.filter_map(|(&secret, _)| table.slot(secret)).collect();
        let columns = rules.program.columns.iter().enumerate();
        let of_cards: Vec<_> = columns.filter(|(_, it)| it.class == Class::Card).collect();
        for card in 0..rules.world.cards.len() {
            if rules.audience_of_deck(memory.deck_of(rules, card)) != Audience::Everyone {
                unseen.push(Slot::Face(card));
                unseen.extend(of_cards.iter().map(|&(column, _)| Slot::Column(column, card)));
            }
        }
        let unseen = unseen.into_iter().collect();
        Outsider { table, unseen, scratch: Scratch::default() }
    }

    fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let (Table { rules, memory, .. }, is_seen) =
            (self.table, |slot| !self.unseen.contains(&slot));
        let mut evaluator = Evaluator::new(rules, memory, &mut self.scratch, u64::MAX);
        evaluator.may_read = Some(&is_seen);
        work(&mut evaluator)
    }

    /// A bound that rests on a secret is widened to the most that it can be, if that is in reason.
    pub fn bounds(&mut self, [low, high]: [(i32, &Expr); 2]) -> (i32, i32) {
        let mut widened = |(bound, expr): (i32, &Expr), widest: i32| {
            let is_in_reason = bound.abs_diff(widest) < limits::NUMBERS as u32;
            if is_in_reason && self.evaluate(|it| it.value(expr)).is_err() { widest } else { bound }
        };
        (widened(low, low.1.ty.low), widened(high, high.1.ty.high))
    }

    /// Every member that the `WHERE` cannot be seen to rule out.
    pub fn candidates(&mut self, range: &Range) -> Origin {
        let Table { rules, memory, tokens } = self.table;
        let mut members = self.unfiltered(range);
        members.retain(|&member| {
            let card = rules.world.index(Class::Card, member);
            let seen_card = card.filter(|&card| !self.unseen.contains(&Slot::Face(card)));
            let is_other_kind = match (range.domain, seen_card) {
                (Domain::Cards(Some(kind)), Some(card)) => rules.world.cards[card].kind != kind,
                _ => false,
            };
            let passes = self.evaluate(|evaluator| {
                evaluator.bind(range.candidate, member);
                range.filter.as_ref().map(|filter| evaluator.holds(filter))
            });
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
            let listed = self.evaluate(|evaluator| {
                evaluator.members(&range, &mut |_, member| {
                    members.push(member);
                    Ok(ControlFlow::Continue(()))
                })
            });
            listed.ok().map(|()| members)
        });
        listed.expect("listing a whole kind reads no secret")
    }
}
