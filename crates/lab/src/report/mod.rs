//! The designer's report: whether a game is fair, whether skill matters, and what is dead weight.
//!
//! It starts from a playtest and adds studies of its own, among skilled players where a skill was
//! learned. Each plays as many games as its share of the effort pays for. Cost is counted in steps of
//! the rules and not by the clock, so a seed and a skill give the same report with any number of threads.

mod best_play;
mod counting;
mod course;
mod figures;
mod findings;
mod ladder;
mod leads;
mod page;
mod puzzle;
mod rounds;
mod studies;
mod subject;
mod usage;

use std::ops::RangeInclusive;
use std::sync::Arc;

use ruleplay_core::FullGame;
use ruleplay_learn::Skill;
use ruleplay_search::seats::{self, Bot, Lineup, Trained};
use serde::Serialize;
use serde_json::Value;

use crate::experiment::Player;
use crate::pace::Pace;
use crate::strengths::{Bench, Farm, Scope, Setting};
use crate::{Example, Plan, Playtest, SECOND, Watcher, affordable_games, playtest};
use best_play::Solved;
use figures::Figures;
pub use findings::{Finding, Level};
use rounds::{Runner, Sum};
use studies::Studies;
use subject::Subject;
use usage::Usage;

/// What a playtest may cost that is only the start of a report, and whose games nobody has named.
pub const FIRST_PLAYTEST: u64 = 4 * SECOND;
/// Of the skilled playtest: where there are cards and choices to test too, and where not.
const SKILLED_PLAYTEST: [u64; 2] = [4 * SECOND, 12 * SECOND];
const STRENGTHS: u64 = 24 * SECOND;
const FEWEST_GAMES: u64 = 24;
pub const EFFORTS: RangeInclusive<f64> = 0.01..=1_000.0;

impl Plan {
    /// With as many games as a report should start from that is asked for by a click.
    pub fn for_report<G: FullGame>(self, game: &G) -> Plan {
        const MOST_GAMES: u64 = 100_000;
        let plan = Plan { games: MOST_GAMES, ..self };
        Plan { games: affordable_games(game, &plan, FIRST_PLAYTEST, MOST_GAMES / 500), ..plan }
    }
}

/// What a report is about, besides the game.
pub struct ReportInput<'a> {
    pub plan: &'a Plan,
    /// The figures of that plan.
    pub test: &'a Playtest,
    /// The options in force.
    pub settings: &'a [(String, Value)],
    /// `None` if nothing was learned.
    pub skill: Option<&'a Arc<Skill>>,
    /// Multiplies the work of every study.
    pub effort: f64,
    /// The command of this name, such as `run`, that repeats a game.
    pub command: &'a dyn Fn(&str, &Example) -> String,
}

impl ReportInput<'_> {
    /// Of the experiments: a guest that has the plan's first seat, or else the skill.
    pub fn player(&self) -> Player<'_> {
        let guest = if let Bot::Guest(it) = self.plan.lineup.bot(0) { Some(it) } else { None };
        Player::of(guest, self.skill.map(|it| &**it))
    }
}

#[derive(Serialize)]
pub struct Report {
    /// The worst first.
    pub findings: Vec<Finding>,
    #[serde(flatten)]
    studies: Studies,
}

impl Report {
    /// Of cards and choices, and whether their effects are on the score and not on wins.
    pub fn strengths(&self) -> (&[crate::strengths::Strength], bool) {
        (&self.studies.strengths, self.studies.by_score())
    }

