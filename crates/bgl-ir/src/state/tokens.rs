//! Makes, moves and destroys tokens. See [`crate::layout::Tokens`] for how they are held.

use super::Memory;
use crate::layout::{Array, Members, header};
use crate::program::BlockId;
use crate::value::{Class, Value};
use crate::{Module, bits};

impl Memory {
    pub fn clear_fields(&mut self, module: &Module) {
        for slot in 0..module.world.size(Class::Token) {
            self.set(module.layout.tokens.owners, slot, Value::NULL);
        }
    }

    #[inline]
    pub fn field_of(&self, module: &Module, slot: usize) -> usize {
        let buried = slot.checked_sub(module.world.fields.len());
        buried.map_or(slot, |buried| self.count(module.layout.tokens.buried_in, buried))
    }

    #[inline]
    pub fn kind_of_token(&self, module: &Module, slot: usize) -> usize {
        self.count(module.layout.tokens.kinds, slot) - 1
    }

    /// The slots of a field's tokens, by arrival.
    pub fn tokens_on(&self, module: &Module, field: usize) -> impl Iterator<Item = usize> + use<> {
        let tokens = &module.layout.tokens;
        let is_occupied = bits::contains(self.plane(tokens.occupied), field);
        let buried = if is_occupied {
            self.buried_before(module, field)..self.buried_before(module, field + 1)
        } else {
            0..0
        };
        let first_buried = module.world.fields.len();
        buried.map(move |index| first_buried + index).chain(is_occupied.then_some(field))
    }

    /// Visits the slots of all tokens, by field and then by arrival.
    pub fn each_token(&self, module: &Module, mut visit: impl FnMut(usize)) {
        let (tokens, buried, mut next) = (&module.layout.tokens, self.count(header::BURIED, 0), 0);
        for field in bits::members(self.plane(tokens.occupied)) {
            while next < buried && self.count(tokens.buried_in, next) == field {
                visit(module.world.fields.len() + next);
                next += 1;
            }
            visit(field);
        }
    }

    /// How many tokens are buried in the fields before this one.
    fn buried_before(&self, module: &Module, field: usize) -> usize {
        let fields =
            &self.cells::<u16>(module.layout.tokens.buried_in)[..self.count(header::BURIED, 0)];
        fields.partition_point(|&other| usize::from(other) < field)
    }

    /// The new token has the field's slot. `block` tells which loops hold tokens.
    pub fn spawn(
        &mut self,
        module: &Module,
        block: BlockId,
        kind: usize,
        owner: Value,
        field: usize,
    ) {
        let (tokens, hand) = (&module.layout.tokens, hand(module));
        tokens.by_slot.iter().for_each(|&array| self.set_count(array, hand, 0));
        self.set_count(tokens.kinds, hand, kind + 1);
        self.set(tokens.owners, hand, owner);
        self.add(tokens.counts, kind, 1);
        self.put_down(module, block, field);
    }

    pub fn move_token(&mut self, module: &Module, block: BlockId, slot: usize, field: usize) {
        self.pick_up(module, block, slot, module.world.element(Class::Token, hand(module)));
        self.put_down(module, block, field);
    }

    pub fn destroy(&mut self, module: &Module, block: BlockId, slot: usize) {
        self.add(module.layout.tokens.counts, self.kind_of_token(module, slot), -1);
        self.pick_up(module, block, slot, Value::DESTROYED);
    }

    pub fn change_kind(&mut self, module: &Module, slot: usize, kind: usize) {
        let tokens = &module.layout.tokens;
        self.add(tokens.counts, self.kind_of_token(module, slot), -1);
        self.add(tokens.counts, kind, 1);
        self.mark(module, slot, bits::remove);
        self.set_count(tokens.kinds, slot, kind + 1);
        self.mark(module, slot, bits::insert);
    }

    pub fn set_owner(&mut self, module: &Module, slot: usize, owner: Value) {
        self.mark(module, slot, bits::remove);
        self.set(module.layout.tokens.owners, slot, owner);
        self.mark(module, slot, bits::insert);
    }

    /// Enters a top token in its bit sets, or takes it out.
    fn mark(&mut self, module: &Module, slot: usize, change: fn(&mut [u64], usize)) {
        if slot < module.world.fields.len() {
            let tokens = &module.layout.tokens;
            let owner = tokens.by_owner.nth(self.get(tokens.owners, slot).since(Value::NULL));
            let kind = tokens.by_kind.nth(self.kind_of_token(module, slot));
            [tokens.occupied, owner, kind]
                .into_iter()
                .for_each(|plane| change(self.plane_mut(plane), slot));
        }
    }

