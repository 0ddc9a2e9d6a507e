//! A small neural network over sparse features.
//!
//! Each feature has a row of weights. An input's rows are added up, a group's after an activation of
//! their own, and one dense layer follows. As a critic it then has an output for each seat. As an
//! actor it adds the rows of each move to that layer, and rates the move.

use multiversion::multiversion;
use ruleplay_core::{Features, Input, Key, Memo, Rng};

use crate::row::{Row, WIDTH};

const SLOT_BITS: u32 = 19;
/// Features beyond this many rows are not learned.
pub const MOST_ROWS: usize = 1 << 15;

// The first rows. Row 0 stays zero, and stands for every feature that has none.
pub const BIAS: usize = 1;
pub const DENSE_BIAS: usize = 2;
pub const DENSE: usize = 3;
/// Two for each output: from the dense layer, and straight from the sum.
pub const HEADS: usize = DENSE + WIDTH;
/// The weight of the product of a position's layer and a move's sum.
pub const PRODUCT: f32 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub rows: Vec<Row>,
    /// By a key's slot.
    row_of: Vec<u16>,
    /// Of each row after the heads.
    pub slots: Vec<u32>,
}

/// What a position makes of the layers.
pub struct Layers {
    pub sum: Row,
    pub hidden: Row,
    /// Before its activation.
    pub dense: Row,
}

impl Network {
    pub fn new(outputs: usize, rng: &mut Rng) -> Network {
        let mut rows = vec![Row::ZERO, Row([0.1; WIDTH]), Row::ZERO];
        rows.extend((0..WIDTH).map(|_| Row::random(0.15, rng)));
        rows.extend((0..2 * outputs).map(|_| Row::random(0.04, rng)));
        Network { rows, row_of: vec![0; 1 << SLOT_BITS], slots: Vec::new() }
    }

    /// `None` unless these are the parts of a network.
    pub fn from_parts(outputs: usize, rows: Vec<Row>, slots: Vec<u32>) -> Option<Network> {
        let (first, mut row_of) = (HEADS + 2 * outputs, vec![0; 1 << SLOT_BITS]);
        (rows.len() == first + slots.len() && rows.len() <= MOST_ROWS).then_some(())?;
        for (row, &slot) in (first..).zip(&slots) {
            *row_of.get_mut(slot as usize)? = row as u16;
        }
        Some(Network { rows, row_of, slots })
    }

    #[inline(always)]
    pub fn row_of(&self, key: Key) -> usize {
        self.row_of[slot(key) as usize].into()
    }

    /// Gives a feature that has none a row, and returns it.
    pub fn add_row(&mut self, key: Key, row: Row) -> usize {
        self.row_of[slot(key) as usize] = self.rows.len() as u16;
        self.slots.push(slot(key));
        self.rows.push(row);
        self.rows.len() - 1
    }

    /// Multiplies all outputs.
    pub fn scale_outputs(&mut self, factor: f32) {
        let end = self.rows.len() - self.slots.len();
        self.rows[HEADS..end]
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|weight| *weight *= factor);
    }

    /// Goes this part of the way to a later state of the same network. An average of its states has
    /// less of the noise of single steps.
    pub fn follow(&mut self, later: &Network, part: f32) {
        let known = self.rows.len();
        approach(&mut self.rows, &later.rows, part);
        self.rows.extend_from_slice(&later.rows[known..]);
        for (row, &slot) in (known..).zip(&later.slots[self.slots.len()..]) {
            self.row_of[slot as usize] = row as u16;
        }
        self.slots.clone_from(&later.slots);
    }

    #[inline(always)]
    pub fn add_up(&self, items: &[(Key, f32)]) -> Row {
        let mut sum = Row::ZERO;
        for &(key, amount) in items {
            sum.add_times(&self.rows[self.row_of(key)], amount);
        }
        sum
    }

    #[inline(always)]
    pub fn sum(&self, input: Input, memos: &mut [Row]) -> Row {
        let (mut sum, mut items) = (Row::ZERO, input.items);
        for part in input.parts {
            if let Memo::Known(at) = part.memo {
                sum.add(&memos[usize::from(at)]);
                continue;
            }
            let (own, rest) = items.split_at(part.length as usize);
            let mut row = self.add_up(own);
            if part.is_group {
                row = row.rectified();
            }
            if let Memo::New(at) = part.memo {
                memos[usize::from(at)] = row;
            }
            sum.add(&row);
            items = rest;
        }
        sum
    }

    #[inline(always)]
    pub fn layers(&self, input: Input, memos: &mut [Row]) -> Layers {
        let mut sum = self.sum(input, memos);
        sum.add(&self.rows[BIAS]);
        let (hidden, mut dense) = (sum.rectified(), self.rows[DENSE_BIAS]);
        let (places, count) = hidden.active();
        for at in places[..count].iter().map(|&it| usize::from(it) % WIDTH) {
            dense.add_times(&self.rows[DENSE + at], hidden.0[at]);
        }
        Layers { sum, hidden, dense }
    }

    #[inline(always)]
    pub fn output(&self, layers: &Layers, index: usize) -> f32 {
        let heads = &self.rows[HEADS + 2 * index..];
        heads[0].dot(&layers.dense.rectified()) + heads[1].dot(&layers.sum)
    }

    /// What each unit of a move's sum adds to its rating, besides by way of the dense layer.
    #[inline(always)]
    pub fn slope(&self, layers: &Layers) -> Row {
        let mut slope = self.rows[HEADS + 1];
        slope.add_times(&layers.hidden, PRODUCT);
        slope
    }

    #[inline(always)]
    pub fn rating(&self, layers: &Layers, slope: &Row, sum: &Row) -> f32 {
        let mut joint = layers.dense;
        joint.add(sum);
        self.rows[HEADS].dot(&joint.rectified()) + slope.dot(sum)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn approach(rows: &mut [Row], goals: &[Row], part: f32) {
    rows.iter_mut().zip(goals).for_each(|(row, goal)| row.approach(goal, part));
}

#[inline(always)]
fn slot(key: Key) -> u32 {
    (key.0 ^ key.0 >> 16).wrapping_mul(0x85eb_ca6b) >> (32 - SLOT_BITS)
}

/// As a critic: fills `outputs`, from the mover's seat on.
#[multiversion(targets("x86_64+avx2"))]
pub fn evaluate(network: &Network, input: Input, memos: &mut [Row], outputs: &mut [f32]) {
    let layers = network.layers(input, memos);
    for (index, output) in outputs.iter_mut().enumerate() {
        *output = network.output(&layers, index);
    }
}

/// As an actor: adds a rating for each input after the first, which is the position.
#[multiversion(targets("x86_64+avx2"))]
pub fn rate(network: &Network, features: &Features, memos: &mut [Row], ratings: &mut Vec<f32>) {
    let layers = network.layers(features.input(0), memos);
    let slope = network.slope(&layers);
    for index in 1..features.inputs() {
        let sum = network.sum(features.input(index), memos);
        ratings.push(network.rating(&layers, &slope, &sum));
    }
}
