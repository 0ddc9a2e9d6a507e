//! Cards that move or are shuffled, and tokens that go.

use ruleplay_bgl_ir::Slot;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_core::Viewer;

use super::Recorder;
use crate::sight::lines::Line;
use crate::sight::shown::Masked;

impl Recorder<'_> {
    /// For those who do not see the deck, any of its cards could now be any other.
    pub(super) fn mix(&mut self, memory: &Memory, deck: usize) {
        let (rules, audience) = (self.rules, self.rules.audience_of_deck(memory, deck));
        if audience == Audience::EVERYONE || memory.count(rules.layout.cards.counts, deck) < 2 {
            return;
        }
        for (seat, pools) in self.sight.pools.iter_mut().enumerate() {
            if !audience.includes(Viewer::Seat(seat)) {
                pools.mix(deck, memory.cards_in(rules, deck));
            }
        }
    }

    #[inline]
    pub(super) fn move_card(&mut self, memory: &Memory, card: usize, from: usize, to: usize) {
        let [saw, sees] = [from, to].map(|deck| self.rules.audience_of_deck(memory, deck));
        self.sight.cards.note(card, saw, sees);
        // A card in sight is alone in its pool, and unmixed.
        if saw.meet(sees) == Audience::EVERYONE {
            return;
        }
        for (seat, pools) in self.sight.pools.iter_mut().enumerate() {
            match [saw, sees].map(|it| it.includes(Viewer::Seat(seat))) {
                [_, false] => pools.arrive(card),
                [false, true] => pools.single_out(card),
                [true, true] => {}
            }
        }
    }

    /// Those who see a deck see how it is shuffled. `memory` still has the old order.
    pub(super) fn tell_order(&mut self, memory: &Memory, deck: usize, cards: &[u32]) {
        let rules = self.rules;
        if rules.audience_of_deck(memory, deck) == Audience::NOBODY {
            return;
        }
        let mut depths: Vec<_> = memory.cards_in(rules, deck).zip(0..).collect();
        depths.sort_unstable();
        for &card in cards {
            let depth = depths[depths.partition_point(|it| it.0 < card as usize)].1;
            self.log(Line::shuffled_from((rules, memory), deck, depth), Masked::NOTHING);
        }
    }

    pub(super) fn destroy(&mut self, memory: &Memory, slot: usize) {
        let rules = self.rules;
        if rules.facts.hidden_information {
            for (place, _) in rules.program.places.of(Some(Class::Token)) {
                let address = self.position(memory).address(Slot { place, index: slot });
                self.sight.secrets.set(address, Audience::NOBODY);
                self.sight.monitor.iter_mut().for_each(|monitor| monitor.forget(address));
            }
        }
        self.sight.tokens.lift(rules, memory, slot);
    }
}
