//! What the compiler can tell of a value: who could know it, and what it may refer to.

use std::collections::{BTreeMap, HashMap};

use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::world::{Deck, World};
use ruleplay_bgl_ir::{
    Access, AttributeId, Builtin, Comparison, Domain, Expr, Function, LocalId, Op, PlaceId,
    Program, Range, Source,
};
use ruleplay_bgl_syntax::ast::Visibility;

use super::decks::Candidate;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secrecy {
    #[default]
    Open,
    /// The current player sees through it, and others do not.
    Own,
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Taint {
    /// Of the value itself.
    pub secrecy: Secrecy,
    /// Of the faces or secrets of what it refers to.
    pub reach: Secrecy,
}

impl Taint {
    pub fn join(self, other: Taint) -> Taint {
        Taint { secrecy: self.secrecy.max(other.secrecy), reach: self.reach.max(other.reach) }
    }

    /// This value, where `other` had a say in it.
    pub fn informed_by(self, other: Taint) -> Taint {
        Taint { reach: self.reach, ..self.join(other) }
    }

    /// For another current player.
    pub fn handed_on(self) -> Taint {
        let hidden = |secrecy| if secrecy == Secrecy::Own { Secrecy::Hidden } else { secrecy };
        Taint { secrecy: hidden(self.secrecy), reach: hidden(self.reach) }
    }

    pub fn published(self) -> Taint {
        Taint { reach: self.reach, ..Taint::default() }
    }

    fn reaching(self, reach: Secrecy) -> Taint {
        Taint { reach, ..self }
    }
}

/// What is left out has the default taint.
pub(super) type Taints = BTreeMap<PlaceId, Taint>;

pub(super) struct Analysis<'a> {
    pub world: &'a World,
    pub program: &'a Program,
    pub taints: Taints,
    /// After a `REVEAL`, whatever is read is taken to have been shown.
    pub is_revealed: bool,
    pub locals: HashMap<LocalId, Taint>,
}

