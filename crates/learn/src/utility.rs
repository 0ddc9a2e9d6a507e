//! What an ending is worth to each seat: its result, and the margin of its score.
//!
//! The margin teaches while every game is still lost, and is all there is in a game for a score.

use ruleplay_core::{Game, Guess, MAX_SEATS, Scoring, Seat, SeatResult, Sharing};

/// An ending for one seat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Payoff {
    /// From 0 to 1.
    pub result: f32,
    /// More is better. A seat that was given no score has none.
    pub margin: Option<f32>,
}

/// A seat's score less the others' mean, so that more is better. In a team that may be less
/// of it, or none, so that a shared score counts.
#[inline]
fn margins(sharing: Sharing, scoring: Scoring, scores: &[i64]) -> impl Fn(Seat) -> Option<f32> {
    let total: i64 = scoring.seats.iter().map(|seat| scores[seat]).sum();
    let rivalry = match sharing {
        Sharing::Never => 1.0,
        Sharing::Maybe => 0.5,
        Sharing::Always => 0.0,
    };
    let (share, sign) = (
        rivalry / (scoring.seats.len().max(2) - 1) as f32,
        if scoring.is_highest_best { 1.0 } else { -1.0 },
    );
    move |seat| {
        scoring
            .seats
            .contains(seat)
            .then(|| sign * (scores[seat] as f32 - share * (total - scores[seat]) as f32))
    }
}

/// Visits each seat's payoff, if the game has ended with results. Returns the sum of the scores.
#[inline]
pub fn each_payoff<G: Game>(
    game: &G,
    state: &G::State,
    mut visit: impl FnMut(Seat, Payoff),
) -> Option<i64> {
    let (results, mut scores) = (game.results(state)?, [0; MAX_SEATS]);
    let scoring = game.scores(state, &mut scores);
    let margin = scoring.map(|scoring| margins(game.sharing(), scoring, &scores));
    for seat in 0..game.facts().players {
        let result = match results.of(seat) {
            SeatResult::Win => 1.0,
            SeatResult::Draw => 1.0 / results.drawers.len().max(2) as f32,
            SeatResult::Loss => 0.0,
        };
        visit(seat, Payoff { result, margin: margin.as_ref().and_then(|of| of(seat)) });
    }
    Some(scoring.map_or(0, |it| it.seats.iter().map(|seat| scores[seat]).sum()))
}

/// Sums over endings.
#[derive(Clone, Debug, Default)]
pub struct Endings {
    pub games: f64,
    /// By seat: its results, the games in which it had a margin, those margins, their squares, and
    /// their products with the results.
    sums: Vec<[f64; 5]>,
    /// Whether the scores of any did not add up to nothing.
    has_surplus: bool,
}

impl Endings {
    pub fn add<G: Game>(&mut self, game: &G, state: &G::State) {
        self.sums.resize(game.facts().players, [0.0; 5]);
        let total = each_payoff(game, state, |seat, Payoff { result, margin }| {
            let (count, margin) = margin.map_or((0.0, 0.0), |it| (1.0, f64::from(it)));
            let more = [result.into(), count, margin, margin * margin, margin * f64::from(result)];
            self.sums[seat].iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        });
        self.games += f64::from(total.is_some());
        self.has_surplus |= total.is_some_and(|it| it != 0);
    }

    pub fn have_scores(&self) -> bool {
        self.sums.iter().any(|it| it[1] > 0.0)
    }

    pub fn merge(&mut self, other: &Endings) {
        self.sums.resize(self.sums.len().max(other.sums.len()), [0.0; 5]);
        self.sums
            .as_flattened_mut()
            .iter_mut()
            .zip(other.sums.as_flattened())
            .for_each(|(sum, more)| *sum += more);
        self.games += other.games;
        self.has_surplus |= other.has_surplus;
    }

    /// Makes them count as no more than so many games, so that later ones soon outweigh them.
    pub fn keep(&mut self, games: f64) {
        let kept = (games / self.games).min(1.0);
        self.sums.as_flattened_mut().iter_mut().for_each(|sum| *sum *= kept);
        self.games = self.games.min(games);
    }
}

/// A usual ending is worth 0, and others differ from it by about 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Utility {
    /// By seat: the usual result and margin.
    pub usual: Vec<[f32; 2]>,
    /// Of a win, and of a point of margin.
    pub weights: [f32; 2],
    /// How much worse than usual a seat's margin is taken to be if it lost with no score.
    pub spread: f32,
    /// What a point of margin is worth, with the result that it tends to bring.
    pub point: f32,
    /// Whether the game tells its scores before the end.
    pub has_running_scores: bool,
}

impl Utility {
    /// `care` is the part that the margin has in it, unless the scores are stakes.
    pub fn fitted(
        endings: &Endings,
        players: usize,
        care: f32,
        has_running_scores: bool,
    ) -> Utility {
        let (mut usual, mut variance, mut count, mut together) =
            (vec![[0.0; 2]; players], 0.0, 0.0, 0.0);
        for (usual, &[results, scored, margins, squares, products]) in
            usual.iter_mut().zip(&endings.sums)
        {
            let mean = margins / scored.max(1e-9);
            // A win must be worth something however usual it is, or there would be no haste.
            *usual = [(results / endings.games.max(1e-9)).min(0.5) as f32, mean as f32];
            together += products - mean * results * scored / endings.games.max(1e-9);
            (variance, count) = (variance + squares - mean * margins, count + scored);
        }
        let spread = (variance / count.max(1e-9)).max(0.0).sqrt() as f32;
        let are_stakes = spread > 0.0 && players > 1 && !endings.has_surplus;
        let care = if are_stakes {
            1.0
        } else if count > 0.0 {
            care
        } else {
            0.0
        };
        let weights = [2.0 * (1.0 - care), care / spread.max(0.5)];
        let point = weights[1] + weights[0] * (together / variance.max(1e-9)).max(0.0) as f32;
        Utility { usual, weights, spread, point, has_running_scores }
    }

    /// Adds what the scores so far are worth. The critic learns only what is still to come,
    /// so that each point teaches at once, however long the game.
    #[inline]
    pub fn add_running<G: Guess>(&self, game: &G, state: &mut G::State, values: &mut [f32]) {
        let mut scores = [0; MAX_SEATS];
        if self.has_running_scores
            && let Some((scoring, _)) = game.running_scores(state, &mut scores)
        {
            let margin = margins(game.sharing(), scoring, &scores);
            for (seat, value) in values.iter_mut().enumerate() {
                *value += self.point * margin(seat).map_or(0.0, |it| it - self.usual[seat][1]);
            }
        }
    }

    /// Of a game that has ended. One with a fault, or one that is given up, is bad for all.
    #[inline]
    pub fn write<G: Game>(&self, game: &G, state: &G::State, values: &mut [f32]) {
        values.fill(-1.0);
        each_payoff(game, state, |seat, Payoff { result, margin }| {
            let usual = self.usual[seat];
            let lead = margin.map_or((2.0 * result - 1.0) * self.spread, |it| it - usual[1]);
            values[seat] = self.weights[0] * (result - usual[0]) + self.weights[1] * lead;
        });
    }
}
