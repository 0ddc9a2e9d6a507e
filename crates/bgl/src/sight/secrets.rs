//! `SECRET` values: who sees each, and what it could have been.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::{Evaluator, Read};
use ruleplay_bgl_ir::state::Scratch;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Domain, Expr, PlaceId, Range, Slot, Source, limits};
use ruleplay_core::Viewer;

use super::position::{Address, Position};

/// What is known of secrets beyond what their holders see.
#[derive(Clone, Default)]
pub(super) struct Secrets {
    /// Who chose what each now holds, or had it revealed.
    told: BTreeMap<Address, Audience>,
    /// Those that a roll or a choice went straight into.
    pub drawn: BTreeMap<Address, Redraw>,
}

/// How a guess draws a secret afresh.
#[derive(Clone)]
pub(super) struct Redraw {
    pub from: Origin,
    pub known_to: Audience,
}

impl Secrets {
    /// Who sees a secret, or knows what it holds.
    pub fn audience(&self, position: Position, slot: Slot) -> Audience {
        let told = self.told.get(&position.address(slot)).copied();
        position.keeper(slot).and(told.unwrap_or(Audience::NOBODY))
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
    pub fn forget(&mut self, may_change: impl Fn(PlaceId) -> bool) {
        self.told.retain(|address, _| !may_change(address.place));
    }
}

/// What a secret could be, for all that a spectator knows.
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

/// Works out ranges from what everyone sees. The true range of a secret could give another away.
pub(super) struct Spectator<'a> {
    position: Position<'a>,
    unseen: HashSet<Read>,
    scratch: Scratch,
}

impl<'a> Spectator<'a> {
    pub fn new(position: Position<'a>, secrets: &Secrets) -> Spectator<'a> {
        let Position { rules, memory, .. } = position;
        let drawn = secrets.drawn.iter().filter(|(_, it)| !it.known_to.includes(Viewer::Spectator));
        let mut unseen: Vec<_> =
            drawn.filter_map(|(&secret, _)| position.slot(secret)).map(Read::Slot).collect();
        for card in 0..rules.world.cards.len() {
            if rules.audience_of_deck(memory.deck_of(rules, card)) != Audience::Everyone {
                unseen.push(Read::Face(card));
                let places = rules.program.places.of(Some(Class::Card));
                unseen.extend(places.map(|(place, _)| Read::Slot(Slot { place, index: card })));
            }
        }
        let unseen = unseen.into_iter().collect();
        Spectator { position, unseen, scratch: Scratch::default() }
    }

    fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let (Position { rules, memory, .. }, is_seen) =
            (self.position, |read| !self.unseen.contains(&read));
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
        let Position { rules, memory, tokens } = self.position;
        let mut members = self.unfiltered(range);
        members.retain(|&member| {
            let card = rules.world.index(Class::Card, member);
            let seen_card = card.filter(|&card| !self.unseen.contains(&Read::Face(card)));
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
        let Position { rules, memory, .. } = self.position;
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
