//! `ruleplay playtest`

use console::style;
use ruleplay_catalog::{Engine, Opened, with_game};
use ruleplay_core::{Diagnostic, Facts, Game, printable};
use ruleplay_lab::{DEFAULT_CAP, MAX_CAP, Plan, Playtest, Problem, Stop, Trouble, playtest};
use ruleplay_search::seats::{Bot, Lineup};
use serde_json::{Map, Value, json};

use crate::diagnostics;
use crate::examples::Examples;
use crate::failure::Failure;
use crate::options::{GameArgs, count};
use crate::output::Output;
use crate::progress::Progress;
use crate::seats;
use crate::table::{Left, Right, Table};
use crate::words::{counted, interval, number, percent, time};

/// Every JSON reader keeps a count up to this whole.
const MAX_GAMES: u64 = 1_000_000_000_000_000;

/// The columns of a bar that stands for all games.
const BAR_WIDTH: f64 = 20.0;

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play [default: 1,000,000; with seats that look ahead, 10,000]
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Who plays, seat by seat, with commas between: random, mcts:1000, mcts:250ms, greedy or
    /// search:DEPTH; one name
    /// stands for all
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "random")]
    seats: Vec<Bot>,
    /// Stop a game that is still going after this many decisions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CAP.into())]
    #[arg(value_parser = count(1..=MAX_CAP.into()))]
    cap: u64,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let opened = args.game.open()?;
    with_game!(&opened.game, game => play(game, &opened, args, output))
}

fn play(game: &impl Game, opened: &Opened, args: &Args, output: Output) -> Result<(), Failure> {
    let seats = seats::fill(&args.seats, game.facts().players)?;
    let (cap, threads) = (args.cap as u32, args.game.threads());
    let lineup = Lineup::new(game, &seats)?;
    let plan = Plan { cap, threads, ..Plan::with_lineup(args.games, args.game.seed()?, lineup) };
    let examples = Examples { game, args: &args.game };
    let template = "{bar:20} {human_pos} of {human_len} games, {eta} to go; Ctrl-C stops";
    let mut progress = Progress::start(plan.games, template).on_fault(|it| examples.announce(it));
    let test = playtest(game, &plan, &mut progress);
    drop(progress);

    let report = Report { facts: game.facts(), opened, seats, plan, test, examples };
    output.result(|| report.to_json(), || report.to_text())?;
    let played = format!("{} of {}", number(report.test.games), counted(report.plan.games, "game"));
    match report.test.stop {
        Some(Stop::Interrupted) => diagnostics::warn(format!("interrupted after {played}")),
        Some(Stop::EndlessLoops) => diagnostics::warn(format!(
            "stopped after {played}, since endless loops are slow to play; `--games` plays on"
        )),
        None => {}
    }
    Failure::unless(report.test.counts.faults == 0)
}

struct Report<'a, G> {
    facts: &'a Facts,
    opened: &'a Opened,
    seats: Vec<Bot>,
    plan: Plan,
    test: Playtest,
    examples: Examples<'a, G>,
}

