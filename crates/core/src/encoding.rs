//! A game as numbers, for programs that learn: its moves as actions, and a seat's view as an array.

use crate::{Move, Notation, Seat, Watch};

/// A game that can be put into numbers.
pub trait Encode: Notation + Watch {
    /// What is worked out once from the rules, so that the other methods are quick.
    type Codebook: Send + Sync;

    fn codebook(&self) -> (Spaces, Self::Codebook);

    /// Adds each legal move to `legal`, after the index of its name in [`Spaces::actions`], and
    /// returns whether that was quick to tell of all. Moves whose names differ only in a `~2` may
    /// get the same index. By default a move's number is that index.
    fn add_actions(
        &self,
        _book: &Self::Codebook,
        state: &Self::State,
        legal: &mut Vec<(u32, Move)>,
    ) -> bool {
        let mut moves = Vec::with_capacity(self.facts().move_bound as usize);
        self.legal_moves(state, &mut moves);
        legal.extend(moves.into_iter().map(|mv| (mv.0, mv)));
        true
    }

    /// Writes what `seat` sees over zeros, section after section. Two games that showed `seat` the
    /// same must give the same numbers. `knowledge` is given if the game has hidden information.
    fn observe(
        &self,
        book: &Self::Codebook,
        position: (&Self::State, Option<&Self::Knowledge>),
        seat: Seat,
        numbers: &mut [f32],
    );
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spaces {
    /// Names of moves, all different.
    pub actions: Vec<String>,
    /// The most moves of one position whose names are not among those.
    pub spare_actions: usize,
    pub sections: Vec<Section>,
}

/// A block of an observation: each feature at each place, the last axis changing fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub name: String,
    pub features: Vec<Feature>,
    /// The names along each further axis, such as rows and columns.
    pub places: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub name: String,
    pub low: f32,
    pub high: f32,
}

impl Section {
    pub fn new(name: impl Into<String>, features: Vec<Feature>, places: Vec<Vec<String>>) -> Self {
        Section { name: name.into(), features, places }
    }

    /// The numbers that one feature takes.
    pub fn stride(&self) -> usize {
        self.places.iter().map(Vec::len).product()
    }

    pub fn size(&self) -> usize {
        self.features.len() * self.stride()
    }

    /// `1`, `2`, ... as the names along an axis.
    pub fn numbered(count: usize) -> Vec<String> {
        (1..=count).map(|number| number.to_string()).collect()
    }

    /// `p1`, `p2`, ...
    pub fn seats(players: usize) -> Vec<String> {
        (1..=players).map(|number| format!("p{number}")).collect()
    }
}

impl Feature {
    /// 1 if it holds, else 0.
    pub fn flag(name: impl Into<String>) -> Feature {
        Feature::up_to(name, 1)
    }

    pub fn up_to(name: impl Into<String>, most: usize) -> Feature {
        Feature { name: name.into(), low: 0.0, high: most as f32 }
    }
}
