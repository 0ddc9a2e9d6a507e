//! Follows the interpreter through one move, and notes what each viewer learns.

mod cards;
mod cues;
mod values;

use std::cell::RefCell;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::{Executor, Read, TraceEvent, Tracer};
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, BlockId, Exit, Instruction, Rules, Slot, Storage, Target, limits};
use ruleplay_core::{Move, Rng};

use super::Knowledge;
use super::deduce::Opening;
use super::draws::Draws;
use super::events::{LogEntry, Logged};
use super::flow::Flow;
use super::labels::{Label, Subject};
use super::monitor::{Monitor, Operand, Reads};
use super::position::Position;
use super::shown::Masked;
use values::Pending;

/// Plays the setup from its very first action, which an unwatched game may skip.
pub(crate) fn start(
    rules: &Rules,
    flow: &Flow,
    mut state: State,
    chance: &mut Rng,
) -> (State, Knowledge) {
    state.make_room(rules);
    let mut knowledge = Knowledge::new(rules, flow, &state.memory);
    Recorder::new(rules, flow, &mut knowledge).run(&mut state, None, chance);
    (state, knowledge)
}

pub(crate) fn apply(
    rules: &Rules,
    flow: &Flow,
    (state, knowledge): (&mut State, &mut Knowledge),
    mv: Move,
    chance: &mut Rng,
) {
    Recorder::new(rules, flow, knowledge).run(state, Some(mv), chance);
}

struct Recorder<'a> {
    rules: &'a Rules,
    flow: &'a Flow,
    knowledge: &'a mut Knowledge,
    /// The block under way, and how many of its instructions are done.
    at: (BlockId, usize),
    reads: RefCell<Reads>,
    /// The operands of the `SAY` or `REVEAL` under way, each with its `NAMES` list.
    operands: Vec<(Operand, Option<u32>)>,
    opening: Opening,
    draws: Draws,
    /// The event and part of each value in a message that rests on one of those draws.
    unsettled: Vec<(usize, usize, Masked, Label)>,
    /// A roll or choice on its way into an attribute.
    pending: Option<Pending>,
}

impl<'a> Recorder<'a> {
    fn new(rules: &'a Rules, flow: &'a Flow, knowledge: &'a mut Knowledge) -> Recorder<'a> {
        knowledge.events.clear();
        let coverage = &mut knowledge.coverage;
        coverage.passages.clear();
        coverage.fields.clear();
        coverage.gains.clear();
        Recorder {
            rules,
            flow,
            knowledge,
            at: (0, 0),
            reads: RefCell::default(),
            operands: Vec::new(),
            opening: Opening::Setup,
            draws: Draws::default(),
            unsettled: Vec::new(),
            pending: None,
        }
    }

    /// Plays a move, or else the setup.
    fn run(mut self, state: &mut State, mv: Option<Move>, chance: &mut Rng) {
        let before = self.flow.hides_draws().then(|| state.clone());
        let from = mv.map_or(0, |mv| self.choose(&mut state.memory, mv));
        let steps = Executor::traced(self.rules, state, chance, u64::MAX, &mut self).run(from);
        self.finish(before.as_ref(), &state.memory, steps);
    }

    /// `before` is the position that the move started from, in rules that hide draws.
    fn finish(mut self, before: Option<&State>, memory: &Memory, mut steps: u64) {
        let (rules, knowledge) = (self.rules, &mut *self.knowledge);
        if let Some(before) = before.filter(|_| !self.draws.is_empty()) {
            steps += self.draws.settle(
                (rules, self.flow),
                (before, memory),
                self.opening,
                &mut knowledge.events,
            );
            knowledge.monitor.iter_mut().for_each(|it| it.labels.settle(&self.draws.audiences));
            for (event, part, value, label) in self.unsettled {
                if let Logged::Said(parts) = &mut knowledge.events[event].what {
                    parts[part] = Ok(value.secret_of(label.audience(&self.draws.audiences)));
                }
            }
        }
        knowledge.note_latest();
        knowledge.coverage.steps = steps;
        // Native code goes through buried tokens one by one, and leaves moving them to the runtime.
        knowledge.coverage.is_slow = memory.count(header::BURIED, 0) > 0;
        if memory.phase() == Phase::Deciding {
            let what = Logged::Turn(memory.mover(rules));
            knowledge.events.push(LogEntry { audience: Audience::Everyone, what });
        }
    }

    fn position<'m>(&'m self, memory: &'m Memory) -> Position<'m> {
        Position { rules: self.rules, memory, tokens: &self.knowledge.tokens }
    }

    /// Does nothing in rules that need no monitor.
    fn monitor<T>(
        &mut self,
        memory: &Memory,
        work: impl FnOnce(&mut Monitor, Position, &Reads) -> T,
    ) -> Option<T> {
        let Knowledge { monitor, tokens, .. } = &mut *self.knowledge;
        let position = Position { rules: self.rules, memory, tokens };
        monitor.as_mut().map(|monitor| work(monitor, position, self.reads.get_mut()))
    }

    fn instruction(&self) -> Option<&'a Instruction> {
        self.rules.program.blocks[self.at.0].instructions.get(self.at.1)
    }

