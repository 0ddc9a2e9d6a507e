//! The lasting numbers by which a picture follows a piece. A state has none.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_core::Viewer;

/// Tokens are numbered as they are spawned.
#[derive(Clone)]
pub(super) struct TokenIds {
    /// By field, and then by arrival.
    stacks: Vec<Vec<u32>>,
    spawned: u32,
}

impl TokenIds {
    pub fn new(rules: &Rules) -> TokenIds {
        TokenIds { stacks: vec![Vec::new(); rules.world.fields.len()], spawned: 0 }
    }

    pub fn of(&self, rules: &Rules, memory: &Memory, slot: usize) -> u32 {
        let (field, height) = place(rules, memory, slot);
        self.stacks[field][height]
    }

    pub fn on(&self, field: usize) -> &[u32] {
        &self.stacks[field]
    }

    /// A reference to the token with this number.
    pub fn find(&self, rules: &Rules, memory: &Memory, id: u32) -> Value {
        let mut stacks = self.stacks.iter().enumerate();
        let slot = stacks.find_map(|(field, stack)| {
            let height = stack.iter().position(|&other| other == id)?;
            memory.tokens_on(rules, field).nth(height)
        });
        slot.map_or(Value::DESTROYED, |slot| rules.world.element(Class::Token, slot))
    }

    pub fn spawn(&mut self, field: usize) {
        self.stacks[field].push(self.spawned);
        self.spawned = self.spawned.wrapping_add(1);
    }

    /// Call this before the token leaves.
    pub fn lift(&mut self, rules: &Rules, memory: &Memory, slot: usize) -> u32 {
        let (field, height) = place(rules, memory, slot);
        self.stacks[field].remove(height)
    }

    pub fn put(&mut self, id: u32, field: usize) {
        self.stacks[field].push(id);
    }
}

fn place(rules: &Rules, memory: &Memory, slot: usize) -> (usize, usize) {
    let field = memory.field_of(rules, slot);
    let height = memory.tokens_on(rules, field).position(|other| other == slot);
    (field, height.expect("a token lies on its field"))
}

/// Cards are numbered for each viewer as they come into sight, so a number tells nothing of where
/// a card has been, nor which of several copies it is.
#[derive(Clone)]
pub(super) struct CardIds {
    /// By card, while it is in sight.
    ids: Vec<Option<u32>>,
    sighted: u32,
}

impl CardIds {
    pub fn new(rules: &Rules, memory: &Memory, viewer: Viewer) -> CardIds {
        let cards = rules.world.cards.len();
        let mut ids = CardIds { ids: vec![None; cards], sighted: 0 };
        for card in 0..cards {
            ids.note(card, rules.audience_of_deck(memory.deck_of(rules, card)).includes(viewer));
        }
        ids
    }

    pub fn of(&self, card: usize) -> Option<u32> {
        self.ids[card]
    }

    pub fn note(&mut self, card: usize, is_in_sight: bool) {
        if !is_in_sight {
            self.ids[card] = None;
        } else if self.ids[card].is_none() {
            self.ids[card] = Some(self.sighted);
            self.sighted = self.sighted.wrapping_add(1);
        }
    }
}
