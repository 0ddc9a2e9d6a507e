//! Finds the rolls and choices that feed a `SECRET`: a backward slice from every store into one,
//! and every card that is played [face down](FaceDown), through values and which branch runs.
//!
//! The slice stops at what everyone sees: tokens, cards, and declared variables at a decision.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use ruleplay_bgl_ir::{
    Access, Action, BlockId, Decision, Exit, Expr, Instruction, Offer, Op, PlaceId, Program, Rules,
    Storage, Target,
};

use super::face_down::FaceDown;
use super::nesting::{Guard, Nesting, Scope};
use super::storage::{is_public, is_secret};

/// Where a roll or a choice is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sight) enum Site {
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

#[derive(Default)]
pub(in crate::sight) struct Feeds {
    pub sites: HashMap<Site, Feed>,
    /// The variables of the compiler's own that go straight into a `SECRET`.
    direct: HashSet<PlaceId>,
    /// Each working variable, attribute or loop that a block sets on the way into a secret.
    pub routes: BTreeSet<(BlockId, Storage)>,
}

pub(in crate::sight) struct Feed {
    /// The element whose secrets alone it feeds, if the rules name that by the time of the draw.
    pub holder: Option<Expr>,
    /// Empty for a roll.
    pub arms: Vec<ArmFeed>,
}

#[derive(Clone, Copy)]
pub(in crate::sight) struct ArmFeed {
    /// Whether it matters to a secret that this arm is chosen and no other.
    pub by_running: bool,
    /// Whether it matters which of its members is.
    pub by_member: bool,
}

impl Feeds {
    pub(super) fn new(rules: &Rules, nesting: &Nesting) -> Feeds {
        let (program, order) = (&rules.program, rules.program.reachable(0));
        let those = |has: fn(&Rules, Storage) -> bool| {
            program.storages().filter(|&it| has(rules, it)).collect::<HashSet<_>>()
        };
        let mut slice = Slice {
            rules,
            nesting,
            face_down: FaceDown::new(rules),
            secret: those(is_secret),
            public: those(is_public),
            entries: vec![Needs::new(); program.blocks.len()],
            feeds: Feeds::default(),
        };
        let mut earlier = vec![Vec::new(); program.blocks.len()];
        for (rank, &id) in order.iter().enumerate() {
            program.successors(id).for_each(|to| earlier[to].push(rank));
        }
        let mut waiting: BTreeSet<_> = (0..order.len()).collect();
        while let Some(rank) = waiting.pop_last() {
            let (id, mut needs) = (order[rank], slice.block(order[rank]));
            merge(&mut needs, &slice.entries[id]);
            if needs != slice.entries[id] {
                slice.entries[id] = needs;
                waiting.extend(&earlier[id]);
            }
        }
        slice.feeds
    }

    /// Whether what is drawn into this variable is the secret itself.
    pub fn is_direct(&self, rules: &Rules, into: PlaceId) -> bool {
        rules.program.places[into].is_secret() || self.direct.contains(&into)
    }
}

/// What can still make a difference to a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Value(Storage),
    /// Which side of this test play is on.
    Side(BlockId),
    /// That no early exit leaves it.
    Within(Scope),
}

/// Whose secrets those are: of the element that an expression gives, or of several.
#[derive(Clone, Copy, PartialEq)]
enum Sink<'a> {
    Of(&'a Expr),
    Several,
}

type Needs<'a> = BTreeMap<Need, Sink<'a>>;

fn either<'a>(first: Option<Sink<'a>>, second: Option<Sink<'a>>) -> Option<Sink<'a>> {
    match (first, second) {
        (Some(Sink::Of(a)), Some(Sink::Of(b))) if a.op == b.op => first,
        (Some(_), Some(_)) => Some(Sink::Several),
        _ => first.or(second),
    }
}

fn add<'a>(needs: &mut Needs<'a>, need: Need, sink: Sink<'a>) {
    let sink = either(needs.get(&need).copied(), Some(sink));
    needs.extend(sink.map(|sink| (need, sink)));
}

/// What it feeds that none of these scopes is left early.
fn skipped<'a>(scopes: &[Scope], needs: &Needs<'a>) -> Option<Sink<'a>> {
    scopes.iter().map(|&scope| needs.get(&Need::Within(scope)).copied()).fold(None, either)
}

fn merge<'a>(needs: &mut Needs<'a>, more: &Needs<'a>) {
    more.iter().for_each(|(&need, &sink)| add(needs, need, sink));
}

struct Slice<'a> {
    rules: &'a Rules,
    nesting: &'a Nesting,
    face_down: FaceDown<'a>,
    secret: HashSet<Storage>,
    public: HashSet<Storage>,
    /// By block.
    entries: Vec<Needs<'a>>,
    feeds: Feeds,
}

