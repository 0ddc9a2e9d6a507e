//! What a spectator knows along a line, and whether its deeds are those that everyone saw.

use ruleplay_core::Viewer;

use super::Evidence;
use crate::Rules;
use crate::bits::{self, Bits};
use crate::interpret::{Deed, Slot, Witness};
use crate::ir::Program;
use crate::script::{Cue, Exposure};
use crate::sight::events::{Happening, message};
use crate::sight::flow::Store;
use crate::sight::{Audience, Shown};
use crate::state::{Memory, Phase};
use crate::value::{Class, Value};

#[derive(Clone, PartialEq)]
pub(super) struct Unknowns {
    /// What a hidden value may have reached in an earlier move. It counts for what nobody sees.
    tainted: Bits,
    /// What one has reached along the line.
    spoilt: Bits,
    /// The first bits of the columns and of the loops.
    starts: [usize; 2],
    has_shuffled: bool,
}

impl Unknowns {
    pub fn new(evidence: &Evidence) -> Unknowns {
        let (rules, program) = (evidence.rules, &evidence.rules.program);
        let starts = [program.variables.len(), program.variables.len() + program.columns.len()];
        let none = Bits::empty(starts[1] + program.loops.len());
        let mut unknowns =
            Unknowns { tainted: none.clone(), spoilt: none, starts, has_shuffled: false };
        if evidence.before.memory.phase() == Phase::Deciding {
            for &store in &rules.flow().taint.stores {
                unknowns.tainted.insert(unknowns.bit(store));
                if store.may_hold_card(rules) {
                    unknowns.spoil(store);
                }
            }
        }
        unknowns.learn(Store::Variable(Program::ME));
        unknowns
    }

    fn bit(&self, store: Store) -> usize {
        match store {
            Store::Variable(variable) => variable,
            Store::Column(column) => self.starts[0] + column,
            Store::Loop(of) => self.starts[1] + of,
        }
    }

    pub fn spoil(&mut self, store: Store) {
        self.spoilt.insert(self.bit(store));
    }

    pub fn learn(&mut self, store: Store) {
        let bit = self.bit(store);
        [&mut self.tainted, &mut self.spoilt]
            .into_iter()
            .for_each(|it| bits::remove(&mut it.0, bit));
    }

    pub fn has_value(&self, store: Store) -> bool {
        !self.tainted.contains(self.bit(store)) && !self.spoilt.contains(self.bit(store))
    }

    /// The line's own shuffle is not the true one, so from here on no card is known.
    pub fn shuffle(&mut self, rules: &Rules) {
        self.has_shuffled = true;
        Store::all(rules).filter(|it| it.may_hold_card(rules)).for_each(|it| self.spoil(it));
    }

    fn knows_face(&self, evidence: &Evidence, card: usize) -> bool {
        let (rules, memory) = (evidence.rules, &evidence.before.memory);
        !self.has_shuffled
            && rules.audience_of_deck(memory.deck_of(rules, card)) == Audience::Everyone
    }

    pub fn knows(&self, evidence: &Evidence, memory: &Memory, slot: Slot) -> bool {
        let rules = evidence.rules;
        let (store, exposure) = match slot {
            Slot::Face(card) => return self.knows_face(evidence, card),
            Slot::Variable(variable) => {
                (Store::Variable(variable), rules.script.variable(variable))
            }
            Slot::Column(id, card)
                if rules.program.columns[id].class == Class::Card
                    && !self.knows_face(evidence, card) =>
            {
                return false;
            }
            Slot::Column(id, index) => (Store::Column(id), rules.exposure(memory, id, index)),
        };
        match exposure {
            Exposure::Open => !self.spoilt.contains(self.bit(store)),
            Exposure::Working => self.has_value(store),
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
    fn expect(&mut self, is_it: impl FnOnce(&Happening) -> bool) {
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
                let Happening::Said(said) = what else { return false };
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
        let is_shown = |shown: usize| move |what: &Happening| matches!(*what, Happening::RevealedCards { deck, .. } if deck == shown);
        match class {
            Class::Deck => self.expect(is_shown(index)),
            Class::Card => self.expect(is_shown(memory.deck_of(rules, index))),
            _ if rules.secrets_of(memory, class, index).next().is_none() => {}
            _ => self.expect(|what| match *what {
                Happening::RevealedSecrets { holder: Shown::Player(seat), .. } => {
                    (class, index) == (Class::Player, seat)
                }
                Happening::RevealedSecrets { holder: Shown::Token { field, .. }, .. } => {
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
            let Happening::CardsMoved { cards, from, to } = what else { return false };
            let is_other = match cards[0].to(Viewer::Spectator) {
                Shown::Card(seen) => face.is_some_and(|face| face != seen),
                _ => false,
            };
            (*from, *to) == decks && cards.len() == count && !is_other
        });
    }
}

impl Witness for Matcher<'_> {
    fn follows_reads(&self) -> bool {
        true
    }

    fn may_read(&self, slot: Slot, memory: &Memory) -> bool {
        self.unknowns.knows(self.evidence, memory, slot)
    }

    fn see(&mut self, deed: Deed, memory: &Memory) {
        let rules = self.evidence.rules;
        let token = |slot| (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
        match deed {
            Deed::Evaluated(value, _) => *self.operand = Some(value),
            Deed::Set(variable) => self.unknowns.learn(Store::Variable(variable)),
            Deed::Gathered(of) => self.unknowns.learn(Store::Loop(of)),
            Deed::Passed(of) => self.unknowns.learn(Store::Variable(rules.program.loops[of].member)),
            Deed::Stored { .. } | Deed::Rolled { .. } | Deed::Tested => {}
            Deed::Retired { won: own } => self.expect(|what| {
                matches!(*what, Happening::Out { seat, won } if (seat, won) == (memory.mover(rules), own))
            }),
            Deed::Spawns { kind: own, field: on } => self.expect(|what| {
                matches!(*what, Happening::Spawned { owner, kind, field }
                    if (owner, kind, field) == (memory.mover(rules), own, on))
            }),
            Deed::Destroys { slot } => self.expect(|what| {
                matches!(*what, Happening::Destroyed { kind, field } if (kind, field) == token(slot))
            }),
            Deed::MovesToken { slot, field } => self.expect(|what| {
                matches!(*what, Happening::TokenMoved { kind, from, to }
                    if (kind, from) == token(slot) && to == field)
            }),
            Deed::MovesCard { card, deck } => {
                self.move_cards((card, 1), (memory.deck_of(rules, card), deck));
            }
            Deed::Deals { count, from, to } => {
                let mut dealt = memory.cards_in(rules, from).take(count.max(0) as usize);
                if let Some(first) = dealt.next().filter(|_| from != to) {
                    self.move_cards((first, 1 + dealt.count()), (from, to));
                }
            }
            Deed::Shuffles { deck } => {
                self.expect(|what| matches!(*what, Happening::Shuffled(seen) if seen == deck));
            }
        }
    }
}
