//! The interpreter's own routines, which compiled code calls for what it has no fast form of.

#![allow(unsafe_code)]

use ruleplay_bgl_ir::fault::Fault;
use ruleplay_bgl_ir::interpret::Executor;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Action, Aggregate, BlockId, Builtin, Function};
use ruleplay_core::Span;

use crate::runtime::Call;

/// No value has these bits. The fault is in the state.
pub(crate) const FAULTED: u64 = u64::MAX;

/// One place in the code that falls back on a routine.
pub(crate) struct Site<R> {
    pub routine: R,
    pub operands: usize,
    pub block: BlockId,
    pub span: Span,
}

impl<R> Site<R> {
    /// # Safety
    /// `first` must point at this site's operands, which must outlive the result.
    unsafe fn operands<'a>(&self, first: *const Value) -> &'a [Value] {
        // SAFETY: as the caller has promised.
        unsafe { std::slice::from_raw_parts(first, self.operands) }
    }
}

pub(crate) unsafe extern "C" fn perform(
    call: &mut Call,
    site: &Site<Action>,
    first: *const Value,
) -> u64 {
    // SAFETY: the code has spilled the operands, and waits. Nothing else holds the generator meanwhile.
    let (operands, chance) = unsafe { (site.operands(first), &mut *call.chance) };
    let (rules, state) = call.parts();
    let result = Executor::new(rules, state, chance, u64::MAX).perform(
        site.block,
        site.routine,
        operands,
        site.span,
    );
    result.map_or_else(|fault| fail(call, fault), |value| value.0)
}

/// The same, in watched code. The routine does the telling.
pub(crate) unsafe extern "C" fn perform_watched(
    call: &mut Call,
    site: &Site<Action>,
    first: *const Value,
) -> u64 {
    // SAFETY: as in `perform`. The rules outlive the call.
    let (operands, chance, rules) =
        unsafe { (site.operands(first), &mut *call.chance, &*call.rules) };
    let (state, tracer) = call.watched();
    let mut executor = Executor::traced(rules, state, chance, u64::MAX, tracer);
    let result = executor.perform(site.block, site.routine, operands, site.span);
    result.map_or_else(|fault| fail(call, fault), |value| value.0)
}

pub(crate) unsafe extern "C" fn apply(
    call: &mut Call,
    site: &Site<Function>,
    first: *const Value,
) -> u64 {
    // SAFETY: the code has spilled the arguments, and waits.
    let result = site.routine.apply(&call.parts().0.world, unsafe { site.operands(first) });
    result.map_or_else(
        |cause| fail(call, Fault::new(cause, site.span, Value::MISSING)),
        |value| value.0,
    )
}

/// The first operand is where its rows start.
pub(crate) unsafe extern "C" fn aggregate(
    call: &mut Call,
    site: &Site<Aggregate>,
    first: *const Value,
) -> u64 {
    // SAFETY: the code has spilled the operands, and waits.
    let (operands, (rules, state)) = (unsafe { site.operands(first) }, call.parts());
    let result = site.routine.apply(
        &rules.world,
        (&mut state.scratch, operands[0].0 as usize),
        &operands[1..],
    );
    result.map_or_else(
        |cause| fail(call, Fault::new(cause, site.span, Value::MISSING)),
        |value| value.0,
    )
}

/// The routine is the slot.
pub(crate) extern "C" fn next_set(call: &mut Call, site: &Site<usize>, _: *const Value) -> u64 {
    let (rules, state) = call.parts();
    let result = state.scratch.next_set(&rules.world, site.routine);
    result.map_or_else(|cause| fail(call, Fault::new(cause, site.span, Value::MISSING)), u64::from)
}

pub(crate) extern "C" fn read(call: &mut Call, builtin: &Builtin, index: usize) -> u64 {
    let (rules, state) = call.parts();
    state.memory.builtin(rules, *builtin, index).0
}

#[cold]
fn fail(call: &mut Call, fault: Fault) -> u64 {
    call.parts().1.memory.record_fault(fault);
    FAULTED
}
