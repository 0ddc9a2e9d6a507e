//! `SAY` and `REVEAL`.

use ruleplay_bgl_ir::Slot;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::script::Cue;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_core::Viewer;

use super::Recorder;
use crate::sight::events::Logged;
use crate::sight::monitor::{Monitor, Operand};

impl Recorder<'_> {
    pub(super) fn cue(&mut self, cue: &Cue, memory: &Memory) {
        let mut audience = |to_one: bool| match to_one.then(|| self.operands.pop()).flatten() {
            Some((player, _)) => Audience::only(Some(player.value.since(Value::FIRST_PLAYER))),
            None => Audience::Everyone,
        };
        match cue {
            Cue::Passage(passage) => self.knowledge.coverage.passages.push(*passage),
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
        self.tell_to(audience, Logged::RevealedCards { deck, place, faces });
    }

    fn reveal_secrets(&mut self, memory: &Memory, class: Class, index: usize, audience: Audience) {
        let (rules, mut secrets) = (self.rules, Vec::new());
        for place in rules.secrets_of(memory, class, index) {
            let (position, slot) = (self.position(memory), Slot { place, index });
            let value =
                self.masked(memory, position.value(slot), rules.program.places[place].ty.names);
            let address = position.address(slot);
            secrets.push((place, value.secret_of(self.knowledge.followers(rules, memory, slot))));
            self.knowledge.secrets.reveal(address, audience);
        }
        if !secrets.is_empty() {
            let holder = self.masked(memory, rules.world.element(class, index), None);
            let holder = holder.to(Viewer::Spectator);
            self.tell_to(audience, Logged::RevealedSecrets { holder, secrets });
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
            let mut value = self.masked(memory, value, names);
            if let Some((monitor, reference)) = self.knowledge.monitor.as_ref().zip(reference) {
                value = monitor.masked(self.position(memory), value, reference);
            }
            if label.draws != 0 && self.has_room() {
                self.unsettled.push((self.knowledge.events.len(), parts.len(), value, label));
            }
            parts.push(Ok(value.secret_of(label.audience(&self.draws.audiences))));
        }
        self.tell_to(audience, Logged::Said(parts));
    }
}
