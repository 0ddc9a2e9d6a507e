//! Fits a network to examples, by backpropagation and Adam with one scale for each row. A row takes a
//! step only when its feature has occurred.

use multiversion::multiversion;
use ruleplay_core::{Features, Input, Rng};

use crate::network::{BIAS, DENSE, DENSE_BIAS, HEADS, Layers, MOST_ROWS, Network, PRODUCT};
use crate::row::{Row, WIDTH};

/// The steps that a row's scale is averaged over.
const MEMORY: f32 = 200.0;
const MOMENTUM: f32 = 0.8;
/// The learning rate of the dense layer, as a part of that of features.
const DENSE_RATE: f32 = 0.6;
/// Of the first weights of a feature.
const SPREAD: f32 = 0.04;
/// The moves of one decision that are learned from.
pub const MOST_MOVES: usize = 5;

/// A network that is being trained.
pub struct Student {
    pub network: Network,
    gradients: Vec<Row>,
    histories: Vec<History>,
    velocities: Vec<Row>,
    /// The rows of features that have a gradient.
    touched: Vec<u16>,
    /// The rows before those of features.
    fixed: usize,
    pub rng: Rng,
}

#[derive(Clone, Copy)]
struct History {
    mean_square: f32,
    steps: f32,
    /// Of the feature's amounts.
    largest: f32,
    is_touched: bool,
}

impl History {
    const NEW: History = History { mean_square: 0.0, steps: 0.0, largest: 1.0, is_touched: false };

    /// The square of what its steps shrink by. An amount is learned faster than a flag, since it
    /// tells of many positions at once, but a very large one would upset the rest.
    #[inline(always)]
    fn damping(&self) -> f32 {
        if self.largest > Features::LARGE as f32 {
            self.largest * self.largest / 16.0
        } else {
            self.largest
        }
    }
}

/// What a move should have been rated, apart from what all of its rivals share, and how much that matters.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub rating: f32,
    pub weight: f32,
}

impl Student {
    pub fn new(network: Network, rng: Rng) -> Student {
        let (rows, fixed) = (network.rows.len(), network.rows.len() - network.slots.len());
        let (gradients, histories) = (vec![Row::ZERO; rows], vec![History::NEW; rows]);
        Student {
            velocities: gradients.clone(),
            network,
            gradients,
            histories,
            touched: Vec::new(),
            fixed,
            rng,
        }
    }

    /// Gives new features their rows.
    #[inline(always)]
    fn admit(&mut self, input: Input) {
        for &(key, amount) in input.items {
            let mut row = self.network.row_of(key);
            if row == 0 && self.network.rows.len() < MOST_ROWS {
                // An amount may grow far beyond its first.
                let spread = if amount.abs() > 1.0 { 0.0 } else { SPREAD };
                row = self.network.add_row(key, Row::random(spread, &mut self.rng));
                self.gradients.push(Row::ZERO);
                self.histories.push(History::NEW);
                self.velocities.push(Row::ZERO);
            }
            let history = &mut self.histories[row];
            history.largest =
                if amount.abs() > history.largest { amount.abs() } else { history.largest };
            if !std::mem::replace(&mut history.is_touched, true) {
                self.touched.push(row as u16);
            }
        }
    }

    /// Hands the gradient of an input's sum to its rows.
    #[inline(always)]
    fn spread(&mut self, input: Input, of_sum: &Row) {
        let mut items = input.items;
        for part in input.parts {
            let (own, rest) = items.split_at(part.length as usize);
            let gradient = if part.is_group {
                of_sum.where_active(&self.network.add_up(own))
            } else {
                *of_sum
            };
            for &(key, amount) in own {
                self.gradients[self.network.row_of(key)].add_times(&gradient, amount);
            }
            items = rest;
        }
    }

    /// Goes back from the gradients of a position's three layers.
    #[inline(always)]
    fn back(&mut self, input: Input, layers: &Layers, mut gradients: Layers) {
        self.gradients[DENSE_BIAS].add(&gradients.dense);
        let (places, count) = layers.hidden.active();
        for at in places[..count].iter().map(|&it| usize::from(it) % WIDTH) {
            self.gradients[DENSE + at].add_times(&gradients.dense, layers.hidden.0[at]);
            gradients.hidden.0[at] += self.network.rows[DENSE + at].dot(&gradients.dense);
        }
        gradients.sum.add(&gradients.hidden.where_active(&layers.sum));
        self.gradients[BIAS].add(&gradients.sum);
        self.spread(input, &gradients.sum);
    }

