//! Gives values their locals. Those whose lives do not overlap share one, since browsers limit the
//! number, and take time for each at every label.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Function, InstructionData, Type, Value};
use wasm_encoder::ValType;

use super::order::Order;

pub(super) struct Locals {
    pub of: SecondaryMap<Value, u32>,
    /// The place that is being gone to through the head of a loop, or else 0.
    pub goal: u32,
    /// The address of the frame.
    pub frame: u32,
    /// For use within one instruction.
    pub spare: u32,
    parameters: usize,
    types: Vec<ValType>,
}

impl Locals {
    pub fn of(function: &Function, order: &Order) -> Locals {
        let parameters = function.dfg.block_params(order.blocks[0]);
        let mut types =
            Vec::from_iter(parameters.iter().map(|&it| held_as(function.dfg.value_type(it))));
        let (mut of, goal) = (SecondaryMap::new(), types.len() as u32);
        parameters.iter().zip(0..).for_each(|(&value, local)| of[value] = local);
        types.extend([ValType::I32, ValType::I32, ValType::I64]);

        // By type, each local with the time of its last use.
        let mut pools = HashMap::<ValType, BinaryHeap<Reverse<(usize, u32)>>>::new();
        for (start, end, value) in
            lives(function, order).into_iter().filter(|it| !parameters.contains(&it.2))
        {
            let ty = held_as(function.dfg.value_type(value));
            let pool = pools.entry(ty).or_default();
            let free = pool.peek().is_some_and(|it| it.0.0 < start).then(|| pool.pop()).flatten();
            of[value] = free.map_or(types.len() as u32, |it| it.0.1);
            types.extend(free.is_none().then_some(ty));
            pool.push(Reverse((end, of[value])));
        }
        Locals { of, goal, frame: goal + 1, spare: goal + 2, parameters: parameters.len(), types }
    }

    pub fn declared(&self) -> impl Iterator<Item = ValType> {
        self.types[self.parameters..].iter().copied()
    }
}

/// The first and the last time at which each value is needed, the earliest first. Time counts instructions.
fn lives(function: &Function, order: &Order) -> Vec<(usize, usize, Value)> {
    let (dfg, layout) = (&function.dfg, &function.layout);
    let mut starts = vec![0];
    for (place, &block) in order.blocks.iter().enumerate() {
        starts.push(starts[place] + 1 + layout.block_insts(block).count());
    }
    let mut lives = SecondaryMap::<Value, Option<(usize, usize)>>::new();
    let mut homes = SecondaryMap::<Value, usize>::new();
    let mut needs = |value: Value, time: usize| {
        let (start, end) = lives[value].unwrap_or((time, time));
        lives[value] = Some((start.min(time), end.max(time)));
    };
    for (place, &block) in order.blocks.iter().enumerate() {
        for &parameter in dfg.block_params(block) {
            homes[parameter] = place;
            needs(parameter, starts[place]);
        }
        for (inst, time) in layout.block_insts(block).zip(starts[place] + 1..) {
            for value in dfg.inst_values(inst) {
                // What was made before a loop is needed again in its next round.
                let mut loops = order.around[place].iter().map(|&it| &order.loops[it].places);
                let outermost = loops.find(|it| !it.contains(&homes[value]));
                needs(value, outermost.map_or(time, |it| starts[it.end]));
            }
            for &result in dfg.inst_results(inst) {
                homes[result] = place;
                needs(result, time);
            }
            for to in dfg.insts[inst].branch_destination(&dfg.jump_tables, &dfg.exception_tables) {
                dfg.block_params(to.block(&dfg.value_lists)).iter().for_each(|&it| needs(it, time));
            }
        }
    }
    let held = lives.iter().filter(|it| it.1.is_some() && constant(function, it.0).is_none());
    let mut lives =
        Vec::from_iter(held.filter_map(|(value, life)| life.map(|it| (it.0, it.1, value))));
    lives.sort();
    lives
}

/// An integer of 8 or 16 bits is held in 32, with zeros above it.
pub(super) fn held_as(ty: Type) -> ValType {
    match ty.bits() {
        ..=32 => ValType::I32,
        64 => ValType::I64,
        _ => ValType::V128,
    }
}

/// A constant is written wherever it is used, and takes no local.
pub(super) fn constant(function: &Function, value: Value) -> Option<i64> {
    match function.dfg.insts[function.dfg.value_def(value).inst()?] {
        InstructionData::UnaryImm { imm, .. } => Some(imm.bits()),
        _ => None,
    }
}
