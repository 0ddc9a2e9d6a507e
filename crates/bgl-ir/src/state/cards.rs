//! Moves and shuffles cards. See [`crate::layout::Cards`] for how they are held.

use super::Memory;
use crate::layout::ByStretch;
use crate::value::Class;
use crate::{Module, bits};

impl Memory {
    pub fn fill_decks(&mut self, module: &Module) {
        for (deck, declared) in module.world.decks.iter().enumerate() {
            self.join(module, deck, deck);
            declared.cards.clone().for_each(|card| self.put_on_top(module, card, deck));
        }
    }

    /// From the top down.
    #[inline]
    pub fn cards_in(&self, module: &Module, deck: usize) -> impl Iterator<Item = usize> {
        self.below_node(module, deck)
    }

    pub fn cards_below(&self, module: &Module, card: usize) -> impl Iterator<Item = usize> {
        self.below_node(module, module.world.decks.len() + card)
    }

    #[inline]
    fn below_node(&self, module: &Module, mut node: usize) -> impl Iterator<Item = usize> {
        let (below, decks) =
            (self.cells::<u16>(module.layout.cards.below), module.world.decks.len());
        std::iter::from_fn(move || {
            node = below[node].into();
            node.checked_sub(decks)
        })
    }

    /// Deck by deck, each from the top down.
    pub fn all_cards(&self, module: &Module) -> impl Iterator<Item = usize> {
        (0..module.world.decks.len()).flat_map(|deck| self.cards_in(module, deck))
    }

    #[inline]
    pub fn deck_of(&self, module: &Module, card: usize) -> usize {
        self.get(module.layout.cards.decks, card).since(module.world.first(Class::Deck))
    }

    /// How many cards lie above it in its deck.
    #[inline]
    pub fn depth_of(&self, module: &Module, card: usize) -> usize {
        self.cards_in(module, self.deck_of(module, card)).take_while(|&other| other != card).count()
    }

    /// In a game with many cards: the one in a deck that has `rank` lower ids there.
    pub fn nth_lowest_card(&self, module: &Module, deck: usize, mut rank: usize) -> usize {
        let cards = &module.layout.cards;
        let ByStretch { counts, per_deck } = cards.by_stretch.expect("there are many cards");
        let mut holds_it = |count: usize| rank.checked_sub(count).map(|left| rank = left).is_none();
        let counts = &self.cells::<u16>(counts)[deck * per_deck..][..per_deck];
        let stretch = counts.iter().position(|&count| holds_it(count.into()));
        let first = stretch.expect("the deck has so many") * ByStretch::CARDS / 64;
        let words = self.plane(cards.by_deck.nth(deck));
        let word = (first..words.len()).find(|&at| holds_it(words[at].count_ones() as usize));
        let word = word.expect("the stretch has so many");
        word * 64 + bits::of_word(words[word]).nth(rank).expect("the word has so many")
    }

    pub fn move_card(&mut self, module: &Module, card: usize, deck: usize) {
        let (cards, node) = (&module.layout.cards, module.world.decks.len() + card);
        let from = self.deck_of(module, card);
        self.join(module, self.count(cards.above, node), self.count(cards.below, node));
        bits::remove(self.plane_mut(cards.by_deck.nth(from)), card);
        self.add(cards.counts, from, -1);
        self.add_to_stretch(module, from, card, -1);
        self.put_on_top(module, card, deck);
    }

    /// The cards that [`Memory::deal`] would move, in turn.
    #[inline]
    pub fn dealt(
        &self,
        module: &Module,
        count: i32,
        from: usize,
        to: usize,
    ) -> impl Iterator<Item = usize> {
        self.cards_in(module, from).take(if from == to { 0 } else { count.max(0) as usize })
    }

    pub fn deal(&mut self, module: &Module, count: i32, from: usize, to: usize) {
        // A top card dealt onto its own deck stays where it is.
        for _ in 0..if from == to { 0 } else { count } {
            let Some(top) = self.cards_in(module, from).next() else { break };
            self.move_card(module, top, to);
        }
    }

    /// `mix` puts the deck's cards, listed from the bottom up, in their new order. `order` is room
    /// for them.
    #[inline]
    pub fn reorder(
        &mut self,
        module: &Module,
        deck: usize,
        order: &mut Vec<u32>,
        mix: impl FnOnce(&Memory, &mut [u32]),
    ) {
        order.clear();
        order.extend(self.cards_in(module, deck).map(|card| card as u32));
        order.reverse();
        mix(self, order);
        let mut lower = deck;
        for node in order.iter().map(|&card| module.world.decks.len() + card as usize) {
            self.join(module, node, lower);
            lower = node;
        }
        self.join(module, deck, lower);
    }

    fn put_on_top(&mut self, module: &Module, card: usize, deck: usize) {
        let (cards, node) = (&module.layout.cards, module.world.decks.len() + card);
        self.join(module, node, self.count(cards.below, deck));
        self.join(module, deck, node);
        self.set(cards.decks, card, module.world.element(Class::Deck, deck));
        bits::insert(self.plane_mut(cards.by_deck.nth(deck)), card);
        self.add(cards.counts, deck, 1);
        self.add_to_stretch(module, deck, card, 1);
    }

    #[inline]
    fn add_to_stretch(&mut self, module: &Module, deck: usize, card: usize, change: isize) {
        if let Some(ByStretch { counts, per_deck }) = module.layout.cards.by_stretch {
            self.add(counts, deck * per_deck + card / ByStretch::CARDS, change);
        }
    }

    #[inline]
    fn join(&mut self, module: &Module, upper: usize, lower: usize) {
        self.cells_mut(module.layout.cards.below)[upper] = lower as u16;
        self.cells_mut(module.layout.cards.above)[lower] = upper as u16;
    }
}
