//! Rolls, choices and assignments.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Exposure, Expr, Offer, Op, PlaceId, Slot};
use ruleplay_core::{Move, Seat};

use super::Recorder;
use crate::sight::Knowledge;
use crate::sight::deduce::{Draw, Drawn, Opening, Pick};
use crate::sight::events::{LogEntry, Logged, Outcome};
use crate::sight::flow::Site;
use crate::sight::labels::Label;
use crate::sight::position::Position;
use crate::sight::secrets::{Origin, Redraw, Spectator};
use crate::sight::shown::Masked;

pub(super) struct Pending {
    variable: PlaceId,
    event: usize,
    chooser: Option<Seat>,
    /// Worked out only if the rules have a `SECRET`.
    origin: Option<Origin>,
}

impl Recorder<'_> {
    /// Makes a move, and returns the block that it leads to.
    pub fn choose(&mut self, memory: &mut Memory, mv: Move) -> BlockId {
        let (rules, block, seat) = (self.rules, memory.block(), memory.mover(self.rules));
        let flow = self.flow;
        let decision = rules.program.decision(block);
        let Some(position) = memory.arm_of(rules, block, mv) else {
            self.tell(Logged::TimedOut(seat));
            self.opening = Opening::Timeout(decision.timeout);
            return decision.timeout;
        };
        self.at = (block, 0);
        self.forget_overwritten(block);
        let (arm, site) = (&decision.arms[position], Site::Choice(block));
        let (value, into, origin) = match &arm.offer {
            Offer::Label { text, .. } => (Err(text.clone()), None, None),
            Offer::Members { range, into } => {
                let origin = self.spectator(memory, *into).map(|mut it| it.candidates(range));
                memory.choose(rules, block, mv);
                let (value, names) =
                    (memory.variable(rules, *into), range.member_type(&rules.world).names);
                let field = rules.world.index(Class::Field, value);
                self.knowledge.coverage.fields.extend(field.map(|field| field as u32));
                (Ok(self.masked(memory, value, names)), Some(*into), origin)
            }
        };
        let (label, decoy_test) = self.draw(memory, site, into, value, origin);
        let member = into.map(|into| memory.variable(rules, into));
        let chosen = Pick { decision: block, arm: position, member };
        self.opening = Opening::Choice { chosen, is_told: label == Label::PUBLIC, decoy_test };
        if let Some(monitor) = self.knowledge.monitor.as_mut().filter(|_| decision.arms.len() > 1) {
            monitor.labels.note_test(&rules.program, flow, block, label);
        }
        arm.then
    }

    pub(super) fn roll(
        &mut self,
        memory: &Memory,
        dice: u32,
        bounds: [(i32, &Expr); 2],
        into: PlaceId,
    ) {
        let (rules, (block, done)) = (self.rules, self.at);
        let bounds = self.spectator(memory, into).map(|mut it| it.bounds(bounds));
        let origin = bounds.map(|(low, high)| Origin::Roll { dice, low, high });
        let names = rules.program.places[into].ty.names;
        let value = self.masked(memory, memory.variable(rules, into), names);
        self.draw(memory, Site::Roll(block, done), Some(into), Ok(value), origin);
    }

    /// Only if what goes into this variable may be a `SECRET` as it is.
    fn spectator<'m>(&'m self, memory: &'m Memory, into: PlaceId) -> Option<Spectator<'m>> {
        let program = &self.rules.program;
        let may_be_secret = match program.places[into].name {
            Some(_) => program.places[into].is_secret(),
            None => self.flow.has_secret_attributes,
        };
        may_be_secret.then(|| Spectator::new(self.position(memory), &self.knowledge.secrets))
    }

    /// Tells a roll or a choice that has just been made. Returns its label, and the test under
    /// which it is a decoy.
    fn draw(
        &mut self,
        memory: &Memory,
        site: Site,
        into: Option<PlaceId>,
        value: Result<Masked, String>,
        origin: Option<Origin>,
    ) -> (Label, Option<BlockId>) {
        let (rules, seat, event) =
            (self.rules, memory.mover(self.rules), self.knowledge.events.len());
        let flow = self.flow;
        let drawn = into.map_or(Value::MISSING, |into| memory.variable(rules, into));
        let (is_roll, what) = match site {
            Site::Roll(..) => (true, Drawn::Roll { site, number: drawn.0 as i32 }),
            Site::Choice(_) => (false, Drawn::Choice),
        };
        let labels = self.knowledge.monitor.as_ref().map(|monitor| &monitor.labels);
        let mask = self.draws.mask((rules, flow, memory), labels, site, into);
        let label = mask.map_or(Label::PUBLIC, |mask| self.draws.add(Draw { event, what }, mask));
        let audience = mask.map_or(Audience::Everyone, |mask| mask.audience);
        let named = into.filter(|&into| rules.program.places[into].name.is_some());
        self.tell(Logged::Outcome(Outcome { seat, is_roll, value, audience, place: named }));

        if let Some(variable) = into {
            let slot = Slot::variable(variable);
            self.monitor(memory, |monitor, position, _| {
                let operand = monitor.drawn(position, drawn, label);
                monitor.assign(position, flow, site.block(), slot, operand);
            });
            let pending = Pending { variable, event, chooser: (!is_roll).then_some(seat), origin };
            match named {
                Some(_) => self.note_secret(memory, slot, Some(pending)),
                None => self.pending = Some(pending),
            }
        }
        (label, mask.and_then(|mask| mask.decoy_test))
    }

    /// `value` has just been stored.
    pub(super) fn assigned(&mut self, memory: &Memory, slot: Slot, value: &Expr) {
        let (flow, block) = (self.flow, self.at.0);
        self.monitor(memory, |monitor, position, reads| {
            let operand = monitor.operand(position, value, position.value(slot), reads);
            monitor.assign(position, flow, block, slot, operand);
        });
        let pending = self.pending.take_if(|it| value.op == Op::Variable(it.variable));
        if let Some(pending) = &pending
            && self.rules.program.places[slot.place].class.is_some()
            && let Some(LogEntry { what: Logged::Outcome(outcome), .. }) =
                self.knowledge.events.get_mut(pending.event)
        {
            outcome.place = Some(slot.place);
        }
        self.note_secret(memory, slot, pending);
    }

    /// If the slot is a secret, notes who knows what it now holds.
    pub(super) fn note_secret(&mut self, memory: &Memory, slot: Slot, drawn: Option<Pending>) {
        let Knowledge { secrets, tokens, .. } = &mut *self.knowledge;
        let position = Position { rules: self.rules, memory, tokens };
        if self.rules.facts.hidden_information && position.exposure(slot) == Exposure::Secret {
            let chooser = Audience::only(drawn.as_ref().and_then(|drawn| drawn.chooser));
            let known_to = position.keeper(slot).and(chooser);
            let redraw = drawn.and_then(|drawn| drawn.origin).map(|from| Redraw { from, known_to });
            secrets.set(position.address(slot), chooser, redraw);
        }
    }
}
