//! `SAY` and `REVEAL`.

use ruleplay_core::Viewer;

use super::Onlooker;
use crate::interpret::Slot;
use crate::script::Cue;
use crate::sight::Audience;
use crate::sight::events::Happening;
use crate::sight::monitor::{Monitor, Operand};
use crate::state::Memory;
use crate::value::{Class, Value};

impl Onlooker<'_> {
    pub(super) fn cue(&mut self, cue: &Cue, memory: &Memory) {
        let mut audience = |to_one: bool| match to_one.then(|| self.operands.pop()).flatten() {
            Some((player, _)) => Audience::only(Some(player.value.since(Value::FIRST_PLAYER))),
            None => Audience::Everyone,
        };
        match cue {
            Cue::Passage(passage) => self.knowledge.traffic.passages.push(*passage),
            Cue::Say { parts, to_one } => {
                let audience = audience(*to_one);
                self.say(memory, parts, audience);
            }
            Cue::Reveal { to_one } => {
                let audience = audience(*to_one);
                let (subject, _) = self.operands.pop().expect("a cue follows its operands");
                self.reveal(memory, subject, audience);
            }
        }
    }

    fn reveal(&mut self, memory: &Memory, subject: Operand, audience: Audience) {
        let rules = self.rules;
        let (deck, place, cards) = match rules.world.classify(subject.value) {
            Some((Class::Deck, deck)) => (deck, None, memory.cards_in(rules, deck).collect()),
            Some((Class::Card, card)) => {
                let deck = memory.deck_of(rules, card);
                (deck, Some(memory.depth_of(rules, card) + 1), vec![card])
            }
            Some((class, index)) => return self.reveal_secrets(memory, class, index, audience),
            None => return,
        };
        for (viewer, sight) in self.knowledge.each_sight() {
            for &card in cards.iter().filter(|_| audience.includes(viewer)) {
                sight.pools.single_out(card);
                sight.pools.set_apart(card, deck);
            }
        }
        if let Some(Monitor { tracking, .. }) = self.knowledge.monitor.as_deref_mut() {
            cards.iter().for_each(|&card| tracking.show(rules, memory, card, audience));
            subject.reference.into_iter().for_each(|it| _ = tracking.point_out(it.made, audience));
        }
        let faces = cards.iter().map(|&card| rules.first_copies[card]).collect();
        self.tell_to(audience, Happening::RevealedCards { deck, place, faces });
    }

    fn reveal_secrets(&mut self, memory: &Memory, class: Class, index: usize, audience: Audience) {
        let (rules, mut secrets) = (self.rules, Vec::new());
        for column in rules.secrets_of(memory, class, index) {
            let (table, slot) = (self.table(memory), Slot::Column(column, index));
            let value =
                self.veiled(memory, table.value(slot), rules.program.columns[column].ty.names);
            let address = table.address(slot);
            secrets.push((column, value.secret_of(self.knowledge.followers(rules, memory, slot))));
            self.knowledge.secrets.reveal(address, audience);
        }
        if !secrets.is_empty() {
            let holder = self.veiled(memory, rules.world.element(class, index), None);
            let holder = holder.to(Viewer::Spectator);
            self.tell_to(audience, Happening::RevealedSecrets { holder, secrets });
        }
    }

    fn say(&mut self, memory: &Memory, written: &[Option<String>], audience: Audience) {
        let (mut operands, mut parts) =
            (std::mem::take(&mut self.operands).into_iter(), Vec::new());
        for text in written {
            if let Some(text) = text {
                parts.push(Err(text.clone()));
                continue;
            }
            let (Operand { value, label, reference }, names) =
                operands.next().expect("a cue follows its operands");
            let mut value = self.veiled(memory, value, names);
            if let Some((monitor, reference)) = self.knowledge.monitor.as_ref().zip(reference) {
                value = monitor.veiled(self.table(memory), value, reference);
            }
            if label.draws != 0 && self.has_room() {
                self.unsettled.push((self.knowledge.events.len(), parts.len(), value, label));
            }
            parts.push(Ok(value.secret_of(label.audience(&self.draws.audiences))));
        }
        self.tell_to(audience, Happening::Said(parts));
    }
}
