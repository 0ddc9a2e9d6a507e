//! Which members of one set go with which of another, as far as that is known before play.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::bits::Bits;

/// With more offsets than this, going through the members is faster than shifting by each.
const MOST_DIAGONALS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relation {
    /// For each source, its targets.
    pub rows: Vec<Bits>,
    /// The size of each row.
    pub size: usize,
}

impl Relation {
    pub(super) fn new(
        sources: usize,
        size: usize,
        pairs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Relation {
        let mut rows = vec![Bits::empty(size); sources];
        pairs.into_iter().for_each(|(source, target)| rows[source].insert(target));
        Relation { rows, size }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(source, row)| row.iter().map(move |to| (source, to)))
    }

    pub fn inverse(&self) -> Relation {
        Relation::new(self.size, self.rows.len(), self.pairs().map(|(from, to)| (to, from)))
    }

    /// The same to a word whose bits are reversed, if the targets are one word. One player's track is often the other's backwards.
    pub(super) fn mirrored(&self) -> Option<Relation> {
        (self.size <= 64).then(|| {
            Relation::new(self.rows.len(), 64, self.pairs().map(|(from, to)| (from, 63 - to)))
        })
    }

    pub(super) fn combine(&self, other: &Relation, operation: fn(u64, u64) -> u64) -> Relation {
        let rows = self.rows.iter().zip(&other.rows).map(|(a, b)| a.combine(b, operation));
        Relation { rows: rows.collect(), size: self.size }
    }

    /// The part that leads to these targets.
    pub(super) fn towards(&self, targets: &Bits) -> Relation {
        let rows = self.rows.iter().map(|row| row.combine(targets, |a, b| a & b));
        Relation { rows: rows.collect(), size: self.size }
    }

    pub(super) fn sources(&self) -> Bits {
        Bits::of(self.rows.len(), (0..self.rows.len()).filter(|&at| !self.rows[at].is_empty()))
    }

    pub(super) fn image(&self) -> Bits {
        self.rows.iter().fold(Bits::empty(self.size), |all, row| all.combine(row, |a, b| a | b))
    }

    /// Each offset from a source to a target, with the sources that have it.
    pub(super) fn offsets(&self) -> BTreeMap<i32, Bits> {
        let mut offsets = BTreeMap::new();
        for (source, target) in self.pairs() {
            let sources = offsets.entry(target as i32 - source as i32);
            sources.or_insert_with(|| Bits::empty(self.rows.len())).insert(source);
        }
        offsets
    }

    /// [`Relation::offsets`], if they are few enough to shift by.
    pub fn diagonals(&self) -> Option<BTreeMap<i32, Bits>> {
        Some(self.offsets()).filter(|offsets| offsets.len() <= MOST_DIAGONALS)
    }
}
