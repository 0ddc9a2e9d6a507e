//! Decks as piles, and cards as faces.

use ruleplay_bgl_ir::world::Visibility;
use ruleplay_core::Seat;
use ruleplay_core::scene::{Card, Face, Lay, Pile};

use super::{Stage, Thing, described, is_symbol};
use crate::sight::{CardView, Shown};
use crate::titles::{card_title, spaced};

impl Stage<'_> {
    pub(super) fn has_cards_with_words(&self) -> bool {
        let is_long = |text: &String| !is_symbol(text);
        let (world, looks) = (&self.rules.world, &self.rules.looks);
        let mut lists =
            world.card_kinds.iter().flat_map(|kind| &kind.each).filter_map(|it| it.names);
        let has_long_name = |list: u32| {
            let mut members =
                world.name_lists[list as usize].members.iter().zip(&looks.names[list as usize]);
            members.any(|(name, look)| is_long(look.caption.as_ref().unwrap_or(name)))
        };
        looks.cards.iter().any(|(look, each)| each.is_empty() || look.caption.is_some())
            || lists.any(has_long_name)
    }

    pub(super) fn piles(&self, owner: Option<Seat>) -> Vec<Pile> {
        let decks = self.rules.world.decks.iter().enumerate();
        decks.filter(|(_, deck)| deck.owner == owner).map(|(deck, _)| self.pile(deck)).collect()
    }

    fn pile(&self, deck: usize) -> Pile {
        let (declared, seen) = (&self.rules.world.decks[deck], &self.view.decks[deck].cards);
        let card = |(depth, card): (usize, &Option<CardView>)| {
            let thing = Thing::Card { deck, depth };
            let Some(card) = card else {
                let id = format!("hidden-{deck}-{}", seen.len() - depth);
                let handle = self.handle(thing, id, "A hidden card".to_owned());
                return Card { handle, face: None, marked: false };
            };
            let face = self.face(card);
            let label = described(card_title(self.rules, card.face), &face.values);
            let label = face.caption.iter().fold(label, |label, it| format!("{label}: {it}"));
            let handle = self.handle(thing, format!("card-{}", card.id), label);
            Card { handle, face: Some(face), marked: false }
        };
        let mut cards: Vec<Card> = seen.iter().enumerate().rev().map(card).collect();
        let is_hand = declared.visibility == Visibility::Protected && declared.owner.is_some();
        let lay = if is_hand || cards.iter().any(|card| card.handle.is_offered()) {
            Lay::Spread
        } else if cards.iter().all(|card| card.face == cards[0].face) {
            Lay::Stack
        } else {
            Lay::Fan
        };
        if is_hand {
            // As a player would hold it: in the order in which the rules list the cards.
            let mut faces = seen.iter().rev().map(|card| card.as_ref().map(|card| card.face));
            let mut sorted: Vec<_> = cards.into_iter().map(|card| (faces.next(), card)).collect();
            sorted.sort_by_key(|&(face, _)| face);
            cards = sorted.into_iter().map(|(_, card)| card).collect();
        }
        let count = if seen.len() == 1 { "1 card".into() } else { format!("{} cards", seen.len()) };
        let label = format!("{}, {count}", Shown::Deck(deck).text(self.rules));
        let handle = self.handle(Thing::Deck(deck), format!("deck-{deck}"), label);
        Pile { handle, name: declared.name.clone(), lay, cards }
    }

    fn face(&self, card: &CardView) -> Face {
        let kind = self.rules.world.cards[card.face].kind;
        let (look, each) = &self.rules.looks.cards[kind];
        let of_family = |name: &String| card.attributes.iter().find(|entry| entry.name == *name);
        let index = self.facts(each.iter().filter_map(of_family));
        let values = self.facts(card.attributes.iter().filter(|entry| !each.contains(&entry.name)));
        // A family that has a caption is a special card, which players call by its name.
        let is_named = each.is_empty() || look.caption.is_some();
        Face {
            name: is_named.then(|| spaced(&self.rules.world.card_kinds[kind].name)),
            colour: look
                .colour
                .or_else(|| index.iter().chain(&values).find_map(|fact| fact.colour)),
            index: index.into_iter().map(|fact| fact.text).collect(),
            caption: look.caption.clone(),
            values,
        }
    }
}
