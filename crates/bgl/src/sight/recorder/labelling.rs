//! Keeps the monitor up to date, in rules that have one. These run in the interpreter, which tells
//! of every read.

use std::cell::RefCell;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::{Read, TraceEvent};
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::{Action, Cue, Instruction, Slot, Storage};

use super::Recorder;
use crate::sight::knowledge::Sight;
use crate::sight::labels::{Label, Subject};
use crate::sight::lines::Line;
use crate::sight::monitor::{Operand, Reads};
use crate::sight::position::Position;
use crate::sight::shown::Masked;

#[derive(Default)]
pub(super) struct Labelling {
    reads: RefCell<Reads>,
    /// Of the cue under way.
    operands: Vec<Operand>,
    /// Each value in a message that rests on a draw that may yet be given away, by its place in the log.
    unsettled: Vec<(usize, Masked, Label)>,
}

impl Recorder<'_> {
    pub(super) fn begin_instruction(&mut self) {
        let (block, is_at_decision) = (self.at.0, self.is_at_decision());
        if let Some((monitor, labelling)) = self.sight.monitor.as_mut().zip(self.labelling.as_mut())
        {
            labelling.reads.take();
            labelling.operands.clear();
            if is_at_decision {
                monitor.labels.set(Subject::Test(block), Label::PUBLIC);
            }
        }
    }

    pub(super) fn is_labelling(&self) -> bool {
        self.labelling.is_some() && !self.is_at_decision()
    }

    pub(super) fn note_read(&self, read: Read, memory: &Memory) {
        if let Some((monitor, labelling)) = self.sight.monitor.as_ref().zip(self.labelling.as_ref())
        {
            monitor.read(self.position(memory), &self.sight.secrets, read, &labelling.reads);
            // Nothing follows what an `AFTER` reads.
            if let Read::Slot(Slot { place, .. }) = read
                && self.rules.script.foreseen.contains(&place)
                && self.flow.taint.storages.contains(&Storage::Place(place))
            {
                labelling.reads.borrow_mut().hide();
            }
        }
    }

    #[inline(never)]
    pub(super) fn label(&mut self, event: TraceEvent, memory: &Memory) {
        let (rules, flow, block, instruction) =
            (self.rules, self.flow, self.at.0, self.instruction());
        let Sight { monitor: Some(monitor), tokens, .. } = &mut *self.sight else { return };
        let Some(labelling) = &mut self.labelling else { return };
        let (position, reads) = (Position { rules, memory, tokens }, labelling.reads.get_mut());
        match (event, instruction) {
            (TraceEvent::Evaluated(value, expr), _) => {
                labelling.operands.push(monitor.operand(
                    position,
                    expr,
                    value,
                    &std::mem::take(reads),
                ));
            }
            (TraceEvent::Tells { cue: Cue::Reveal, to, .. }, _) => {
                let audience = to.map_or(Audience::EVERYONE, |seat| Audience::only(Some(seat)));
                if let Some(reference) = labelling.operands[0].reference {
                    monitor.tracking.point_out(reference.made, audience);
                }
            }
            (TraceEvent::Assigned(slot), Some(Instruction::Assign { value, .. })) => {
                let operand = monitor.operand(position, value, position.value(slot), reads);
                monitor.assign(position, flow, block, slot, operand);
            }
            (TraceEvent::Yielded { action, into }, _) if !matches!(action, Action::Roll { .. }) => {
                monitor.assign(position, flow, block, Slot::variable(into), Operand::PUBLIC);
            }
            (TraceEvent::Tested, _) => {
                monitor.labels.note_test(&rules.program, flow, block, reads.label())
            }
            (TraceEvent::Gathered(of), _) => monitor.gather(of, reads),
            (TraceEvent::Passed(of), _) => monitor.next_member(position, flow, block, of),
            // Everyone sees the operands.
            (TraceEvent::Spawns { .. } | TraceEvent::MovesToken { .. }, Some(instruction)) => {
                instruction.each_expr(&mut |operand| monitor.publish(operand));
            }
            (TraceEvent::MovesCard { card, .. }, Some(Instruction::Perform { operands, .. })) => {
                monitor.move_card(position, &operands[0], card, reads);
            }
            (TraceEvent::Deals { count, from, to }, _) => {
                let dealt: Vec<_> = memory.dealt(rules, count, from, to).collect();
                monitor.tracking.deal((rules, memory), from, &dealt);
            }
            (TraceEvent::Shuffles { deck }, _) => monitor.tracking.shuffle(rules, memory, deck),
            _ => {}
        }
    }

    /// Logs a value of a message, for those who know it.
    pub(super) fn log_said(
        &mut self,
        memory: &Memory,
        line: Line,
        (nth, mut value): (usize, Masked),
    ) {
        let Some((monitor, labelling)) = self.sight.monitor.as_ref().zip(self.labelling.as_ref())
        else {
            self.log(line, value);
            return;
        };
        let Operand { label, reference, .. } = labelling.operands[nth];
        if let Some(reference) = reference {
            value = monitor.masked(self.position(memory), value, reference);
        }
        let index = self.log(line, value.secret_of(label.audience(&self.draws.audiences)));
        if let Some((index, labelling)) =
            index.zip(self.labelling.as_mut()).filter(|_| label.draws != 0)
        {
            labelling.unsettled.push((index, value, label));
        }
    }

    /// Call this once the move's draws have their last audiences.
    pub(super) fn settle_labels(&mut self) {
        let audiences = &self.draws.audiences;
        self.sight.monitor.iter_mut().for_each(|monitor| monitor.labels.settle(audiences));
        for &(index, value, label) in self.labelling.iter().flat_map(|it| &it.unsettled) {
            self.sight.log[index].value = value.secret_of(label.audience(audiences));
        }
    }
}
