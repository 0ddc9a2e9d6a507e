//! Scores, their intervals, and the ranking.

use std::cmp::Reverse;

use ruleplay_core::SeatResult;
use serde_json::{Value, json};

use super::Meetings;
use crate::share::wilson;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Record {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Two for a win and one for a draw.
    pub fn points(self) -> u64 {
        2 * self.wins + self.draws
    }

    /// From 0 to 1, with a draw as half a win.
    pub fn score(self) -> f64 {
        self.points() as f64 / (2 * self.games()).max(1) as f64
    }
}

/// How one entrant did against some others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub entrant: usize,
    pub record: Record,
    /// 95%, for the score.
    pub interval: (f64, f64),
}

impl Standing {
    pub fn to_json(&self) -> Value {
        json!({
            "score": self.record.score(),
            "interval": self.interval,
            "wins": self.record.wins,
            "draws": self.record.draws,
            "losses": self.record.losses,
        })
    }
}

impl Meetings {
    pub fn games(&self) -> u64 {
        2 * (self.rounds * self.pairs.len()) as u64
    }

    /// `field`, best first, by the games among themselves. Equals keep their order.
    pub fn ranking(&self, field: &[usize]) -> Vec<Standing> {
        let mut ranking: Vec<_> = field.iter().map(|&each| self.standing(each, field)).collect();
        ranking.sort_by_key(|standing| Reverse(standing.record.points()));
        ranking
    }

    /// How `entrant` did against those of `rivals` that it met.
    pub fn standing(&self, entrant: usize, rivals: &[usize]) -> Standing {
        let (mut record, mut points_by_round) = (Record::default(), vec![0_u32; self.rounds]);
        for &rival in rivals {
            let Some((rounds, is_first)) = self.rounds_between(entrant, rival) else { continue };
            for (round, points) in rounds.iter().zip(&mut points_by_round) {
                for &result in round {
                    let (count, worth) = match (result, is_first) {
                        (SeatResult::Draw, _) => (&mut record.draws, 1),
                        (SeatResult::Win, true) | (SeatResult::Loss, false) => {
                            (&mut record.wins, 2)
                        }
                        _ => (&mut record.losses, 0),
                    };
                    *count += 1;
                    *points += worth;
                }
            }
        }
        Standing { entrant, record, interval: interval(record, &points_by_round) }
    }

    /// The score of `entrant` against `rival`, if they have met.
    pub fn score(&self, entrant: usize, rival: usize) -> Option<f64> {
        let record = self.standing(entrant, &[rival]).record;
        (record.games() > 0).then(|| record.score())
    }

    /// The rounds of two entrants, and whether they are told from the side of `entrant`.
    fn rounds_between(&self, entrant: usize, rival: usize) -> Option<(&[[SeatResult; 2]], bool)> {
        let pair = [entrant.min(rival), entrant.max(rival)];
        let at = self.pairs.binary_search_by_key(&pair, |&(pair, _)| pair).ok()?;
        Some((&self.pairs[at].1, entrant < rival))
    }
}

/// The games of a round share a seed, so they are not independent. This is Wilson's interval for
/// as many independent games as would vary as much as the rounds do (Kish's effective sample
/// size), but never for more than were played.
fn interval(record: Record, points_by_round: &[u32]) -> (f64, f64) {
    /// With fewer rounds their variance is a poor guide, so each counts as a single game.
    const ENOUGH_ROUNDS: usize = 10;

    let (score, games, rounds) =
        (record.score(), record.games() as f64, points_by_round.len() as f64);
    if points_by_round.len() < ENOUGH_ROUNDS || record.games() == 0 {
        return wilson(score, rounds.min(games));
    }
    let deviation = |&points: &u32| (f64::from(points) * rounds / (2.0 * games) - score).powi(2);
    let variance = points_by_round.iter().map(deviation).sum::<f64>() / (rounds * (rounds - 1.0));
    let sample = if variance > 0.0 { score * (1.0 - score) / variance } else { games };
    wilson(score, sample.clamp(rounds, games))
}
