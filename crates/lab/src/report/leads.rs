//! Who leads as a game goes on. The skill judges each position, or else random playouts do.

use std::collections::BTreeMap;

use ruleplay_core::{Guess, Match, Move, Rng, Seat, game_seed};
use ruleplay_learn::{Mind, Skill};
use serde::Serialize;

use super::rounds::{Allowance, Runner, Sum};
use super::usage::{STAGES, Usage};
use crate::pace::{Pace, SECOND};
use crate::{Plan, Share};

const ALLOWANCE: Allowance = Allowance { cost: 2 * SECOND, games: 1_000, step: 4 };
const PLAYOUTS: u32 = 100;
const PLAYOUT_CAP: u32 = 2_000;
/// How far a skill must think a seat ahead. Endings differ by about 1, and a win from a loss by 2.
const CLEAR_LEAD: f32 = 0.4;
/// The cost of its judgement, in decisions.
const JUDGEMENT: u64 = 30;
/// Fewer games are not worth showing.
const FEWEST_GAMES: u64 = 8;

#[derive(Serialize)]
pub(super) struct Leads {
    pub games: u64,
    pub mean_changes: f64,
    /// The games with 0, 1, 2... changes of lead.
    pub changes: Vec<u64>,
    /// How far the median game has gone, from 0 to 1, when its winner takes the lead for good.
    pub median_settled: f64,
    /// At the start of each stage: the games whose winner has the lead for good.
    pub settled: Vec<Share>,
    /// The games whose winner was behind at half time.
    pub comebacks: Share,
}

#[derive(Default)]
struct LeadSum {
    cost: u64,
    comebacks: u64,
    /// The games by their changes of lead, and the stage at which they were settled.
    games: BTreeMap<(usize, usize), u64>,
}

impl Sum for LeadSum {
    fn merge(&mut self, other: LeadSum) {
        self.cost += other.cost;
        self.comebacks += other.comebacks;
        other
            .games
            .into_iter()
            .for_each(|(kind, games)| *self.games.entry(kind).or_default() += games);
    }

    fn games(&self) -> u64 {
        self.games.values().sum()
    }

    fn cost(&self) -> u64 {
        self.cost
    }
}