impl<'a> Slice<'a> {
    fn block(&mut self, id: BlockId) -> Needs<'a> {
        let block = &self.rules.program.blocks[id];
        let mut needs = self.exit(id, &block.exit);
        (0..block.instructions.len()).rev().for_each(|at| self.instruction(id, at, &mut needs));
        if let Some(&left) = self.rules.script.early_exits.get(&id) {
            needs.remove(&Need::Within(left));
            if left.is_none() {
                needs.remove(&Need::Value(Storage::Place(Program::ME)));
            }
        }
        needs
    }

    fn read(&self, expr: &Expr, sink: Sink<'a>, needs: &mut Needs<'a>) {
        expr.each_read(&self.rules.program, &mut |storage| {
            if matches!(storage, Storage::Place(_)) && !self.secret.contains(&storage) {
                add(needs, Need::Value(storage), sink);
            }
        });
    }

    /// It matters whether this block runs.
    fn runs(&self, block: BlockId, sink: Sink<'a>, needs: &mut Needs<'a>) {
        self.nesting.scopes_round(block).for_each(|scope| add(needs, Need::Within(scope), sink));
        if let Some(guard) = self.nesting.guard(block) {
            add(needs, Need::Side(guard.test), sink);
        }
    }

    /// Takes `needs` to just before `variable` is set, and returns what its new value feeds.
    fn assign(
        &self,
        variable: PlaceId,
        value: Option<&'a Expr>,
        needs: &mut Needs<'a>,
    ) -> Option<Sink<'a>> {
        for sink in needs.values_mut() {
            *sink = match (*sink, value) {
                (Sink::Of(holder), Some(value)) if holder.op == Op::Variable(variable) => {
                    Sink::Of(value.unchecked())
                }
                (Sink::Of(holder), _) if self.reads(holder, Storage::Place(variable)) => {
                    Sink::Several
                }
                (other, _) => other,
            };
        }
        let storage = Storage::Place(variable);
        let fed = needs.remove(&Need::Value(storage));
        if self.secret.contains(&storage) { Some(Sink::Several) } else { fed }
    }

    fn reads(&self, expr: &Expr, wanted: Storage) -> bool {
        expr.reads(&self.rules.program, |storage| storage == wanted)
    }

    /// The compiler's own variables are read only under the tests that they are set under.
    fn outlasts_its_block(&self, variable: PlaceId) -> bool {
        self.rules.program.places[variable].name.is_some() || variable == Program::SELECTED_FIELD
    }

    fn instruction(&mut self, block: BlockId, at: usize, needs: &mut Needs<'a>) {
        let instruction = &self.rules.program.blocks[block].instructions[at];
        let effects = instruction.effects(&self.rules.program);
        if !effects.writes.is_empty() {
            // Who holds a token's secrets changes with its owner, of which nobody is told.
            forget_holders(needs, |holder| !effects.tells || !matches!(holder.op, Op::Variable(_)));
        }
        let fed = match *instruction {
            Instruction::Assign { target: Target::Variable(variable), ref value } => {
                self.set(block, variable, Some(value), needs)
            }
            Instruction::Assign { target: Target::Attribute { .. }, .. } => {
                self.store(block, at, needs)
            }
            Instruction::Perform { into, .. } if effects.tells => {
                into.into_iter().for_each(|it| _ = self.assign(it, None, needs));
                let fed = self.face_down.is_played_by(instruction).then_some(Sink::Several);
                fed.inspect(|&sink| self.runs(block, sink, needs))
            }
            Instruction::Perform { into, .. } => {
                let fed = into.and_then(|into| self.set(block, into, None, needs));
                fed.inspect(|&sink| self.note(Site::Roll(block, at), sink, Vec::new()))
            }
            Instruction::Gather { into, .. } => needs.remove(&Need::Value(Storage::Loop(into))),
            Instruction::Evaluate(_) | Instruction::CheckWork { .. } => None,
            Instruction::Tell { .. } | Instruction::Count(_) => None,
        };
        if let Some(sink) = fed {
            instruction.each_expr(&mut |expr| self.read(expr, sink, needs));
        }
    }

    fn set(
        &mut self,
        block: BlockId,
        variable: PlaceId,
        value: Option<&'a Expr>,
        needs: &mut Needs<'a>,
    ) -> Option<Sink<'a>> {
        let sink = self.assign(variable, value, needs)?;
        if self.outlasts_its_block(variable) {
            self.runs(block, sink, needs);
            self.note_route(block, Storage::Place(variable));
        }
        Some(sink)
    }

    fn store(&mut self, block: BlockId, at: usize, needs: &mut Needs<'a>) -> Option<Sink<'a>> {
        let program = &self.rules.program;
        let (before, rest) = program.blocks[block].instructions.split_at(at);
        let ((of, attribute, value), mut fed) = (rest[0].as_store()?, None);
        for place in program.accesses(of, attribute).filter_map(Access::place) {
            let storage = Storage::Place(place);
            forget_holders(needs, |holder| self.reads(holder, storage));
            if self.secret.contains(&storage) && !is_starting_value(before, of, value) {
                fed = either(fed, Some(Sink::Of(of.unchecked())));
                if let Op::Variable(variable) = value.op
                    && program.places[variable].name.is_none()
                    && !program.places[place].is_open()
                {
                    self.feeds.direct.insert(variable);
                }
            } else if let Some(&sink) = needs.get(&Need::Value(storage)) {
                fed = either(fed, Some(sink));
                self.note_route(block, storage);
            }
        }
        fed.inspect(|&sink| self.runs(block, sink, needs))
    }

    fn exit(&mut self, id: BlockId, exit: &'a Exit) -> Needs<'a> {
        match exit {
            Exit::Jump(to) => self.entries[*to].clone(),
            Exit::Branch { condition, then, otherwise } => {
                let mut needs = self.entries[*then].clone();
                merge(&mut needs, &self.entries[*otherwise]);
                if let Some(sink) = self.test(id, &mut needs) {
                    self.read(condition, sink, &mut needs);
                }
                needs
            }
            Exit::Next { of, body, done } => {
                let mut needs = self.entries[*body].clone();
                let member = self.assign(self.rules.program.loops[*of].member, None, &mut needs);
                member.into_iter().for_each(|_| self.note_route(id, Storage::Loop(*of)));
                merge(&mut needs, &self.entries[*done]);
                if let Some(sink) = either(member, self.test(id, &mut needs)) {
                    add(&mut needs, Need::Value(Storage::Loop(*of)), sink);
                }
                needs
            }
            Exit::Decide(decision) => self.decide(id, decision),
            Exit::End { .. } | Exit::Fault { .. } => Needs::new(),
        }
    }

    /// What the outcome of a test feeds.
    fn test(&self, id: BlockId, needs: &mut Needs<'a>) -> Option<Sink<'a>> {
        let skipped = skipped(self.nesting.exits_under(id), needs);
        let fed = needs.remove(&Need::Side(id)).inspect(|&sink| self.runs(id, sink, needs));
        either(fed, skipped)
    }

    fn decide(&mut self, id: BlockId, decision: &'a Decision) -> Needs<'a> {
        let (mut needs, mut arms, mut fed) = (Needs::new(), Vec::new(), None);
        for arm in &decision.arms {
            let mut after = self.entries[arm.then].clone();
            let member = match arm.offer {
                Offer::Members { into, .. } => self.set(id, into, None, &mut after),
                Offer::Label { .. } => None,
            };
            let running = either(member, after.get(&Need::Side(id)).copied());
            arms.push((running, member));
            merge(&mut needs, &after);
        }
        for ((running, member), arm) in arms.iter_mut().zip(&decision.arms) {
            let exits = self.nesting.exits_on(Guard { test: id, side: arm.then });
            *running = either(*running, skipped(exits, &needs));
            fed = either(fed, if decision.arms.len() > 1 { *running } else { *member });
        }
        if let Some(sink) = fed {
            let arms = arms.iter().map(|(running, member)| ArmFeed {
                by_running: running.is_some(),
                by_member: member.is_some(),
            });
            self.note(Site::Choice(id), sink, arms.collect());
        }
        let without_offers = self.entries[decision.when_none].get(&Need::Side(id)).copied();
        if let Some(sink) = either(fed, without_offers) {
            let exit = &self.rules.program.blocks[id].exit;
            exit.each_expr(&mut |expr| self.read(expr, sink, &mut needs));
        }
        merge(&mut needs, &self.entries[decision.timeout]);
        needs.retain(|need, _| !matches!(need, Need::Value(it) if self.public.contains(it)));
        merge(&mut needs, &self.entries[decision.when_none]);
        self.test(id, &mut needs);
        needs
    }

    fn note(&mut self, site: Site, sink: Sink, arms: Vec<ArmFeed>) {
        let holder = if let Sink::Of(holder) = sink { Some(holder.clone()) } else { None };
        self.feeds.sites.insert(site, Feed { holder, arms });
    }

    fn note_route(&mut self, block: BlockId, storage: Storage) {
        if !self.public.contains(&storage) && !self.secret.contains(&storage) {
            self.feeds.routes.insert((block, storage));
        }
    }
}

/// For holders that may have been other elements before this instruction.
fn forget_holders(needs: &mut Needs, may_change: impl Fn(&Expr) -> bool) {
    for sink in needs.values_mut() {
        if matches!(sink, Sink::Of(holder) if may_change(holder)) {
            *sink = Sink::Several;
        }
    }
}

/// Everyone knows the declared constants that a new token starts with.
fn is_starting_value(before: &[Instruction], of: &Expr, value: &Expr) -> bool {
    let spawn =
        before.iter().rfind(|it| it.as_store().is_none() && !matches!(it, Instruction::Count(_)));
    value.as_constant().is_some()
        && matches!(spawn, Some(&Instruction::Perform { action: Action::Spawn { .. }, into: Some(token), .. }) if of.op == Op::Variable(token))
}
