//! What the text says beyond what play needs: messages, prompts, and where each part
//! stands. It lies beside the program, so that no optimising pass has to carry it.

use std::collections::{BTreeMap, HashMap};

use ruleplay_core::Passage;

use crate::program::BlockId;

#[derive(Debug, Default)]
pub struct Script {
    /// The wordings of `SAY`, each once. A `None` is a value.
    pub messages: Vec<Vec<Option<String>>>,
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
