//! What a cell can hold.

/// The number of nouns, and so of kinds of entity.
pub(super) const NOUNS: usize = 4;

/// The number of kinds of thing, entities and text together.
pub(super) const KINDS: usize = 12;

/// By code. Entities and nouns are both in alphabetical order, which decides between swaps.
const SYMBOLS: [char; KINDS + 1] =
    ['B', 'F', 'R', 'W', 'b', 'f', 'r', 'w', 'y', 'p', 'n', 'i', '.'];

/// What the text says, from [`Cell::FIRST_NOUN`] on.
const WORDS: [&str; KINDS - NOUNS] = ["baba", "flag", "rock", "wall", "you", "push", "win", "is"];

/// An entity, a piece of text, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub(super) u16);

impl Cell {
    pub(super) const FIRST_NOUN: Cell = Cell(4);
    pub(super) const YOU: Cell = Cell(8);
    pub(super) const PUSH: Cell = Cell(9);
    pub(super) const WIN: Cell = Cell(10);
    pub(super) const IS: Cell = Cell(11);
    pub(super) const EMPTY: Cell = Cell(12);
    /// What lies around the level, so that no step needs to test its coordinates.
    pub(super) const EDGE: Cell = Cell(13);

    pub(super) fn from_symbol(symbol: char) -> Option<Cell> {
        SYMBOLS.iter().position(|&known| known == symbol).map(|code| Cell(code as u16))
    }

    /// How a level file writes it.
    pub fn symbol(self) -> char {
        SYMBOLS[self.index()]
    }

    /// What it says, if it is text.
    pub fn word(self) -> Option<&'static str> {
        WORDS.get(self.index().checked_sub(NOUNS)?).copied()
    }

    /// The text that names it, if it is an entity.
    pub fn noun(self) -> Option<Cell> {
        (self.index() < NOUNS).then_some(Cell(self.0 + Cell::FIRST_NOUN.0))
    }

    pub(super) fn nouns() -> impl Iterator<Item = Cell> + Clone {
        (Cell::FIRST_NOUN.0..Cell::YOU.0).map(Cell)
    }

    /// The text that can end a rule: the nouns, then the properties.
    pub(super) fn complements() -> impl Iterator<Item = Cell> + Clone {
        (Cell::FIRST_NOUN.0..Cell::IS.0).map(Cell)
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of kinds of cell, a bit for each code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Kinds(pub u32);

impl Kinds {
    pub const TEXT: Kinds = Kinds((1 << KINDS) - (1 << NOUNS));

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0 |= 1 << cell.0;
    }

    /// The member of a set of one.
    #[inline]
    pub fn only(self) -> Option<Cell> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let cell = (self.0 != 0).then(|| Cell(self.0.trailing_zeros() as u16))?;
            self.0 &= self.0 - 1;
            Some(cell)
        })
    }
}

impl std::ops::BitAnd for Kinds {
    type Output = Kinds;

    #[inline]
    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl std::ops::BitOr for Kinds {
    type Output = Kinds;

    #[inline]
    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}
