//! What an ending pays.

use ruleplay_core::{Endings, Game, MAX_SEATS, Payoff, Rng, SeatResult, Status};

/// The random games that show what a game is played for, and the decisions that each may take.
const GAMES: u64 = 300;
const CAP: u32 = 10_000;
/// Games that loop for ever are slow to fault.
const MOST_FAULTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewards {
    /// 1 for a win, -1 for a loss and 0 for a draw.
    Results,
    /// The score, negated where the lowest wins. An ending without scores pays its results.
    Scores,
}

impl Rewards {
    /// What the solvers would play for, judged from a fixed sample of games.
    pub(crate) fn usual(game: &impl Game) -> Rewards {
        let (mut endings, mut faults, players) = (Endings::default(), 0, game.facts().players);
        for seed in 0..GAMES {
            let (mut chance, mut scores) = (Rng::chance(seed), [0; MAX_SEATS]);
            let mut state = game.start(&mut chance);
            game.playout(&mut state, &mut chance, &mut Rng::choices(seed), CAP, &mut Vec::new());
            faults += usize::from(game.status(&state) == Status::Fault);
            if let (Status::Over, Some(results)) = (game.status(&state), game.results(&state)) {
                let scoring = game.scores(&state, &mut scores);
                endings.note(results, scoring, &scores.map(|it| it as f64)[..players]);
            }
            if endings.is_settled() || faults == MOST_FAULTS {
                break;
            }
        }
        if endings.payoff() == Payoff::Results { Rewards::Results } else { Rewards::Scores }
    }

    /// Writes them over zeros, by seat, once there is a result.
    #[inline]
    pub fn write<G: Game>(self, game: &G, state: &G::State, rewards: &mut [f32]) {
        let Some(results) = game.results(state) else { return };
        if self == Rewards::Scores && write_scores(game, state, rewards).is_some() {
            return;
        }
        for (seat, reward) in rewards.iter_mut().enumerate() {
            *reward = match results.of(seat) {
                SeatResult::Win => 1.0,
                SeatResult::Loss => -1.0,
                SeatResult::Draw => 0.0,
            };
        }
    }
}

/// To go out early must not pay, so a seat with no score gets the least that any does, or else 0.
fn write_scores<G: Game>(game: &G, state: &G::State, rewards: &mut [f32]) -> Option<()> {
    let mut scores = [0; MAX_SEATS];
    let scoring = game.scores(state, &mut scores)?;
    let worth = |seat: usize| if scoring.is_highest_best { scores[seat] } else { -scores[seat] };
    let least = scoring.seats.iter().map(worth).fold(0, i64::min);
    for (seat, reward) in rewards.iter_mut().enumerate() {
        *reward = if scoring.seats.contains(seat) { worth(seat) } else { least } as f32;
    }
    Some(())
}
