//! What the compiler can tell of a value: who could know it, and what it may refer to.

use std::collections::{BTreeMap, HashMap};

use ruleplay_bgl_syntax::ast::Visibility;
use ruleplay_core::Span;

use crate::ir::{
    Access, AttributeId, Builtin, ColumnId, Comparison, Domain, Expr, LocalId, Op, Program, Range,
    Source, VariableId,
};
use crate::script::{Exposure, Script};
use crate::value::{Class, Value};
use crate::world::{Deck, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Veil {
    #[default]
    Open,
    /// The current player sees through it, and others do not.
    Own,
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trace {
    /// Of the value itself.
    pub veil: Veil,
    /// Of the faces or secrets of what it refers to.
    pub reach: Veil,
    /// Whether it comes from a face, a roll or a choice, which a guess would draw afresh.
    pub is_drawn: bool,
    pub set_at: Option<Span>,
    /// Whether someone who could not know it has had a decision since it was set.
    pub is_stale: bool,
}

impl Trace {
    pub fn join(self, other: Trace) -> Trace {
        let culprit = |it: Trace| (it.is_stale, it.veil != Veil::Open, it.set_at);
        Trace {
            veil: self.veil.max(other.veil),
            reach: self.reach.max(other.reach),
            is_drawn: self.is_drawn || other.is_drawn,
            set_at: culprit(self).max(culprit(other)).2,
            is_stale: self.is_stale || other.is_stale,
        }
    }

    /// This value, where `other` had a say in it.
    pub fn informed_by(self, other: Trace) -> Trace {
        Trace { reach: self.reach, ..self.join(other) }
    }

    /// For another current player.
    pub fn handed_on(self) -> Trace {
        let hidden = |veil| if veil == Veil::Own { Veil::Hidden } else { veil };
        Trace { veil: hidden(self.veil), reach: hidden(self.reach), ..self }
    }

    pub fn published(self) -> Trace {
        Trace { reach: self.reach, ..Trace::default() }
    }

    fn reaching(self, reach: Veil) -> Trace {
        Trace { reach, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    Variable(VariableId),
    Column(ColumnId),
}

/// What is left out has the default trace.
pub(super) type Traces = BTreeMap<Holder, Trace>;

pub(super) struct Tracer<'a> {
    pub world: &'a World,
    pub program: &'a Program,
    pub script: &'a Script,
    pub traces: Traces,
    /// Just after a `REVEAL`, whatever is read is taken to have been shown.
    pub is_revealed: bool,
    pub locals: HashMap<LocalId, Trace>,
    /// By where they were set.
    pub stale_reads: BTreeMap<Span, Holder>,
}

impl Tracer<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Trace {
        match &expr.op {
            Op::Constant(value) => Trace::default().reaching(self.reach_of(*value)),
            Op::Local(local) => self.locals.get(local).copied().unwrap_or_default(),
            Op::Variable(Program::ME) => Trace::default().reaching(Veil::Own),
            Op::Variable(variable) => {
                let held = self.read(Holder::Variable(*variable));
                let is_secret = self.script.variable(*variable) == Exposure::Secret;
                if is_secret { self.veiled(held, Veil::Hidden) } else { held }
            }
            Op::Let { local, value, body } => {
                let value = self.expr(value);
                self.locals.insert(*local, value);
                self.expr(body)
            }
            Op::Attribute { of, attribute } => {
                let holder = self.expr(of);
                let each =
                    of.ty.kinds.classes().map(|class| self.attribute(holder, class, *attribute));
                each.fold(holder.reaching(Veil::Open), Trace::join)
            }
            Op::If { condition, then, otherwise } => {
                self.expr(then).join(self.expr(otherwise)).informed_by(self.expr(condition))
            }
            Op::Query { range, value, .. } => {
                let member = self.range(range);
                value.as_ref().map_or(member, |value| member.informed_by(self.expr(value)))
            }
            _ => {
                if let Op::Line { test, .. } = &expr.op {
                    self.locals.insert(test.field, Trace::default().reaching(Veil::Hidden));
                }
                let mut all = Trace::default();
                expr.each_operand(&mut |operand| all = all.join(self.expr(operand)));
                let is_field = matches!(expr.op, Op::Step { .. } | Op::BoardField { .. });
                if is_field { all.reaching(Veil::Hidden) } else { all }
            }
        }
    }

    /// The trace of a member, whose veil is that of the question which members there are.
    pub fn range(&mut self, range: &Range) -> Trace {
        let mut member = Trace::default();
        match &range.source {
            Source::All | Source::Buried | Source::Set { .. } => {}
            Source::In(within) | Source::Around(within) => member = self.expr(within),
            Source::Numbers(low, high) => member = self.expr(low).join(self.expr(high)),
            Source::Ray { from, test, .. } | Source::Group { from, test } => {
                self.locals.insert(test.field, Trace::default().reaching(Veil::Hidden));
                member = self.expr(from).join(self.expr(&test.condition));
            }
        }
        member.reach = match (range.domain, &range.source) {
            (Domain::Cards(_), Source::In(_)) => member.reach,
            (Domain::Cards(_) | Domain::Decks, _) => self.reach_of_decks(|_| true),
            (Domain::Numbers(_) | Domain::Directions, _) => Veil::Open,
            _ => Veil::Hidden,
        };
        match &range.filter {
            Some(Expr { op: Op::Or(ways), .. }) => {
                let each = ways.iter().map(|way| self.filtered(range, member, Some(way)));
                each.fold(Trace::default(), Trace::join)
            }
            filter => self.filtered(range, member, filter.as_ref()),
        }
    }

    fn filtered(&mut self, range: &Range, mut member: Trace, filter: Option<&Expr>) -> Trace {
        if let Some(filter) = filter {
            member.reach = member.reach.min(self.narrowed(filter, &mut vec![range.candidate]));
        }
        self.locals.insert(range.candidate, member.published());
        if matches!(range.domain, Domain::Cards(Some(_))) {
            member = self.veiled(Trace { is_drawn: true, ..member }, member.reach);
        }
        filter.map_or(member, |filter| member.informed_by(self.expr(filter)))
    }

    /// The reach that a condition such as `this.deck == me.hand` or `this.owner == me` leaves.
    fn narrowed(&mut self, condition: &Expr, candidate: &mut Vec<LocalId>) -> Veil {
        match &condition.op {
            Op::And(parts) => {
                parts.iter().map(|it| self.narrowed(it, candidate)).min().unwrap_or(Veil::Hidden)
            }
            Op::Or(parts) => {
                parts.iter().map(|it| self.narrowed(it, candidate)).max().unwrap_or(Veil::Hidden)
            }
            Op::Let { local, value, body } => {
                if matches!(value.op, Op::Local(other) if candidate.contains(&other)) {
                    candidate.push(*local);
                }
                let value = self.expr(value);
                self.locals.insert(*local, value);
                self.narrowed(body, candidate)
            }
            Op::Compare { comparison: Comparison::Equal, sides, .. } => {
                match [0, 1].into_iter().find(|&at| self.tells_whose(&sides[at], candidate)) {
                    _ if !sides[0].ty.may_be(sides[1].ty.kinds) => Veil::Open,
                    Some(at) if sides[1 - at].as_constant() == Some(Value::NULL) => {
                        self.reach_of_decks(|deck| deck.owner.is_none())
                    }
                    Some(at) => self.expr(&sides[1 - at]).reach,
                    None => Veil::Hidden,
                }
            }
            _ => Veil::Hidden,
        }
    }

    fn tells_whose(&self, path: &Expr, candidate: &[LocalId]) -> bool {
        match &path.op {
            Op::Local(local) => candidate.contains(local),
            Op::Attribute { of, attribute } => {
                matches!(&*self.program.attributes[*attribute].name, "owner" | "deck" | "token")
                    && self.tells_whose(of, candidate)
            }
            _ => false,
        }
    }

    fn attribute(&mut self, holder: Trace, class: Class, attribute: AttributeId) -> Trace {
        let face = |me: &Self, held| me.veiled(Trace { is_drawn: true, ..held }, holder.reach);
        let column = match self.program.access(attribute, class) {
            None => return Trace::default(),
            Some(Access::Column(column)) => column,
            Some(Access::Builtin(builtin)) => {
                return match builtin {
                    Builtin::CardKind => face(self, Trace::default()),
                    Builtin::Top | Builtin::CardDeck | Builtin::Token | Builtin::TokenOwner => {
                        Trace::default().reaching(holder.reach)
                    }
                    _ => Trace::default().reaching(Veil::Hidden),
                };
            }
        };
        let name = self.program.columns[column].name.as_deref();
        let mut decks = self.world.decks.iter().filter(|deck| deck.owner.is_some());
        if let Some(deck) = decks.find(|deck| class == Class::Player && Some(&*deck.name) == name) {
            return Trace::default().reaching(reach_of_deck(deck, holder.reach));
        }
        let held = self.read(Holder::Column(column));
        // A column's trace is as its holder would see it.
        let held = if holder.reach == Veil::Hidden { held.handed_on() } else { held };
        match class {
            _ if !self.script.column_has(column, Exposure::Secret) => {
                if class == Class::Card && holder.reach != Veil::Open {
                    face(self, held)
                } else {
                    held
                }
            }
            Class::Player | Class::Token => {
                self.veiled(Trace { veil: Veil::Open, ..held }, holder.reach.max(Veil::Own))
            }
            _ => self.veiled(held, Veil::Hidden),
        }
    }

    fn veiled(&self, trace: Trace, veil: Veil) -> Trace {
        if self.is_revealed { trace } else { Trace { veil: trace.veil.max(veil), ..trace } }
    }

    fn read(&mut self, holder: Holder) -> Trace {
        let held = self.traces.get(&holder).copied().unwrap_or_default();
        if let Some(span) = held.set_at.filter(|_| held.is_stale) {
            self.stale_reads.insert(span, holder);
            // One warning will do for all that is worked out from it.
            return held.published();
        }
        held
    }

    fn reach_of(&self, value: Value) -> Veil {
        match self.world.classify(value) {
            Some((Class::Deck, deck)) => reach_of_deck(&self.world.decks[deck], Veil::Hidden),
            Some(_) => Veil::Hidden,
            None => Veil::Open,
        }
    }

    fn reach_of_decks(&self, wanted: impl Fn(&Deck) -> bool) -> Veil {
        let decks = self.world.decks.iter().filter(|deck| wanted(deck));
        decks.map(|deck| reach_of_deck(deck, Veil::Hidden)).max().unwrap_or_default()
    }
}

/// `owner` is the reach of the player whose deck it is.
fn reach_of_deck(deck: &Deck, owner: Veil) -> Veil {
    match deck.visibility {
        Visibility::Public => Veil::Open,
        Visibility::Protected => owner.max(Veil::Own),
        Visibility::Private => Veil::Hidden,
    }
}