    /// `farm` plays the experiments, by the player of `input`.
    pub fn new<G: FullGame>(
        game: &G,
        input: &ReportInput,
        farm: Farm,
        watcher: &mut dyn Watcher,
    ) -> Report {
        let ReportInput { skill, effort, command, .. } = *input;
        let mut runner = Runner { threads: input.plan.threads, effort, watcher };
        let mut others = subjects(game, input, &mut runner);
        let subject = others.remove(0);
        let (plan, pace) = (&subject.plan, Pace::of(game, &subject.plan));

        runner.watcher.stage("following games move by move");
        let random = others.iter().find(|it| it.is_random());
        let usages = Vec::from_iter([&subject].into_iter().chain(random).map(|it| {
            (
                &it.plan,
                counting::study(game, &it.parts, (&it.plan, it.test.games), pace, &mut runner),
            )
        }));
        let (usage, mut all) = (&usages[0].1, Usage::default());
        usages.iter().for_each(|it| all.merge(it.1.clone()));
        let resources = course::study(game, &subject, usage, pace, &mut runner);
        runner.watcher.stage("seeing who leads");
        // Where seats win together, no one of them is ahead of the rest.
        let leads = match subject.has_teams() || subject.has_one_side() {
            true => None,
            false => leads::study((game, skill.map(|it| &**it)), plan, usage, pace, &mut runner),
        };
        runner.watcher.stage("looking for a forced win");
        let (best_play, puzzle, is_unwinnable) =
            match best_play::study(game, &all, pace, &mut runner) {
                Some(Solved::Value(best_play)) => (Some(best_play), None, false),
                Some(Solved::Puzzle(solutions)) => (None, Some(solutions), false),
                Some(Solved::Unwinnable) => (None, None, true),
                None => (None, None, false),
            };
        let ladder = ladder::study((game, skill), &subject, usage, pace, &mut runner);

        runner.watcher.stage("trying cards and choices, with and without");
        let setting = Setting::of(game, input.player());
        let mut bench = Bench::new((&setting, farm), (plan.seed, effort), runner.watcher);
        let has_choices = !subject.parts.choices.is_empty() && all.games > 0;
        let measure = has_choices.then(|| bench.measure(Scope::Everything, STRENGTHS));
        let pairs = measure.as_ref().map(|it| bench.pairs(it)).unwrap_or_default();
        let strategies = measure.as_ref().and_then(|it| bench.strategies(it, &pairs));

        let mut figures = Figures::new(&subject, [usage, &all], &ladder);
        let by_first_turn =
            |it: &&(&Plan, Usage)| (it.1.first_turn_wins << 20).div_ceil(it.1.games.max(1));
        if let Some((plan, usage)) = usages.iter().max_by_key(by_first_turn) {
            figures.first_turn_wins =
                crate::Share { count: usage.first_turn_wins, total: usage.games };
            figures.first_turn_command =
                usage.quickest_win(game, plan).map(|it| command("run", &it));
        }
        let usage = usage.clone();
        let all_play = |is_it: fn(&Subject) -> bool| {
            [&subject].into_iter().chain(&others).find(|it| is_it(it)).map(Subject::to_json)
        };
        let studies = Studies {
            seats: subject.seats.iter().map(Bot::to_string).collect(),
            figures,
            self_play: all_play(Subject::is_skilled),
            random_play: all_play(Subject::is_random),
            effects_in: if measure.as_ref().is_some_and(|it| it.by_score) {
                "score"
            } else {
                "wins"
            },
            effects_among: input.player().name(),
            strengths: measure.map(|it| it.strengths).unwrap_or_default(),
            pairs,
            strategies,
            resources,
            ladder,
            leads,
            best_play,
            puzzle,
            is_unwinnable,
            interrupted: runner.watcher.wants_to_stop(),
            subject,
            others,
        };
        let film =
            |index| command("render", &studies.subject.plan.game(game, index)) + " -o game.gif";
        Report { findings: findings::of(&studies, &usage, &film), studies }
    }
}

/// The playtest that was asked for, and random and skilled ones unless it is such. The first is the
/// one that the figures describe: skilled play stands in for random play.
fn subjects<G: FullGame>(game: &G, input: &ReportInput, runner: &mut Runner) -> Vec<Subject> {
    let (players, parts) = (game.facts().players, game.parts());
    let subject = |plan: Plan, test: Playtest| Subject {
        facts: game.facts().clone(),
        source: game.source().cloned(),
        parts: parts.clone(),
        seats: (0..players).map(|seat| plan.lineup.bot(seat).clone()).collect(),
        settings: input.settings.to_vec(),
        commands: test.problems.iter().map(|it| (input.command)("run", &it.example)).collect(),
        plan,
        test,
    };
    let mut all = vec![subject(input.plan.clone(), input.test.clone())];
    let skilled = input.skill.filter(|_| !all[0].is_skilled()).map(|skill| {
        let cost = SKILLED_PLAYTEST[usize::from(parts.choices.is_empty())];
        (Bot::Trained(Trained::skilled(skill, seats::Level::Full)), cost)
    });
    for (bot, cost) in
        skilled.into_iter().chain((!all[0].is_random()).then_some((Bot::Random, SECOND)))
    {
        runner.watcher.stage(&format!("{bot} in every seat"));
        let lineup = Lineup::new(game, &vec![bot; players]).expect("these bots play every game");
        let Plan { seed, cap, threads, .. } = *input.plan;
        let mut plan = Plan { cap, threads, ..Plan::with_lineup(None, seed, lineup) };
        plan.games = plan.games.max(runner.scaled(plan.games));
        plan.games = affordable_games(game, &plan, runner.scaled(cost), FEWEST_GAMES);
        let test = playtest(game, &plan, runner.watcher);
        all.extend((test.games > 0).then(|| subject(plan, test)));
    }
    if all[0].is_random() {
        all.rotate_left(1);
    }
    all
}