    /// Takes a token into the hand. References to it become `held`.
    fn pick_up(&mut self, module: &Module, block: BlockId, slot: usize, held: Value) {
        let (tokens, fields) = (&module.layout.tokens, module.world.fields.len());
        let (field, end) = (self.field_of(module, slot), fields + self.count(header::BURIED, 0));
        tokens.heights.into_iter().for_each(|heights| self.add(heights, field, -1));
        self.mark(module, slot, bits::remove);
        self.shift_slots(module, slot..slot + 1, hand(module));
        // The buried slot that falls free: the token's own, or that of the one it uncovers.
        let uncovered =
            || self.buried_before(module, field + 1).checked_sub(1).map(|at| fields + at);
        let freed = if slot >= fields { Some(slot) } else { uncovered() };
        let freed = freed.filter(|&freed| self.field_of(module, freed) == field);
        if let Some(freed) = freed {
            self.shift_slots(module, freed..freed + 1, slot);
            self.mark(module, slot, bits::insert);
            self.shift_slots(module, freed + 1..end, freed);
            self.shift(tokens.buried_in, freed + 1 - fields..end - fields, freed - fields);
            self.add(header::BURIED, 0, -1);
        } else {
            self.set_count(tokens.kinds, slot, 0);
            self.set(tokens.owners, slot, Value::NULL);
        }
        let token = |slot| module.world.element(Class::Token, slot);
        self.redirect(module, block, |old| match freed {
            _ if old == slot => held,
            Some(freed) if old == freed => token(slot),
            Some(freed) if old > freed => token(old - 1),
            _ => token(old),
        });
    }

    /// Puts the token in the hand on top of a field.
    fn put_down(&mut self, module: &Module, block: BlockId, field: usize) {
        let (tokens, fields, hand) =
            (&module.layout.tokens, module.world.fields.len(), hand(module));
        let is_occupied = self.count(tokens.kinds, field) != 0;
        let grave = is_occupied.then(|| fields + self.buried_before(module, field + 1));
        if let Some(grave) = grave {
            let end = fields + self.count(header::BURIED, 0);
            self.mark(module, field, bits::remove);
            self.shift_slots(module, grave..end, grave + 1);
            self.shift(tokens.buried_in, grave - fields..end - fields, grave + 1 - fields);
            self.shift_slots(module, field..field + 1, grave);
            self.set_count(tokens.buried_in, grave - fields, field);
            self.add(header::BURIED, 0, 1);
        }
        self.shift_slots(module, hand..hand + 1, field);
        self.mark(module, field, bits::insert);
        tokens.heights.into_iter().for_each(|heights| self.add(heights, field, 1));
        self.redirect(module, block, |old| {
            let new = match grave {
                _ if old == hand => field,
                Some(grave) if old == field => grave,
                Some(grave) if old >= grave => old + 1,
                _ => old,
            };
            module.world.element(Class::Token, new)
        });
    }

    fn shift_slots(&mut self, module: &Module, from: std::ops::Range<usize>, to: usize) {
        module.layout.tokens.by_slot.iter().for_each(|&array| self.shift(array, from.clone(), to));
    }

    /// Makes every reference to a token follow it to its new slot.
    fn redirect(&mut self, module: &Module, block: BlockId, new: impl Fn(usize) -> Value) {
        let redirect = |memory: &mut Memory, array: Array, cells: std::ops::Range<usize>| {
            for index in cells {
                if let Some(slot) = module.world.index(Class::Token, memory.get(array, index)) {
                    array.set(&mut memory.words, index, new(slot).0);
                }
            }
        };
        for &place in &module.layout.tokens.references {
            let slots = module.program.places[place].slots(&module.world);
            redirect(self, module.layout.places[place].array, 0..slots);
        }
        for active in module.program.loops_round(block) {
            if let Members::List { bounds, items, of_tokens: true, .. } =
                module.layout.loops[active]
            {
                let left = self.count(bounds, 0)..self.count(bounds, 1);
                redirect(self, items, left);
            }
        }
    }
}

fn hand(module: &Module) -> usize {
    module.world.size(Class::Token) - 1
}
