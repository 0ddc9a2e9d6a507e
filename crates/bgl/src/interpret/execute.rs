//! Runs instructions and exits.

use std::ops::ControlFlow;

use ruleplay_core::{Rng, Span};

use super::rut::RutFinder;
use super::witness::{Deed, Nobody, Witness};
use super::{Evaluator, Stop};
use crate::fault::{Cause, Fault};
use crate::ir::{
    Access, AttributeId, BlockId, Builtin, Decision, Exit, Expr, Instruction, LoopId, Offer,
    Program, Range, Source, VariableId,
};
use crate::layout::{First, Members, Offers, header};
use crate::state::{Memory, Phase, Scratch, State};
use crate::value::{Class, Value};
use crate::{Rules, bits, limits};

pub(crate) struct Executor<'a, W = Nobody> {
    rules: &'a Rules,
    memory: &'a mut Memory,
    scratch: &'a mut Scratch,
    chance: &'a mut Rng,
    fuel: u64,
    ruts: RutFinder,
    witness: W,
}

impl<'a> Executor<'a> {
    pub fn new(rules: &'a Rules, state: &'a mut State, chance: &'a mut Rng, fuel: u64) -> Self {
        Executor::watched(rules, state, chance, fuel, Nobody)
    }
}

impl<'a, W: Witness> Executor<'a, W> {
    pub fn watched(
        rules: &'a Rules,
        state: &'a mut State,
        chance: &'a mut Rng,
        fuel: u64,
        witness: W,
    ) -> Self {
        state.make_room(rules);
        Executor {
            rules,
            memory: &mut state.memory,
            scratch: &mut state.scratch,
            chance,
            fuel,
            ruts: RutFinder::default(),
            witness,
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
        let block = &self.rules.program.blocks[id];
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        self.ruts.skip_laps(id, self.memory, self.chance);
        self.add_work(block.work);
        self.witness.reach(id, 0, self.memory);
        let done = (1..).zip(&block.instructions).try_for_each(|(done, instruction)| {
            self.instruction(id, instruction)?;
            self.witness.reach(id, done, self.memory);
            Ok(())
        });
        match done.and_then(|()| self.exit(id, &block.exit)) {
            Err(Stop::Fault(fault)) => {
                self.memory.record_fault(fault);
                Ok(None)
            }
            other => other,
        }
    }

    pub fn fuel(&self) -> u64 {
        self.fuel
    }

    fn evaluate<T>(
        &mut self,
        work: impl FnOnce(&mut Evaluator) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (memory, witness) = (&*self.memory, &self.witness);
        let may_read = |slot| witness.may_read(slot, memory);
        let mut evaluator = Evaluator::new(self.rules, memory, self.scratch, self.fuel);
        evaluator.may_read = if witness.follows_reads() { Some(&may_read) } else { None };
        let result = work(&mut evaluator);
        self.fuel = evaluator.fuel;
        result
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Stop> {
        self.evaluate(|evaluator| evaluator.value(expr))
    }

    fn number(&mut self, expr: &Expr) -> Result<i32, Stop> {
        self.evaluate(|evaluator| evaluator.number(expr))
    }

    /// For an operand that is known to be of this class.
    fn index(&mut self, class: Class, expr: &Expr) -> Result<usize, Stop> {
        Ok(self.value(expr)?.since(self.rules.world.first(class)))
    }

    fn set(&mut self, variable: VariableId, value: Value) {
        self.memory.set(self.rules.layout.variables[variable], 0, value);
    }

    fn tell(&mut self, deed: Deed) {
        self.witness.see(deed, self.memory);
    }

    fn add_work(&mut self, work: u32) {
        let done = self.memory.count(header::WORK, 0) as u32;
        self.memory.set_count(header::WORK, 0, done.saturating_add(work) as usize);
    }

    fn check_work(&self, span: Span) -> Result<(), Fault> {
        match self.memory.count(header::WORK, 0) < limits::WORK as usize {
            true => Ok(()),
            false => Err(Fault::new(Cause::EndlessLoop, span, Value::MISSING)),
        }
    }

    pub fn instruction(&mut self, block: BlockId, instruction: &Instruction) -> Result<(), Stop> {
        let (rules, me) = (self.rules, self.memory.variable(self.rules, Program::ME));
        match instruction {
            Instruction::Set { variable, value } => {
                let value = self.value(value)?;
                self.set(*variable, value);
                self.tell(Deed::Set(*variable));
            }
            Instruction::Store { of, attribute, value, span } => {
                let (of, value) = (self.value(of)?, self.value(value)?);
                self.store(block, of, *attribute, value, *span)?;
            }
            Instruction::Evaluate(expr) => {
                let value = self.value(expr)?;
                self.tell(Deed::Evaluated(value, expr));
            }
            Instruction::Spawn { kind, field, into, span } => {
                let field = self.index(Class::Field, field)?;
                if self.memory.count(rules.layout.tokens.counts, *kind)
                    >= rules.world.token_kinds[*kind].limit
                {
                    return Err(
                        Fault::new(Cause::TokenLimit, *span, Value::number(*kind as i32)).into()
                    );
                }
                self.tell(Deed::Spawns { kind: *kind, field });
                self.memory.spawn(rules, block, *kind, me, field);
                if let Some(into) = *into {
                    self.set(into, rules.world.element(Class::Token, field));
                    self.tell(Deed::Set(into));
                }
            }
            Instruction::Destroy(token) => {
                let slot = self.index(Class::Token, token)?;
                self.tell(Deed::Destroys { slot });
                self.memory.destroy(rules, block, slot);
            }
            Instruction::MoveToken { token, field } => {
                let (slot, field) =
                    (self.index(Class::Token, token)?, self.index(Class::Field, field)?);
                self.tell(Deed::MovesToken { slot, field });
                self.memory.move_token(rules, block, slot, field);
            }
            Instruction::MoveCard { card, deck } => {
                let (card, deck) = (self.value(card)?, self.index(Class::Deck, deck)?);
                if let Some(card) = rules.world.index(Class::Card, card) {
                    self.tell(Deed::MovesCard { card, deck });
                    self.memory.move_card(rules, card, deck);
                }
            }
            Instruction::Deal { count, from, to } => {
                let count = self.number(count)?;
                let (from, to) = (self.index(Class::Deck, from)?, self.index(Class::Deck, to)?);
                self.fuel = self
                    .fuel
                    .saturating_sub(self.memory.count(rules.layout.cards.counts, from) as u64);
                self.tell(Deed::Deals { count, from, to });
                self.memory.deal(rules, count, from, to);
            }
            Instruction::Shuffle(deck) => {
                let deck = self.index(Class::Deck, deck)?;
                self.tell(Deed::Shuffles { deck });
                self.memory.shuffle(rules, deck, self.chance, &mut self.scratch.ids);
            }
            Instruction::Roll { dice, low, high, into, span } => {
                let bounds = [(self.number(low)?, low), (self.number(high)?, high)];
                let sum = self.roll(*dice, bounds[0].0, bounds[1].0, *span)?;
                self.set(*into, Value::number(sum));
                self.tell(Deed::Rolled { dice: *dice, bounds, into: *into });
            }
            Instruction::Retire { won } => {
                let (seat, in_game) = (me.since(Value::FIRST_PLAYER), self.memory.in_game());
                let winners = self.memory.get(header::WON, 0).0 | u64::from(*won) << seat;
                self.memory.set_count(header::LEFT_AT, seat, in_game.len());
                self.memory.set(header::IN_GAME, 0, Value(in_game.0 & !(1 << seat)));
                self.memory.set(header::WON, 0, Value(winners));
                self.tell(Deed::Retired { won: *won });
            }
            Instruction::Gather { into, range } => {
                self.gather(*into, range)?;
                self.tell(Deed::Gathered(*into));
            }
            Instruction::CheckWork(span) => self.check_work(*span)?,
        }
        Ok(())
    }

    fn store(
        &mut self,
        block: BlockId,
        of: Value,
        attribute: AttributeId,
        value: Value,
        span: Span,
    ) -> Result<(), Stop> {
        let rules = self.rules;
        let (class, index) = rules.world.classify(of).expect("it was required to be an element");
        match rules.program.access(attribute, class).expect("inference gave it a column") {
            Access::Column(column) => {
                self.memory.set_column(rules, column, index, value);
                self.tell(Deed::Stored { column, index });
            }
            Access::Builtin(builtin) => {
                self.evaluate(|it| Ok(it.require(value, builtin.cause_when_assigned(), span)?))?;
                if builtin == Builtin::TokenField {
                    let field = value.since(rules.world.first(Class::Field));
                    self.tell(Deed::MovesToken { slot: index, field });
                    self.memory.move_token(rules, block, index, field);
                } else {
                    self.memory.set_owner(rules, index, value);
                }
            }
        }
        Ok(())
    }

    fn roll(&mut self, dice: u32, low: i32, high: i32, span: Span) -> Result<i32, Fault> {
        if low > high {
            return Err(Fault::new(Cause::EmptyRoll, span, Value::MISSING));
        }
        // The first die was counted as the action.
        if dice > 1 {
            self.add_work(dice - 1);
            self.check_work(span)?;
        }
        Fault::total((0..dice).map(|_| i64::from(self.chance.between(low, high))).sum(), span)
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
        match self.rules.layout.loops[into] {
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
        match self.rules.layout.loops[of] {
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
                self.tell(Deed::Tested);
                Some(if holds { *then } else { *otherwise })
            }
            Exit::Next { of, body, done } => Some(self.next_member(*of).map_or(*done, |member| {
                self.set(self.rules.program.loops[*of].member, member);
                self.tell(Deed::Passed(*of));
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
        for (arm, offers) in decision.arms.iter().zip(&self.rules.layout.offers[block]) {
            self.offer(&arm.offer, offers)?;
        }
        if self.memory.settle_offers(self.rules, block) == 0 {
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
