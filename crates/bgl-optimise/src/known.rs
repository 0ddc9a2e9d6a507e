//! What holds in every state of a game.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ruleplay_bgl_ir::infer::retype;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::{
    Access, Aggregate, AttributeId, Builtin, Expr, Lifetime, LocalId, Op, PlaceId, Program, Rules,
    Source, Storage,
};

/// A value for each element of a class. Holes in grids read missing.
pub type Constants = Rc<[Value]>;

pub struct Known<'a> {
    pub rules: &'a Rules,
    /// The narrowed types. Its blocks are kept apart, for the passes to change.
    pub program: Program,
    tables: RefCell<HashMap<Access, Option<Constants>>>,
}

impl<'a> Known<'a> {
    pub(super) fn new(rules: &'a Rules, program: Program) -> Self {
        Known { rules, program, tables: RefCell::default() }
    }

    /// The value of a variable that never changes.
    pub(super) fn value(&self, variable: PlaceId) -> Option<Value> {
        (!self.can_change(variable))
            .then(|| self.rules.start().memory.variable(self.rules, variable))
    }

    /// The values of an attribute that never changes.
    pub fn table(&self, access: Access) -> Option<Constants> {
        self.tables.borrow_mut().entry(access).or_insert_with(|| self.read_table(access)).clone()
    }

    fn read_table(&self, access: Access) -> Option<Constants> {
        let (rules, world) = (self.rules, &self.rules.world);
        let class = match access {
            Access::Builtin(builtin) => builtin.class(),
            Access::Place(place) => self.program.places[place].class?,
        };
        if matches!(access, Access::Place(place) if self.can_change(place)) {
            return None;
        }
        let mut values = vec![Value::MISSING; world.size(class)];
        for index in world.indices(class) {
            values[index] = match access {
                Access::Builtin(builtin) => builtin.fixed_value(world, index)?,
                Access::Place(place) => rules.start().memory.load(rules, place, index),
            };
        }
        Some(values.into())
    }

    fn can_change(&self, id: PlaceId) -> bool {
        let (rules, place) = (self.rules, &self.program.places[id]);
        let value = |card| rules.start().memory.load(rules, id, card);
        // A guess numbers a card's copies afresh, and moves what setup stored on them or of them.
        let moves_in_a_guess = || {
            let mut copies = rules.first_copies.iter().enumerate();
            place.ty.may_be(Kinds::CARD)
                || (place.class == Some(Class::Card)
                    && copies.any(|(card, &first)| value(card) != value(first)))
        };
        place.is_assigned
            || place.lifetime != Lifetime::AcrossDecisions
            || place.class == Some(Class::Token)
            || place.ty.may_be(Kinds::TOKEN)
            || (rules.program.places[id].is_mutable() && moves_in_a_guess())
    }

    /// The ways in which an attribute of a value of this type can be read.
    pub fn accesses(
        &self,
        of: Type,
        attribute: AttributeId,
    ) -> impl Iterator<Item = (Class, Access)> {
        let classes = of.kinds.classes().filter(|&class| self.rules.world.size(class) > 0);
        classes.filter_map(move |class| Some((class, self.program.access(attribute, class)?)))
    }

    pub fn is_fixed(&self, of: Type, attribute: AttributeId) -> bool {
        self.accesses(of, attribute).all(|(_, access)| self.table(access).is_some())
    }

    /// Whether the directions of fields mean what the grids say, with none stored.
    pub fn links_are_built_in(&self) -> bool {
        (0..DIRECTIONS.len()).all(|way| {
            self.program.access(way, Class::Field) == Some(Access::Builtin(Builtin::Link(way)))
        })
    }

    pub(super) fn constant(&self, value: Value) -> Expr {
        Expr::constant(&self.rules.world, value)
    }

    pub(super) fn typed(&self, mut expr: Expr) -> Expr {
        retype(&self.rules.world, &self.program, &mut expr);
        expr
    }

    /// Whether an expression has the same value in every state, given the `bound` locals. A token
    /// among those must be a top one, whose slot tells its field.
    pub(super) fn is_static(&self, expr: &Expr, bound: &[LocalId]) -> bool {
        let mut inner = Vec::new();
        let mut is_static = true;
        // The walk meets each binder before the uses of what it binds.
        expr.walk(&mut |expr| {
            inner.extend(expr.binders());
            is_static = is_static
                && match &expr.op {
                    Op::Local(local) => bound.contains(local) || inner.contains(local),
                    _ => self.is_static_itself(expr, bound),
                };
        });
        is_static
    }

    /// Whether an operation gives the same in every state, given its operands.
    pub(super) fn is_static_itself(&self, expr: &Expr, bound: &[LocalId]) -> bool {
        match &expr.op {
            Op::Attribute { of, attribute } => {
                let is_top_token = matches!(of.op, Op::Local(local) if bound.contains(&local));
                self.accesses(of.ty, *attribute).all(|(_, access)| {
                    self.table(access).is_some()
                        || (is_top_token && access == Access::Builtin(Builtin::TokenField))
                })
            }
            // It makes the sets ready, so it must run though its value is known.
            Op::Aggregate { aggregate: Aggregate::Sets { .. }, .. } => false,
            Op::Query { range, .. } | Op::Aggregate { range, .. }
                if matches!(range.source, Source::Within { .. } | Source::Set { .. }) =>
            {
                false
            }
            _ => {
                let mut is_fixed = true;
                expr.each_own_read(&self.program, &mut |it| is_fixed &= self.is_constant(it));
                is_fixed
            }
        }
    }

    fn is_constant(&self, storage: Storage) -> bool {
        match storage {
            Storage::Place(id) => !self.can_change(id),
            Storage::Players => self.rules.world.everyone_stays,
            Storage::Faces => true,
            Storage::Loop(_) | Storage::Tokens | Storage::Cards => false,
        }
    }
}