    fn masked(&self, memory: &Memory, value: Value, names: Option<u32>) -> Masked {
        Masked::new(self.rules, memory, &self.knowledge.tokens, value, names)
    }

    fn tell(&mut self, what: Logged) {
        self.tell_to(Audience::Everyone, what);
    }

    fn tell_to(&mut self, audience: Audience, what: Logged) {
        if self.has_room() {
            self.knowledge.events.push(LogEntry { audience, what });
        }
    }

    fn has_room(&self) -> bool {
        self.knowledge.events.len() < limits::EVENTS
    }

    fn forget_overwritten(&mut self, test: BlockId) {
        let overwritten = self.flow.overwritten(test);
        self.knowledge.secrets.forget(|secret| overwritten.contains(&Storage::Place(secret)));
    }

    /// Everyone sees the operands of the instruction under way.
    fn publish_operands(&mut self) {
        if let Some((instruction, monitor)) =
            self.instruction().zip(self.knowledge.monitor.as_mut())
        {
            instruction.each_expr(&mut |operand| monitor.publish(operand));
        }
    }

    fn destroy(&mut self, memory: &Memory, slot: usize) {
        let (rules, position) = (self.rules, self.position(memory));
        let places =
            rules.program.places.of(Some(Class::Token)).filter(|_| rules.facts.hidden_information);
        let addresses: Vec<_> =
            places.map(|(id, _)| position.address(Slot { place: id, index: slot })).collect();
        for address in addresses {
            self.knowledge.secrets.set(address, Audience::NOBODY, None);
            self.knowledge.monitor.iter_mut().for_each(|monitor| monitor.forget(address));
        }
        self.knowledge.tokens.lift(rules, memory, slot);
        let (kind, field) = (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
        self.tell(Logged::Destroyed { kind, field });
    }
}

impl Tracer for Recorder<'_> {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        let rules = self.rules;
        self.at = (block, done);
        rules.script.cues_at(block, done).for_each(|cue| self.cue(cue, memory));
        if !matches!(rules.program.blocks[block].exit, Exit::Decide(_))
            && self.instruction().is_none()
        {
            self.forget_overwritten(block);
        }
        if let Some(monitor) = &mut self.knowledge.monitor {
            self.reads.take();
            if matches!(rules.program.blocks[block].exit, Exit::Decide(_)) {
                monitor.labels.set(Subject::Test(block), Label::PUBLIC);
            }
        }
    }

    fn follows_reads(&self) -> bool {
        self.knowledge.monitor.is_some()
            && !matches!(self.rules.program.blocks[self.at.0].exit, Exit::Decide(_))
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        if let Some(monitor) = &self.knowledge.monitor {
            monitor.read(self.position(memory), &self.knowledge.secrets, read, &self.reads);
        }
        true
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let (rules, flow, (block, _)) = (self.rules, self.flow, self.at);
        match event {
            TraceEvent::Evaluated(value, expr) => {
                let operand = self.monitor(memory, |it, position, reads| {
                    it.operand(position, expr, value, reads)
                });
                self.operands.push((operand.unwrap_or(Operand::public(value)), expr.ty.names));
            }
            TraceEvent::Assigned(slot) => {
                let Some(Instruction::Assign { target, value }) = self.instruction() else {
                    return;
                };
                if let Target::Attribute { of, .. } = target {
                    self.knowledge
                        .secrets
                        .forget(|it| it == slot.place && flow.taint.reaches(rules, of));
                }
                self.assigned(memory, slot, value);
            }
            TraceEvent::Yielded { into, operands: values } => {
                if let Some(&Instruction::Perform {
                    action: Action::Roll { dice },
                    ref operands,
                    ..
                }) = self.instruction()
                {
                    return self.roll(
                        memory,
                        dice,
                        [0, 1].map(|at| (values[at].0 as i32, &operands[at])),
                        into,
                    );
                }
                let (slot, result) =
                    (Slot::variable(into), Operand::public(memory.variable(rules, into)));
                self.monitor(memory, |it, position, _| {
                    it.assign(position, flow, block, slot, result)
                });
                self.note_secret(memory, slot, None);
            }
            TraceEvent::Tested => {
                self.monitor(memory, |it, _, reads| {
                    it.labels.note_test(&rules.program, flow, block, reads.label())
                });
            }
            TraceEvent::Gathered(of) => {
                _ = self.monitor(memory, |it, _, reads| it.gather(of, reads))
            }
            TraceEvent::Passed(of) => {
                _ = self
                    .monitor(memory, |it, position, _| it.next_member(position, flow, block, of))
            }
            TraceEvent::Retired { won } => {
                self.tell(Logged::Out { seat: memory.mover(rules), won })
            }
            TraceEvent::Spawns { kind, field } => {
                self.publish_operands();
                self.knowledge.tokens.spawn(field);
                self.knowledge.coverage.fields.push(field as u32);
                self.tell(Logged::Spawned { owner: memory.mover(rules), kind, field });
            }
            TraceEvent::Destroys { slot } => self.destroy(memory, slot),
            TraceEvent::MovesToken { slot, field } => {
                self.publish_operands();
                let id = self.knowledge.tokens.lift(rules, memory, slot);
                self.knowledge.tokens.put(id, field);
                self.knowledge.coverage.fields.push(field as u32);
                let (kind, from) =
                    (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
                self.tell(Logged::TokenMoved { kind, from, to: field });
            }
            TraceEvent::MovesCard { card, deck } => {
                let from = memory.deck_of(rules, card);
                if let Some(Instruction::Perform { operands, .. }) = self.instruction() {
                    self.monitor(memory, |it, position, reads| {
                        it.move_card(position, &operands[0], card, reads)
                    });
                }
                self.mix(memory, from);
                self.move_cards(memory, &[card], from, deck);
            }
            TraceEvent::Deals { count, from, to } => {
                let dealt = memory.cards_in(rules, from).take(count.max(0) as usize);
                let dealt: Vec<_> = dealt.filter(|_| from != to).collect();
                self.monitor(memory, |it, _, _| it.tracking.deal((rules, memory), from, &dealt));
                self.move_cards(memory, &dealt, from, to);
            }
            TraceEvent::Shuffles { deck } => {
                self.monitor(memory, |it, _, _| it.tracking.shuffle(rules, memory, deck));
                self.mix(memory, deck);
                self.tell(Logged::Shuffled(deck));
            }
        }
    }
}
