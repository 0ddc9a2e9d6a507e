//! The counts of the watched games, under the names that people and the JSON know them by.

use std::collections::BTreeMap;

use ruleplay_core::{PassageKind, Span};
use serde::Serialize;

use super::ladder::Ladder;
use super::subject::Subject;
use super::usage::{ChoiceUse, Usage};
use crate::Share;

/// A histogram has at most this many bins.
const BINS: i64 = 40;
/// How long a person is taken to think where there is a choice.
pub(super) const SECONDS_A_DECISION: f64 = 10.0;

#[derive(Serialize)]
pub(super) struct Figures {
    /// Of all the playtest's games. The other figures here are of the watched ones.
    pub lengths: Vec<Bin>,
    pub watched_games: u64,
    /// Of one player.
    pub mean_turns: f64,
    /// A guess at how long people would take.
    pub minutes: f64,
    pub mean_choices: f64,
    /// The mean number of legal moves in each twentieth of a game.
    pub choices_by_stage: Vec<Option<f64>>,
    /// The decisions with one legal move.
    pub forced: Share,
    pub first_turn_wins: Share,
    pub first_turn_command: Option<String>,
    pub endings: Vec<Ending>,
    pub scores: Vec<SeatScores>,
    pub score_bins: Vec<Bin>,
    pub choices: Vec<ChoiceRow>,
    pub fields: Vec<FieldRow>,
    pub lines: Vec<LineRow>,
    pub never_ran: Vec<NeverRan>,
    /// The games in which those never ran: the watched ones and the ladder's.
    pub never_ran_in: u64,
    /// In the order of the text.
    #[serde(skip)]
    pub actions: Vec<ActionRuns>,
}

/// Both ends are in it.
#[derive(Serialize)]
pub(super) struct Bin {
    pub from: i64,
    pub to: i64,
    pub count: u64,
}

#[derive(Serialize)]
pub(super) struct Ending {
    pub line: Option<u32>,
    pub reason: &'static str,
    pub games: Share,
}

#[derive(Serialize)]
pub(super) struct SeatScores {
    pub seat: usize,
    /// Those in which it had a score.
    pub games: u64,
    pub mean: f64,
    pub min: i64,
    pub max: i64,
}

#[derive(Serialize)]
pub(super) struct ChoiceRow {
    pub name: String,
    pub title: String,
    pub card: bool,
    pub offered: u64,
    pub taken: u64,
    pub gained: u64,
    /// In any play.
    #[serde(skip)]
    pub ever: ChoiceUse,
}

#[derive(Serialize)]
pub(super) struct FieldRow {
    pub name: String,
    pub uses: u64,
    /// In any play.
    #[serde(skip)]
    pub is_used: bool,
    /// Into the game's parts.
    #[serde(skip)]
    pub index: usize,
}

#[derive(Serialize)]
pub(super) struct LineRow {
    pub line: u32,
    /// Of the action that starts on it and ran most.
    pub runs: u64,
}

#[derive(Serialize)]
pub(super) struct NeverRan {
    pub line: u32,
    /// `block` or `action`
    pub kind: &'static str,
}

pub(super) struct ActionRuns {
    pub span: Span,
    pub runs: u64,
    /// Whether it ran in no game at all, though bots could have reached it.
    pub is_dead: bool,
}

impl Figures {
    /// `all` has the games of `usage` and those of random play, if they are others.
    pub fn new(subject: &Subject, [usage, all]: [&Usage; 2], ladder: &Ladder) -> Figures {
        let of_games = |count| Share { count, total: usage.games };
        let lengths = subject.test.lengths.iter().map(|(length, games)| (length.into(), games));
        let by_stage = usage.stages.iter();
        let endings = usage.endings.iter().map(|(site, &games)| Ending {
            line: site.line,
            reason: site.reason,
            games: of_games(games),
        });
        let fields = subject.parts.fields.iter().zip(&usage.fields).enumerate();
        let games = usage.games.max(1) as f64;
        let fields = fields.filter_map(|(index, (spot, &uses))| {
            Some(FieldRow {
                name: spot.as_ref()?.name.clone(),
                uses,
                is_used: all.fields[index] > 0,
                index,
            })
        });
        let dead_code = DeadCode { subject, usage: all, ladder };
        let actions = dead_code.actions(usage);
        Figures {
            lengths: bins(lengths.collect()),
            watched_games: usage.games,
            mean_turns: usage.turns as f64 / games / subject.facts.players as f64,
            minutes: (usage.decisions - usage.forced) as f64 / games * SECONDS_A_DECISION / 60.0,
            mean_choices: usage.mean_choices(),
            choices_by_stage: by_stage
                .map(|&(count, sum)| (count > 0).then(|| sum as f64 / count as f64))
                .collect(),
            forced: Share { count: usage.forced, total: usage.decisions },
            first_turn_wins: of_games(usage.first_turn_wins),
            first_turn_command: None,
            endings: endings.collect(),
            scores: usage.scores.iter().enumerate().filter_map(seat_scores).collect(),
            score_bins: bins(
                usage.scores.iter().flatten().map(|(&score, &games)| (score, games)).collect(),
            ),
            choices: choice_rows(subject, usage, all),
            fields: fields.collect(),
            lines: lines(subject, &actions),
            never_ran: dead_code.never_ran(),
            never_ran_in: all.games + ladder.games,
            actions,
        }
    }
}

