//! What counted play counts. Native code does the same in line.

use ruleplay_core::{Coverage, Move};

use super::{TraceEvent, Tracer};
use crate::Module;
use crate::state::Memory;
use crate::value::{Class, Value};

pub struct Counter<'a> {
    pub rules: &'a Module,
    pub coverage: &'a mut Coverage,
}

impl Counter<'_> {
    /// Call it before a legal move or a time-out is made.
    #[inline]
    pub fn begin_move(&mut self, memory: &Memory, mv: Move) {
        self.coverage.begin_move(memory.mover(self.rules));
        if let Some(field) = self.rules.world.index(Class::Field, Value(mv.0.into())) {
            self.coverage.count_field(field);
        }
    }

    fn gain(&mut self, cards: impl Iterator<Item = usize>, from: usize, to: usize) {
        let world = &self.rules.world;
        let [giver, taker] = [from, to].map(|deck| world.decks[deck].owner);
        if let Some(seat) = taker.filter(|_| giver != taker) {
            cards.for_each(|card| self.coverage.count_gain(world.faces().by_card[card], seat, 1));
        }
    }
}

impl Tracer for Counter<'_> {
    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let rules = self.rules;
        match event {
            TraceEvent::Runs { passage } => self.coverage.count_passage(passage, 1),
            TraceEvent::Spawns { field, .. } | TraceEvent::MovesToken { field, .. } => {
                self.coverage.count_field(field);
            }
            TraceEvent::MovesCard { card, deck } => {
                self.gain([card].into_iter(), memory.deck_of(rules, card), deck);
            }
            TraceEvent::Deals { count, from, to } => {
                self.gain(memory.dealt(rules, count, from, to), from, to);
            }
            _ => {}
        }
    }

    fn needs_every_lap(&self) -> bool {
        true
    }
}
