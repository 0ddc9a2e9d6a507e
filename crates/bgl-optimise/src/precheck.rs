//! Takes checks out of loops. A counter has no bound, so `WHERE this.cost <= me.gold + 1`
//! could fault, and would have to be tested member by member.
//!
//! Instead, one test before the action asks whether any number that goes into such arithmetic is
//! large. If so, the action's operands are first worked out as written, for their faults alone.
//! Either way no overflow is left to find, so the arithmetic goes unchecked and may be lifted. It
//! may then wrap for what is no member, so its types allow for that.
//!
//! A `SUM`, `MIN` or `MAX` within a loop faults on a value that is missing. If it is the same for all
//! members of that loop, the test before the action asks whether it has such a value.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ruleplay_bgl_ir::infer::retype;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    AttributeId, Block, BlockId, Comparison, Domain, Expr, Function, LocalId, Op, Operand,
    Operator, Query, Range, Source,
};

use super::fold::{fold, junction};
use super::known::Known;
use super::memo::canonical;

/// What may count as large. A sum gets the first, and a product one of the later.
const LIMITS: [i32; 8] = [1 << 29, 1 << 26, 1 << 23, 1 << 19, 1 << 15, 1 << 12, 1 << 10, 1 << 7];
/// Looking at an attribute of this many elements costs next to nothing.
const FEW_ELEMENTS: usize = 16;

pub struct Precheck {
    /// Whether a number is large. It cannot fault.
    pub is_needed: Expr,
    /// The operands with their checks, in order.
    pub operands: Vec<Expr>,
}

/// By block and instruction. The exit counts as one more instruction.
pub type Prechecks = BTreeMap<(BlockId, usize), Precheck>;

pub(super) fn block(known: &Known, id: BlockId, block: &mut Block, prechecks: &mut Prechecks) {
    for at in 0..=block.instructions.len() {
        let mut operands = Vec::new();
        match block.instructions.get_mut(at) {
            Some(instruction) => instruction.each_operand_mut(|it| operands.push(it)),
            None => block.exit.each_operand_mut(|it| operands.push(it)),
        }
        prechecks.extend(hoist(known, operands).map(|precheck| ((id, at), precheck)));
    }
}

type OperandMut<'a> = Operand<&'a mut Expr, &'a mut Range>;

/// Counting members has the faults of listing them.
fn as_expr(operand: &OperandMut) -> Expr {
    match operand {
        Operand::Value(expr) => Expr::clone(expr),
        Operand::Members(range) => Expr::query(Query::Count, Range::clone(range)),
    }
}

fn replace(known: &Known, operand: OperandMut, with: Expr) {
    match (operand, with) {
        (Operand::Members(old), Expr { op: Op::Query { range, .. }, .. }) => {
            *old = *range;
            old.each_expr_mut(&mut |expr| fold(known, expr));
        }
        (Operand::Members(_), _) => unreachable!("only types and checks have changed"),
        (Operand::Value(old), new) => {
            *old = new;
            fold(known, old);
        }
    }
}

fn hoist(known: &Known, operands: Vec<OperandMut>) -> Option<Precheck> {
    let mut written: Vec<Expr> = operands.iter().map(as_expr).collect();
    let (mut unchecked, mut tests) = (written.clone(), Vec::new());
    unchecked.iter_mut().for_each(|expr| take_as_present(known, expr, false, &mut tests));
    tests.extend(take_as_small(known, &mut unchecked));
    if tests.is_empty() {
        return None;
    }
    operands.into_iter().zip(unchecked).for_each(|(operand, expr)| replace(known, operand, expr));
    written.retain(Expr::can_fault);
    Some(Precheck { is_needed: junction(tests, true), operands: written })
}

