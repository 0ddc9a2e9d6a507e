//! Information flow in the rules, worked out before play: which rolls and choices feed a `SECRET`,
//! and what an outsider may be unable to know.

mod face_down;
mod feeds;
mod nesting;
mod taint;

use std::collections::{HashMap, HashSet};

pub(super) use feeds::Feeds;
use nesting::Nesting;
pub(super) use taint::Taint;

use crate::Rules;
use crate::ir::{
    Access, AttributeId, BlockId, Builtin, ColumnId, Exit, Expr, Instruction, LoopId, Offer, Op,
    Program, VariableId,
};
use crate::kinds::Kinds;
use crate::script::{Cue, Exposure};
use crate::value::{Class, DIRECTIONS};

#[derive(Default)]
pub(crate) struct Flow {
    pub(super) feeds: Feeds,
    pub(super) taint: Taint,
    /// With what follows an early end of the turn counted as part of the test that skips it.
    nesting: Nesting,
    /// The tests on whose outcome it depends which of several draws is made, one of which feeds a
    /// secret. Telling any of them would tell the outcome.
    decoys: HashSet<BlockId>,
    /// By test: what it may or may not assign, on the way into a secret.
    carriers: HashMap<BlockId, Vec<Store>>,
    /// By hidden test: the secrets that it may or may not change.
    overwritten: HashMap<BlockId, Vec<Store>>,
    /// Whether a message, a view or a draw can depend on who knows a working variable.
    pub(super) needs_labels: bool,
}

/// Something that the rules can write. A column stands for all its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Store {
    Variable(VariableId),
    Column(ColumnId),
    /// The members that a loop has yet to visit.
    Loop(LoopId),
}

/// Where a roll or a choice is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site {
    /// With the number of instructions before it.
    Roll(BlockId, usize),
    Choice(BlockId),
}

impl Site {
    pub fn block(self) -> BlockId {
        let (Site::Roll(block, _) | Site::Choice(block)) = self;
        block
    }
}

impl Flow {
    pub(crate) fn new(rules: &Rules) -> Flow {
        if !rules.facts.hidden_information {
            return Flow::default();
        }
        let lexical = Nesting::lexical(rules);
        let (feeds, nesting) = (Feeds::new(rules, &lexical), lexical.to_the_turns_end(rules));
        let taint = Taint::new(rules, &feeds, &lexical, &nesting);
        let mut flow = Flow { feeds, taint, nesting, ..Flow::default() };
        flow.find_decoys(rules);
        flow.carriers = flow.by_test(flow.feeds.routes.iter().copied());
        flow.overwritten = flow.by_test(secrets_set(rules));
        flow.overwritten.retain(|test, _| flow.taint.tests.contains(test));
        flow.needs_labels = !flow.decoys.is_empty() || flow.may_show_too_much(rules);
        flow
    }

    /// Whether any draw may have to be hidden.
    pub(super) fn hides_draws(&self) -> bool {
        !self.feeds.sites.is_empty()
    }

    /// The tests round a block under which a draw may be a decoy, innermost first.
    pub(super) fn decoy_tests(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let start = Some(block).filter(|_| !self.decoys.is_empty());
        let tests = start.into_iter().flat_map(|block| self.nesting.tests_round(block));
        tests.filter(|test| self.decoys.contains(test))
    }

    pub(super) fn decisions_under(&self, rules: &Rules, test: BlockId) -> Vec<BlockId> {
        let decisions = sites(rules).filter_map(|site| match site {
            Site::Choice(block) => Some(block),
            Site::Roll(..) => None,
        });
        decisions.filter(|&it| self.nesting.tests_round(it).any(|it| it == test)).collect()
    }

    pub(super) fn carriers(&self, test: BlockId) -> &[Store] {
        self.carriers.get(&test).map_or(&[], Vec::as_slice)
    }

    pub(super) fn overwritten(&self, test: BlockId) -> &[Store] {
        self.overwritten.get(&test).map_or(&[], Vec::as_slice)
    }

    /// The tests that decide whether a block puts this on its way into a secret.
    pub(super) fn tests_on_the_way(
        &self,
        block: BlockId,
        store: Store,
    ) -> impl Iterator<Item = BlockId> {
        let start = Some(block).filter(|_| self.feeds.routes.contains(&(block, store)));
        start.into_iter().flat_map(|block| self.nesting.tests_round(block))
    }

    fn find_decoys(&mut self, rules: &Rules) {
        // By test: the sides on which something is drawn.
        let mut sides: HashMap<BlockId, HashSet<BlockId>> = HashMap::new();
        let mut feeding = HashSet::new();
        for site in sites(rules) {
            let guards = || self.nesting.guards_round(site.block());
            for guard in guards().filter(|it| !nesting::is_public_side(rules, *it)) {
                if !sides.entry(guard.test).or_default().insert(guard.side) {
                    break;
                }
            }
            if self.feeds.sites.contains_key(&site) {
                guards().take_while(|guard| feeding.insert(guard.test)).for_each(drop);
            }
        }
        let is_decoy = |test: &BlockId| {
            self.taint.tests.contains(test) && sides.get(test).is_some_and(|it| it.len() > 1)
        };
        self.decoys = feeding.into_iter().filter(is_decoy).collect();
    }

    /// Lists what blocks set under each test round them.
    fn by_test(&self, set: impl Iterator<Item = (BlockId, Store)>) -> HashMap<BlockId, Vec<Store>> {
        let (mut found, mut by_test) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        for (block, store) in set {
            let tests = self.nesting.tests_round(block);
            for test in tests.take_while(|&test| found.insert((test, store))) {
                by_test.entry(test).or_default().push(store);
            }
        }
        by_test
    }

