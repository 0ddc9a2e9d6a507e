//! Expressions that depend on play only through a few values, the *keys*, each of which can be
//! only a few things. They can be worked out beforehand for every combination.

use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{Expr, LocalId, Op, Source};

use crate::Known;

const MOST_KEYS: usize = 4;
const MOST_PARTS: usize = 400;
/// With no more unused entries than this, `null` and missing need no test of their own.
const MOST_GAP: usize = 16;

/// The entries of a key stand for `count` values from `first` on, and then for the `others`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub value: Expr,
    pub first: Value,
    pub count: usize,
    pub others: Vec<Value>,
}

impl Key {
    fn new(world: &World, value: &Expr) -> Option<Key> {
        let Type { kinds, low, .. } = value.ty;
        if kinds.meets(Kinds::TOKEN | Kinds::DESTROYED | Kinds::TRUTH) || value.can_fault() {
            return None;
        }
        let (main, all) = (kinds - Kinds::NULL - Kinds::MISSING, world.id_span(kinds));
        let others = [Value::NULL, Value::MISSING].into_iter();
        let mut others = Vec::from_iter(others.filter(|&it| kinds.meets(world.kind_of(it))));
        let (first, count) = match world.id_span(main) {
            _ if main == Kinds::NUMBER => (Value::number(low), value.ty.number_count()),
            _ if main.meets(Kinds::NUMBER) => return None,
            ids if all.end - all.start > ids.end - ids.start + MOST_GAP as u64 => {
                (Value(ids.start), ids.end - ids.start)
            }
            _ => {
                others.clear();
                (Value(all.start), all.end - all.start)
            }
        };
        // There are more numbers than a `usize` counts in WebAssembly.
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        (count > 0).then(|| Key { value: value.clone(), first, count, others })
    }

    pub fn entries(&self) -> usize {
        self.count.saturating_add(self.others.len())
    }

    /// `None` for an entry that is never used.
    fn entry(&self, world: &World, at: usize) -> Option<Value> {
        let value = at.checked_sub(self.count).map_or(self.first.plus(at), |it| self.others[it]);
        world.kind_of(value).within(self.value.ty.kinds).then_some(value)
    }
}

/// The first key's entries lie furthest apart.
pub(super) struct Keyed {
    pub keys: Vec<Key>,
    /// With a local of its own for each key.
    pub body: Expr,
    first_local: LocalId,
}

impl Keyed {
    /// The `bound` locals are no keys. A key is the nearest thing to the state that it can be, such
    /// as a card, unless its fixed attributes, such as the suit, have fewer combinations.
    pub fn new(known: &Known, expr: &Expr, bound: &[LocalId], most: usize) -> Option<Keyed> {
        let by = |takes_attributes| {
            let (locals, keys, parts_left) = (bound.to_vec(), Vec::new(), MOST_PARTS);
            let mut search = Search { known, bound, takes_attributes, locals, keys, parts_left };
            search.find(expr).map(|()| search.keys)
        };
        let roots = by(false)?;
        let keys = match combinations(&roots) {
            few if few <= most / 8 => roots,
            _ => [Some(roots), by(true)].into_iter().flatten().min_by_key(|it| combinations(it))?,
        };
        (combinations(&keys) <= most).then_some(())?;
        // The lifter has the one before.
        let (mut body, first_local) = (expr.clone(), known.program.locals + 1);
        name_keys(&mut body, &keys, first_local);
        Some(Keyed { keys, body, first_local })
    }

    pub fn combinations(&self) -> usize {
        combinations(&self.keys)
    }

    /// Gives the keys their values, and returns whether play can have that combination.
    pub fn bind(&self, evaluator: &mut Evaluator, mut combination: usize) -> bool {
        self.keys.iter().enumerate().rev().all(|(at, key)| {
            let value = key.entry(&evaluator.module.world, combination % key.entries());
            combination /= key.entries();
            value.map(|value| evaluator.bind(self.first_local + at, value)).is_some()
        })
    }
}

fn combinations(keys: &[Key]) -> usize {
    keys.iter().fold(1, |product, key| product.saturating_mul(key.entries()))
}

fn name_keys(expr: &mut Expr, keys: &[Key], first_local: LocalId) {
    match keys.iter().position(|key| key.value == *expr) {
        Some(at) => expr.op = Op::Local(first_local + at),
        None => expr.each_operand_mut(&mut |operand| name_keys(operand, keys, first_local)),
    }
}

struct Search<'a, 'r> {
    known: &'a Known<'r>,
    bound: &'a [LocalId],
    takes_attributes: bool,
    /// Those, and the ones that the expression binds.
    locals: Vec<LocalId>,
    keys: Vec<Key>,
    parts_left: usize,
}

impl Search<'_, '_> {
    fn find(&mut self, expr: &Expr) -> Option<()> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        let is_key = match &expr.op {
            Op::Local(local) => !self.locals.contains(local),
            Op::Query { range, .. } if matches!(range.source, Source::Sets { .. }) => return None,
            Op::Attribute { of, .. } if self.takes_attributes && self.is_outside(of) => true,
            _ => !self.known.is_static_itself(expr, self.bound),
        };
        if !is_key {
            self.locals.extend(expr.binders());
            let mut found = Some(());
            expr.each_operand(&mut |operand| found = found.and_then(|()| self.find(operand)));
            return found;
        }
        if self.keys.iter().all(|key| key.value != *expr) {
            (self.keys.len() < MOST_KEYS && self.is_outside(expr)).then_some(())?;
            self.keys.push(Key::new(&self.known.rules.world, expr)?);
        }
        Some(())
    }

    /// Whether it can be worked out before the whole, and soon.
    fn is_outside(&self, expr: &Expr) -> bool {
        !expr.contains(&|it| {
            it.is_loop() || matches!(it.op, Op::Local(local) if self.locals.contains(&local))
        })
    }
}