impl Analysis<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Taint {
        match &expr.op {
            Op::Constant(value) => Taint::default().reaching(self.reach_of(*value)),
            Op::Local(local) => self.locals.get(local).copied().unwrap_or_default(),
            Op::Variable(Program::ME) => Taint::default().reaching(Secrecy::Own),
            Op::Variable(variable) => self.read(*variable),
            Op::Let { local, value, body } => {
                let value = self.expr(value);
                self.locals.insert(*local, value);
                self.expr(body)
            }
            Op::Attribute { of, attribute } => {
                let holder = self.expr(of);
                let each =
                    of.ty.kinds.classes().map(|class| self.attribute(holder, class, *attribute));
                each.fold(holder.reaching(Secrecy::Open), Taint::join)
            }
            Op::If { condition, then, otherwise } => {
                self.expr(then).join(self.expr(otherwise)).informed_by(self.expr(condition))
            }
            Op::Query { range, value, .. } => {
                let member = self.range(range);
                value.as_ref().map_or(member, |value| member.informed_by(self.expr(value)))
            }
            Op::Aggregate { range, values, arguments, .. } => {
                let member = self.range(range);
                values
                    .iter()
                    .chain(arguments)
                    .fold(member, |all, it| all.informed_by(self.expr(it)))
            }
            _ => {
                if let Op::Line { test, .. } = &expr.op {
                    self.locals.insert(test.field, Taint::default().reaching(Secrecy::Hidden));
                }
                let mut all = Taint::default();
                expr.each_operand(&mut |operand| all = all.join(self.expr(operand)));
                let is_field = matches!(
                    expr.op,
                    Op::Step { .. } | Op::Call { function: Function::FieldAt { .. }, .. }
                );
                if is_field { all.reaching(Secrecy::Hidden) } else { all }
            }
        }
    }

    /// The taint of a member, whose secrecy is that of the question which members there are.
    pub fn range(&mut self, range: &Range) -> Taint {
        let mut member = Taint::default();
        match &range.source {
            Source::All | Source::Buried | Source::Set { .. } => {}
            Source::In(within)
            | Source::Around(within)
            | Source::Sets { start: within, .. }
            | Source::Within { nth: within, .. } => member = self.expr(within),
            Source::Numbers(low, high) => member = self.expr(low).join(self.expr(high)),
            Source::Ray { from, test, .. } | Source::Group { from, test } => {
                self.locals.insert(test.field, Taint::default().reaching(Secrecy::Hidden));
                member = self.expr(from).join(self.expr(&test.condition));
            }
        }
        member.reach = match (range.domain, &range.source) {
            (Domain::Cards(_), Source::In(_))
            | (_, Source::Sets { .. } | Source::Within { .. }) => member.reach,
            (Domain::Cards(_) | Domain::Decks, _) => self.reach_of_decks(|_| true),
            (Domain::Numbers(_) | Domain::Directions, _) => Secrecy::Open,
            _ => Secrecy::Hidden,
        };
        match &range.filter {
            Some(Expr { op: Op::Or(ways), .. }) => {
                let each = ways.iter().map(|way| self.filtered(range, member, Some(way)));
                each.fold(Taint::default(), Taint::join)
            }
            filter => self.filtered(range, member, filter.as_ref()),
        }
    }

    fn filtered(&mut self, range: &Range, mut member: Taint, filter: Option<&Expr>) -> Taint {
        if let Some(filter) = filter {
            member.reach = member.reach.min(self.narrowed(filter, &mut vec![range.candidate]));
            if matches!(range.domain, Domain::Cards(_) | Domain::Decks)
                && member.reach != Secrecy::Open
            {
                let candidate =
                    Candidate { world: self.world, program: self.program, local: range.candidate };
                let decks = candidate.decks_where(filter).map(|(deck, is_own)| {
                    reach_of_deck(deck, if is_own { Secrecy::Own } else { Secrecy::Hidden })
                });
                member.reach = member.reach.min(decks.max().unwrap_or_default());
            }
        }
        self.locals.insert(range.candidate, member.published());
        if matches!(range.domain, Domain::Cards(Some(_))) {
            member = self.hidden(member, member.reach);
        }
        filter.map_or(member, |filter| member.informed_by(self.expr(filter)))
    }

    /// The reach that a condition such as `this.deck == me.hand` or `this.owner == me` leaves.
    fn narrowed(&mut self, condition: &Expr, candidate: &mut Vec<LocalId>) -> Secrecy {
        match &condition.op {
            Op::And(parts) => {
                parts.iter().map(|it| self.narrowed(it, candidate)).min().unwrap_or(Secrecy::Hidden)
            }
            Op::Or(parts) => {
                parts.iter().map(|it| self.narrowed(it, candidate)).max().unwrap_or(Secrecy::Hidden)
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
                    _ if !sides[0].ty.may_be(sides[1].ty.kinds) || self.is_mark(&sides[0]) => {
                        Secrecy::Open
                    }
                    Some(at) if sides[1 - at].as_constant() == Some(Value::NULL) => {
                        self.reach_of_decks(|deck| deck.owner.is_none())
                    }
                    Some(at) => self.expr(&sides[1 - at]).reach,
                    None => Secrecy::Hidden,
                }
            }
            _ => Secrecy::Hidden,
        }
    }

    /// What the compiler marks as offered or picked was looked into when it was marked.
    fn is_mark(&self, read: &Expr) -> bool {
        let Op::Attribute { of, attribute } = &read.op else { return false };
        self.program
            .accesses(of, *attribute)
            .filter_map(Access::place)
            .any(|it| self.program.places[it].name.is_none())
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

    fn attribute(&mut self, holder: Taint, class: Class, attribute: AttributeId) -> Taint {
        let face = |me: &Self, held| me.hidden(held, holder.reach);
        let column = match self.program.access(attribute, class) {
            None => return Taint::default(),
            Some(Access::Place(column)) => column,
            Some(Access::Builtin(builtin)) => {
                return match builtin {
                    Builtin::CardKind => face(self, Taint::default()),
                    Builtin::Top | Builtin::CardDeck | Builtin::Token | Builtin::TokenOwner => {
                        Taint::default().reaching(holder.reach)
                    }
                    _ => Taint::default().reaching(Secrecy::Hidden),
                };
            }
        };
        let name = self.program.places[column].name.as_deref();
        let mut decks =
            self.world.decks.iter().filter(|deck| deck.owner.is_some() || deck.field.is_some());
        let holder_of =
            |deck: &Deck| if deck.field.is_some() { Class::Field } else { Class::Player };
        if let Some(deck) = decks.find(|deck| class == holder_of(deck) && Some(&*deck.name) == name)
        {
            // A field of a player's board may well be the chooser's.
            let owner = if class == Class::Field { Secrecy::Own } else { holder.reach };
            return Taint::default().reaching(reach_of_deck(deck, owner));
        }
        if name.is_none() || self.program.places[column].onlookers.is_some() {
            return Taint::default().reaching(self.read(column).reach.min(Secrecy::Own));
        }
        let held = self.read(column);
        // A column's taint is as its holder would see it.
        let held = if holder.reach == Secrecy::Hidden { held.handed_on() } else { held };
        match class {
            _ if !self.program.places[column].is_secret() => {
                if class == Class::Card && holder.reach != Secrecy::Open {
                    face(self, held)
                } else {
                    held
                }
            }
            Class::Player | Class::Token => self
                .hidden(Taint { secrecy: Secrecy::Open, ..held }, holder.reach.max(Secrecy::Own)),
            _ => self.hidden(held, Secrecy::Hidden),
        }
    }

    fn hidden(&self, taint: Taint, secrecy: Secrecy) -> Taint {
        if self.is_revealed {
            taint
        } else {
            Taint { secrecy: taint.secrecy.max(secrecy), ..taint }
        }
    }

    fn read(&self, holder: PlaceId) -> Taint {
        self.taints.get(&holder).copied().unwrap_or_default()
    }

    fn reach_of(&self, value: Value) -> Secrecy {
        match self.world.classify(value) {
            Some((Class::Deck, deck)) => reach_of_deck(&self.world.decks[deck], Secrecy::Hidden),
            Some(_) => Secrecy::Hidden,
            None => Secrecy::Open,
        }
    }

    fn reach_of_decks(&self, wanted: impl Fn(&Deck) -> bool) -> Secrecy {
        let decks = self.world.decks.iter().filter(|deck| wanted(deck));
        decks.map(|deck| reach_of_deck(deck, Secrecy::Hidden)).max().unwrap_or_default()
    }
}

/// `owner` is the reach of the player whose deck it is.
fn reach_of_deck(deck: &Deck, owner: Secrecy) -> Secrecy {
    match deck.visibility {
        Visibility::Public => Secrecy::Open,
        Visibility::Protected => owner.max(Secrecy::Own),
        Visibility::Private => Secrecy::Hidden,
        Visibility::Others if owner == Secrecy::Own => Secrecy::Hidden,
        Visibility::Others => Secrecy::Open,
    }
}
