//! Whether a viewer could have worked a move out for themselves, as far as it has gone.
//!
//! Until the rules read something that is hidden from the viewer, all that they do follows from
//! what the viewer knows. So the values in between can be shown. After that, even *when* a value
//! changes could give a secret away.

use std::cell::Cell;

use foldhash::HashSet;
use ruleplay_bgl_ir::interpret::{Read, TraceEvent};
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exposure, LoopId, Program, Slot, Storage};
use ruleplay_core::Viewer;

use crate::sight::knowledge::Sight;
use crate::sight::position::Position;
use crate::sight::watching::Watching;

pub(super) struct Foresight<'a> {
    watching: &'a Watching,
    viewer: Viewer,
    is_lost: Cell<bool>,
    /// What this move has stored or listed so far.
    stored: HashSet<Slot>,
    listed: HashSet<LoopId>,
    /// The cards that it has revealed to the viewer, until they may have moved.
    revealed: HashSet<usize>,
}

impl<'a> Foresight<'a> {
    /// `chosen` is the variable that took the choice.
    pub fn new(watching: &'a Watching, viewer: Viewer, chosen: Option<Slot>) -> Self {
        let stored = chosen.into_iter().chain([Slot::variable(Program::ME)]).collect();
        let (is_lost, listed, revealed) = Default::default();
        Foresight { watching, viewer, is_lost, stored, listed, revealed }
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.get()
    }

    /// Whether it can still be lost.
    pub fn is_at_stake(&self) -> bool {
        self.watching.rules.facts.hidden_information
            && self.viewer != Viewer::Referee
            && !self.is_lost()
    }

    pub fn lose(&self) {
        self.is_lost.set(self.is_lost() || self.is_at_stake());
    }

    pub fn note(&mut self, event: TraceEvent, memory: &Memory) {
        let Watching { rules, flow, .. } = self.watching;
        match event {
            TraceEvent::Assigned(slot) => _ = self.stored.insert(slot),
            TraceEvent::Yielded { into, .. } => _ = self.stored.insert(Slot::variable(into)),
            TraceEvent::Gathered(of) => _ = self.listed.insert(of),
            TraceEvent::Passed(of) => {
                if !self.listed.contains(&of) && flow.taint.storages.contains(&Storage::Loop(of)) {
                    self.lose();
                }
                self.stored.insert(Slot::variable(rules.program.loops[of].member));
            }
            TraceEvent::Tells { cue: ruleplay_bgl_ir::Cue::Reveal, values, to }
                if to.is_none_or(|seat| self.viewer == Viewer::Seat(seat)) =>
            {
                match rules.world.classify(values[0]) {
                    Some((Class::Deck, deck)) => self.revealed.extend(memory.cards_in(rules, deck)),
                    Some((Class::Card, card)) => _ = self.revealed.insert(card),
                    _ => {}
                }
            }
            TraceEvent::Shuffles { .. } | TraceEvent::MovesCard { .. } => self.revealed.clear(),
            _ => {}
        }
    }

    /// The card that an action moves is exempt, since the log tells all that comes of it.
    pub fn read(&self, read: Read, (memory, sight): (&Memory, &Sight), moves_a_card: bool) {
        let rules = &*self.watching.rules;
        let is_known = match read {
            Read::Face(card) => self.sees(memory, card),
            Read::Slot(slot) => {
                let held =
                    rules.world.index(Class::Card, memory.load(rules, slot.place, slot.index));
                match held.map(|card| self.sees(memory, card)) {
                    Some(false) => moves_a_card,
                    seen => self.knows(slot, seen.is_some(), (memory, sight)),
                }
            }
        };
        if !is_known {
            self.lose();
        }
    }

    fn sees(&self, memory: &Memory, card: usize) -> bool {
        self.is_face_up(memory, card) || self.revealed.contains(&card)
    }

    fn is_face_up(&self, memory: &Memory, card: usize) -> bool {
        let rules = &*self.watching.rules;
        rules.audience_of_deck(memory, memory.deck_of(rules, card)).includes(self.viewer)
    }

    fn knows(&self, slot: Slot, holds_seen_card: bool, (memory, sight): (&Memory, &Sight)) -> bool {
        let Watching { rules, flow, .. } = self.watching;
        let place = &rules.program.places[slot.place];
        let sees_holder = match (place.class, place.is_mutable()) {
            (Some(Class::Card), true) => self.is_face_up(memory, slot.index),
            (Some(Class::Card), false) => self.sees(memory, slot.index),
            _ => true,
        };
        let is_in_sight = sight.audience(rules, memory, slot).includes(self.viewer);
        if !sees_holder || !is_in_sight || rules.exposure(memory, slot) != Exposure::Working {
            return sees_holder && is_in_sight;
        }
        if !flow.taint.storages.contains(&Storage::Place(slot.place)) {
            return true;
        }
        let address = Position { rules, memory, tokens: &sight.tokens }.address(slot);
        let label = sight.monitor.as_ref().map(|it| it.labels.of_value(address));
        // Nothing follows what an `AFTER` reads.
        !rules.script.foreseen.contains(&slot.place)
            && (self.stored.contains(&slot)
                || !flow.hides_draws()
                    && label.map_or(holds_seen_card, |it| it.known_to.includes(self.viewer)))
    }
}