    fn may_show_too_much(&self, rules: &Rules) -> bool {
        let (program, script) = (&rules.program, &rules.script);
        let holds_card =
            script.variables.keys().any(|&it| program.variables[it].ty.may_be(Kinds::CARD))
                || script.columns.keys().any(|&it| program.columns[it].ty.may_be(Kinds::CARD));
        let says_more = |(cues, block): (&Vec<(usize, Cue)>, &crate::ir::Block)| {
            cues.iter().any(|(done, cue)| {
                let operands = &block.instructions[done - cue.operands()..*done];
                matches!(cue, Cue::Say { .. })
                    && operands.iter().any(
                        |it| matches!(it, Instruction::Evaluate(it) if self.taint.reaches(rules, it)),
                    )
            })
        };
        holds_card || script.cues.iter().zip(&program.blocks).any(says_more)
    }
}

fn sites(rules: &Rules) -> impl Iterator<Item = Site> {
    rules.program.reachable(0).into_iter().flat_map(|id| {
        let block = &rules.program.blocks[id];
        let rolls = block.instructions.iter().enumerate();
        let rolls = rolls.filter(|(_, it)| matches!(it, Instruction::Roll { .. }));
        let choice = matches!(block.exit, Exit::Decide(_)).then_some(Site::Choice(id));
        rolls.map(move |(at, _)| Site::Roll(id, at)).chain(choice)
    })
}

/// Each secret, with each block that may run just when it is set.
fn secrets_set(rules: &Rules) -> impl Iterator<Item = (BlockId, Store)> {
    let program = &rules.program;
    let set = program.blocks.iter().enumerate().flat_map(move |(id, block)| {
        let arms = if let Exit::Decide(decision) = &block.exit { &decision.arms[..] } else { &[] };
        let chosen = arms.iter().filter_map(|arm| match arm.offer {
            Offer::Members { into, .. } => Some((arm.then, Store::Variable(into))),
            Offer::Label { .. } => None,
        });
        let written = block.instructions.iter().flat_map(|it| writes(program, it));
        written.map(move |store| (id, store)).chain(chosen)
    });
    set.filter(|(_, store)| store.is_secret(rules))
}

impl Store {
    pub fn all(rules: &Rules) -> impl Iterator<Item = Store> {
        let program = &rules.program;
        let variables = (0..program.variables.len()).map(Store::Variable);
        let columns = (0..program.columns.len()).map(Store::Column);
        variables.chain(columns).chain((0..program.loops.len()).map(Store::Loop))
    }

    pub fn may_hold_card(self, rules: &Rules) -> bool {
        let program = &rules.program;
        let ty = match self {
            Store::Variable(variable) => program.variables[variable].ty,
            Store::Column(column) => program.columns[column].ty,
            Store::Loop(of) => program.variables[program.loops[of].member].ty,
        };
        ty.may_be(Kinds::CARD)
    }

    /// Whether it is a `SECRET`, for some element at least.
    pub fn is_secret(self, rules: &Rules) -> bool {
        match self {
            Store::Variable(variable) => rules.script.variable(variable) == Exposure::Secret,
            Store::Column(column) => rules.script.column_has(column, Exposure::Secret),
            Store::Loop(_) => false,
        }
    }

    /// Whether everyone sees all of it at each decision.
    pub fn is_public(self, rules: &Rules) -> bool {
        match self {
            Store::Variable(variable) => {
                variable == Program::ME || rules.script.variable(variable) == Exposure::Open
            }
            Store::Column(id) => {
                let column = &rules.program.columns[id];
                let holders = match column.class {
                    Class::Card => return false,
                    Class::Token => rules.world.token_kinds.len(),
                    class => rules.world.indices(class).count(),
                };
                column.given_to >= holders && !self.is_secret(rules)
            }
            Store::Loop(_) => false,
        }
    }
}

/// The columns that `of.attribute` may be.
pub(super) fn columns(
    program: &Program,
    of: &Expr,
    attribute: AttributeId,
) -> impl Iterator<Item = ColumnId> {
    of.ty.kinds.classes().filter_map(move |class| match program.access(attribute, class)? {
        Access::Column(column) => Some(column),
        Access::Builtin(_) => None,
    })
}

fn writes(program: &Program, instruction: &Instruction) -> Vec<Store> {
    match instruction {
        Instruction::Store { of, attribute, .. } => {
            columns(program, of, *attribute).map(Store::Column).collect()
        }
        Instruction::Gather { into, .. } => vec![Store::Loop(*into)],
        other => other.target().map(Store::Variable).into_iter().collect(),
    }
}

/// Visits all that an expression may read.
fn each_read(program: &Program, expr: &Expr, visit: &mut dyn FnMut(Store)) {
    let distance = Some(Access::Builtin(Builtin::Distance));
    expr.walk(&mut |expr| match &expr.op {
        Op::Variable(variable) => visit(Store::Variable(*variable)),
        Op::Attribute { of, attribute } => {
            columns(program, of, *attribute).for_each(|column| visit(Store::Column(column)));
            if program.access(*attribute, Class::Field) == distance {
                visit(Store::Variable(Program::SELECTED_FIELD));
            }
        }
        Op::Step { of, .. } => {
            let links = (0..DIRECTIONS.len()).flat_map(|way| columns(program, of, way));
            links.for_each(|column| visit(Store::Column(column)));
        }
        _ => {}
    });
}
