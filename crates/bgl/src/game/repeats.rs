//! Moves that choose equal cards, and so do the same.

use foldhash::HashSet;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Place, Rules};
use ruleplay_core::{Move, Viewer};

use crate::deck_order::DeckOrder;

/// Two copies in a deck that the mover sees are equal if nothing is written on either alone or
/// refers to it, and they lie side by side or the rules cannot tell where they lie.
pub(super) fn drop_equal_cards(
    (rules, memory): (&Rules, &Memory),
    (order, liveness): (&DeckOrder, &Liveness),
    moves: &[Move],
    places: &mut Vec<u32>,
) {
    let (world, program, block) = (&rules.world, &rules.program, memory.block());
    let copy = |mv: Move| {
        world.index(Class::Card, Value(mv.0.into())).filter(|&card| rules.has_copies[card])
    };
    let may_hold_card = |place: &Place| place.ty.may_be(Kinds::CARD);
    let is_in_loop = program
        .loops_round(block)
        .any(|it| may_hold_card(&program.places[program.loops[it].member]));
    if is_in_loop || moves.iter().filter_map(|&mv| copy(mv)).nth(1).is_none() {
        return;
    }
    let holders = program.places.iter().filter(|&(id, place)| {
        may_hold_card(place) && (place.class.is_some() || liveness.is_live(id, block))
    });
    let held = holders
        .flat_map(|(id, place)| place.indices(world).map(move |at| memory.load(rules, id, at)));
    let referred_to: HashSet<_> =
        held.filter_map(|value| world.index(Class::Card, value)).collect();
    let changing = || program.places.of(Some(Class::Card)).filter(|(_, it)| it.is_mutable());
    let viewer = Viewer::Seat(memory.mover(rules));
    let (mut kinds, mut last) = (HashSet::default(), None);
    places.retain(|&place| {
        let mv = moves[place as usize];
        let Some(card) = copy(mv).filter(|card| !referred_to.contains(card)) else { return true };
        let deck = memory.deck_of(rules, card);
        let written: Vec<_> = changing().map(|(id, _)| memory.load(rules, id, card)).collect();
        let kind = (memory.arm_of(rules, block, mv), deck, rules.first_copies[card], written);
        let above = last.replace((card, kind.clone()));
        let is_new = kinds.insert(kind.clone());
        let is_repeat = match order.is_read[deck] || order.is_dealt[deck] {
            true => above.is_some_and(|it| {
                it.1 == kind && memory.cards_below(rules, it.0).next() == Some(card)
            }),
            false => !is_new,
        };
        !is_repeat || !rules.audience_of_deck(memory, deck).includes(viewer)
    });
}
