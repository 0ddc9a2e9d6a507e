//! A short key for all that each seat has seen, kept up with a match.

use std::sync::Arc;

use ruleplay_core::{Guess, Match, Seat, Watch};
use xxhash_rust::xxh3::xxh3_128;

/// Hashes [`Match::recall_key`] a step at a time, so that a key costs the same late in a game.
pub(crate) struct Recall<G: Watch> {
    play: Match<Arc<G>>,
    keys: Vec<u128>,
}

impl<G: Guess> Recall<G> {
    pub fn new(start: Match<Arc<G>>) -> Recall<G> {
        let mut recall =
            Recall { keys: (0..start.game().facts().players as u128).collect(), play: start };
        recall.take_in();
        recall
    }

    pub fn key(&mut self, ahead: &Match<Arc<G>>, seat: Seat) -> u128 {
        for played in self.play.moves().len()..ahead.moves().len() {
            self.play.replay(ahead, played + 1, |_, _| {});
            self.take_in();
        }
        self.keys[seat]
    }

    fn take_in(&mut self) {
        let knowledge = self.play.watch();
        for (seat, key) in self.keys.iter_mut().enumerate() {
            let mut bytes = key.to_le_bytes().to_vec();
            self.play.game().add_seen((self.play.state(), knowledge), seat, &mut bytes);
            *key = xxh3_128(&bytes);
        }
    }
}

impl<G: Watch> Clone for Recall<G> {
    fn clone(&self) -> Recall<G> {
        Recall { play: self.play.clone(), keys: self.keys.clone() }
    }
}
