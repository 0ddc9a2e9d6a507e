//! Copies of the position, for an `AFTER` to go back to.

use super::Memory;
use crate::Module;
use crate::layout::header;
use crate::value::Class;

impl Memory {
    pub fn suppose(&mut self, module: &Module, level: usize) {
        let (words, copy) = (module.layout.supposable.clone(), copy_at(module, level));
        self.words[copy] = self.get(header::BURIED, 0).0;
        self.words.copy_within(words, copy + 1);
        self.set_count(header::SUPPOSING, 0, 1);
    }

    pub fn take_back(&mut self, module: &Module, level: usize) {
        let (words, copy) = (module.layout.supposable.clone(), copy_at(module, level));
        self.set_count(header::BURIED, 0, self.words[copy] as usize);
        self.words.copy_within(copy + 1..copy + 1 + words.len(), words.start);
        self.set_count(header::SUPPOSING, 0, usize::from(level > 0));
    }

    /// A fault within an `AFTER` leaves the position that was really there.
    #[inline]
    pub fn stop_supposing(&mut self, module: &Module) {
        if self.count(header::SUPPOSING, 0) != 0 {
            self.take_back(module, 0);
            // A token of a position that never was has no name.
            let value = self.get(header::FAULT_VALUE, 0);
            if module.world.index(Class::Token, value).is_some() {
                self.set(header::FAULT_VALUE, 0, module.world.first(Class::Token));
            }
        }
    }
}

fn copy_at(module: &Module, level: usize) -> usize {
    let words = &module.layout.supposable;
    words.end + level * (words.len() + 1)
}
