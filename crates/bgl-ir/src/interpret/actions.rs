//! The routine of each action. Native code calls it too, where it has no faster form.

use ruleplay_core::{Dice, Span};

use super::{Executor, TraceEvent, Tracer};
use crate::fault::{Cause, Fault};
use crate::layout::header;
use crate::program::{Action, BlockId, Program};
use crate::value::{Class, Value};

impl<T: Tracer> Executor<'_, T> {
    /// Returns the action's result. `block` tells which loops are under way.
    #[inline]
    pub fn perform(
        &mut self,
        block: BlockId,
        action: Action,
        operands: &[Value],
        span: Span,
    ) -> Result<Value, Fault> {
        let (module, world) = (self.module, &self.module.world);
        let index = |at: usize, class| operands[at].since(world.first(class));
        let number = |at: usize| operands[at].0 as i32;
        match action {
            Action::Change { kind } => {
                let slot = index(0, Class::Token);
                if self.memory.kind_of_token(module, slot) != kind {
                    self.check_limit(kind, span)?;
                    self.trace(TraceEvent::Changes { slot, kind });
                    self.memory.change_kind(module, slot, kind);
                }
            }
            Action::Suppose { level } => self.memory.suppose(module, level),
            Action::TakeBack { level } => {
                self.memory.take_back(module, level);
                return Ok(operands[0]);
            }
            Action::Remember => {
                if !self.memory.remember(module, operands) {
                    return Err(Fault::new(Cause::TooManyPositions, span, Value::MISSING));
                }
            }
            Action::Recall => {
                return Ok(Value::number(self.memory.recall(module, operands) as i32));
            }
            Action::Forget => self.memory.forget(module),
            Action::Spawn { kind } => {
                self.check_limit(kind, span)?;
                let (field, me) =
                    (index(0, Class::Field), self.memory.variable(module, Program::ME));
                self.trace(TraceEvent::Spawns { kind, field });
                self.memory.spawn(module, block, kind, me, field);
                return Ok(world.element(Class::Token, field));
            }
            Action::Destroy => {
                let slot = index(0, Class::Token);
                self.trace(TraceEvent::Destroys { slot });
                self.memory.destroy(module, block, slot);
            }
            Action::MoveToken => {
                let (slot, field) = (index(0, Class::Token), index(1, Class::Field));
                self.trace(TraceEvent::MovesToken { slot, field });
                self.memory.move_token(module, block, slot, field);
            }
            Action::MoveCard => {
                if let Some(card) = world.index(Class::Card, operands[0]) {
                    let deck = index(1, Class::Deck);
                    self.trace(TraceEvent::MovesCard { card, deck });
                    self.memory.move_card(module, card, deck);
                }
            }
            Action::Deal => {
                let (count, from, to) = (number(0), index(1, Class::Deck), index(2, Class::Deck));
                let held = self.memory.count(module.layout.cards.counts, from);
                self.fuel = self.fuel.saturating_sub(held as u64);
                self.trace(TraceEvent::Deals { count, from, to });
                self.memory.deal(module, count, from, to);
            }
            Action::Shuffle => {
                let deck = index(0, Class::Deck);
                self.trace(TraceEvent::Shuffles { deck });
                self.memory.reorder(module, deck, &mut self.scratch.ids, |memory, cards| {
                    self.tracer.shuffle(deck, cards, memory, self.chance);
                });
            }
            Action::Roll { dice } => {
                let (low, high) = (number(0), number(1));
                if low > high {
                    return Err(Fault::new(Cause::EmptyRoll, span, Value::MISSING));
                }
                let dice = Dice { count: dice, low: low.into(), high: high.into() };
                return Fault::total(self.tracer.roll(dice, self.chance), span).map(Value::number);
            }
            Action::Retire { won } => {
                let (seat, in_game) = (self.memory.mover(module), self.memory.in_game());
                let winners = self.memory.get(header::WON, 0).0 | u64::from(won) << seat;
                self.memory.set_count(header::LEFT_AT, seat, in_game.len());
                self.memory.set(header::IN_GAME, 0, Value(in_game.0 & !(1 << seat)));
                self.memory.set(header::WON, 0, Value(winners));
                self.trace(TraceEvent::Retired { won });
            }
        }
        Ok(Value::MISSING)
    }

    fn check_limit(&self, kind: usize, span: Span) -> Result<(), Fault> {
        let has_room = self.memory.count(self.module.layout.tokens.counts, kind)
            < self.module.world.token_kinds[kind].limit;
        if has_room {
            Ok(())
        } else {
            Err(Fault::new(Cause::TokenLimit, span, Value::number(kind as i32)))
        }
    }
}
