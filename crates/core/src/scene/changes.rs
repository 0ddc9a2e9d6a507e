//! Finds what a move touched by comparing two scenes, so that no engine has to say it.

use std::collections::{HashMap, HashSet};

use super::{Board, Panel, Scene};

impl Scene {
    /// Marks what differs from `before`, an earlier scene of the same game.
    pub fn mark_changes(&mut self, before: &Scene) {
        for (board, old) in self.boards.iter_mut().zip(&before.boards) {
            board.mark_changes(old);
        }
        for (panel, old) in self.panels.iter_mut().zip(&before.panels) {
            panel.mark_changes(old);
        }
    }
}

impl Board {
    /// Spots go by their ids, since a board may have grown.
    fn mark_changes(&mut self, before: &Board) {
        let (mut touched, mut earlier) = (HashSet::new(), before.places());
        for (piece, to) in self.places() {
            let from = earlier.remove(piece);
            if from != Some(to) {
                touched.extend(from.into_iter().chain([to]).map(str::to_owned));
            }
        }
        touched.extend(earlier.into_values().map(str::to_owned));
        let old: HashMap<_, _> =
            before.spots.iter().map(|it| (&it.handle.id, &it.values)).collect();
        for spot in &mut self.spots {
            let id = &spot.handle.id;
            spot.marked |=
                touched.contains(id) || old.get(id).is_some_and(|&old| *old != spot.values);
        }
    }

    /// By the id of a piece, that of its spot.
    fn places(&self) -> HashMap<&str, &str> {
        self.pieces.iter().map(|it| (&*it.handle.id, &*self.spots[it.spot].handle.id)).collect()
    }
}

impl Panel {
    fn mark_changes(&mut self, before: &Panel) {
        for (pile, old) in self.piles.iter_mut().zip(&before.piles) {
            let earlier: HashSet<_> = old.cards.iter().map(|card| &card.handle.id).collect();
            for card in &mut pile.cards {
                card.marked |= !earlier.contains(&card.handle.id);
            }
        }
        for (index, byte) in self.tape.iter_mut().enumerate() {
            byte.marked |= before.tape.get(index).is_none_or(|old| old.value != byte.value);
        }
    }
}
