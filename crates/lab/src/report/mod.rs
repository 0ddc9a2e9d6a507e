//! The designer's report: whether a game is fair, whether skill matters, and what is dead weight.
//!
//! It starts from a playtest and adds studies of its own. Each plays as many games as its share of
//! the effort pays for. Cost is counted in steps of the rules and not by the clock, so a seed gives
//! the same report on any machine and with any number of threads.

mod best_play;
mod counting;
mod figures;
mod findings;
mod ladder;
mod leads;
mod page;
mod rounds;
mod studies;
mod subject;
mod usage;

use std::ops::RangeInclusive;

use ruleplay_core::FullGame;
use serde::Serialize;
use serde_json::Value;

use crate::pace::Pace;
use crate::{Example, Plan, Playtest, Watcher};
use best_play::Solved;
use figures::Figures;
pub use findings::{Finding, Level};
use rounds::Runner;
use studies::Studies;
use subject::Subject;

pub const EFFORTS: RangeInclusive<f64> = 0.01..=1_000.0;

/// What a report is about, besides the game.
pub struct ReportInput<'a> {
    pub plan: &'a Plan,
    /// The figures of that plan.
    pub test: &'a Playtest,
    /// The options in force.
    pub settings: &'a [(String, Value)],
    /// Multiplies the work of every study. 1 takes some seconds.
    pub effort: f64,
    /// The command that repeats a game.
    pub command: &'a dyn Fn(&Example) -> String,
}

#[derive(Serialize)]
pub struct Report {
    /// The worst first.
    pub findings: Vec<Finding>,
    #[serde(flatten)]
    studies: Studies,
}

impl Report {
    pub fn new<G: FullGame>(game: &G, input: &ReportInput, watcher: &mut dyn Watcher) -> Report {
        let ReportInput { plan, test, effort, command, .. } = *input;
        let subject = Subject {
            facts: game.facts().clone(),
            source: game.source().cloned(),
            parts: game.parts(),
            seats: (0..game.facts().players).map(|seat| plan.lineup.bot(seat).clone()).collect(),
            plan: plan.clone(),
            settings: input.settings.to_vec(),
            test: test.clone(),
            commands: test.problems.iter().map(|problem| command(&problem.example)).collect(),
        };
        let mut runner = Runner { threads: plan.threads, effort, watcher };
        runner.watcher.stage("following games move by move");
        let pace = Pace::of(game, plan);
        let usage = counting::study(game, &subject.parts, (plan, test.games), pace, &mut runner);
        runner.watcher.stage("seeing who leads");
        // Where seats win together, no one of them is ahead of the rest.
        let leads = match subject.has_teams() {
            true => None,
            false => leads::study(game, plan, &usage, pace, &mut runner),
        };
        runner.watcher.stage("looking for a forced win");
        let (best_play, is_unwinnable) = match best_play::study(game, &usage, pace, &mut runner) {
            Some(Solved::Value(best_play)) => (Some(best_play), false),
            Some(Solved::Unwinnable) => (None, true),
            None => (None, false),
        };
        let ladder = ladder::study(game, &subject, plan, &usage, pace, &mut runner);
        let interrupted = runner.watcher.wants_to_stop();

        let mut figures = Figures::new(&subject, &usage, &ladder);
        figures.first_turn_command =
            usage.quickest_win(game, plan).map(|example| command(&example));
        let studies =
            Studies { figures, ladder, leads, best_play, is_unwinnable, interrupted, subject };
        Report { findings: findings::of(&studies), studies }
    }
}
