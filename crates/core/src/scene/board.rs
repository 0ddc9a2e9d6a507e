//! The part of a scene that has places: boards, their spots, and the pieces on those.

use serde::Serialize;

use super::{Colour, Face, Fact, Handle};
use crate::{Seat, SeatSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Board {
    /// Empty if it needs none.
    pub title: String,
    pub ground: Ground,
    pub colour: Option<Colour>,
    /// From the left and from the top, on a board whose spots are named by these.
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub spots: Vec<Spot>,
    pub links: Vec<Link>,
    /// On each spot, the latest to arrive is last.
    pub pieces: Vec<Piece>,
    pub sides: Vec<Side>,
    /// Pieces are dropped into its columns, so any empty spot of one stands for its lowest.
    pub has_gravity: bool,
    /// Those whose own side is the top.
    #[serde(skip)]
    pub far_seats: SeatSet,
}

/// An edge of a board that a seat must reach.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Side {
    pub seat: Seat,
    /// A line just outside the spots, in their measure.
    pub points: Vec<(f32, f32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    /// Chequered.
    #[default]
    Squares,
    /// Squares that do not draw the eye, for pieces that fill them.
    Floor,
    /// With a corner at the top. Rows are 1 apart in `y`, and are drawn closer.
    Hexes,
    /// Each spot stands by itself, and can hold much.
    Tiles,
    /// The meeting places of lines.
    Points,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Spot {
    #[serde(flatten)]
    pub handle: Handle,
    /// From 0 at the top left. Any two spots are at least 1 apart, across or down.
    pub x: f32,
    pub y: f32,
    /// Empty where the board's columns and rows tell it.
    pub name: String,
    pub caption: Option<String>,
    pub colour: Option<Colour>,
    /// Whose it is.
    pub seat: Option<Seat>,
    /// Those that play changes.
    pub values: Vec<Fact>,
    /// Those that it does not, which are written small.
    pub constants: Vec<Fact>,
    /// The last move touched it, or it is picked for a set.
    pub marked: bool,
    /// It is part of the line or the chain that ended the game.
    pub decisive: bool,
    /// It stands for the way between the two spots that it is linked to.
    pub is_route: bool,
}

/// Between two spots, by index.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Link {
    Path {
        from: usize,
        to: usize,
    },
    OneWay {
        from: usize,
        to: usize,
    },
    /// A leap, which is drawn over the spots between.
    Arrow {
        from: usize,
        to: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Piece {
    #[serde(flatten)]
    pub handle: Handle,
    /// An index into the board's spots.
    pub spot: usize,
    pub figure: Figure,
    pub colour: Colour,
    pub seat: Option<Seat>,
    pub values: Vec<Fact>,
    /// It is where the play is: the last move touched it, or the next will.
    pub marked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    Disc {
        symbol: Option<String>,
        /// One of the [`Pictures`](super::Pictures), which is drawn in place of the symbol.
        image: Option<String>,
    },
    Word {
        text: String,
        lit: bool,
    },
    /// An index into the scene's art.
    Art {
        index: usize,
    },
    /// It fills its spot, under any other pieces. With no face, the viewer sees its back.
    Card {
        face: Option<Face>,
    },
}

impl Piece {
    pub fn is_card(&self) -> bool {
        matches!(self.figure, Figure::Card { .. })
    }
}

/// A drawing that fills a spot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Art {
    /// From the back, in a square of 100 by 100.
    pub layers: &'static [Layer],
    /// For a terminal: two lines of four characters, and one of two.
    pub sprite: [&'static str; 2],
    pub small_sprite: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Layer {
    /// In SVG's notation.
    pub path: &'static str,
    pub fill: Colour,
}

impl Board {
    /// The width and the height, in spots.
    pub fn extent(&self) -> (f32, f32) {
        let most = |of: fn(&Spot) -> f32| self.spots.iter().map(of).fold(0.0, f32::max) + 1.0;
        let (width, height) = (most(|spot| spot.x), most(|spot| spot.y));
        (width.max(self.columns.len() as f32), height.max(self.rows.len() as f32))
    }

    /// The pieces on each spot.
    pub fn stacks(&self) -> Vec<Vec<&Piece>> {
        let mut stacks = vec![Vec::new(); self.spots.len()];
        self.pieces.iter().for_each(|piece| stacks[piece.spot].push(piece));
        stacks
    }

    /// By half a turn.
    pub(super) fn turn_round(&mut self) {
        let (width, height) = self.extent();
        let turned = |(x, y): (f32, f32)| (width - 1.0 - x, height - 1.0 - y);
        self.spots.iter_mut().for_each(|it| (it.x, it.y) = turned((it.x, it.y)));
        self.sides.iter_mut().flat_map(|it| &mut it.points).for_each(|it| *it = turned(*it));
        self.columns.reverse();
        self.rows.reverse();
        self.far_seats = SeatSet(!self.far_seats.0);
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = &Handle> {
        let spots = self.spots.iter().map(|spot| &spot.handle);
        spots.chain(self.pieces.iter().map(|piece| &piece.handle))
    }
}
