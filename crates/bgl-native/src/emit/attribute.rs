//! Reads attributes, without branches: what never changes comes from a table by id.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::layout::{Slots, header};
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::{Access, AttributeId, Builtin, Expr, Program};

use super::table::Subject;
use super::{Emitter, Val};
use crate::fallback;
use crate::helper::helper;

impl Emitter<'_> {
    pub fn attribute(&mut self, of: Val, ty: Type, attribute: AttributeId) -> Val {
        if self.is_tabled(ty, attribute) {
            let (id, first) = (self.boxed(of), self.rules.world.id_span(ty.kinds).start);
            let values = |me: &Self| me.values_by_id(ty, attribute);
            return self.look_up_value(Subject::Attribute(ty.kinds, attribute), values, id, first);
        }
        let mut result = None;
        for (class, access) in self.known.accesses(ty, attribute) {
            let (index, is_of_class) =
                self.position(of, ty, self.rules.world.first(class), self.rules.world.size(class));
            let index = self.or_else(is_of_class, index, 0);
            let value = self.read(access, index);
            let Some(is_of_class) = is_of_class else { return value };
            let (value, otherwise) =
                (self.boxed(value), result.unwrap_or_else(|| self.word(Value::MISSING.0)));
            result = Some(self.builder.ins().select(is_of_class, value, otherwise));
        }
        Val::Boxed(result.unwrap_or_else(|| self.word(Value::MISSING.0)))
    }

    fn is_tabled(&self, of: Type, attribute: AttributeId) -> bool {
        let has_ids = !self.rules.world.id_span(of.kinds).is_empty();
        has_ids && !of.may_be(Kinds::NUMBER | Kinds::TOKEN) && self.known.is_fixed(of, attribute)
    }

    /// For each id that lies among those of a type: `None` where no value of the type has it.
    fn values_by_id(&self, of: Type, attribute: AttributeId) -> Vec<Option<Value>> {
        let (world, ids) = (&self.rules.world, self.rules.world.id_span(of.kinds));
        let mut values = vec![None; ids.clone().count()];
        let at = |id: u64| (id - ids.start) as usize;
        for kind in of.kinds.each() {
            world.ids(kind).for_each(|id| values[at(id)] = Some(Value::MISSING));
        }
        for (class, access) in self.known.accesses(of, attribute) {
            let (table, first) =
                (self.known.table(access).expect("it is fixed"), at(world.first(class).0));
            values[first..][..table.len()].fill(None);
            world.indices(class).for_each(|index| values[first + index] = Some(table[index]));
        }
        values
    }

    /// `index` is that of some element of the class, though perhaps an unused one.
    pub fn read(&mut self, access: Access, index: ir::Value) -> Val {
        let layout = &self.rules.layout;
        if let Some(table) = self.known.table(access) {
            let values = |_: &Self| table.iter().copied().map(Some).collect();
            return self.look_up_value(Subject::Access(access), values, index, 0);
        }
        let builtin = match access {
            Access::Builtin(builtin) => builtin,
            Access::Place(column) => {
                let Slots { array, is_in_state, .. } = layout.places[column];
                // Nothing assigns it and yet it is no table: it is of tokens that are never made.
                return if is_in_state {
                    self.load(array, Some(index))
                } else {
                    self.constant(Value::MISSING)
                };
            }
        };
        match builtin {
            _ if !self.setting.tuning.has_fast_forms => self.read_slowly(builtin, index),
            Builtin::NextPlayer | Builtin::PreviousPlayer => {
                self.nearest_player(index, builtin == Builtin::NextPlayer)
            }
            Builtin::Token => {
                let (kind, token) = (
                    self.load_count(layout.tokens.kinds, Some(index)),
                    self.element(Class::Token, index),
                );
                Val::Boxed(self.or_else(Some(kind), token, Value::NULL.0))
            }
            Builtin::FieldOwner | Builtin::TokenOwner => {
                self.load(layout.tokens.owners, Some(index))
            }
            Builtin::TokenCount => {
                self.load(layout.tokens.heights.expect("the rules read it"), Some(index))
            }
            Builtin::Distance => self.distance(index),
            Builtin::TokenField => {
                let field = self.field_of(index);
                Val::Boxed(self.element(Class::Field, field))
            }
            Builtin::CardDeck => self.load(layout.cards.decks, Some(index)),
            Builtin::Top => {
                let top = self.load_count(layout.cards.below, Some(index));
                let (is_card, card) = (
                    self.builder.ins().icmp(IntCC::NotEqual, top, index),
                    self.element(Class::Deck, top),
                );
                Val::Boxed(self.or_else(Some(is_card), card, Value::NULL.0))
            }
            Builtin::CardCount => self.load(layout.cards.counts, Some(index)),
            _ => self.read_slowly(builtin, index),
        }
    }

    fn read_slowly(&mut self, builtin: Builtin, index: ir::Value) -> Val {
        let builtin = self.pin(builtin);
        Val::Boxed(self.call_helper(helper!(fallback::read; _, _, _), &[builtin], &[index]))
    }

    pub fn field_of(&mut self, slot: ir::Value) -> ir::Value {
        let fields = self.rules.world.fields.len() as i64;
        let (is_buried, buried) =
            (self.test(slot, IntCC::UnsignedGreaterThanOrEqual, fields), self.plus(slot, -fields));
        // A branch spares the wait for the load, but is slow to compile.
        if self.is_small_game() {
            let field = self.new_variable(slot);
            let dig = |me: &mut Self| {
                me.update(field, |me, _| {
                    me.load_count(me.rules.layout.tokens.buried_in, Some(buried))
                })
            };
            self.either(is_buried, dig, |_| {});
            return self.builder.use_var(field);
        }
        let buried = self.or_else(Some(is_buried), buried, 0);
        let holder = self.load_count(self.rules.layout.tokens.buried_in, Some(buried));
        self.builder.ins().select(is_buried, holder, slot)
    }

    fn nearest_player(&mut self, seat: ir::Value, forwards: bool) -> Val {
        let in_game = self.load_count(header::IN_GAME, None);
        let from_here = self.word(if forwards { !1 } else { !0 });
        let from_here = self.builder.ins().ishl(from_here, seat);
        let beyond = if forwards {
            self.builder.ins().band(in_game, from_here)
        } else {
            self.builder.ins().band_not(in_game, from_here)
        };
        let seats = self.builder.ins().select(beyond, beyond, in_game);
        let seat = if forwards { self.builder.ins().ctz(seats) } else { self.highest_bit(seats) };
        Val::Boxed(self.element(Class::Player, seat))
    }

    fn highest_bit(&mut self, word: ir::Value) -> ir::Value {
        let zeros = self.builder.ins().clz(word);
        self.builder.ins().bxor_imm_u(zeros, 63)
    }

    fn distance(&mut self, to: ir::Value) -> Val {
        let (world, from) = (&self.rules.world, self.variable(Program::SELECTED_FIELD));
        let ty = (Kinds::FIELD | Kinds::MISSING).into();
        let (from, is_chosen) =
            self.position(from, ty, world.first(Class::Field), world.fields.len());
        let from = self.or_else(is_chosen, from, 0);
        let row = self.builder.ins().imul_imm_u(from, world.fields.len() as i64);
        // The rules outlive the code.
        let (index, table) =
            (self.builder.ins().iadd(row, to), self.word(world.distances.as_ptr() as u64));
        let distance = self.load_foreign_at(ir::types::I16, table, Some(index));
        let distance = self.resize(distance, ir::types::I16);
        let distance = Val::Number(self.builder.ins().sextend(ir::types::I32, distance));
        let distance = self.boxed(distance);
        Val::Boxed(self.or_else(is_chosen, distance, Value::MISSING.0))
    }

    pub fn step(&mut self, of: &Expr, direction: &Expr) -> Val {
        let (from, way) = (self.value(of), self.value(direction));
        self.step_from(from, of.ty, way, direction.ty)
    }

    pub fn step_from(&mut self, from: Val, ty: Type, way: Val, way_type: Type) -> Val {
        let (way, is_direction) =
            self.position(way, way_type, Value::FIRST_DIRECTION, DIRECTIONS.len());
        let ways = 0..DIRECTIONS.len();
        if !ways.clone().all(|attribute| self.is_tabled(ty, attribute)) {
            let missing = self.word(Value::MISSING.0);
            return Val::Boxed(ways.fold(missing, |otherwise, attribute| {
                let (value, is_way) = (
                    self.attribute(from, ty, attribute),
                    self.test(way, IntCC::Equal, attribute as i64),
                );
                let value = self.boxed(value);
                self.builder.ins().select(is_way, value, otherwise)
            }));
        }
        // One table for each direction, and one of missing for what is none.
        let ids = self.rules.world.id_span(ty.kinds);
        let may_be_none = is_direction.is_some();
        let values = |me: &Self| {
            let none = ids.clone().filter(|_| may_be_none).map(|_| Some(Value::MISSING));
            ways.flat_map(|attribute| me.values_by_id(ty, attribute)).chain(none).collect()
        };
        let way = self.or_else(is_direction, way, DIRECTIONS.len() as u64);
        let (table, id) =
            (self.builder.ins().imul_imm_u(way, (ids.end - ids.start) as i64), self.boxed(from));
        let index = self.builder.ins().iadd(table, id);
        self.look_up_value(Subject::Step(ty.kinds, may_be_none), values, index, ids.start)
    }

    pub fn board_field(&mut self, board: usize, column: &Expr, row: &Expr) -> Val {
        let world = &self.rules.world;
        let (board, sides) = (&world.boards[board], [column, row]);
        let (values, (width, height)) = (sides.map(|side| self.value(side)), board.extent());
        let [(column, in_columns), (row, in_rows)] = [(0, width), (1, height)].map(|(at, size)| {
            self.position(values[at], sides[at].ty.only(Kinds::NUMBER), Value::number(1), size)
        });
        let is_within = self.all(in_columns.into_iter().chain(in_rows));
        let offset = self.builder.ins().imul_imm_u(row, width as i64);
        let offset = self.builder.ins().iadd(offset, column);
        let are_present: Vec<_> = (0..2)
            .filter_map(|at| self.is_not_of(values[at], sides[at].ty, Kinds::MISSING))
            .collect();
        let are_present = self.all(are_present);
        let field = if board.fields().all(|field| world.real_fields.contains(field)) {
            self.plus(offset, world.element(Class::Field, board.first).0 as i64)
        } else {
            let real = |field| {
                Some(world.field_or_null(world.real_fields.contains(field).then_some(field)))
            };
            let is_safe = self.all(is_within.into_iter().chain(are_present));
            let offset = self.or_else(is_safe, offset, 0);
            let values = |_: &Self| board.fields().map(real).collect();
            let field = self.look_up_value(Subject::Board(board.first), values, offset, 0);
            self.boxed(field)
        };
        let field = self.or_else(is_within, field, Value::NULL.0);
        let field = self.resize(field, I64);
        Val::Boxed(self.or_else(are_present, field, Value::MISSING.0))
    }
}
