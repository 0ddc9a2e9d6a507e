//! What a game of one or two has paid.

use ruleplay_core::{Endings, FullGame, Payoff, Results, Scoring, SeatResult};

use super::job::Unsolved;

/// By seat, of one ending or summed over several: the score, the result, and 1 for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gains(pub [[f64; 2]; 3]);

/// How one game ended.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub gains: Gains,
    results: Results,
    scoring: Option<Scoring>,
    players: usize,
}

impl Gains {
    pub fn add(&mut self, other: &Gains, weight: f64) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, more)| *sum += weight * more);
    }

    pub fn of(&self, payoff: Payoff) -> [f64; 2] {
        self.0[usize::from(payoff == Payoff::Results)]
    }

    pub fn wins(&self) -> [f64; 2] {
        self.0[2]
    }
}

impl Ending {
    pub fn of<G: FullGame>(game: &G, state: &G::State) -> Result<Ending, Unsolved> {
        let results = game.results(state).ok_or_else(|| Unsolved::Fault(game.explain(state)))?;
        let (players, mut scores, mut gains) = (game.facts().players, [0; 2], Gains::default());
        let scoring = game.scores(state, &mut scores);
        for (seat, score) in scores.into_iter().enumerate().take(players) {
            let [won, lost] =
                [SeatResult::Win, SeatResult::Loss].map(|it| f64::from(results.of(seat) == it));
            (gains.0[0][seat], gains.0[1][seat], gains.0[2][seat]) =
                (score as f64, won - lost, won);
        }
        Ok(Ending { gains, results, scoring, players })
    }

    pub fn add_to(self, endings: &mut Endings) {
        endings.note(self.results, self.scoring, &self.gains.0[0][..self.players]);
    }
}
