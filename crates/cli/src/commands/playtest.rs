//! `ruleplay playtest`

use std::path::PathBuf;

use ruleplay_catalog::{Destination, Input, Opened, Record, Replace, with_game};
use ruleplay_core::{Diagnostic, FullGame};
use ruleplay_design::Workshop;
use ruleplay_lab::report::{FIRST_PLAYTEST, Report, ReportInput};
use ruleplay_lab::{
    DEFAULT_CAP, Example, MAX_CAP, Plan, Stop, SweepRow, Watcher, affordable_games, playtest,
};
use ruleplay_search::seats::{Bot, Lineup};

use crate::card_table;
use crate::examples::Examples;
use crate::failure::Failure;
use crate::options::{GameArgs, count};
use crate::output::Output;
use crate::progress::Progress;
use crate::saving::ForceArgs;
use crate::summary::Summary;
use crate::sweep::{self, Axis, Variant};
use crate::training::EffortArgs;
use crate::words::{counted, number};
use crate::{diagnostics, seats};

/// Every JSON reader keeps a count up to this whole.
const MAX_GAMES: u64 = 1_000_000_000_000_000;

/// A sweep plays no more than this for each setting, unless it is told to.
const GAMES_PER_SETTING: u64 = 100_000;

/// Fewer would find too little that is broken.
const GAMES_OF_A_REPORT: u64 = 200;

const BAR: &str = "{bar:20} {human_pos} of {human_len} games, {eta} to go; Ctrl-C stops";

#[derive(clap::Args)]
#[command(mut_arg("effort", |it| it.help("Give the training of `skilled`, and the report's studies, this many times the work, such as 0.2 or 10")))]
pub struct Args {
    /// How many games to play [default: 1,000,000; in a sweep 100,000; with skilled or search 10,000; with mcts or skilled:N 400; with --report, fewer if they are slow]
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Who plays, seat by seat, with commas between: random, skilled, skilled:250ms, FILE.bot,
    /// mcts:1000, greedy or search:DEPTH; one name stands for all
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "random")]
    seats: Vec<Bot>,
    /// Move the bots on by a seat with each game, so that each takes every seat
    #[arg(long)]
    rotate: bool,
    /// Learn the game, test its cards and seats, print the findings, and write a page of charts to this file
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Save the report's table of cards and choices as a workbook too
    #[arg(long, value_name = "FILE.xlsx", requires = "report")]
    card_table: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    training: EffortArgs,
    /// Compare settings, such as goal=3..5, Smithy.cost=3..6 or players=2,4; may be repeated, for every mix
    #[arg(long, value_name = "NAME=VALUES", value_parser = sweep::axis)]
    sweep: Vec<Axis>,
    /// Start at this game of the seed's run, to share a run out among machines
    #[arg(long, value_name = "INDEX", default_value_t = 0, value_parser = count(0..=MAX_GAMES))]
    first_game: u64,
    /// Stop a game that is still going after this many decisions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CAP.into())]
    #[arg(value_parser = count(1..=MAX_CAP.into()))]
    cap: u64,
    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    fn plan(&self, game: &impl FullGame, record: &Record, seed: u64) -> Result<Plan, Diagnostic> {
        let (cap, threads) = (self.cap as u32, self.game.job.threads());
        let bots = seats::fill(&self.seats, game.facts().players)?;
        let lineup = Lineup::new(game, &self.training.ready(&bots, record, threads)?)?;
        let mut plan = Plan {
            first: self.first_game,
            rotate: self.rotate,
            cap,
            threads,
            ..Plan::with_lineup(self.games, seed, lineup)
        };
        if self.games.is_none() && !self.sweep.is_empty() {
            plan.games = plan.games.min(GAMES_PER_SETTING);
        }
        if self.games.is_none() && self.report.is_some() {
            plan.games = affordable_games(game, &plan, FIRST_PLAYTEST, GAMES_OF_A_REPORT);
        }
        Ok(plan)
    }
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    if args.training.effort.is_some()
        && args.report.is_none()
        && sweep::cards(&args.sweep, &found.input).is_empty()
        && !args.seats.iter().any(Bot::needs_training)
    {
        let message =
            "`--effort` is for `--report` and the seat `skilled`, and neither is asked for";
        return Err(Diagnostic::error(None, message).into());
    }
    let opened = args.game.open_input(&found)?;
    if let Some(path) = &args.report {
        let is_page = |ending: &std::ffi::OsStr| {
            ["html", "htm"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        };
        // `--report game.bgl` must not write over the rules.
        if !path.extension().is_some_and(is_page) {
            let message =
                format!("the report is a page, so `{}` must end in `.html`", path.display());
            return Err(Diagnostic::error(None, message).into());
        }
    }
    let page = args.report.as_ref().map(|it| args.force.claim(it, Replace::OwnWork)).transpose()?;
    if let Some(path) = args
        .card_table
        .as_ref()
        .filter(|it| it.extension().is_none_or(|it| !it.eq_ignore_ascii_case("xlsx")))
    {
        return Err(Diagnostic::error(
            None,
            format!("the table is a workbook, so `{}` must end in `.xlsx`", path.display()),
        )
        .into());
    }
    // A designer's own workbook may have that name.
    let table =
        args.card_table.as_ref().map(|it| args.force.claim(it, Replace::Nothing)).transpose()?;
    with_game!(&opened.game, game => play(game, (&found.input, &opened), [page.as_ref(), table.as_ref()], args, output))
}

