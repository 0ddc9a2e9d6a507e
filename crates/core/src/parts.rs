//! The parts of a game whose use a report counts.

use crate::{Counters, Coverage, Game, Move, Rng, Seat, Span, Status, random_move};

/// A game that tells a report which of its parts are used.
pub trait Profile: Game {
    fn parts(&self) -> Parts;

    /// Which of [`Parts::choices`] a legal move takes, if any.
    fn choice_of(&self, state: &Self::State, mv: Move) -> Option<usize>;

    /// The very card that a legal move chooses, if any.
    fn card_of(&self, _state: &Self::State, _mv: Move) -> Option<OfferedCard> {
        None
    }

    /// The seat in whose decks a card lies.
    fn holder(&self, _state: &Self::State, _card: usize) -> Option<Seat> {
        None
    }

    /// Replaces `amounts` with a seat's of each of [`Parts::resources`]. The position stays as it is.
    fn amounts(&self, _state: &mut Self::State, _seat: Seat, amounts: &mut Vec<i64>) {
        amounts.clear();
    }

    /// Visits each card that a step would give a seat by chance.
    fn deals(&self, _step: Step<Self::State>, _visit: &mut dyn FnMut(Deal)) {}

    /// Visits each change that a step would make to a seat's resources, and returns about the
    /// nanoseconds that finding them took.
    fn earnings(&self, _step: Step<Self::State>, _visit: &mut dyn FnMut(Earning)) -> u64 {
        0
    }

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
    /// Where the players are declared, or 0.
    pub players_line: u32,
    pub passages: Vec<Passage>,
    pub choices: Vec<Choice>,
    pub kinds: Vec<CardKind>,
    /// The names of the attributes that make up a card's price.
    pub prices: Vec<String>,
    pub resources: Vec<Resource>,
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
    /// What people call it.
    pub title: String,
    /// Of a card: which of [`Parts::kinds`] it is.
    pub kind: Option<usize>,
    pub price: Option<i64>,
    /// Those that are printed on it.
    pub points: Option<i64>,
}

impl Choice {
    pub fn named(name: String) -> Choice {
        Choice { title: name.clone(), name, kind: None, price: None, points: None }
    }
}

/// The cards that are declared together: one with its copies, or a family such as the 52 of a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardKind {
    pub name: String,
    pub title: String,
    pub line: u32,
    /// It has all that the card does.
    pub span: Span,
}

/// A number that each player has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub name: String,
    pub is_score: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OfferedCard {
    pub card: usize,
    /// Whether it lies on top of a shared pile of its like.
    pub heads_a_pile: bool,
}

/// A move in a position, or else the setup, with the chance that it draws on. Nothing is changed.
pub struct Step<'a, State> {
    pub state: &'a State,
    pub mv: Option<Move>,
    pub chance: &'a Rng,
}

pub struct Deal<'a> {
    pub seat: Seat,
    /// The same for all the players' own decks of one name.
    pub deck: usize,
    /// The choices of the cards that it might as well have been. The first is the one that it is.
    pub pool: &'a [usize],
}

pub struct Earning {
    pub seat: Seat,
    pub resource: usize,
    pub amount: i64,
    /// The action that brought it, and the choice of the card that this moved, if just one.
    pub passage: usize,
    pub card: Option<usize>,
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
