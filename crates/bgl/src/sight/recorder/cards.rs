//! Cards that move or are shuffled.

use ruleplay_bgl_ir::state::Memory;

use super::Recorder;
use crate::sight::events::Logged;
use crate::sight::shown::Masked;

impl Recorder<'_> {
    /// For those who do not see the deck, any of its cards could now be any other.
    pub(super) fn mix(&mut self, memory: &Memory, deck: usize) {
        let (rules, audience) = (self.rules, self.rules.audience_of_deck(deck));
        for (viewer, sight) in self.knowledge.each_sight() {
            if !audience.includes(viewer) {
                let is_in_deck = |card| memory.deck_of(rules, card) == deck;
                sight.pools.mix(deck, memory.cards_in(rules, deck), is_in_deck);
            }
        }
    }

    pub(super) fn move_cards(&mut self, memory: &Memory, cards: &[usize], from: usize, to: usize) {
        let (rules, audience) = (self.rules, self.rules.audience_of_deck(to));
        for (viewer, sight) in self.knowledge.each_sight() {
            for &card in cards {
                sight.cards.note(card, audience.includes(viewer));
                sight.pools.set_apart(card, to);
                if audience.includes(viewer) {
                    sight.pools.single_out(card);
                }
            }
        }
        let [giver, taker] = [from, to].map(|deck| rules.world.decks[deck].owner);
        if let Some(seat) = taker.filter(|_| giver != taker) {
            let gains = cards.iter().map(|&card| (seat, rules.world.faces().by_card[card] as u32));
            self.knowledge.coverage.gains.extend(gains);
        }
        if !cards.is_empty() {
            let masked = |&card| Masked::card(rules, memory, card).also_for(audience);
            self.tell(Logged::CardsMoved { cards: cards.iter().map(masked).collect(), from, to });
        }
    }
}
