//! Warns of the two ways in which rules defeat a guess at their secrets: a decision whose choices
//! depend on what the chooser cannot see, and a variable that carries a secret past a decision.
//!
//! It follows each variable through the program. Where it cannot tell, it mostly keeps quiet: a
//! warning that is often wrong would teach authors to ignore it.

mod trace;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ruleplay_core::{Diagnostic, Span};

use super::{Checked, Initialised, Report};
use crate::ir::{
    Access, Block, BlockId, Decision, Exit, Expr, Instruction, Offer, Op, Program, VariableId,
};
use crate::kinds::Kinds;
use crate::liveness::LiveRanges;
use crate::script::{Cue, Exposure};
use crate::value::Class;
use trace::{Holder, Trace, Tracer, Traces, Veil};

/// Traces that may be copied in all. Rules that need more go without these warnings.
const MOST_WORK: usize = 5_000_000;

pub(super) fn check(checked: &Checked, report: &mut Report) {
    let Checked { world, program, script, .. } = checked;
    let tracer = Tracer {
        world,
        program,
        script,
        traces: Traces::new(),
        is_revealed: false,
        locals: HashMap::new(),
        stale_reads: BTreeMap::new(),
    };
    let mut flow = Flow {
        tracer,
        live: LiveRanges::new(program),
        entries: HashMap::new(),
        tests: HashMap::new(),
        after_reveal: after_reveal(checked),
        prying: BTreeSet::new(),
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
    flow.prying.iter().for_each(|&span| report.add(prying_warning(span)));
    for (&span, &holder) in &flow.tracer.stale_reads {
        report.add(stale_warning(
            span,
            match holder {
                Holder::Variable(variable) => program.variables[variable].name.as_deref(),
                Holder::Column(column) => program.columns[column].name.as_deref(),
            },
        ));
    }
}

fn prying_warning(span: Span) -> Diagnostic {
    Diagnostic::warning(span, "what is offered here depends on something the chooser cannot see")
        .hint("the list of choices gives it away; offer them all and test afterwards, or `REVEAL` it first")
}

fn stale_warning(span: Span, name: Option<&str>) -> Diagnostic {
    let subject = name.map_or("this".to_owned(), |name| format!("`{name}`"));
    let message = format!(
        "{subject} comes from a card, roll or choice that is still unseen, and is read after a \
         later decision"
    );
    Diagnostic::warning(span, message).hint(
        "bots would play as if they knew it; work it out where it is needed, or keep a choice in \
         a `SECRET` or a `PROTECTED` deck",
    )
    .hint("an `IF` round it that tests something unseen counts too")
}

/// The blocks that play can enter with a `REVEAL` just behind it.
fn after_reveal(checked: &Checked) -> BTreeSet<BlockId> {
    let blocks = &checked.program.blocks;
    let is_passed_on = |id: BlockId, mut is_revealed: bool| {
        for done in 0..=blocks[id].instructions.len() {
            is_revealed = reveals_at(checked.script.cues[id].as_slice(), done)
                || (is_revealed && !(done > 0 && hides(&blocks[id].instructions[done - 1])));
        }
        is_revealed && !matches!(blocks[id].exit, Exit::Decide(_))
    };
    let mut waiting: Vec<_> = (0..blocks.len()).filter(|&id| is_passed_on(id, false)).collect();
    let mut entered = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        for next in blocks[id].exit.successors() {
            if !blocks[next].is_checkpoint && entered.insert(next) && is_passed_on(next, true) {
                waiting.push(next);
            }
        }
    }
    entered
}

fn reveals_at(cues: &[(usize, Cue)], done: usize) -> bool {
    let here = cues[cues.partition_point(|&(at, _)| at < done)..].iter();
    here.take_while(|&&(at, _)| at == done).any(|(_, cue)| matches!(cue, Cue::Reveal { .. }))
}

/// Whether it can make a new secret.
fn hides(instruction: &Instruction) -> bool {
    instruction.draws_on_chance() || matches!(instruction, Instruction::Deal { .. })
}

struct Flow<'a> {
    tracer: Tracer<'a>,
    live: LiveRanges,
    entries: HashMap<BlockId, Traces>,
    /// By the block that ends in it: the condition of an `IF`, and of those round it.
    tests: HashMap<BlockId, Trace>,
    after_reveal: BTreeSet<BlockId>,
    prying: BTreeSet<Span>,
    has_changed: bool,
}

