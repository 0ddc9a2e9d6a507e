//! A position. It is more than the board shows: the order of the lists, the slots and the marks all
//! bear on later play.
//!
//! A transformed thing is gone from every list and slot, so the new one takes its number, and the
//! pieces are always as many as at the start.

use std::ops::Range;

use super::symbol::{KINDS, Rule, Word};
use crate::Direction;

/// A slot holds a piece's number plus one, or one of these.
pub(super) const EMPTY: u16 = 0;
pub(super) const BORDER: u16 = u16::MAX;

/// A cell in the low half, and above it the piece's word or kind, and its flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece(pub u32);

impl Piece {
    const WORD_AT: u32 = 16;
    const FACING_AT: u32 = 21;
    const FACING: u32 = 7 << Piece::FACING_AT;
    pub const MOBILE: u32 = 1 << 24;
    pub const SOLID: u32 = 1 << 25;
    pub const IN_SLOT: u32 = 1 << 26;
    pub const IN_ROSTER: u32 = 1 << 27;
    pub const IN_KIND_LIST: u32 = 1 << 28;
    pub const IS_WORD: u32 = 1 << 29;
    /// Only during a turn.
    pub const MOVED: u32 = 1 << 30;
    pub const MARKS: u32 = Piece::MOBILE | Piece::SOLID;
    pub const IN_A_LIST: u32 = Piece::IN_ROSTER | Piece::IN_KIND_LIST;
    pub const ON_BOARD: u32 = Piece::IS_WORD | Piece::IN_SLOT | Piece::IN_A_LIST;

    #[inline]
    pub fn new(cell: usize, word: Word, flags: u32) -> Piece {
        Piece(cell as u32 | u32::from(word.0) << Piece::WORD_AT | flags)
    }

    #[inline]
    pub fn cell(self) -> usize {
        (self.0 as u16).into()
    }

    /// A thing's is the noun of its kind.
    #[inline]
    pub fn word(self) -> Word {
        Word((self.0 >> Piece::WORD_AT) as u8 & 31)
    }

    #[inline]
    pub fn has(self, any_of: u32) -> bool {
        self.0 & any_of != 0
    }

    #[inline]
    pub fn facing(self) -> Option<Direction> {
        let code = (self.0 & Piece::FACING) >> Piece::FACING_AT;
        code.checked_sub(1).map(|at| Direction::ALL[at as usize % 4])
    }

    #[inline]
    pub fn face(&mut self, direction: Direction) {
        self.0 = self.0 & !Piece::FACING | (direction as u32 + 1) << Piece::FACING_AT;
    }

    #[inline]
    pub fn put_in(&mut self, cell: usize) {
        self.0 = self.0 & !0xffff | cell as u32;
    }
}

#[derive(Debug)]
pub struct State {
    /// The words in reading order, and then the things.
    pub(super) pieces: Box<[Piece]>,
    /// The slots, the crowds, the roster, the kind lists and the rules, in one block to copy.
    tables: Box<[u16]>,
    pub(super) head: Head,
    /// Room for the pairs of a destruction.
    pub(super) pairs: Vec<[u16; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub width: u16,
    pub cells: u16,
    /// The rings of border that were added to the level as it is written: 0 or 1.
    pub margin: u8,
    pub words: u16,
    pub roster_length: u16,
    pub rule_count: u16,
    /// Where each kind's list starts among the kind lists. The last is their end.
    pub kind_starts: [u16; KINDS + 1],
    /// By complement: the kinds that the rules give it to.
    pub subjects: [u16; Word::COUNT],
    pub seen_kinds: u16,
    /// The cells with more than one listed thing. While there is none, nothing meets anything.
    pub crowded_cells: u16,
    /// Whether a refresh could change a slot even under the same rules and with no crowded cell.
    pub is_untidy: bool,
    /// With no `move` in the level a facing never matters, so none is kept.
    pub keeps_facings: bool,
    /// Whether the last turn pushed, destroyed and transformed nothing.
    pub was_quiet: bool,
    pub is_won: bool,
}

impl State {
    /// `cells` are in reading order: `Err` for a border, else any word, and whether it is a thing.
    pub(super) fn new(width: usize, cells: &[Result<Option<(Word, bool)>, ()>]) -> State {
        let placed = |wanted: bool, flags: u32| {
            let found =
                cells.iter().enumerate().filter_map(|(at, cell)| Some((at, (*cell).ok()??)));
            found
                .filter(move |(_, it)| it.1 == wanted)
                .map(move |(at, it)| Piece::new(at, it.0, flags))
        };
        let mut pieces: Vec<_> =
            placed(false, Piece::IS_WORD | Piece::MOBILE | Piece::IN_SLOT).collect();
        let (words, count) =
            (pieces.len(), |word| pieces.iter().filter(|it| it.word() == word).count());
        let (most_rules, keeps_facings) =
            (Rule::MOST.min(2 * count(Word::IS)), count(Word::MOVE) > 0);
        pieces.extend(placed(true, Piece::IN_SLOT | Piece::IN_A_LIST));

        let roster: Vec<_> = (words as u16..pieces.len() as u16).collect();
        let mut by_kind = roster.clone();
        by_kind.sort_by_key(|&id| pieces[usize::from(id)].word().0);
        let slots = cells.iter().map(|cell| if cell.is_err() { BORDER } else { EMPTY });
        let tables = [slots.collect(), vec![0; cells.len()], roster, by_kind, vec![0; most_rules]];
        let head = Head {
            width: width as u16,
            cells: cells.len() as u16,
            margin: 0,
            words: words as u16,
            roster_length: (pieces.len() - words) as u16,
            rule_count: 0,
            kind_starts: [0; _],
            subjects: [0; _],
            seen_kinds: pieces[words..].iter().fold(0, |seen, thing| seen | thing.word().bit()),
            crowded_cells: 0,
            is_untidy: true,
            keeps_facings,
            was_quiet: false,
            is_won: false,
        };
        let mut state = State {
            pieces: pieces.into(),
            tables: tables.concat().into(),
            head,
            pairs: Vec::new(),
        };
        state.index_pieces();
        state.read_rules();
        state
    }

