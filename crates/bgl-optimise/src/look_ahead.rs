//! What each `AFTER` reads and writes, so that native code saves and changes no more than that.

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl_ir::{Action, Block, BlockId, Instruction, Program, Storage};

/// All that runs between one `Suppose` and its `TakeBack`.
#[derive(Default)]
pub struct Region {
    /// The one that it is within.
    pub outer: Option<usize>,
    pub level: usize,
    /// With those of the regions within it.
    pub reads: BTreeSet<Storage>,
    /// Without them, as they take back their own.
    pub writes: BTreeSet<Storage>,
}

#[derive(Default)]
pub struct Regions {
    pub all: Vec<Region>,
    /// The innermost at the start of a block, and the one that begins in it.
    pub by_block: HashMap<BlockId, usize>,
    pub begun_in: HashMap<BlockId, usize>,
}

impl Regions {
    pub(super) fn new(program: &Program, blocks: &[Block], order: &[BlockId]) -> Regions {
        let mut regions = Regions::default();
        for &id in order {
            let mut open = regions.by_block.get(&id).copied();
            for instruction in &blocks[id].instructions {
                if open.is_some() {
                    instruction.each_read(program, &mut |it| regions.read(open, it));
                }
                match instruction {
                    &Instruction::Perform { action: Action::Suppose { level }, .. } => {
                        regions.all.push(Region { outer: open, level, ..Region::default() });
                        open = Some(regions.all.len() - 1);
                        regions.begun_in.insert(id, regions.all.len() - 1);
                    }
                    Instruction::Perform { action: Action::TakeBack { .. }, .. } => {
                        open = open.and_then(|it| regions.all[it].outer);
                    }
                    Instruction::Perform { action: Action::Recall, .. } => {
                        program.storages().for_each(|it| regions.read(open, it));
                    }
                    _ => {}
                }
                if let Some(open) = open {
                    regions.all[open].writes.extend(instruction.writes(program));
                }
            }
            let Some(innermost) = open else { continue };
            blocks[id].exit.each_read(program, &mut |it| regions.read(open, it));
            for (to, member) in blocks[id].exit.edges(program) {
                regions.by_block.insert(to, innermost);
                regions.all[innermost].writes.extend(member.map(Storage::Place));
            }
        }
        regions
    }

    fn read(&mut self, mut region: Option<usize>, storage: Storage) {
        while let Some(at) = region {
            self.all[at].reads.insert(storage);
            region = self.all[at].outer;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn an_inner_region_takes_back_its_own_writes() {
        let case = Case::new(
            "TRACK T 2 { a = 0  b = 0 }",
            "IF AFTER { T[1].a += 1  IF AFTER { T[1].b += 1 } (f.b > 0) { T[2].a = 0 } } (f.a > 1) { WIN }",
        );
        let writes = case.with_optimised(|it| {
            let name = |storage: &super::Storage| match *storage {
                super::Storage::Place(place) => it.known.program.places[place].name.clone(),
                _ => None,
            };
            let names =
                |region: &super::Region| region.writes.iter().filter_map(name).collect::<String>();
            Vec::from_iter(it.regions.all.iter().map(|region| (region.outer, names(region))))
        });
        assert_eq!(writes, [(None, "a".to_owned()), (Some(0), "b".to_owned())]);
    }
}
