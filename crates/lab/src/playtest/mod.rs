//! Plays many games between the seats of a lineup.
//!
//! Game `i` depends on the seed and `i` alone, and all that is counted is whole numbers, so the
//! figures are the same however the games are shared out among threads.

mod idle;
mod plan;
mod scores;
mod stage;
mod tally;

use std::time::Duration;

use ruleplay_core::{Guess, Inspect, Notation, Profile, Seat, SeatSet, Sharing, Site};
use ruleplay_search::seats::{Bot, Guessing};
use serde::Serialize;
use web_time::Instant;

use crate::words::counted;
use crate::{Example, Lengths, Share, Watcher};
use plan::{PROBE_LOOPS_ALLOWED, seats_of};
use tally::Tally;

pub use idle::{IDLE_HINT, IDLE_REASON, idle_in_words, idle_seats};
pub use plan::{DEFAULT_CAP, DEFAULT_GAMES, MAX_CAP, PROBE_GAMES, Plan};
pub use scores::Scores;
pub use tally::{Counts, Trouble};

const COMMON_MISFITS: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotWins {
    pub bot: Bot,
    /// How many it has in each game.
    pub seats: usize,
    /// The games in which one of those won.
    pub wins: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SideWins {
    /// `team` or `role`.
    pub kind: &'static str,
    pub name: String,
    /// Those that ended with such a player, and those that such a player won.
    pub games: u64,
    pub wins: u64,
}

/// The figures of the first `games` games of a plan.
#[derive(Clone, Debug)]
pub struct Playtest {
    pub games: u64,
    /// Why `games` is fewer than planned.
    pub stop: Option<Stop>,
    /// The time spent in play.
    pub time: Duration,
    pub counts: Counts,
    /// By seat, among the decided games.
    pub wins: Vec<u64>,
    /// By seat.
    pub scores: Vec<Scores>,
    pub bots: Vec<BotWins>,
    pub sides: Vec<SideWins>,
    pub guessing: Guessing,
    /// The games that bots of several kinds won together.
    pub shared_by_bots: u64,
    pub sharing: Sharing,
    /// The seats that made any decision.
    pub movers: SeatSet,
    /// The others, if the games are enough to tell.
    pub idle: Vec<Seat>,
    /// Of all games, however they ended.
    pub lengths: Lengths,
    /// The worst kind first, and within a kind the commonest.
    pub problems: Vec<Problem>,
}

impl Playtest {
    /// `count` as a part of all the games played.
    pub fn share(&self, count: u64) -> Share {
        Share { count, total: self.games }
    }

    /// Whether the players are one team: by the rules, or in every game that was won or lost.
    pub fn is_co_operative(&self) -> bool {
        let Counts { decided, lost, .. } = self.counts;
        match self.sharing {
            Sharing::Never => false,
            Sharing::Maybe => decided + lost > 0 && self.wins.iter().all(|&won| won == decided),
            Sharing::Always => true,
        }
    }

    /// Whether the games are played for scores alone: they gave some, and nobody ever won or lost.
    pub fn is_for_scores(&self) -> bool {
        self.counts.decided + self.counts.lost == 0 && self.scores.iter().any(|it| it.games > 0)
    }

    /// `21.5 : 19.0`, by seat.
    pub fn mean_scores_in_words(&self) -> String {
        let mean =
            |scores: &Scores| scores.mean().map_or("none".to_owned(), |it| format!("{it:.1}"));
        Vec::from_iter(self.scores.iter().map(mean)).join(" : ")
    }

    /// A sentence on the moves for which a bot found no guess that fits, if they are common.
    pub fn misfits_in_words(&self) -> Option<String> {
        let share = Share { count: self.guessing.misfits, total: self.guessing.moves }.fraction();
        (self.guessing.misfits > 0 && share >= COMMON_MISFITS).then(|| {
            format!(
                "for {:.0}% of their moves, bots found no way that the secrets could be that fits all they had seen, and so played worse",
                100.0 * share
            )
        })
    }

    /// Whether the wins of each kind of bot tell of that kind: most were not shared with another.
    pub fn compares_bots(&self) -> bool {
        let is_own = |kind: &BotWins| kind.wins > 2 * self.shared_by_bots;
        let are_apart = self.shared_by_bots == 0 || self.bots.iter().all(is_own);
        self.bots.len() > 1 && are_apart && !self.is_co_operative()
    }

    /// By seat, for a chart whose parts must add up: its wins, scaled to fill the decided share.
    pub fn wins_as_parts(&self) -> impl Iterator<Item = f64> {
        let scale = self.counts.decided as f64 / self.wins.iter().sum::<u64>().max(1) as f64;
        self.wins.iter().map(move |&won| scale * self.share(won).fraction())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Interrupted,
    EndlessLoops,
}

/// All the games that went wrong in one way at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub trouble: Trouble,
    pub site: Site,
    pub games: u64,
    /// The shortest of them, and the earliest of those.
    pub example: Example,
}

impl Problem {
    /// `cap` is the plan's.
    pub fn message(&self, cap: u32) -> String {
        match (self.trouble, &self.example.explanation) {
            (Trouble::Capped, _) => {
                format!("still going after {}", counted(cap.into(), "decision"))
            }
            (_, Some(explanation)) => explanation.message.clone(),
            (_, None) => self.example.site.reason.replace('_', " "),
        }
    }
}

pub fn playtest<G: Guess + Inspect + Notation + Profile>(
    game: &G,
    plan: &Plan,
    watcher: &mut dyn Watcher,
) -> Playtest {
    let started = Instant::now();
    let mut tally = Tally::new();
    let stop = play_in_stages(game, plan, &mut tally, watcher);
    let (time, players) = (started.elapsed(), game.facts().players);
    let kinds = plan.kinds(players);
    let bots = kinds.iter().zip(tally.wins_by_kind).map(|(bot, wins)| BotWins {
        bot: bot.clone(),
        seats: seats_of(bot, &plan.lineup, players).len(),
        wins: if kinds.len() == 1 { tally.counts.decided } else { wins },
    });
    let sides = tally.sides.iter().map(|(&side, counts)| SideWins {
        kind: side.kind,
        name: game.side_name(side),
        games: counts.games,
        wins: counts.wins,
    });
    let Counts { decided, draws, lost, capped, .. } = tally.counts;
    Playtest {
        games: tally.counts.games(),
        stop,
        time,
        counts: tally.counts,
        wins: tally.wins[..players].to_vec(),
        scores: tally.scores[..players].to_vec(),
        bots: bots.collect(),
        sides: sides.collect(),
        guessing: tally.guessing,
        shared_by_bots: tally.shared_by_kinds,
        sharing: game.sharing(),
        movers: tally.movers,
        idle: idle_seats(game, tally.movers, decided + draws + lost, (capped, plan.cap)),
        problems: problems(game, plan, &tally),
        lengths: tally.lengths,
    }
}

/// All threads meet at the end of the probe, so that an early stop does not depend on their pace.
fn play_in_stages<G: Guess + Inspect + Notation + Profile>(
    game: &G,
    plan: &Plan,
    tally: &mut Tally,
    watcher: &mut dyn Watcher,
) -> Option<Stop> {
    if plan.probe && plan.games > PROBE_GAMES {
        stage::play(game, plan, PROBE_GAMES, tally, watcher);
        if tally.counts.games() < PROBE_GAMES {
            return Some(Stop::Interrupted);
        }
        if tally.endless_loops() > PROBE_LOOPS_ALLOWED {
            return Some(Stop::EndlessLoops);
        }
    }
    stage::play(game, plan, plan.games, tally, watcher);
    (tally.counts.games() < plan.games).then_some(Stop::Interrupted)
}

fn problems<G: Guess + Inspect + Notation>(game: &G, plan: &Plan, tally: &Tally) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (&(trouble, site), group) in &tally.groups {
        let example = plan.example(game, group.shortest);
        problems.push(Problem { trouble, site, games: group.games, example });
    }
    problems.sort_by_key(|problem| (problem.trouble, std::cmp::Reverse(problem.games)));
    problems
}
