//! How a bot fared against others at some stages of its training.

use ruleplay_core::{Guess, Inspect, Notation, Profile, Seat};
use ruleplay_search::seats::{Bot, Budget, Lineup};
use serde::Serialize;

use crate::pace::Pace;
use crate::{Plan, Playtest, Share, Watcher, playtest};

/// About the nanoseconds that the games of one figure may take, and those of a trained bot's move.
const BUDGET: u64 = 1_000_000_000;
const TRAINED_MOVE: u64 = 12_000;
const GAMES: std::ops::RangeInclusive<u64> = 24..=2_000;
/// The search is the strongest of these that leaves enough games.
const ITERATIONS: [u32; 4] = [1_000, 200, 50, 10];
const CAP: u32 = 2_000;

#[derive(Clone, Debug, Serialize)]
pub struct Showing {
    pub games: u64,
    /// Of the results, where a draw is shared out.
    pub share: f64,
    pub interval: (f64, f64),
    pub mean_score: Option<f64>,
}

/// The games in which bots are measured. They are the same for each.
pub struct Yardstick<'a, G> {
    game: &'a G,
    threads: usize,
    /// The seats that the bot takes in turn, or none if it takes all at once.
    seats: Vec<Seat>,
    /// With their games. A bot that takes all seats has no rivals, but is compared with them.
    pub rivals: Vec<(Bot, u64)>,
    pub has_rivals: bool,
}

impl<'a, G: Guess + Inspect + Notation + Profile> Yardstick<'a, G> {
    pub fn new(game: &'a G, threads: usize, watcher: &mut dyn Watcher) -> Yardstick<'a, G> {
        let plan = Plan { cap: CAP, threads, ..Plan::new(Some(100), 0) };
        let (test, pace) = (playtest(game, &plan, watcher), Pace::of(game, &plan));
        let (length, has_rivals) =
            (test.lengths.mean() as u64 + 1, test.movers.len() > 1 && !test.is_co_operative());
        let games = |a_move: u64| (BUDGET / (length * a_move)).min(*GAMES.end());
        let searches = ITERATIONS.into_iter().map(|iterations| {
            let search = u64::from(iterations) * (pace.iteration + length / 2 * pace.decision);
            (Bot::Mcts(Budget::Iterations(iterations)), games(search / 2))
        });
        let random = (Bot::Random, games(TRAINED_MOVE + 4 * pace.decision).max(*GAMES.start()));
        let rivals = [random]
            .into_iter()
            .chain(searches.into_iter().find(|it| GAMES.contains(&it.1)))
            .collect();
        Yardstick { game, threads, seats: test.movers.iter().collect(), rivals, has_rivals }
    }

    /// Without rivals, the bot is in every seat.
    pub fn measure(
        &self,
        bot: &Bot,
        (rival, games): &(Bot, u64),
        watcher: &mut dyn Watcher,
    ) -> Showing {
        let (players, seats) = (
            self.game.facts().players,
            &self.seats[..if self.has_rivals { self.seats.len() } else { self.seats.len().min(1) }],
        );
        let (mut played, mut halves, mut scores) = (0, 0, (0, 0));
        for &seat in seats {
            let mut bots = vec![if self.has_rivals { rival } else { bot }.clone(); players];
            bots[seat] = bot.clone();
            let lineup = Lineup::new(self.game, &bots).expect("these bots play every game");
            let plan = Plan::with_lineup(Some(games.div_ceil(seats.len() as u64)), 0, lineup);
            let test: Playtest =
                playtest(self.game, &Plan { cap: CAP, threads: self.threads, ..plan }, watcher);
            played += test.games;
            halves += 2 * test.wins[seat]
                + 2 * (test.counts.draws + test.counts.capped) / players.max(2) as u64;
            scores = (scores.0 + test.scores[seat].sum, scores.1 + test.scores[seat].games);
        }
        Showing {
            games: played,
            share: Share { count: halves, total: 2 * played }.fraction(),
            interval: Share { count: halves / 2, total: played }.interval(),
            mean_score: (scores.1 > 0).then(|| scores.0 as f64 / scores.1 as f64),
        }
    }
}
