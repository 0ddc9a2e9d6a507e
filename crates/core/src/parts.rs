//! The parts of a game whose use a report counts.

use crate::{Counters, Coverage, Game, Move, Rng, Span, Status, random_move};

/// A game that tells a report which of its parts are used.
pub trait Profile: Game {
    fn parts(&self) -> Parts;

    /// Which of [`Parts::choices`] a legal move takes, if any.
    fn choice_of(&self, state: &Self::State, mv: Move) -> Option<usize>;

    /// Nothing counted yet.
    fn coverage(&self) -> Coverage {
        Coverage::new(Counters::new(0, 0, 0))
    }

    /// [`Game::restart`], adding to what earlier games have counted.
    fn restart_counted(&self, state: &mut Self::State, chance: &mut Rng, coverage: &mut Coverage) {
        coverage.begin_game();
        self.restart(state, chance);
    }

    /// [`Game::apply`], counted.
    fn apply_counted(
        &self,
        state: &mut Self::State,
        mv: Move,
        chance: &mut Rng,
        coverage: &mut Coverage,
    ) {
        if let Status::Playing(seat) = self.status(state) {
            coverage.begin_move(seat);
        }
        self.apply(state, mv, chance);
    }

    /// [`Game::playout`], counted. An engine may do it faster than [`count_randomly`] does.
    fn playout_counted(
        &self,
        state: &mut Self::State,
        rngs: (&mut Rng, &mut Rng),
        cap: u32,
        coverage: &mut Coverage,
    ) -> u32 {
        count_randomly(self, state, rngs, cap, coverage)
    }

    /// Plays a move, or else restarts the game, and tells what that cost.
    fn measure(&self, state: &mut Self::State, mv: Option<Move>, chance: &mut Rng) -> Cost {
        /// For rules that are not a program.
        const USUAL_STEPS: u64 = 400;
        match mv {
            Some(mv) => self.apply(state, mv, chance),
            None => self.restart(state, chance),
        }
        Cost { steps: USUAL_STEPS, is_slow: false }
    }
}

/// The definition of [`Profile::playout_counted`].
pub fn count_randomly<G: Profile + ?Sized>(
    game: &G,
    state: &mut G::State,
    (chance, choices): (&mut Rng, &mut Rng),
    cap: u32,
    coverage: &mut Coverage,
) -> u32 {
    let (mut played, mut scratch) = (0, Vec::new());
    while played < cap && matches!(game.status(state), Status::Playing(_)) {
        let mv = random_move(game, state, choices, &mut scratch);
        game.apply_counted(state, mv, chance, coverage);
        played += 1;
    }
    played
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub passages: Vec<Passage>,
    pub choices: Vec<Choice>,
    pub boards: Vec<Plot>,
    /// `None` is a hole in a board.
    pub fields: Vec<Option<Spot>>,
}

/// A stretch of the rules' text that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage {
    pub span: Span,
    pub kind: PassageKind,
    /// The block that it is written in.
    pub within: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageKind {
    Action,
    Block,
    /// A block that bots cannot reach: a time-out, or the setup of a seat that is not taken.
    Spare,
}

/// What moves of many decisions can have in common: a card, or a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub name: String,
    pub is_card: bool,
}

/// Fields that are drawn together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plot {
    pub name: String,
    pub shape: PlotShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotShape {
    Squares,
    /// Each row lies half a cell to the right of the one below.
    Hexes,
    /// The fields have an order and no places.
    List,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    pub name: String,
    pub board: usize,
    /// From 0, at the bottom left.
    pub column: u32,
    pub row: u32,
}

/// A measure of work that is the same on every machine, and with every engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Of an interpreter.
    pub steps: u64,
    /// Whether compiled rules gain little on the interpreter here.
    pub is_slow: bool,
}

impl Cost {
    /// About the nanoseconds that it takes in compiled rules.
    pub fn compiled(self) -> u64 {
        if self.is_slow { self.steps + self.steps / 16 } else { self.steps / 16 }
    }
}
