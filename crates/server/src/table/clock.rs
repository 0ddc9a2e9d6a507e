//! The times that a table keeps: the clock, the pause of a bot, and how long a person has kept
//! everyone waiting. None is stored.

use std::time::Duration;

use ruleplay_core::{Seat, Status, Viewer};
use tokio::time::Instant;

use super::Table;
use crate::store::Occupant;

pub(super) struct Times {
    /// When the seat that is to move runs out of time, if the clock is running.
    pub deadline: Option<Instant>,
    /// When people will have seen the last move's beats, and when they will have read its end.
    pub shown: Instant,
    pub read: Instant,
    /// Since the last move, or since its mover last came or went.
    pub waiting_since: Instant,
    /// The most moves that there were before the mover took any back.
    pub furthest: usize,
}

impl Times {
    pub fn new() -> Times {
        let now = Instant::now();
        Times { deadline: None, shown: now, read: now, waiting_since: now, furthest: 0 }
    }
}

impl Table {
    /// After a move of this seat. Steps that are taken back and made again earn no more time.
    pub(super) fn restart_times(&mut self, mover: Seat) {
        let (old, is_repeat) = (&self.times, self.play.status() == Status::Playing(mover));
        self.times = match is_repeat && self.saved.moves.len() <= old.furthest {
            true => Times { deadline: old.deadline, furthest: old.furthest, ..Times::new() },
            false => Times::new(),
        };
        // A spectator's, since a pause for someone's secret would tell that there was one.
        if self.saved.clock_seconds.is_some()
            || self.mover().is_some_and(|it| self.bot_of(it).is_some())
        {
            let (allowance, story) = (self.limits.beat_allowance, self.story(Viewer::Spectator));
            let (beats, end) =
                (story.beats.iter().map(|it| it.stay).sum::<Duration>(), story.outcome.stay);
            self.times.shown += beats.mul_f32(allowance);
            self.times.read += (beats + end).mul_f32(allowance);
        }
    }

    /// The first decision is timed only once everyone has come, and none during a hand-over.
    pub(super) fn start_clock(&mut self) {
        let Some((seconds, mover)) = self.saved.clock_seconds.zip(self.mover()) else { return };
        let (Occupant::Person { token, .. }, None) = (&self.saved.seats[mover], self.bot_of(mover))
        else {
            return;
        };
        let has_come =
            |seat| self.is_present(&self.saved.seats[seat]) || self.bot_of(seat).is_some();
        let has_begun = self.position() > 0 || (0..self.saved.seats.len()).all(has_come);
        let mut screens = self.visitors.iter().filter(|it| it.token == *token).peekable();
        let is_handed_over =
            screens.peek().is_none() || screens.any(|it| it.viewer == Viewer::Seat(mover));
        if has_begun && is_handed_over {
            let start = self.times.shown.max(Instant::now());
            self.times.deadline.get_or_insert(start + Duration::from_secs(seconds.into()));
        }
    }

    /// When the others may seat a bot for the person who is to move.
    pub(super) fn stalls_at(&self) -> Option<Instant> {
        let mover = self.mover().filter(|&seat| self.bot_of(seat).is_none())?;
        let is_present = self.is_present(&self.saved.seats[mover]);
        Some(
            self.times.waiting_since
                + if is_present { self.limits.idle_time } else { self.limits.away_time },
        )
    }
}
