//! What is known about a value before play.

use std::ops::{BitAnd, BitOr, Sub};

use ruleplay_bgl_syntax::ast::Operator;

use crate::value::Class;

/// A set of kinds of value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u16);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const PLAYER: Kinds = Kinds::of(Class::Player);
    pub const FIELD: Kinds = Kinds::of(Class::Field);
    pub const DECK: Kinds = Kinds::of(Class::Deck);
    pub const CARD: Kinds = Kinds::of(Class::Card);
    pub const TOKEN: Kinds = Kinds::of(Class::Token);
    pub const ELEMENT: Kinds = Kinds(31);
    pub const NUMBER: Kinds = Kinds(32);
    pub const DIRECTION: Kinds = Kinds(64);
    pub const NULL: Kinds = Kinds(128);
    pub const DESTROYED: Kinds = Kinds(256);
    pub const MISSING: Kinds = Kinds(512);
    pub const ANY: Kinds = Kinds(1023);
    /// A condition, which is no value.
    pub const TRUTH: Kinds = Kinds(1024);

    pub const fn of(class: Class) -> Kinds {
        Kinds(1 << class as u16)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    pub fn within(self, other: Kinds) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn classes(self) -> impl Iterator<Item = Class> {
        Class::ALL.into_iter().filter(move |&class| self.meets(Kinds::of(class)))
    }

    /// Each kind by itself.
    pub fn each(self) -> impl Iterator<Item = Kinds> {
        (0..10).map(|bit| Kinds(1 << bit)).filter(move |&kind| self.meets(kind))
    }

    /// "a card or a deck"
    pub fn describe(self) -> String {
        const WORDS: [&str; 10] = [
            "a player",
            "a field",
            "a deck",
            "a card",
            "a token",
            "a number",
            "a direction",
            "null",
            "a destroyed token",
            "missing",
        ];
        let words: Vec<_> = self.each().map(|kind| WORDS[kind.0.ilog2() as usize]).collect();
        words.join(" or ")
    }
}

impl BitOr for Kinds {
    type Output = Kinds;
    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;
    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Kinds;
    fn sub(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }
}

/// The kinds that a value may have and, if it is a number, which numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    pub kinds: Kinds,
    pub low: i32,
    pub high: i32,
    /// The `NAMES` list that all its numbers come from.
    pub names: Option<u32>,
}

impl Type {
    /// Stands among the `NAMES` lists for `false` and `true`, which are 0 and 1.
    pub const YES_OR_NO: u32 = u32::MAX;

    pub fn numbers(low: i32, high: i32) -> Type {
        Type { kinds: Kinds::NUMBER, low, high: high.max(low), names: None }
    }

