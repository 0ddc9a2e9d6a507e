//! Runs instructions and exits.

use std::ops::ControlFlow;

use ruleplay_core::{Rng, Span};

use super::cycle::CycleDetector;
use super::evaluate::{Evaluator, Stop, require};
use super::trace::{NoTracer, TraceEvent, Tracer};
use crate::fault::{Cause, Fault};
use crate::layout::{First, Members, Offers, header};
use crate::program::{
    Access, Action, AttributeId, BlockId, Builtin, Decision, Exit, Expr, Instruction, LoopId,
    Offer, Range, Slot, Source, Target,
};
use crate::state::{Memory, Phase, Scratch, State};
use crate::value::Value;
use crate::{Module, bits, limits};

pub struct Executor<'a, T = NoTracer> {
    pub(super) module: &'a Module,
    pub(super) memory: &'a mut Memory,
    pub(super) scratch: &'a mut Scratch,
    pub(super) chance: &'a mut Rng,
    pub(super) fuel: u64,
    cycles: CycleDetector,
    pub(super) tracer: T,
    /// In a block of an `AFTER`, of which the tracer hears nothing.
    is_supposing: bool,
}

impl<'a> Executor<'a> {
    #[inline]
    pub fn new(module: &'a Module, state: &'a mut State, chance: &'a mut Rng, fuel: u64) -> Self {
        Executor::traced(module, state, chance, fuel, NoTracer)
    }
}

impl<'a, T: Tracer> Executor<'a, T> {
    #[inline]
    pub fn traced(
        module: &'a Module,
        state: &'a mut State,
        chance: &'a mut Rng,
        fuel: u64,
        tracer: T,
    ) -> Self {
        state.make_room(module);
        Executor {
            module,
            memory: &mut state.memory,
            scratch: &mut state.scratch,
            chance,
            fuel,
            cycles: CycleDetector::default(),
            tracer,
            is_supposing: false,
        }
    }

    /// Runs to the next decision or the end, and returns the steps that it took.
    pub fn run(mut self, from: BlockId) -> u64 {
        let (fuel, mut next) = (self.fuel, Some(from));
        while let Some(block) = next {
            next = self.block(block).unwrap_or(None);
        }
        fuel - self.fuel
    }

    /// Returns the block to go on in, if the game neither waits nor is over.
    pub fn block(&mut self, id: BlockId) -> Result<Option<BlockId>, Stop> {
        let block = &self.module.program.blocks[id];
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        self.is_supposing = block.is_supposed;
        if !self.tracer.needs_every_lap() && !self.is_supposing {
            self.cycles.skip_laps(id, self.memory, self.chance);
        }
        self.add_work(block.work);
        self.reach(id, 0);
        let done = (1..).zip(&block.instructions).try_for_each(|(done, instruction)| {
            self.instruction(id, instruction)?;
            self.reach(id, done);
            Ok(())
        });
        match done.and_then(|()| self.exit(id, &block.exit)) {
            Err(Stop::Fault(fault)) => {
                self.memory.record_fault(fault);
                self.memory.stop_supposing(self.module);
                Ok(None)
            }
            other => other,
        }
    }

    pub fn fuel(&self) -> u64 {
        self.fuel
    }

    fn evaluate<R>(
        &mut self,
        work: impl FnOnce(&mut Evaluator) -> Result<R, Stop>,
    ) -> Result<R, Stop> {
        let (memory, tracer) = (&*self.memory, &self.tracer);
        let may_read = |read| tracer.may_read(read, memory);
        let mut evaluator = Evaluator::new(self.module, memory, self.scratch, self.fuel);
        evaluator.may_read =
            if tracer.follows_reads() && !self.is_supposing { Some(&may_read) } else { None };
        let result = work(&mut evaluator);
        self.fuel = evaluator.fuel;
        result
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Stop> {
        self.evaluate(|evaluator| evaluator.value(expr))
    }

    pub(super) fn trace(&mut self, event: TraceEvent) {
        if !self.is_supposing {
            self.tracer.trace(event, self.memory);
        }
    }

    fn reach(&mut self, block: BlockId, done: usize) {
        if !self.is_supposing {
            self.tracer.reach(block, done, self.memory);
        }
    }

    fn add_work(&mut self, work: u32) {
        let done = self.memory.count(header::WORK, 0) as u32;
        self.memory.set_count(header::WORK, 0, done.saturating_add(work) as usize);
    }

    pub fn instruction(&mut self, block: BlockId, instruction: &Instruction) -> Result<(), Stop> {
        let module = self.module;
        match instruction {
            Instruction::Assign { target: Target::Variable(variable), value } => {
                let value = self.value(value)?;
                self.assign(Slot::variable(*variable), value);
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, span }, value } => {
                let (of, value) = (self.value(of)?, self.value(value)?);
                self.assign_attribute(block, of, *attribute, value, *span)?;
            }
            Instruction::Evaluate(expr) => _ = self.value(expr)?,
            Instruction::Tell { cue, to_one, operands, .. } => {
                self.scratch.told.clear();
                for operand in operands {
                    let value = self.value(operand)?;
                    self.scratch.told.push(value);
                    self.trace(TraceEvent::Evaluated(value, operand));
                }
                self.tracer
                    .trace(TraceEvent::tells(*cue, *to_one, &self.scratch.told), self.memory);
            }
            Instruction::Count(passage) => self.trace(TraceEvent::Runs { passage: *passage }),
            Instruction::Perform { action, operands, into, span } => {
                let values =
                    self.evaluate(|it| it.values::<{ Action::MOST_OPERANDS }>(operands))?;
                let result = self.perform(block, *action, &values[..operands.len()], *span)?;
                if let Some(into) = *into {
                    self.memory.set_variable(module, into, result);
                    self.trace(TraceEvent::Yielded { into, action: *action });
                }
            }
            Instruction::Gather { into, range } => {
                self.gather(*into, range)?;
                self.trace(TraceEvent::Gathered(*into));
            }
            Instruction::CheckWork { more, span } => {
                self.add_work(*more);
                if self.memory.count(header::WORK, 0) >= limits::WORK as usize {
                    return Err(Fault::new(Cause::EndlessLoop, *span, Value::MISSING).into());
                }
            }
        }
        Ok(())
    }

