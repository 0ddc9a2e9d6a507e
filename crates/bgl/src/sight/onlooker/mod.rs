//! Follows the interpreter through one move, and notes what each viewer learns.

mod cards;
mod cues;
mod values;

use std::cell::RefCell;

use super::deduce::Opening;
use super::draws::Draws;
use super::events::{Happening, Witnessed};
use super::flow::Store;
use super::labels::{Label, Subject};
use super::monitor::{Monitor, Operand, Reads};
use super::secrets::Table;
use super::shown::Veiled;
use super::{Audience, Knowledge};
use crate::interpret::{Deed, Slot, Witness};
use crate::ir::{BlockId, Exit, Instruction};
use crate::layout::header;
use crate::state::{Memory, Phase, State};
use crate::value::{Class, Value};
use crate::{Rules, limits};
use values::Pending;

pub(super) struct Onlooker<'a> {
    pub rules: &'a Rules,
    knowledge: &'a mut Knowledge,
    /// The block under way, and how many of its instructions are done.
    at: (BlockId, usize),
    reads: RefCell<Reads>,
    /// The operands of the `SAY` or `REVEAL` under way, each with its `NAMES` list.
    operands: Vec<(Operand, Option<u32>)>,
    opening: Opening,
    draws: Draws,
    /// The event and part of each value in a message that rests on one of those draws.
    unsettled: Vec<(usize, usize, Veiled, Label)>,
    /// A roll or choice on its way into an attribute.
    pending: Option<Pending>,
}

impl<'a> Onlooker<'a> {
    pub fn new(rules: &'a Rules, knowledge: &'a mut Knowledge) -> Onlooker<'a> {
        knowledge.events.clear();
        let traffic = &mut knowledge.traffic;
        traffic.passages.clear();
        traffic.fields.clear();
        traffic.gains.clear();
        Onlooker {
            rules,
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

    /// `before` is the position that the move started from, in rules that hide draws.
    pub fn finish(mut self, before: Option<&State>, memory: &Memory, mut steps: u64) {
        let (rules, knowledge) = (self.rules, &mut *self.knowledge);
        if let Some(before) = before.filter(|_| !self.draws.is_empty()) {
            steps +=
                self.draws.settle(rules, (before, memory), self.opening, &mut knowledge.events);
            knowledge.monitor.iter_mut().for_each(|it| it.labels.settle(&self.draws.audiences));
            for (event, part, value, label) in self.unsettled {
                if let Happening::Said(parts) = &mut knowledge.events[event].what {
                    parts[part] = Ok(value.secret_of(label.audience(&self.draws.audiences)));
                }
            }
        }
        knowledge.note_latest();
        knowledge.traffic.steps = steps;
        // Native code goes through buried tokens one by one, and leaves moving them to the runtime.
        knowledge.traffic.is_slow = memory.count(header::BURIED, 0) > 0;
        if memory.phase() == Phase::Deciding {
            let what = Happening::Turn(memory.mover(rules));
            knowledge.events.push(Witnessed { audience: Audience::Everyone, what });
        }
    }

    fn table<'m>(&'m self, memory: &'m Memory) -> Table<'m> {
        Table { rules: self.rules, memory, tokens: &self.knowledge.tokens }
    }

    /// Does nothing in rules that need no monitor.
    fn monitor<T>(
        &mut self,
        memory: &Memory,
        work: impl FnOnce(&mut Monitor, Table, &Reads) -> T,
    ) -> Option<T> {
        let Knowledge { monitor, tokens, .. } = &mut *self.knowledge;
        let table = Table { rules: self.rules, memory, tokens };
        monitor.as_mut().map(|monitor| work(monitor, table, self.reads.get_mut()))
    }

    fn instruction(&self) -> Option<&'a Instruction> {
        self.rules.program.blocks[self.at.0].instructions.get(self.at.1)
    }

    fn veiled(&self, memory: &Memory, value: Value, names: Option<u32>) -> Veiled {
        Veiled::new(self.rules, memory, &self.knowledge.tokens, value, names)
    }

    fn tell(&mut self, what: Happening) {
        self.tell_to(Audience::Everyone, what);
    }

    fn tell_to(&mut self, audience: Audience, what: Happening) {
        if self.has_room() {
            self.knowledge.events.push(Witnessed { audience, what });
        }
    }

    fn has_room(&self) -> bool {
        self.knowledge.events.len() < limits::EVENTS
    }

