//! Plays many games between the seats of a lineup.
//!
//! Game `i` depends on the seed and `i` alone, and all that is counted is whole numbers, so the
//! figures are the same however the games are shared out among threads.

mod idle;
mod stage;
mod tally;

use std::time::{Duration, Instant};

use ruleplay_core::{Guess, Inspect, Match, Notation, Seat, SeatSet, Sharing, Site, game_seed};
use ruleplay_search::seats::{Bot, Lineup, Players};
use ruleplay_search::threads::thread_count;

use crate::{Example, Lengths, Share, Watcher};
pub use idle::{IDLE_HINT, IDLE_REASON, idle_in_words, idle_seats};
pub use tally::{Counts, Trouble};
use tally::{Played, Tally};

pub const DEFAULT_GAMES: u64 = 1_000_000;
/// Bots that look ahead take hundreds of times as long over a game.
const DEFAULT_GAMES_WITH_BOTS: u64 = 10_000;
/// Each of their moves is thousands of games. This many give shares to within 5 points.
const DEFAULT_GAMES_WITH_MCTS: u64 = 400;
pub const DEFAULT_CAP: u32 = 10_000;

/// The greatest cap that may be asked for: the moves of a capped game are kept as its example.
pub const MAX_CAP: u32 = 10_000_000;

/// A game that loops for ever takes as long as thousands of others, so a plan may probe for them:
/// it stops after this many games if more than one in twenty did.
const PROBE_GAMES: u64 = 200;
const PROBE_LOOPS_ALLOWED: u64 = PROBE_GAMES / 20;

/// What to play.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The index of the first game. Runs that follow on from each other add up to one.
    pub first: u64,
    pub games: u64,
    pub seed: u64,
    /// A game that is still going after this many decisions is stopped.
    pub cap: u32,
    pub threads: usize,
    /// Whether to stop early if the first games show that endless loops are common.
    pub probe: bool,
    pub lineup: Lineup,
    /// Whether the bots move on by a seat with each game.
    pub rotate: bool,
}

impl Plan {
    pub const PROBE_GAMES: u64 = PROBE_GAMES;

    /// A plan for random seats on all cores. A caller who names a number of games is taken to want
    /// them all.
    pub fn new(games: Option<u64>, seed: u64) -> Plan {
        Plan::with_lineup(games, seed, Lineup::default())
    }

    /// [`Plan::new`], for any seats.
    pub fn with_lineup(games: Option<u64>, seed: u64, lineup: Lineup) -> Plan {
        Plan {
            first: 0,
            games: games.unwrap_or_else(|| Plan::usual_games(lineup.bots())),
            seed,
            cap: DEFAULT_CAP,
            threads: thread_count(None),
            probe: games.is_none(),
            lineup,
            rotate: false,
        }
    }

    pub fn usual_games(bots: &[Bot]) -> u64 {
        let games = bots.iter().map(|bot| match bot {
            Bot::Random => DEFAULT_GAMES,
            Bot::Greedy | Bot::Search(_) => DEFAULT_GAMES_WITH_BOTS,
            Bot::Mcts(_) => DEFAULT_GAMES_WITH_MCTS,
        });
        games.min().unwrap_or(DEFAULT_GAMES)
    }

    /// Game `i` has number `i` of these, counting round.
    pub(crate) fn seatings(&self, players: usize) -> Vec<Lineup> {
        let count = if self.rotate { players } else { 1 };
        (0..count).map(|seats| self.lineup.rotated(seats)).collect()
    }

    /// Each kind of bot, in the order of its first seat.
    fn kinds(&self, players: usize) -> Vec<Bot> {
        let mut kinds = Vec::new();
        for bot in (0..players).map(|seat| self.lineup.bot(seat)) {
            kinds.extend((!kinds.contains(&bot)).then_some(bot));
        }
        kinds
    }

    /// A bot that thinks by the clock, or is halted, may play another game, and even a shorter one.
    fn example<G: Guess + Inspect + Notation>(
        &self,
        game: &G,
        Played { index, length }: Played,
    ) -> Example {
        let seatings = self.seatings(game.facts().players);
        let lineup = &seatings[(index % seatings.len() as u64) as usize];
        let seed = game_seed(self.seed, index);
        let mut play = Match::new(game, seed);
        Players::new(lineup, seed).play(&mut play, length);
        Example::of_moves(game, seed, play.moves())
    }
}

fn seats_of(bot: Bot, lineup: &Lineup, players: usize) -> SeatSet {
    SeatSet((0..players).filter(|&seat| lineup.bot(seat) == bot).map(|seat| 1 << seat).sum())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotWins {
    pub bot: Bot,
    /// How many it has in each game.
    pub seats: usize,
    /// The games in which one of those won.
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
    pub bots: Vec<BotWins>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

pub fn playtest<G: Guess + Inspect + Notation>(
    game: &G,
    plan: &Plan,
    watcher: &mut dyn Watcher,
) -> Playtest {
    let started = Instant::now();
    let mut tally = Tally::new();
    let stop = play_in_stages(game, plan, &mut tally, watcher);
    let (time, players) = (started.elapsed(), game.facts().players);
    let kinds = plan.kinds(players);
    let bots = kinds.iter().zip(tally.wins_by_kind).map(|(&bot, wins)| BotWins {
        bot,
        seats: seats_of(bot, &plan.lineup, players).len(),
        wins: if kinds.len() == 1 { tally.counts.decided } else { wins },
    });
    let Counts { decided, draws, lost, capped, .. } = tally.counts;
    Playtest {
        games: tally.counts.games(),
        stop,
        time,
        counts: tally.counts,
        wins: tally.wins[..players].to_vec(),
        bots: bots.collect(),
        shared_by_bots: tally.shared_by_kinds,
        sharing: game.sharing(),
        movers: tally.movers,
        idle: idle_seats(game, tally.movers, decided + draws + lost, (capped, plan.cap)),
        problems: problems(game, plan, &tally),
        lengths: tally.lengths,
    }
}

/// All threads meet at the end of the probe, so that an early stop does not depend on their pace.
fn play_in_stages<G: Guess + Inspect + Notation>(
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
