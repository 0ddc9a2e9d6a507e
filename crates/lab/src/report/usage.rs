//! What the games of a playtest make use of.

use std::collections::BTreeMap;

use ruleplay_core::{Inspect, Move, Notation, SeatSet, Site, Watch, game_seed};

use super::rounds::{Sum, add_each};
use crate::{Example, Plan};

/// A game is cut into this many equal stages.
pub(super) const STAGES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Usage {
    pub games: u64,
    pub decisions: u64,
    pub cost: u64,
    /// The decisions with only one legal move.
    pub forced: u64,
    /// By stage: the decisions, and their legal moves.
    pub stages: [(u64, u64); STAGES],
    /// Of all seats. A turn lasts until another seat decides; a lone player's is one decision.
    pub turns: u64,
    pub passages: Vec<u64>,
    pub fields: Vec<u64>,
    pub choices: Vec<ChoiceUse>,
    /// By seat: how often it had each score.
    pub scores: Vec<BTreeMap<i64, u64>>,
    pub endings: BTreeMap<Site, u64>,
    /// The games that were won before a second seat had any say.
    pub first_turn_wins: u64,
    /// The shortest of those: its length, its index and its moves.
    pub quickest: Option<(usize, u64, Vec<Move>)>,
    /// By index: games that ended, with their winners.
    pub kept: BTreeMap<u64, (SeatSet, Vec<Move>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ChoiceUse {
    pub offered: u64,
    pub taken: u64,
    pub gained: u64,
    /// The index of the first game in which it was only a winner's, was a loser's, and was offered.
    pub examples: [Option<u64>; 3],
}

impl ChoiceUse {
    pub fn add_examples(&mut self, more: [Option<u64>; 3]) {
        for (first, other) in self.examples.iter_mut().zip(more) {
            *first = first.iter().chain(&other).min().copied();
        }
    }
}

impl Sum for Usage {
    fn merge(&mut self, mut other: Usage) {
        self.games += other.games;
        self.decisions += other.decisions;
        self.cost += other.cost;
        self.forced += other.forced;
        for (stage, (decisions, moves)) in self.stages.iter_mut().zip(other.stages) {
            *stage = (stage.0 + decisions, stage.1 + moves);
        }
        self.turns += other.turns;
        add_each(&mut self.passages, &other.passages);
        add_each(&mut self.fields, &other.fields);
        self.choices.resize(self.choices.len().max(other.choices.len()), ChoiceUse::default());
        for (choice, more) in self.choices.iter_mut().zip(other.choices) {
            choice.offered += more.offered;
            choice.taken += more.taken;
            choice.gained += more.gained;
            choice.add_examples(more.examples);
        }
        self.scores.resize(self.scores.len().max(other.scores.len()), BTreeMap::new());
        for (scores, more) in self.scores.iter_mut().zip(other.scores) {
            more.into_iter().for_each(|(score, games)| *scores.entry(score).or_default() += games);
        }
        for (site, games) in other.endings {
            *self.endings.entry(site).or_default() += games;
        }
        self.first_turn_wins += other.first_turn_wins;
        self.quickest = self.quickest.take().into_iter().chain(other.quickest).min();
        self.kept.append(&mut other.kept);
    }

    fn games(&self) -> u64 {
        self.games
    }

    fn cost(&self) -> u64 {
        self.cost
    }
}

impl Usage {
    pub fn mean_length(&self) -> u64 {
        self.decisions / self.games.max(1)
    }

    pub fn mean_choices(&self) -> f64 {
        self.stages.iter().map(|stage| stage.1).sum::<u64>() as f64 / self.decisions.max(1) as f64
    }

    pub fn quickest_win<G: Inspect + Notation + Watch>(
        &self,
        game: &G,
        plan: &Plan,
    ) -> Option<Example> {
        let (_, index, moves) = self.quickest.as_ref()?;
        Some(Example::of_moves(game, game_seed(plan.seed, *index), moves))
    }
}
