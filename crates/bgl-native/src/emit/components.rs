//! Looks a group up among the [`Components`] of one of the state's own sets.

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I16, I16X8, I64, I64X2};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Expr, Op, SetId};
use ruleplay_bgl_optimise::{Relation, Set};

use super::memory::{Grouped, Plane};
use super::{Emitter, Words};
use crate::components::{Components, MOST_LINKS};
use crate::runtime::Call;
use crate::set_helpers::helpers;

/// Each takes its room, whether it is asked about or not.
const MOST_PLANES: usize = 12;

impl Emitter<'_> {
    pub fn component(
        &mut self,
        of: &Expr,
        within: SetId,
        steps: &Relation,
        fringe: bool,
    ) -> Option<Words> {
        let (planes, count, key) = match self.sets.get(within) {
            Set::Plane(plane) => (*plane, 1, None),
            Set::PlaneOf { planes, count, key, first } => (*planes, *count, Some((key, *first))),
            _ => return None,
        };
        (self.rules.world.most_neighbours <= MOST_LINKS && count <= MOST_PLANES).then_some(())?;
        let (nth, is_plane) = match key {
            Some((key, first)) => self.key_position(key, first, count),
            None => (self.word(0), None),
        };
        let (field, is_field) =
            self.key_position(of, self.rules.world.first(Class::Field), steps.size);
        let is_there = self.all(is_plane.into_iter().chain(is_field));
        let (nth, field) =
            (self.or_else(is_plane, nth, 0), self.or_else(is_there, field, steps.size as u64));

        let board = Arc::clone(
            self.tables.components.get_or_insert_with(|| Arc::new(Components::new(steps))),
        );
        self.pin(Arc::clone(&board));
        let first = self.room_for_groups(Grouped::Planes(planes, count), count * board.words);
        let offset = self.builder.ins().imul_imm_u(nth, board.words as i64);
        let (offset, groups) =
            (self.plus(offset, first as i64), self.address_from_call(offset_of!(Call, groups)));
        let kept = self.indexed(groups, Some(offset), 8);
        let (known, now) = (
            self.load_words(kept, planes.words),
            self.load_plane(Plane { planes, nth: Some(nth) }, planes.words),
        );
        let update = |me: &mut Self| {
            let set = me.indexed(me.memory, Some(nth), 8 * planes.words);
            let (set, helper) =
                (me.plus(set, planes.offset as i64), helpers(board.width, me.instructions).update);
            me.call_helper(helper, &[Arc::as_ptr(&board) as usize], &[offset, set]);
        };
        let (changes, done) = (self.differences(&known, &now), self.new_block());
        let has_changed = self.is_any_bit(&changes);
        self.unless_go(has_changed, done);
        if let Op::Variable(_) = of.op {
            // Mostly the one change is that the very field which is asked about has been gained.
            let alone = self.single_at(field, is_there, planes.words);
            let gained =
                known.iter().zip(alone).map(|(&known, bit)| self.builder.ins().bor(known, bit));
            let gained: Words = gained.collect();
            let (others, last) =
                (self.differences(&gained, &now), self.load_kept(I64, kept, board.width, None));
            let is_full =
                self.test(last, IntCC::UnsignedGreaterThanOrEqual, board.capacity as i64 - 1);
            let is_other = self.is_any_bit(&others);
            let needs_all = self.builder.ins().bor(is_other, is_full);
            self.either(needs_all, update, |me| {
                now.iter().enumerate().for_each(|(at, &word)| me.store_foreign(kept, 8 * at, word));
                me.join_field(&board, kept, field, last);
            });
        } else {
            update(self);
        }
        self.fall_into(done);
        let root = self.root_of(&board, kept, field);
        let sets = self.indexed(kept, Some(root), 16 * board.width);
        let set = self.plus(sets, 8 * (board.sets + if fringe { board.width } else { 0 }) as i64);
        Some(self.load_words(set, planes.words))
    }

    /// As `Components::join`, but it spares the neighbours of groups if nothing asks for them.
    fn join_field(
        &mut self,
        board: &Components,
        kept: ir::Value,
        field: ir::Value,
        last: ir::Value,
    ) {
        let (piece, links, alone) = (
            self.plus(last, 1),
            self.word(board.links.as_ptr() as u64),
            self.word(board.alone.as_ptr() as u64),
        );
        let (links, flags) =
            (self.indexed(links, Some(field), 2 * MOST_LINKS), self.foreign_flags());
        let near = (0..self.rules.world.most_neighbours).map(|link| {
            let link = self.word(link as u64);
            let neighbour = self.load_foreign_at(I16, links, Some(link));
            self.root_of(board, kept, neighbour)
        });
        let (near, stride): (Words, _) = (near.collect(), 16 * board.width);
        let (alone, sets) =
            (self.indexed(alone, Some(field), stride), self.plus(kept, 8 * board.sets as i64));
        let sources: Words =
            near.iter().map(|&root| self.indexed(sets, Some(root), stride)).collect();
        let joined = self.indexed(sets, Some(piece), stride);
        for offset in (0..if self.sets.has_fringe() { stride } else { stride / 2 }).step_by(16) {
            let parts = sources
                .iter()
                .chain([&alone])
                .map(|&it| self.builder.ins().load(I64X2, flags, it, offset as i32));
            let parts: Words = parts.collect();
            let all = self.any(parts).expect("there is the field");
            self.builder.ins().store(flags, all, joined, offset as i32);
        }

        let mut in_each_lane = |number: ir::Value| {
            let number = self.resize(number, I16);
            self.builder.ins().splat(I16X8, number)
        };
        let (new, near) = (in_each_lane(piece), Vec::from_iter(near.into_iter().map(in_each_lane)));
        let (roots, start, end) =
            (self.plus(kept, 8 * board.roots as i64), self.word(0), self.plus(last, 8));
        let end = self.builder.ins().ushr_imm_u(end, 3);
        self.count_up(start, end, |me, at| {
            let address = me.indexed(roots, Some(at), 16);
            let old = me.builder.ins().load(I16X8, flags, address, 0);
            let tests: Words =
                near.iter().map(|&root| me.builder.ins().icmp(IntCC::Equal, old, root)).collect();
            let Some(is_joined) = me.any(tests) else { return };
            let renamed = me.builder.ins().bitselect(is_joined, new, old);
            me.builder.ins().store(flags, renamed, address, 0);
        });
        for (start_of, index, number) in
            [(board.roots, start, start), (board.roots, piece, piece), (board.pieces, field, piece)]
        {
            let (address, number) = (self.indexed(kept, Some(index), 2), self.resize(number, I16));
            self.store_foreign(address, 8 * start_of, number);
        }
        self.store_foreign(kept, 8 * board.width, piece);
    }

    fn root_of(&mut self, board: &Components, kept: ir::Value, field: ir::Value) -> ir::Value {
        let piece = self.load_kept(I16, kept, board.pieces, Some(field));
        self.load_kept(I16, kept, board.roots, Some(piece))
    }

    fn load_kept(
        &mut self,
        ty: ir::Type,
        kept: ir::Value,
        start: usize,
        index: Option<ir::Value>,
    ) -> ir::Value {
        let start = self.plus(kept, 8 * start as i64);
        self.load_foreign_at(ty, start, index)
    }

    fn differences(&mut self, a: &[ir::Value], b: &[ir::Value]) -> Words {
        a.iter().zip(b).map(|(&a, &b)| self.builder.ins().bxor(a, b)).collect()
    }
}
