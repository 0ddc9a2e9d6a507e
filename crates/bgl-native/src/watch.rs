//! What watched code calls to tell its tracer. Each argument is one word.

use ruleplay_bgl_ir::interpret::TraceEvent;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Action, BlockId, Cue, PlaceId, Slot};

use crate::runtime::Call;

fn trace(call: &mut Call, event: TraceEvent) {
    let (state, tracer) = call.watched();
    tracer.trace(event, &state.memory);
}

/// An event that needs no operand, or the start of one that does, with its instruction.
pub(crate) struct At<T> {
    pub block: BlockId,
    pub done: usize,
    pub what: T,
}

impl<T: Copy> At<T> {
    fn reach(&self, call: &mut Call) -> T {
        let (state, tracer) = call.watched();
        tracer.reach(self.block, self.done, &state.memory);
        self.what
    }
}

pub(crate) extern "C" fn tests(call: &mut Call, at: &At<()>) {
    at.reach(call);
}

pub(crate) extern "C" fn spawns(call: &mut Call, kind: usize, field: usize) {
    trace(call, TraceEvent::Spawns { kind, field });
}

pub(crate) extern "C" fn destroys(call: &mut Call, slot: usize) {
    trace(call, TraceEvent::Destroys { slot });
}

pub(crate) extern "C" fn moves_token(call: &mut Call, slot: usize, field: usize) {
    trace(call, TraceEvent::MovesToken { slot, field });
}

pub(crate) extern "C" fn moves_card(call: &mut Call, card: usize, deck: usize) {
    trace(call, TraceEvent::MovesCard { card, deck });
}

pub(crate) extern "C" fn deals(call: &mut Call, count: i64, from: usize, to: usize) {
    trace(call, TraceEvent::Deals { count: count as i32, from, to });
}

pub(crate) extern "C" fn assigned(call: &mut Call, at: &At<PlaceId>, index: usize) {
    let place = at.reach(call);
    trace(call, TraceEvent::Assigned(Slot { place, index }));
}

pub(crate) extern "C" fn yielded(call: &mut Call, at: &At<(Action, PlaceId)>) {
    let (action, into) = at.reach(call);
    trace(call, TraceEvent::Yielded { action, into });
}

/// Notes the operand of a cue that comes after so many others.
pub(crate) extern "C" fn operand(call: &mut Call, earlier: usize, value: u64) {
    let told = &mut call.parts().1.scratch.told;
    told.truncate(earlier);
    told.push(Value(value));
}

pub(crate) extern "C" fn tells(call: &mut Call, at: &At<(Cue, bool)>, operands: usize) {
    let (cue, to_one) = at.reach(call);
    let (state, tracer) = call.watched();
    tracer.trace(TraceEvent::tells(cue, to_one, &state.scratch.told[..operands]), &state.memory);
}
