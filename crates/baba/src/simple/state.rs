//! A position, and how a move changes it.
//!
//! A state holds the grid and, beside it, the place of every piece. The grid tells what is in a
//! cell, and the places tell where the movers and each `is` are, so a move scans nothing. Sorted,
//! the places are also the position's key.

use std::ops::Range;

use super::cell::{Cell, KINDS, Kinds, NOUNS};
use super::grid::Grid;
use super::rules::{Rule, Rules};
use super::shift::{Place, Shift};
use crate::Direction;
use crate::level::Ending;

#[derive(Debug)]
pub struct State {
    /// The places of the pieces, by kind and then ascending, and after them the grid's cells. It is
    /// one block so that a copy is one `memcpy`.
    ///
    /// A piece is anything that could ever move or swap. An entity whose noun is not in the level
    /// is scenery: it is in the grid alone. The grid has a row of edge above and below, and one
    /// cell of edge between rows.
    words: Box<[u16]>,
    head: Head,
}

#[derive(Clone, Copy, Debug)]
struct Head {
    /// Where the pieces of each kind start in `words`. The last is where the grid does.
    starts: [u16; KINDS + 1],
    /// From a cell to the one below it.
    stride: u16,
    /// The first and the last kind of entity whose noun is in the level.
    first_kind: u8,
    last_kind: u8,
    /// As last read.
    rules: Rules,
    /// The kinds of entity that have pieces.
    present: Kinds,
    ending: Option<Ending>,
}

impl Head {
    /// The entries of `starts` that a swap could change.
    #[inline]
    fn unsure_starts(&self) -> Range<usize> {
        usize::from(self.first_kind) + 1..usize::from(self.last_kind) + 1
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        State { words: self.words.clone(), head: self.head }
    }

    #[inline]
    fn clone_from(&mut self, source: &State) {
        self.words.clone_from(&source.words);
        self.head = source.head;
    }
}

