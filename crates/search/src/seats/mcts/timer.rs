//! Keeps a search within its time, however slow a playout is.
//!
//! A move that was never tried cannot be chosen. So until each has been, a playout gets only a
//! share of the time, and is cut short beyond that. The moves that are left then get none.

use std::time::Duration;

use web_time::Instant;

/// The clock costs as much as a decision of a fast game, so it is read only this often.
const BETWEEN_LOOKS: Duration = Duration::from_micros(200);
const LONGEST_STRIDE: u32 = 256;

pub(super) struct Timer {
    deadline: Instant,
    /// At the last look.
    now: Instant,
    /// The decisions from one look to the next, and those that are left.
    stride: u32,
    unspent: u32,
    untried_moves: u32,
    share: Duration,
    /// When this iteration's playout is cut short.
    cut_off: Instant,
}

impl Timer {
    /// For a search among so many moves, which wants so many playouts at most.
    pub fn new(deadline: Instant, moves: u32, playouts: u32) -> Timer {
        let now = Instant::now();
        let share = deadline.saturating_duration_since(now) / moves.min(playouts);
        Timer { deadline, now, stride: 1, unspent: 1, untried_moves: moves, share, cut_off: now }
    }

    pub fn begin_iteration(&mut self) {
        self.cut_off = match self.untried_moves {
            0 => self.deadline,
            _ => self.deadline.min(self.now + self.share),
        };
        self.untried_moves = self.untried_moves.saturating_sub(1);
    }

    /// The decisions that a playout may make before it must ask again, or `None` to cut it short.
    pub fn allowance(&mut self) -> Option<u32> {
        if self.now < self.cut_off {
            return Some(self.unspent);
        }
        // Playouts are too slow to tell much, so the first aim is to try every move.
        self.share = Duration::ZERO;
        None
    }

    pub fn spend(&mut self, decisions: u32) {
        self.unspent = self.unspent.saturating_sub(decisions);
        if self.unspent == 0 {
            let before = self.now;
            self.look();
            self.stride = match self.now - before < BETWEEN_LOOKS {
                true => LONGEST_STRIDE.min(2 * self.stride),
                false => 1,
            };
            self.unspent = self.stride;
        }
    }

    /// For work that says nothing of the cost of a playout's decisions.
    pub fn look(&mut self) {
        self.now = Instant::now();
    }

    pub fn is_up(&self) -> bool {
        self.now >= self.deadline
    }
}
