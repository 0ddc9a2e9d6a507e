//! Skill against luck: how ever stronger bots fare, and how the seats do between good ones.

use ruleplay_core::{Guess, Match, Profile, SeatSet, Status, game_seed};
use ruleplay_search::seats::{Bot, Budget, Lineup, Players};
use serde::Serialize;

use super::rounds::{Allowance, Runner, SECOND, Sum, add_each};
use super::subject::Subject;
use super::usage::Usage;
use crate::pace::Pace;
use crate::{Plan, Share};

/// The iterations of the bots that may be on the ladder. It takes the strongest that are affordable.
const STRENGTHS: [u32; 6] = [4, 16, 64, 256, 1_024, 4_096];
const RUNGS: usize = 3;
const MATCH_COST: u64 = 3 * SECOND;
const MATCH_GAMES: u64 = 400;
const RANDOM_GAMES: u64 = 20_000;
/// A match of fewer games would tell too little.
const FEWEST_GAMES: u64 = 48;
/// The strength of the bots whose games show what the others' will cost.
const PILOT: u32 = 8;
const PILOT_GAMES: u64 = 4;
/// A search's playouts are cut off near this length.
const LONGEST_PLAYOUT: u64 = 2_000;

#[derive(Default, Serialize)]
pub(super) struct Ladder {
    /// From the weakest bot up: each against random seats, and then against the one below.
    #[serde(rename = "ladder")]
    pub rungs: Vec<Rung>,
    pub self_play: Option<SelfPlay>,
    /// The games between bots that look ahead.
    #[serde(skip)]
    pub games: u64,
    /// By passage: how often it ran in those.
    #[serde(skip)]
    pub passages: Vec<u64>,
}

/// One bot takes each seat in turn, and another has all the rest. A team has one bot in all.
#[derive(Serialize)]
pub(super) struct Rung {
    pub bot: String,
    /// `None` for one player, or for a team, whose wins are those that all of it shares.
    pub against: Option<String>,
    pub wins: Share,
    /// Those of the wins that were everybody's, among several players.
    pub shared: Share,
    pub draws: Share,
    /// Stuck, capped or faulty.
    pub unfinished: Share,
    /// How often each of the other seats won, on average.
    #[serde(skip)]
    pub rivals_win: f64,
    #[serde(skip)]
    pub is_against_random: bool,
    #[serde(skip)]
    pub iterations: u32,
}

/// One bot in every seat.
#[derive(Serialize)]
pub(super) struct SelfPlay {
    pub bot: String,
    pub wins: Vec<Share>,
    pub draws: Share,
    pub unfinished: Share,
    #[serde(skip)]
    pub decided: u64,
}

#[derive(Default)]
struct MatchSum {
    games: u64,
    cost: u64,
    /// Those of the bot that takes each seat in turn.
    wins: u64,
    draws: u64,
    won_by_all: u64,
    wins_by_seat: Vec<u64>,
    decided: u64,
    undecided: u64,
    passages: Vec<u64>,
}

impl MatchSum {
    fn share(&self, count: u64) -> Share {
        Share { count, total: self.games }
    }

    fn unfinished(&self) -> Share {
        self.share(self.games - self.decided - self.undecided)
    }
}

impl Sum for MatchSum {
    fn merge(&mut self, other: MatchSum) {
        self.games += other.games;
        self.cost += other.cost;
        self.wins += other.wins;
        self.draws += other.draws;
        self.won_by_all += other.won_by_all;
        self.decided += other.decided;
        self.undecided += other.undecided;
        add_each(&mut self.wins_by_seat, &other.wins_by_seat);
        add_each(&mut self.passages, &other.passages);
    }

    fn games(&self) -> u64 {
        self.games
    }

    fn cost(&self) -> u64 {
        self.cost
    }
}

pub(super) fn study<G: Guess + Profile>(
    game: &G,
    subject: &Subject,
    plan: &Plan,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Ladder {
    let mut ladder = Ladder::default();
    if usage.forced == usage.decisions {
        return ladder;
    }
    let (players, budget) = (game.facts().players, runner.scaled(MATCH_COST));
    let length = usage.mean_length();
    let unit = length * (pace.iteration + (length / 2).min(LONGEST_PLAYOUT) * pace.decision);
    let mut matches = Matches { game, plan, pace, budget, unit };
    // Bots may make a game much longer or shorter than random play does.
    if matches.games_affordable(PILOT, PILOT) >= PILOT_GAMES {
        let allowance = Allowance { cost: 0, games: PILOT_GAMES, step: PILOT_GAMES };
        let pilot = matches.sum(PILOT, PILOT, allowance, runner);
        matches.unit = pilot.cost / (pilot.games.max(1) * u64::from(PILOT));
    }
    let affordable = |first, rest| matches.games_affordable(first, rest) >= FEWEST_GAMES;
    let has_rivals = !subject.has_one_side();
    let company = |strength| if has_rivals || players == 1 { 0 } else { strength };
    let mut strengths: Vec<_> =
        STRENGTHS.into_iter().filter(|&it| affordable(it, company(it))).collect();
    let equals = STRENGTHS.into_iter().rfind(|&it| has_rivals && affordable(it, it));
    strengths.drain(..strengths.len().saturating_sub(RUNGS));
    let steps = strengths.windows(2).map(|pair| (pair[1], pair[0]));
    let steps = steps.filter(|&(first, rest)| has_rivals && affordable(first, rest));
    let against_random =
        [0].iter().chain(&strengths).map(|&strength| (strength, company(strength)));
    for (first, rest) in against_random.chain(steps).collect::<Vec<_>>() {
        let Some(sum) = matches.play(first, rest, runner, &mut ladder) else { return ladder };
        let rivals_wins = sum.wins_by_seat.iter().sum::<u64>() - sum.wins;
        ladder.rungs.push(Rung {
            bot: bot(first).to_string(),
            against: has_rivals.then(|| bot(rest).to_string()),
            wins: sum.share(if has_rivals { sum.wins } else { sum.won_by_all }),
            shared: sum.share(if players > 1 { sum.won_by_all } else { 0 }),
            draws: sum.share(sum.draws),
            unfinished: sum.unfinished(),
            rivals_win: sum.share(rivals_wins).fraction() / (players - 1).max(1) as f64,
            is_against_random: rest == company(first),
            iterations: first,
        });
    }
    ladder.self_play = equals.and_then(|strength| {
        let sum = matches.play(strength, strength, runner, &mut ladder)?;
        Some(SelfPlay {
            bot: bot(strength).to_string(),
            wins: sum.wins_by_seat.iter().map(|&wins| sum.share(wins)).collect(),
            draws: sum.share(sum.undecided),
            unfinished: sum.unfinished(),
            decided: sum.decided,
        })
    });
    ladder
}

/// A strength of 0 is `random`.
fn bot(strength: u32) -> Bot {
    if strength == 0 { Bot::Random } else { Bot::Mcts(Budget::Iterations(strength)) }
}

struct Matches<'a, G> {
    game: &'a G,
    plan: &'a Plan,
    pace: Pace,
    /// The cost of a game in which every decision gets one iteration.
    unit: u64,
    /// Of one match. A game that has cost all of it is given up.
    budget: u64,
}