pub(super) fn study<G: Guess>(
    (game, skill): (&G, Option<&Skill>),
    plan: &Plan,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Option<Leads> {
    let kept = Vec::from_iter(usage.kept.iter().filter(|(_, (winners, _))| winners.len() == 1));
    let sum = runner.play(ALLOWANCE, kept.len() as u64, || {
        let (kept, mut mind) = (&kept, Mind::default());
        move |nth: u64, sum: &mut LeadSum| {
            let (&index, (winners, moves)) = kept[nth as usize];
            let (seed, mut decisions) = (game_seed(plan.seed, index), moves.len() as u64);
            // Streams of another seed, so that no playout is the game itself.
            let (mut rngs, mut values) =
                ([Rng::chance(!seed), Rng::choices(!seed)], vec![0.0; game.facts().players]);
            let judge = |state: &G::State, leader| match skill {
                Some(skill) => {
                    decisions += JUDGEMENT;
                    mind.evaluate((game, skill), &mut state.clone(), &mut values);
                    new_leader(&values, leader, |own, rival| own - rival > CLEAR_LEAD)
                }
                None => new_leader(
                    &playouts(game, state, &mut rngs, &mut decisions),
                    leader,
                    is_beyond_noise,
                ),
            };
            let winner = winners.iter().next().expect("there is one");
            let (course, is_comeback) = follow(Match::new(game, seed), moves, winner, judge);
            *sum.games.entry(course).or_default() += 1;
            sum.comebacks += u64::from(is_comeback);
            sum.cost += decisions * pace.decision;
        }
    });
    let games = Some(sum.games()).filter(|&games| games >= FEWEST_GAMES)?;
    let count = |wanted: &dyn Fn(usize, usize) -> bool| -> u64 {
        sum.games.iter().filter(|(kind, _)| wanted(kind.0, kind.1)).map(|(_, games)| games).sum()
    };
    let most_changes = sum.games.keys().map(|kind| kind.0).max().unwrap_or(0);
    let changes: Vec<_> = (0..=most_changes).map(|these| count(&|it, _| it == these)).collect();
    let by_stage =
        (0..STAGES).map(|stage| Share { count: count(&|_, at| at <= stage), total: games });
    let settled: Vec<_> = by_stage.collect();
    let median = settled.iter().position(|share| 2 * share.count >= games).unwrap_or(STAGES);
    let all_changes: u64 = (0..).zip(&changes).map(|(changes, games)| changes * games).sum();
    Some(Leads {
        games,
        mean_changes: all_changes as f64 / games as f64,
        changes,
        median_settled: median as f64 / STAGES as f64,
        settled,
        comebacks: Share { count: sum.comebacks, total: games },
    })
}

/// The changes of lead and the stage of the last, and whether another led at half time.
fn follow<G: Guess>(
    mut play: Match<&G>,
    moves: &[Move],
    winner: Seat,
    mut judge: impl FnMut(&G::State, Option<Seat>) -> Option<Seat>,
) -> ((usize, usize), bool) {
    let (mut leader, mut changes, mut settled, mut is_comeback) = (None, 0, 0, false);
    for stage in 0..STAGES {
        let (played, due) = (play.moves().len(), stage * moves.len() / STAGES);
        moves[played..due].iter().for_each(|&mv| play.apply(mv));
        if (stage == 0 || due > played)
            && let Some(new) = judge(play.state(), leader)
        {
            changes += usize::from(leader.is_some());
            (leader, settled) = (Some(new), stage);
        }
        is_comeback |= stage == STAGES / 2 && leader.is_some_and(|it| it != winner);
    }
    if leader != Some(winner) {
        changes += usize::from(leader.is_some());
        settled = STAGES;
    }
    ((changes, settled), is_comeback)
}

/// By seat: how many of them it wins.
fn playouts<G: Guess>(
    game: &G,
    state: &G::State,
    [chance, choices]: &mut [Rng; 2],
    decisions: &mut u64,
) -> Vec<f32> {
    let (mut wins, mut trial, mut room) =
        (vec![0.0; game.facts().players], state.clone(), Vec::new());
    for _ in 0..PLAYOUTS {
        trial.clone_from(state);
        *decisions +=
            1 + u64::from(game.playout(&mut trial, chance, choices, PLAYOUT_CAP, &mut room));
        game.results(&trial).unwrap_or_default().winners.iter().for_each(|seat| wins[seat] += 1.0);
    }
    wins
}

fn is_beyond_noise(own: f32, rival: f32) -> bool {
    (own - rival).powi(2) > 6.0 * (own + rival)
}

/// A seat takes the lead when it is clearly ahead: of the leader, or of all the others if nobody leads yet.
fn new_leader(
    values: &[f32],
    leader: Option<Seat>,
    is_clear: fn(f32, f32) -> bool,
) -> Option<Seat> {
    let top = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]))?;
    let others = (0..values.len()).filter(|&seat| seat != top).map(|seat| values[seat]);
    let rival = leader.map(|seat| values[seat]).or(others.reduce(f32::max))?;
    is_clear(values[top], rival).then_some(top)
}

#[cfg(test)]
mod tests {
    use super::{is_beyond_noise, new_leader};

    #[test]
    fn noise_does_not_change_the_lead() {
        let after = |wins: &[f32], leader| new_leader(wins, leader, is_beyond_noise);
        assert_eq!(after(&[58.0, 42.0], None), None);
        assert_eq!(after(&[70.0, 30.0], None), Some(0));
        assert_eq!(after(&[70.0, 30.0], Some(0)), None);
        assert_eq!(after(&[45.0, 55.0], Some(0)), None);
        assert_eq!(after(&[10.0, 46.0, 44.0], Some(0)), Some(1));
    }
}
