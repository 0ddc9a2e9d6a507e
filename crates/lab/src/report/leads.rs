//! Who leads as a game goes on. No game says so itself, so random playouts judge each position.

use std::collections::BTreeMap;

use ruleplay_core::{Match, Move, Rng, Seat, Watch, game_seed};
use serde::Serialize;

use super::rounds::{Allowance, Runner, SECOND, Sum};
use super::usage::{STAGES, Usage};
use crate::pace::Pace;
use crate::{Plan, Share};

const ALLOWANCE: Allowance = Allowance { cost: 3 * SECOND, games: 1_000, step: 4 };
const PLAYOUTS: u32 = 100;
const PLAYOUT_CAP: u32 = 2_000;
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
}

#[derive(Default)]
struct LeadSum {
    cost: u64,
    /// The games by their changes of lead, and the stage at which they were settled.
    games: BTreeMap<(usize, usize), u64>,
}

impl Sum for LeadSum {
    fn merge(&mut self, other: LeadSum) {
        self.cost += other.cost;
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

pub(super) fn study<G: Watch>(
    game: &G,
    plan: &Plan,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Option<Leads> {
    let kept: Vec<_> = usage.kept.iter().collect();
    let sum = runner.play(ALLOWANCE, kept.len() as u64, || {
        |nth: u64, sum: &mut LeadSum| {
            let (&index, (winner, moves)) = kept[nth as usize];
            let (course, decisions) = follow(game, game_seed(plan.seed, index), moves, *winner);
            *sum.games.entry(course).or_default() += 1;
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
    })
}

/// The changes of lead and the stage of the last, and how many decisions it took to find out.
fn follow<G: Watch>(game: &G, seed: u64, moves: &[Move], winner: Seat) -> ((usize, usize), u64) {
    let mut play = Match::new(game, seed);
    let (mut trial, mut room) = (play.state().clone(), Vec::new());
    // Streams of another seed, so that no playout is the game itself.
    let (mut other_chance, mut choices) = (Rng::chance(!seed), Rng::choices(!seed));
    let (mut leader, mut changes, mut settled, mut played, mut decisions) = (None, 0, 0, 0, 0);
    for stage in 0..STAGES {
        let due = stage * moves.len() / STAGES;
        if stage > 0 && due == played {
            continue;
        }
        moves[played..due].iter().for_each(|&mv| play.apply(mv));
        played = due;
        let mut wins = vec![0; game.facts().players];
        for _ in 0..PLAYOUTS {
            trial.clone_from(play.state());
            let length =
                game.playout(&mut trial, &mut other_chance, &mut choices, PLAYOUT_CAP, &mut room);
            decisions += u64::from(length) + 1;
            let winners = game.results(&trial).unwrap_or_default().winners;
            winners.iter().for_each(|seat| wins[seat] += 1);
        }
        if let Some(new) = new_leader(&wins, leader) {
            changes += usize::from(leader.is_some());
            (leader, settled) = (Some(new), stage);
        }
    }
    if leader != Some(winner) {
        changes += usize::from(leader.is_some());
        settled = STAGES;
    }
    ((changes, settled), decisions)
}

/// A seat takes the lead when it is ahead by more than the playouts' own noise: of the leader, or
/// of all the others if nobody leads yet.
fn new_leader(wins: &[u32], leader: Option<Seat>) -> Option<Seat> {
    let top = (0..wins.len()).max_by_key(|&seat| wins[seat])?;
    let others = (0..wins.len()).filter(|&seat| seat != top).map(|seat| wins[seat]);
    let rival = leader.map(|seat| wins[seat]).or(others.max())?;
    ((wins[top] - rival).pow(2) > 6 * (wins[top] + rival)).then_some(top)
}

#[cfg(test)]
mod tests {
    use super::new_leader;

    #[test]
    fn noise_does_not_change_the_lead() {
        assert_eq!(new_leader(&[58, 42], None), None);
        assert_eq!(new_leader(&[70, 30], None), Some(0));
        assert_eq!(new_leader(&[70, 30], Some(0)), None);
        assert_eq!(new_leader(&[45, 55], Some(0)), None);
        assert_eq!(new_leader(&[10, 46, 44], Some(0)), Some(1));
    }
}
