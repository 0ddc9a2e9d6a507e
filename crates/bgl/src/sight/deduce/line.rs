//! One way that a move might have gone, as far as a spectator could follow it.

use super::matcher::Unknowns;
use super::{Evidence, Pick};
use crate::Rules;
use crate::interpret::Slot;
use crate::ir::{BlockId, Builtin, Offer, VariableId};
use crate::script::Exposure;
use crate::sight::Audience;
use crate::sight::flow::Store;
use crate::state::{Phase, State};
use crate::value::{Class, Value};

#[derive(Clone)]
pub(super) struct Line {
    pub state: State,
    pub block: BlockId,
    /// How many of the block's instructions are done.
    pub done: usize,
    /// The first of the move's events that it has yet to account for.
    pub event: usize,
    pub unknowns: Unknowns,
    /// What `Evaluate` last gave, if that is known.
    pub operand: Option<Value>,
}

impl Line {
    pub fn new(evidence: &Evidence, block: BlockId, event: usize) -> Line {
        let (state, unknowns) = (evidence.before.clone(), Unknowns::new(evidence));
        Line { state, block, done: 0, event, unknowns, operand: None }
    }

    pub fn after(&self, rules: &Rules, pick: Pick) -> Line {
        let (mut line, arm) = (self.clone(), &rules.decision(pick.decision).arms[pick.arm]);
        if let (Offer::Members { into, .. }, Some(member)) = (&arm.offer, pick.member) {
            line.set(rules, *into, member);
        }
        line.go_to(arm.then)
    }

    pub fn set(&mut self, rules: &Rules, variable: VariableId, value: Value) {
        self.state.make_room(rules);
        self.state.memory.set(rules.layout.variables[variable], 0, value);
        self.unknowns.learn(Store::Variable(variable));
    }

    pub fn go_to(self, block: BlockId) -> Line {
        Line { block, done: 0, ..self }
    }

    pub fn is_same(&self, other: &Line) -> bool {
        (self.block, self.done, self.event) == (other.block, other.done, other.event)
            && self.unknowns == other.unknowns
            && self.state.memory.words == other.state.memory.words
    }

    /// With the room that holds what is needed only between decisions.
    pub fn copy(&self) -> Line {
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
            |card| rules.audience_of_deck(seen.deck_of(rules, card)) == Audience::Everyone;
        let differ = |slot: Slot, values: [Value; 2]| {
            values[0] != values[1]
                && values.iter().all(|&it| rules.world.index(Class::Card, it).is_none())
                && self.unknowns.knows(evidence, own, slot)
        };
        let mut is_same = !rules.script.variables.keys().any(|&id| {
            differ(Slot::Variable(id), [own, seen].map(|memory| memory.variable(rules, id)))
        });
        let mut tokens = Vec::new();
        own.each_token(rules, |slot| tokens.push(slot));
        is_same &= tokens.iter().all(|&slot| {
            let [own, seen] = [own, seen].map(|it| it.builtin(rules, Builtin::TokenOwner, slot));
            own == seen
        });
        for &id in rules.script.columns.keys().filter(|&&id| rules.program.columns[id].assigned) {
            let holders: Vec<_> = match rules.program.columns[id].class {
                Class::Token => tokens.clone(),
                Class::Card => {
                    rules.world.indices(Class::Card).filter(|&it| is_in_sight(it)).collect()
                }
                class => rules.world.indices(class).collect(),
            };
            is_same &= !holders.into_iter().any(|at| {
                differ(Slot::Column(id, at), [own, seen].map(|it| it.column(rules, id, at)))
                    && rules.exposure(own, id, at) == Exposure::Open
            });
        }
        is_same
    }
}
