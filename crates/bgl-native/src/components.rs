//! The groups within a set of the state, such as one player's stones, kept up to date by union-find.
//!
//! What is kept says which set it is of, and is compared with the state at each use, so no result
//! depends on it. One more field takes no branch: its neighbours' groups are renamed by vectors.

use bytemuck::cast_slice_mut;
use ruleplay_bgl_ir::bits;
use ruleplay_bgl_optimise::Relation;

use crate::graph::Pending;
use crate::width;

/// The most neighbours of a field.
pub(crate) const MOST_LINKS: usize = 6;
const LANES: usize = 16;

/// A board whose links all go both ways, and where the parts of what is kept begin, in words. The
/// set that it is of comes first, and then the last piece. All zeros is a valid start.
pub(crate) struct Components {
    pub width: usize,
    /// By field, and for one more that stands for none: its piece, or 0. These are of 16 bits.
    pub pieces: usize,
    /// By piece: the one that stands for its group.
    pub roots: usize,
    /// By root: the group's members, and then their neighbours.
    pub sets: usize,
    pub words: usize,
    pub capacity: usize,
    /// By field. Those that it lacks are the one that stands for none.
    pub links: Vec<[u16; MOST_LINKS]>,
    /// By field: a set of it, and one of its neighbours. Then a set of all fields.
    pub alone: Vec<u64>,
    all: Vec<u64>,
}

struct Kept<'a, const W: usize> {
    last: &'a mut u64,
    pieces: &'a mut [u16],
    roots: &'a mut [u16],
    sets: &'a mut [[[u64; W]; 2]],
}

impl Components {
    pub fn new(steps: &Relation) -> Components {
        let (fields, width) = (steps.size, width::of(steps.size));
        let (mut alone, mut all) = (vec![0; fields * 2 * width], vec![0; width]);
        let mut links = vec![[fields as u16; MOST_LINKS]; fields];
        for (field, (sets, near)) in alone.chunks_mut(2 * width).zip(&steps.rows).enumerate() {
            bits::insert(sets, field);
            bits::insert(&mut all, field);
            sets[width..][..near.0.len()].copy_from_slice(&near.0);
            links[field].iter_mut().zip(near.iter()).for_each(|(link, near)| *link = near as u16);
        }
        let (capacity, pieces) = ((fields + 2).next_multiple_of(LANES), width + 1);
        let roots = (pieces + capacity / 4).next_multiple_of(4);
        let sets = roots + capacity / 4;
        Components {
            width,
            pieces,
            roots,
            sets,
            words: sets + capacity * 2 * width,
            capacity,
            links,
            alone,
            all,
        }
    }

    /// `set` may have other bits past the last field.
    #[inline(always)]
    pub fn update<const W: usize>(&self, set: &[u64; W], words: &mut [u64]) {
        let (known, rest) = words.split_first_chunk_mut::<W>().expect("there is room");
        let (last, rest) = rest.split_first_mut().expect("there is room");
        let (numbers, sets) = rest.split_at_mut(self.sets - self.pieces);
        let (pieces, roots) = cast_slice_mut(numbers).split_at_mut(4 * (self.roots - self.pieces));
        let mut kept = Kept { last, pieces, roots, sets: sets.as_chunks_mut().0.as_chunks_mut().0 };
        let (mut now, mut new, mut lost, mut count) = ([0; W], [0; W], 0, 0);
        for at in 0..W {
            now[at] = set[at] & self.all[at];
            new[at] = now[at] & !known[at];
            (lost, count) = (lost | (known[at] & !now[at]), count + new[at].count_ones());
        }
        if lost != 0 || *kept.last as usize + count as usize >= self.capacity {
            new = self.part(known, &now, &mut kept);
        }
        *known = now;
        let mut new = Pending::of(new);
        while let Some(field) = new.take() {
            self.join(field, &mut kept);
        }
    }

    #[inline(always)]
    fn alone<const W: usize>(&self, field: usize) -> [[u64; W]; 2] {
        self.alone.as_chunks().0.as_chunks().0[field]
    }

    /// Native code has its own form of this, for the field that was just taken.
    #[inline(always)]
    fn join<const W: usize>(&self, field: usize, kept: &mut Kept<W>) {
        *kept.last += 1;
        let (piece, mut sets, mut near) =
            (*kept.last as u16, self.alone::<W>(field), [0; MOST_LINKS]);
        for (root, &link) in near.iter_mut().zip(&self.links[field]) {
            *root = kept.roots[usize::from(kept.pieces[usize::from(link)])];
            add(&mut sets, &kept.sets[usize::from(*root)]);
        }
        for old in &mut kept.roots[..=usize::from(piece) | (LANES - 1)] {
            let is_joined = near.iter().fold(false, |any, near| any | (near == old));
            *old = if is_joined { piece } else { *old };
        }
        // Where a neighbour was in no group, that "group" has been renamed too.
        (kept.roots[0], kept.roots[usize::from(piece)]) = (0, piece);
        (kept.pieces[field], kept.sets[usize::from(piece)]) = (piece, sets);
    }

