//! `AFTER`: makes a move and unmakes it. Only the bytes that its fast forms can change are saved,
//! and they leave alone what it never reads. All the rest is saved only if a routine is called.

use std::collections::HashMap;
use std::ops::Range;

use cranelift_codegen::ir::types::{I8X16, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
use ruleplay_bgl_ir::Storage;
use ruleplay_bgl_ir::layout::{Array, Planes, Slots, header};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_optimise::Region;

use super::Emitter;
use crate::helper::helper;
use crate::runtime;

const VECTOR: usize = 16;
/// With more to save, one copy of everything is as quick.
const MOST_SAVED: usize = 64 * VECTOR;

#[derive(Default)]
pub(super) struct Open {
    /// The innermost region that the code being written is in.
    region: Option<usize>,
    begun: HashMap<usize, Saved>,
    /// By level: whether everything was saved, and then the bytes.
    rooms: Vec<ir::StackSlot>,
}

#[derive(Clone)]
struct Saved {
    /// Where each vector comes from, and how many bytes of it count.
    pieces: Vec<(usize, ir::Type)>,
    /// Where a fault goes, to leave the position that was really there.
    unwinding: ir::Block,
}

impl<'a> Emitter<'a> {
    /// Room on the stack is of no use to another function.
    fn saves_little(&self) -> bool {
        self.setting.tuning.has_fast_forms && !self.setting.is_split
    }

    pub fn enter_region(&mut self) {
        let region = self.setting.optimised.regions.by_block.get(&self.current);
        self.look_ahead.region = region.copied().filter(|_| self.saves_little());
    }

    pub fn region(&self) -> Option<&'a Region> {
        Some(&self.setting.optimised.regions.all[self.look_ahead.region?])
    }

    pub fn unwinding(&self) -> Option<ir::Block> {
        Some(self.look_ahead.begun[&self.look_ahead.region?].unwinding)
    }

    /// Whether a fast form that changes it by the way must do so.
    pub fn matters(&self, storage: Storage) -> bool {
        self.region().is_none_or(|region| region.reads.contains(&storage))
    }

    pub fn suppose(&mut self, level: usize) {
        if !self.saves_little() {
            self.call_helper(helper!(runtime::suppose; _, _), &[level], &[]);
            return;
        }
        let (id, outer) =
            (self.setting.optimised.regions.begun_in[&self.current], self.unwinding());
        self.look_ahead.region = Some(id);
        let (pieces, [unwinding, on]) = (self.pieces(), [self.cold_block(), self.new_block()]);
        let (room, no) = (self.room(level), self.word(0));
        self.builder.ins().store(unaliased(), no, room, 0);
        for (&(offset, ty), at) in pieces.iter().flatten().zip(1..) {
            let bytes = self.builder.ins().load(ty, unaliased(), self.memory, offset as i32);
            self.builder.ins().store(unaliased(), bytes, room, at * VECTOR as i32);
        }
        if pieces.is_none() {
            self.save_everything();
        }
        self.look_ahead.begun.insert(id, Saved { pieces: pieces.unwrap_or_default(), unwinding });
        self.jump(on);
        self.builder.switch_to_block(unwinding);
        self.restore(level);
        // The caller then finds a copy to go back to, as after the interpreter.
        if outer.is_none() {
            self.call_helper(helper!(runtime::suppose; _, _), &[0], &[]);
        }
        self.jump(outer.unwrap_or(self.leave));
        self.builder.switch_to_block(on);
    }

    pub fn take_back(&mut self, level: usize) {
        let Some(region) = self.region() else {
            self.call_helper(helper!(runtime::take_back; _, _), &[level], &[]);
            return;
        };
        self.restore(level);
        self.look_ahead.region = region.outer;
    }

    /// Call this before anything is changed that a fast form would not change.
    pub fn save_everything(&mut self) {
        let Some(&Region { level, .. }) = self.region() else { return };
        let (room, done) = (self.room(level), self.new_block());
        let is_saved = self.builder.ins().load(I64, unaliased(), room, 0);
        let is_new = self.is_zero(is_saved);
        self.unless_go(is_new, done);
        self.call_helper(helper!(runtime::suppose; _, _), &[level], &[]);
        let yes = self.word(1);
        self.builder.ins().store(unaliased(), yes, room, 0);
        self.fall_into(done);
    }

    fn restore(&mut self, level: usize) {
        let room = self.room(level);
        let is_all_saved = self.builder.ins().load(I64, unaliased(), room, 0);
        let restore_all = |me: &mut Self| {
            me.call_helper(helper!(runtime::take_back; _, _), &[level], &[]);
            me.store_constant(header::SUPPOSING, 0);
        };
        self.either(is_all_saved, restore_all, |_| {});
        let Saved { pieces, .. } =
            self.look_ahead.begun[&self.look_ahead.region.expect("one is open")].clone();
        for ((offset, ty), at) in pieces.into_iter().zip(1..) {
            let bytes = self.builder.ins().load(ty, unaliased(), room, at * VECTOR as i32);
            self.builder.ins().store(unaliased(), bytes, self.memory, offset as i32);
        }
    }

    fn room(&mut self, level: usize) -> ir::Value {
        while self.look_ahead.rooms.len() <= level {
            let slot =
                StackSlotData::new(StackSlotKind::ExplicitSlot, (VECTOR + MOST_SAVED) as u32, 4);
            self.look_ahead.rooms.push(self.builder.create_sized_stack_slot(slot));
        }
        self.builder.ins().stack_addr(I64, self.look_ahead.rooms[level], 0)
    }

    /// Loads that cover all that the open region's fast forms can change, unless that is too much.
    fn pieces(&mut self) -> Option<Vec<(usize, ir::Type)>> {
        let (mut runs, mut pieces): (_, Vec<(usize, ir::Type)>) =
            (self.changing_bytes(), Vec::new());
        runs.sort_by_key(|run| run.start);
        for run in runs {
            let covered = pieces.last().map_or(0, |(offset, ty)| offset + ty.bytes() as usize);
            // A load that is as wide as the last store gets its value soonest.
            let ty = ir::Type::int_with_byte_size(run.len().min(VECTOR) as u16)
                .filter(|_| run.len() < VECTOR);
            pieces.extend(
                (run.start.max(covered)..run.end)
                    .step_by(VECTOR)
                    .map(|at| (at, ty.unwrap_or(I8X16))),
            );
            (pieces.len() * VECTOR <= MOST_SAVED).then_some(())?;
        }
        Some(pieces)
    }

    fn changing_bytes(&mut self) -> Vec<Range<usize>> {
        let (world, layout, places) =
            (&self.rules.world, &self.rules.layout, &self.rules.program.places);
        let cells =
            |array: Array, count: usize| array.offset..array.offset + count * array.cell.bytes();
        let sets = |planes: Planes, count: usize| planes.offset..planes.nth(count).offset;
        let (tokens, cards, fields, mut runs) =
            (&layout.tokens, &layout.cards, world.fields.len(), Vec::new());
        for &storage in &self.region().expect("one is open").writes {
            match storage {
                Storage::Place(place)
                    if places[place].class.is_some() || self.register(place).is_none() =>
                {
                    let Slots { array, by_value, .. } = layout.places[place];
                    runs.push(cells(array, places[place].slots(world)));
                    runs.extend(by_value.map(|it| sets(it.planes, it.count)));
                }
                Storage::Tokens => {
                    runs.push(
                        tokens.occupied.offset..cells(tokens.counts, world.token_kinds.len()).end,
                    );
                    let by_field = [tokens.kinds, tokens.owners].into_iter().chain(tokens.heights);
                    runs.extend(
                        by_field.chain(self.token_attributes()).map(|array| cells(array, fields)),
                    );
                    runs.extend(
                        self.references().into_iter().map(|(array, count)| cells(array, count)),
                    );
                }
                Storage::Cards => {
                    runs.push(
                        cards.by_deck.offset..cells(cards.decks, world.size(Class::Card)).end,
                    );
                    runs.extend(
                        cards
                            .by_stretch
                            .map(|it| cells(it.counts, it.per_deck * world.decks.len())),
                    );
                }
                // What a loop within it has yet to visit is of no use afterwards.
                Storage::Place(_) | Storage::Loop(_) | Storage::Players | Storage::Faces => {}
            }
        }
        runs
    }
}

/// For an access that may touch any array, so that no other is moved past it.
fn unaliased() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}
