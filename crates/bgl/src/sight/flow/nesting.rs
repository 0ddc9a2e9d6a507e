//! Control dependence: which test decides whether a block runs. A *test* is a block that ends in a
//! branch, a loop's next pass or a decision.

use foldhash::{HashMap, HashSet};
use ruleplay_bgl_ir::{BlockId, Exit, Op, Rules};

#[derive(Default)]
pub(super) struct Nesting {
    /// By block: the innermost.
    guards: Vec<Option<Guard>>,
    /// By guard, and by its test: the scopes that an early exit under it leaves.
    exits: HashMap<Guard, Vec<Scope>>,
    exits_by_test: HashMap<BlockId, Vec<Scope>>,
    /// The tests that are scopes.
    scopes: HashSet<BlockId>,
    /// By a loop's test: those that may leave the loop, and so decide on its later passes too.
    breaks: HashMap<BlockId, Vec<BlockId>>,
}

/// What an early exit leaves: all that is under a test, or else the whole turn.
pub(super) type Scope = Option<BlockId>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Guard {
    pub test: BlockId,
    /// The successor of the test that leads here.
    pub side: BlockId,
}

impl Nesting {
    /// As the text nests.
    pub fn lexical(rules: &Rules) -> Nesting {
        let guards = guards(rules, &HashSet::default());
        let mut nesting = Nesting { guards, ..Nesting::default() };
        nesting.scopes.extend(rules.script.early_exits.values().flatten());
        let mut found = HashSet::default();
        for (id, block) in rules.program.blocks.iter().enumerate() {
            let Exit::Jump(to) = block.exit else { continue };
            let Some(&scope) = rules.script.early_exits.get(&to) else { continue };
            let is_left = |it: &Guard| !is_public_side(rules, *it) && Some(it.test) != scope;
            let guards = nesting.guards_round(id).take_while(is_left);
            guards.take_while(|&guard| found.insert((guard, scope))).for_each(drop);
        }
        for (guard, scope) in found {
            nesting.exits.entry(guard).or_default().push(scope);
            nesting.exits_by_test.entry(guard.test).or_default().push(scope);
        }
        nesting
    }

    /// With all that follows a test under it too, if there is an early exit there.
    pub fn past_early_exits(&self, rules: &Rules) -> Nesting {
        let unending = self.exits_by_test.keys().copied().collect();
        let mut nesting = Nesting { guards: guards(rules, &unending), ..Nesting::default() };
        let loops = loop_tests(rules);
        for (&test, scopes) in &self.exits_by_test {
            let left = if scopes.contains(&None) { usize::MAX } else { 1 };
            for head in self.tests_round(test).filter(|it| loops.contains(it)).take(left) {
                nesting.breaks.entry(head).or_default().push(test);
            }
        }
        nesting
    }

    /// This test and, if it is a loop's, the others that can end that loop.
    pub fn with_breaks(&self, test: BlockId) -> impl Iterator<Item = BlockId> {
        [test].into_iter().chain(self.breaks.get(&test).into_iter().flatten().copied())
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

    pub fn scopes_round(&self, block: BlockId) -> impl Iterator<Item = Scope> {
        let tests = self.tests_round(block).take_while(|_| !self.scopes.is_empty());
        tests.filter(|test| self.scopes.contains(test)).map(Some).chain([None])
    }

    pub fn exits_under(&self, test: BlockId) -> &[Scope] {
        self.exits_by_test.get(&test).map_or(&[], Vec::as_slice)
    }

    pub fn exits_on(&self, guard: Guard) -> &[Scope] {
        self.exits.get(&guard).map_or(&[], Vec::as_slice)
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

/// The blocks that play comes back to within a turn.
fn loop_tests(rules: &Rules) -> HashSet<BlockId> {
    let (program, mut passed) = (&rules.program, HashSet::default());
    let mut heads = HashSet::default();
    for block in program.reachable(0) {
        passed.insert(block);
        let earlier = program.successors(block).filter(|it| passed.contains(it));
        heads.extend(earlier.filter(|&it| !program.blocks[it].is_checkpoint));
    }
    heads
}

/// What follows one of the `unending` tests is a side of it.
fn guards(rules: &Rules, unending: &HashSet<BlockId>) -> Vec<Option<Guard>> {
    let (blocks, script) = (&rules.program.blocks, &rules.script);
    let (mut guards, mut is_placed) = (vec![None; blocks.len()], vec![false; blocks.len()]);
    let turn_starts = script.early_exits.iter().filter(|it| it.1.is_none()).map(|it| *it.0);
    let mut waiting: Vec<_> = [0].into_iter().chain(turn_starts).collect();
    waiting.iter().for_each(|&start| is_placed[start] = true);
    while let Some(test) = waiting.pop() {
        let join = script.joins.get(&test).copied().or(match blocks[test].exit {
            Exit::Jump(to) | Exit::Branch { otherwise: to, .. } | Exit::Next { done: to, .. } => {
                Some(to)
            }
            Exit::Decide(_) | Exit::End { .. } | Exit::Fault { .. } => None,
        });
        // Where an early exit leads is placed by the way that is not early.
        let is_early = |to: &BlockId| {
            matches!(blocks[test].exit, Exit::Jump(_)) && script.early_exits.contains_key(to)
        };
        for side in
            join.into_iter().chain(rules.program.successors(test)).filter(|it| !is_early(it))
        {
            if !std::mem::replace(&mut is_placed[side], true) {
                let is_after = Some(side) == join && !unending.contains(&test);
                guards[side] = if is_after { guards[test] } else { Some(Guard { test, side }) };
                waiting.push(side);
            }
        }
    }
    guards
}
