//! What a spectator knows along a path, and whether its actions are those that everyone saw.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::bits::{self, Bits};
use ruleplay_bgl_ir::interpret::{Read, TraceEvent, Tracer};
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exposure, Program, Rules, Slot, Storage};
use ruleplay_core::Viewer;

use super::Evidence;
use crate::sight::events::{LogEntry, first_sentence, message};
use crate::sight::flow::may_hold_card;
use crate::sight::lines::{self, Line, What};
use crate::sight::shown::Shown;

#[derive(Clone, PartialEq)]
pub(super) struct Unknowns {
    /// What a hidden value may have reached in an earlier move. It counts for what nobody sees.
    tainted: Bits,
    /// What one has reached along the path.
    lost: Bits,
    has_shuffled: bool,
}

impl Unknowns {
    pub fn new(evidence: &Evidence) -> Unknowns {
        let (rules, none) =
            (evidence.rules, Bits::empty(evidence.rules.program.storages().count()));
        let mut unknowns = Unknowns { tainted: none.clone(), lost: none, has_shuffled: false };
        if evidence.before.memory.phase() == Phase::Deciding {
            for &storage in &evidence.flow.taint.storages {
                unknowns.tainted.insert(rules.program.index_of(storage));
                if may_hold_card(rules, storage) {
                    unknowns.lose(rules, storage);
                }
            }
        }
        unknowns.learn(rules, Storage::Place(Program::ME));
        unknowns
    }

    pub fn lose(&mut self, rules: &Rules, storage: Storage) {
        self.lost.insert(rules.program.index_of(storage));
    }

    pub fn learn(&mut self, rules: &Rules, storage: Storage) {
        let bit = rules.program.index_of(storage);
        [&mut self.tainted, &mut self.lost].into_iter().for_each(|it| bits::remove(&mut it.0, bit));
    }

    pub fn has_value(&self, rules: &Rules, storage: Storage) -> bool {
        let bit = rules.program.index_of(storage);
        !self.tainted.contains(bit) && !self.lost.contains(bit)
    }

    /// The path's own shuffle is not the true one, so from here on no card is known.
    pub fn shuffle(&mut self, rules: &Rules) {
        self.has_shuffled = true;
        let all = rules.program.storages();
        all.filter(|&it| may_hold_card(rules, it)).for_each(|it| self.lose(rules, it));
    }

    fn knows_face(&self, evidence: &Evidence, card: usize) -> bool {
        let (rules, memory) = (evidence.rules, &evidence.before.memory);
        !self.has_shuffled
            && rules.steady_audience(memory.deck_of(rules, card)) == Audience::EVERYONE
    }

    pub fn knows(&self, evidence: &Evidence, memory: &Memory, read: Read) -> bool {
        let (rules, slot) = match read {
            Read::Face(card) => return self.knows_face(evidence, card),
            Read::Slot(slot) => (evidence.rules, slot),
        };
        let is_on_card = rules.program.places[slot.place].class == Some(Class::Card);
        let storage = Storage::Place(slot.place);
        match rules.exposure(memory, slot) {
            _ if is_on_card && !self.knows_face(evidence, slot.index) => false,
            Exposure::Open => !self.lost.contains(rules.program.index_of(storage)),
            Exposure::Working => self.has_value(rules, storage),
            Exposure::Secret => false,
        }
    }
}

pub(super) struct Matcher<'a> {
    pub evidence: &'a Evidence<'a>,
    pub unknowns: &'a mut Unknowns,
    pub event: &'a mut usize,
    pub fits: bool,
}

impl Matcher<'_> {
    /// Takes the next line that everyone saw, which with its parts must pass this test.
    fn expect(&mut self, is_it: impl FnOnce(&[LogEntry]) -> bool) {
        match self.evidence.next_public(*self.event) {
            Some((at, _)) if is_it(first_sentence(&self.evidence.events[at..])) => {
                *self.event = at + 1
            }
            _ => self.fits = false,
        }
    }

    /// A message to all, whose values are not known.
    pub fn say(&mut self, own: usize) {
        let rules = self.evidence.rules;
        self.expect(|sentence| {
            let What::Said(said) = sentence[0].what else { return false };
            let text = message(rules, said, &sentence[1..], Viewer::Spectator);
            match &rules.script.messages[own][..] {
                [Some(whole)] => text == *whole,
                parts => parts.iter().flatten().all(|words| text.contains(words)),
            }
        });
    }

    fn line(&mut self, own: Line, memory: &Memory) {
        let (evidence, rules) = (self.evidence, self.evidence.rules);
        if let What::Said(said) = own.what {
            return self.say(said);
        }
        let card = rules.world.index(Class::Card, own.value);
        let is_known = card.is_none_or(|card| self.unknowns.knows_face(evidence, card));
        self.expect(|sentence| {
            match (without_order(sentence[0].what), sentence[0].value.to(Viewer::Spectator)) {
                (what, _) if what != without_order(own.what) => false,
                (_, Shown::Token { field, .. }) => rules
                    .world
                    .index(Class::Token, own.value)
                    .is_some_and(|it| memory.field_of(rules, it) == field as usize),
                (_, seen) => !is_known || seen.may_be(rules, memory, own.value),
            }
        });
    }
}

/// A path may have its cards and tokens in another order.
fn without_order(what: What) -> What {
    match what {
        What::RevealedCards { deck, .. } => What::RevealedCards { deck, depth: None },
        What::Destroyed { kind, field, .. } => What::Destroyed { kind, field, height: 0 },
        What::Changed { kind, into, field, .. } => What::Changed { kind, into, field, height: 0 },
        What::TokenMoved { kind, from, to, .. } => What::TokenMoved { kind, from, to, height: 0 },
        other => other,
    }
}

impl Tracer for Matcher<'_> {
    fn follows_reads(&self) -> bool {
        true
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        self.unknowns.knows(self.evidence, memory, read)
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let rules = self.evidence.rules;
        match event {
            // One slot of an attribute leaves the others as they were.
            TraceEvent::Assigned(slot) if rules.program.places[slot.place].class.is_some() => {}
            TraceEvent::Assigned(Slot { place, .. }) | TraceEvent::Yielded { into: place, .. } => {
                self.unknowns.learn(rules, Storage::Place(place));
            }
            TraceEvent::Gathered(of) => self.unknowns.learn(rules, Storage::Loop(of)),
            TraceEvent::Passed(of) => {
                self.unknowns.learn(rules, Storage::Place(rules.program.loops[of].member))
            }
            _ => lines::of_event((rules, memory), event, |line| {
                if line.audience == Audience::EVERYONE && !line.what.is_part() {
                    self.line(line, memory);
                }
            }),
        }
    }
}
