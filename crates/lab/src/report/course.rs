//! How the players' scores and resources run through a game, and where they come from.

use std::collections::BTreeMap;

use ruleplay_core::{Earning, Profile, Rng, Step, game_seed};
use serde::Serialize;

use super::rounds::{Allowance, Runner, Sum};
use super::subject::Subject;
use super::usage::{STAGES, Usage};
use crate::pace::{Pace, SECOND};

const ALLOWANCE: Allowance = Allowance { cost: SECOND, games: 500, step: 8 };
/// How many times as long a move takes in an interpreter.
const INTERPRETED: u64 = 40;
const MOST_SOURCES: usize = 12;

#[derive(Serialize)]
pub(super) struct Course {
    pub name: String,
    pub is_score: bool,
    pub games: u64,
    /// The mean amount at the start and after each stage. Empty if there were no such players.
    pub winners: Vec<f64>,
    pub others: Vec<f64>,
    /// The greatest first.
    pub sources: Vec<Income>,
}

#[derive(Serialize)]
pub(super) struct Income {
    pub line: Option<u32>,
    pub card: Option<String>,
    /// For a player in a game. A loss is below 0.
    pub amount: f64,
    /// The action, as it is written.
    #[serde(skip)]
    pub text: String,
}

#[derive(Default)]
struct Ledger {
    games: u64,
    cost: u64,
    /// The players that did not win and those that did.
    players: [u64; 2],
    /// By resource, whether they won, and stage.
    amounts: BTreeMap<(usize, bool, usize), i64>,
    /// By resource, passage and card.
    earnings: BTreeMap<(usize, usize, Option<usize>), i64>,
}

impl Sum for Ledger {
    fn merge(&mut self, other: Ledger) {
        self.games += other.games;
        self.cost += other.cost;
        self.players = [0, 1].map(|it| self.players[it] + other.players[it]);
        other
            .amounts
            .into_iter()
            .for_each(|(key, more)| *self.amounts.entry(key).or_default() += more);
        other
            .earnings
            .into_iter()
            .for_each(|(key, more)| *self.earnings.entry(key).or_default() += more);
    }

    fn games(&self) -> u64 {
        self.games
    }

    fn cost(&self) -> u64 {
        self.cost
    }
}

/// The score comes first, and what never changes is left out.
pub(super) fn study<G: Profile>(
    game: &G,
    subject: &Subject,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Vec<Course> {
    let (kept, players) = (Vec::from_iter(&usage.kept), game.facts().players);
    let games = if subject.parts.resources.is_empty() { 0 } else { kept.len() as u64 };
    let ledger = runner.play(ALLOWANCE, games, || {
        |nth: u64, ledger: &mut Ledger| {
            let (&index, (winners, moves)) = kept[nth as usize];
            let mut chance = Rng::chance(game_seed(subject.plan.seed, index));
            let (mut state, mut played, mut amounts) = (game.start(&mut chance), 0, Vec::new());
            for stage in 0..=STAGES {
                let due = stage * moves.len() / STAGES;
                for &mv in &moves[std::mem::replace(&mut played, due)..due] {
                    let step = Step { state: &state, mv: Some(mv), chance: &chance };
                    let earnings = &mut ledger.earnings;
                    ledger.cost += game.earnings(
                        step,
                        &mut |Earning { resource, amount, passage, card, .. }| {
                            *earnings.entry((resource, passage, card)).or_default() += amount;
                        },
                    );
                    game.apply(&mut state, mv, &mut chance);
                }
                for seat in 0..players {
                    game.amounts(&mut state, seat, &mut amounts);
                    for (resource, amount) in amounts.iter().enumerate() {
                        *ledger
                            .amounts
                            .entry((resource, winners.contains(seat), stage))
                            .or_default() += amount;
                    }
                }
            }
            (0..players).for_each(|seat| ledger.players[usize::from(winners.contains(seat))] += 1);
            ledger.games += 1;
            ledger.cost += (moves.len() as u64 + 1) * pace.decision * INTERPRETED;
        }
    });
    let courses = (0..subject.parts.resources.len()).map(|it| course(subject, &ledger, it));
    let mut courses = Vec::from_iter(courses.flatten());
    courses.sort_by_key(|it| !it.is_score);
    courses
}

fn course(subject: &Subject, ledger: &Ledger, resource: usize) -> Option<Course> {
    let (parts, source) = (&subject.parts, subject.source.as_ref()?);
    let [others, winners] = [false, true].map(|has_won| {
        let amounts =
            (0..=STAGES).filter_map(|stage| ledger.amounts.get(&(resource, has_won, stage)));
        amounts.map(|&sum| sum as f64 / ledger.players[usize::from(has_won)] as f64).collect()
    });
    let earnings = Vec::from_iter(ledger.earnings.iter().filter(|it| it.0.0 == resource));
    // A family of cards is one source.
    let mut sums = BTreeMap::<_, i64>::new();
    for &(&(_, passage, card), amount) in &earnings {
        *sums.entry((passage, card.and_then(|it| parts.choices[it].kind))).or_default() += amount;
    }
    let sources = sums.into_iter().filter(|it| it.1 != 0).map(|((passage, kind), sum)| {
        let span = parts.passages[passage].span;
        let owner = parts.kinds.iter().find(|it| it.span.range().contains(&span.range().start));
        Income {
            line: subject.line(span.start),
            card: kind.map(|it| &parts.kinds[it]).or(owner).map(|it| it.title.clone()),
            amount: sum as f64 / (ledger.players[0] + ledger.players[1]) as f64,
            text: source.slice(span).to_owned(),
        }
    });
    let mut sources = Vec::from_iter(sources);
    sources.sort_by(|a, b| b.amount.abs().total_cmp(&a.amount.abs()));
    sources.truncate(MOST_SOURCES);
    let (name, is_score) =
        (parts.resources[resource].name.clone(), parts.resources[resource].is_score);
    (!earnings.is_empty()).then_some(Course {
        name,
        is_score,
        games: ledger.games,
        winners,
        others,
        sources,
    })
}
