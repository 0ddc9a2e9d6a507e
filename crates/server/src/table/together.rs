//! Decisions that everyone makes at once. The game takes them in turn, so a choice that comes early
//! waits here.

use ruleplay_core::{Seat, SeatSet, Status};
use ruleplay_search::AnyMatch;

use super::Table;
use crate::protocol::Refusal;

impl Table {
    /// For a visitor with these seats, who can choose before the game comes to them: the seat, and
    /// a copy of the game that has. The choices that stand in for the others' are unseen.
    pub(super) fn ahead_for(&self, held: SeatSet) -> Option<(Seat, Box<dyn AnyMatch>)> {
        let (mover, chosen) = (self.mover()?, self.play.have_chosen()?);
        let seat = held.iter().next().filter(|&seat| held.len() == 1 && seat != mover)?;
        if chosen.contains(seat) || self.early.contains_key(&seat) || self.absence(seat).is_some() {
            return None;
        }
        let mut play = self.play.copy();
        while play.status() != Status::Playing(seat) {
            play.apply(play.legal_names().first()?).ok()?;
            play.have_chosen().filter(|chosen| !chosen.is_empty())?;
        }
        Some((seat, play))
    }

    /// How many positions back the pending decision was first put to everyone.
    pub(super) fn age_of_decision(&self) -> u64 {
        self.play.have_chosen().map_or(0, |chosen| chosen.len() as u64)
    }

    /// Plays the choices whose turn has come. One that a time-out has made illegal is asked again.
    pub(super) fn play_early_choices(&mut self) -> Result<(), Refusal> {
        loop {
            if self.play.have_chosen().is_none() {
                self.early.clear();
            }
            let due = self.mover().and_then(|seat| self.early.remove(&seat));
            match due.filter(|name| self.play.check(name).is_ok()) {
                Some(name) => self.store_and_play(&name)?,
                None => return Ok(()),
            }
        }
    }
}