fn play(
    game: &impl FullGame,
    (input, opened): (&Input, &Opened),
    [page, table]: [Option<&Destination>; 2],
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let variants = sweep::variants(&args.sweep, &args.game)?;
    let plan = args.plan(game, &Record::new(input, opened), args.game.job.seed()?)?;
    let plans = variants.iter().map(|Variant { opened, .. }| {
        with_game!(&opened.game, game => args.plan(game, &Record::new(input, opened), plan.seed))
    });
    let plans = plans.collect::<Result<Vec<_>, _>>()?;
    if !plan.lineup.bots().iter().all(|bot| bot.is_repeatable()) {
        diagnostics::note(
            "a bot that thinks by the clock plays differently each time, whatever the seed",
        );
    }

    let examples = Examples { game, args: &args.game };
    let mut progress = Progress::start(plan.games, BAR).on_fault(|it| examples.announce(it));
    let test = playtest(game, &plan, &mut progress);
    drop(progress);
    let sweep = play_sweep(variants, &plans, input, args)?;
    let command = &|name: &str, example: &Example| examples.command_named(name, example);
    let report = page.map(|_| {
        let (record, mut progress) = (
            Record::new(input, opened),
            Progress::start(0, "{spinner} Report: {msg}; Ctrl-C stops"),
        );
        let mut workshop = Workshop::new(args.training.coaching(plan.threads), &mut progress);
        let (skill, effort) = (workshop.learn(&record)?, workshop.coaching.effort);
        let input = ReportInput {
            plan: &plan,
            test: &test,
            settings: &opened.settings,
            skill: skill.as_ref(),
            effort,
            command,
        };
        Ok::<Report, Diagnostic>(workshop.report((&record, &opened.game), &input))
    });
    let report = report.transpose()?;

    let summary = Summary { opened, plan, test, sweep, report, examples };
    // The page first: it is not to be lost to a closed pipe, nor the figures to a full disk.
    let written = page.zip(summary.report.as_ref()).map(|(file, report)| {
        file.write(report.page(&summary.sweep).as_bytes())?;
        let (strengths, by_score) = report.strengths();
        let workbook = || card_table::workbook(strengths, by_score).map_err(std::io::Error::other);
        table.iter().try_for_each(|it| it.write_with(|file| file.write_all(&workbook()?)))?;
        Ok::<_, Diagnostic>(file.path())
    });
    output.result(|| summary.to_json(), || summary.to_text())?;
    let (test, plan) = (&summary.test, &summary.plan);
    let played = format!("{} of {}", number(test.games), counted(plan.games, "game"));
    match test.stop {
        Some(Stop::Interrupted) => diagnostics::warn(format!("interrupted after {played}")),
        Some(Stop::EndlessLoops) => diagnostics::warn(format!(
            "stopped after {played}, since endless loops are slow to play; `--games` plays on"
        )),
        None => {}
    }
    match written {
        Some(Ok(path)) => diagnostics::note(format!("the report is in `{}`", path.display())),
        Some(Err(error)) => {
            diagnostics::tell(&error, None);
            return Err(Failure::Reported);
        }
        None => {}
    }
    let mut tests = summary.sweep.iter().map(|row| &row.test).chain([test]);
    Failure::unless(tests.all(|test| test.counts.faults == 0))
}

/// Ctrl-C leaves out the settings that were not begun.
fn play_sweep(
    variants: Vec<Variant>,
    plans: &[Plan],
    input: &Input,
    args: &Args,
) -> Result<Vec<SweepRow>, Diagnostic> {
    let (mut rows, cards) = (Vec::new(), sweep::cards(&args.sweep, input));
    for (Variant { settings, opened }, plan) in variants.into_iter().zip(plans) {
        let template = format!("Setting {} of {}: {BAR}", rows.len() + 1, plans.len());
        let mut progress = Progress::start(plan.games, &template);
        if progress.wants_to_stop() {
            diagnostics::warn(format!(
                "interrupted after {} of {}",
                rows.len(),
                counted(plans.len() as u64, "setting")
            ));
            break;
        }
        let test = with_game!(&opened.game, game => playtest(game, plan, &mut progress));
        let mut row = SweepRow { settings, test, strengths: Vec::new(), by_score: false };
        drop(progress);
        if !cards.is_empty() {
            let template = format!(
                "{{spinner}} Setting {} of {}: {{msg}}; Ctrl-C stops",
                rows.len() + 1,
                plans.len()
            );
            let mut progress = Progress::start(0, &template);
            let mut workshop = Workshop::new(args.training.coaching(plan.threads), &mut progress);
            let measure = workshop.measure_cards(
                (&Record::new(input, &opened), &opened.game),
                &cards,
                plan.seed,
            )?;
            (row.strengths, row.by_score) = (measure.strengths, measure.by_score);
        }
        rows.push(row);
    }
    Ok(rows)
}
