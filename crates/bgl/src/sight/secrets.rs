//! Who knows what a `SECRET` holds, beyond those who see it.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::{PlaceId, Slot};

use super::position::{Address, Position};

/// Who chose what each now holds, or had it revealed.
#[derive(Clone, Default)]
pub(super) struct Secrets(BTreeMap<Address, Audience>);

impl Secrets {
    /// Who sees a secret, or knows what it holds.
    pub fn audience(&self, position: Position, slot: Slot) -> Audience {
        let told = self.0.get(&position.address(slot)).copied();
        position.keeper(slot).and(told.unwrap_or(Audience::NOBODY))
    }

    pub fn set(&mut self, address: Address, told: Audience) {
        match told {
            Audience::NOBODY => self.0.remove(&address),
            _ => self.0.insert(address, told),
        };
    }

    pub fn reveal(&mut self, address: Address, audience: Audience) {
        let told = self.0.entry(address).or_insert(Audience::NOBODY);
        *told = told.and(audience);
    }

    /// For secrets that may change unseen. To know one until it does would be to learn when.
    pub fn forget(&mut self, may_change: impl Fn(PlaceId) -> bool) {
        self.0.retain(|address, _| !may_change(address.place));
    }
}
