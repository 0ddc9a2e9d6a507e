//! What holds in every state of a game.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::Rules;
use crate::infer::retype;
use crate::ir::{
    Access, AttributeId, Builtin, ColumnId, Domain, Expr, LocalId, Op, Program, Source,
};
use crate::kinds::{Kinds, Type};
use crate::value::{Class, DIRECTIONS, Value};

/// A value for each element of a class. Holes in grids read missing.
pub type Table = Rc<[Value]>;

pub struct Known<'a> {
    pub rules: &'a Rules,
    /// The narrowed types. Its blocks are kept apart, for the passes to change.
    pub program: Program,
    /// By variable: its value, if that never changes.
    pub(super) constants: Vec<Option<Value>>,
    tables: RefCell<HashMap<Access, Option<Table>>>,
}

impl<'a> Known<'a> {
    pub(super) fn new(rules: &'a Rules, program: Program, constants: Vec<Option<Value>>) -> Self {
        Known { rules, program, constants, tables: RefCell::default() }
    }

    /// The values of an attribute that never changes.
    pub fn table(&self, access: Access) -> Option<Table> {
        self.tables.borrow_mut().entry(access).or_insert_with(|| self.read_table(access)).clone()
    }

    fn read_table(&self, access: Access) -> Option<Table> {
        let (rules, world) = (self.rules, &self.rules.world);
        let class = match access {
            Access::Builtin(builtin) => builtin.class(),
            Access::Column(column) => self.program.columns[column].class,
        };
        if matches!(access, Access::Column(column) if self.can_change(column)) {
            return None;
        }
        let mut values = vec![Value::MISSING; world.size(class)];
        for index in world.indices(class) {
            values[index] = match access {
                Access::Builtin(builtin) => builtin.fixed_value(world, index)?,
                Access::Column(column) => rules.start().memory.column(rules, column, index),
            };
        }
        Some(values.into())
    }

    fn can_change(&self, id: ColumnId) -> bool {
        let (rules, column) = (self.rules, &self.program.columns[id]);
        let value = |card| rules.start().memory.column(rules, id, card);
        // A guess numbers a card's copies afresh, and moves what setup stored on them or of them.
        let moves_in_a_guess = || {
            let mut copies = rules.first_copies.iter().enumerate();
            column.ty.may_be(Kinds::CARD)
                || (column.class == Class::Card
                    && copies.any(|(card, &first)| value(card) != value(first)))
        };
        column.assigned
            || column.class == Class::Token
            || column.ty.may_be(Kinds::TOKEN)
            || (rules.program.columns[id].assigned && moves_in_a_guess())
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
        let all_links_fixed = |of: Type| (0..DIRECTIONS.len()).all(|way| self.is_fixed(of, way));
        let mut is_static = true;
        // The walk meets each binder before the uses of what it binds.
        expr.walk(&mut |expr| {
            inner.extend(binders(expr));
            is_static = is_static
                && match &expr.op {
                    Op::Local(local) => bound.contains(local) || inner.contains(local),
                    Op::Variable(_) | Op::InGame(_) => false,
                    Op::Attribute { of, attribute } => {
                        let is_top_token =
                            matches!(of.op, Op::Local(local) if bound.contains(&local));
                        self.accesses(of.ty, *attribute).all(|(_, access)| {
                            self.table(access).is_some()
                                || (is_top_token && access == Access::Builtin(Builtin::TokenField))
                        })
                    }
                    Op::Step { of, .. } => all_links_fixed(of.ty),
                    Op::Query { range, .. } => match (range.domain, &range.source) {
                        (Domain::Tokens(_) | Domain::Cards(_), _) => false,
                        (Domain::Players, _) => self.rules.world.everyone_stays,
                        (_, Source::Ray { .. }) => all_links_fixed(Kinds::FIELD.into()),
                        _ => true,
                    },
                    _ => true,
                };
        });
        is_static
    }
}

/// The locals that one node gives values to.
pub(super) fn binders(expr: &Expr) -> impl Iterator<Item = LocalId> {
    let locals = match &expr.op {
        Op::Let { local, .. } => [Some(*local), None],
        Op::Line { test, .. } => [Some(test.field), None],
        Op::Query { range, .. } => match &range.source {
            Source::Ray { test, .. } | Source::Group { test, .. } => {
                [Some(range.candidate), Some(test.field)]
            }
            _ => [Some(range.candidate), None],
        },
        _ => [None, None],
    };
    locals.into_iter().flatten()
}
