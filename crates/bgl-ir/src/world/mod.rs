//! The things of a game, which are fixed once its player count and options are.

mod geometry;
mod naming;
mod tiles;

use std::ops::Range;
use std::sync::OnceLock;

pub use ruleplay_bgl_syntax::ast::Visibility;

pub use geometry::{Board, Shape};
pub use tiles::{Cells, Outline};

use crate::bits::Bits;
use crate::kinds::{Kinds, Type};
use crate::value::{Class, DIRECTIONS, Value};

#[derive(Debug, Default)]
pub struct World {
    pub name: String,
    pub players: usize,
    /// No player leaves while the game goes on, since the first to leave ends it.
    pub everyone_stays: bool,
    pub boards: Vec<Board>,
    /// A grid takes a whole rectangle, so that a step is the same shift everywhere on it.
    pub fields: Vec<Field>,
    /// `fields` without the holes in grids.
    pub real_fields: Bits,
    pub most_neighbours: usize,
    /// No `RAY` has more fields.
    pub longest_ray: usize,
    /// `distances[from * fields + to]`, if the rules read them.
    pub distances: Vec<i16>,
    pub decks: Vec<Deck>,
    pub cards: Vec<Card>,
    pub card_kinds: Vec<CardKind>,
    pub token_kinds: Vec<TokenKind>,
    pub name_lists: Vec<NameList>,
    /// The first id of each class, and the end of the last.
    starts: [u64; 6],
    faces: OnceLock<Faces>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub place: Location,
    /// Ascending.
    pub neighbours: Vec<u32>,
    /// The next field of a straight line, by direction. A track has the first axis alone.
    pub along: [Option<u16>; 8],
    /// The two fields that it joins, if it is a `LINK`.
    pub ends: Option<[u32; 2]>,
}

impl Field {
    pub fn new(place: Location) -> Field {
        Field { place, neighbours: Vec::new(), along: [None; 8], ends: None }
    }
}

#[derive(Clone, Debug)]
pub enum Location {
    Named(String),
    Board(usize),
}

#[derive(Debug)]
pub struct Deck {
    pub name: String,
    pub owner: Option<usize>,
    /// The field that it lies on.
    pub field: Option<usize>,
    pub visibility: Visibility,
    /// The cards that it starts with, bottom first.
    pub cards: Range<usize>,
}

#[derive(Debug)]
pub struct Card {
    pub kind: usize,
    /// Its `EACH` values.
    pub each: Vec<i32>,
}

/// The names of the cards, each once.
#[derive(Debug, Default)]
pub struct Faces {
    pub names: Vec<String>,
    /// By card: the index of its name.
    pub by_card: Vec<usize>,
}

#[derive(Debug)]
pub struct CardKind {
    pub name: String,
    /// The type of each `EACH` attribute, whose bounds are its values.
    pub each: Vec<Type>,
    pub outline: Option<Outline>,
    /// Clockwise from the top. Each is one number.
    pub edges: Vec<Type>,
}

#[derive(Debug)]
pub struct TokenKind {
    pub name: String,
    pub limit: usize,
}

#[derive(Debug)]
pub struct NameList {
    pub name: String,
    pub members: Vec<String>,
}

impl World {
    /// Gives out the ids. Tokens come last, so the others keep theirs when limits are filled in.
    pub fn number_elements(&mut self) {
        // The top token of each field has that field's slot; buried ones have the slots after.
        let slots =
            if self.token_kinds.is_empty() { 0 } else { self.fields.len() + self.token_limit() };
        let sizes = [self.players, self.fields.len(), self.decks.len(), self.cards.len(), slots];
        self.starts[0] = Value::FIRST_PLAYER.0;
        for (class, size) in sizes.into_iter().enumerate() {
            self.starts[class + 1] = self.starts[class] + size as u64;
        }
    }

    pub fn token_limit(&self) -> usize {
        self.token_kinds.iter().map(|kind| kind.limit).sum()
    }

    /// Whether a set of cards is so long that a hand is better gone through card by card.
    pub fn has_many_cards(&self) -> bool {
        self.cards.len() > 256
    }

    #[inline]
    pub fn first(&self, class: Class) -> Value {
        Value(self.starts[class as usize])
    }

    #[inline]
    pub fn size(&self, class: Class) -> usize {
        (self.starts[class as usize + 1] - self.starts[class as usize]) as usize
    }

    /// Every id is below this.
    pub fn id_bound(&self) -> u64 {
        self.starts[5]
    }

    #[inline]
    pub fn element(&self, class: Class, index: usize) -> Value {
        self.first(class).plus(index)
    }

    #[inline]
    pub fn index(&self, class: Class, value: Value) -> Option<usize> {
        let index = value.0.wrapping_sub(self.starts[class as usize]);
        (index < self.size(class) as u64).then_some(index as usize)
    }

    #[inline]
    pub fn classify(&self, value: Value) -> Option<(Class, usize)> {
        Class::ALL.into_iter().find_map(|class| Some((class, self.index(class, value)?)))
    }

    /// The indices of a class, without the holes in grids.
    pub fn indices(&self, class: Class) -> impl Iterator<Item = usize> {
        (0..self.size(class))
            .filter(move |&index| class != Class::Field || self.real_fields.contains(index))
    }

    pub fn kind_of(&self, value: Value) -> Kinds {
        match value {
            Value::MISSING => Kinds::MISSING,
            Value::DESTROYED => Kinds::DESTROYED,
            Value::NULL => Kinds::NULL,
            _ if value.as_number().is_some() => Kinds::NUMBER,
            _ => self.classify(value).map_or(Kinds::DIRECTION, |(class, _)| Kinds::of(class)),
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        match value.as_number() {
            Some(number) => Type::numbers(number, number),
            None => self.kind_of(value).into(),
        }
    }

    /// The ids of one kind other than numbers.
    pub fn ids(&self, kind: Kinds) -> Range<u64> {
        let (first, count) = match kind.classes().next() {
            Some(class) => (self.first(class), self.size(class)),
            None if kind == Kinds::DIRECTION => (Value::FIRST_DIRECTION, DIRECTIONS.len()),
            None if kind == Kinds::NULL => (Value::NULL, 1),
            None if kind == Kinds::DESTROYED => (Value::DESTROYED, 1),
            None => (Value::MISSING, 1),
        };
        first.0..first.0 + count as u64
    }

    /// From the least id of these kinds to just past the greatest.
    pub fn id_span(&self, kinds: Kinds) -> Range<u64> {
        let all =
            (kinds - Kinds::NUMBER).each().map(|kind| self.ids(kind)).filter(|ids| !ids.is_empty());
        all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// Every value of a type, if there are at most `most`.
    pub fn values(&self, of: Type, most: usize) -> Option<Vec<Value>> {
        let ids = || (of.kinds - Kinds::NUMBER).each().map(|kind| self.ids(kind));
        let count = ids().map(|ids| ids.end - ids.start).sum::<u64>() + of.number_count();
        let numbers = (of.low..=of.high).take(of.number_count() as usize).map(Value::number);
        (count <= most as u64).then(|| ids().flatten().map(Value).chain(numbers).collect())
    }
}
