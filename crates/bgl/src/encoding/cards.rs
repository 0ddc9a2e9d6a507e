//! The decks: how many cards each has, and those that the seat sees or remembers to be there.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::value::Class;
use ruleplay_core::{Feature, Section};

use super::attributes::{Attributes, Places};
use super::coding::Codes;
use super::observer::{Block, Observer};

pub(super) struct Cards {
    sizes: Block,
    /// Its features are the decks, and its places the faces. So are those of `tops`.
    known: Block,
    tops: Block,
    of_decks: Attributes,
    of_cards: Places,
    by_face: Block,
}

impl Cards {
    pub fn new(rules: &Rules, codes: &Codes, sections: &mut Vec<Section>) -> Cards {
        let mut copies = vec![0; codes.faces.len()];
        codes.face_of.iter().for_each(|&face| copies[face] += 1);
        let most_copies = copies.into_iter().max().unwrap_or(1);
        let faces = || vec![codes.faces.clone()];
        let mut by_deck = |name, most, places| {
            let decks = codes.decks.iter().map(|deck| Feature::up_to(deck, most));
            Block::of(sections, name, decks.collect(), places)
        };
        let sizes = by_deck("deck_sizes", rules.world.cards.len().max(1), Vec::new());
        let (known, tops) = (by_deck("cards", most_copies, faces()), by_deck("tops", 1, faces()));
        let decks = codes.decks.clone();
        let of_decks = Attributes::section(rules, codes, Class::Deck, "decks", decks, sections);
        let mut features = Vec::new();
        let of_cards =
            Places::new(rules, codes, (Some(Class::Card), "", most_copies), &mut features);
        let by_face = Block::of(sections, "card_attributes", features, faces());
        Cards { sizes, known, tops, of_decks, of_cards, by_face }
    }

    #[inline(never)]
    pub fn write(&self, observer: Observer, numbers: &mut [f32]) {
        let Observer { rules, memory, codes, knowledge, seat, .. } = observer;
        for deck in 0..codes.decks.len() {
            numbers[self.sizes.at(deck, 0)] = memory.count(rules.layout.cards.counts, deck) as f32;
            if observer.sees_deck(deck) {
                for (depth, card) in memory.cards_in(rules, deck).enumerate() {
                    let face = codes.face_of[card];
                    numbers[self.known.at(deck, face)] += 1.0;
                    if depth == 0 {
                        numbers[self.tops.at(deck, face)] = 1.0;
                    }
                    self.of_cards.add(observer, card, (self.by_face, face), numbers);
                }
            }
        }
        self.of_decks.write_each(observer, 0..codes.decks.len(), numbers);

        let Some(knowledge) = knowledge else { return };
        for card in knowledge.known_cards(seat) {
            let deck = memory.deck_of(rules, card);
            if !observer.sees_deck(deck) {
                numbers[self.known.at(deck, codes.face_of[card])] += 1.0;
            }
        }
    }
}
