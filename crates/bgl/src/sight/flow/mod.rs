//! Information flow in the rules, worked out before play: which rolls and choices feed a `SECRET`,
//! and what a spectator may be unable to know.

mod face_down;
mod feeds;
mod nesting;
mod storage;
mod taint;

use foldhash::{HashMap, HashSet};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::{BlockId, Cue, Exit, Instruction, Rules, Storage};

use nesting::Nesting;
use storage::is_secret;

pub(super) use feeds::{Feeds, Site};
pub(super) use storage::may_hold_card;
pub(super) use taint::Taint;

#[derive(Default)]
pub(super) struct Flow {
    pub(super) feeds: Feeds,
    pub(super) taint: Taint,
    /// With what follows an early exit counted as part of the test that skips it.
    nesting: Nesting,
    /// The tests on whose outcome it depends which of several draws is made, one of which feeds a
    /// secret. Telling any of them would tell the outcome.
    decoys: HashSet<BlockId>,
    /// By test: what it may or may not assign, on the way into a secret.
    carriers: HashMap<BlockId, Vec<Storage>>,
    /// By hidden test: the secrets that it may or may not change.
    overwritten: HashMap<BlockId, Vec<Storage>>,
    /// Whether a message, a view or a draw can depend on who knows a working variable.
    pub(super) needs_labels: bool,
    /// Whether any draw is hidden that does not go straight into a secret.
    pub(super) may_give_draws_away: bool,
}

impl Flow {
    pub(super) fn new(rules: &Rules) -> Flow {
        if !rules.facts.hidden_information {
            return Flow::default();
        }
        let lexical = Nesting::lexical(rules);
        let (feeds, nesting) = (Feeds::new(rules, &lexical), lexical.past_early_exits(rules));
        let taint = Taint::new(rules, &feeds, &lexical, &nesting);
        let mut flow = Flow { feeds, taint, nesting, ..Flow::default() };
        flow.find_decoys(rules);
        flow.carriers = flow.by_test(flow.feeds.routes.iter().copied());
        flow.overwritten = flow.by_test(secrets_set(rules));
        flow.overwritten.retain(|test, _| flow.taint.tests.contains(test));
        flow.needs_labels = !flow.decoys.is_empty() || flow.may_show_too_much(rules);
        flow.may_give_draws_away = !flow.decoys.is_empty()
            || flow.feeds.sites.keys().any(|&site| !flow.is_direct(rules, site));
        flow
    }

    /// Whether any draw may have to be hidden.
    pub(super) fn hides_draws(&self) -> bool {
        !self.feeds.sites.is_empty()
    }

    /// Whether no test on the way to a block rests on anything hidden.
    pub(super) fn is_evident(&self, block: BlockId) -> bool {
        let tests = || self.nesting.tests_round(block).flat_map(|it| self.nesting.with_breaks(it));
        self.taint.tests.is_empty() || !tests().any(|test| self.taint.tests.contains(&test))
    }

    fn is_direct(&self, rules: &Rules, site: Site) -> bool {
        let block = &rules.program.blocks[site.block()];
        let is_direct =
            |into: Option<_>| into.is_some_and(|into| self.feeds.is_direct(rules, into));
        match site {
            Site::Roll(_, at) => is_direct(block.instructions[at].as_roll()),
            Site::Choice(_) => block.exit.arms().iter().all(|arm| is_direct(arm.offer.variable())),
        }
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

    pub(super) fn carriers(&self, test: BlockId) -> &[Storage] {
        self.carriers.get(&test).map_or(&[], Vec::as_slice)
    }

    pub(super) fn overwritten(&self, test: BlockId) -> &[Storage] {
        self.overwritten.get(&test).map_or(&[], Vec::as_slice)
    }

    /// The tests that decide whether a block puts this on its way into a secret.
    pub(super) fn tests_on_the_way(
        &self,
        block: BlockId,
        storage: Storage,
    ) -> impl Iterator<Item = BlockId> {
        let start = Some(block).filter(|_| self.feeds.routes.contains(&(block, storage)));
        let tests = start.into_iter().flat_map(|block| self.nesting.tests_round(block));
        tests.flat_map(|test| self.nesting.with_breaks(test))
    }

    fn find_decoys(&mut self, rules: &Rules) {
        // By test: the sides on which something is drawn.
        let mut sides: HashMap<BlockId, HashSet<BlockId>> = HashMap::default();
        let mut feeding = HashSet::default();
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
    fn by_test(
        &self,
        set: impl Iterator<Item = (BlockId, Storage)>,
    ) -> HashMap<BlockId, Vec<Storage>> {
        let (mut found, mut by_test) = (HashSet::default(), HashMap::<_, Vec<_>>::default());
        for (block, storage) in set {
            let tests = self.nesting.tests_round(block);
            let tests = tests.take_while(|&test| found.insert((test, storage)));
            for test in tests.flat_map(|test| self.nesting.with_breaks(test)) {
                by_test.entry(test).or_default().push(storage);
            }
        }
        by_test
    }

    fn may_show_too_much(&self, rules: &Rules) -> bool {
        let program = &rules.program;
        let holds_card =
            program.places.iter().any(|(_, it)| it.is_declared() && it.ty.may_be(Kinds::CARD));
        let says_more = |instruction: &Instruction| {
            matches!(instruction, Instruction::Tell { cue: Cue::Say(_), operands, .. }
                if operands.iter().any(|it| self.taint.reaches(rules, it)))
        };
        holds_card || program.blocks.iter().flat_map(|block| &block.instructions).any(says_more)
    }
}

fn sites(rules: &Rules) -> impl Iterator<Item = Site> {
    rules.program.reachable(0).into_iter().flat_map(|id| {
        let block = &rules.program.blocks[id];
        let rolls = block.instructions.iter().enumerate();
        let rolls = rolls.filter(|(_, it)| it.as_roll().is_some());
        let choice = matches!(block.exit, Exit::Decide(_)).then_some(Site::Choice(id));
        rolls.map(move |(at, _)| Site::Roll(id, at)).chain(choice)
    })
}

/// Each secret, with each block that may run just when it is set.
fn secrets_set(rules: &Rules) -> impl Iterator<Item = (BlockId, Storage)> {
    let program = &rules.program;
    let set = program.blocks.iter().enumerate().flat_map(move |(id, block)| {
        let edges = block.exit.edges(program).into_iter();
        let chosen = edges.filter_map(|(to, set)| Some((to, Storage::Place(set?))));
        let written = block.instructions.iter().flat_map(|it| it.writes(program));
        written.map(move |storage| (id, storage)).chain(chosen)
    });
    set.filter(|&(_, storage)| is_secret(rules, storage))
}
