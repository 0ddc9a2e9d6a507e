//! What a data-flow analysis knows of each name. A branch costs only what it changes.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

pub(crate) struct Facts<K, V> {
    known: HashMap<K, V>,
    undo: Vec<(K, Option<V>)>,
}

impl<K, V> Default for Facts<K, V> {
    fn default() -> Self {
        Facts { known: HashMap::new(), undo: Vec::new() }
    }
}

impl<K: Copy + Ord + Hash, V: Copy> Facts<K, V> {
    pub fn get(&self, name: K) -> Option<V> {
        self.known.get(&name).copied()
    }

    pub fn set(&mut self, name: K, fact: V) {
        self.undo.push((name, self.known.insert(name, fact)));
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Goes back to `mark`, and returns what was set since.
    pub fn rewind(&mut self, mark: usize) -> BTreeMap<K, V> {
        let mut changes = BTreeMap::new();
        for (name, before) in self.undo.drain(mark..).rev() {
            let after = match before {
                Some(before) => self.known.insert(name, before),
                None => self.known.remove(&name),
            };
            changes.entry(name).or_insert(after.expect("it was set"));
        }
        changes
    }

    /// Goes on after branches that made these changes. `merge` is given each way's fact of a name.
    pub fn join(&mut self, ways: &[BTreeMap<K, V>], merge: impl Fn(&[Option<V>]) -> V) {
        let mut by_name = BTreeMap::<K, Vec<_>>::new();
        for (&name, &fact) in ways.iter().flatten() {
            by_name.entry(name).or_default().push(Some(fact));
        }
        for (name, mut facts) in by_name {
            if facts.len() < ways.len() {
                facts.push(self.get(name));
            }
            self.set(name, merge(&facts));
        }
    }
}
