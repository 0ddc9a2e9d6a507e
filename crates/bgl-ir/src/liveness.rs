//! Where the value of a variable can still matter.

use std::collections::{HashMap, HashSet};

use crate::bits::Bits;
use crate::program::{BlockId, Exit, Instruction, PlaceId, Program, Storage};

/// The variables that are live at each decision.
pub struct Liveness(HashMap<BlockId, Bits>);

impl Liveness {
    pub fn new(program: &Program) -> Liveness {
        let (count, mut uses) = (program.places.bound(), Uses::new(program, MemberSet::EachPass));
        let decides = |&id: &BlockId| matches!(program.blocks[id].exit, Exit::Decide(_));
        let decisions = program.reachable(0).into_iter().filter(decides);
        let mut live: HashMap<_, _> =
            decisions.map(|id| (id, Bits::of(count, [Program::ME]))).collect();
        for (id, variable) in program.places.of(None) {
            if variable.is_kept() {
                uses.each_live_block(id, |block| {
                    live.get_mut(&block).into_iter().for_each(|live| live.insert(id));
                });
            }
        }
        Liveness(live)
    }

    pub fn is_live(&self, variable: PlaceId, decision: BlockId) -> bool {
        self.0.get(&decision).is_some_and(|live| live.contains(variable))
    }
}

/// The blocks at whose start each variable is live, worked out when it is first asked about. The
/// variable of a loop counts as set where the members are gathered.
pub struct LiveRanges {
    uses: Uses,
    known: HashMap<PlaceId, HashSet<BlockId>>,
}

impl LiveRanges {
    pub fn new(program: &Program) -> LiveRanges {
        LiveRanges { uses: Uses::new(program, MemberSet::AtGather), known: HashMap::new() }
    }

    pub fn is_live(&mut self, variable: PlaceId, block: BlockId) -> bool {
        let blocks = self.known.entry(variable).or_insert_with(|| {
            let mut blocks = HashSet::new();
            self.uses.each_live_block(variable, |block| _ = blocks.insert(block));
            blocks
        });
        blocks.contains(&block)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MemberSet {
    EachPass,
    AtGather,
}

struct Uses {
    /// By variable: the blocks that read it before they set it, and those that set it.
    readers: Vec<Vec<BlockId>>,
    writers: Vec<Vec<BlockId>>,
    /// By block: where it is entered from, and the variable that is set on the way.
    entries: Vec<Vec<(BlockId, Option<PlaceId>)>>,
    /// By block. Marks hold the variable being traced, so they need no clearing.
    reached: Vec<Option<PlaceId>>,
    written: Vec<Option<PlaceId>>,
}

impl Uses {
    fn new(program: &Program, member_set: MemberSet) -> Uses {
        let (count, blocks) = (program.places.bound(), program.blocks.len());
        let (mut readers, mut writers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut entries = vec![Vec::new(); blocks];
        for id in program.reachable(0) {
            let block = &program.blocks[id];
            let mut read = |storage, writers: &[Vec<BlockId>]| {
                if let Storage::Place(place) = storage
                    && writers[place].last() != Some(&id)
                {
                    readers[place].push(id);
                }
            };
            for instruction in &block.instructions {
                instruction.each_read(program, &mut |storage| read(storage, &writers));
                let set = match instruction {
                    Instruction::Gather { into, .. } if member_set == MemberSet::AtGather => {
                        Some(program.loops[*into].member)
                    }
                    other => other.variable(),
                };
                set.into_iter().for_each(|it| writers[it].push(id));
            }
            block.exit.each_read(program, &mut |storage| read(storage, &writers));
            let is_set_here =
                member_set == MemberSet::EachPass || !matches!(block.exit, Exit::Next { .. });
            for (to, set) in block.exit.edges(program) {
                entries[to].push((id, set.filter(|_| is_set_here)));
            }
        }
        Uses { readers, writers, entries, reached: vec![None; blocks], written: vec![None; blocks] }
    }

    /// Call it once for a variable.
    fn each_live_block(&mut self, variable: PlaceId, mut visit: impl FnMut(BlockId)) {
        let mut waiting = std::mem::take(&mut self.readers[variable]);
        self.writers[variable].iter().for_each(|&block| self.written[block] = Some(variable));
        while let Some(block) = waiting.pop() {
            if self.reached[block].replace(variable) != Some(variable) {
                visit(block);
                let passes = |&&(from, sets): &&(BlockId, _)| {
                    sets != Some(variable) && self.written[from] != Some(variable)
                };
                waiting.extend(self.entries[block].iter().filter(passes).map(|&(from, _)| from));
            }
        }
    }
}
