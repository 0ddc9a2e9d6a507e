//! What a search may use, and what it finds.

use std::time::Duration;

use ruleplay_core::Move;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub threads: usize,
    /// In bytes, for all that grows with the search.
    pub memory: usize,
    pub time: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleResult {
    pub verdict: Verdict,
    /// Whether it is solved, and no shorter line reaches the goal.
    pub is_optimal: bool,
    /// Where the search stood when it ended.
    pub progress: Progress,
    /// The first line of play that ended in a fault. The search goes on around faults.
    pub fault: Option<Vec<Move>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solved(Vec<Move>),
    /// No position that play can reach meets the goal.
    Exhausted,
    /// The game gave this reason why no search is needed.
    RuledOut(String),
    Unknown(Stop),
}

impl Verdict {
    pub fn solution(&self) -> Option<&[Move]> {
        if let Verdict::Solved(line) = self { Some(line) } else { None }
    }

    pub fn stop(&self) -> Option<Stop> {
        if let Verdict::Unknown(stop) = *self { Some(stop) } else { None }
    }

    /// A documented code.
    pub fn status(&self) -> &'static str {
        match self {
            Verdict::Solved(_) => "solved",
            Verdict::Exhausted | Verdict::RuledOut(_) => "unsolvable",
            Verdict::Unknown(_) => "unknown",
        }
    }
}

/// What ended a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Memory,
    /// Some lines of a duel go on beyond [`MAX_DEPTH`](crate::duel::MAX_DEPTH).
    Depth,
    Interrupted,
}

impl Stop {
    pub fn as_str(self) -> &'static str {
        match self {
            Stop::Time => "time",
            Stop::Memory => "memory",
            Stop::Depth => "depth",
            Stop::Interrupted => "interrupted",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// While there is no solution: no line of this many moves, or fewer, reaches the goal.
    pub depth: u64,
    /// The positions stored: the start, and those after it in which play goes on.
    pub states: u64,
    /// The most bytes held so far.
    pub memory: usize,
    /// The length of the win that is being shortened, if there is one.
    pub best: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("it has {0} players, who cannot win together")]
    SeveralPlayers(usize),
    #[error("it rolls dice or shuffles, so no one line of moves is sure to work")]
    Chance,
    #[error("the system would not start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}
