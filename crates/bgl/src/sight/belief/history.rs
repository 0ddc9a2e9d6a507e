//! One way that a game might have gone, and the trial of a change to it.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::state::State;
use ruleplay_core::Rng;

use super::clues::{Clues, Sightings};
use super::matcher::{Matcher, Outcomes, Policy};
use super::recall::{Kind, Recall};
use super::viewpoint::Viewpoint;

const MOST_CHECKPOINTS: usize = 16;
/// For all of them.
const CHECKPOINT_BYTES: usize = 4 << 20;

/// Where a history stands after so many steps.
#[derive(Clone)]
pub(super) struct Point {
    steps: usize,
    pub state: State,
    pub sightings: Sightings,
    /// 0 if all so far fits.
    pub misfit: u32,
    pub has_same_decision: bool,
}

impl Point {
    /// The lower, the better a guess it makes.
    pub fn rank(&self) -> (bool, u32) {
        (!self.has_same_decision, self.misfit)
    }

    fn copy_from(&mut self, other: &Point) {
        (self.steps, self.misfit, self.has_same_decision) =
            (other.steps, other.misfit, other.has_same_decision);
        self.state.clone_from(&other.state);
        self.sightings.cards.copy_from_slice(&other.sightings.cards);
        self.sightings.untouched.copy_from_slice(&other.sightings.untouched);
    }
}

pub(super) struct History {
    pub outcomes: Outcomes,
    /// The first is before the setup. Later ones lie closer together.
    checkpoints: Vec<Point>,
    pub end: Point,
    /// Of the steps that were last played.
    pub clues: Clues,
    pub trial: Trial,
    /// Of all replays, in lines.
    pub work: u64,
}

/// A changed copy, which [`History::keep`] or [`History::undo`] makes equal again.
pub(super) struct Trial {
    pub outcomes: Outcomes,
    is_redrawn: Vec<bool>,
    /// No earlier draw differs.
    first_change: usize,
    /// Those from this one on were played again.
    first_checkpoint: usize,
    checkpoints: Vec<Point>,
    pub end: Point,
    clues: Clues,
}

impl Trial {
    fn of(outcomes: &Outcomes, end: &Point) -> Trial {
        Trial {
            outcomes: outcomes.clone(),
            is_redrawn: vec![false; outcomes.settings.len()],
            first_change: usize::MAX,
            first_checkpoint: usize::MAX,
            checkpoints: Vec::new(),
            end: end.clone(),
            clues: Clues::default(),
        }
    }

    /// The outcome of a draw, to be changed.
    pub fn words(&mut self, recall: &Recall, draw: usize) -> &mut [u32] {
        self.note_change(draw);
        &mut self.outcomes.words[recall.draws[draw].words.clone()]
    }

    pub fn redraw(&mut self, draw: usize) {
        self.note_change(draw);
        self.is_redrawn[draw] = true;
    }

    pub fn note_change(&mut self, draw: usize) {
        self.first_change = self.first_change.min(draw);
    }

    pub fn is_changed(&self) -> bool {
        self.first_change != usize::MAX
    }
}

impl History {
    pub fn new(rules: &Rules) -> History {
        let (state, sightings) = (rules.start().clone(), Sightings::new(rules));
        let end = Point { steps: 0, state, sightings, misfit: 0, has_same_decision: false };
        History::of(Outcomes::default(), vec![end.clone()], end)
    }

    fn of(outcomes: Outcomes, checkpoints: Vec<Point>, end: Point) -> History {
        let trial = Trial::of(&outcomes, &end);
        History { outcomes, checkpoints, end, clues: Clues::default(), trial, work: 0 }
    }

    pub fn fork(&self) -> History {
        History::of(self.outcomes.clone(), self.checkpoints.clone(), self.end.clone())
    }

    /// Plays the recall's last step, with fresh draws.
    pub fn extend(&mut self, viewpoint: Viewpoint, recall: &Recall, rng: &mut Rng) {
        let new = recall.steps[self.end.steps].draws.clone();
        for outcomes in [&mut self.outcomes, &mut self.trial.outcomes] {
            // A shuffle that is not reached must still be of distinct cards.
            outcomes
                .words
                .extend(recall.draws[new.clone()].iter().flat_map(|it| 0..it.words.len() as u32));
            outcomes.settings.resize(new.end, Default::default());
        }
        self.trial.is_redrawn.resize(new.end, true);
        let may_change = |kind| {
            matches!(
                kind,
                Kind::Hidden | Kind::Shuffle { is_seen: false } | Kind::Pick { shown: None, .. }
            )
        };
        if self.end.steps > 0 && recall.draws[new.clone()].iter().any(|it| may_change(it.kind)) {
            self.add_checkpoint(viewpoint.rules);
        }
        self.trial.end.copy_from(&self.end);
        self.trial.first_change = new.start;
        self.play_on(viewpoint, recall, recall.steps.len(), Policy::repair(u32::MAX), rng);
        self.keep(recall);
    }