/// Has missing count as some number, and adds the test of whether that makes a difference.
fn take_as_present(known: &Known, expr: &mut Expr, in_loop: bool, tests: &mut Vec<Expr>) {
    let mut bound = Vec::new();
    let mut is_closed = |part: &Expr| {
        bound.extend(part.binders());
        !matches!(part.op, Op::Local(local) if !bound.contains(&local))
    };
    let mut stands_alone = in_loop && matches!(expr.op, Op::Query { value: Some(_), .. });
    if stands_alone {
        expr.walk(&mut |part| stands_alone &= is_closed(part));
    }
    if let Op::Query { range, value: Some(checked), .. } = &mut expr.op
        && let (Op::Require { value, .. }, true) = (&checked.op, stands_alone)
        && value.ty.kinds == Kinds::NUMBER | Kinds::MISSING
        && !value.can_fault()
        && !Expr::query(Query::Any, *range.clone()).can_fault()
    {
        let is_present =
            value.clone().compare(Comparison::GreaterOrEqual, Expr::number(value.ty.low));
        let lacking = range.filter.iter().cloned().chain([is_present.negated()]);
        let test = Expr::query(
            Query::Any,
            Range { filter: Some(junction(lacking.collect(), false)), ..*range.clone() },
        );
        if tests.iter().all(|it| canonical(it) != canonical(&test)) {
            tests.push(test);
        }
        **checked = known
            .typed(Expr::call(Function::Present, [*value.clone(), Expr::number(value.ty.low)]));
        return;
    }
    let in_loop = in_loop || expr.is_loop();
    expr.each_operand_mut(&mut |operand| take_as_present(known, operand, in_loop, tests));
}

/// Drops the overflow checks that small inputs make idle, and returns the test of whether one is large.
fn take_as_small(known: &Known, operands: &mut Vec<Expr>) -> Option<Expr> {
    let mut inputs = Inputs::new(known);
    operands.iter().for_each(|expr| inputs.find(expr, Nesting::Outside, false));
    if inputs.reads.is_empty() && inputs.attributes.is_empty() {
        return None;
    }
    let assuming = |limit| {
        let (mut typing, mut exprs) = (Typing::new(&inputs, Some(limit)), operands.clone());
        exprs.iter_mut().for_each(|expr| typing.expr(expr, false));
        (typing.checks, limit, exprs)
    };
    let (checks, limit, unchecked) = LIMITS.map(assuming).into_iter().min_by_key(|it| it.0)?;
    (checks < inputs.checks).then_some(())?;
    *operands = unchecked;
    operands.iter_mut().for_each(|expr| Typing::new(&inputs, None).expr(expr, false));
    Some(inputs.any_beyond(limit))
}

/// Where a part of an operand stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Outside,
    /// In a loop, where it holds up too little to be worth a look at every element.
    Last,
    InLoop,
}

/// What goes into the arithmetic that may overflow in an action's loops.
struct Inputs<'a, 'r> {
    known: &'a Known<'r>,
    /// Those that are the same throughout the action, in the order of the text and as a set.
    reads: Vec<Expr>,
    is_read: HashSet<Op>,
    /// Those that depend on a member, and so are looked at on every element.
    attributes: BTreeSet<(Class, AttributeId)>,
    locals: HashSet<LocalId>,
    checks: usize,
}

impl<'a, 'r> Inputs<'a, 'r> {
    fn new(known: &'a Known<'r>) -> Self {
        Inputs {
            known,
            reads: Vec::new(),
            is_read: HashSet::new(),
            attributes: BTreeSet::new(),
            locals: HashSet::new(),
            checks: 0,
        }
    }

    fn find(&mut self, expr: &Expr, nesting: Nesting, is_input: bool) {
        let is_checked = nesting != Nesting::Outside && expr.may_overflow();
        self.checks += usize::from(is_checked);
        let is_input = is_checked || (is_input && !is_small(expr.ty));
        match &expr.op {
            Op::Local(local) if is_input => drop(self.locals.insert(*local)),
            Op::Variable(_) | Op::Attribute { .. } => {
                if is_input && expr.ty.is(Kinds::NUMBER | Kinds::MISSING) {
                    self.read(expr, nesting);
                }
                expr.each_operand(&mut |operand| self.find(operand, nesting, false));
            }
            // A remainder is smaller than its divisor.
            Op::Arithmetic { operator: Operator::Remainder, sides, .. } => {
                self.find(&sides[0], nesting, false);
                self.find(&sides[1], nesting, is_input);
            }
            Op::Let { local, value, body } => {
                self.find(body, nesting, is_input);
                let is_input = self.locals.remove(local);
                self.find(value, nesting, is_input);
            }
            Op::Query { range, value, .. } => {
                let last = if nesting == Nesting::Outside { Nesting::Last } else { nesting };
                value.iter().for_each(|value| self.find(value, last, is_input));
                self.range(range, nesting);
            }
            Op::Line { .. } | Op::Aggregate { .. } => {
                expr.each_operand(&mut |it| self.find(it, Nesting::InLoop, false))
            }
            _ => expr.each_operand(&mut |operand| self.find(operand, nesting, is_input)),
        }
    }

