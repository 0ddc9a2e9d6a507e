//! The bytes that identify a position: all of it that differs from the level's first.
//!
//! After a byte of flags come the rules and the lists, if they differ, and then each piece that
//! does, with its number.

use super::state::{Piece, State};
use super::symbol::Rule;

const IS_WON: u8 = 1;
const HAS_RULES: u8 = 2;
const HAS_LISTS: u8 = 4;

#[derive(Clone, Debug)]
pub(super) struct Keyer {
    first: State,
    /// The [`essence`] of each of its pieces.
    pieces: Vec<u32>,
    /// By piece: its place in the first kind lists.
    ranks: Vec<u16>,
}

/// Leaves out what follows from the rules, so that one new rule does not change every wall, and
/// all about a thing that is gone.
#[inline]
fn essence(piece: Piece) -> u32 {
    let slot_if_marked = if piece.has(Piece::MARKS) { Piece::IN_SLOT } else { 0 };
    let kept = if piece.has(Piece::IN_ROSTER) {
        piece.0 & !Piece::MARKS ^ slot_if_marked
    } else {
        piece.0
    };
    if piece.has(Piece::ON_BOARD) { kept } else { 0 }
}

impl Keyer {
    pub fn new(first: &State) -> Keyer {
        let mut ranks = vec![0; first.pieces.len()];
        (0..).zip(first.kind_lists()).for_each(|(rank, &id)| ranks[usize::from(id)] = rank);
        Keyer {
            first: first.clone(),
            pieces: first.pieces.iter().copied().map(essence).collect(),
            ranks,
        }
    }

    /// Each piece that is not as it was at first, with its number.
    #[inline]
    pub fn each_changed(&self, state: &State, mut visit: impl FnMut(usize, Piece)) {
        for (chunk, (now, first)) in state.pieces.chunks(16).zip(self.pieces.chunks(16)).enumerate()
        {
            let pairs = || now.iter().zip(first);
            // With no branch in it, this test runs on vectors.
            if pairs().fold(0, |any, (&piece, first)| any | essence(piece) ^ first) != 0 {
                for (at, (&piece, &first)) in pairs().enumerate() {
                    if essence(piece) != first {
                        visit(16 * chunk + at, piece);
                    }
                }
            }
        }
    }

    #[inline]
    pub fn pack(&self, state: &State, key: &mut Vec<u8>) {
        let first = &self.first;
        key.clear();
        key.push(if state.head.is_won { IS_WON } else { 0 });
        if state.rule_codes() != first.rule_codes() {
            key[0] |= HAS_RULES;
            key.push(state.rule_codes().len() as u8);
            key.extend(state.rule_codes().iter().flat_map(|code| code.to_le_bytes()));
        }
        if state.head.seen_kinds != first.head.seen_kinds
            || state.roster() != first.roster()
            || state.kind_lists() != first.kind_lists()
        {
            key[0] |= HAS_LISTS;
            key.extend(state.head.seen_kinds.to_le_bytes());
            write_runs(state.roster().iter().copied(), key);
            write_runs(state.kind_lists().iter().map(|&id| self.ranks[usize::from(id)]), key);
        }
        self.each_changed(state, |id, piece| {
            key.extend_from_slice(
                &(u64::from(essence(piece)) << 16 | id as u64).to_le_bytes()[..6],
            );
        });
    }

    pub fn unpack(&self, key: &[u8], state: &mut State) {
        state.clone_from(&self.first);
        let (flags, mut rest) = (key[0], &key[1..]);
        state.head.is_won = flags & IS_WON != 0;
        if flags & HAS_RULES != 0 {
            let (count, mut codes) = (usize::from(rest[0]), [0; Rule::MOST]);
            rest = &rest[1..];
            codes[..count].fill_with(|| take(&mut rest));
            state.set_rules(&codes[..count]);
        }
        if flags & HAS_LISTS != 0 {
            state.head.seen_kinds = take(&mut rest);
            state.head.roster_length = read_runs(&mut rest, state.roster_mut(), |id| id);
            let first = self.first.kind_lists();
            read_runs(&mut rest, state.kind_lists_mut(), |rank| first[usize::from(rank)]);
        }
        state.pieces.iter_mut().zip(&self.pieces).for_each(|(piece, &first)| piece.0 = first);
        for &[low, high, a, b, c, d] in rest.as_chunks().0 {
            state.pieces[usize::from(u16::from_le_bytes([low, high]))].0 =
                u32::from_le_bytes([a, b, c, d]);
        }
        state.mark_things();
        for piece in
            state.pieces.iter_mut().filter(|it| it.has(Piece::IN_ROSTER) && it.has(Piece::MARKS))
        {
            piece.0 ^= Piece::IN_SLOT;
        }
        state.index_pieces();
    }
}

/// Each run of consecutive numbers as its length and its first, and then a length of 0.
fn write_runs(numbers: impl Iterator<Item = u16>, key: &mut Vec<u8>) {
    let mut numbers = numbers.peekable();
    while let Some(first) = numbers.next() {
        let mut length: u16 = 1;
        while numbers.next_if_eq(&(first + length)).is_some() {
            length += 1;
        }
        key.extend([length, first].map(u16::to_le_bytes).as_flattened());
    }
    key.extend([0; 2]);
}

/// Returns how many numbers there were.
fn read_runs(bytes: &mut &[u8], into: &mut [u16], meaning: impl Fn(u16) -> u16) -> u16 {
    let mut count = 0;
    while let length @ 1.. = take(bytes) {
        let first = take(bytes);
        (first..first + length)
            .zip(&mut into[count.into()..])
            .for_each(|(number, it)| *it = meaning(number));
        count += length;
    }
    count
}

fn take(bytes: &mut &[u8]) -> u16 {
    let (number, rest) = bytes.split_first_chunk().expect("the key is whole");
    *bytes = rest;
    u16::from_le_bytes(*number)
}
