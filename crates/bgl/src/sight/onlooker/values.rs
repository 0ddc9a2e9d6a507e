//! Rolls, choices and assignments.

use ruleplay_core::{Move, Seat};

use super::Onlooker;
use crate::interpret::Slot;
use crate::ir::{BlockId, Expr, Offer, Op, VariableId};
use crate::script::Exposure;
use crate::sight::deduce::{Opening, Pick};
use crate::sight::draws::{Draw, Drawn};
use crate::sight::events::{Happening, Outcome, Topic, Witnessed};
use crate::sight::flow::Site;
use crate::sight::labels::Label;
use crate::sight::secrets::{Origin, Outsider, Redraw, Table};
use crate::sight::shown::Veiled;
use crate::sight::{Audience, Knowledge};
use crate::state::Memory;
use crate::value::{Class, Value};

pub(super) struct Pending {
    variable: VariableId,
    event: usize,
    chooser: Option<Seat>,
    /// Worked out only if the rules have a `SECRET`.
    origin: Option<Origin>,
}

impl Onlooker<'_> {
    /// Makes a move, and returns the block that it leads to.
    pub fn choose(&mut self, memory: &mut Memory, mv: Move) -> BlockId {
        let (rules, block, seat) = (self.rules, memory.block(), memory.mover(self.rules));
        let decision = rules.decision(block);
        let Some(position) = memory.arm_of(rules, block, mv) else {
            self.tell(Happening::TimedOut(seat));
            self.opening = Opening::Timeout(decision.timeout);
            return decision.timeout;
        };
        self.at = (block, 0);
        self.forget_overwritten(block);
        let (arm, site) = (&decision.arms[position], Site::Choice(block));
        let (value, into, origin) = match &arm.offer {
            Offer::Label { text, .. } => (Err(text.clone()), None, None),
            Offer::Members { range, into } => {
                let origin = self.outsider(memory, *into).map(|mut it| it.candidates(range));
                memory.choose(rules, block, mv);
                let (value, names) =
                    (memory.variable(rules, *into), range.member_type(&rules.world).names);
                let field = rules.world.index(Class::Field, value);
                self.knowledge.traffic.fields.extend(field.map(|field| field as u32));
                (Ok(self.veiled(memory, value, names)), Some(*into), origin)
            }
        };
        let (label, decoy_test) = self.draw(memory, site, into, value, origin);
        let member = into.map(|into| memory.variable(rules, into));
        let chosen = Pick { decision: block, arm: position, member };
        self.opening = Opening::Choice { chosen, is_told: label == Label::PUBLIC, decoy_test };
        if let Some(monitor) = self.knowledge.monitor.as_mut().filter(|_| decision.arms.len() > 1) {
            monitor.labels.note_test(rules.flow(), block, label);
        }
        arm.then
    }

    pub(super) fn roll(
        &mut self,
        memory: &Memory,
        dice: u32,
        bounds: [(i32, &Expr); 2],
        into: VariableId,
    ) {
        let (rules, (block, done)) = (self.rules, self.at);
        let bounds = self.outsider(memory, into).map(|mut it| it.bounds(bounds));
        let origin = bounds.map(|(low, high)| Origin::Roll { dice, low, high });
        let names = rules.program.variables[into].ty.names;
        let value = self.veiled(memory, memory.variable(rules, into), names);
        self.draw(memory, Site::Roll(block, done), Some(into), Ok(value), origin);
    }

    /// Only if what goes into this variable may be a `SECRET` as it is.
    fn outsider<'m>(&'m self, memory: &'m Memory, into: VariableId) -> Option<Outsider<'m>> {
        let (program, script) = (&self.rules.program, &self.rules.script);
        let may_be_secret = match program.variables[into].name {
            Some(_) => script.variable(into) == Exposure::Secret,
            None => script.columns.keys().any(|&it| script.column_has(it, Exposure::Secret)),
        };
        may_be_secret.then(|| Outsider::new(self.table(memory), &self.knowledge.secrets))
    }

    /// Tells a roll or a choice that has just been made. Returns its label, and the test under
    /// which it is a decoy.
    fn draw(
        &mut self,
        memory: &Memory,
        site: Site,
        into: Option<VariableId>,
        value: Result<Veiled, String>,
        origin: Option<Origin>,
    ) -> (Label, Option<BlockId>) {
        let (rules, seat, event) =
            (self.rules, memory.mover(self.rules), self.knowledge.events.len());
        let drawn = into.map_or(Value::MISSING, |into| memory.variable(rules, into));
        let (is_roll, what) = match site {
            Site::Roll(..) => (true, Drawn::Roll { site, number: drawn.0 as i32 }),
            Site::Choice(_) => (false, Drawn::Choice),
        };
        let labels = self.knowledge.monitor.as_ref().map(|monitor| &monitor.labels);
        let veil = self.draws.veil((rules, memory), labels, site, into);
        let label = veil.map_or(Label::PUBLIC, |veil| self.draws.add(Draw { event, what }, veil));
        let audience = veil.map_or(Audience::Everyone, |veil| veil.audience);
        let named = into.filter(|&into| rules.program.variables[into].name.is_some());
        let topic = named.map_or(Topic::Nowhere, Topic::Variable);
        self.tell(Happening::Outcome(Outcome { seat, is_roll, value, audience, topic }));

        if let Some(variable) = into {
            let slot = Slot::Variable(variable);
            self.monitor(memory, |monitor, table, _| {
                let operand = monitor.drawn(table, drawn, label);
                monitor.assign(table, site.block(), slot, operand);
            });
            let pending = Pending { variable, event, chooser: (!is_roll).then_some(seat), origin };
            match named {
                Some(_) => self.note_secret(memory, slot, Some(pending)),
                None => self.pending = Some(pending),
            }
        }
        (label, veil.and_then(|veil| veil.decoy_test))
    }

    /// `value` has just been stored.
    pub(super) fn assigned(&mut self, memory: &Memory, slot: Slot, value: &Expr) {
        let block = self.at.0;
        self.monitor(memory, |monitor, table, reads| {
            let operand = monitor.operand(table, value, table.value(slot), reads);
            monitor.assign(table, block, slot, operand);
        });
        let pending = self.pending.take_if(|it| value.op == Op::Variable(it.variable));
        if let (Some(pending), Slot::Column(column, _)) = (&pending, slot)
            && let Some(Witnessed { what: Happening::Outcome(outcome), .. }) =
                self.knowledge.events.get_mut(pending.event)
        {
            outcome.topic = Topic::Column(column);
        }
        self.note_secret(memory, slot, pending);
    }

    /// If the slot is a secret, notes who knows what it now holds.
    pub(super) fn note_secret(&mut self, memory: &Memory, slot: Slot, drawn: Option<Pending>) {
        let Knowledge { secrets, tokens, .. } = &mut *self.knowledge;
        let table = Table { rules: self.rules, memory, tokens };
        if self.rules.facts.hidden_information && table.exposure(slot) == Exposure::Secret {
            let chooser = Audience::only(drawn.as_ref().and_then(|drawn| drawn.chooser));
            let known_to = table.confidant(slot).and(chooser);
            let redraw = drawn.and_then(|drawn| drawn.origin).map(|from| Redraw { from, known_to });
            secrets.set(table.address(slot), chooser, redraw);
        }
    }
}
