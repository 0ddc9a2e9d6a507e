//! Partial evaluation: a long sum of a few small values becomes one look into a table.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::state::Scratch;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Expr, Function, LocalId, Op, Operator};

use crate::Known;
use crate::keys::{Key, Keyed};

/// So that a table stays in the nearest cache.
const MOST_ENTRIES: usize = 8_192;
/// The interpreter's steps for all tables of a game: about 20 ms.
const FUEL: u64 = 3_000_000;

/// A condition gives 1 or 0. Those that are `None` are never asked for.
pub type Entries = Rc<[Option<Value>]>;

/// A table's body and the entries of its keys, since a `DEFINE` is written out many times.
type Name = (Expr, Vec<Key>);

pub struct Tabulator {
    made: RefCell<HashMap<Name, Option<Entries>>>,
    fuel: Cell<u64>,
}

impl Default for Tabulator {
    fn default() -> Tabulator {
        Tabulator { made: RefCell::default(), fuel: Cell::new(FUEL) }
    }
}

impl Tabulator {
    /// The keys and the table, if looking there is quicker than working it out.
    pub fn table(&self, known: &Known, expr: &Expr) -> Option<(Vec<Key>, Entries)> {
        if matches!(expr.op, Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Variable(_)) {
            return None;
        }
        let keyed = Keyed::new(known, expr, &[], MOST_ENTRIES)?;
        let steps = (keyed.combinations() * keyed.body.size()) as u64;
        // A larger table must save more.
        let price = 2 + 2 * keyed.keys.len() + keyed.combinations() / 1_024;
        (instructions(&keyed.body) > price).then_some(())?;
        let unnamed =
            |key: &Key| Key { value: Expr { op: Op::Local(0), ty: key.value.ty }, ..key.clone() };
        let name = (crate::memo::canonical(&keyed.body), keyed.keys.iter().map(unnamed).collect());
        let make = || {
            self.evaluate(known, steps, |evaluator| {
                let entry = |at| match keyed.bind(evaluator, at) {
                    true => evaluator.value(&keyed.body).ok().map(Some),
                    false => Some(None),
                };
                (0..keyed.combinations()).map(entry).collect()
            })
        };
        let entries = self.made.borrow_mut().entry(name).or_insert_with(make).clone()?;
        Some((keyed.keys, entries))
    }

    /// The number that `value` has for each of these members, if it never changes.
    pub fn numbers(
        &self,
        known: &Known,
        value: &Expr,
        (candidate, first): (LocalId, Value),
        members: &Bits,
    ) -> Option<Vec<(usize, i32)>> {
        known.is_static(value, &[candidate]).then_some(())?;
        self.evaluate(known, (members.len() * value.size()) as u64, |evaluator| {
            let number = |member| {
                evaluator.bind(candidate, first.plus(member));
                Some((member, evaluator.value(value).ok()?.as_number()?))
            };
            members.iter().map(number).collect()
        })
    }

    fn evaluate<T>(
        &self,
        known: &Known,
        steps: u64,
        work: impl FnOnce(&mut Evaluator) -> Option<T>,
    ) -> Option<T> {
        let (fuel, mut scratch) = (self.fuel.get(), Scratch::default());
        (steps <= fuel / 2).then_some(())?;
        let mut evaluator =
            Evaluator::new(known.rules, &known.rules.start().memory, &mut scratch, fuel / 2);
        let result = work(&mut evaluator);
        self.fuel.set(fuel.div_ceil(2) + evaluator.fuel);
        result
    }
}

/// About how many it takes to work an expression out.
fn instructions(expr: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |part| {
        count += match &part.op {
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Let { .. } | Op::Not(_) => 0,
            Op::Arithmetic { operator: Operator::Divide | Operator::Remainder, .. } => 5,
            Op::Call { function: Function::Min | Function::Max | Function::Abs, .. } => 2,
            Op::Call { function: Function::FieldAt { .. }, .. } => 5,
            Op::Call { .. } => 20,
            Op::Step { .. } | Op::If { .. } => 2,
            _ if part.is_loop() => 20,
            _ => 1,
        }
    });
    count
}
