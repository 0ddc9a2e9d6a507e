//! Lays a shape everywhere at once, by a shift for each of its cells.

use ruleplay_bgl_ir::bits;
use ruleplay_bgl_ir::world::{Board, Outline, World};

use ruleplay_bgl_optimise::MOST_TOUCHED;

use crate::width;

pub(crate) struct Shapes {
    pub width: usize,
    /// By kind of card, and an empty one for what is none.
    ways: Vec<Vec<Way>>,
}

/// One way to turn a shape on one board.
struct Way {
    /// The fields on which its first cell can lie, and how far on from there each cell does.
    anchors: Vec<u64>,
    offsets: Vec<usize>,
}

impl Way {
    fn all(world: &World, board: &Board, outline: &Outline, width: usize) -> Vec<Way> {
        let way = |cells: &Vec<(i32, i32)>| {
            let mut way = Way { anchors: vec![0; width], offsets: Vec::new() };
            for anchor in board.fields() {
                let (column, row) = board.position(anchor);
                let fields = cells
                    .iter()
                    .map(|&(x, y)| Some(world.field_at(board, column + x, row + y)? - anchor));
                if let Some(offsets) = fields.collect() {
                    bits::insert(&mut way.anchors, anchor);
                    way.offsets = offsets;
                }
            }
            way
        };
        outline.ways_on(board.shape).iter().map(way).filter(|it| !it.offsets.is_empty()).collect()
    }
}

/// A set between zeros, so that it can be shifted either way by reading from another place.
#[derive(Clone, Copy)]
struct Padded<const W: usize>([[u64; W]; 3]);

impl<const W: usize> Padded<W> {
    #[inline(always)]
    fn new(set: &[u64; W]) -> Self {
        Padded([[0; W], *set, [0; W]])
    }

    /// Bit i of the result is bit `i + by`.
    #[inline(always)]
    fn shifted(&self, by: isize) -> [u64; W] {
        let (words, part) =
            (&self.0.as_flattened()[W.wrapping_add_signed(by >> 6)..][..=W], by & 63);
        let mut shifted = [0; W];
        for at in 0..W {
            shifted[at] = words[at] >> part | (words[at + 1] << 1) << (63 - part);
        }
        shifted
    }
}

#[inline(always)]
fn combine<const W: usize>(
    mut a: [u64; W],
    b: [u64; W],
    operation: impl Fn(u64, u64) -> u64,
) -> [u64; W] {
    for at in 0..W {
        a[at] = operation(a[at], b[at]);
    }
    a
}

impl Shapes {
    pub fn new(world: &World) -> Shapes {
        let width = width::of(world.fields.len());
        let ways = |outline: Option<&Outline>| {
            let on = |outline| {
                world.boards.iter().flat_map(move |board| Way::all(world, board, outline, width))
            };
            outline.into_iter().flat_map(on).collect()
        };
        let outlines = world.card_kinds.iter().map(|kind| kind.outline.as_ref());
        Shapes { width, ways: outlines.chain([None]).map(ways).collect() }
    }

    /// `sets` is the fields to stay within, those to cover all of, and each set to cover one of.
    /// Returns the fields that some placing covers or, if any will do, a field of one.
    #[inline(always)]
    pub fn place<const W: usize>(
        &self,
        kind: usize,
        sets: &[[u64; W]],
        any_will_do: bool,
    ) -> [u64; W] {
        let mut padded = [Padded::new(&[0; W]); 2 + MOST_TOUCHED];
        padded.iter_mut().zip(sets).for_each(|(padded, set)| *padded = Padded::new(set));
        let (within, required, mut covered) = (&padded[0], &sets[1], [0; W]);
        let needed = bits::count(required);
        for Way { anchors, offsets } in &self.ways[kind] {
            let mut anchors: [u64; W] = *anchors.first_chunk().expect("it has this width");
            for &offset in offsets {
                anchors = combine(anchors, within.shifted(offset as isize), |a, b| a & b);
            }
            for touched in &padded[if needed > 0 { 1 } else { 2 }..sets.len()] {
                let mut near = [0; W];
                for &offset in offsets {
                    near = combine(near, touched.shifted(offset as isize), |a, b| a | b);
                }
                anchors = combine(anchors, near, |a, b| a & b);
            }
            if anchors.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            if needed > 0 {
                for anchor in bits::members(&anchors) {
                    let cells = || offsets.iter().map(|offset| anchor + offset);
                    if cells().filter(|&cell| bits::contains(required, cell)).count() == needed {
                        cells().for_each(|cell| bits::insert(&mut covered, cell));
                    }
                }
            } else if any_will_do {
                return anchors;
            } else {
                let anchors = Padded::new(&anchors);
                for &offset in offsets {
                    covered = combine(covered, anchors.shifted(-(offset as isize)), |a, b| a | b);
                }
            }
        }
        covered
    }
}