impl Flow<'_> {
    fn start(&mut self, checked: &Checked) {
        for initial in &checked.initial_values {
            let holder = match initial.target {
                Initialised::Variable(variable) => Holder::Variable(variable),
                Initialised::Column { column, .. } => Holder::Column(column),
            };
            let old = self.tracer.traces.get(&holder).copied().unwrap_or_default();
            let new = self.tracer.expr(&initial.value).published();
            self.hold(holder, old.join(new));
        }
        self.enter(0);
    }

    /// Returns how many traces it had to copy.
    fn block(&mut self, id: BlockId) -> usize {
        let (block, script) = (&self.tracer.program.blocks[id], self.tracer.script);
        self.tracer.traces = self.entries.get(&id).cloned().unwrap_or_default();
        self.tracer.is_revealed = self.after_reveal.contains(&id);
        let guard = script.guards[id].and_then(|guard| self.tests.get(&guard));
        let guard = guard.copied().unwrap_or_default();
        for (done, instruction) in (1..).zip(&block.instructions) {
            self.instruction(instruction, guard);
            self.tracer.is_revealed &= !hides(instruction);
            if reveals_at(&script.cues[id], done) {
                self.tracer.is_revealed = true;
                self.tracer
                    .traces
                    .values_mut()
                    .filter(|it| !it.is_stale)
                    .for_each(|it| it.veil = Veil::Open);
            }
        }
        self.exit(id, block, guard);
        self.tracer.traces.len() * (1 + block.instructions.len())
    }

    fn hold(&mut self, holder: Holder, trace: Trace) {
        if (Trace { set_at: None, ..trace }) == Trace::default() {
            self.tracer.traces.remove(&holder);
        } else {
            self.tracer.traces.insert(holder, trace);
        }
    }

    fn enter(&mut self, block: BlockId) {
        let entry = self.entries.entry(block).or_default();
        for (&holder, &trace) in &self.tracer.traces {
            // Each card's text may have variables of its own, which would be carried everywhere.
            if matches!(holder, Holder::Variable(it) if !self.live.is_live(it, block)) {
                continue;
            }
            let known = entry.entry(holder).or_default();
            self.has_changed |= std::mem::replace(known, known.join(trace)) != *known;
        }
    }

    fn instruction(&mut self, instruction: &Instruction, guard: Trace) {
        let (program, script) = (self.tracer.program, self.tracer.script);
        match instruction {
            Instruction::Set { variable: Program::ME, value } => self.hand_over(value),
            Instruction::Set { variable, value } => {
                let is_named = program.variables[*variable].name.is_some();
                let guard = if is_named { guard } else { Trace::default() };
                let trace = self.stored(value, guard, script.variable(*variable) == Exposure::Open);
                self.hold(Holder::Variable(*variable), trace);
            }
            Instruction::Store { of, attribute, value, span } => {
                let holder = self.tracer.expr(of);
                for class in of.ty.kinds.classes() {
                    let Some(Access::Column(column)) = program.access(*attribute, class) else {
                        continue;
                    };
                    let is_open = script.column_has(column, Exposure::Open);
                    let mut trace =
                        Trace { set_at: Some(*span), ..self.stored(value, guard, is_open) };
                    if script.column_has(column, Exposure::Secret) && self.is_drawn_directly(value)
                    {
                        trace = Trace { is_drawn: true, ..trace.published() };
                    }
                    let trace = if holder.reach == Veil::Own { trace } else { trace.handed_on() };
                    self.hold(Holder::Column(column), trace);
                }
            }
            Instruction::Roll { into, span, .. } => self.draw(*into, Trace::default(), *span),
            Instruction::Spawn { into: Some(into), .. } => {
                self.hold(Holder::Variable(*into), Trace { reach: Veil::Own, ..Trace::default() });
            }
            Instruction::Gather { into, range } => {
                let member = Trace { set_at: Some(range.span), ..self.tracer.range(range) };
                self.hold(Holder::Variable(program.loops[*into].member), member);
            }
            Instruction::MoveCard { card, deck } => {
                let (moved, reach) = (self.tracer.expr(card), self.tracer.expr(deck).reach);
                if let Op::Variable(variable) = card.unchecked().op {
                    let moved = if reach == Veil::Open { moved.published() } else { moved };
                    self.hold(Holder::Variable(variable), Trace { reach, ..moved });
                }
            }
            other => other.each_expr(&mut |expr| _ = self.tracer.expr(expr)),
        }
    }

    /// A declared variable publishes what it holds, unless that is a card.
    fn stored(&mut self, value: &Expr, guard: Trace, is_open: bool) -> Trace {
        let trace = self.tracer.expr(value).informed_by(guard);
        match value.op {
            _ if is_open && !value.ty.may_be(Kinds::CARD) => trace.published(),
            Op::Require { span, .. } => Trace { set_at: Some(span), ..trace },
            _ => trace,
        }
    }

    /// A roll or a choice reaches an attribute through a variable of the compiler's own.
    fn is_drawn_directly(&self, value: &Expr) -> bool {
        matches!(value.op, Op::Variable(it) if self.tracer.program.variables[it].name.is_none())
    }

    fn draw(&mut self, into: VariableId, value: Trace, span: Span) {
        let trace = match self.tracer.script.variable(into) {
            Exposure::Secret => Trace { is_drawn: true, ..value.published() },
            _ => Trace { set_at: Some(span), ..value },
        };
        self.hold(Holder::Variable(into), trace);
    }

    /// Everyone sees whose decision it is, so the variables that said so hold no secret any more.
    fn hand_over(&mut self, player: &Expr) {
        let traces = &mut self.tracer.traces;
        player.walk(&mut |expr| {
            if let Op::Variable(variable) = expr.op {
                traces.entry(Holder::Variable(variable)).and_modify(|it| *it = it.published());
            }
        });
        if self.tracer.expr(player).reach != Veil::Own {
            for (holder, trace) in &mut self.tracer.traces {
                let reach = trace.reach;
                *trace = trace.handed_on();
                if matches!(holder, Holder::Column(_)) {
                    trace.reach = reach;
                }
            }
        }
        if let Op::Variable(variable) = player.unchecked().op {
            self.hold(Holder::Variable(variable), Trace { reach: Veil::Own, ..Trace::default() });
        }
    }

    fn exit(&mut self, id: BlockId, block: &Block, guard: Trace) {
        match &block.exit {
            Exit::Decide(decision) => return self.decide(decision),
            Exit::Branch { condition, .. } => {
                let test = self.tracer.expr(condition).join(guard);
                let known = self.tests.entry(id).or_default();
                self.has_changed |= std::mem::replace(known, known.join(test)) != *known;
            }
            _ => {}
        }
        block.exit.successors().into_iter().for_each(|next| self.enter(next));
    }

    fn decide(&mut self, decision: &Decision) {
        let offered = decision.arms.iter().map(|arm| match &arm.offer {
            Offer::Members { range, .. } => {
                // The span of a `CHOOSE` is that word alone, and that of a `SELECT` all of it.
                let is_lone = decision.span.to(range.span) == decision.span;
                (self.tracer.range(range), if is_lone { decision.span } else { range.span })
            }
            Offer::Label { condition, .. } => (self.tracer.expr(condition), decision.span),
        });
        let offered: Vec<_> = offered.collect();
        let prying = offered.iter().filter(|(trace, _)| trace.veil == Veil::Hidden);
        self.prying.extend(prying.map(|&(_, span)| span));
        self.enter(decision.when_none);
        for trace in self.tracer.traces.values_mut() {
            trace.is_stale |= trace.is_drawn && trace.veil == Veil::Hidden;
        }
        self.enter(decision.timeout);
        let before = self.tracer.traces.clone();
        for (arm, (member, span)) in decision.arms.iter().zip(offered) {
            if let Offer::Members { range, into } = &arm.offer {
                // Others see only that it was some card of the chooser's.
                let is_veiled =
                    range.domain.class() == Some(Class::Card) && member.reach == Veil::Own;
                let veil = if is_veiled { Veil::Own } else { Veil::Open };
                self.draw(*into, Trace { veil, is_drawn: is_veiled, ..member.published() }, span);
            }
            self.enter(arm.then);
            self.tracer.traces.clone_from(&before);
        }
    }
}
