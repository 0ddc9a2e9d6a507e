//! A random choice finds its field as a bit, and the move then wants that bit. Going there by way of
//! the field's number would add a quarter to the time from one move to the next.

use std::collections::{BTreeMap, HashMap};

use cranelift_codegen::ir;
use cranelift_frontend::Variable;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Expr, Op, PlaceId};

use super::{Emitter, Val};

#[derive(Default)]
pub(super) struct Chosen {
    /// For the variables that fields are chosen into: the bit, within its word, of the one that each holds.
    variables: BTreeMap<PlaceId, Variable>,
    /// By an index that was read from one.
    pub bits: HashMap<ir::Value, ir::Value>,
}

impl Emitter<'_> {
    /// Call this where the function starts.
    pub fn note_chosen_fields(&mut self) {
        let optimised = self.setting.optimised;
        if !self.is_small_game() || !optimised.regions.all.is_empty() {
            return;
        }
        let arms = optimised.order.iter().flat_map(|&block| optimised.blocks[block].exit.arms());
        for id in arms.filter_map(|arm| arm.offer.variable()) {
            if self.known.program.places[id].ty.is(Kinds::FIELD | Kinds::MISSING) {
                let none = self.word(0);
                let bit = self.new_variable(none);
                self.chosen.variables.insert(id, bit);
            }
        }
        self.read_chosen_fields();
    }

    /// After a helper may have chosen.
    pub fn read_chosen_fields(&mut self) {
        for id in Vec::from_iter(self.chosen.variables.keys().copied()) {
            let field = self.variable(id);
            self.note_stored(id, field, None);
        }
    }

    pub fn note_stored(&mut self, id: PlaceId, field: Val, bit: Option<ir::Value>) {
        let Some(&variable) = self.chosen.variables.get(&id) else { return };
        let bit = bit.unwrap_or_else(|| {
            let field = self.boxed(field);
            let index = self.index_of(Class::Field, field);
            self.bit(index)
        });
        self.builder.def_var(variable, bit);
    }

    /// `index` is that of the field which an operand gave.
    pub fn note_read(&mut self, operand: &Expr, index: ir::Value) {
        if let Op::Variable(id) = operand.unchecked().op
            && let Some(&variable) = self.chosen.variables.get(&id)
        {
            self.chosen.bits.insert(index, self.builder.use_var(variable));
        }
    }
}
