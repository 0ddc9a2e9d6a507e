//! The counters of counted code, which are those of the interpreter's `Counter`.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::layout::Cell;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, Domain, Mode, Program};
use ruleplay_core::Counters;

use super::{Emitter, Val};
use crate::helper::helper;
use crate::runtime;

impl Emitter<'_> {
    pub fn is_counted(&self) -> bool {
        self.setting.mode == Mode::Counted && !self.is_supposing()
    }

    /// Changes a word of the coverage, and returns what it held.
    fn change_counter(
        &mut self,
        (list, index): (usize, Option<ir::Value>),
        change: impl FnOnce(&mut Self, ir::Value) -> ir::Value,
    ) -> ir::Value {
        let start = self.plus(self.counts, 8 * list as i64);
        let address = self.indexed(start, index, 8);
        let old = self.load_foreign(address);
        let new = change(self, old);
        self.store_foreign(address, 0, new);
        old
    }

    pub fn count_passage(&mut self, passage: usize) {
        if self.is_counted() {
            let counter = self.rules.counters().passages + passage;
            self.change_counter((counter, None), |me, count| me.plus(count, 1));
        }
    }

    /// A random move is about to be made.
    pub fn count_move(&mut self) {
        if !self.is_counted() {
            return;
        }
        let mover = self.variable(Program::ME);
        let mover = self.boxed(mover);
        let seat = self.index_of(Class::Player, mover);
        let bit = self.bit(seat);
        self.change_counter((Counters::MOVERS, None), |me, all| me.builder.ins().bor(all, bit));
        self.change_counter((Counters::CLOCK, None), |me, time| me.plus(time, 1));
    }

    /// It has chosen this member.
    pub fn count_member(&mut self, domain: Domain, member: Val) {
        if self.is_counted() && matches!(domain, Domain::Fields(_)) {
            let field = self.boxed(member);
            let field = self.index_of(Class::Field, field);
            self.count_field(field);
        }
    }

    /// The runtime has chosen a move of this arm.
    pub fn count_arm(&mut self, arm: ir::Value) {
        if self.is_counted() {
            let done = self.new_block();
            let field =
                self.call_helper(helper!(runtime::chosen_field; _, _, _), &[self.current], &[arm]);
            self.unless_go(field, done);
            self.count_member(Domain::Fields(None), Val::Boxed(field));
            self.fall_into(done);
        }
    }

    pub fn count_field(&mut self, field: ir::Value) {
        if !self.is_counted() {
            return;
        }
        let (counters, clock) =
            (self.rules.counters(), self.plus(self.counts, 8 * Counters::CLOCK as i64));
        let now = self.load_foreign(clock);
        let before = self.change_counter((counters.stamps, Some(field)), |_, _| now);
        let is_new = self.builder.ins().icmp(IntCC::NotEqual, before, now);
        let is_new = self.resize(is_new, I64);
        self.change_counter((counters.fields, Some(field)), |me, count| {
            me.builder.ins().iadd(count, is_new)
        });
    }

    /// Call this for each card that goes from one deck to another.
    pub fn count_gain(&mut self, card: ir::Value, from: ir::Value, to: ir::Value) {
        let world = &self.rules.world;
        if !self.is_counted() || world.decks.iter().all(|deck| deck.owner.is_none()) {
            return;
        }
        let holders = world.decks.iter().map(|it| Value(it.owner.map_or(0, |it| it as u64 + 1)));
        let holders: Vec<_> = holders.collect();
        let [giver, taker] = [from, to].map(|deck| {
            let holder = self.look_up(&holders, Cell::Id8, deck, 0);
            self.boxed(holder)
        });
        let (done, differ) =
            (self.new_block(), self.builder.ins().icmp(IntCC::NotEqual, giver, taker));
        [taker, differ].into_iter().for_each(|holds| self.unless_go(holds, done));
        let faces: Vec<_> = world.faces().by_card.iter().map(|&face| Value(face as u64)).collect();
        let face = self.look_up(&faces, Cell::Id16, card, 0);
        let (face, counters) = (Some(self.boxed(face)), self.rules.counters());
        self.change_counter((counters.gains, face), |me, count| me.plus(count, 1));
        self.change_counter((counters.holders, face), |me, first| {
            me.builder.ins().select(first, first, taker)
        });
        self.fall_into(done);
    }
}

/// Whether an action adds to a counter, which only its fast form does.
pub(super) fn is_counted(action: Action) -> bool {
    match action {
        Action::Spawn { .. } | Action::MoveToken | Action::MoveCard | Action::Deal => true,
        Action::Destroy | Action::Shuffle | Action::Roll { .. } | Action::Retire { .. } => false,
        Action::Change { .. } | Action::Suppose { .. } | Action::TakeBack { .. } => false,
        Action::Remember | Action::Recall | Action::Forget => false,
    }
}