    /// Works out from the pieces the slots, the crowds, and where each kind's list starts.
    pub(super) fn index_pieces(&mut self) {
        let cells = usize::from(self.head.cells);
        self.tables[..cells]
            .iter_mut()
            .for_each(|slot| *slot = if *slot == BORDER { BORDER } else { EMPTY });
        self.tables[cells..2 * cells].fill(0);
        (self.head.crowded_cells, self.head.kind_starts, self.head.is_untidy) = (0, [0; _], true);
        for id in 0..self.pieces.len() {
            let piece = self.pieces[id];
            if piece.has(Piece::IN_SLOT) {
                self.tables[piece.cell()] = id as u16 + 1;
            }
            if piece.has(Piece::IN_A_LIST) {
                self.join_crowd(piece.cell());
            }
            if piece.has(Piece::IN_KIND_LIST) {
                self.head.kind_starts[piece.word().index() + 1] += 1;
            }
        }
        for kind in 0..KINDS {
            self.head.kind_starts[kind + 1] += self.head.kind_starts[kind];
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.pieces) + size_of_val(&*self.tables)
    }

    #[inline]
    pub(super) fn things(&self) -> Range<usize> {
        self.head.words.into()..self.pieces.len()
    }

    #[inline]
    pub(super) fn slot(&self, cell: usize) -> u16 {
        self.tables[cell]
    }

    /// The piece in a cell's slot.
    #[inline]
    pub(super) fn slotted(&self, cell: usize) -> Option<Piece> {
        self.pieces.get(usize::from(self.slot(cell).wrapping_sub(1))).copied()
    }

    /// Puts a piece, or nothing, into the slot of a cell that is no border.
    #[inline]
    pub(super) fn fill_slot(&mut self, cell: usize, id: Option<usize>) {
        let new = id.map_or(EMPTY, |id| id as u16 + 1);
        let old = std::mem::replace(&mut self.tables[cell], new);
        if old != new && old != EMPTY {
            self.pieces[usize::from(old) - 1].0 &= !Piece::IN_SLOT;
            self.head.is_untidy = true;
        }
        if let Some(id) = id {
            self.pieces[id].0 |= Piece::IN_SLOT;
        }
    }

    /// Empties the slot that a piece is about to leave. Quirk: whatever it holds.
    #[inline]
    pub(super) fn vacate(&mut self, cell: usize, id: usize) {
        if usize::from(self.slot(cell)) == id + 1 {
            self.tables[cell] = EMPTY;
        } else {
            self.fill_slot(cell, None);
        }
    }

    #[inline]
    pub(super) fn is_crowded(&self, cell: usize) -> bool {
        self.tables[usize::from(self.head.cells) + cell] > 1
    }

    #[inline]
    pub(super) fn join_crowd(&mut self, cell: usize) {
        let crowd = &mut self.tables[usize::from(self.head.cells) + cell];
        *crowd += 1;
        self.head.crowded_cells += u16::from(*crowd == 2);
    }

    #[inline]
    pub(super) fn leave_crowd(&mut self, cell: usize) {
        let crowd = &mut self.tables[usize::from(self.head.cells) + cell];
        self.head.crowded_cells -= u16::from(*crowd == 2);
        *crowd -= 1;
    }

    /// Where the roster starts in the tables, or with 1 the kind lists, or with 2 the rules.
    #[inline]
    fn after_lists(&self, lists: usize) -> usize {
        2 * usize::from(self.head.cells) + lists * self.things().len()
    }

    #[inline]
    pub(super) fn roster(&self) -> &[u16] {
        &self.tables[self.after_lists(0)..][..self.head.roster_length.into()]
    }

    /// With its spare room.
    #[inline]
    pub(super) fn roster_mut(&mut self) -> &mut [u16] {
        let range = self.after_lists(0)..self.after_lists(1);
        &mut self.tables[range]
    }

