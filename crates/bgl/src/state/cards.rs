//! Moves and shuffles cards. See [`crate::layout::Cards`] for how they are held.

use ruleplay_core::Rng;

use super::Memory;
use crate::layout::ByStretch;
use crate::value::Class;
use crate::{Rules, bits};

impl Memory {
    pub(crate) fn fill_decks(&mut self, rules: &Rules) {
        for (deck, declared) in rules.world.decks.iter().enumerate() {
            self.join(rules, deck, deck);
            declared.cards.clone().for_each(|card| self.put_on_top(rules, card, deck));
        }
    }

    /// From the top down.
    pub fn cards_in(&self, rules: &Rules, deck: usize) -> impl Iterator<Item = usize> {
        self.below_node(rules, deck)
    }

    pub(crate) fn cards_below(&self, rules: &Rules, card: usize) -> impl Iterator<Item = usize> {
        self.below_node(rules, rules.world.decks.len() + card)
    }

    fn below_node(&self, rules: &Rules, mut node: usize) -> impl Iterator<Item = usize> {
        let (below, decks) = (self.cells::<u16>(rules.layout.cards.below), rules.world.decks.len());
        std::iter::from_fn(move || {
            node = below[node].into();
            node.checked_sub(decks)
        })
    }

    /// Deck by deck, each from the top down.
    pub fn all_cards(&self, rules: &Rules) -> impl Iterator<Item = usize> {
        (0..rules.world.decks.len()).flat_map(|deck| self.cards_in(rules, deck))
    }

    /// Lays all cards out afresh, in the order of [`Memory::all_cards`]. Each deck keeps its size.
    pub(crate) fn restack(&mut self, rules: &Rules, mut order: &[usize]) {
        let (cards, decks) = (&rules.layout.cards, rules.world.decks.len());
        for deck in 0..decks {
            let (own, mut upper);
            ((own, order), upper) = (order.split_at(self.count(cards.counts, deck)), deck);
            self.plane_mut(cards.by_deck.nth(deck)).fill(0);
            if let Some(ByStretch { counts, per_deck }) = cards.by_stretch {
                self.cells_mut::<u16>(counts)[deck * per_deck..][..per_deck].fill(0);
            }
            for &card in own {
                self.join(rules, upper, decks + card);
                self.set(cards.decks, card, rules.world.element(Class::Deck, deck));
                bits::insert(self.plane_mut(cards.by_deck.nth(deck)), card);
                self.add_to_stretch(rules, deck, card, 1);
                upper = decks + card;
            }
            self.join(rules, upper, deck);
        }
    }

    pub fn deck_of(&self, rules: &Rules, card: usize) -> usize {
        self.get(rules.layout.cards.decks, card).since(rules.world.first(Class::Deck))
    }

    /// How many cards lie above it in its deck.
    pub(crate) fn depth_of(&self, rules: &Rules, card: usize) -> usize {
        self.cards_in(rules, self.deck_of(rules, card)).take_while(|&other| other != card).count()
    }

    /// In a game with many cards: the one in a deck that has `rank` lower ids there.
    pub fn nth_lowest_card(&self, rules: &Rules, deck: usize, mut rank: usize) -> usize {
        let cards = &rules.layout.cards;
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

    pub fn move_card(&mut self, rules: &Rules, card: usize, deck: usize) {
        let (cards, node) = (&rules.layout.cards, rules.world.decks.len() + card);
        let from = self.deck_of(rules, card);
        self.join(rules, self.count(cards.above, node), self.count(cards.below, node));
        bits::remove(self.plane_mut(cards.by_deck.nth(from)), card);
        self.add(cards.counts, from, -1);
        self.add_to_stretch(rules, from, card, -1);
        self.put_on_top(rules, card, deck);
    }

    pub fn deal(&mut self, rules: &Rules, count: i32, from: usize, to: usize) {
        // A top card dealt onto its own deck stays where it is.
        for _ in 0..if from == to { 0 } else { count } {
            let Some(top) = self.cards_in(rules, from).next() else { break };
            self.move_card(rules, top, to);
        }
    }

    /// Shuffles the deck as a list from the bottom up. `order` is room for it.
    pub fn shuffle(&mut self, rules: &Rules, deck: usize, chance: &mut Rng, order: &mut Vec<u32>) {
        order.clear();
        order
            .extend(self.cards_in(rules, deck).map(|card| (rules.world.decks.len() + card) as u32));
        order.reverse();
        chance.shuffle(order);
        let mut lower = deck;
        for &node in order.iter() {
            self.join(rules, node as usize, lower);
            lower = node as usize;
        }
        self.join(rules, deck, lower);
    }

    fn put_on_top(&mut self, rules: &Rules, card: usize, deck: usize) {
        let (cards, node) = (&rules.layout.cards, rules.world.decks.len() + card);
        self.join(rules, node, self.count(cards.below, deck));
        self.join(rules, deck, node);
        self.set(cards.decks, card, rules.world.element(Class::Deck, deck));
        bits::insert(self.plane_mut(cards.by_deck.nth(deck)), card);
        self.add(cards.counts, deck, 1);
        self.add_to_stretch(rules, deck, card, 1);
    }

    #[inline]
    fn add_to_stretch(&mut self, rules: &Rules, deck: usize, card: usize, change: isize) {
        if let Some(ByStretch { counts, per_deck }) = rules.layout.cards.by_stretch {
            self.add(counts, deck * per_deck + card / ByStretch::CARDS, change);
        }
    }

    fn join(&mut self, rules: &Rules, upper: usize, lower: usize) {
        self.cells_mut(rules.layout.cards.below)[upper] = lower as u16;
        self.cells_mut(rules.layout.cards.above)[lower] = upper as u16;
    }
}
