//! A rule, as a state holds it.

use std::num::NonZeroU16;

use crate::code::{Op, depths};

pub(crate) const POOL_SIZE: usize = 64;

/// A rule in a player's table: where its code is, and a rough cost for the evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rule(NonZeroU16);

pub(crate) enum Home {
    /// A random card, whose code is in the state's pool.
    Card(usize),
    Library(usize),
}

impl Rule {
    /// Enough for the cards, two full tables of 256 rules and a position's pool.
    const HOME_BITS: u32 = 10;
    /// The cost, above all others, of a rule that is one scope. In Standard it is really 1 on a 0.
    pub const GUARDED: u8 = (u16::MAX >> Rule::HOME_BITS) as u8;
    /// What a scope is taken to cost, since the truth depends on the board.
    const SCOPE_COST: usize = 24;

    pub fn new(home: Home, ops: &[Op]) -> Rule {
        let number = match home {
            Home::Card(index) => index,
            Home::Library(index) => POOL_SIZE + index,
        };
        let cost = ops.iter().map(|&op| if op == Op::Open { Rule::SCOPE_COST } else { 1 });
        let guarded = usize::from(Rule::GUARDED);
        let cost =
            if is_one_scope(ops) { guarded } else { cost.sum::<usize>().clamp(1, guarded - 1) };
        Rule(NonZeroU16::new((cost << Rule::HOME_BITS | number) as u16).expect("a cost is not 0"))
    }

    #[inline]
    pub fn home(self) -> Home {
        match usize::from(self.0.get() % (1 << Rule::HOME_BITS)) {
            number if number < POOL_SIZE => Home::Card(number),
            number => Home::Library(number - POOL_SIZE),
        }
    }

    /// From 1 to [`Rule::GUARDED`], or 0 for no rule.
    #[inline]
    pub fn cost(rule: Option<Rule>) -> u8 {
        (rule.map_or(0, |rule| rule.0.get()) >> Rule::HOME_BITS) as u8
    }
}

fn is_one_scope(ops: &[Op]) -> bool {
    ops.first() == Some(&Op::Open) && depths(&ops[..ops.len() - 1]).all(|open| open > 0)
}
