//! What the text says beyond what play needs: messages, prompts, and where each part
//! stands. It lies beside the program, so that no optimising pass has to carry it.

use std::collections::{BTreeMap, HashMap};

use ruleplay_core::Passage;

use crate::program::BlockId;

#[derive(Debug, Default)]
pub struct Script {
    /// By block, in order: each cue with the number of instructions that come before it.
    pub cues: Vec<Vec<(usize, Cue)>>,
    /// By block: the one that ends in the test of the innermost `IF` round it.
    pub guards: Vec<Option<BlockId>>,
    /// By the block that ends in an `IF`'s test, a card's test of its kind or a decision: where
    /// the ways from it meet again.
    pub joins: HashMap<BlockId, BlockId>,
    /// The blocks that a jump out of nested text leads to, each with the outermost test that the
    /// jump leaves. `END TURN` leaves them all, and so has none.
    pub early_exits: BTreeMap<BlockId, Option<BlockId>>,
    pub passages: Vec<Passage>,
    /// By the block that an arm leads to.
    pub prompts: HashMap<BlockId, String>,
}

#[derive(Debug)]
pub enum Cue {
    Passage(u32),
    /// Each `None` is a value. They were just evaluated, and after them the player, if there is one.
    Say {
        parts: Vec<Option<String>>,
        to_one: bool,
    },
    /// The subject was just evaluated, and after it the player, if there is one.
    Reveal {
        to_one: bool,
    },
}

impl Cue {
    /// How many of the instructions before it evaluate its operands.
    pub fn operands(&self) -> usize {
        match self {
            Cue::Passage(_) => 0,
            Cue::Say { parts, to_one } => {
                parts.iter().filter(|part| part.is_none()).count() + usize::from(*to_one)
            }
            Cue::Reveal { to_one } => 1 + usize::from(*to_one),
        }
    }
}

impl Script {
    /// The cues that come after so many of a block's instructions.
    pub fn cues_at(&self, block: BlockId, done: usize) -> impl Iterator<Item = &Cue> {
        let cues = &self.cues[block];
        let rest = cues[cues.partition_point(|&(at, _)| at < done)..].iter();
        rest.take_while(move |&&(at, _)| at == done).map(|(_, cue)| cue)
    }
}
