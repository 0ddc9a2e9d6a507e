//! The names of moves. Records store them, so they are fixed.

use std::collections::HashMap;
use std::ops::ControlFlow;

use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::layout::Offers;
use ruleplay_bgl_ir::state::{Memory, Phase, Scratch};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Domain, Offer, Rules, bits};
use ruleplay_core::{IllegalMove, Move, NamedMove, TIMEOUT, Viewer};

/// In range order.
pub(crate) fn named(rules: &Rules, memory: &Memory) -> Vec<NamedMove> {
    if memory.phase() != Phase::Deciding {
        return Vec::new();
    }
    let mut uses = HashMap::from([(TIMEOUT.to_owned(), 1)]);
    let mut moves = Vec::new();
    let block = memory.block();
    for (arm, offers) in rules.program.decision(block).arms.iter().zip(&rules.layout.offers[block])
    {
        let mut add = |bit: usize, name: &mut dyn FnMut() -> String| {
            if bits::contains(memory.plane(offers.members), bit) {
                let name = name();
                let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                let name = nth_name(name, *count);
                moves.push(NamedMove { mv: Move(offers.first_move + bit as u32), name });
            }
        };
        match &arm.offer {
            Offer::Label { text, .. } => add(0, &mut || label_name(text)),
            Offer::Members { range, .. } => {
                // The offers say which members are in; only the source can say in what order.
                let range = ruleplay_bgl_ir::Range { filter: None, ..*range.clone() };
                let (first, mut scratch) = (memory.first_offered(offers), Scratch::default());
                let mut cursor = DeckCursor::default();
                let listed = Evaluator::new(rules, memory, &mut scratch, u64::MAX).members(
                    &range,
                    &mut |_, member| {
                        add(member.since(first), &mut || {
                            member_name(rules, memory, range.domain, member, &mut cursor)
                        });
                        Ok(ControlFlow::Continue(()))
                    },
                );
                listed.expect("the game would have faulted on its way here");
            }
        }
    }
    moves
}

/// The members so far of the set that is being picked, and their list of names.
pub(crate) fn picked(rules: &Rules, memory: &Memory) -> Vec<(Value, Option<u32>)> {
    let mut members = Vec::new();
    let pending = (memory.phase() == Phase::Deciding).then(|| memory.block());
    if let Some(range) = pending.and_then(|block| rules.script.picks.get(&block)) {
        let (names, mut scratch) = (range.member_type(&rules.world).names, Scratch::default());
        let listed = Evaluator::new(rules, memory, &mut scratch, u64::MAX).members(
            range,
            &mut |_, member| {
                members.push((member, names));
                Ok(ControlFlow::Continue(()))
            },
        );
        listed.expect("the game would have faulted on its way here");
    }
    members
}

/// Cards come by their places, since the order of their numbers would tell of their faces.
pub(crate) fn by_place(rules: &Rules, memory: &Memory, moves: &mut Vec<Move>) {
    moves.clear();
    if memory.phase() != Phase::Deciding {
        return;
    }
    for arm in &rules.layout.offers[memory.block()] {
        let mut add = |bit| moves.push(Move(arm.first_move + bit as u32));
        match offers_cards(rules, arm) {
            true => each_offered_card(rules, memory, arm, |_, _, card| add(card)),
            false => bits::members(memory.plane(arm.members)).for_each(add),
        }
    }
}

#[inline]
pub(crate) fn offers_cards(rules: &Rules, arm: &Offers) -> bool {
    !rules.world.cards.is_empty() && u64::from(arm.first_move) == rules.world.first(Class::Card).0
}

/// Visits the deck, the depth and the number of each card that an arm offers, by their places.
#[inline]
pub(crate) fn each_offered_card(
    rules: &Rules,
    memory: &Memory,
    arm: &Offers,
    mut visit: impl FnMut(usize, usize, usize),
) {
    let members = memory.plane(arm.members);
    for deck in 0..rules.world.decks.len() {
        let held = memory.plane(rules.layout.cards.by_deck.nth(deck));
        if held.iter().zip(members).any(|(held, offered)| held & offered != 0) {
            let cards = memory.cards_in(rules, deck).enumerate();
            let offered = cards.filter(|&(_, card)| bits::contains(members, card));
            offered.for_each(|(depth, card)| visit(deck, depth, card));
        }
    }
}

/// Also takes `timeout`, and a name typed in another case or without the dashes at its ends.
pub(crate) fn parse(legal: &[NamedMove], name: &str) -> Result<Move, IllegalMove> {
    if name == TIMEOUT && !legal.is_empty() {
        return Ok(ruleplay_bgl_ir::state::TIMEOUT);
    }
    IllegalMove::unless_among(name, legal).or_else(|illegal| {
        let typed = name.to_lowercase();
        let is_meant = |legal: &&NamedMove| {
            let spelt = legal.name.to_lowercase();
            spelt == typed || (spelt.parse::<i32>().is_err() && spelt.trim_matches('-') == typed)
        };
        match legal.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => Ok(only.mv),
            _ => Err(illegal),
        }
    })
}

/// The name of the `nth` move, from 1, that one decision calls so.
pub(crate) fn nth_name(name: String, nth: usize) -> String {
    if nth > 1 { format!("{name}~{nth}") } else { name }
}

pub(crate) fn label_name(text: &str) -> String {
    let mut name = String::new();
    for character in text.chars() {
        if character.is_alphanumeric() {
            name.extend(character.to_lowercase());
        } else if !name.ends_with('-') {
            name.push('-');
        }
    }
    if name.is_empty() { "-".to_owned() } else { name }
}

/// The last card whose place in its deck was found. A range goes on downwards from there.
#[derive(Default)]
struct DeckCursor(Option<(usize, usize)>);

impl DeckCursor {
    /// How many cards lie above a card.
    fn go_to(&mut self, rules: &Rules, memory: &Memory, card: usize) -> usize {
        let depth = match self.0 {
            Some((last, depth)) if memory.deck_of(rules, last) == memory.deck_of(rules, card) => {
                depth + 1 + memory.cards_below(rules, last).take_while(|&it| it != card).count()
            }
            _ => memory.depth_of(rules, card),
        };
        self.0.insert((card, depth)).1
    }
}

fn member_name(
    rules: &Rules,
    memory: &Memory,
    domain: Domain,
    member: Value,
    cursor: &mut DeckCursor,
) -> String {
    if let Some(card) = rules.world.index(Class::Card, member) {
        let deck = memory.deck_of(rules, card);
        let chooser = memory.mover(rules);
        if !rules.audience_of_deck(memory, deck).includes(Viewer::Seat(chooser)) {
            let above = cursor.go_to(rules, memory, card);
            return format!("{}:{}", rules.world.deck_name(deck), above + 1);
        }
    }
    memory.name_of(rules, member, domain.names())
}
