//! Warns of a decision whose choices depend on what the chooser cannot see, and so give it away.
//!
//! It follows each variable through the program. Where it cannot tell, it mostly keeps quiet: a
//! warning that is often wrong would teach authors to ignore it.

mod decks;
mod taint;

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::liveness::LiveRanges;
use ruleplay_bgl_ir::script::Script;
use ruleplay_bgl_ir::{
    Access, Action, Block, BlockId, Checked, Cue, Decision, Exit, Expr, Instruction, Offer, Op,
    PlaceId, Program, Target,
};
use ruleplay_core::{Diagnostic, Span};

use crate::diagnostics::Diagnostics;
use taint::{Analysis, Secrecy, Taint, Taints};

/// Taints that may be copied in all. Rules that need more go without this warning.
const MOST_WORK: usize = 5_000_000;

pub(super) fn check(checked: &Checked, report: &mut Diagnostics) {
    let Checked { world, program, script, .. } = checked;
    let analysis = Analysis {
        world,
        program,
        taints: Taints::new(),
        is_revealed: false,
        locals: HashMap::new(),
    };
    let mut flow = Flow {
        analysis,
        script,
        live: LiveRanges::new(program),
        entries: HashMap::new(),
        tests: HashMap::new(),
        after_reveal: after_reveal(checked),
        revealing: BTreeSet::new(),
        has_changed: true,
    };
    flow.start(checked);
    let (order, mut work) = (program.reachable(0), 0);
    while std::mem::take(&mut flow.has_changed) {
        for &block in &order {
            work += 1 + flow.block(block);
            if work > MOST_WORK {
                return;
            }
        }
    }
    flow.revealing.iter().for_each(|&span| report.add(revealing_warning(span)));
}
fn revealing_warning(span: Span) -> Diagnostic {
    Diagnostic::warning(span, "what is offered here depends on something the chooser cannot see")
        .hint("the list of choices gives it away; offer them all and test afterwards, or `REVEAL` it first")
}

/// The blocks that play can enter with a `REVEAL` behind it in this turn, and no new secret since.
fn after_reveal(checked: &Checked) -> BTreeSet<BlockId> {
    let (program, blocks) = (&checked.program, &checked.program.blocks);
    let is_passed_on = |id: BlockId, is_revealed: bool| {
        let instructions = blocks[id].instructions.iter();
        instructions.fold(is_revealed, |before, it| reveals(it) || (before && !hides(program, it)))
    };
    let mut waiting: Vec<_> = (0..blocks.len()).filter(|&id| is_passed_on(id, false)).collect();
    let mut entered = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        for next in program.successors(id) {
            if !blocks[next].is_checkpoint && entered.insert(next) && is_passed_on(next, true) {
                waiting.push(next);
            }
        }
    }
    entered
}

fn reveals(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Tell { cue: Cue::Reveal, .. })
}

/// Whether it can make a new secret.
fn hides(program: &Program, instruction: &Instruction) -> bool {
    let effects = instruction.effects(program);
    effects.draws || effects.is_bulk
}

struct Flow<'a> {
    analysis: Analysis<'a>,
    script: &'a Script,
    live: LiveRanges,
    entries: HashMap<BlockId, Taints>,
    /// By the block that ends in it: the condition of an `IF`, and of those round it.
    tests: HashMap<BlockId, Taint>,
    after_reveal: BTreeSet<BlockId>,
    revealing: BTreeSet<Span>,
    has_changed: bool,
}