    #[inline(always)]
    fn step_row(&mut self, row: usize, rate: f32) {
        let (gradient, history) = (&mut self.gradients[row], &mut self.histories[row]);
        history.steps = MEMORY.min(history.steps + 1.0);
        history.mean_square +=
            (gradient.dot(gradient) / WIDTH as f32 - history.mean_square) / history.steps;
        history.is_touched = false;
        // A gradient that has died away would sink to numbers that processors are slow with.
        let velocity = &mut self.velocities[row];
        if history.mean_square > 1e-20 {
            velocity.approach(gradient, 1.0 - MOMENTUM);
            self.network.rows[row]
                .add_times(velocity, -rate / (history.mean_square * history.damping()).sqrt());
        }
        *gradient = Row::ZERO;
    }
}

const NO_GRADIENTS: Layers = Layers { sum: Row::ZERO, hidden: Row::ZERO, dense: Row::ZERO };

/// Adds the gradient of the squared error of a critic's outputs.
#[multiversion(targets("x86_64+avx2"))]
pub fn fit_values(student: &mut Student, input: Input, values: &[f32]) {
    student.admit(input);
    let (layers, mut gradients) = (student.network.layers(input, &mut []), NO_GRADIENTS);
    let top = layers.dense.rectified();
    for (index, value) in values.iter().enumerate() {
        let (error, head) = (student.network.output(&layers, index) - value, HEADS + 2 * index);
        student.gradients[head].add_times(&top, error);
        student.gradients[head + 1].add_times(&layers.sum, error);
        gradients.dense.add_times(&student.network.rows[head], error);
        gradients.sum.add_times(&student.network.rows[head + 1], error);
    }
    gradients.dense = gradients.dense.where_active(&layers.dense);
    student.back(input, &layers, gradients);
}

/// The same for an actor's ratings. Input `first` is the position, and those of the moves follow.
/// The weights add up to 1.
#[multiversion(targets("x86_64+avx2"))]
pub fn fit_ratings(student: &mut Student, features: &Features, first: usize, targets: &[Target]) {
    for index in first..=first + targets.len() {
        student.admit(features.input(index));
    }
    let (layers, mut gradients) =
        (student.network.layers(features.input(first), &mut []), NO_GRADIENTS);
    let slope = student.network.slope(&layers);
    let (mut sums, mut errors, mut shared) = ([Row::ZERO; MOST_MOVES], [0.0; MOST_MOVES], 0.0);
    for (at, target) in targets.iter().enumerate() {
        sums[at] = student.network.sum(features.input(first + 1 + at), &mut []);
        errors[at] = student.network.rating(&layers, &slope, &sums[at]) - target.rating;
        shared += errors[at] * target.weight;
    }
    for (at, target) in targets.iter().enumerate() {
        let (error, mut joint, mut of_sum) =
            ((errors[at] - shared) * target.weight, layers.dense, Row::ZERO);
        joint.add(&sums[at]);
        student.gradients[HEADS].add_times(&joint.rectified(), error);
        student.gradients[HEADS + 1].add_times(&sums[at], error);
        gradients.hidden.add_times(&sums[at], error * PRODUCT);
        of_sum.add_times(&student.network.rows[HEADS].where_active(&joint), error);
        gradients.dense.add(&of_sum);
        of_sum.add_times(&slope, error);
        student.spread(features.input(first + 1 + at), &of_sum);
    }
    student.back(features.input(first), &layers, gradients);
}

/// Goes down the gradients that have been added.
#[multiversion(targets("x86_64+avx2"))]
pub fn step(student: &mut Student, rate: f32) {
    for row in BIAS..student.fixed {
        student.step_row(row, rate * DENSE_RATE);
    }
    while let Some(row) = student.touched.pop() {
        student.step_row(row.into(), if row == 0 { 0.0 } else { rate });
    }
}
