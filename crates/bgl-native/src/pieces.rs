//! Groups that are joined up from the pieces found before.
//!
//! A piece is a connected set of fields, with its fringe. That is a fact about the board alone, so
//! a piece never turns false, whatever state it came from: it is part of a group exactly if it lies
//! within the set that the group must stay in. Nothing has to be told when the state changes.

use ruleplay_bgl_ir::bits;
use ruleplay_bgl_optimise::Relation;

use crate::graph::Pending;
use crate::width;

/// A board whose links all go both ways.
pub(crate) struct Board {
    pub width: usize,
    pub remembered_words: usize,
    fields: usize,
    /// For each field, a set of `width` words.
    neighbours: Vec<u64>,
}

/// In a field's record: the piece that it was last put in, which may since have been replaced.
const HOME: usize = 0;
/// Of the piece that began with the field: about how many members it has.
const SIZE: usize = 1;
/// That piece's members, then its fringe.
const SETS: usize = 2;

/// What is remembered: a record for each field, and an empty one. All zeros is a valid start.
struct Records<'a, const W: usize>(&'a mut [u64]);

impl<'a, const W: usize> Records<'a, W> {
    const WORDS: usize = SETS + 2 * W;

    #[inline]
    fn word(&mut self, field: usize, which: usize) -> &mut u64 {
        &mut self.0[field * Self::WORDS + which]
    }

    #[inline]
    fn sets(&mut self, piece: usize) -> &mut [[u64; W]; 2] {
        Records(self.0).into_sets(piece)
    }

    #[inline]
    fn into_sets(self, piece: usize) -> &'a mut [[u64; W]; 2] {
        let words = &mut self.0[piece * Self::WORDS + SETS..][..2 * W];
        words.as_chunks_mut().0.first_chunk_mut().expect("there are two sets")
    }
}

impl Board {
    pub fn new(steps: &Relation) -> Board {
        let (fields, width) = (steps.size, width::of(steps.size));
        let mut neighbours = vec![0; fields * width];
        for (set, row) in neighbours.chunks_mut(width).zip(&steps.rows) {
            set[..row.0.len()].copy_from_slice(&row.0);
        }
        Board { width, remembered_words: (fields + 1) * (SETS + 2 * width), fields, neighbours }
    }

    /// The members and the fringe of the group of `field`, which are empty unless it is `within`.
    #[inline(always)]
    pub fn group<'a, const W: usize>(
        &self,
        field: usize,
        within: &[u64; W],
        remembered: &'a mut [u64],
    ) -> &'a [[u64; W]; 2] {
        let mut records = Records(remembered);
        if !bits::contains(within, field) {
            return records.into_sets(self.fields);
        }
        let piece = *records.word(field, HOME) as usize;
        let [members, fringe] = records.sets(piece);
        let differing = (0..W).fold(0, |differing, at| {
            differing | (((members[at] | fringe[at]) & within[at]) ^ members[at])
        });
        if differing != 0 || !bits::contains(members, field) {
            return self.join_up(field, within, records);
        }
        records.into_sets(piece)
    }

    #[inline(never)]
    fn join_up<'a, const W: usize>(
        &self,
        field: usize,
        within: &[u64; W],
        mut records: Records<'a, W>,
    ) -> &'a [[u64; W]; 2] {
        let neighbours = self.neighbours.as_chunks::<W>().0;
        let (mut members, mut fringe, mut size) = ([0; W], [0; W], 0);
        // The group takes the place of its largest piece, so that few fields have to change home.
        let (mut home, mut kept, mut largest) = (field, [0; W], 0);
        let mut next = Some(field);
        while let Some(field) = next {
            let piece = *records.word(field, HOME) as usize;
            let its_size = *records.word(piece, SIZE);
            let [its_members, its_fringe] = records.sets(piece);
            let strays = (0..W).fold(0, |strays, at| strays | (its_members[at] & !within[at]));
            if strays == 0 && bits::contains(its_members, field) {
                (members, fringe) = (either(&members, its_members), either(&fringe, its_fringe));
                size += its_size;
                if its_size > largest {
                    (home, kept, largest) = (piece, *its_members, its_size);
                }
            } else {
                members = either(&members, &only(field));
                fringe = either(&fringe, &neighbours[field]);
                size += 1;
            }
            next = lowest::<W>(&std::array::from_fn(|at| fringe[at] & within[at] & !members[at]));
        }
        let mut moved = Pending::<W>::of(std::array::from_fn(|at| members[at] & !kept[at]));
        while let Some(field) = moved.take() {
            *records.word(field, HOME) = home as u64;
        }
        *records.word(field, HOME) = home as u64;
        *records.word(home, SIZE) = size.min(self.fields as u64);
        let sets = records.into_sets(home);
        *sets = [members, fringe];
        sets
    }
}

#[inline]
fn either<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|at| a[at] | b[at])
}

/// Without an index into the set, which would keep it out of registers.
#[inline]
fn only<const W: usize>(member: usize) -> [u64; W] {
    std::array::from_fn(|at| u64::from(member / 64 == at) << (member % 64))
}

/// With one branch: which word has a member is as good as random.
#[inline]
fn lowest<const W: usize>(set: &[u64; W]) -> Option<usize> {
    let (word, at) = (0..W).rev().fold((0, 0), |later, at| {
        std::hint::select_unpredictable(set[at] != 0, (set[at], at), later)
    });
    (word != 0).then(|| at * 64 + word.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use ruleplay_bgl_ir::bits::Bits;
    use ruleplay_core::Rng;

    use super::*;
    use crate::graph::Graph;

    #[test]
    fn a_kept_group_is_the_flooded_one_however_the_set_changes() {
        let (side, size) = (12, 144);
        let are_neighbours =
            |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) == 1;
        let rows = (0..size).map(|a| Bits::of(size, (0..size).filter(|&b| are_neighbours(a, b))));
        let steps = Relation { rows: rows.collect(), size };
        let (board, graph, mut rng) = (Board::new(&steps), Graph::new(&steps), Rng::chance(1));
        let (mut remembered, mut sets) = (vec![0; board.remembered_words], [[0u64; 3]; 2]);
        for round in 0..20_000 {
            // Two overlapping sets take turns, each gaining more than it loses, until both start anew.
            if round % 2_000 == 0 {
                sets = [[0; 3]; 2];
            }
            let (within, changed) = (&mut sets[round / 7 % 2], rng.below(size as u32) as usize);
            (if rng.below(3) == 0 { bits::remove } else { bits::insert })(within, changed);
            let field = rng.below(size as u32) as usize;
            let mut flooded = [[0; 3], *within, [0; 3]];
            flooded[0][field / 64] = within[field / 64] & 1 << (field % 64);
            graph.flood(&mut flooded);
            let near = bits::members(&flooded[0]).flat_map(|member| steps.rows[member].iter());
            let [members, fringe] = board.group(field, within, &mut remembered);
            assert_eq!((&members[..], &fringe[..]), (&flooded[0][..], &Bits::of(size, near).0[..]));
        }
    }
}
