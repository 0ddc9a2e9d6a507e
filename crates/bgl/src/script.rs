//! What the text says beyond what play needs: messages, prompts, secrets, and where each part
//! stands. It lies beside the program, so that no optimising pass has to carry it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ruleplay_core::Passage;

use crate::ir::{BlockId, ColumnId, VariableId};

#[derive(Debug, Default)]
pub(crate) struct Script {
    /// By block, in order: each cue with the number of instructions that come before it.
    pub cues: Vec<Vec<(usize, Cue)>>,
    /// By block: the one that ends in the test of the innermost `IF` round it.
    pub guards: Vec<Option<BlockId>>,
    /// By the block that ends in an `IF`'s test, a card's test of its kind or a decision: where
    /// the ways from it meet again.
    pub joins: HashMap<BlockId, BlockId>,
    /// Where `END TURN` leads: the start of `RULES`, and the end of each setup block.
    pub turn_starts: BTreeSet<BlockId>,
    pub passages: Vec<Passage>,
    /// By the block that an arm leads to.
    pub prompts: HashMap<BlockId, String>,
    pub variables: BTreeMap<VariableId, Exposure>,
    /// By element, or for tokens by kind.
    pub columns: BTreeMap<ColumnId, Vec<Exposure>>,
}

#[derive(Debug)]
pub(crate) enum Cue {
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

/// Who is shown a variable or an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Exposure {
    /// Nothing declares it, so nobody is.
    #[default]
    Working,
    Open,
    Secret,
}

impl Exposure {
    pub fn declared(secret: bool) -> Exposure {
        if secret { Exposure::Secret } else { Exposure::Open }
    }
}

impl Script {
    /// The cues that come after so many of a block's instructions.
    pub fn cues_at(&self, block: BlockId, done: usize) -> impl Iterator<Item = &Cue> {
        let cues = &self.cues[block];
        let rest = cues[cues.partition_point(|&(at, _)| at < done)..].iter();
        rest.take_while(move |&&(at, _)| at == done).map(|(_, cue)| cue)
    }

    pub fn variable(&self, variable: VariableId) -> Exposure {
        self.variables.get(&variable).copied().unwrap_or_default()
    }

    pub fn column(&self, column: ColumnId, holder: usize) -> Exposure {
        self.columns.get(&column).and_then(|it| it.get(holder)).copied().unwrap_or_default()
    }

    pub fn column_has(&self, column: ColumnId, exposure: Exposure) -> bool {
        self.columns.get(&column).is_some_and(|holders| holders.contains(&exposure))
    }

    pub fn declare(&mut self, column: ColumnId, holder: usize, exposure: Exposure) {
        let holders = self.columns.entry(column).or_default();
        holders.resize(holders.len().max(holder + 1), Exposure::Working);
        holders[holder] = exposure;
    }
}
