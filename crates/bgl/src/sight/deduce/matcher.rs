//! What a spectator knows along a path, and whether its actions are those that everyone saw.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::bits::{self, Bits};
use ruleplay_bgl_ir::interpret::{Read, TraceEvent, Tracer};
use ruleplay_bgl_ir::script::Cue;
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Exposure, Program, Rules, Slot, Storage};
use ruleplay_core::Viewer;

use super::Evidence;
use crate::sight::Shown;
use crate::sight::events::{Logged, message};
use crate::sight::flow::may_hold_card;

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
            && rules.audience_of_deck(memory.deck_of(rules, card)) == Audience::Everyone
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
    pub operand: &'a mut Option<Value>,
    pub fits: bool,
}

impl Matcher<'_> {
    /// Takes the next event that everyone saw, which must pass this test.
    fn expect(&mut self, is_it: impl FnOnce(&Logged) -> bool) {
        match self.evidence.next_public(*self.event) {
            Some((index, what)) if is_it(what) => *self.event = index + 1,
            _ => self.fits = false,
        }
    }

    /// Returns whether it can be told what the cue does.
    pub fn cue(&mut self, cue: &Cue, memory: &Memory) -> bool {
        let rules = self.evidence.rules;
        match cue {
            Cue::Say { parts, to_one: false } => self.expect(|what| {
                let Logged::Said(said) = what else { return false };
                let text = message(rules, said, Viewer::Spectator);
                match &parts[..] {
                    [Some(whole)] => text == *whole,
                    parts => parts.iter().flatten().all(|words| text.contains(words)),
                }
            }),
            Cue::Reveal { to_one: false } => {
                match self.operand.map(|it| rules.world.classify(it)) {
                    None => return false,
                    Some(Some((class, index))) => self.reveal(memory, class, index),
                    Some(None) => {}
                }
            }
            Cue::Passage(_) | Cue::Say { to_one: true, .. } | Cue::Reveal { to_one: true } => {}
        }
        true
    }

    fn reveal(&mut self, memory: &Memory, class: Class, index: usize) {
        let rules = self.evidence.rules;
        let is_shown = |shown: usize| move |what: &Logged| matches!(*what, Logged::RevealedCards { deck, .. } if deck == shown);
        match class {
            Class::Deck => self.expect(is_shown(index)),
            Class::Card => self.expect(is_shown(memory.deck_of(rules, index))),
            _ if rules.secrets_of(memory, class, index).next().is_none() => {}
            _ => self.expect(|what| match *what {
                Logged::RevealedSecrets { holder: Shown::Player(seat), .. } => {
                    (class, index) == (Class::Player, seat)
                }
                Logged::RevealedSecrets { holder: Shown::Token { field, .. }, .. } => {
                    class == Class::Token && field == memory.field_of(rules, index)
                }
                _ => false,
            }),
        }
    }

    fn move_cards(&mut self, (first, count): (usize, usize), decks: (usize, usize)) {
        let rules = self.evidence.rules;
        let face =
            self.unknowns.knows_face(self.evidence, first).then(|| rules.first_copies[first]);
        self.expect(|what| {
            let Logged::CardsMoved { cards, from, to } = what else { return false };
            let is_other = match cards[0].to(Viewer::Spectator) {
                Shown::Card(seen) => face.is_some_and(|face| face != seen),
                _ => false,
            };
            (*from, *to) == decks && cards.len() == count && !is_other
        });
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
        let token = |slot| (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
        match event {
            TraceEvent::Evaluated(value, _) => *self.operand = Some(value),
            // One slot of an attribute leaves the others as they were.
            TraceEvent::Assigned(slot) if rules.program.places[slot.place].class.is_some() => {}
            TraceEvent::Assigned(Slot { place, .. }) | TraceEvent::Yielded { into: place, .. } => {
                self.unknowns.learn(rules, Storage::Place(place));
            }
            TraceEvent::Gathered(of) => self.unknowns.learn(rules, Storage::Loop(of)),
            TraceEvent::Passed(of) => self.unknowns.learn(rules, Storage::Place(rules.program.loops[of].member)),
            TraceEvent::Tested => {}
            TraceEvent::Retired { won: own } => self.expect(|what| {
                matches!(*what, Logged::Out { seat, won } if (seat, won) == (memory.mover(rules), own))
            }),
            TraceEvent::Spawns { kind: own, field: on } => self.expect(|what| {
                matches!(*what, Logged::Spawned { owner, kind, field }
                    if (owner, kind, field) == (memory.mover(rules), own, on))
            }),
            TraceEvent::Destroys { slot } => self.expect(|what| {
                matches!(*what, Logged::Destroyed { kind, field } if (kind, field) == token(slot))
            }),
            TraceEvent::MovesToken { slot, field } => self.expect(|what| {
                matches!(*what, Logged::TokenMoved { kind, from, to }
                    if (kind, from) == token(slot) && to == field)
            }),
            TraceEvent::MovesCard { card, deck } => {
                self.move_cards((card, 1), (memory.deck_of(rules, card), deck));
            }
            TraceEvent::Deals { count, from, to } => {
                let mut dealt = memory.cards_in(rules, from).take(count.max(0) as usize);
                if let Some(first) = dealt.next().filter(|_| from != to) {
                    self.move_cards((first, 1 + dealt.count()), (from, to));
                }
            }
            TraceEvent::Shuffles { deck } => {
                self.expect(|what| matches!(*what, Logged::Shuffled(seen) if seen == deck));
            }
        }
    }
}