    /// One after the other.
    #[inline]
    pub(super) fn kind_lists(&self) -> &[u16] {
        &self.tables[self.after_lists(1)..][..self.head.kind_starts[KINDS].into()]
    }

    /// With their spare room.
    #[inline]
    pub(super) fn kind_lists_mut(&mut self) -> &mut [u16] {
        let range = self.after_lists(1)..self.after_lists(2);
        &mut self.tables[range]
    }

    /// Where a kind's list lies in [`State::kind_lists`].
    #[inline]
    pub(super) fn kind_range(&self, kind: Word) -> Range<usize> {
        self.head.kind_starts[kind.index()].into()..self.head.kind_starts[kind.index() + 1].into()
    }

    #[inline]
    pub(super) fn things_of(&self, kind: Word) -> impl Iterator<Item = Piece> + Clone {
        self.kind_lists()[self.kind_range(kind)].iter().map(|&id| self.pieces[usize::from(id)])
    }

    /// The things of a set of kinds, in no order that matters.
    #[inline]
    pub(super) fn things_among(&self, mut kinds: u16) -> impl Iterator<Item = Piece> {
        let each_kind = std::iter::from_fn(move || {
            let kind = (kinds != 0).then(|| Word(kinds.trailing_zeros() as u8))?;
            kinds &= kinds - 1;
            Some(kind)
        });
        each_kind.flat_map(|kind| self.things_of(kind))
    }

    #[inline]
    pub(super) fn rules(&self) -> impl Iterator<Item = Rule> + Clone {
        self.rule_codes().iter().map(|&code| Rule(code))
    }

    #[inline]
    pub(super) fn rule_codes(&self) -> &[u16] {
        &self.tables[self.after_lists(2)..][..self.head.rule_count.into()]
    }

    pub(super) fn set_rules(&mut self, codes: &[u16]) {
        let start = self.after_lists(2);
        self.tables[start..][..codes.len()].copy_from_slice(codes);
        (self.head.rule_count, self.head.subjects) = (codes.len() as u16, [0; _]);
        for rule in codes.iter().map(|&code| Rule(code)) {
            self.head.subjects[rule.complement().index()] |= rule.subject().bit();
        }
    }

    #[inline]
    pub(super) fn kinds_that_are(&self, property: Word) -> u16 {
        self.head.subjects[property.index()]
    }

    /// Whether a piece is in the group of a property.
    #[inline]
    pub(super) fn is(&self, piece: Piece, property: Word) -> bool {
        piece.has(Piece::IN_KIND_LIST) && self.kinds_that_are(property) & piece.word().bit() != 0
    }

    /// Each piece that is still on the board, with its number.
    pub(super) fn on_board(&self) -> impl Iterator<Item = (usize, Piece)> {
        self.pieces.iter().copied().enumerate().filter(|(_, piece)| piece.has(Piece::ON_BOARD))
    }

    /// The rows and columns of the level as it is written.
    pub(super) fn written_size(&self) -> [usize; 2] {
        let Head { cells, width, margin, .. } = self.head;
        [cells / width, width].map(|side| usize::from(side) - 2 * usize::from(margin))
    }

    /// The row and column, from 0, of a cell that is written.
    #[inline]
    pub(super) fn written_place(&self, cell: usize) -> [usize; 2] {
        let width = usize::from(self.head.width);
        [cell / width, cell % width].map(|at| at - usize::from(self.head.margin))
    }

    /// In reading order.
    pub(super) fn written_cells(&self) -> impl Iterator<Item = usize> {
        let ([rows, columns], margin) = (self.written_size(), usize::from(self.head.margin));
        let firsts = (margin..margin + rows).map(move |row| row * (columns + 2 * margin) + margin);
        firsts.flat_map(move |first| first..first + columns)
    }

    /// The rows, with the symbols of several pieces in one cell sorted and in square brackets.
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let mut symbols = vec![Vec::new(); self.head.cells.into()];
        for (_, piece) in self.on_board() {
            symbols[piece.cell()].push(piece.word().symbol(!piece.has(Piece::IS_WORD)));
        }
        let cells = self.written_cells().map(|cell| {
            let mut symbols = std::mem::take(&mut symbols[cell]);
            symbols.sort_unstable();
            match symbols[..] {
                [] => if self.slot(cell) == BORDER { "_" } else { "." }.to_owned(),
                [only] => only.to_string(),
                _ => format!("[{}]", String::from_iter(symbols)),
            }
        });
        cells.collect::<Vec<_>>().chunks(self.written_size()[1]).map(<[_]>::to_vec).collect()
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        State {
            pieces: self.pieces.clone(),
            tables: self.tables.clone(),
            head: self.head,
            pairs: Vec::new(),
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &State) {
        self.pieces.clone_from(&source.pieces);
        self.tables.clone_from(&source.tables);
        self.head = source.head;
    }
}
