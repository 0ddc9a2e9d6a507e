//! The lasting numbers by which a picture follows a piece. A state has none.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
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

    /// Of the next that is spawned.
    pub fn next(&self) -> u32 {
        self.spawned
    }

    pub fn on(&self, field: usize) -> &[u32] {
        &self.stacks[field]
    }

    pub fn copy_from(&mut self, other: &TokenIds) {
        self.stacks.clone_from(&other.stacks);
        self.spawned = other.spawned;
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
    /// By card and then by viewer: the referee, a spectator, and the seats.
    ids: Vec<u32>,
    /// By viewer.
    sighted: Vec<u32>,
}

impl CardIds {
    pub fn new(rules: &Rules, memory: &Memory) -> CardIds {
        let (cards, viewers) = (rules.world.cards.len(), 2 + rules.world.players);
        let mut ids = CardIds { ids: vec![0; cards * viewers], sighted: vec![0; viewers] };
        for card in 0..cards {
            ids.ids[card * viewers] = card as u32;
            ids.note(
                card,
                Audience::NOBODY,
                rules.audience_of_deck(memory, memory.deck_of(rules, card)),
            );
        }
        ids
    }

    pub fn copy_from(&mut self, other: &CardIds) {
        self.ids.clone_from(&other.ids);
        self.sighted.clone_from(&other.sighted);
    }

    /// Of a card that the viewer sees.
    pub fn of(&self, card: usize, viewer: Viewer) -> u32 {
        let viewer = match viewer {
            Viewer::Referee => 0,
            Viewer::Spectator => 1,
            Viewer::Seat(seat) => 2 + seat,
        };
        self.ids[card * self.sighted.len() + viewer]
    }

    /// These saw the card, and now those do.
    #[inline]
    pub fn note(&mut self, card: usize, these: Audience, those: Audience) {
        if these.and(those) == these {
            return;
        }
        let ids = &mut self.ids[card * self.sighted.len()..];
        let viewers = [Viewer::Spectator].into_iter().chain((0..).map(Viewer::Seat));
        for ((id, sighted), viewer) in ids.iter_mut().zip(&mut self.sighted).skip(1).zip(viewers) {
            if those.includes(viewer) && !these.includes(viewer) {
                (*id, *sighted) = (*sighted, sighted.wrapping_add(1));
            }
        }
    }
}
