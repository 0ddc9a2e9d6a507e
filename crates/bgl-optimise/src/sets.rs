//! Expressions over bit sets. Equal ones are one node, so each is worked out once.
//!
//! The scalar expressions inside them cannot fault.

use std::collections::HashMap;
use std::rc::Rc;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::layout::{Array, Planes};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Comparison, Expr, LocalId, Op, SetId};

use super::{Key, Relation};
use crate::weight::Weight;

/// Reversing a word takes as long as this many shifts with their masks.
const REVERSAL: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    Constant(Bits),
    /// A set that the state holds.
    Plane(Planes),
    /// Plane number `key - first` of `count`, or nothing.
    PlaneOf {
        planes: Planes,
        count: usize,
        key: Expr,
        first: Value,
    },
    /// Row number `key - first`, or nothing. With `clamps`, a number past an end takes that end.
    Row {
        rows: Rc<Relation>,
        key: Expr,
        first: Value,
        clamps: bool,
    },
    /// Member number `member - first`, or nothing.
    Single {
        member: Expr,
        first: Value,
    },
    /// The cells of an array in the state that are equal to, less or greater than a value. The
    /// value is taken to be a number if the cells are. Bits past the set's size may be set.
    Cells {
        array: Array,
        comparison: Comparison,
        with: Expr,
    },
    And(SetId, SetId),
    Or(SetId, SetId),
    Minus(SetId, SetId),
    /// Bit i is bit `i + by` of the other set. Bits past the set's size may be set.
    Shift {
        of: SetId,
        by: i32,
    },
    If {
        condition: Expr,
        then: SetId,
        otherwise: SetId,
    },
    /// The rows of all the members together.
    Union {
        rows: Rc<Relation>,
        of: SetId,
    },
    /// The seeds, and all that `steps` lead to from them without leaving `within`.
    Flood {
        seeds: SetId,
        within: SetId,
        steps: Rc<Relation>,
        mode: FloodMode,
    },
    /// The flood from one field over steps that go both ways; or, with `fringe`, all that one more
    /// step leads to from its members.
    Group {
        of: Expr,
        within: SetId,
        steps: Rc<Relation>,
        fringe: bool,
    },
    /// The members that pass a condition, which is tested on each as `first.plus(i)`.
    Filter {
        of: SetId,
        first: Value,
        local: LocalId,
        condition: Expr,
        /// Whether it may stop short once it has a member.
        any_will_do: bool,
    },
    /// The members of `of` that are below every member of `stops`, or above.
    Before {
        of: SetId,
        stops: SetId,
        from_below: bool,
    },
    /// The lowest or the highest member alone.
    End {
        of: SetId,
        is_lowest: bool,
    },
    /// For a set of one word: bit i is bit `63 - i` of the other set.
    Reversed(SetId),
    /// The fields of a board from which so many columns and rows lead to one of the other set,
    /// which must lie on that board.
    Offset {
        of: SetId,
        board: usize,
        by: [Expr; 2],
    },
    /// The cards in these decks.
    Held(SetId),
    /// The row for a combination of keys.
    KeyedRow {
        rows: Rc<Relation>,
        keys: Vec<Key>,
    },
    /// For sets of one word: the other set turned right and masked, as each of the `each` moves of
    /// a combination of keys says, all together.
    Moved {
        of: SetId,
        keys: Vec<Key>,
        moves: Rc<[(u32, u64)]>,
        each: usize,
    },
    /// The set that a query is trying in a slot. `nth` is the local that counts them.
    Tried {
        slot: usize,
        first: Value,
        nth: Expr,
    },
    /// The fields under a kind of card in all the ways that it can lie `within` a set, on all of
    /// `required`, and on one at least of each set that it must touch.
    Placed {
        kind: Expr,
        within: SetId,
        required: SetId,
        touches: Vec<SetId>,
        /// Whether it may stop short once it has a member.
        any_will_do: bool,
    },
}

