//! What the passes work on, and give to the native back end.

use std::collections::{BTreeMap, BTreeSet};

use ruleplay_bgl_ir::{Block, BlockId, Program, Rules};
use ruleplay_core::Diagnostic;

use crate::bulk::Bulk;
use crate::known::Known;
use crate::look_ahead::Regions;
use crate::narrow::narrow;
use crate::precheck::Prechecks;
use crate::sets::Sets;
use crate::tabulate::Tabulator;

pub struct Optimised<'a> {
    pub known: Known<'a>,
    pub blocks: Vec<Block>,
    /// The blocks that play can reach, each before its successors but in loops.
    pub order: Vec<BlockId>,
    pub sets: Sets,
    pub prechecks: Prechecks,
    /// By the block that ends in gathering the loop's members.
    pub bulks: BTreeMap<BlockId, Bulk>,
    pub regions: Regions,
    pub tabulator: Tabulator,
    /// The conditions that still run member by member, and why.
    pub notes: Vec<Diagnostic>,
    /// The passes that took effect, of those that leave no operation of their own to tell by.
    pub applied: BTreeSet<&'static str>,
}

impl<'a> Optimised<'a> {
    pub(crate) fn narrowed(rules: &'a Rules, mut program: Program) -> Optimised<'a> {
        let order = narrow(rules, &mut program);
        Optimised {
            blocks: std::mem::take(&mut program.blocks),
            known: Known::new(rules, program),
            order,
            sets: Sets::default(),
            prechecks: Prechecks::new(),
            bulks: BTreeMap::new(),
            regions: Regions::default(),
            tabulator: Tabulator::default(),
            notes: Vec::new(),
            applied: BTreeSet::new(),
        }
    }

    pub(crate) fn each_block(&mut self, pass: fn(&Known, &mut Block)) {
        self.order.iter().for_each(|&block| pass(&self.known, &mut self.blocks[block]));
    }

    pub(crate) fn into_program(self) -> Program {
        Program { blocks: self.blocks, ..self.known.program }
    }
}
