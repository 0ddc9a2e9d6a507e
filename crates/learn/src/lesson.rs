//! The examples that self-play leaves, and the study of them.

use ruleplay_core::Features;

use crate::gradient::{Student, Target, fit_ratings, fit_values, step};

const BATCH: usize = 48;
const LEARNING_RATE: f32 = 0.002;

#[derive(Default)]
pub struct Lesson {
    /// For the critic: an input for each, and a value for each seat from its mover's on.
    pub positions: Features,
    pub values: Vec<f32>,
    /// For the actor: an input for each decision, and one with a target for each of its moves.
    pub choices: Features,
    pub targets: Vec<Target>,
    /// Where each decision's targets end.
    pub ends: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Values,
    Ratings,
}

impl Lesson {
    pub fn clear(&mut self) {
        self.positions.clear();
        self.values.clear();
        self.choices.clear();
        self.targets.clear();
        self.ends.clear();
    }

    fn examples(&self, subject: Subject) -> usize {
        match subject {
            Subject::Values => self.positions.inputs(),
            Subject::Ratings => self.ends.len(),
        }
    }

    /// About the nanoseconds that it takes to study all of it once.
    pub fn cost(&self) -> u64 {
        let (positions, choices) = (&self.positions, &self.choices);
        (27 * (positions.size() + choices.size())
            + 700 * (positions.inputs() + self.ends.len())
            + 100 * choices.inputs()) as u64
    }

    fn teach(&self, student: &mut Student, subject: Subject, index: usize) {
        match subject {
            Subject::Values => {
                let players = self.values.len() / self.positions.inputs();
                fit_values(
                    student,
                    self.positions.input(index),
                    &self.values[index * players..][..players],
                );
            }
            Subject::Ratings => {
                let first = index.checked_sub(1).map_or(0, |it| self.ends[it]);
                fit_ratings(
                    student,
                    &self.choices,
                    first + index,
                    &self.targets[first..self.ends[index]],
                );
            }
        }
    }
}

/// Teaches this part of the examples, drawn at random, at this part of the full learning rate.
pub fn study(
    student: &mut Student,
    (lessons, subject): (&[&Lesson], Subject),
    (part, pace): (f32, f32),
) {
    let rate = pace * LEARNING_RATE;
    let all = lessons
        .iter()
        .enumerate()
        .flat_map(|(at, it)| (0..it.examples(subject)).map(move |index| (at as u16, index as u16)));
    let mut examples: Vec<_> = all.collect();
    student.rng.shuffle(&mut examples);
    let count = (examples.len() as f32 * part) as usize;
    for (taught, &(lesson, index)) in (1..=count).zip(examples.iter().cycle()) {
        lessons[usize::from(lesson)].teach(student, subject, index.into());
        if taught % BATCH == 0 || taught == count {
            step(student, rate);
        }
    }
}
