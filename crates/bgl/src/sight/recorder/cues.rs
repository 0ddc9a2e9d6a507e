//! `SAY` and `REVEAL`.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::TraceEvent;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Instruction, Slot};
use ruleplay_core::Viewer;

use super::Recorder;
use crate::sight::lines::{self, Line, What};
use crate::sight::shown::Masked;

impl Recorder<'_> {
    pub(super) fn say(&mut self, event: TraceEvent, memory: &Memory) {
        let Some(Instruction::Tell { operands, .. }) = self.instruction() else { return };
        lines::of_event((self.rules, memory), event, |line| match line.what {
            What::Value(nth) => {
                let value = self.masked(memory, line.value, operands[nth].ty.names);
                self.log_said(memory, line, (nth, value));
            }
            _ => _ = self.log(line, Masked::NOTHING),
        });
    }

    pub(super) fn reveal(&mut self, event: TraceEvent, memory: &Memory) {
        let rules = self.rules;
        lines::of_event((rules, memory), event, |line| {
            let value = match line.what {
                What::RevealedCard => self.reveal_card(memory, line),
                What::Secret { place, holder } => {
                    let slot = Slot { place, index: holder };
                    let address = self.position(memory).address(slot);
                    self.sight.secrets.reveal(address, line.audience);
                    let value =
                        self.masked(memory, line.value, rules.program.places[place].ty.names);
                    value.secret_of(self.sight.followers(rules, memory, slot))
                }
                _ => self.masked(memory, line.value, None),
            };
            self.log(line, value);
        });
    }

    fn reveal_card(&mut self, memory: &Memory, Line { value, audience, .. }: Line) -> Masked {
        let (rules, card) = (self.rules, value.since(self.rules.world.first(Class::Card)));
        for (seat, pools) in self.sight.pools.iter_mut().enumerate() {
            let (viewer, deck) = (Viewer::Seat(seat), memory.deck_of(rules, card));
            if audience.includes(viewer) && !rules.audience_of_deck(memory, deck).includes(viewer) {
                pools.show(card, deck);
            }
        }
        if rules.script.onlookers.is_some() {
            self.sight.cards.note(
                card,
                rules.audience_of_deck(memory, memory.deck_of(rules, card)),
                audience,
            );
        }
        self.sight
            .monitor
            .iter_mut()
            .for_each(|it| it.tracking.show(rules, memory, card, audience));
        Masked::card(rules, memory, card).also_for(Audience::EVERYONE)
    }
}