    fn forget_overwritten(&mut self, test: BlockId) {
        let rules = self.rules;
        self.knowledge.secrets.forget(|secret| rules.flow().overwritten(test).contains(&secret));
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
        let (rules, table) = (self.rules, self.table(memory));
        let columns = rules.program.columns.iter().enumerate();
        let columns =
            columns.filter(|(_, it)| it.class == Class::Token && rules.facts.hidden_information);
        let addresses: Vec<_> =
            columns.map(|(id, _)| table.address(Slot::Column(id, slot))).collect();
        for address in addresses {
            self.knowledge.secrets.set(address, Audience::NOBODY, None);
            self.knowledge.monitor.iter_mut().for_each(|monitor| monitor.forget(address));
        }
        self.knowledge.tokens.lift(rules, memory, slot);
        let (kind, field) = (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
        self.tell(Happening::Destroyed { kind, field });
    }
}

impl Witness for Onlooker<'_> {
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

    fn may_read(&self, slot: Slot, memory: &Memory) -> bool {
        if let Some(monitor) = &self.knowledge.monitor {
            monitor.read(self.table(memory), &self.knowledge.secrets, slot, &self.reads);
        }
        true
    }

    fn see(&mut self, deed: Deed, memory: &Memory) {
        let (rules, (block, _)) = (self.rules, self.at);
        match deed {
            Deed::Evaluated(value, expr) => {
                let operand =
                    self.monitor(memory, |it, table, reads| it.operand(table, expr, value, reads));
                self.operands.push((operand.unwrap_or(Operand::public(value)), expr.ty.names));
            }
            Deed::Set(variable) => {
                let (slot, spawned) = (Slot::Variable(variable), memory.variable(rules, variable));
                if let Some(Instruction::Set { value, .. }) = self.instruction() {
                    return self.assigned(memory, slot, value);
                }
                self.monitor(memory, |it, table, _| {
                    it.assign(table, block, slot, Operand::public(spawned))
                });
                self.note_secret(memory, slot, None);
            }
            Deed::Stored { column, index } => {
                if let Some(Instruction::Store { of, value, .. }) = self.instruction() {
                    let is_hidden =
                        |it| it == Store::Column(column) && rules.flow().taint.reaches(rules, of);
                    self.knowledge.secrets.forget(is_hidden);
                    self.assigned(memory, Slot::Column(column, index), value);
                }
            }
            Deed::Rolled { dice, bounds, into } => self.roll(memory, dice, bounds, into),
            Deed::Tested => {
                self.monitor(memory, |it, _, reads| {
                    it.labels.note_test(rules.flow(), block, reads.label())
                });
            }
            Deed::Gathered(of) => _ = self.monitor(memory, |it, _, reads| it.gather(of, reads)),
            Deed::Passed(of) => {
                _ = self.monitor(memory, |it, table, _| it.next_member(table, block, of))
            }
            Deed::Retired { won } => self.tell(Happening::Out { seat: memory.mover(rules), won }),
            Deed::Spawns { kind, field } => {
                self.publish_operands();
                self.knowledge.tokens.spawn(field);
                self.knowledge.traffic.fields.push(field as u32);
                self.tell(Happening::Spawned { owner: memory.mover(rules), kind, field });
            }
            Deed::Destroys { slot } => self.destroy(memory, slot),
            Deed::MovesToken { slot, field } => {
                self.publish_operands();
                let id = self.knowledge.tokens.lift(rules, memory, slot);
                self.knowledge.tokens.put(id, field);
                self.knowledge.traffic.fields.push(field as u32);
                let (kind, from) =
                    (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
                self.tell(Happening::TokenMoved { kind, from, to: field });
            }
            Deed::MovesCard { card, deck } => {
                let from = memory.deck_of(rules, card);
                if let Some(Instruction::MoveCard { card: expr, .. }) = self.instruction() {
                    self.monitor(memory, |it, table, reads| it.move_card(table, expr, card, reads));
                }
                self.mix(memory, from);
                self.move_cards(memory, &[card], from, deck);
            }
            Deed::Deals { count, from, to } => {
                let dealt = memory.cards_in(rules, from).take(count.max(0) as usize);
                let dealt: Vec<_> = dealt.filter(|_| from != to).collect();
                self.monitor(memory, |it, _, _| it.tracking.deal((rules, memory), from, &dealt));
                self.move_cards(memory, &dealt, from, to);
            }
            Deed::Shuffles { deck } => {
                self.monitor(memory, |it, _, _| it.tracking.shuffle(rules, memory, deck));
                self.mix(memory, deck);
                self.tell(Happening::Shuffled(deck));
            }
        }
    }
}
