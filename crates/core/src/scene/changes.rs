//! Finds what a move touched by comparing two scenes, so that no engine has to say it.

use std::collections::{HashMap, HashSet};

use super::{Board, Panel, Piece, Scene};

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
    fn mark_changes(&mut self, before: &Board) {
        let mut earlier: HashMap<&str, &Piece> =
            before.pieces.iter().map(|piece| (piece.handle.id.as_str(), piece)).collect();
        for piece in &self.pieces {
            let from = earlier.remove(piece.handle.id.as_str()).map(|old| old.spot);
            if from != Some(piece.spot) {
                from.into_iter().chain([piece.spot]).for_each(|at| self.spots[at].marked = true);
            }
        }
        earlier.values().for_each(|gone| self.spots[gone.spot].marked = true);
        for (spot, old) in self.spots.iter_mut().zip(&before.spots) {
            spot.marked |= spot.values != old.values;
        }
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