impl<G: Game> Report<'_, G> {
    fn to_json(&self) -> Value {
        let Report { plan, test, .. } = self;
        let (counts, lengths) = (test.counts, &test.lengths);
        let problem = |problem: &Problem| {
            let mut object = Map::new();
            object.insert("kind".to_owned(), problem.trouble.as_str().into());
            object.insert("games".to_owned(), problem.games.into());
            object.extend(self.examples.to_json(&problem.example));
            object
        };
        let intervals: Vec<_> = test.wins.iter().map(|&won| test.share(won).interval()).collect();
        json!({
            "games": test.games,
            "seed": plan.seed,
            "seconds": test.time.as_secs_f64(),
            "stopped": test.stop.map(|stop| match stop {
                Stop::Interrupted => "interrupted",
                Stop::EndlessLoops => "endless_loops",
            }),
            "seats": self.seats.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "options": Map::from_iter(self.opened.settings.iter().cloned()),
            "engine": self.opened.engine.map(Engine::as_str),
            "threads": plan.threads,
            "cap": plan.cap,
            "wins": test.wins,
            "win_intervals": intervals,
            "decided": counts.decided,
            "draws": counts.draws,
            "lost": counts.lost,
            "stuck": counts.stuck,
            "capped": counts.capped,
            "faults": counts.faults,
            "mean_decisions": lengths.mean(),
            "sd_decisions": lengths.deviation(),
            "min_decisions": lengths.shortest(),
            "median_decisions": lengths.median(),
            "max_decisions": lengths.longest(),
            "problems": test.problems.iter().map(problem).collect::<Vec<_>>(),
        })
    }

    fn to_text(&self) -> String {
        let problems: String = self.test.problems.iter().map(|it| self.problem(it)).collect();
        format!("{}\n\n{}\n{}{problems}", self.heading(), self.shares(), self.summary())
    }

    fn heading(&self) -> String {
        let seats = match &self.seats[..] {
            [first, rest @ ..] if rest.iter().all(|seat| seat == first) => {
                counted(self.seats.len() as u64, &format!("{first} player"))
            }
            seats => seats.iter().map(ToString::to_string).collect::<Vec<_>>().join(" against "),
        };
        let name = style(printable(&self.facts.name)).bold();
        let (games, seed) = (counted(self.test.games, "game"), self.plan.seed);
        format!("{name}: {games}, {seats}, seed {seed}")
    }

    fn shares(&self) -> String {
        let (test, counts) = (&self.test, self.test.counts);
        let wins = (1..).zip(&test.wins).map(|(seat, &won)| (format!("Player {seat} wins"), won));
        let all_lose = if self.facts.players == 1 { "Lost" } else { "All lose" };
        let rare = [
            (style(all_lose), counts.lost),
            (style("Stuck").yellow(), counts.stuck),
            (style("Capped").yellow(), counts.capped),
            (style("Faults").red(), counts.faults),
        ];
        let rare = rare.into_iter().filter(|&(_, games)| games > 0);
        let rare = rare.map(|(name, games)| (name.to_string(), games));

        let columns =
            [("", Left), ("Games", Right), ("Share", Right), ("95% interval", Right), ("", Left)];
        let mut table = Table::new(&columns);
        for (name, games) in wins.chain([("Draws".to_owned(), counts.draws)]).chain(rare) {
            let share = test.share(games);
            let interval = interval(share.interval());
            let bar = "█".repeat((share.fraction() * BAR_WIDTH).round() as usize);
            table.row([name, number(games), percent(share.fraction()), interval, bar]);
        }
        table.draw()
    }

    fn summary(&self) -> String {
        let Report { plan, test, .. } = self;
        let lengths = &test.lengths;
        let [shortest, median, longest] =
            [lengths.shortest(), lengths.median(), lengths.longest()].map(|n| number(n.into()));
        let mut lines = vec![(
            "Length",
            format!(
                "{:.1} decisions on average; shortest {shortest}, median {median}, longest {longest}",
                lengths.mean()
            ),
        )];
        let settings = self.opened.settings.iter().map(|(name, value)| match value {
            Value::String(text) => format!("{name}={text}"),
            _ => format!("{name}={value}"),
        });
        let settings = settings.collect::<Vec<_>>().join(" ");
        if !settings.is_empty() {
            lines.push(("Options", printable(&settings).into_owned()));
        }
        let rate = counted((test.games as f64 / test.time.as_secs_f64()) as u64, "game");
        let engine = self.opened.engine.map(|engine| format!(", {}", engine.as_str()));
        let (threads, engine) =
            (counted(plan.threads as u64, "thread"), engine.unwrap_or_default());
        lines.push(("Time", format!("{} ({rate} a second, {threads}{engine})", time(test.time))));
        if test.problems.is_empty() {
            lines.push(("Problems", "none: no game was stuck, capped or faulty".to_owned()));
        }
        let line = |(name, text)| format!("{}  {text}\n", style(format!("{name:8}")).dim());
        lines.into_iter().map(line).collect()
    }

    fn problem(&self, problem: &Problem) -> String {
        let share = percent(self.test.share(problem.games).fraction());
        let (kind, games) = (problem.trouble.as_str(), counted(problem.games, "game"));
        let heading = format!("{kind} in {games} ({share})");
        let mut example = problem.example.clone();
        if problem.trouble == Trouble::Capped {
            let place = example.explanation.and_then(|pending| pending.span);
            let message =
                format!("still going after {}", counted(self.plan.cap.into(), "decision"));
            let hint = "if the game is meant to last so long, raise `--cap`";
            example.explanation = Some(Diagnostic::warning(place, message).hint(hint));
        }
        self.examples.to_text(&heading, &example)
    }
}