    /// Takes out what is lost, and finds the groups of what that leaves. Returns the fields that are yet to join.
    #[inline(never)]
    fn part<const W: usize>(
        &self,
        known: &[u64; W],
        now: &[u64; W],
        kept: &mut Kept<W>,
    ) -> [u64; W] {
        let (mut broken, mut lost) =
            ([0; W], Pending::<W>::of(std::array::from_fn(|at| known[at] & !now[at])));
        let is_worth_mending = 2 * bits::count(now) > bits::count(known);
        while is_worth_mending && let Some(field) = lost.take() {
            let members = &kept.sets[usize::from(kept.roots[usize::from(kept.pieces[field])])][0];
            (0..W).for_each(|at| broken[at] |= members[at]);
        }
        let (mut left, mut new): ([u64; W], [u64; W]) = (
            std::array::from_fn(|at| broken[at] & now[at]),
            std::array::from_fn(|at| now[at] & !known[at]),
        );
        if is_worth_mending
            && *kept.last as usize + bits::count(&left) + bits::count(&new) < self.capacity
        {
            bits::members(&broken).for_each(|field| kept.pieces[field] = 0);
        } else {
            kept.pieces.fill(0);
            (*kept.last, left, new) = (0, *now, [0; W]);
        }
        while let Some(first) = Pending::of(left).take() {
            *kept.last += 1;
            let (piece, mut sets, mut waiting) =
                (*kept.last as u16, [[0; W]; 2], Pending::of(self.alone::<W>(first)[0]));
            bits::remove(&mut left, first);
            while let Some(field) = waiting.take() {
                let alone = self.alone::<W>(field);
                add(&mut sets, &alone);
                kept.pieces[field] = piece;
                for at in 0..W {
                    waiting.add(at, alone[1][at] & left[at]);
                    left[at] &= !alone[1][at];
                }
            }
            (kept.roots[usize::from(piece)], kept.sets[usize::from(piece)]) = (piece, sets);
        }
        new
    }
}

#[inline(always)]
fn add<const W: usize>(sets: &mut [[u64; W]; 2], more: &[[u64; W]; 2]) {
    for (word, more) in sets.as_flattened_mut().iter_mut().zip(more.as_flattened()) {
        *word |= more;
    }
}

#[cfg(test)]
mod tests {
    use ruleplay_bgl_ir::bits::Bits;
    use ruleplay_core::Rng;

    use super::*;

    const SIDE: usize = 10;
    const FIELDS: usize = SIDE * SIDE;

    fn around(field: usize) -> impl Iterator<Item = usize> {
        let apart = move |it: usize| {
            (it / SIDE).abs_diff(field / SIDE) + (it % SIDE).abs_diff(field % SIDE)
        };
        (0..FIELDS).filter(move |&it| apart(it) == 1)
    }

    fn flood(from: usize, within: &[u64; 2]) -> Vec<usize> {
        let (mut group, mut done) = (vec![from], 0);
        while let Some(&field) = group.get(done) {
            let new =
                around(field).filter(|&it| bits::contains(within, it) && !group.contains(&it));
            group.extend(Vec::from_iter(new));
            done += 1;
        }
        group.sort_unstable();
        group
    }

    #[test]
    fn groups_are_those_of_a_flood_however_the_set_changes() {
        let rows = (0..FIELDS).map(|field| Bits::of(FIELDS, around(field))).collect();
        let components = Components::new(&Relation { rows, size: FIELDS });
        let (mut words, mut set, mut rng) = (vec![0; components.words], [0; 2], Rng::chance(1));
        for step in 0..600 {
            for _ in 0..[1, 1, 1, 3, 60][step % 5] {
                let change = if rng.below(3) == 0 { bits::remove } else { bits::insert };
                change(&mut set, rng.below(FIELDS as u32) as usize);
            }
            components.update(&set, &mut words);
            let numbers = |at: usize| bytemuck::cast_slice::<u64, u16>(&words[at..]);
            for field in 0..FIELDS {
                let root =
                    numbers(components.roots)[usize::from(numbers(components.pieces)[field])];
                let group = &words[components.sets + usize::from(root) * 4..][..2];
                let wanted =
                    if bits::contains(&set, field) { flood(field, &set) } else { Vec::new() };
                assert_eq!(
                    Vec::from_iter(bits::members(group)),
                    wanted,
                    "step {step}, field {field}"
                );
            }
        }
    }
}
