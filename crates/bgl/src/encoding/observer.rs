//! What every section of an observation is written with.

use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Exit, Exposure, Rules, Slot};
use ruleplay_core::{Feature, Seat, Section, Viewer};

use super::coding::Codes;
use crate::sight::{Shown, Sight};

/// What an observation is made from.
#[derive(Clone, Copy)]
pub(crate) struct Observer<'a> {
    pub rules: &'a Rules,
    pub codes: &'a Codes,
    pub memory: &'a Memory,
    pub knowledge: Option<&'a Sight>,
    pub seat: Seat,
    /// That seat, or the referee at its side.
    pub viewer: Viewer,
}

impl Observer<'_> {
    #[inline]
    pub fn sees_deck(&self, deck: usize) -> bool {
        self.rules.audience_of_deck(self.memory, deck).includes(self.viewer)
    }

    /// What a declared variable or attribute holds, as far as the seat sees it or was told.
    #[inline]
    pub fn held(&self, slot: Slot, exposure: Exposure) -> Shown {
        let Observer { rules, memory, knowledge, viewer, .. } = *self;
        let is_known = match knowledge {
            Some(knowledge) => knowledge.audience(rules, memory, slot).includes(viewer),
            None if exposure == Exposure::Open => true,
            None => rules.audience_of_secret(memory, slot).includes(viewer),
        };
        if is_known {
            self.shown(memory.load(rules, slot.place, slot.index))
        } else {
            Shown::Hidden
        }
    }

    /// A value that is no secret, as the seat sees it. A token stands for its field.
    #[inline]
    pub fn shown(&self, value: Value) -> Shown {
        let Observer { rules, memory, .. } = *self;
        if let Some(number) = value.as_number() {
            return Shown::Number { number, names: None };
        }
        match rules.world.classify(value) {
            Some((Class::Player, seat)) => Shown::Player(seat),
            Some((Class::Field, field)) => Shown::Field(field),
            Some((Class::Token, slot)) => Shown::Field(memory.field_of(rules, slot)),
            Some((Class::Deck, deck)) => Shown::Deck(deck),
            Some((Class::Card, card)) if self.sees_deck(memory.deck_of(rules, card)) => {
                Shown::Card(card)
            }
            Some((Class::Card, _)) => Shown::Hidden,
            None => value.as_direction().map_or(Shown::Null, Shown::Direction),
        }
    }
}

/// Where a section lies.
#[derive(Clone, Copy)]
pub(super) struct Block {
    start: usize,
    stride: usize,
}

impl Block {
    /// Adds a section, unless it would be empty.
    pub fn of(
        sections: &mut Vec<Section>,
        name: &str,
        features: Vec<Feature>,
        places: Vec<Vec<String>>,
    ) -> Block {
        let section = Section::new(name, features, places);
        let start = sections.iter().map(Section::size).sum();
        let block = Block { start, stride: section.stride() };
        sections.extend(Some(section).filter(|section| section.size() > 0));
        block
    }

    #[inline]
    pub fn at(self, feature: usize, place: usize) -> usize {
        self.start + feature * self.stride + place
    }
}

/// The blocks that wait for a move, in the order of the text.
pub(crate) fn decision_blocks(rules: &Rules) -> Vec<BlockId> {
    let mut blocks = rules.program.reachable(0);
    blocks.retain(|&at| matches!(rules.program.blocks[at].exit, Exit::Decide(_)));
    blocks.sort_by_key(|&at| (rules.program.decision(at).span.start, at));
    blocks
}
