//! What an expression gives: a number, a reference, `null` or missing.

use ruleplay_bgl_syntax::ast::{Comparison, Operator};

/// A number is `1 << 32` with its 32 bits. Anything else is an id: the fixed ones below, then the
/// game's elements, class by class. So two values are equal exactly when their bits are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Value(pub u64);

impl Value {
    pub const MISSING: Value = Value(0);
    /// Every reference to a token that is no more.
    pub const DESTROYED: Value = Value(1);
    pub const FIRST_DIRECTION: Value = Value(2);
    /// Just below the players, so that a token's owner indexes one table.
    pub const NULL: Value = Value(10);
    pub const FIRST_PLAYER: Value = Value(11);
    pub const NUMBER_TAG: u64 = 1 << 32;

    #[inline]
    pub fn number(number: i32) -> Value {
        Value(Value::NUMBER_TAG | u64::from(number as u32))
    }

    #[inline]
    pub fn as_number(self) -> Option<i32> {
        (self.0 >= Value::NUMBER_TAG).then_some(self.0 as i32)
    }

    pub fn direction(index: usize) -> Value {
        Value::FIRST_DIRECTION.plus(index)
    }

    pub fn as_direction(self) -> Option<usize> {
        let index = self.0.wrapping_sub(Value::FIRST_DIRECTION.0);
        (index < DIRECTIONS.len() as u64).then_some(index as usize)
    }

    /// The id or number that comes `count` after this one.
    #[inline]
    pub fn plus(self, count: usize) -> Value {
        Value(self.0 & Value::NUMBER_TAG | u64::from((self.0 as u32).wrapping_add(count as u32)))
    }

    /// The inverse of [`Value::plus`].
    #[inline]
    pub fn since(self, first: Value) -> usize {
        (self.0 as u32).wrapping_sub(first.0 as u32) as usize
    }
}

/// Clockwise, so opposites are four apart.
pub const DIRECTIONS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

/// The kinds of element, which are what can have attributes. Their ids come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Player,
    Field,
    Deck,
    Card,
    Token,
}

impl Class {
    pub const ALL: [Class; 5] =
        [Class::Player, Class::Field, Class::Deck, Class::Card, Class::Token];
}

/// Why two values cannot be computed with or put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadOperand {
    /// The left (0) or right (1) one is no number.
    NoNumber(usize),
    ZeroDivisor,
    Overflow,
}

pub fn compute(operator: Operator, operands: [Value; 2]) -> Result<Value, BadOperand> {
    let Some((left, right)) = numbers(operands)? else { return Ok(Value::MISSING) };
    let result = match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide | Operator::Remainder if right == 0 => {
            return Err(BadOperand::ZeroDivisor);
        }
        Operator::Divide => left.checked_div(right),
        // The least number by -1 leaves 0, though the quotient is out of range.
        Operator::Remainder => Some(left.wrapping_rem(right)),
    };
    result.map(Value::number).ok_or(BadOperand::Overflow)
}

pub fn compare(comparison: Comparison, operands: [Value; 2]) -> Result<bool, BadOperand> {
    let ordered = |holds: fn(&i32, &i32) -> bool| {
        Ok(numbers(operands)?.is_some_and(|(left, right)| holds(&left, &right)))
    };
    let present = !operands.contains(&Value::MISSING);
    match comparison {
        Comparison::Equal => Ok(present && operands[0] == operands[1]),
        Comparison::NotEqual => Ok(present && operands[0] != operands[1]),
        Comparison::Less => ordered(i32::lt),
        Comparison::LessOrEqual => ordered(i32::le),
        Comparison::Greater => ordered(i32::gt),
        Comparison::GreaterOrEqual => ordered(i32::ge),
    }
}

/// A missing side comes before a side of the wrong kind.
fn numbers(operands: [Value; 2]) -> Result<Option<(i32, i32)>, BadOperand> {
    if operands.contains(&Value::MISSING) {
        return Ok(None);
    }
    let number = |side: usize| operands[side].as_number().ok_or(BadOperand::NoNumber(side));
    Ok(Some((number(0)?, number(1)?)))
}

/// Whether the comparison needs numbers.
pub fn orders(comparison: Comparison) -> bool {
    !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
}

/// The comparison that holds of two present values when this one does not.
pub fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
    }
}

/// The comparison that says the same with its sides swapped.
pub fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal | Comparison::NotEqual => comparison,
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
    }
}
