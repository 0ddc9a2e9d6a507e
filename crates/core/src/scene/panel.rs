//! The part of a scene that is laid out in rows: what the table and each player have.

use serde::Serialize;

use super::{Colour, Fact, Handle};
use crate::Seat;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Panel {
    #[serde(flatten)]
    pub handle: Handle,
    /// Empty if it needs none.
    pub title: String,
    /// Whose it is. The table's has none.
    pub seat: Option<Seat>,
    pub facts: Vec<Fact>,
    pub dice: Vec<Die>,
    pub gauge: Option<Gauge>,
    pub piles: Vec<Pile>,
    pub tape: Vec<Byte>,
    pub routines: Vec<Routine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Die {
    pub name: String,
    pub value: i32,
}

/// Something that runs out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gauge {
    pub name: String,
    pub left: u32,
    pub full: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pile {
    #[serde(flatten)]
    pub handle: Handle,
    pub name: String,
    pub role: Role,
    pub lay: Lay,
    /// All of them. The last lies on top, unless they are a hand, which is sorted.
    pub cards: Vec<Card>,
}

/// What a pile is to the players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Hand,
    /// Side by side, as in a market.
    Row,
    /// What a player has gathered.
    Tableau,
    /// Only its top counts.
    Stack,
    /// Cards are left there, and the latest are of interest.
    Discards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lay {
    /// The top card tells all that there is to see.
    Stack,
    /// Overlapping. Those at the bottom may be left out.
    Fan,
    /// Each card must be seen whole.
    Spread,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Card {
    #[serde(flatten)]
    pub handle: Handle,
    /// `None` if the viewer cannot see it.
    pub face: Option<Face>,
    /// The last move brought it here, or it is picked for a set.
    pub marked: bool,
    /// How many equal cards it is drawn for. The others follow it, with 0, and it has their moves.
    pub copies: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Face {
    pub name: Option<String>,
    /// What tells it from the rest of its family, such as a suit and a rank.
    pub index: Vec<String>,
    pub caption: Option<String>,
    pub values: Vec<Fact>,
    pub colour: Option<Colour>,
    /// The squares that it covers as a piece: across and down, from 0 at the top left.
    pub shape: Vec<(u32, u32)>,
    /// Four from the top, or six from the top right, clockwise and as it is turned.
    pub edges: Vec<Fact>,
    /// One of the [`Pictures`](super::Pictures).
    pub image: Option<String>,
}

/// One cell of a tape.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Byte {
    #[serde(flatten)]
    pub handle: Handle,
    pub value: u8,
    /// It has a routine.
    pub live: bool,
    /// The seats whose carets point at it.
    pub carets: Vec<Seat>,
    /// The last move or step changed it.
    pub marked: bool,
}

/// One line of a table of code.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Routine {
    pub key: String,
    pub code: String,
    /// A byte leads to it.
    pub live: bool,
    /// The character of `code` that ran last, if the last move ran this routine.
    pub running: Option<usize>,
}

impl Pile {
    /// One of each run of equal cards.
    pub fn drawn_cards(&self) -> Vec<&Card> {
        self.cards.iter().filter(|card| card.copies > 0).collect()
    }
}

impl Panel {
    pub fn is_bare(&self) -> bool {
        self.facts.is_empty() && self.dice.is_empty() && !self.is_wide() && self.gauge.is_none()
    }

    /// Whether it has rows of things, and not only a few numbers.
    pub fn is_wide(&self) -> bool {
        !(self.piles.is_empty() && self.tape.is_empty() && self.routines.is_empty())
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = &Handle> {
        let piles = self.piles.iter().flat_map(|pile| {
            std::iter::once(&pile.handle).chain(pile.cards.iter().map(|card| &card.handle))
        });
        let tape = self.tape.iter().map(|byte| &byte.handle);
        std::iter::once(&self.handle).chain(piles).chain(tape)
    }
}
