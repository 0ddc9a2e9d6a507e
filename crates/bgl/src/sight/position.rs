//! Slots by addresses that last while tokens move.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Exposure, PlaceId, Rules, Slot};

use super::identities::TokenIds;

/// A slot, wherever its holder goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub place: PlaceId,
    /// The slot's index, or a token's lasting number.
    holder: u32,
}

impl Address {
    pub fn variable(place: PlaceId) -> Address {
        Address { place, holder: 0 }
    }
}

/// A state with its tokens' numbers.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub rules: &'a Rules,
    pub memory: &'a Memory,
    pub tokens: &'a TokenIds,
}

impl Position<'_> {
    fn class(&self, place: PlaceId) -> Option<Class> {
        self.rules.program.places[place].class
    }

    pub fn address(&self, Slot { place, index }: Slot) -> Address {
        let is_token = self.class(place) == Some(Class::Token);
        let holder =
            if is_token { self.tokens.of(self.rules, self.memory, index) } else { index as u32 };
        Address { place, holder }
    }

    pub fn value(&self, slot: Slot) -> Value {
        self.memory.load(self.rules, slot.place, slot.index)
    }

    pub fn exposure(&self, slot: Slot) -> Exposure {
        self.rules.exposure(self.memory, slot)
    }

    /// Who sees it if it is a secret.
    pub fn keeper(&self, slot: Slot) -> Audience {
        self.rules.audience_of_secret(self.memory, slot)
    }
}
