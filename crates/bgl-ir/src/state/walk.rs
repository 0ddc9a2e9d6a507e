//! Follows a `RAY`, `GROUP` or `LINE`, asking its caller about one field at a time. So both
//! engines test the same fields in the same order, and meet the same fault first.

use super::Memory;
use crate::Module;
use crate::value::{Class, Value};
use crate::world::World;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Route {
    /// In this direction, if it is one.
    Ray(Value),
    #[default]
    Group,
    Line,
}

#[derive(Default)]
pub struct Walk {
    /// The ids of the members, in order, once the walk is done.
    pub found: Vec<u32>,
    /// The result of a `LINE`.
    pub longest: usize,
    route: Route,
    origin: usize,
    /// The field being asked about.
    at: usize,
    /// A field was met on this walk if it has this walk's number.
    met: Vec<u32>,
    number: u32,
    waiting: Vec<u32>,
    /// A line goes one way along an axis and then the other. `None` is at its origin.
    leg: Option<usize>,
    run: usize,
}

impl Walk {
    /// Returns the first field to test, or `None` if the walk is done.
    pub fn start(
        &mut self,
        module: &Module,
        memory: &Memory,
        route: Route,
        from: Value,
    ) -> Option<Value> {
        self.found.clear();
        self.waiting.clear();
        (self.route, self.longest, self.leg) = (route, 0, None);
        self.origin = module.world.index(Class::Field, from)?;
        self.at = self.origin;
        self.number = self.number.wrapping_add(1);
        if self.number == 0 || self.met.len() != module.world.fields.len() {
            (self.met, self.number) = (vec![0; module.world.fields.len()], 1);
        }
        self.meet(self.origin);
        if let Route::Ray(direction) = route {
            self.at = self.ahead(module, memory, direction)?;
        }
        Some(module.world.element(Class::Field, self.at))
    }

    /// Takes the answer for the last field, and returns the next one to test.
    pub fn next(&mut self, module: &Module, memory: &Memory, passed: bool) -> Option<Value> {
        let world = &module.world;
        if passed && self.route != Route::Line {
            self.found.push(world.element(Class::Field, self.at).0 as u32);
        }
        self.at = match self.route {
            Route::Ray(direction) if passed => self.ahead(module, memory, direction)?,
            Route::Ray(_) => return None,
            Route::Group => self.spread(world, passed)?,
            Route::Line => self.extend(world, passed)?,
        };
        Some(world.element(Class::Field, self.at))
    }

    /// Returns whether the field is new.
    fn meet(&mut self, field: usize) -> bool {
        std::mem::replace(&mut self.met[field], self.number) != self.number
    }

    fn ahead(&mut self, module: &Module, memory: &Memory, direction: Value) -> Option<usize> {
        let here = module.world.element(Class::Field, self.at);
        let ahead = memory.attribute(module, here, direction.as_direction()?);
        module.world.index(Class::Field, ahead).filter(|&ahead| self.meet(ahead))
    }

    fn spread(&mut self, world: &World, passed: bool) -> Option<usize> {
        if passed {
            for &near in &world.fields[self.at].neighbours {
                if self.meet(near as usize) {
                    self.waiting.push(near);
                }
            }
        }
        if self.waiting.is_empty() {
            self.found.sort_unstable();
        }
        self.waiting.pop().map(|field| field as usize)
    }

    fn extend(&mut self, world: &World, passed: bool) -> Option<usize> {
        let (mut leg, mut from) = match (self.leg, passed) {
            (None, false) => return None,
            (None, true) => (0, self.origin),
            (Some(leg), true) => (leg, self.at),
            (Some(leg), false) => (leg + 1, self.origin),
        };
        self.run += usize::from(passed);
        let whole_board = world.board_of(self.origin).map_or(1, |board| board.fields().len());
        while leg < 2 * World::AXES {
            if leg.is_multiple_of(2) && from == self.origin {
                self.run = 1;
            }
            self.longest = self.longest.max(self.run);
            let next = world.fields[from].along[leg / 2 + leg % 2 * World::AXES];
            // A full ring would be counted round and round.
            if let Some(next) = next.filter(|_| self.run < whole_board) {
                self.leg = Some(leg);
                return Some(next.into());
            }
            (leg, from) = (leg + 1, self.origin);
        }
        None
    }
}
