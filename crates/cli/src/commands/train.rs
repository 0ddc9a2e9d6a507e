//! `ruleplay train`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use console::style;
use ruleplay_catalog::bots::{Coach, Coaching, Taught};
use ruleplay_catalog::{Replace, with_game};
use ruleplay_core::{Diagnostic, FullGame, Game, printable};
use ruleplay_lab::Watcher;
use ruleplay_lab::curve::{Showing, Yardstick};
use ruleplay_learn::Skill;
use ruleplay_search::seats::{Bot, Brain, Level, Trained};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::options::{GameArgs, number_of};
use crate::output::Output;
use crate::progress::Progress;
use crate::saving::{ForceArgs, bot_path};
use crate::table::{Left, Right, TextTable};
use crate::training::{self, EffortArgs, NOTHING_LEARNED, WHY_NOTHING};
use crate::words::{counted, number, percent, quoted, time};

/// The parts of training after which the bot is measured.
const STAGES: [f32; 5] = [0.02, 0.1, 0.25, 0.5, 1.0];
const BAR_WIDTH: f64 = 10.0;

#[derive(clap::Args)]
#[command(
    after_help = "Example: ruleplay train pig -o pig.bot",
    mut_arg("seed", |it| it.help("Start from nothing, so that this seed always gives the same bot")),
    mut_arg("effort", |it| it.help("Train with this many times the usual work, such as 0.2 or 10"))
)]
pub struct Args {
    /// Keep the bot in this file, which `--seats` then takes as a seat
    #[arg(short, long, value_name = "FILE.bot", value_parser = bot_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    training: EffortArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let (opened, record) = args.game.open_from_its_start(&found)?;
    let file =
        args.output.as_ref().map(|path| args.force.claim(path, Replace::Nothing)).transpose()?;
    let seed = args.game.job.seed.map(number_of).transpose()?;
    let coaching = Coaching { seed, ..args.training.coaching(args.game.job.threads()) };
    let (coach, started, mut stages) = (Coach::new(&record, &coaching), Instant::now(), Vec::new());
    let taught = training::train(&coach, &mut |part, skill: &Skill| {
        // Training starts afresh if going on from earlier rules came to nothing.
        stages.retain(|&(reached, _)| reached <= part);
        let due = STAGES.iter().rfind(|&&stage| stage <= part).copied();
        if let Some(stage) =
            due.filter(|&it| stages.last().is_none_or(|last: &(f32, _)| last.0 < it))
        {
            stages.push((stage, Arc::new(skill.clone())));
        }
    })?;
    let (elapsed, name) = (started.elapsed(), with_game!(&opened.game, game => &game.facts().name));
    let kept = file.as_ref().zip(taught.skill.as_deref());
    let written =
        kept.map(|(file, skill)| file.write(&coach.file_of_skill(name, Some(skill)))).transpose();
    stages.retain(|_| taught.skill.is_some());
    let curve = with_game!(&opened.game, game => Curve::of(game, stages, coaching.threads));
    let path =
        kept.filter(|_| written.is_ok()).map(|it| it.0.path().to_string_lossy().into_owned());
    let answer = Answer { name, coaching: &coaching, taught: &taught, elapsed, curve, path };
    output.result(|| answer.to_json(), || answer.to_text())?;
    if let Err(error) = &written {
        diagnostics::tell(error, None);
    } else if taught.skill.is_none() {
        let unwritten = if file.is_some() { ", so no file was written" } else { "" };
        diagnostics::tell(
            &Diagnostic::error(None, format!("{NOTHING_LEARNED}{unwritten}")).hint(WHY_NOTHING),
            None,
        );
    }
    Failure::unless(written.is_ok() && taught.skill.is_some())
}

struct Curve {
    /// The rivals, or nothing for a bot that takes every seat.
    against: Vec<Option<Bot>>,
    /// For each stage, a figure for each of those.
    stages: Vec<(f32, Vec<Showing>)>,
    /// Where it takes every seat: how other bots do so.
    others: Vec<(Bot, Showing)>,
}

impl Curve {
    fn of(game: &impl FullGame, stages: Vec<(f32, Arc<Skill>)>, threads: usize) -> Curve {
        let mut curve = Curve { against: Vec::new(), stages: Vec::new(), others: Vec::new() };
        if stages.is_empty() {
            return curve;
        }
        let progress = &mut Progress::start(0, "{spinner} Measuring the bot; Ctrl-C stops");
        let yardstick = Yardstick::new(game, threads, progress);
        let rivals =
            &yardstick.rivals[..if yardstick.has_rivals { yardstick.rivals.len() } else { 1 }];
        curve.against =
            rivals.iter().map(|it| yardstick.has_rivals.then(|| it.0.clone())).collect();
        for (part, skill) in stages {
            let bot = Bot::Trained(Trained {
                file: None,
                level: Level::Full,
                brain: Some(Brain::Skill(skill)),
            });
            let figures =
                rivals.iter().map(|rival| yardstick.measure(&bot, rival, progress)).collect();
            curve.stages.extend((!progress.wants_to_stop()).then_some((part, figures)));
        }
        for other in yardstick.rivals.iter().filter(|_| !yardstick.has_rivals) {
            let showing = yardstick.measure(&other.0, other, progress);
            curve.others.extend((!progress.wants_to_stop()).then(|| (other.0.clone(), showing)));
        }
        curve
    }