fn bins(counts: Vec<(i64, u64)>) -> Vec<Bin> {
    let values = || counts.iter().map(|&(value, _)| value);
    let Some((least, most)) = values().min().zip(values().max()) else { return Vec::new() };
    let width = (most - least) / BINS + 1;
    let starts = (least..=most).step_by(width as usize);
    let mut bins: Vec<_> =
        starts.map(|from| Bin { from, to: from + width - 1, count: 0 }).collect();
    counts
        .iter()
        .for_each(|(value, count)| bins[((value - least) / width) as usize].count += count);
    bins
}

fn seat_scores((seat, scores): (usize, &BTreeMap<i64, u64>)) -> Option<SeatScores> {
    let (min, max) = (*scores.first_key_value()?.0, *scores.last_key_value()?.0);
    let sum: f64 = scores.iter().map(|(&score, &games)| score as f64 * games as f64).sum();
    let games = scores.values().sum();
    Some(SeatScores { seat, games, mean: sum / games as f64, min, max })
}

/// A name that was never offered was most likely never meant to be: a deck, or a number's name.
fn choice_rows(subject: &Subject, usage: &Usage, all: &Usage) -> Vec<ChoiceRow> {
    let choices = subject.parts.choices.iter().zip(&usage.choices).zip(&all.choices);
    let choices = choices.filter(|((choice, _), ever)| choice.kind.is_some() || ever.offered > 0);
    let rows = choices.map(|((choice, used), &ever)| ChoiceRow {
        name: choice.name.clone(),
        title: choice.title.clone(),
        card: choice.kind.is_some(),
        offered: used.offered,
        taken: used.taken,
        gained: used.gained,
        ever,
    });
    rows.collect()
}

fn lines(subject: &Subject, actions: &[ActionRuns]) -> Vec<LineRow> {
    let mut lines = BTreeMap::new();
    for action in actions {
        if let Some(line) = subject.line(action.span.start) {
            let runs: &mut u64 = lines.entry(line).or_default();
            *runs = action.runs.max(*runs);
        }
    }
    lines.into_iter().map(|(line, runs)| LineRow { line, runs }).collect()
}

struct DeadCode<'a> {
    subject: &'a Subject,
    usage: &'a Usage,
    ladder: &'a Ladder,
}

impl DeadCode<'_> {
    fn is_dead(&self, id: usize) -> bool {
        let passages = &self.subject.parts.passages;
        let mut outwards = std::iter::successors(Some(id), |&inner| passages[inner].within);
        self.usage.passages.get(id) == Some(&0)
            && self.ladder.passages.get(id).is_none_or(|&runs| runs == 0)
            && outwards.all(|it| passages[it].kind != PassageKind::Spare)
    }

    fn actions(&self, watched: &Usage) -> Vec<ActionRuns> {
        let all = self.subject.parts.passages.iter().zip(&watched.passages).enumerate();
        let actions = all.filter(|(_, (passage, _))| passage.kind == PassageKind::Action);
        let mut actions: Vec<_> = actions
            .map(|(id, (passage, &runs))| ActionRuns {
                span: passage.span,
                runs,
                is_dead: self.is_dead(id),
            })
            .collect();
        actions.sort_by_key(|action| action.span);
        actions
    }

    /// The outermost dead blocks, and in a block that ran, the first dead action.
    fn never_ran(&self) -> Vec<NeverRan> {
        let passages = &self.subject.parts.passages;
        let mut dead: Vec<_> =
            (0..passages.len()).filter(|&id| self.is_dead(id)).map(|id| passages[id]).collect();
        dead.retain(|passage| !passage.within.is_some_and(|outer| self.is_dead(outer)));
        dead.sort_by_key(|passage| passage.span);
        let mut cut_short = Vec::new();
        let first = dead.into_iter().filter(|passage| {
            let is_first = !cut_short.contains(&passage.within);
            cut_short.extend(
                (is_first && passage.kind == PassageKind::Action).then_some(passage.within),
            );
            is_first
        });
        let rows = first.filter_map(|passage| {
            let kind = if passage.kind == PassageKind::Action { "action" } else { "block" };
            Some(NeverRan { line: self.subject.line(passage.span.start)?, kind })
        });
        rows.collect()
    }
}
