//! The parts of a game whose use a report counts.

use crate::{Move, Seat, Span, Watch};

/// A game that tells a report which of its parts are used.
pub trait Profile: Watch {
    fn parts(&self) -> Parts;

    /// Which of [`Parts::choices`] a legal move takes, if any.
    fn choice_of(&self, state: &Self::State, mv: Move) -> Option<usize>;

    /// Of the last move, or of the setup before the first. `None` if the rules are not a program.
    fn coverage<'a>(&self, _knowledge: &'a Self::Knowledge) -> Option<&'a Coverage> {
        None
    }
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

/// What one move, or the setup, made use of. The numbers are indices into [`Parts`], with repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub passages: Vec<u32>,
    /// Each field that was chosen, or that a piece came to.
    pub fields: Vec<u32>,
    /// Each card that came into a seat's decks.
    pub gains: Vec<(Seat, u32)>,
    /// Steps of an interpreter: a measure of cost that is the same on every machine.
    pub steps: u64,
    /// Whether unwatched play gains little on the interpreter here.
    pub is_slow: bool,
}