/// What a set is made from.
#[derive(Clone, Copy)]
pub enum Part<'s> {
    Set(SetId),
    Value(&'s Expr),
    /// A condition on each member, which the local stands for.
    Test(LocalId, &'s Expr),
}

impl Set {
    pub fn parts(&self) -> Vec<Part<'_>> {
        use Part::{Set as Of, Value};
        fn values(keys: &[Key]) -> impl Iterator<Item = Part<'_>> {
            keys.iter().map(|key| Value(&key.value))
        }
        match self {
            Set::Constant(_) | Set::Plane(_) => Vec::new(),
            Set::PlaneOf { key: only, .. }
            | Set::Row { key: only, .. }
            | Set::Single { member: only, .. }
            | Set::Cells { with: only, .. }
            | Set::Tried { nth: only, .. } => vec![Value(only)],
            &(Set::And(a, b)
            | Set::Or(a, b)
            | Set::Minus(a, b)
            | Set::Before { of: a, stops: b, .. }) => {
                vec![Of(a), Of(b)]
            }
            &(Set::Shift { of, .. } | Set::Union { of, .. } | Set::End { of, .. }) => vec![Of(of)],
            &(Set::Reversed(of) | Set::Held(of)) => vec![Of(of)],
            Set::Offset { of, by, .. } => vec![Of(*of), Value(&by[0]), Value(&by[1])],
            Set::If { condition, then, otherwise } => {
                vec![Value(condition), Of(*then), Of(*otherwise)]
            }
            &Set::Flood { seeds, within, mode: FloodMode::Until(goal), .. } => {
                vec![Of(seeds), Of(within), Of(goal)]
            }
            &Set::Flood { seeds, within, .. } => vec![Of(seeds), Of(within)],
            Set::Group { of, within, .. } => vec![Value(of), Of(*within)],
            Set::Filter { of, local, condition, .. } => {
                vec![Of(*of), Part::Test(*local, condition)]
            }
            Set::KeyedRow { keys, .. } => values(keys).collect(),
            Set::Moved { of, keys, .. } => values(keys).chain([Of(*of)]).collect(),
            Set::Placed { kind, within, required, touches, .. } => {
                let sets = [within, required].into_iter().chain(touches);
                sets.map(|&it| Of(it)).chain([Value(kind)]).collect()
            }
        }
    }
}

/// How a flood is to be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloodMode {
    Whole,
    /// It may stop short once it has a member of this set.
    Until(SetId),
}

#[derive(Default)]
pub struct Sets {
    nodes: Vec<Node>,
    ids: HashMap<(Set, usize), SetId>,
    /// By slot.
    tried: HashMap<usize, SetId>,
}

struct Node {
    set: Set,
    size: usize,
    /// No other bit is ever set.
    possible: Bits,
    weight: Weight,
}

impl Sets {
    pub fn get(&self, id: SetId) -> &Set {
        &self.nodes[id].set
    }

    pub fn size(&self, id: SetId) -> usize {
        self.nodes[id].size
    }

    pub fn possible(&self, id: SetId) -> &Bits {
        &self.nodes[id].possible
    }

    pub fn weight(&self, id: SetId) -> &Weight {
        &self.nodes[id].weight
    }