impl State {
    /// The level as it is written, settled.
    pub(super) fn new(grid: &Grid) -> State {
        let stride = grid.width + 1;
        let mut cells = vec![Cell::EDGE; stride];
        let mut written = Kinds::default();
        for row in grid.cells.chunks(grid.width) {
            cells.extend(row.iter().map(|&(cell, _)| cell).inspect(|&cell| written.insert(cell)));
            cells.push(Cell::EDGE);
        }
        cells.resize(cells.len() + grid.width, Cell::EDGE);

        let (mut words, mut starts) = (Vec::new(), [0; KINDS + 1]);
        for kind in (0..KINDS as u16).map(Cell) {
            if kind.noun().is_none_or(|noun| written.contains(noun)) {
                words.extend((0..cells.len() as Place).filter(|&at| cells[at as usize] == kind));
            }
            starts[kind.index() + 1] = words.len() as u16;
        }
        words.extend(cells.iter().map(|cell| cell.0));
        let (rules, present) = Default::default();
        let named = || (0..).zip(Cell::nouns()).filter(|&(_, noun)| written.contains(noun));
        let [first_kind, last_kind] =
            [named().min(), named().max()].map(|it| it.map_or(0, |it| it.0));
        let head = Head {
            starts,
            stride: stride as u16,
            first_kind,
            last_kind,
            rules,
            present,
            ending: None,
        };
        let mut state = State { words: words.into(), head };
        state.note_present();
        state.read_rules();
        state.settle();
        state
    }

    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.head.ending
    }

    /// From the top.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        let stride = usize::from(self.head.stride);
        let rows = self.words[self.piece_count()..].chunks_exact(stride).skip(1);
        rows.map(move |row| row[..stride - 1].iter().map(|&code| Cell(code)))
    }

    /// The rules in force. After [`Ending::ReachedWin`] they are those from before the last move.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        Rule::all().filter(|&rule| self.head.rules.contains(rule))
    }

    pub(super) fn rule_set(&self) -> Rules {
        self.head.rules
    }

    /// The kinds of entity on the grid that have this property.
    #[inline]
    pub(super) fn entities_that_are(&self, property: Cell) -> Kinds {
        self.head.rules.subjects(property) & self.head.present
    }

    /// How many pieces of this kind there are.
    #[inline]
    pub(super) fn count(&self, kind: Cell) -> usize {
        self.pieces_of(kind).len()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// Plays a move in a game that is not over.
    #[inline]
    pub(super) fn play(&mut self, direction: Direction) {
        let Head { starts, stride, rules, .. } = &self.head;
        let movers = self.entities_that_are(Cell::YOU);
        let (places, grid) = self.words.split_at_mut(starts[KINDS].into());
        let pushable = rules.subjects(Cell::PUSH) | Kinds::TEXT;
        let shifted = Shift { places, grid, starts, pushable }.run(movers, direction, *stride);
        if !(shifted.blockers & rules.subjects(Cell::WIN)).is_empty() {
            self.head.ending = Some(Ending::ReachedWin);
            return;
        }
        if !(shifted.pushed & Kinds::TEXT).is_empty() {
            self.read_rules();
        }
        self.settle();
    }

    #[inline]
    fn read_rules(&mut self) {
        let mut rules = Rules::default();
        for &place in &self.words[self.pieces_of(Cell::IS)] {
            for step in [1, self.head.stride] {
                rules.read(self.cell(place - step), self.cell(place + step));
            }
        }
        self.head.rules = rules;
    }

    /// The steps of settling that follow the reading of the rules.
    #[inline]
    fn settle(&mut self) {
        let you_is_win = |state: &State| {
            !(state.entities_that_are(Cell::YOU) & state.entities_that_are(Cell::WIN)).is_empty()
        };
        if !(self.head.rules.swapping() & self.head.present).is_empty() && !you_is_win(self) {
            self.swap();
        }
        if you_is_win(self) {
            self.head.ending = Some(Ending::YouIsWin);
        } else if self.entities_that_are(Cell::YOU).is_empty() {
            self.head.ending = Some(Ending::NothingIsYou);
        }
    }

    fn swap(&mut self) {
        let mut counts = [0; NOUNS];
        for kind in self.head.present.iter() {
            let target = self.head.rules.swap(kind);
            counts[target.index()] += self.count(kind) as u16;
            self.paint(self.pieces_of(kind), target);
        }
        for (kind, count) in counts.into_iter().enumerate() {
            self.head.starts[kind + 1] = self.head.starts[kind] + count;
        }
        let (places, grid) = self.words.split_at_mut(self.head.starts[KINDS].into());
        let entities = &mut places[..self.head.starts[NOUNS].into()];
        entities.sort_unstable_by_key(|&place| (grid[usize::from(place)], place));
        self.note_present();
    }

    #[inline]
    fn note_present(&mut self) {
        let is_present = |kind| u32::from(self.count(Cell(kind)) > 0) << kind;
        self.head.present = Kinds((0..NOUNS as u16).map(is_present).sum());
    }

    /// Writes the places of the pieces, and where one kind of entity ends and the next starts. The
    /// rules follow from the text, except in a game that is over.
    #[inline]
    pub(super) fn pack(&self, key: &mut Vec<u8>) {
        key.clear();
        for numbers in
            [&self.head.starts[self.head.unsure_starts()], &self.words[..self.piece_count()]]
        {
            if self.places_fit_a_byte() {
                key.extend(numbers.iter().map(|&number| number as u8));
            } else {
                key.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            }
        }
        if let Some(ending) = self.head.ending {
            key.push(ending as u8);
            key.extend(self.head.rules.0.to_le_bytes());
        }
    }

    /// Undoes [`State::pack`] for a game that is not over.
    #[inline]
    pub(super) fn unpack(&mut self, key: &[u8]) {
        let (piece_count, narrow) = (self.piece_count(), self.places_fit_a_byte());
        self.paint(0..piece_count, Cell::EMPTY);
        let unsure = self.head.unsure_starts();
        let (starts, places) = key.split_at(if narrow { unsure.len() } else { 2 * unsure.len() });
        let read = |numbers: &mut [u16], bytes: &[u8]| {
            if narrow {
                numbers.iter_mut().zip(bytes).for_each(|(number, &byte)| *number = byte.into());
            } else {
                let pairs = numbers.iter_mut().zip(bytes.as_chunks().0);
                pairs.for_each(|(number, &pair)| *number = u16::from_le_bytes(pair));
            }
        };
        read(&mut self.head.starts[unsure], starts);
        read(&mut self.words[..piece_count], places);
        for kind in (0..KINDS as u16).map(Cell) {
            self.paint(self.pieces_of(kind), kind);
        }
        self.note_present();
        self.read_rules();
        self.head.ending = None;
    }

    #[inline]
    fn places_fit_a_byte(&self) -> bool {
        self.words.len() - self.piece_count() - usize::from(self.head.stride) < 1 << u8::BITS
    }

    /// Fills the cells of these pieces.
    #[inline]
    fn paint(&mut self, pieces: Range<usize>, cell: Cell) {
        let (places, grid) = self.words.split_at_mut(self.head.starts[KINDS].into());
        for &place in &places[pieces] {
            grid[usize::from(place)] = cell.0;
        }
    }

    #[inline]
    fn pieces_of(&self, kind: Cell) -> Range<usize> {
        self.head.starts[kind.index()].into()..self.head.starts[kind.index() + 1].into()
    }

    #[inline]
    fn piece_count(&self) -> usize {
        self.head.starts[KINDS].into()
    }

    #[inline]
    fn cell(&self, place: Place) -> Cell {
        Cell(self.words[self.piece_count() + usize::from(place)])
    }
}