    fn range(&mut self, range: &Range, outer: Nesting) {
        let is_near = matches!(range.source, Source::Around(_) | Source::Ray { .. });
        let nesting = match outer {
            Nesting::Outside if is_near => Nesting::Last,
            Nesting::Outside => Nesting::InLoop,
            within => within,
        };
        let tests = range.filter.as_ref().map_or(&[][..], Expr::conjuncts);
        for (at, test) in tests.iter().enumerate() {
            // Arithmetic on what a member holds is never lifted, and no test waits for this one.
            let is_last = outer == Nesting::Outside
                && at + 1 == tests.len()
                && matches!(test.op, Op::Compare { .. })
                && !test.contains(&Expr::is_loop);
            self.find(test, if is_last { Nesting::Last } else { nesting }, false);
        }
        let bounds_are_inputs = self.locals.remove(&range.candidate);
        range.source.each_expr(&mut |expr| self.find(expr, nesting, bounds_are_inputs));
    }

    fn read(&mut self, read: &Expr, nesting: Nesting) {
        let varies = |part: &Expr| matches!(part.op, Op::Local(_)) || part.is_loop();
        match &read.op {
            Op::Attribute { of, attribute } if of.contains(&varies) || of.can_fault() => {
                for (class, _) in self.known.accesses(of.ty, *attribute) {
                    if nesting == Nesting::InLoop
                        || self.known.rules.world.size(class) <= FEW_ELEMENTS
                    {
                        self.attributes.insert((class, *attribute));
                    }
                }
            }
            op => self.reads.extend(self.is_read.insert(op.clone()).then(|| read.clone())),
        }
    }

    fn include(&self, expr: &Expr) -> bool {
        match &expr.op {
            Op::Variable(_) => self.is_read.contains(&expr.op),
            Op::Attribute { of, attribute } if expr.ty.is(Kinds::NUMBER | Kinds::MISSING) => {
                let mut accesses = self.known.accesses(of.ty, *attribute);
                accesses.all(|(class, _)| self.attributes.contains(&(class, *attribute)))
                    || self.is_read.contains(&expr.op)
            }
            _ => false,
        }
    }

    /// Whether an input is above `limit` or below its negative.
    fn any_beyond(&self, limit: i32) -> Expr {
        let (known, world) = (self.known, &self.known.rules.world);
        let is_beyond = |read: Expr| {
            let above = read.clone().compare(Comparison::Greater, Expr::number(limit));
            junction(vec![above, read.compare(Comparison::Less, Expr::number(-limit))], true)
        };
        let mut tests: Vec<Expr> = self.reads.iter().cloned().map(is_beyond).collect();
        for &(class, attribute) in &self.attributes {
            let test = |of: Expr| is_beyond(known.typed(of.attribute(attribute)));
            let domain = match class {
                // A range would leave out those who are out of the game.
                Class::Player => {
                    let players = world.indices(class).map(|at| world.element(class, at));
                    tests.extend(players.map(|player| test(known.constant(player))));
                    continue;
                }
                Class::Field => Domain::Fields(None),
                Class::Deck => Domain::Decks,
                Class::Card => Domain::Cards(None),
                Class::Token => Domain::Tokens(None),
            };
            // The test stands alone, so any local will do.
            let filter = Some(test(Expr { op: Op::Local(0), ty: Kinds::of(class).into() }));
            let all = Range::new(domain, Source::All, 0, Default::default());
            tests.push(Expr::query(Query::Any, Range { filter, ..all }));
        }
        let mut any = junction(tests, true);
        fold(known, &mut any);
        any
    }
}

