//! Who sees each part of the state, as far as the declarations tell.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Program, Rules, Storage};

pub(in crate::sight) fn may_hold_card(rules: &Rules, storage: Storage) -> bool {
    let place = match storage {
        Storage::Place(place) => place,
        Storage::Loop(of) => rules.program.loops[of].member,
        Storage::Players | Storage::Tokens | Storage::Cards | Storage::Faces => return false,
    };
    rules.program.places[place].ty.may_be(Kinds::CARD)
}

/// Whether it is a `SECRET`, for some element at least.
pub(super) fn is_secret(rules: &Rules, storage: Storage) -> bool {
    matches!(storage, Storage::Place(place) if rules.program.places[place].is_secret())
}

/// Whether everyone sees all of it at each decision.
pub(super) fn is_public(rules: &Rules, storage: Storage) -> bool {
    match storage {
        Storage::Place(Program::ME) | Storage::Players | Storage::Tokens | Storage::Cards => true,
        Storage::Loop(_) | Storage::Faces => false,
        Storage::Place(id) => {
            let place = &rules.program.places[id];
            match place.class {
                None => place.is_open(),
                Some(Class::Card) => false,
                Some(_) => place.given_to >= place.holders(&rules.world) && !place.is_secret(),
            }
        }
    }
}