    fn assign(&mut self, slot: Slot, value: Value) {
        self.memory.store(self.module, slot.place, slot.index, value);
        self.trace(TraceEvent::Assigned(slot));
    }

    fn assign_attribute(
        &mut self,
        block: BlockId,
        of: Value,
        attribute: AttributeId,
        value: Value,
        span: Span,
    ) -> Result<(), Fault> {
        let module = self.module;
        let (class, index) = module.world.classify(of).expect("it was required to be an element");
        match module.program.access(attribute, class).expect("inference gave it a place") {
            Access::Place(place) => self.assign(Slot { place, index }, value),
            Access::Builtin(builtin) => {
                require(&module.world, value, builtin.cause_when_assigned(), span)?;
                if builtin == Builtin::TokenField {
                    self.perform(block, Action::MoveToken, &[of, value], span)?;
                } else {
                    self.memory.set_owner(module, index, value);
                }
            }
        }
        Ok(())
    }

    /// Puts the members' low halves, which are whole ids or numbers, into `scratch.ids`.
    fn collect(&mut self, range: &Range) -> Result<(), Stop> {
        self.scratch.ids.clear();
        self.evaluate(|evaluator| {
            evaluator.members(range, &mut |evaluator, member| {
                evaluator.scratch.ids.push(member.0 as u32);
                Ok(ControlFlow::Continue(()))
            })
        })
    }

    fn write_set(&mut self, plane: crate::layout::Planes, first: Value) {
        let words = self.memory.plane_mut(plane);
        words.fill(0);
        self.scratch.ids.iter().for_each(|&id| bits::insert(words, Value(id.into()).since(first)));
    }

    fn gather(&mut self, into: LoopId, range: &Range) -> Result<(), Stop> {
        self.collect(range)?;
        match self.module.layout.loops[into] {
            Members::Set { left, first } => self.write_set(left, first),
            Members::List { bounds, items, capacity, .. } => {
                let ids = &self.scratch.ids;
                self.memory.cells_mut(items)[..capacity][..ids.len()].copy_from_slice(ids);
                self.memory.set_count(bounds, 0, 0);
                self.memory.set_count(bounds, 1, ids.len());
            }
        }
        Ok(())
    }

    fn next_member(&mut self, of: LoopId) -> Option<Value> {
        match self.module.layout.loops[of] {
            Members::Set { left, first } => {
                let next = bits::members(self.memory.plane(left)).next()?;
                bits::remove(self.memory.plane_mut(left), next);
                Some(first.plus(next))
            }
            Members::List { bounds, items, .. } => {
                let mut left = self.memory.count(bounds, 0)..self.memory.count(bounds, 1);
                let next = left.find(|&at| self.memory.get(items, at) != Value::DESTROYED)?;
                self.memory.set_count(bounds, 0, next + 1);
                Some(self.memory.get(items, next))
            }
        }
    }

    pub fn exit(&mut self, block: BlockId, exit: &Exit) -> Result<Option<BlockId>, Stop> {
        Ok(match exit {
            Exit::Jump(to) => Some(*to),
            Exit::Branch { condition, then, otherwise } => {
                let holds = self.value(condition)?.0 != 0;
                self.trace(TraceEvent::Tested);
                Some(if holds { *then } else { *otherwise })
            }
            Exit::Next { of, body, done } => Some(self.next_member(*of).map_or(*done, |member| {
                self.memory.set_variable(
                    self.module,
                    self.module.program.loops[*of].member,
                    member,
                );
                self.trace(TraceEvent::Passed(*of));
                *body
            })),
            Exit::Decide(decision) => self.decide(block, decision)?,
            Exit::End { .. } => {
                self.memory.stop_at(block, Phase::Ended);
                None
            }
            Exit::Fault { cause, span } => {
                return Err(Fault::new(*cause, *span, Value::MISSING).into());
            }
        })
    }

    fn decide(&mut self, block: BlockId, decision: &Decision) -> Result<Option<BlockId>, Stop> {
        for (arm, offers) in decision.arms.iter().zip(&self.module.layout.offers[block]) {
            self.offer(&arm.offer, offers)?;
        }
        if self.memory.settle_offers(self.module, block) == 0 {
            return Ok(Some(decision.when_none));
        }
        self.memory.stop_at(block, Phase::Deciding);
        self.memory.set_count(header::WORK, 0, 0);
        Ok(None)
    }

    fn offer(&mut self, offer: &Offer, offers: &Offers) -> Result<(), Stop> {
        match offer {
            Offer::Label { condition, .. } => {
                self.memory.plane_mut(offers.members)[0] = self.value(condition)?.0;
            }
            Offer::Members { range, .. } => {
                self.collect(range)?;
                if let (First::Stored(first), Source::Numbers(low, _)) =
                    (offers.first, &range.source)
                {
                    let low = self.value(low)?;
                    self.memory.set(first, 0, low);
                }
                self.write_set(offers.members, self.memory.first_offered(offers));
            }
        }
        Ok(())
    }
}