impl<G: Guess + Profile> Matches<'_, G> {
    fn games_affordable(&self, first: u32, rest: u32) -> u64 {
        let players = self.game.facts().players as u64;
        let iterations = u64::from(first) + u64::from(rest) * (players - 1);
        self.budget / (iterations.saturating_mul(self.unit) / players).max(1)
    }

    /// `None` if it was stopped before its first game.
    fn play(
        &self,
        first: u32,
        rest: u32,
        runner: &mut Runner,
        ladder: &mut Ladder,
    ) -> Option<MatchSum> {
        let step = self.game.facts().players as u64;
        let allowance = match first {
            0 => Allowance { cost: MATCH_COST / 4, games: RANDOM_GAMES, step },
            _ => Allowance { cost: MATCH_COST, games: MATCH_GAMES, step },
        };
        let sum = self.sum(first, rest, allowance, runner);
        if first != 0 {
            ladder.games += sum.games;
            add_each(&mut ladder.passages, &sum.passages);
        }
        (sum.games > 0).then_some(sum)
    }

    fn sum(&self, first: u32, rest: u32, allowance: Allowance, runner: &mut Runner) -> MatchSum {
        let players = self.game.facts().players;
        runner.watcher.stage(&match first == rest {
            true => format!("{} in every seat", bot(first)),
            false => format!("{} against {}", bot(first), bot(rest)),
        });
        let mut bots = vec![bot(rest); players];
        bots[0] = bot(first);
        let lineup = Lineup::new(self.game, &bots).expect("these bots play every game");
        let seatings: Vec<_> = (0..players).map(|seats| lineup.rotated(seats)).collect();
        runner.play(allowance, u64::MAX, || {
            let (seatings, seed) = (&seatings, self.plan.seed);
            let (mut play, mut bots) =
                (Match::new(self.game, seed), Players::new(&seatings[0], seed));
            move |index: u64, sum: &mut MatchSum| {
                let seat = (index % players as u64) as usize;
                bots.reseat(&seatings[seat]);
                bots.restart(&mut play, game_seed(!seed, index));
                self.play_out(&mut play, &mut bots, first != 0, sum);
                self.count(&play, seat, sum);
            }
        })
    }

    fn play_out(
        &self,
        play: &mut Match<&G>,
        bots: &mut Players<G>,
        is_searched: bool,
        sum: &mut MatchSum,
    ) {
        if !is_searched {
            return sum.cost += u64::from(bots.play_out(play, self.plan.cap)) * self.pace.decision;
        }
        let (before, mut spent) = (bots.effort(), 0);
        for played in 0.. {
            let effort = bots.effort();
            spent = (effort.iterations - before.iterations) * self.pace.iteration
                + (effort.decisions - before.decisions) * self.pace.decision;
            // Bots can drag out a game that random play soon ends.
            if played == self.plan.cap || spent > self.budget || bots.play(play, 1) == 0 {
                break;
            }
        }
        sum.cost += spent + 2 * play.moves().len() as u64 * self.pace.decision;
        let (mut state, mut chance) = (play.state().clone(), play.seed().chance());
        let mut coverage = self.game.coverage();
        self.game.restart_counted(&mut state, &mut chance, &mut coverage);
        for &mv in play.moves() {
            self.game.apply_counted(&mut state, mv, &mut chance, &mut coverage);
        }
        add_each(&mut sum.passages, coverage.passages());
    }

    fn count(&self, play: &Match<&G>, seat: usize, sum: &mut MatchSum) {
        sum.games += 1;
        sum.wins_by_seat.resize(self.game.facts().players, 0);
        let is_over = play.status() == Status::Over;
        if let Some(results) = self.game.results(play.state()).filter(|_| is_over) {
            sum.wins += u64::from(results.winners.contains(seat));
            sum.draws += u64::from(results.drawers.contains(seat));
            sum.won_by_all += u64::from(results.winners == SeatSet::all(self.game.facts().players));
            results.winners.iter().for_each(|winner| sum.wins_by_seat[winner] += 1);
            let is_decided = !results.winners.is_empty();
            sum.decided += u64::from(is_decided);
            sum.undecided += u64::from(!is_decided);
        }
    }
}
