//! Skill against luck: how ever stronger bots fare. They are the levels of a skill, or else searches.

use std::sync::Arc;

use ruleplay_core::{Guess, Match, Profile, SeatSet, Status, game_seed};
use ruleplay_learn::{Skill, decision_cost};
use ruleplay_search::seats::{Bot, Budget, Level, Lineup, Players, Trained};
use serde::Serialize;

use super::rounds::{Allowance, Runner, Sum, add_each};
use super::subject::Subject;
use super::usage::Usage;
use crate::pace::{Pace, SECOND};
use crate::{Plan, Share};

/// The iterations of the bots that may be on the ladder. It takes the strongest that are affordable.
const STRENGTHS: [u32; 6] = [4, 16, 64, 256, 1_024, 4_096];
const RUNGS: usize = 3;
const STRONG: u32 = 64;
const MATCH_COST: u64 = 3 * SECOND;
const MATCH_GAMES: u64 = 400;
/// Of a match without search.
const QUICK_COST: u64 = SECOND / 2;
const QUICK_GAMES: u64 = 4_000;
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
    /// Whether its failure would say more of the game than of the bot.
    #[serde(skip)]
    pub is_strong: bool,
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
    (game, skill): (&G, Option<&Arc<Skill>>),
    subject: &Subject,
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
    let trained = skill.map_or(0, |skill| decision_cost(game, skill));
    let mut matches = Matches { game, plan: &subject.plan, pace, trained, budget, unit };
    let has_rivals = !subject.has_one_side();
    let is_alone = has_rivals || players == 1;
    let bots = match skill {
        Some(skill) => {
            let level = |level| Bot::Trained(Trained::skilled(skill, level));
            [Level::Easy, Level::Medium, Level::Full].map(level).into()
        }
        None => matches.searches(is_alone, runner),
    };
    let company = |bot: &Bot| if is_alone { Bot::Random } else { bot.clone() };
    let steps = bots.windows(2).map(|pair| (pair[1].clone(), pair[0].clone()));
    let steps = steps.filter(|(first, rest)| has_rivals && matches.can_afford(first, rest));
    let against_random =
        [&Bot::Random].into_iter().chain(&bots).map(|it| (it.clone(), company(it)));
    for (first, rest) in against_random.chain(steps) {
        let Some(sum) = matches.play(&first, &rest, runner, &mut ladder) else { break };
        let rivals_wins = sum.wins_by_seat.iter().sum::<u64>() - sum.wins;
        ladder.rungs.push(Rung {
            bot: first.to_string(),
            against: has_rivals.then(|| rest.to_string()),
            wins: sum.share(if has_rivals { sum.wins } else { sum.won_by_all }),
            shared: sum.share(if players > 1 { sum.won_by_all } else { 0 }),
            draws: sum.share(sum.draws),
            unfinished: sum.unfinished(),
            rivals_win: sum.share(rivals_wins).fraction() / (players - 1).max(1) as f64,
            is_against_random: rest == company(&first),
            is_strong: skill.is_some() || iterations(&first) >= STRONG,
        });
    }
    ladder
}

fn search(iterations: u32) -> Bot {
    Bot::Mcts(Budget::Iterations(iterations))
}

fn iterations(bot: &Bot) -> u32 {
    if let Bot::Mcts(Budget::Iterations(count)) = *bot { count } else { 0 }
}

struct Matches<'a, G> {
    game: &'a G,
    plan: &'a Plan,
    pace: Pace,
    /// The cost of a decision by the skill.
    trained: u64,
    /// The cost of a game in which every decision gets one iteration.
    unit: u64,
    /// Of one match. A game that has cost all of it is given up.
    budget: u64,
}

impl<G: Guess + Profile> Matches<'_, G> {
    fn games_affordable(&self, first: &Bot, rest: &Bot) -> u64 {
        let players = self.game.facts().players as u64;
        let iterations = u64::from(iterations(first)) + u64::from(iterations(rest)) * (players - 1);
        self.budget / (iterations.saturating_mul(self.unit) / players).max(1)
    }

    fn can_afford(&self, first: &Bot, rest: &Bot) -> bool {
        self.games_affordable(first, rest) >= FEWEST_GAMES
    }

    /// The strongest that there is time for, the weakest first.
    fn searches(&mut self, is_alone: bool, runner: &mut Runner) -> Vec<Bot> {
        // Bots may make a game much longer or shorter than random play does.
        let pilot = &search(PILOT);
        if self.games_affordable(pilot, pilot) >= PILOT_GAMES {
            let allowance = Allowance { cost: 0, games: PILOT_GAMES, step: PILOT_GAMES };
            let sum = self.sum(pilot, pilot, allowance, runner);
            self.unit = sum.cost / (sum.games.max(1) * u64::from(PILOT));
        }
        let mut bots = Vec::from(STRENGTHS.map(search));
        bots.retain(|it| self.can_afford(it, if is_alone { &Bot::Random } else { it }));
        bots.split_off(bots.len().saturating_sub(RUNGS))
    }

    /// `None` if it was stopped before its first game.
    fn play(
        &self,
        first: &Bot,
        rest: &Bot,
        runner: &mut Runner,
        ladder: &mut Ladder,
    ) -> Option<MatchSum> {
        let (step, is_searched) = (self.game.facts().players as u64, iterations(first) > 0);
        let allowance = match is_searched {
            true => Allowance { cost: MATCH_COST, games: MATCH_GAMES, step },
            false => Allowance { cost: QUICK_COST, games: QUICK_GAMES, step: 4 * step },
        };
        let sum = self.sum(first, rest, allowance, runner);
        if is_searched {
            ladder.games += sum.games;
            add_each(&mut ladder.passages, &sum.passages);
        }
        (sum.games > 0).then_some(sum)
    }

    fn sum(&self, first: &Bot, rest: &Bot, allowance: Allowance, runner: &mut Runner) -> MatchSum {
        let players = self.game.facts().players;
        runner.watcher.stage(&match first == rest {
            true => format!("{first} in every seat"),
            false => format!("{first} against {rest}"),
        });
        let mut bots = vec![rest.clone(); players];
        bots[0] = first.clone();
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
                self.play_out(&mut play, &mut bots, first, sum);
                self.count(&play, seat, sum);
            }
        })
    }

    fn play_out(
        &self,
        play: &mut Match<&G>,
        bots: &mut Players<G>,
        first: &Bot,
        sum: &mut MatchSum,
    ) {
        if iterations(first) == 0 {
            let decision =
                self.pace.decision + if *first == Bot::Random { 0 } else { self.trained };
            return sum.cost += u64::from(bots.play_out(play, self.plan.cap)) * decision;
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
