//! Rolls, choices and assignments.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::TraceEvent;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::{BlockId, Exposure, Instruction, Offer, Op, PlaceId, Slot, Storage, Target};
use ruleplay_core::{Move, Seat};

use super::Recorder;
use crate::sight::deduce::{Draw, Drawn, Opening, Pick};
use crate::sight::flow::Site;
use crate::sight::knowledge::Sight;
use crate::sight::labels::Label;
use crate::sight::lines::{self, Line, What};
use crate::sight::position::Position;
use crate::sight::shown::Masked;

pub(super) struct Pending {
    variable: PlaceId,
    /// In the log.
    index: Option<usize>,
    chooser: Option<Seat>,
}

impl Recorder<'_> {
    /// Makes a move, and returns the block that it leads to.
    #[inline]
    pub(super) fn choose(&mut self, memory: &mut Memory, mv: Move) -> BlockId {
        let (rules, block) = (self.rules, memory.block());
        let decision = rules.program.decision(block);
        self.note_draw(&[mv.0]);
        let Some(arm) = memory.choose(rules, block, mv) else {
            self.log(Line::to_all(What::TimedOut(memory.mover(rules))), Masked::NOTHING);
            self.opening = Opening::Timeout(decision.timeout);
            return decision.timeout;
        };
        self.at = (block, 0);
        self.forget_overwritten(block);
        let choice = self.watching.choice(memory, arm, mv);
        let (member, into) = choice.ok().unzip();
        let names = match &decision.arms[arm].offer {
            Offer::Members { range, .. } => range.domain.names(),
            Offer::Label { .. } => None,
        };
        lines::of_choice((rules, memory), choice, |line| {
            if line.what.is_part() {
                self.log(line, Masked::NOTHING);
                return;
            }
            let (label, decoy_test) = self.draw(memory, Site::Choice(block), into, (line, names));
            let chosen = Pick { decision: block, arm, member };
            self.opening = Opening::Choice { chosen, is_told: label == Label::PUBLIC, decoy_test };
            if let Some(monitor) = self.sight.monitor.as_mut().filter(|_| decision.arms.len() > 1) {
                monitor.labels.note_test(&rules.program, self.flow, block, label);
            }
        });
        decision.arms[arm].then
    }

    pub(super) fn rolled(&mut self, event: TraceEvent, memory: &Memory, into: PlaceId) {
        let (site, names) =
            (Site::Roll(self.at.0, self.at.1), self.rules.program.places[into].ty.names);
        lines::of_event((self.rules, memory), event, |line| {
            self.draw(memory, site, Some(into), (line, names));
        });
    }

    /// Tells a roll or a choice that has just been made. Returns its label, and the test under
    /// which it is a decoy.
    #[inline(always)]
    fn draw(
        &mut self,
        memory: &Memory,
        site: Site,
        into: Option<PlaceId>,
        (line, names): (Line, Option<u32>),
    ) -> (Label, Option<BlockId>) {
        let (rules, flow, event) = (self.rules, self.flow, self.sight.log.len());
        let (chooser, what) = match site {
            Site::Roll(..) => (None, Drawn::Roll { site, number: line.value.0 as i32 }),
            Site::Choice(_) => (Some(memory.mover(rules)), Drawn::Choice),
        };
        let labels = self.sight.monitor.as_ref().map(|monitor| &monitor.labels);
        let mask = flow
            .hides_draws()
            .then(|| self.draws.mask((rules, flow, memory), labels, site, into))
            .flatten();
        let label = mask.map_or(Label::PUBLIC, |mask| self.draws.add(Draw { event, what }, mask));
        let audience = mask.map_or(Audience::EVERYONE, |mask| mask.audience);
        let index = self.log(line, self.masked(memory, line.value, names).secret_of(audience));

        if let Some(variable) = into {
            let (slot, Sight { monitor, tokens, .. }) =
                (Slot::variable(variable), &mut *self.sight);
            if let Some(monitor) = monitor {
                let position = Position { rules, memory, tokens };
                let operand = monitor.drawn(position, line.value, label);
                monitor.assign(position, flow, site.block(), slot, operand);
            }
            match rules.program.places[variable].name {
                Some(_) => self.note_secret(memory, slot, chooser),
                None => self.pending = Some(Pending { variable, index, chooser }),
            }
        }
        (label, mask.and_then(|mask| mask.decoy_test))
    }

    pub(super) fn assigned(&mut self, memory: &Memory, slot: Slot) {
        let Some(Instruction::Assign { target, value }) = self.instruction() else { return };
        let mut chooser = None;
        if let Target::Attribute { of, .. } = target {
            let (rules, flow) = (self.rules, self.flow);
            self.sight.secrets.forget(|it| it == slot.place && flow.taint.reaches(rules, of));
            if let Some(pending) = self.pending.take_if(|it| value.op == Op::Variable(it.variable))
            {
                chooser = pending.chooser;
                if let Some(What::Chose { into, .. } | What::Rolled { into, .. }) =
                    pending.index.map(|index| &mut self.sight.log[index].what)
                {
                    *into = Some(slot.place as u32);
                }
            }
        }
        self.note_secret(memory, slot, chooser);
    }

    pub(super) fn yielded(&mut self, memory: &Memory, into: PlaceId) {
        self.note_secret(memory, Slot::variable(into), None);
    }

    /// If the slot is a secret, notes who knows what it now holds.
    #[inline]
    fn note_secret(&mut self, memory: &Memory, slot: Slot, chooser: Option<Seat>) {
        let Sight { secrets, tokens, .. } = &mut *self.sight;
        let position = Position { rules: self.rules, memory, tokens };
        if self.rules.facts.hidden_information && position.exposure(slot) == Exposure::Secret {
            secrets.set(position.address(slot), Audience::only(chooser));
        }
    }

    #[inline]
    pub(super) fn forget_overwritten(&mut self, test: BlockId) {
        let overwritten = self.flow.overwritten(test);
        if !overwritten.is_empty() {
            self.sight.secrets.forget(|secret| overwritten.contains(&Storage::Place(secret)));
        }
    }
}
