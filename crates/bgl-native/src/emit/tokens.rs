//! Tokens. While none lies under another, making, moving or destroying one is a few stores;
//! stacks are left to a helper.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::layout::{Array, Members, header};
use ruleplay_bgl_ir::liveness::LiveRanges;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Program, Storage};
use ruleplay_core::Span;

use super::Emitter;
use super::memory::Plane;
use crate::helper::{Helper, helper};
use crate::set_helpers::{Helpers, helpers};
use crate::stacks::Stacks;
use crate::watch;
use crate::width::WIDTHS;

/// With more cells that can refer to tokens, the helper's loop does better than code for each.
const MOST_REFERENCES: usize = 24;

impl Emitter<'_> {
    pub fn spawn(&mut self, kind: usize, field: ir::Value, span: Span) {
        let (tokens, limit) = (&self.rules.layout.tokens, self.rules.world.token_kinds[kind].limit);
        let which = self.word(kind as u64);
        let count = self.load_count(tokens.counts, Some(which));
        let is_full = self.test(count, IntCC::UnsignedGreaterThanOrEqual, limit as i64);
        let culprit = self.word(Value::number(kind as i32).0);
        self.fault_if(is_full, Cause::TokenLimit, span, Some(culprit));
        self.announce(helper!(watch::spawns; _, _, _), &[kind], &[field]);
        self.count_field(field);

        let (owner, is_occupied) =
            (self.variable(Program::ME), self.load_count(tokens.kinds, Some(field)));
        let owner = self.boxed(owner);
        let stack = |me: &mut Self| me.among_stacks(|it| it.spawn, &[which, owner, field]);
        self.either(is_occupied, stack, |me| {
            let (zero, code) = (me.word(0), me.word(kind as u64 + 1));
            me.token_attributes().into_iter().for_each(|array| me.store(array, Some(field), zero));
            me.add_to(tokens.counts, Some(which), 1);
            me.set_top(field, code, owner, true);
        });
    }

    pub fn destroy(&mut self, slot: ir::Value) {
        self.announce(helper!(watch::destroys; _, _), &[], &[slot]);
        let (tokens, needs_helper) = (&self.rules.layout.tokens, self.needs_helper());
        let slowly = |me: &mut Self| me.among_stacks(|it| it.destroy, &[slot]);
        let Some(needs_helper) = needs_helper else { return slowly(self) };
        self.either(needs_helper, slowly, |me| {
            let (code, owner) = me.top(slot);
            let (kind, destroyed) = (me.plus(code, -1), me.word(Value::DESTROYED.0));
            me.add_to(tokens.counts, Some(kind), -1);
            me.set_top(slot, code, owner, false);
            me.redirect(slot, destroyed);
        });
    }

    pub fn move_token(&mut self, slot: ir::Value, field: ir::Value) {
        self.announce(helper!(watch::moves_token; _, _, _), &[], &[slot, field]);
        self.count_field(field);
        let (tokens, needs_helper) = (&self.rules.layout.tokens, self.needs_helper());
        let slowly = |me: &mut Self| me.among_stacks(|it| it.move_token, &[slot, field]);
        let Some(needs_helper) = needs_helper else { return slowly(self) };
        let is_occupied = self.load_count(tokens.kinds, Some(field));
        let needs_helper = self.builder.ins().bor(needs_helper, is_occupied);
        self.either(needs_helper, slowly, |me| {
            for array in me.token_attributes() {
                me.copy_cell(array, slot, field);
            }
            let (code, owner) = me.top(slot);
            me.set_top(slot, code, owner, false);
            me.set_top(field, code, owner, true);
            let moved = me.element(Class::Token, field);
            me.redirect(slot, moved);
        });
    }

    pub fn set_owner(&mut self, slot: ir::Value, owner: ir::Value) {
        let tokens = &self.rules.layout.tokens;
        let is_buried = self.test(
            slot,
            IntCC::UnsignedGreaterThanOrEqual,
            self.rules.world.fields.len() as i64,
        );
        self.either(is_buried, Emitter::save_everything, |me| {
            let old = me.load_count(tokens.owners, Some(slot));
            me.mark_owner(slot, old, false);
            me.mark_owner(slot, owner, true);
        });
        self.store(tokens.owners, Some(slot), owner);
    }

    /// A word that is not zero if tokens are stacked, or `None` if the helper is always needed
    /// here, to see to the references.
    fn needs_helper(&mut self) -> Option<ir::Value> {
        let is_simple = self.references().iter().map(|it| it.1).sum::<usize>() <= MOST_REFERENCES;
        is_simple.then(|| self.load_count(header::BURIED, None))
    }

    fn among_stacks(&mut self, helper: fn(Helpers) -> Helper, operands: &[ir::Value]) {
        self.save_everything();
        let stacks =
            Stacks::new(self.rules, self.token_attributes(), self.references(), self.token_lists());
        let stacks = self.pin(stacks);
        let arguments = [&[self.word(stacks as u64), self.memory], operands].concat();
        self.call_function(helper(helpers(WIDTHS[0], self.instructions)), &arguments);
    }

    /// The bounds and the items of the loops whose tokens must follow one which moves here.
    fn token_lists(&self) -> Vec<(Array, Array)> {
        let loops = self.rules.program.loops_round(self.current);
        let loops = loops
            .filter(|&id| self.region().is_none_or(|it| it.writes.contains(&Storage::Loop(id))));
        let list = |id: usize| match self.rules.layout.loops[id] {
            Members::List { bounds, items, of_tokens: true, .. } => Some((bounds, items)),
            _ => None,
        };
        loops.filter_map(list).collect()
    }

    /// What a token must take along here, besides its kind and its owner.
    pub fn token_attributes(&self) -> Vec<Array> {
        let places = self.rules.program.places.of(Some(Class::Token));
        let places =
            places.filter(|&(id, place)| place.is_mutable() && self.matters(Storage::Place(id)));
        places.map(|(id, _)| self.rules.layout.places[id].array).collect()
    }

    /// The places that must follow a token which moves here, with their lengths. In an `AFTER`, that
    /// is the same throughout.
    pub fn references(&mut self) -> Vec<(Array, usize)> {
        let (program, is_supposed) = (&self.rules.program, self.region().is_some());
        let block = &program.blocks[self.current];
        let mut places = self.rules.layout.tokens.references.clone();
        places.retain(|&id| {
            let is_set_here = || block.instructions.iter().any(|it| it.variable() == Some(id));
            let liveness = self.tables.liveness.get_or_insert_with(|| LiveRanges::new(program));
            let is_own = program.places[id].class.is_none() && !program.places[id].is_kept();
            (is_supposed || !is_own || is_set_here() || liveness.is_live(id, self.current))
                && self.matters(Storage::Place(id))
        });
        let slots = |id: usize| {
            (self.rules.layout.places[id].array, program.places[id].slots(&self.rules.world))
        };
        places.into_iter().map(slots).collect()
    }

    /// The code for the kind of a field's token, and its owner.
    fn top(&mut self, field: ir::Value) -> (ir::Value, ir::Value) {
        let tokens = &self.rules.layout.tokens;
        let code = if self.rules.world.token_kinds.len() == 1 {
            self.word(1)
        } else {
            self.load_count(tokens.kinds, Some(field))
        };
        (code, self.load_count(tokens.owners, Some(field)))
    }

    /// Puts a token on an empty field, or takes a field's only one away.
    fn set_top(&mut self, field: ir::Value, code: ir::Value, owner: ir::Value, is_there: bool) {
        let tokens = &self.rules.layout.tokens;
        self.mark(tokens.occupied.into(), field, is_there);
        self.mark_owner(field, owner, is_there);
        if tokens.by_kind != tokens.occupied {
            let nth = Some(self.plus(code, -1));
            self.mark(Plane { planes: tokens.by_kind, nth }, field, is_there);
        }
        let (code, owner) =
            if is_there { (code, owner) } else { (self.word(0), self.word(Value::NULL.0)) };
        self.store(tokens.kinds, Some(field), code);
        self.store(tokens.owners, Some(field), owner);
        let height = self.word(is_there.into());
        tokens.heights.into_iter().for_each(|heights| self.store(heights, Some(field), height));
    }

    fn mark_owner(&mut self, field: ir::Value, owner: ir::Value, is_in: bool) {
        let nth = Some(self.plus(owner, -(Value::NULL.0 as i64)));
        self.mark(Plane { planes: self.rules.layout.tokens.by_owner, nth }, field, is_in);
    }

    /// Makes every reference to the token that was in a slot into `new`.
    fn redirect(&mut self, slot: ir::Value, new: ir::Value) {
        let old = self.element(Class::Token, slot);
        let redirect = |me: &mut Self, array, index| {
            let held = me.load_count(array, index);
            let is_old = me.builder.ins().icmp(IntCC::Equal, held, old);
            let held = me.builder.ins().select(is_old, new, held);
            me.store(array, index, held);
        };
        for (array, length) in self.references() {
            for index in 0..length {
                let index = (index > 0).then(|| self.word(index as u64));
                redirect(self, array, index);
            }
        }
        for (bounds, items) in self.token_lists() {
            let one = self.word(1);
            let (next, end) = (self.load_count(bounds, None), self.load_count(bounds, Some(one)));
            self.count_up(next, end, |me, at| redirect(me, items, Some(at)));
        }
    }
}
