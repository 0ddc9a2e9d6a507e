//! What the end of an iteration is worth.

use ruleplay_core::{Results, Seat};

/// To each seat, from 0 to 1.
pub(super) struct Payoff {
    results: Results,
    win: f32,
    draw: f32,
    loss: f32,
}

impl Payoff {
    pub fn sure(results: Results, players: usize) -> Payoff {
        Payoff::after(Some(results), 0, players)
    }

    /// A far end counts a little nearer to even, so that a winner makes haste. In a puzzle, haste
    /// is most of what tells one move from another.
    #[inline]
    pub fn after(results: Option<Results>, decisions: u32, players: usize) -> Payoff {
        let even = 1.0 / players.max(2) as f32;
        let Some(results) = results else {
            return Payoff { results: Results::default(), win: even, draw: even, loss: even };
        };
        let haste = if players == 1 { 0.8 } else { 0.02 };
        let weight = 1.0 - haste * decisions as f32 / (decisions + 32) as f32;
        let worth = |reward: f32| even + (reward - even) * weight;
        let draw = worth(1.0 / results.drawers.len().max(2) as f32);
        Payoff { results, win: worth(1.0), draw, loss: worth(0.0) }
    }

    #[inline]
    pub fn of(&self, seat: Seat) -> f32 {
        let (won, drew) =
            (self.results.winners.contains(seat), self.results.drawers.contains(seat));
        [self.loss, self.win, self.draw, self.win][usize::from(won) | usize::from(drew) << 1]
    }
}