/// Whether it is within every limit, or is no number.
fn is_small(ty: Type) -> bool {
    let limit = LIMITS[LIMITS.len() - 1];
    -limit <= ty.low && ty.high <= limit
}

/// Works types out afresh. Given a limit on the inputs, it drops the checks that are then idle.
struct Typing<'a, 'r> {
    inputs: &'a Inputs<'a, 'r>,
    limit: Option<i32>,
    locals: HashMap<LocalId, Type>,
    /// How many are left in loops.
    checks: usize,
}

impl<'a, 'r> Typing<'a, 'r> {
    fn new(inputs: &'a Inputs<'a, 'r>, limit: Option<i32>) -> Self {
        Typing { inputs, limit, locals: HashMap::new(), checks: 0 }
    }

    fn expr(&mut self, expr: &mut Expr, in_loop: bool) {
        let (known, limit) = (self.inputs.known, self.limit.filter(|_| self.inputs.include(expr)));
        match &mut expr.op {
            // A local that is a number is an argument or the candidate of a range.
            Op::Local(local) if expr.ty.may_be(Kinds::NUMBER) => expr.ty = self.locals[local],
            Op::Variable(id) => expr.ty = known.program.places[*id].ty.only(expr.ty.kinds),
            Op::Let { local, value, body } => {
                self.expr(value, in_loop);
                self.locals.insert(*local, value.ty);
                self.expr(body, in_loop);
            }
            Op::Query { range, value, .. } => {
                range.source.each_expr_mut(&mut |expr| self.expr(expr, true));
                self.locals.insert(range.candidate, range.member_type(&known.rules.world));
                range.filter.iter_mut().for_each(|filter| self.expr(filter, true));
                value.iter_mut().for_each(|value| self.expr(value, true));
            }
            Op::Aggregate { range, values, arguments, .. } => {
                range.source.each_expr_mut(&mut |expr| self.expr(expr, true));
                self.locals.insert(range.candidate, range.member_type(&known.rules.world));
                range
                    .filter
                    .iter_mut()
                    .chain(values)
                    .chain(arguments)
                    .for_each(|it| self.expr(it, true));
            }
            op => {
                let in_loop = in_loop || matches!(op, Op::Line { .. });
                expr.each_operand_mut(&mut |operand| self.expr(operand, in_loop));
            }
        }
        retype(&known.rules.world, &known.program, expr);
        if let Some(limit) = limit {
            let [low, high] = [expr.ty.low, expr.ty.high].map(|it| it.clamp(-limit, limit));
            expr.ty = Type { low, high, ..expr.ty };
        }
        if in_loop && expr.may_overflow() {
            self.checks += 1;
        } else if in_loop && self.limit.is_some() {
            match &mut expr.op {
                Op::Arithmetic { is_checked, .. } => *is_checked = false,
                Op::Query { query: query @ Query::Sum, .. } => *query = Query::UncheckedSum,
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn prechecks(filter: &str) -> String {
        let actions = format!("k += 1  j -= 1  f.v += 1  n = COUNT(T WHERE {filter})");
        Case::new("k = 0 j = 0 TRACK T 20 { v = 0 }", &actions).prechecks()
    }

    #[test]
    fn the_limit_suits_the_arithmetic() {
        assert_eq!(prechecks("this.v < k + 1"), "(k > 536870912)");
        assert_eq!(prechecks("this.v < k * j"), "((k > 32768) or (j < -32768))");
    }

    #[test]
    fn what_cannot_overflow_or_cannot_be_helped_gets_none() {
        for filter in ["this.v < k - 1", "this.v < k % 5 + 1", "this.v < k + 2147483647"] {
            assert_eq!(prechecks(filter), "", "{filter}");
        }
    }

    #[test]
    fn every_field_is_looked_at_only_if_another_test_waits() {
        assert_eq!(prechecks("this.token == null AND this.v + 1 > 3"), "");
        assert!(prechecks("this.v + 1 > 3 AND this.token == null").starts_with("any("));
    }
}
