//! One way that a move might have gone, as far as a spectator could follow it.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::Read;
use ruleplay_bgl_ir::state::{Phase, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Builtin, Exposure, Offer, PlaceId, Rules, Slot, Storage};

use super::matcher::Unknowns;
use super::{Evidence, Pick};

#[derive(Clone)]
pub(super) struct Path {
    pub state: State,
    pub block: BlockId,
    /// How many of the block's instructions are done.
    pub done: usize,
    /// The first of the move's events that it has yet to account for.
    pub event: usize,
    pub unknowns: Unknowns,
}

impl Path {
    pub fn new(evidence: &Evidence, block: BlockId, event: usize) -> Path {
        let (state, unknowns) = (evidence.before.clone(), Unknowns::new(evidence));
        Path { state, block, done: 0, event, unknowns }
    }

    pub fn after(&self, rules: &Rules, pick: Pick) -> Path {
        let (mut path, arm) = (self.clone(), &rules.program.decision(pick.decision).arms[pick.arm]);
        if let (Offer::Members { into, .. }, Some(member)) = (&arm.offer, pick.member) {
            path.set(rules, *into, member);
        }
        path.go_to(arm.then)
    }

    pub fn set(&mut self, rules: &Rules, variable: PlaceId, value: Value) {
        self.state.make_room(rules);
        self.state.memory.set_variable(rules, variable, value);
        self.unknowns.learn(rules, Storage::Place(variable));
    }

    pub fn go_to(self, block: BlockId) -> Path {
        Path { block, done: 0, ..self }
    }

    pub fn is_same(&self, other: &Path) -> bool {
        (self.block, self.done, self.event) == (other.block, other.done, other.event)
            && self.unknowns == other.unknowns
            && self.state.memory.words == other.state.memory.words
    }

    /// With the room that holds what is needed only between decisions.
    pub fn copy(&self) -> Path {
        let mut copy = self.clone();
        copy.state.memory.clone_from(&self.state.memory);
        copy
    }

    /// Whether all that is known of its last position is as everyone sees it.
    pub fn ends_as_seen(&self, evidence: &Evidence, phase: Phase) -> bool {
        let (rules, own, seen) = (evidence.rules, &self.state.memory, evidence.after);
        if seen.phase() != phase
            || evidence.next_public(self.event).is_some()
            || (phase == Phase::Deciding && own.mover(rules) != seen.mover(rules))
        {
            return false;
        }
        let is_in_sight =
            |card| rules.steady_audience(seen.deck_of(rules, card)) == Audience::EVERYONE;
        let differ = |slot: Slot, values: [Value; 2]| {
            values[0] != values[1]
                && values.iter().all(|&it| rules.world.index(Class::Card, it).is_none())
                && self.unknowns.knows(evidence, own, Read::Slot(slot))
        };
        let mut tokens = Vec::new();
        own.each_token(rules, |slot| tokens.push(slot));
        let mut is_same = tokens.iter().all(|&slot| {
            let [own, seen] = [own, seen].map(|it| it.builtin(rules, Builtin::TokenOwner, slot));
            own == seen
        });
        for (id, place) in
            rules.program.places.iter().filter(|(_, it)| it.is_open() && it.is_mutable())
        {
            let indices: Vec<_> = match place.class {
                Some(Class::Token) => tokens.clone(),
                Some(Class::Card) => {
                    place.indices(&rules.world).filter(|&it| is_in_sight(it)).collect()
                }
                _ => place.indices(&rules.world).collect(),
            };
            is_same &= !indices.into_iter().map(|index| Slot { place: id, index }).any(|slot| {
                differ(slot, [own, seen].map(|it| it.load(rules, id, slot.index)))
                    && rules.exposure(own, slot) == Exposure::Open
            });
        }
        is_same
    }
}
