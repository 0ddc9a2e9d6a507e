//! Control dependence: which test decides whether a block runs. A *test* is a block that ends in a
//! branch, a loop's next pass or a decision.

use std::collections::HashSet;

use crate::Rules;
use crate::ir::{BlockId, Exit, Op};

#[derive(Default)]
pub(super) struct Nesting {
    /// By block: the innermost.
    guards: Vec<Option<Guard>>,
    /// The guards under which the turn can end early.
    exits: HashSet<Guard>,
    /// Their tests.
    exiting_tests: HashSet<BlockId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Guard {
    pub test: BlockId,
    /// The successor of the test that leads here.
    pub side: BlockId,
}

impl Nesting {
    /// As the text nests.
    pub fn lexical(rules: &Rules) -> Nesting {
        let guards = guards(rules, &HashSet::new());
        let mut nesting = Nesting { guards, ..Nesting::default() };
        let mut exits = HashSet::new();
        for (id, block) in rules.program.blocks.iter().enumerate() {
            if matches!(block.exit, Exit::Jump(to) if rules.script.turn_starts.contains(&to)) {
                let guards = nesting.guards_round(id).take_while(|&it| !is_public_side(rules, it));
                guards.take_while(|&guard| exits.insert(guard)).for_each(drop);
            }
        }
        nesting.exiting_tests = exits.iter().map(|guard| guard.test).collect();
        nesting.exits = exits;
        nesting
    }

    /// With all that follows a test under it too, if the turn can end there.
    pub fn to_the_turns_end(&self, rules: &Rules) -> Nesting {
        Nesting { guards: guards(rules, &self.exiting_tests), ..Nesting::default() }
    }

    pub fn guard(&self, block: BlockId) -> Option<Guard> {
        self.guards[block]
    }

    /// Innermost first.
    pub fn guards_round(&self, block: BlockId) -> impl Iterator<Item = Guard> {
        std::iter::successors(self.guards[block], |guard| self.guards[guard.test])
    }

    pub fn tests_round(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.guards_round(block).map(|guard| guard.test)
    }

    pub fn may_end_turn(&self, test: BlockId) -> bool {
        self.exiting_tests.contains(&test)
    }

    pub fn may_end_turn_on(&self, guard: Guard) -> bool {
        self.exits.contains(&guard)
    }
}

/// Everyone sees when a player's time runs out, and that a player is out of the game.
pub(super) fn is_public_side(rules: &Rules, guard: Guard) -> bool {
    match &rules.program.blocks[guard.test].exit {
        Exit::Decide(decision) => guard.side == decision.timeout,
        Exit::Branch { condition, .. } => {
            matches!(&condition.op, Op::Not(inner) if matches!(inner.op, Op::InGame(_)))
        }
        _ => false,
    }
}

/// What follows one of the `unending` tests is a side of it.
fn guards(rules: &Rules, unending: &HashSet<BlockId>) -> Vec<Option<Guard>> {
    let (blocks, script) = (&rules.program.blocks, &rules.script);
    let (mut guards, mut is_placed) = (vec![None; blocks.len()], vec![false; blocks.len()]);
    let mut waiting: Vec<_> = [0].into_iter().chain(script.turn_starts.iter().copied()).collect();
    waiting.iter().for_each(|&start| is_placed[start] = true);
    while let Some(test) = waiting.pop() {
        let join = script.joins.get(&test).copied().or(match blocks[test].exit {
            Exit::Jump(to) | Exit::Branch { otherwise: to, .. } | Exit::Next { done: to, .. } => {
                Some(to)
            }
            Exit::Decide(_) | Exit::End { .. } | Exit::Fault { .. } => None,
        });
        for side in join.into_iter().chain(blocks[test].exit.successors()) {
            if !std::mem::replace(&mut is_placed[side], true) {
                let is_after = Some(side) == join && !unending.contains(&test);
                guards[side] = if is_after { guards[test] } else { Some(Guard { test, side }) };
                waiting.push(side);
            }
        }
    }
    guards
}
