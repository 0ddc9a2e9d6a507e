//! Branches, as WebAssembly's nested blocks and loops.
//!
//! To enter a loop elsewhere than at its head, a branch notes its goal and goes to the head, which sends it on.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_codegen::ir::{BlockArg, BlockCall, Inst, InstructionData, Opcode, Value};
use wasm_encoder::BlockType::Empty;

use super::{Writer, Written};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    /// The end of a block, after which comes what starts at this place.
    Before(usize),
    /// The start of a loop whose head is at this place.
    Again(usize),
    Unnamed,
}

impl Writer<'_> {
    pub fn body(&mut self) -> Written {
        let (frame, local) = (self.frame as i32, self.locals.frame);
        if frame > 0 {
            self.sink().global_get(0).i32_const(frame).i32_sub().local_tee(local).global_set(0);
        }
        self.sequence(0..self.order.blocks.len(), 0)?;
        self.sink().unreachable().end();
        Ok(())
    }

    /// The blocks and inner loops of a loop that is so deep, or of the whole function.
    fn sequence(&mut self, places: Range<usize>, depth: usize) -> Written {
        let (order, mut parts) = (self.order, Vec::<Range<usize>>::new());
        while let start = parts.last().map_or(places.start, |it| it.end)
            && start < places.end
        {
            let inner = order.around[start].get(depth);
            parts.push(inner.map_or(start..start + 1, |&it| order.loops[it].places.clone()));
        }
        parts[1..].iter().rev().for_each(|part| self.begin(Label::Before(part.start)));
        if let Some(outer) = depth.checked_sub(1) {
            self.send_on(&order.loops[order.around[places.start][outer]].side_entries, depth);
        }
        for (nth, part) in parts.into_iter().enumerate() {
            if nth > 0 {
                self.end();
            }
            if order.around[part.start].len() > depth {
                self.open.push(Label::Again(part.start));
                self.sink().loop_(Empty);
                self.sequence(part, depth + 1)?;
                self.end();
            } else {
                self.block(part.start)?;
            }
        }
        Ok(())
    }

    fn send_on(&mut self, entries: &BTreeSet<usize>, depth: usize) {
        let goal = self.locals.goal;
        if entries.is_empty() {
            return;
        }
        self.open.push(Label::Unnamed);
        self.sink().local_get(goal).if_(Empty);
        for &entry in entries {
            let part = self.part_of(entry, depth);
            self.open.push(Label::Unnamed);
            self.sink().local_get(goal).i32_const(entry as i32).i32_eq().if_(Empty);
            if part == entry {
                self.sink().i32_const(0).local_set(goal);
            }
            self.branch(Label::Before(part));
            self.end();
        }
        self.sink().unreachable();
        self.end();
    }

    /// Where the part starts that has this place, in a sequence that is so deep.
    fn part_of(&self, place: usize, depth: usize) -> usize {
        let inner = self.order.around[place].get(depth);
        inner.map_or(place, |&it| self.order.loops[it].places.start)
    }

    fn begin(&mut self, label: Label) {
        self.open.push(label);
        self.sink().block(Empty);
    }

    fn end(&mut self) {
        self.open.pop();
        self.sink().end();
    }

    fn branch(&mut self, label: Label) {
        let depth =
            self.open.iter().rev().position(|&it| it == label).expect("the order keeps it open");
        self.sink().br(depth as u32);
    }

    fn block(&mut self, place: usize) -> Written {
        let function = self.function;
        for inst in function.layout.block_insts(self.order.blocks[place]) {
            match function.dfg.insts[inst] {
                InstructionData::Jump { destination, .. } => self.go(place, destination),
                InstructionData::Brif { arg, blocks: [then, otherwise], .. } => {
                    self.condition(arg);
                    self.open.push(Label::Unnamed);
                    self.sink().if_(Empty);
                    self.go(place, then);
                    self.end();
                    self.go(place, otherwise);
                }
                InstructionData::BranchTable { arg, table, .. } => {
                    self.switch(place, arg, function.dfg.jump_tables[table].all_branches());
                }
                InstructionData::MultiAry { opcode: Opcode::Return, .. } => self.leave(inst),
                _ => self.instruction(inst)?,
            }
        }
        Ok(())
    }

    /// The default comes first.
    fn switch(&mut self, from: usize, index: Value, branches: &[BlockCall]) {
        branches.iter().for_each(|_| self.begin(Label::Unnamed));
        self.get(index).br_table(1..branches.len() as u32, 0);
        for &to in branches {
            self.end();
            self.go(from, to);
        }
    }

    fn go(&mut self, from: usize, call: BlockCall) {
        let (dfg, order) = (&self.function.dfg, self.order);
        let block = call.block(&dfg.value_lists);
        // All are read before any is written.
        for argument in call.args(&dfg.value_lists) {
            let BlockArg::Value(value) = argument else { unreachable!("nothing throws") };
            self.get(value);
        }
        dfg.block_params(block).iter().rev().for_each(|&parameter| self.set(parameter));
        let to = order.places[block];
        if to <= from {
            return self.branch(Label::Again(to));
        }
        let shared = order.around[from].iter().zip(&order.around[to]).take_while(|(a, b)| a == b);
        let (part, goal) = (self.part_of(to, shared.count()), self.locals.goal);
        if part != to {
            self.sink().i32_const(to as i32).local_set(goal);
        }
        self.branch(Label::Before(part));
    }

    fn leave(&mut self, inst: Inst) {
        let (frame, local) = (self.frame as i32, self.locals.frame);
        if frame > 0 {
            self.sink().local_get(local).i32_const(frame).i32_add().global_set(0);
        }
        self.function.dfg.inst_args(inst).iter().for_each(|&value| _ = self.get(value));
        self.sink().return_();
    }
}