    fn to_text(&self) -> String {
        let all =
            || self.stages.iter().flat_map(|it| &it.1).chain(self.others.iter().map(|it| &it.1));
        let has_scores = all().any(|it| it.mean_score.is_some());
        // In a game for a score alone, every result is a draw.
        let has_results = !has_scores
            || all().any(|it| Some(it.share) != all().next().map(|it| it.share))
            || self.against[0].is_some();
        let headings: Vec<_> = self
            .against
            .iter()
            .map(|it| it.as_ref().map_or("Wins".to_owned(), |it| format!("Against {it}")))
            .collect();
        let mut columns = vec![("Trained", Right)];
        for heading in &headings {
            columns.extend([(heading.as_str(), Left)].into_iter().filter(|_| has_results));
            columns.extend([("Score", Right)].into_iter().filter(|_| has_scores));
        }
        let cells = |it: &Showing| {
            let bar = "█".repeat((it.share * BAR_WIDTH).round() as usize);
            let share =
                has_results.then(|| format!("{:>6} {}", percent(it.share), style(bar).cyan()));
            share.into_iter().chain(
                has_scores.then(|| it.mean_score.map_or("-".to_owned(), |it| format!("{it:.2}"))),
            )
        };
        let mut table = TextTable::new(&columns);
        for (part, figures) in &self.stages {
            table.row(
                [format!("{:.0}%", 100.0 * part)].into_iter().chain(figures.iter().flat_map(cells)),
            );
        }
        for (bot, showing) in &self.others {
            table.row([bot.to_string()].into_iter().chain(cells(showing)));
        }
        let last = self
            .stages
            .last()
            .into_iter()
            .flat_map(|it| &it.1)
            .chain(self.others.iter().skip(1).map(|it| &it.1));
        let games = Vec::from_iter(last.map(|it| number(it.games))).join(" or ");
        let note = format!("Each figure is from {games} games. A draw is shared out.");
        format!("\n{}{}\n", table.draw(), style(note).dim())
    }
}

struct Answer<'a> {
    name: &'a str,
    coaching: &'a Coaching,
    taught: &'a Taught,
    elapsed: Duration,
    curve: Curve,
    path: Option<String>,
}

impl Answer<'_> {
    fn to_json(&self) -> Value {
        let with = |key: &str, value: Value, showing: &Showing| {
            crate::output::merged([json!({ key: value }), json!(showing)])
        };
        let stages = self.curve.stages.iter().map(|(part, figures)| {
            let rivals = self.curve.against.iter().map(|it| it.as_ref().map(ToString::to_string));
            let figures = rivals.zip(figures).map(|(rival, showing)| with("against", json!(rival), showing));
            json!({ "trained": (f64::from(*part) * 100.0).round() / 100.0, "results": Value::from_iter(figures) })
        });
        let others = self
            .curve
            .others
            .iter()
            .map(|(bot, showing)| with("bot", bot.to_string().into(), showing));
        json!({
            "learned": self.taught.skill.is_some(),
            "file": self.path,
            "effort": self.coaching.effort,
            "seed": self.coaching.seed,
            "went_on": self.taught.went_on,
            "games": self.taught.games,
            "decisions": self.taught.decisions,
            "seconds": self.elapsed.as_secs_f64(),
            "threads": self.coaching.threads,
            "curve": Value::from_iter(stages),
            "others": Value::from_iter(others),
        })
    }

    fn to_text(&self) -> String {
        let start =
            if self.taught.went_on { ", going on from the bot of earlier rules" } else { "" };
        let (name, games) =
            (style(printable(self.name)).bold(), counted(self.taught.games, "game"));
        let mut text = format!("{name}: {games} against itself in {}{start}\n", time(self.elapsed));
        if !self.curve.stages.is_empty() {
            text += &self.curve.to_text();
        }
        let seat = match &self.path {
            Some(path) => Some(quoted(path)),
            None if self.coaching.seed.is_some() || self.taught.unkept.is_some() => None,
            None if self.coaching.effort == 1.0 => Some("skilled".to_owned()),
            None => Some(format!("skilled --effort {}", self.coaching.effort)),
        };
        if let Some(seat) = seat.filter(|_| self.taught.skill.is_some()) {
            text += &format!("\nIt takes a seat with `--seats {}`.\n", printable(&seat));
        }
        text
    }
}
