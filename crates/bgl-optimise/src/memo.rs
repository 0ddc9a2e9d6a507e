//! Finds what one action would work out again and again: within a loop that it does not depend on,
//! or because the text says it twice. Native code keeps each such result from its first use on.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::{Aggregate, Expr, LocalId, Op, Operand, Range, SetId, Source};

use crate::sets::{Part, Sets};
use crate::weight::Weight;

/// A result that takes fewer instructions is not worth the test.
const WORTH_KEEPING: usize = 40;
/// Each result takes registers or stack for as long as the action runs.
const MOST_MEMOS: usize = 64;

/// The results to keep, by number.
#[derive(Default)]
pub struct Memos {
    /// By the expression's address.
    values: HashMap<*const Expr, usize>,
    by_set: HashMap<SetId, usize>,
    /// Which set each is, if it is one.
    pub sets: Vec<Option<SetId>>,
    /// A result is forgotten when one of its locals is given a value.
    pub locals: Vec<Vec<LocalId>>,
}

impl Memos {
    pub fn new<'e>(sets: &'e Sets, operands: &[Operand<&'e Expr, &'e Range>]) -> Memos {
        let mut search =
            Search { sets, found: Memos::default(), seen: HashSet::new(), loops: Vec::new() };
        for operand in operands {
            match operand {
                Operand::Value(expr) => search.value(expr, &[]),
                Operand::Members(range) => search.range(range, &[], &[]),
            }
        }
        search.finish()
    }

    pub fn of_value(&self, expr: &Expr) -> Option<usize> {
        self.values.get(&std::ptr::from_ref(expr)).copied()
    }

    pub fn of_set(&self, set: SetId) -> Option<usize> {
        self.by_set.get(&set).copied()
    }

    fn add(&mut self, set: Option<SetId>, locals: Vec<LocalId>) -> Option<usize> {
        (self.locals.len() < MOST_MEMOS).then(|| {
            self.by_set.extend(set.map(|set| (set, self.sets.len())));
            self.sets.push(set);
            self.locals.push(locals);
            self.locals.len() - 1
        })
    }
}

/// A local that is in scope, and whether a loop gives it its values.
type Binding = (LocalId, bool);

struct Search<'e> {
    sets: &'e Sets,
    found: Memos,
    seen: HashSet<(SetId, usize)>,
    /// What is worth keeping if it comes twice, and whether it is in any case.
    loops: Vec<(&'e Expr, Vec<LocalId>, bool)>,
}

/// The bindings that something with these locals is worked out afresh for, if that spares a loop.
fn hoisted<'b>(scope: &'b [Binding], locals: &[LocalId]) -> Option<&'b [Binding]> {
    let needed = scope.iter().rposition(|it| locals.contains(&it.0)).map_or(0, |at| at + 1);
    scope[needed..].iter().any(|it| it.1).then(|| &scope[..needed])
}

fn with(scope: &[Binding], binding: Binding) -> Vec<Binding> {
    [scope, &[binding]].concat()
}

impl<'e> Search<'e> {
    fn value(&mut self, expr: &'e Expr, mut scope: &[Binding]) {
        if expr.is_loop() && !expr.contains(&tries_sets) {
            let Weight { locals, total, .. } = self.sets.weigh(expr);
            if total < WORTH_KEEPING {
                return;
            }
            let outer = hoisted(scope, &locals);
            scope = outer.unwrap_or(scope);
            self.loops.push((expr, locals, outer.is_some()));
        }
        match &expr.op {
            Op::Let { local, value, body } => {
                self.value(value, scope);
                self.value(body, &with(scope, (*local, false)));
            }
            Op::Query { range, value, .. } => {
                self.range(range, value.as_deref().map_or(&[], std::slice::from_ref), scope)
            }
            Op::Aggregate { range, values, arguments, .. } => {
                self.range(range, values, scope);
                arguments.iter().for_each(|it| self.value(it, scope));
            }
            Op::Line { through, test } => {
                self.value(through, scope);
                self.value(&test.condition, &with(scope, (test.field, true)));
            }
            _ => expr.each_operand(&mut |operand| self.value(operand, scope)),
        }
    }

