//! Finds what a move touched by comparing two scenes, so that no engine has to say it.

use std::collections::{HashMap, HashSet};

use super::{Board, Card, Panel, Pile, Scene};

impl Scene {
    /// Marks what differs from `before`, an earlier scene of the same game.
    pub fn mark_changes(&mut self, before: &Scene) {
        for board in &mut self.boards {
            let old = before.boards.iter().find(|old| old.is_same_as(board));
            board.mark_changes(old.unwrap_or(&Board::default()));
        }
        for (panel, old) in self.panels.iter_mut().zip(&before.panels) {
            panel.mark_changes(old);
        }
    }
}

impl Board {
    fn is_same_as(&self, other: &Board) -> bool {
        let middle = other.spots.get(other.spots.len() / 2).map(|it| &it.handle.id);
        let are_grids = !self.rows.is_empty() && !other.rows.is_empty();
        self.title == other.title
            && (are_grids || self.spots.iter().any(|it| Some(&it.handle.id) == middle))
    }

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
        let cards = |pile: &Pile| pile.cards.iter().map(|it| it.handle.id.clone()).collect();
        let earlier: HashMap<_, HashSet<_>> =
            before.piles.iter().map(|pile| (&pile.handle.id, cards(pile))).collect();
        for pile in &mut self.piles {
            let old = earlier.get(&pile.handle.id);
            for equals in pile.cards.chunk_by_mut(|_, next| next.copies == 0) {
                let is_new = |it: &Card| old.is_none_or(|old| !old.contains(&it.handle.id));
                equals[0].marked |= equals.iter().any(is_new);
            }
        }
        for (index, byte) in self.tape.iter_mut().enumerate() {
            byte.marked |= before.tape.get(index).is_none_or(|old| old.value != byte.value);
        }
    }
}
