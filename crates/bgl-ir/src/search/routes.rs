//! The shortest and the longest way from neighbour to neighbour over some fields.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::fault::Cause;
use crate::limits;
use crate::value::{Class, Value};
use crate::world::World;

pub struct Routes<'a> {
    world: &'a World,
    /// By field: the length of each that a way may use, once.
    lengths: Vec<Option<u32>>,
    /// Where only links are given, their ends may be passed at will.
    ends_are_free: bool,
}

/// A step to a neighbour or, over a link, to its other end.
#[derive(Clone, Copy)]
struct Step {
    over: usize,
    to: usize,
    length: i64,
}

impl<'a> Routes<'a> {
    /// Each row is a field and its length.
    pub fn new(world: &'a World, rows: &[[Value; 2]]) -> Result<Routes<'a>, Cause> {
        let (mut lengths, mut ends_are_free) = (vec![None; world.fields.len()], true);
        for [field, length] in rows {
            let field = field.since(world.first(Class::Field));
            lengths[field] =
                Some(u32::try_from(length.0 as i32).map_err(|_| Cause::NegativeLength)?);
            ends_are_free &= world.fields[field].ends.is_some();
        }
        Ok(Routes { world, lengths, ends_are_free })
    }

    fn step(&self, from: usize, over: u32) -> Option<Step> {
        let (over, length) = (over as usize, i64::from(self.lengths[over as usize]?));
        let Some(ends) = self.world.fields[over].ends else {
            return Some(Step { over, to: over, length });
        };
        let to = ends[usize::from(ends[0] as usize == from)] as usize;
        let arrival = if self.ends_are_free { 0 } else { self.lengths[to]? };
        Some(Step { over, to, length: length + i64::from(arrival) })
    }

    /// The field that it starts from does not count.
    pub fn shortest(&self, from: usize, to: usize) -> Option<i64> {
        let (mut is_done, mut waiting) =
            (vec![false; self.lengths.len()], BinaryHeap::from([(Reverse(0), from)]));
        while let Some((Reverse(so_far), at)) = waiting.pop() {
            if at == to {
                return Some(so_far);
            }
            if !std::mem::replace(&mut is_done[at], true) {
                let steps =
                    self.world.fields[at].neighbours.iter().filter_map(|&near| self.step(at, near));
                waiting.extend(steps.map(|step| (Reverse(so_far + step.length), step.to)));
            }
        }
        None
    }

    pub fn longest(mut self) -> Result<i64, Cause> {
        let all = self.lengths.iter().flatten().map(|&it| i64::from(it)).sum();
        let (mut best, mut steps, mut way) = (0, limits::SEARCH_STEPS, Vec::new());
        // The neighbours that a way may use, field after field, and where those of each begin.
        let (mut usable, mut starts) = (
            Vec::with_capacity(4 * self.lengths.len()),
            Vec::with_capacity(self.lengths.len() + 1),
        );
        for field in &self.world.fields {
            starts.push(usable.len());
            let near = field.neighbours.iter().filter(|&&it| self.lengths[it as usize].is_some());
            usable.extend(near.filter(|_| field.ends.is_none()).copied());
        }
        starts.push(usable.len());
        for (start, field) in self.world.fields.iter().enumerate() {
            let length = self.lengths[start].or(self.ends_are_free.then_some(0));
            let Some(length) = length.filter(|_| field.ends.is_none()) else { continue };
            // Each step of the way, with the lengths that it has used up and the neighbours tried.
            way.push(self.take(Step { over: start, to: start, length: length.into() }));
            let mut so_far = i64::from(length);
            while let Some((step, used, tried)) = way.last_mut() {
                best = best.max(so_far);
                if best == all {
                    return Ok(all);
                }
                steps = steps.checked_sub(1).ok_or(Cause::SearchTooLong)?;
                let Some(&near) = usable[starts[step.to]..starts[step.to + 1]].get(*tried) else {
                    (self.lengths[step.to], so_far) = (used[1], so_far - step.length);
                    self.lengths[step.over] = used[0];
                    way.pop();
                    continue;
                };
                *tried += 1;
                if let Some(next) = self.step(step.to, near) {
                    so_far += next.length;
                    way.push(self.take(next));
                }
            }
        }
        Ok(best)
    }

    fn take(&mut self, step: Step) -> (Step, [Option<u32>; 2], usize) {
        (step, [step.over, step.to].map(|field| self.lengths[field].take()), 0)
    }
}
