//! The designer's report: whether a game is fair, whether skill matters, and what is dead weight.
//!
//! It starts from a playtest and adds studies of its own. Each plays as many games as its share of
//! the effort pays for. Cost is counted in steps of the rules and not by the clock, so a seed gives
//! the same report on any machine and with any number of threads.

mod best_play;
mod figures;
mod findings;
mod ladder;
mod leads;
mod page;
mod rounds;
mod usage;

use std::ops::RangeInclusive;

use ruleplay_core::{Facts, FullGame, Parts, Source};
use ruleplay_search::seats::Bot;
use serde::Serialize;
use serde_json::Value;

use crate::{Example, Plan, Playtest, Trouble, Watcher};
use best_play::{BestPlay, Solved};
use figures::Figures;
pub use findings::{Finding, Level};
use ladder::Ladder;
use leads::Leads;
use rounds::{Pace, Runner};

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
    figures: Figures,
    #[serde(flatten)]
    ladder: Ladder,
    leads: Option<Leads>,
    best_play: Option<BestPlay>,
    #[serde(skip)]
    is_unwinnable: bool,
    /// Whether Ctrl-C cut the studies short.
    interrupted: bool,
    #[serde(skip)]
    subject: Subject,
}

/// What the page shows that a playtest's JSON has already.
struct Subject {
    facts: Facts,
    source: Option<Source>,
    parts: Parts,
    seats: Vec<Bot>,
    rotates: bool,
    seed: u64,
    cap: u32,
    settings: Vec<(String, Value)>,
    test: Playtest,
    /// By problem.
    commands: Vec<String>,
}

impl Subject {
    /// Whether a seat's wins tell of the seat, and not of the bot in it.
    fn seats_are_alike(&self) -> bool {
        self.rotates || self.test.bots.len() == 1
    }

    /// Whether nobody plays against anybody.
    fn has_one_side(&self) -> bool {
        self.facts.players == 1 || self.test.is_co_operative()
    }

    /// Whether shared wins are more than the odd tie.
    fn has_teams(&self) -> bool {
        let decided = self.test.counts.decided;
        self.test.wins.iter().sum::<u64>() - decided > decided / 4
    }

    /// `random play`, `play between mcts:100 bots`
    fn play(&self) -> String {
        match &self.test.bots[..] {
            [only] if only.bot == Bot::Random => "random play".to_owned(),
            [only] => format!("play by {}", only.bot),
            _ => "play by these bots".to_owned(),
        }
    }

    fn line(&self, offset: u32) -> Option<u32> {
        self.source.as_ref().map(|source| source.line(offset))
    }

    fn message(&self, trouble: Trouble, example: &Example) -> String {
        match (trouble, &example.explanation) {
            (Trouble::Capped, _) => {
                format!("still going after {}", crate::words::counted(self.cap.into(), "decision"))
            }
            (_, Some(explanation)) => explanation.message.clone(),
            (_, None) => example.site.reason.replace('_', " "),
        }
    }
}

impl Report {
    pub fn new<G: FullGame>(game: &G, input: &ReportInput, watcher: &mut dyn Watcher) -> Report {
        let ReportInput { plan, test, effort, command, .. } = *input;
        let subject = Subject {
            facts: game.facts().clone(),
            source: game.source().cloned(),
            parts: game.parts(),
            seats: (0..game.facts().players).map(|seat| plan.lineup.bot(seat)).collect(),
            rotates: plan.rotate,
            seed: plan.seed,
            cap: plan.cap,
            settings: input.settings.to_vec(),
            test: test.clone(),
            commands: test.problems.iter().map(|problem| command(&problem.example)).collect(),
        };
        let mut runner = Runner { threads: plan.threads, effort, watcher };
        runner.watcher.stage("following games move by move");
        let usage = usage::study(game, &subject.parts, plan, test.games, &mut runner);
        let pace = Pace::of(game.facts(), &usage);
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
        let mut report = Report {
            findings: Vec::new(),
            figures,
            ladder,
            leads,
            best_play,
            is_unwinnable,
            interrupted,
            subject,
        };
        report.findings = findings::of(&report);
        report
    }
}
