//! What a game gives to solvers, and what they are asked to reach.

use crate::{Diagnostic, Game, Results, SeatResult, Sharing};

/// A game whose positions a solver can store and tell apart.
pub trait Solve: Game {
    /// Replaces `key` with bytes that are the same for two states when they are one position:
    /// nothing that play can still tell apart differs.
    fn key(&self, state: &Self::State, key: &mut Vec<u8>);

    /// The memory that a copy of `state` takes, for tools that work within a limit.
    fn state_bytes(&self, state: &Self::State) -> usize;

    /// This game as a [`Puzzle`], if it is one, for a tool that takes any game.
    fn as_puzzle(&self) -> Option<&dyn Puzzle<State = Self::State>> {
        None
    }
}

/// A puzzle whose rules change in play, and whose keys hold whole positions.
pub trait Puzzle: Game {
    /// Turns `state` into the position with this key, which came from a state that was playing.
    fn unpack(&self, key: &[u8], state: &mut Self::State);

    fn rules_in_force(&self, state: &Self::State) -> Vec<String>;

    /// Reads a rule that a [`Goal`] may ask for, such as `rock is win`.
    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic>;

    fn holds(&self, state: &Self::State, condition: Condition) -> bool;

    /// Why no play can reach `goal`, if that is plain without a search.
    fn rules_out(&self, goal: &Goal) -> Option<String>;

    /// With a [`Guide`], a puzzle that is too large to search whole may be solved all the same.
    fn as_guide(&self) -> Option<&dyn Guide<State = Self::State>> {
        None
    }
}

/// A puzzle with a sense of direction, for a search that wants any win soon.
pub trait Guide: Puzzle {
    /// Whether the move that has just led here only walked about, and changed nothing else.
    fn is_a_walk(&self, after: &Self::State) -> bool;

    /// `None` only if no play can win from here. `features` becomes a number for each thing that is
    /// not as it was at the start; a search favours positions that have new ones.
    fn bearing(&self, state: &Self::State, features: &mut Vec<u32>) -> Option<Bearing>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bearing {
    /// A guess at the moves, other than walks, that a win is away.
    pub distance: u32,
    /// The same for positions that are alike in what matters most, such as the rules in force.
    pub situation: u64,
}

/// An ending in which every player has the same result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub result: SeatResult,
    /// Each of these must hold at the end.
    pub required: Vec<Condition>,
    /// None of these may hold at the end.
    pub forbidden: Vec<Condition>,
}

/// Something that is true of some positions. Only the game that parsed it knows what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub u32);

impl Goal {
    /// Any ending with this result.
    pub fn any(result: SeatResult) -> Goal {
        Goal { result, required: Vec::new(), forbidden: Vec::new() }
    }

    /// With the conditions as people write them.
    pub fn parse(
        game: &impl Solve,
        result: SeatResult,
        required: &[String],
        forbidden: &[String],
    ) -> Result<Goal, Diagnostic> {
        let parse = |text: &String| match game.as_puzzle() {
            Some(puzzle) => puzzle.parse_condition(text),
            None => {
                let message =
                    format!("`{text}` cannot be asked of a game whose rules never change");
                Err(Diagnostic::error(None, message))
            }
        };
        let all = |texts: &[String]| texts.iter().map(parse).collect::<Result<_, _>>();
        Ok(Goal { result, required: all(required)?, forbidden: all(forbidden)? })
    }

    pub fn is_reached<G: Solve>(&self, game: &G, state: &G::State) -> bool {
        let holds = |&condition| game.as_puzzle().is_some_and(|it| it.holds(state, condition));
        let is_met = |results: Results| {
            let mut fits = (0..game.facts().players).map(|seat| results.of(seat) == self.result);
            // A team can still win after one of it has run out of time, and so lost.
            match (self.result, game.sharing()) {
                (SeatResult::Win, Sharing::Always) => fits.any(|fits| fits),
                _ => fits.all(|fits| fits),
            }
        };
        game.results(state).is_some_and(is_met)
            && self.required.iter().all(holds)
            && !self.forbidden.iter().any(holds)
    }
}
