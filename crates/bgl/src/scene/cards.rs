//! Decks as piles, and cards as faces.

use std::collections::HashMap;

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::world::Cells;
use ruleplay_core::Seat;
use ruleplay_core::scene::{Card, Face, Lay, Pile, Role};

use super::{Stage, Thing, described, is_symbol};
use crate::sight::{CardView, Entry, Shown};
use crate::titles::{card_title, kind_title};

/// A row of no more cards than this keeps its order, which may count.
const LONGEST_UNSORTED: usize = 6;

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
        decks
            .filter(|(_, deck)| deck.owner == owner && deck.field.is_none())
            .filter_map(|(deck, _)| self.pile(deck))
            .collect()
    }

    /// From the bottom up.
    pub(super) fn cards(&self, deck: usize) -> Vec<Card> {
        let seen = &self.view.decks[deck].cards;
        let card = |(depth, card): (usize, &Option<CardView>)| {
            let thing = Thing::Card { deck, depth };
            let marked = self.picked.contains(&thing);
            let Some(card) = card else {
                let id = format!("hidden-{deck}-{}", seen.len() - depth);
                let handle = self.handle(thing, id, "A hidden card".to_owned());
                return Card { handle, face: None, marked, copies: 1 };
            };
            let face = self.face(card);
            let label = described(
                card_title(self.rules, card.face),
                &[&face.values[..], &face.edges].concat(),
            );
            let label = face.caption.iter().fold(label, |label, it| format!("{label}: {it}"));
            let handle = self.handle(thing, format!("card-{}", card.id), label);
            Card { handle, face: Some(face), marked, copies: 1 }
        };
        seen.iter().enumerate().rev().map(card).collect()
    }

    /// `None` for a deck that only helps the rules.
    fn pile(&self, deck: usize) -> Option<Pile> {
        let (declared, seen) = (&self.rules.world.decks[deck], &self.view.decks[deck].cards);
        let mut cards = self.cards(deck);
        let count = if seen.len() == 1 { "1 card".into() } else { format!("{} cards", seen.len()) };
        let label = format!("{}, {count}", Shown::Deck(deck).text(self.rules));
        let handle = self.handle(Thing::Deck(deck), format!("deck-{deck}"), label);
        let is_chosen_from = cards.iter().any(|card| card.handle.is_offered() || card.marked);
        let is_idle = cards.is_empty() && self.plan.usage.of_deck(declared).most_cards == 0;
        let role = self.plan.role_of(self.rules, declared).filter(|_| !is_idle);
        let role = role.or((is_chosen_from || handle.is_offered()).then_some(Role::Row))?;
        let is_alike = cards.iter().all(|card| card.face == cards[0].face);
        let lay = match role {
            _ if is_chosen_from => Lay::Spread,
            Role::Hand => Lay::Spread,
            Role::Stack if cards.iter().any(|it| it.face.is_none()) && !is_alike => Lay::Fan,
            Role::Stack => Lay::Stack,
            Role::Row
                if cards.iter().all(|it| it.face.is_none()) && cards.len() <= LONGEST_UNSORTED =>
            {
                Lay::Spread
            }
            _ if is_alike => Lay::Stack,
            Role::Discards => Lay::Fan,
            Role::Row | Role::Tableau => Lay::Spread,
        };
        if role == Role::Hand {
            // As a player would hold it: in the order in which the rules list the cards.
            let mut faces = seen.iter().rev().map(|card| card.as_ref().map(|card| card.face));
            let mut sorted: Vec<_> = cards.into_iter().map(|card| (faces.next(), card)).collect();
            sorted.sort_by_key(|&(face, _)| face);
            cards = sorted.into_iter().map(|(_, card)| card).collect();
        }
        if lay == Lay::Spread {
            let is_plain = |it: &Card| {
                it.face.as_ref().is_some_and(|it| it.values.is_empty() && it.caption.is_none())
            };
            let keeps_order =
                role == Role::Row && cards.len() <= LONGEST_UNSORTED && !cards.iter().all(is_plain);
            cards = if keeps_order { cards } else { with_equals_folded(cards) };
        }
        Some(Pile { handle, name: declared.name.clone(), role, lay, cards })
    }

    pub(super) fn face(&self, card: &CardView) -> Face {
        let kind = self.rules.world.cards[card.face].kind;
        let (look, each) = &self.rules.looks.cards[kind];
        let of_family = |name: &String| card.attributes.iter().find(|entry| entry.name == *name);
        let index = self.facts(each.iter().filter_map(of_family));
        let declared = &self.rules.world.card_kinds[kind];
        // The edges show the turn.
        let is_turn = |entry: &Entry| entry.name == "turn" && !declared.edges.is_empty();
        let values = self.brief_facts(
            card.attributes.iter().filter(|it| !each.contains(&it.name) && !is_turn(it)),
        );
        let edge =
            |edge: &Type| self.fact("", Shown::Number { number: edge.low, names: edge.names });
        let mut edges: Vec<_> = declared.edges.iter().map(edge).collect();
        if let Some(Shown::Number { number, .. }) =
            card.attributes.iter().find(|it| is_turn(it)).map(|it| it.value)
        {
            edges.rotate_right(number.rem_euclid(declared.edges.len() as i32) as usize);
        }
        // A family that has a caption is a special card, which players call by its name.
        let is_named = each.is_empty() || look.caption.is_some();
        Face {
            name: is_named.then(|| kind_title(self.rules, kind)),
            colour: look
                .colour
                .or_else(|| index.iter().chain(&values).find_map(|fact| fact.colour)),
            index: index.into_iter().map(|fact| fact.text).collect(),
            caption: look.caption.clone(),
            values,
            shape: declared.outline.as_ref().map(|it| from_top_left(&it.cells)).unwrap_or_default(),
            edges,
            image: look.image.clone(),
        }
    }
}

/// Equal cards follow the first of them, which stands for them all.
fn with_equals_folded(cards: Vec<Card>) -> Vec<Card> {
    let (mut runs, mut by_look) = (Vec::<Vec<Card>>::new(), HashMap::new());
    for mut card in cards {
        let look = (card.handle.label.clone(), card.handle.is_offered(), card.marked);
        let at = if card.face.is_some() {
            *by_look.entry(look).or_insert(runs.len())
        } else {
            runs.len()
        };
        let Some(run) = runs.get_mut(at) else {
            runs.push(vec![card]);
            continue;
        };
        run[0].copies += std::mem::take(&mut card.copies);
        run[0].handle.moves.append(&mut card.handle.moves);
        run.push(card);
    }
    runs.concat()
}

fn from_top_left(cells: &Cells) -> Vec<(u32, u32)> {
    let left = cells.iter().map(|it| it.0).min().unwrap_or(0);
    let top = cells.iter().map(|it| it.1).max().unwrap_or(0);
    cells.iter().map(|&(x, y)| (x.abs_diff(left), y.abs_diff(top))).collect()
}