    /// Whether anything asks for the neighbours of a group.
    pub fn has_fringe(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.set, Set::Group { fringe: true, .. }))
    }

    /// The [`Set::Tried`] of a slot, if anything asks for it.
    pub fn tried(&self, slot: usize) -> Option<SetId> {
        self.tried.get(&slot).copied()
    }

    /// Adds a node as it is. The caller vouches for `possible`.
    pub(super) fn add(&mut self, set: Set, size: usize, possible: Bits) -> SetId {
        let set = if possible.is_empty() { Set::Constant(possible.clone()) } else { set };
        if let Some(&id) = self.ids.get(&(set.clone(), size)) {
            return id;
        }
        self.ids.insert((set.clone(), size), self.nodes.len());
        if let Set::Tried { slot, .. } = set {
            self.tried.insert(slot, self.nodes.len());
        }
        self.nodes.push(Node { weight: self.weigh_set(&set, size), set, size, possible });
        self.nodes.len() - 1
    }

    pub(super) fn constant(&mut self, size: usize, bits: Bits) -> SetId {
        self.add(Set::Constant(bits.clone()), size, bits)
    }

    pub(super) fn empty(&mut self, size: usize) -> SetId {
        self.constant(size, Bits::empty(size))
    }

    pub(super) fn as_constant(&self, id: SetId) -> Option<&Bits> {
        if let Set::Constant(bits) = self.get(id) { Some(bits) } else { None }
    }

    fn combined(&self, a: SetId, b: SetId, operation: fn(u64, u64) -> u64) -> Bits {
        self.possible(a).combine(self.possible(b), operation)
    }

    /// Whether `outer` is a constant that holds every possible member of `inner`.
    pub(super) fn covers(&self, outer: SetId, inner: SetId) -> bool {
        self.as_constant(outer).is_some() && self.combined(inner, outer, |a, b| a & !b).is_empty()
    }

    pub(super) fn and(&mut self, a: SetId, b: SetId) -> SetId {
        // A constant goes on the right.
        let (a, b) = if self.as_constant(a).is_some() { (b, a) } else { (a, b) };
        let (size, possible) = (self.size(a), self.combined(a, b, |a, b| a & b));
        if a == b || self.covers(b, a) {
            return a;
        }
        match (self.get(a).clone(), self.get(b).clone()) {
            (Set::Constant(_), _) => self.constant(size, possible),
            (Set::And(inner, mask), Set::Constant(_)) if self.as_constant(mask).is_some() => {
                let mask = self.and(mask, b);
                self.and(inner, mask)
            }
            (_, Set::Minus(all, cut)) if self.covers(all, a) => self.minus(a, cut),
            (Set::Minus(all, cut), _) if self.covers(all, b) => self.minus(b, cut),
            (Set::If { condition, then, otherwise }, _) if self.is_gate(then, otherwise, b) => {
                self.choose(condition, b, otherwise)
            }
            // A long test waits for what is written before it, and a long set is worked out once for all uses.
            (_, Set::If { condition, then, otherwise })
                if self.is_gate(then, otherwise, a)
                    && !self.weight(a).is_heavy()
                    && !self.weight(b).is_heavy() =>
            {
                self.choose(condition, a, otherwise)
            }
            _ => self.add(Set::And(a, b), size, possible),
        }
    }

    /// Whether a choice lets all of `other` through, or none.
    fn is_gate(&self, then: SetId, otherwise: SetId, other: SetId) -> bool {
        self.possible(otherwise).is_empty() && self.covers(then, other)
    }

    pub(super) fn or(&mut self, a: SetId, b: SetId) -> SetId {
        let (size, possible) = (self.size(a), self.combined(a, b, |a, b| a | b));
        if a == b || self.covers(a, b) || self.possible(b).is_empty() {
            a
        } else if self.covers(b, a) || self.possible(a).is_empty() {
            b
        } else if self.as_constant(a).and(self.as_constant(b)).is_some() {
            self.constant(size, possible)
        } else if let (Some((test, then)), Some((Expr { op: Op::Not(same), .. }, otherwise))) =
            (self.as_gated(a), self.as_gated(b))
            && *test == **same
        {
            self.choose(test.clone(), then, otherwise)
        } else {
            self.add(Set::Or(a, b), size, possible)
        }
    }

    /// For a set that is empty unless a condition holds: that, and the set then.
    fn as_gated(&self, id: SetId) -> Option<(&Expr, SetId)> {
        let Set::If { condition, then, otherwise } = self.get(id) else { return None };
        self.possible(*otherwise).is_empty().then_some((condition, *then))
    }

    pub(super) fn minus(&mut self, a: SetId, b: SetId) -> SetId {
        let size = self.size(a);
        match *self.get(b) {
            _ if self.combined(a, b, |a, b| a & b).is_empty() => a,
            Set::Constant(_) => {
                let rest = self.constant(size, self.combined(a, b, |a, b| a & !b));
                self.and(a, rest)
            }
            Set::Minus(all, kept) if self.covers(all, a) => self.and(a, kept),
            _ => self.add(Set::Minus(a, b), size, self.possible(a).clone()),
        }
    }

    pub(super) fn shift(&mut self, of: SetId, by: i32, size: usize) -> SetId {
        if by == 0 && size == self.size(of) {
            return of;
        }
        let mut possible = Bits::empty(size);
        let bits = self.possible(of).iter().filter_map(|bit| bit.checked_add_signed(-by as isize));
        let room = possible.0.len() * 64;
        bits.filter(|&bit| bit < room).for_each(|bit| possible.insert(bit));
        match self.as_constant(of) {
            Some(_) => self.constant(size, possible),
            None => self.add(Set::Shift { of, by }, size, possible),
        }
    }

    pub(super) fn reversed(&mut self, of: SetId) -> SetId {
        self.add(Set::Reversed(of), 64, Bits(vec![self.possible(of).0[0].reverse_bits()]))
    }

    pub(super) fn choose(&mut self, condition: Expr, then: SetId, otherwise: SetId) -> SetId {
        match condition.op {
            Op::Truth(holds) => [otherwise, then][usize::from(holds)],
            _ if then == otherwise => then,
            _ => {
                let possible = self.combined(then, otherwise, |a, b| a | b);
                self.add(Set::If { condition, then, otherwise }, self.size(then), possible)
            }
        }
    }

    pub(super) fn row(&mut self, rows: Relation, key: Expr, first: Value, clamps: bool) -> SetId {
        let (size, possible) = (rows.size, rows.image());
        self.add(Set::Row { rows: Rc::new(rows), key, first, clamps }, size, possible)
    }

    /// The members that a relation takes to some member of `targets`. Where the relation is a few
    /// constant offsets, as every step on a grid is, that is a shift and a mask for each.
    pub(super) fn preimage(&mut self, relation: &Relation, targets: SetId) -> SetId {
        if let Set::Group { of, within, steps, fringe: false } = self.get(targets).clone()
            && *steps == *relation
        {
            let fringe = Set::Group { of, within, steps, fringe: true };
            return self.add(fringe, relation.size, relation.sources());
        }
        let (size, relation) = (relation.rows.len(), relation.towards(self.possible(targets)));
        if self.as_constant(targets).is_some() {
            return self.constant(size, relation.sources());
        }
        if let Some(mirrored) = relation.mirrored()
            && mirrored.offsets().len() + REVERSAL < relation.offsets().len()
        {
            let reversed = self.reversed(targets);
            return self.preimage(&mirrored, reversed);
        }
        let Some(diagonals) = relation.diagonals() else {
            let rows = Rc::new(relation.inverse());
            return self.add(Set::Union { rows, of: targets }, size, relation.sources());
        };
        diagonals.into_iter().fold(self.empty(size), |union, (by, sources)| {
            let (shifted, sources) = (self.shift(targets, by, size), self.constant(size, sources));
            let sources = self.and(shifted, sources);
            self.or(union, sources)
        })
    }

    pub(super) fn flood(
        &mut self,
        seeds: SetId,
        within: SetId,
        steps: Relation,
        mode: FloodMode,
    ) -> SetId {
        let seeds = self.and(seeds, within);
        if self.possible(seeds).is_empty() {
            return seeds;
        }
        let flood = Set::Flood { seeds, within, steps: Rc::new(steps), mode };
        self.add(flood, self.size(within), self.possible(within).clone())
    }
}
