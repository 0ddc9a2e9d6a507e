//! What the text says beyond what play needs: messages, prompts, and where each part
//! stands. It lies beside the program, so that no optimising pass has to carry it.

use std::collections::{BTreeMap, HashMap, HashSet};

use ruleplay_core::{Passage, Span};

use crate::program::{BlockId, LoopId, PlaceId, Range};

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
    /// Where the `RULES` start.
    pub turn_start: BlockId,
    /// The decisions, by their places in the text, whose `OTHERWISE` keeps the player in the game.
    pub lenient: HashSet<Span>,
    /// Where a deck has `SEEN BY`: the attribute of decks that has a bit for each seat that sees it.
    pub onlookers: Option<PlaceId>,
    /// The variables that hold what an `AFTER` or a `REPEATS` found.
    pub foreseen: HashSet<PlaceId>,
    /// The loops of `ANY` and `FIRST` whose filter has, as its second part, what the rest of their test implies.
    pub preconditions: HashSet<LoopId>,
    /// By a decision that adds to a set: its members so far.
    pub picks: HashMap<BlockId, Range>,
    /// By a decision of `TOGETHER`: the attribute of the players that is below 0 until one has chosen.
    pub together: HashMap<BlockId, PlaceId>,
    /// In rules that are compiled for an example: where the test of each `EXPECT` starts. The game is stuck if it fails.
    pub expectations: Vec<BlockId>,
}
