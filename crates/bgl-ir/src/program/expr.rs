//! Values and conditions. They change nothing, though some can fault.

use ruleplay_core::Span;

use super::{Aggregate, AttributeId, Comparison, Function, Operator, PlaceId, Range, Test};
use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::value::Value;
use crate::world::World;

/// A name inside an expression: an argument, or the candidate of a range.
pub type LocalId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub op: Op,
    /// Filled in by inference, but for constants and conditions.
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Value),
    Truth(bool),
    Local(LocalId),
    Variable(PlaceId),
    Let {
        local: LocalId,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Attribute {
        of: Box<Expr>,
        attribute: AttributeId,
    },
    /// `of[direction]`: the attribute that the direction names.
    Step {
        of: Box<Expr>,
        direction: Box<Expr>,
    },
    /// The arguments have been through `Require`. `span` is where a fault is shown.
    Call {
        function: Function,
        arguments: Vec<Expr>,
        span: Span,
    },
    /// `value`, or a fault unless it is of a kind that `cause` accepts.
    Require {
        value: Box<Expr>,
        cause: Cause,
        span: Span,
    },
    Arithmetic {
        operator: Operator,
        sides: Box<[Expr; 2]>,
        spans: [Span; 2],
        /// False where the compiler knows that no overflow can count. Native code may then wrap.
        is_checked: bool,
    },
    Compare {
        comparison: Comparison,
        sides: Box<[Expr; 2]>,
        spans: [Span; 2],
    },
    /// Whether a player is still in the game.
    InGame(Box<Expr>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `value` is what `SUM`, `MIN` and `MAX` take of each member.
    Query {
        query: Query,
        range: Box<Range>,
        value: Option<Box<Expr>>,
    },
    Line {
        through: Box<Expr>,
        test: Box<Test>,
    },
    /// `values` are taken of each member. The arguments come after them.
    Aggregate {
        aggregate: Aggregate,
        range: Box<Range>,
        values: Vec<Expr>,
        arguments: Vec<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Count,
    Any,
    First,
    Sum,
    /// Only the optimiser makes these, where no overflow can count.
    UncheckedSum,
    Min,
    Max,
}

/// Calls `$visit` on each operand of `$op` in the order of evaluation, by `&` or `&mut`.
macro_rules! operands {
    ($op:expr, $visit:ident, $iter:ident, $of_range:ident, $($borrow:tt)+) => {
        match $op {
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Variable(_) => {}
            Op::Attribute { of: only, .. }
            | Op::Require { value: only, .. }
            | Op::InGame(only)
            | Op::Not(only) => $visit(only),
            Op::Let { value: first, body: second, .. }
            | Op::Step { of: first, direction: second } => {
                $visit(first);
                $visit(second);
            }
            Op::Arithmetic { sides, .. } | Op::Compare { sides, .. } => {
                sides.$iter().for_each($visit)
            }
            Op::And(parts) | Op::Or(parts) | Op::Call { arguments: parts, .. } => { parts.$iter().for_each($visit) }
            Op::If { condition, then, otherwise } => {
                $visit(condition);
                $visit(then);
                $visit(otherwise);
            }
            Op::Query { range, value, .. } => {
                range.$of_range($visit);
                if let Some(value) = value {
                    $visit(value);
                }
            }
            Op::Aggregate { range, values, arguments, .. } => {
                range.$of_range($visit);
                values.$iter().chain(arguments).for_each($visit);
            }
            Op::Line { through, test } => {
                $visit(through);
                $visit($($borrow)+ test.condition);
            }
        }
    };
}

impl Expr {
    pub fn constant(world: &World, value: Value) -> Expr {
        Expr { op: Op::Constant(value), ty: world.type_of(value) }
    }

    pub fn number(number: i32) -> Expr {
        Expr { op: Op::Constant(Value::number(number)), ty: Type::numbers(number, number) }
    }

    pub fn truth(holds: bool) -> Expr {
        Op::Truth(holds).into()
    }

    pub fn attribute(self, attribute: AttributeId) -> Expr {
        Op::Attribute { of: Box::new(self), attribute }.into()
    }

    pub fn require(self, cause: Cause, span: Span) -> Expr {
        Op::Require { value: Box::new(self), cause, span }.into()
    }

    /// A comparison that the compiler makes up, which cannot fault.
    pub fn compare(self, comparison: Comparison, other: Expr) -> Expr {
        Op::Compare { comparison, sides: Box::new([self, other]), spans: Default::default() }.into()
    }

    /// Arithmetic that the compiler makes up, which cannot fault.
    pub fn compute(self, operator: Operator, other: Expr) -> Expr {
        let (sides, spans) = (Box::new([self, other]), Default::default());
        Op::Arithmetic { operator, sides, spans, is_checked: false }.into()
    }

    pub fn choose(self, then: Expr, otherwise: Expr) -> Expr {
        let [condition, then, otherwise] = [self, then, otherwise].map(Box::new);
        Op::If { condition, then, otherwise }.into()
    }

    /// Of a function that cannot fault. With no span, two that are written alike are equal.
    pub fn call(function: Function, arguments: impl Into<Vec<Expr>>) -> Expr {
        Op::Call { function, arguments: arguments.into(), span: Span::default() }.into()
    }

    pub fn yes_or_no(holds: bool) -> Expr {
        let number = Expr::number(holds.into());
        Expr { ty: Type { names: Some(Type::YES_OR_NO), ..number.ty }, ..number }
    }

    pub fn equals(self, other: Expr) -> Expr {
        self.compare(Comparison::Equal, other)
    }

    /// Those that there are, joined by `AND`.
    pub fn all(parts: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        let mut parts = Vec::from_iter(parts);
        if parts.len() > 1 { Some(Op::And(parts).into()) } else { parts.pop() }
    }

    pub fn negated(self) -> Expr {
        Op::Not(Box::new(self)).into()
    }

    pub fn query(query: Query, range: Range) -> Expr {
        Op::Query { query, range: Box::new(range), value: None }.into()
    }

    pub fn is_condition(&self) -> bool {
        self.ty.kinds == Kinds::TRUTH
    }

    /// Whether it goes through members or fields, and so costs more than its size says.
    pub fn is_loop(&self) -> bool {
        self.binders().next().is_some() && !matches!(self.op, Op::Let { .. })
    }

    /// The locals that this very operation gives values to.
    pub fn binders(&self) -> impl Iterator<Item = LocalId> {
        let locals = match &self.op {
            Op::Let { local, .. } => [Some(*local), None],
            Op::Line { test, .. } => [Some(test.field), None],
            Op::Query { range, .. } | Op::Aggregate { range, .. } => {
                [Some(range.candidate), range.source.test().map(|it| it.field)]
            }
            Op::Constant(_)
            | Op::Truth(_)
            | Op::Local(_)
            | Op::Variable(_)
            | Op::Attribute { .. }
            | Op::Step { .. }
            | Op::Call { .. }
            | Op::Require { .. }
            | Op::Arithmetic { .. }
            | Op::Compare { .. }
            | Op::InGame(_)
            | Op::Not(_)
            | Op::And(_)
            | Op::Or(_)
            | Op::If { .. } => [None, None],
        };
        locals.into_iter().flatten()
    }

    /// The parts of an `AND`, or else the condition itself.
    pub fn conjuncts(&self) -> &[Expr] {
        if let Op::And(parts) = &self.op { parts } else { std::slice::from_ref(self) }
    }

    /// The value that its `Require`s check.
    pub fn unchecked(&self) -> &Expr {
        if let Op::Require { value, .. } = &self.op { value.unchecked() } else { self }
    }

    pub fn as_constant(&self) -> Option<Value> {
        if let Op::Constant(value) = self.op { Some(value) } else { None }
    }

    pub fn each_operand<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        operands!(&self.op, visit, iter, each_expr, &);
    }

    pub fn each_operand_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        operands!(&mut self.op, visit, iter_mut, each_expr_mut, &mut);
    }

    /// Visits this expression and all within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.each_operand(&mut |operand| operand.walk(visit));
    }

    pub fn contains(&self, wanted: &impl Fn(&Expr) -> bool) -> bool {
        let mut found = wanted(self);
        self.each_operand(&mut |operand| found = found || operand.contains(wanted));
        found
    }

    pub fn uses(&self, local: LocalId) -> bool {
        self.contains(&|expr| expr.op == Op::Local(local))
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    pub fn types(exprs: &[Expr]) -> Vec<Type> {
        exprs.iter().map(|expr| expr.ty).collect()
    }

    /// Moves the expression out, leaving a stand-in.
    pub fn take(&mut self) -> Expr {
        std::mem::replace(self, Expr::truth(true))
    }
}

impl From<Op> for Expr {
    fn from(op: Op) -> Expr {
        let is_condition = match &op {
            Op::Truth(_) | Op::Compare { .. } | Op::InGame(_) => true,
            Op::Not(_) | Op::And(_) | Op::Or(_) => true,
            Op::Query { query, .. } => *query == Query::Any,
            Op::Let { body, .. } => body.is_condition(),
            Op::Constant(_) | Op::Local(_) | Op::Variable(_) | Op::Attribute { .. } => false,
            Op::Step { .. } | Op::Call { .. } | Op::Require { .. } | Op::Arithmetic { .. } => false,
            Op::If { .. } | Op::Line { .. } | Op::Aggregate { .. } => false,
        };
        Expr { op, ty: if is_condition { Kinds::TRUTH } else { Kinds::NONE }.into() }
    }
}
