//! What an experiment is to play.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// Game `i` depends on the rest of the batch and on `i` alone.
    pub games: Range<u64>,
    pub(crate) seed: u64,
    pub(crate) cap: u32,
    pub(crate) task: Task,
    pub(crate) items: Vec<Item>,
    /// Whether an ending is worth its score, and not its result.
    pub(crate) by_score: bool,
    /// By seat: what an ending is usually worth.
    pub(crate) usual: Vec<f32>,
    /// Which of the resources is the score.
    pub(crate) score: Option<usize>,
    /// The decisions of a usual game.
    pub(crate) length: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Games that nothing is done to.
    Results,
    /// The same, noting what is offered and dealt, and where.
    Census,
    /// The same. At so great a part of each item's offers, a game also goes on with it and without.
    Branches { rates: Vec<f32> },
    /// One seat must take two items and may not take a third, all picked by chance.
    Wishes,
    /// Each deal with both of two items, with either, and with neither.
    Pairs(Vec<[usize; 2]>),
    /// Each deal between each two of these, which are the items that a seat favours.
    Meetings(Vec<Vec<usize>>),
}

/// A card, a family of cards or a named choice, where players come by it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Of the game's parts, ascending.
    pub choices: Vec<usize>,
    pub source: Source,
    pub has_price: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Source {
    /// At the decision on this line, from what is not the player's own.
    Bought(u32),
    /// There, from a hand whose other cards the player then loses.
    Drafted(u32),
    /// There, and gaining no card by it.
    Chosen(u32),
    /// By chance, from this deck.
    Dealt(usize),
}

impl Source {
    pub fn line(self) -> Option<u32> {
        let (Source::Bought(line) | Source::Drafted(line) | Source::Chosen(line)) = self else {
            return None;
        };
        Some(line)
    }

    pub fn is_acquired(self) -> bool {
        matches!(self, Source::Bought(_) | Source::Drafted(_))
    }
}