    fn range(&mut self, range: &'e Range, values: &'e [Expr], scope: &[Binding]) {
        let range = range.unstacked.as_deref().unwrap_or(range);
        if let Source::Set { set, .. } = range.source {
            self.set(set, scope);
        }
        let test = range.source.test();
        range.source.each_expr(&mut |expr| match test {
            Some(test) if std::ptr::eq(expr, &test.condition) => {
                self.value(expr, &with(scope, (test.field, true)))
            }
            _ => self.value(expr, scope),
        });
        let inner = with(scope, (range.candidate, true));
        range.filter.iter().chain(values).for_each(|it| self.value(it, &inner));
    }

    fn set(&mut self, id: SetId, mut scope: &[Binding]) {
        let Weight { locals, total, .. } = self.sets.weight(id);
        if *total < WORTH_KEEPING || !self.seen.insert((id, scope.len())) {
            return;
        }
        if let Some(outer) = hoisted(scope, locals) {
            scope = outer;
            if self.found.of_set(id).is_none() {
                self.found.add(Some(id), locals.clone());
            }
        }
        for part in self.sets.get(id).parts() {
            match part {
                Part::Set(set) => self.set(set, scope),
                Part::Value(expr) => self.value(expr, scope),
                Part::Test(local, expr) => self.value(expr, &with(scope, (local, true))),
            }
        }
    }

    fn finish(mut self) -> Memos {
        let mut equals: HashMap<Expr, usize> = HashMap::new();
        let mut groups: Vec<(Vec<&Expr>, Vec<LocalId>, bool)> = Vec::new();
        for (expr, locals, is_hoisted) in self.loops {
            let at = *equals.entry(canonical(expr)).or_insert(groups.len());
            match groups.get_mut(at) {
                Some((exprs, _, is_kept)) => {
                    exprs.push(expr);
                    *is_kept = true;
                }
                None => groups.push((vec![expr], locals, is_hoisted)),
            }
        }
        for (exprs, locals, _) in groups.into_iter().filter(|it| it.2) {
            let Some(memo) = self.found.add(None, locals) else { break };
            self.found.values.extend(exprs.into_iter().map(|it| (std::ptr::from_ref(it), memo)));
        }
        self.found
    }
}

/// Each set that is tried counts towards a limit, so none may be spared.
fn tries_sets(expr: &Expr) -> bool {
    matches!(
        expr.op,
        Op::Aggregate { aggregate: Aggregate::Sets { .. } | Aggregate::Keep { .. }, .. }
    )
}

/// A copy that equals that of any other expression which differs only in the names that it binds.
pub(super) fn canonical(expr: &Expr) -> Expr {
    fn rename(expr: &mut Expr, bound: &mut Vec<LocalId>) {
        let mut bind = |local: &mut LocalId| {
            bound.push(*local);
            *local = LocalId::MAX - bound.len();
        };
        match &mut expr.op {
            Op::Let { local, .. } => bind(local),
            Op::Line { test, .. } => bind(&mut test.field),
            Op::Query { range, .. } | Op::Aggregate { range, .. } => {
                (range.unstacked, range.buried) = (None, None);
                bind(&mut range.candidate);
                if let Source::Ray { test, .. } | Source::Group { test, .. } = &mut range.source {
                    bind(&mut test.field);
                }
            }
            Op::Local(local) if let Some(at) = bound.iter().rposition(|it| it == local) => {
                *local = LocalId::MAX - 1 - at;
            }
            _ => {}
        }
        expr.each_operand_mut(&mut |operand| rename(operand, bound));
    }
    let mut copy = expr.clone();
    rename(&mut copy, &mut Vec::new());
    copy
}
