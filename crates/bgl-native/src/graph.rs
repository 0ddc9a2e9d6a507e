//! Floods that go field by field. They take time by what they find, where shifting takes it by the
//! size of the board.

use ruleplay_bgl_ir::bits;
use ruleplay_bgl_optimise::Relation;

use crate::width;

pub(crate) struct Graph {
    /// The words of one set of its fields, padded as [`width::of`] says.
    pub width: usize,
    steps: Steps,
}

/// Where one step leads from each field, as the words of a set that have members. Each field has as
/// many as any other, so that the loop over them is always predicted; the spare ones are empty.
struct Steps {
    each: usize,
    targets: Vec<(usize, u64)>,
}

impl Steps {
    fn new(relation: &Relation) -> Steps {
        let filled = |row: &bits::Bits| -> Vec<_> {
            row.0.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect()
        };
        let rows: Vec<_> = relation.rows.iter().map(filled).collect();
        let each = rows.iter().map(Vec::len).max().unwrap_or(0);
        let padded = |row: Vec<_>| row.into_iter().chain(std::iter::repeat((0, 0))).take(each);
        Steps { each, targets: rows.into_iter().flat_map(padded).collect() }
    }

    #[inline]
    fn from(&self, field: usize) -> &[(usize, u64)] {
        &self.targets[field * self.each..][..self.each]
    }
}

impl Graph {
    pub fn new(steps: &Relation) -> Graph {
        Graph { width: width::of(steps.size), steps: Steps::new(steps) }
    }

    /// Grows the seeds in place. It may stop once they have a member of `goal`.
    #[inline(always)]
    pub fn flood<const W: usize>(&self, [reached, within, goal]: &mut [[u64; W]; 3]) {
        let mut pending = Pending::of(*reached);
        while let Some(field) = pending.take().filter(|&field| !bits::contains(goal, field)) {
            for &(at, near) in self.steps.from(field) {
                let found = near & within[at] & !reached[at];
                reached[at] |= found;
                pending.add(at, found);
            }
        }
    }
}

/// A set that gives up its members with one branch: which word has one is as good as random.
pub(crate) struct Pending<const W: usize> {
    words: [u64; W],
    /// A bit for each word that has a member.
    filled: u64,
}

impl<const W: usize> Pending<W> {
    #[inline]
    pub fn of(words: [u64; W]) -> Self {
        let filled = words.iter().rfold(0, |filled, &word| 2 * filled + u64::from(word != 0));
        Pending { words, filled }
    }

    #[inline]
    pub fn add(&mut self, at: usize, members: u64) {
        self.words[at] |= members;
        self.filled |= u64::from(members != 0) << at;
    }

    #[inline]
    pub fn take(&mut self) -> Option<usize> {
        let at = std::num::NonZero::new(self.filled)?.trailing_zeros() as usize;
        let word = self.words[at];
        self.words[at] = word & (word - 1);
        self.filled ^= u64::from(self.words[at] == 0) << at;
        Some(at * 64 + word.trailing_zeros() as usize)
    }
}
