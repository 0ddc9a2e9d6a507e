//! Follows the cards that chance gives to players.

use ruleplay_bgl_ir::interpret::{TraceEvent, Tracer};
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::world::Visibility;
use ruleplay_bgl_ir::{Action, Instruction, Rules};
use ruleplay_core::Deal;

/// By deck: whether nobody sees it and the rules may shuffle it.
pub(super) fn blind_decks(rules: &Rules) -> Vec<bool> {
    let (world, program) = (&rules.world, &rules.program);
    let instructions = program.blocks.iter().flat_map(|block| &block.instructions);
    let shuffled = Vec::from_iter(instructions.filter_map(|it| match it {
        Instruction::Perform { action: Action::Shuffle, operands, .. } => {
            Some(operands[0].unchecked().as_constant())
        }
        _ => None,
    }));
    let decks = world.decks.iter().enumerate().map(|(at, deck)| {
        let id = world.element(Class::Deck, at);
        deck.visibility == Visibility::Private
            && shuffled.iter().any(|it| it.is_none_or(|it| it == id))
    });
    decks.collect()
}

pub(super) struct Dealer<'a> {
    pub rules: &'a Rules,
    pub blind_decks: &'a [bool],
    pub visit: &'a mut dyn FnMut(Deal),
}

impl Tracer for Dealer<'_> {
    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let (rules, decks) = (self.rules, &self.rules.world.decks);
        let (count, from, to) = match event {
            TraceEvent::Deals { count, from, to } => (count, from, to),
            TraceEvent::MovesCard { card, deck } if memory.depth_of(rules, card) == 0 => {
                (1, memory.deck_of(rules, card), deck)
            }
            _ => return,
        };
        let Some(seat) = decks[to].owner.filter(|_| self.blind_decks[from]) else { return };
        let is_alike =
            |&other: &usize| decks[other].owner.is_some() && decks[other].name == decks[from].name;
        let deck = (0..from).find(is_alike).unwrap_or(from);
        let faces = &rules.world.faces().by_card;
        let pool = Vec::from_iter(memory.cards_in(rules, from).map(|card| faces[card]));
        for drawn in 0..memory.dealt(rules, count, from, to).count() {
            (self.visit)(Deal { seat, deck, pool: &pool[drawn..] });
        }
    }
}
