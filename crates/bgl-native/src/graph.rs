//! Floods that go field by field. They take time by what they find, where shifting takes it by the
//! size of the board.

use ruleplay_bgl_ir::bits;
use ruleplay_bgl_optimise::Relation;

use crate::width;

pub(crate) struct Graph {
    /// The words of one set of its fields, padded as [`width::of`] says.
    pub width: usize,
    forwards: Steps,
    backwards: Steps,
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
        let (forwards, backwards) = (Steps::new(steps), Steps::new(&steps.inverse()));
        Graph { width: width::of(steps.size), forwards, backwards }
    }

    /// Grows the seeds in place. It may stop once they have a member of `goal`.
    #[inline(always)]
    pub fn flood<const W: usize>(&self, [reached, within, goal]: &mut [[u64; W]; 3]) {
        self.spread(reached, within, Pending::of(*reached), |field| bits::contains(goal, field));
    }

    /// The result, and the seeds and the bounds that it came from.
    pub fn remembered_words(&self) -> usize {
        3 * self.width
    }

    /// Brings a remembered flood up to these seeds and this set to stay within. If neither has lost
    /// a member, all that was reached still is, and only their new members can add to it.
    #[inline(always)]
    pub fn regrow<const W: usize>(
        &self,
        [seeds, within]: &[[u64; W]; 2],
        remembered: &mut [[u64; W]; 3],
    ) {
        let [_, old_seeds, old_within] = &*remembered;
        let lost = |at: usize| (old_seeds[at] & !seeds[at]) | (old_within[at] & !within[at]);
        if (0..W).fold(0, |all, at| all | lost(at)) != 0 {
            *remembered = [[0; W]; 3];
        }
        let [reached, old_seeds, old_within] = remembered;
        let mut added = Pending::<W>::of(std::array::from_fn(|at| {
            ((seeds[at] ^ old_seeds[at]) | (within[at] ^ old_within[at])) & !reached[at]
        }));
        (*old_seeds, *old_within) = (*seeds, *within);
        let mut joined = Pending::of([0; W]);
        while let Some(field) = added.take() {
            let (at, bit) = (field / 64, 1 << (field % 64));
            let sources = self.backwards.from(field).iter();
            let leads =
                sources.fold(seeds[at] & bit, |all, &(at, from)| all | (reached[at] & from));
            let bit = if leads != 0 { bit } else { 0 };
            reached[at] |= bit;
            joined.add(at, bit);
        }
        self.spread(reached, within, joined, |_| false);
    }

    #[inline(always)]
    fn spread<const W: usize>(
        &self,
        reached: &mut [u64; W],
        within: &[u64; W],
        mut pending: Pending<W>,
        is_goal: impl Fn(usize) -> bool,
    ) {
        while let Some(field) = pending.take().filter(|&field| !is_goal(field)) {
            for &(at, near) in self.forwards.from(field) {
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
    fn add(&mut self, at: usize, members: u64) {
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