    fn add_checkpoint(&mut self, rules: &Rules) {
        self.checkpoints.push(self.end.clone());
        let (all, now) = (&self.checkpoints, self.end.steps + 1);
        if all.len() > (CHECKPOINT_BYTES / rules.layout.kept).clamp(2, MOST_CHECKPOINTS) {
            // Without it, a replay from its step is longer by this part.
            let loss =
                |at: &usize| ((all[*at].steps - all[at - 1].steps) << 16) / (now - all[*at].steps);
            let least_needed = (1..all.len() - 1).min_by_key(loss).expect("there are three");
            self.checkpoints.remove(least_needed);
        }
    }

    /// Plays the trial from before its first change. Returns how much likelier its outcomes are, or
    /// `None` if it was given up.
    pub fn replay(
        &mut self,
        viewpoint: Viewpoint,
        recall: &Recall,
        policy: Policy,
        rng: &mut Rng,
    ) -> Option<f64> {
        let step = recall.draws.get(self.trial.first_change)?.step;
        self.rewind(recall, step);
        self.play_on(viewpoint, recall, recall.steps.len(), policy, rng)
    }

    /// Where the history stands before a step. The trial must be unchanged, and is left so.
    pub fn before(
        &mut self,
        viewpoint: Viewpoint,
        recall: &Recall,
        step: usize,
        rng: &mut Rng,
    ) -> &Point {
        self.rewind(recall, step);
        self.play_on(viewpoint, recall, step, Policy::repair(u32::MAX), rng);
        self.undo(recall);
        &self.trial.end
    }

    fn rewind(&mut self, recall: &Recall, step: usize) {
        let (trial, later) =
            (&mut self.trial, self.checkpoints.partition_point(|it| it.steps <= step));
        trial.end.copy_from(&self.checkpoints[later - 1]);
        trial.first_checkpoint = later;
        trial.first_change = trial.first_change.min(recall.steps[trial.end.steps].draws.start);
        trial
            .checkpoints
            .resize_with(trial.checkpoints.len().max(self.checkpoints.len()), || self.end.clone());
    }

    fn play_on(
        &mut self,
        viewpoint: Viewpoint,
        recall: &Recall,
        until: usize,
        policy: Policy,
        rng: &mut Rng,
    ) -> Option<f64> {
        let Trial { outcomes, is_redrawn, checkpoints, end, clues, first_checkpoint, .. } =
            &mut self.trial;
        let (mut next, mut odds) = (*first_checkpoint, 1.0);
        clues.clear();
        while end.steps < until {
            let stop = self.checkpoints.get(next).map_or(until, |it| it.steps.min(until));
            let mut matcher = Matcher {
                viewpoint,
                recall,
                policy,
                outcomes,
                is_redrawn,
                clues,
                odds,
                sightings: &mut end.sightings,
                misfit: end.misfit,
                misfit_before: 0,
                work: 0,
                lines: &[],
                last: None,
                block: 0,
                drawn: None,
                luck: Rng::choices(if policy.is_repair { rng.next_u32().into() } else { 0 }),
            };
            while end.steps < stop && !matcher.is_given_up() {
                end.has_same_decision = matcher.play(end.steps, &mut end.state, rng);
                end.steps += 1;
            }
            self.work += matcher.work;
            if matcher.is_given_up() {
                return None;
            }
            (end.misfit, odds) = (matcher.misfit, matcher.odds);
            if end.steps < until {
                checkpoints[next].copy_from(end);
                next += 1;
            }
        }
        Some(odds)
    }

    /// For a trial that was played to its end.
    pub fn keep(&mut self, recall: &Recall) {
        let trial = &mut self.trial;
        copy_from_draw(&mut self.outcomes, &trial.outcomes, recall, trial.first_change);
        let replayed =
            self.checkpoints.iter_mut().zip(&mut trial.checkpoints).skip(trial.first_checkpoint);
        replayed.for_each(|(old, new)| std::mem::swap(old, new));
        std::mem::swap(&mut self.end, &mut trial.end);
        std::mem::swap(&mut self.clues, &mut trial.clues);
        self.close_trial();
    }

    pub fn undo(&mut self, recall: &Recall) {
        copy_from_draw(&mut self.trial.outcomes, &self.outcomes, recall, self.trial.first_change);
        self.close_trial();
    }

    fn close_trial(&mut self) {
        let trial = &mut self.trial;
        trial
            .is_redrawn
            .get_mut(trial.first_change..)
            .into_iter()
            .for_each(|marks| marks.fill(false));
        (trial.first_change, trial.first_checkpoint) = (usize::MAX, usize::MAX);
    }

    /// Goes back to outcomes that it had earlier.
    pub fn restore(
        &mut self,
        viewpoint: Viewpoint,
        recall: &Recall,
        outcomes: Outcomes,
        rng: &mut Rng,
    ) {
        (self.trial.outcomes, self.trial.first_change) = (outcomes, 0);
        match self.replay(viewpoint, recall, Policy::repair(u32::MAX), rng) {
            Some(_) if self.trial.end.rank() <= self.end.rank() => self.keep(recall),
            _ => self.undo(recall),
        }
    }
}

fn copy_from_draw(to: &mut Outcomes, from: &Outcomes, recall: &Recall, draw: usize) {
    let (word, draw) = (recall.first_word(draw), draw.min(recall.draws.len()));
    to.words[word..].copy_from_slice(&from.words[word..]);
    to.settings[draw..].copy_from_slice(&from.settings[draw..]);
}