    /// The numbers between two bounds. A result beyond the range of numbers is a fault, not a value.
    pub fn clamped(low: i64, high: i64) -> Type {
        let [low, high] = [low, high].map(|it| it.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        Type::numbers(low, high)
    }

    /// For what is not checked: any number, if a bound is out of range.
    pub fn wrapping(low: i64, high: i64) -> Type {
        match (i32::try_from(low), i32::try_from(high)) {
            (Ok(low), Ok(high)) => Type::numbers(low, high),
            _ => Kinds::NUMBER.into(),
        }
    }

    pub fn may_be(self, kinds: Kinds) -> bool {
        self.kinds.meets(kinds)
    }

    pub fn is(self, kinds: Kinds) -> bool {
        self.kinds.within(kinds)
    }

    pub fn may_be_number(self, number: i32) -> bool {
        self.may_be(Kinds::NUMBER) && (self.low..=self.high).contains(&number)
    }

    /// How many numbers it may be.
    pub fn number_count(self) -> u64 {
        if self.may_be(Kinds::NUMBER) { u64::from(self.high.abs_diff(self.low)) + 1 } else { 0 }
    }

    #[must_use]
    pub fn join(self, other: impl Into<Type>) -> Type {
        let other = other.into();
        let kinds = self.kinds | other.kinds;
        match (self.may_be(Kinds::NUMBER), other.may_be(Kinds::NUMBER)) {
            (true, true) => Type {
                kinds,
                low: self.low.min(other.low),
                high: self.high.max(other.high),
                names: self.names.filter(|_| self.names == other.names),
            },
            (true, false) => Type { kinds, ..self },
            (false, _) => Type { kinds, ..other },
        }
    }

    #[must_use]
    pub fn only(self, kinds: Kinds) -> Type {
        let kinds = self.kinds & kinds;
        if kinds.meets(Kinds::NUMBER) { Type { kinds, ..self } } else { kinds.into() }
    }

    /// The type of `left operator right`, where `fit` is [`Type::clamped`] or [`Type::wrapping`].
    pub fn computed(operator: Operator, sides: [Type; 2], fit: fn(i64, i64) -> Type) -> Type {
        let missing = (sides[0].kinds | sides[1].kinds) & Kinds::MISSING;
        let numbers = Type::exact_bounds(operator, sides).map(|(low, high)| fit(low, high));
        numbers.unwrap_or_default().join(missing)
    }

    pub fn may_overflow(operator: Operator, sides: [Type; 2]) -> bool {
        let passes = |(low, high)| i32::try_from(low).is_err() || i32::try_from(high).is_err();
        Type::exact_bounds(operator, sides).is_some_and(passes)
            && (operator != Operator::Divide || sides[1].may_be_number(-1))
    }

    /// Bounds on `left operator right` if numbers had no limit, unless a side is never a number.
    pub fn exact_bounds(operator: Operator, [left, right]: [Type; 2]) -> Option<(i64, i64)> {
        if !left.may_be(Kinds::NUMBER) || !right.may_be(Kinds::NUMBER) {
            return None;
        }
        let [a, b, c, d] = [left.low, left.high, right.low, right.high].map(i64::from);
        let hull = |corners: [i64; 4]| corners.into_iter().min().zip(corners.into_iter().max());
        match operator {
            Operator::Add => Some((a + c, b + d)),
            Operator::Subtract => Some((a - d, b - c)),
            Operator::Multiply => hull([a * c, a * d, b * c, b * d]),
            Operator::Divide if c > 0 => hull([a / c, a / d, b / c, b / d]),
            Operator::Divide => hull([a, -a, b, -b]),
            Operator::Remainder => {
                let largest = (c.abs().max(d.abs()) - 1).max(0);
                Some((a.clamp(-largest, 0), b.clamp(0, largest)))
            }
        }
    }
}

impl From<Kinds> for Type {
    fn from(kinds: Kinds) -> Type {
        let (low, high) = if kinds.meets(Kinds::NUMBER) { (i32::MIN, i32::MAX) } else { (0, 0) };
        Type { kinds, low, high, names: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{BadOperand, Value, compute};

    #[test]
    fn computed_bounds_hold_every_result() {
        use Operator::*;
        let edges = [i32::MIN, -7, -2, -1, 0, 1, 3, 9, i32::MAX];
        let ranges: Vec<&[i32]> = (0..9)
            .flat_map(|from| (from..9).map(move |to| (from, to)))
            .map(|(from, to)| &edges[from..=to])
            .collect();
        let type_of = |range: &[i32]| Type::numbers(range[0], range[range.len() - 1]);
        for operator in [Add, Subtract, Multiply, Divide, Remainder] {
            for (left, right) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                let sides = [type_of(left), type_of(right)];
                let bounds = Type::computed(operator, sides, Type::clamped);
                for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                    let result = compute(operator, [a, b].map(Value::number));
                    if result == Err(BadOperand::Overflow) {
                        assert!(Type::may_overflow(operator, sides), "{a} {operator:?} {b}");
                    }
                    let number = result.ok().and_then(Value::as_number);
                    assert!(number.is_none_or(|n| bounds.may_be_number(n)), "{a} {operator:?} {b}");
                }
            }
        }
    }
}