impl Flow<'_> {
    fn start(&mut self, checked: &Checked) {
        for initial in &checked.initial_values {
            let old = self.analysis.taints.get(&initial.place).copied().unwrap_or_default();
            let new = self.analysis.expr(&initial.value).published();
            self.hold(initial.place, old.join(new));
        }
        self.enter(0);
    }

    /// Returns how many taints it had to copy.
    fn block(&mut self, id: BlockId) -> usize {
        let (block, script) = (&self.analysis.program.blocks[id], self.script);
        self.analysis.taints = self.entries.get(&id).cloned().unwrap_or_default();
        self.analysis.is_revealed = self.after_reveal.contains(&id);
        let guard = script.guards[id].and_then(|guard| self.tests.get(&guard));
        let guard = guard.copied().unwrap_or_default();
        for instruction in &block.instructions {
            self.instruction(instruction, guard);
            self.analysis.is_revealed &= !hides(self.analysis.program, instruction);
            if reveals(instruction) {
                self.analysis.is_revealed = true;
                self.analysis.taints.values_mut().for_each(|it| *it = it.published());
            }
        }
        self.exit(id, block, guard);
        self.analysis.taints.len() * (1 + block.instructions.len())
    }

    fn hold(&mut self, holder: PlaceId, taint: Taint) {
        if taint == Taint::default() {
            self.analysis.taints.remove(&holder);
        } else {
            self.analysis.taints.insert(holder, taint);
        }
    }

    fn enter(&mut self, block: BlockId) {
        let entry = self.entries.entry(block).or_default();
        for (&holder, &taint) in &self.analysis.taints {
            // Each card's text may have variables of its own, which would be carried everywhere.
            if self.analysis.program.places[holder].class.is_none()
                && !self.live.is_live(holder, block)
            {
                continue;
            }
            let known = entry.entry(holder).or_default();
            self.has_changed |= std::mem::replace(known, known.join(taint)) != *known;
        }
    }

    fn instruction(&mut self, instruction: &Instruction, guard: Taint) {
        let program = self.analysis.program;
        match instruction {
            Instruction::Assign { target: Target::Variable(Program::ME), value } => {
                self.hand_over(value)
            }
            Instruction::Assign { target: Target::Variable(variable), value } => {
                let is_named = program.places[*variable].name.is_some();
                let guard = if is_named { guard } else { Taint::default() };
                let mut taint = self.stored(value, guard, program.places[*variable].is_open());
                // What went into a `SECRET` may have been hidden for its sake.
                if program.places[*variable].is_secret()
                    && value.unchecked().as_constant().is_none()
                {
                    taint.secrecy = Secrecy::Hidden;
                }
                self.hold(*variable, taint);
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, .. }, value } => {
                let holder = self.analysis.expr(of);
                for class in of.ty.kinds.classes() {
                    let Some(Access::Place(column)) = program.access(*attribute, class) else {
                        continue;
                    };
                    let taint = self.stored(value, guard, program.places[column].is_open());
                    let taint =
                        if holder.reach == Secrecy::Own { taint } else { taint.handed_on() };
                    self.hold(column, taint);
                }
            }
            Instruction::Perform { action: Action::Roll { .. }, into: Some(into), .. } => {
                self.draw(*into, Taint::default(), Secrecy::Hidden);
            }
            Instruction::Perform { action: Action::Spawn { .. }, into: Some(into), .. } => {
                self.hold(*into, Taint { reach: Secrecy::Own, ..Taint::default() });
            }
            Instruction::Gather { into, range } => {
                let member = self.analysis.range(range);
                self.hold(program.loops[*into].member, member);
            }
            Instruction::Perform { action: Action::MoveCard, operands, .. } => {
                let (card, deck) = (&operands[0], &operands[1]);
                let (moved, reach) = (self.analysis.expr(card), self.analysis.expr(deck).reach);
                if let Op::Variable(variable) = card.unchecked().op {
                    let moved = if reach == Secrecy::Open { moved.published() } else { moved };
                    // A face that was seen is remembered.
                    self.hold(variable, Taint { reach: reach.min(moved.reach), ..moved });
                }
            }
            other => other.each_expr(&mut |expr| _ = self.analysis.expr(expr)),
        }
    }

    /// A declared variable publishes what it holds, unless that is a card.
    fn stored(&mut self, value: &Expr, guard: Taint, is_open: bool) -> Taint {
        let taint = self.analysis.expr(value).informed_by(guard);
        if is_open && !value.ty.may_be(Kinds::CARD) { taint.published() } else { taint }
    }

    /// `secrecy` is that of the value if it goes into a `SECRET`.
    fn draw(&mut self, into: PlaceId, value: Taint, secrecy: Secrecy) {
        let is_secret = self.analysis.program.places[into].is_secret();
        self.hold(into, if is_secret { Taint { secrecy, ..value } } else { value });
    }

    /// Everyone sees whose decision it is, so the variables that said so hold no secret any more.
    fn hand_over(&mut self, player: &Expr) {
        let taints = &mut self.analysis.taints;
        player.walk(&mut |expr| {
            if let Op::Variable(variable) = expr.op {
                taints.entry(variable).and_modify(|it| *it = it.published());
            }
        });
        if self.analysis.expr(player).reach != Secrecy::Own {
            for (holder, taint) in &mut self.analysis.taints {
                let reach = taint.reach;
                *taint = taint.handed_on();
                if self.analysis.program.places[*holder].class.is_some() {
                    taint.reach = reach;
                }
            }
        }
        if let Op::Variable(variable) = player.unchecked().op {
            self.hold(variable, Taint { reach: Secrecy::Own, ..Taint::default() });
        }
    }

    fn exit(&mut self, id: BlockId, block: &Block, guard: Taint) {
        match &block.exit {
            Exit::Decide(decision) => return self.decide(decision),
            Exit::Branch { condition, .. } => {
                let test = self.analysis.expr(condition).join(guard);
                let known = self.tests.entry(id).or_default();
                self.has_changed |= std::mem::replace(known, known.join(test)) != *known;
            }
            _ => {}
        }
        self.analysis.program.successors(id).for_each(|next| self.enter(next));
    }

    fn decide(&mut self, decision: &Decision) {
        let offered = decision.arms.iter().map(|arm| match &arm.offer {
            Offer::Members { range, .. } => {
                // The span of a `CHOOSE` is that word alone, and that of a `SELECT` all of it.
                let is_lone = decision.span.to(range.span) == decision.span;
                (self.analysis.range(range), if is_lone { decision.span } else { range.span })
            }
            Offer::Label { condition, .. } => (self.analysis.expr(condition), decision.span),
        });
        let offered: Vec<_> = offered.collect();
        let revealing = offered.iter().filter(|(taint, _)| taint.secrecy == Secrecy::Hidden);
        self.revealing.extend(revealing.map(|&(_, span)| span));
        self.enter(decision.when_none);
        self.enter(decision.timeout);
        let before = self.analysis.taints.clone();
        for (arm, (member, _)) in decision.arms.iter().zip(offered) {
            if let Some(into) = arm.offer.variable() {
                self.draw(into, member.published(), Secrecy::Own);
            }
            self.enter(arm.then);
            self.analysis.taints.clone_from(&before);
        }
    }
}
