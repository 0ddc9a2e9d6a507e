//! The result of a playtest, as text and as JSON.

use console::style;
use ruleplay_catalog::{Engine, Opened};
use ruleplay_core::{Diagnostic, FullGame, Seat, Site, game_seed, printable};
use ruleplay_lab::report::{Finding, Level, Report};
use ruleplay_lab::{
    Example, IDLE_HINT, IDLE_REASON, Plan, Playtest, Problem, Scores, SweepRow, Trouble,
    idle_in_words, settings_in_words,
};
use serde_json::{Map, Value, json};

use crate::examples::Examples;
use crate::output::{merged, terminal_width};
use crate::sweep;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, interval, number, percent, time, wrap};

/// The columns of a bar that stands for all games.
const BAR_WIDTH: f64 = 20.0;

pub struct Summary<'a, G> {
    pub opened: &'a Opened,
    pub plan: Plan,
    pub test: Playtest,
    pub sweep: Vec<SweepRow>,
    pub report: Option<Report>,
    pub examples: Examples<'a, G>,
}

impl<G: FullGame> Summary<'_, G> {
    fn seats(&self) -> Vec<String> {
        (0..self.test.wins.len()).map(|seat| self.plan.lineup.bot(seat).to_string()).collect()
    }

    pub fn to_json(&self) -> Value {
        let Summary { plan, test, .. } = self;
        let (counts, lengths) = (test.counts, &test.lengths);
        let problem = |problem: &Problem| {
            let own =
                json!({ "kind": problem.trouble.as_str(), "games": problem.games, "seat": null });
            merged([own, self.examples.to_json(&problem.example)])
        };
        let idle = test.idle.iter().map(|&seat| self.idle_to_json(seat));
        let intervals: Vec<_> = test.wins.iter().map(|&won| test.share(won).interval()).collect();
        let bots = test.bots.iter().map(|kind| {
            let interval = test.share(kind.wins).interval();
            json!({ "bot": kind.bot.to_string(), "seats": kind.seats, "wins": kind.wins, "interval": interval })
        });
        json!({
            "games": test.games,
            "seed": plan.seed,
            "seconds": test.time.as_secs_f64(),
            "stopped": test.stop,
            "first_game": plan.first,
            "seats": self.seats(),
            "rotate": plan.rotate,
            "options": Map::from_iter(self.opened.settings.iter().cloned()),
            "engine": self.opened.engine.map(Engine::as_str),
            "threads": plan.threads,
            "cap": plan.cap,
            "wins": test.wins,
            "win_intervals": intervals,
            "scores": Value::from_iter(test.scores.iter().map(Scores::to_json)),
            "guessed_moves": test.guessing.moves,
            "misfits": test.guessing.misfits,
            "bots": bots.collect::<Vec<_>>(),
            "sides": test.sides,
            "shared_by_bots": test.shared_by_bots,
            "co_operative": test.is_co_operative(),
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
            "problems": test.problems.iter().map(problem).chain(idle).collect::<Vec<_>>(),
            "sweep": self.sweep.iter().map(SweepRow::to_json).collect::<Vec<_>>(),
            "report": self.report,
        })
    }

    /// Every game shows it, so its example is the start of the first.
    fn idle_to_json(&self, seat: Seat) -> Value {
        let example = Example {
            seed: game_seed(self.plan.seed, self.plan.first),
            moves: Vec::new(),
            site: Site { line: None, reason: IDLE_REASON },
            explanation: Some(Diagnostic::warning(None, idle_in_words(&[seat], self.test.games))),
        };
        let own = json!({ "kind": "idle", "games": self.test.games, "seat": seat });
        merged([own, self.examples.to_json(&example)])
    }

    pub fn to_text(&self) -> String {
        let problems: String = self.test.problems.iter().map(|it| self.problem(it)).collect();
        let sweep = if self.sweep.is_empty() { String::new() } else { sweep::to_text(&self.sweep) };
        let findings = self.report.as_ref().map(|it| findings(&it.findings)).unwrap_or_default();
        format!(
            "{}\n\n{}\n{}{problems}{sweep}{findings}",
            self.heading(),
            if self.test.is_for_scores() { self.scores() } else { self.shares() },
            self.summary()
        )
    }

    fn heading(&self) -> String {
        let seats = match &self.seats()[..] {
            [first, rest @ ..] if rest.iter().all(|seat| seat == first) => {
                counted(rest.len() as u64 + 1, &format!("{first} player"))
            }
            seats => {
                let rotated = if self.plan.rotate { ", rotated" } else { "" };
                let pair = if self.test.compares_bots() { " against " } else { " with " };
                seats.join(if seats.len() == 2 { pair } else { "," }) + rotated
            }
        };
        let name = style(printable(&self.examples.game.facts().name)).bold();
        let (games, seed) = (counted(self.test.games, "game"), self.plan.seed);
        format!("{name}: {games}, {seats}, seed {seed}")
    }

    /// The games that went wrong are told of below.
    fn scores(&self) -> String {
        let columns = [
            ("", Left),
            ("Mean", Right),
            ("95% interval", Right),
            ("Lowest", Right),
            ("Highest", Right),
        ];
        let (mut table, all) = (TextTable::new(&columns), &self.test.scores);
        let are_alike = all.iter().all(|scores| *scores == all[0]);
        for (seat, scores) in (1..).zip(all).take(if are_alike { 1 } else { all.len() }) {
            let Some(mean) = scores.mean() else { continue };
            let name =
                if are_alike { "Score".to_owned() } else { format!("Player {seat}'s score") };
            let interval = scores.interval().map(|[low, high]| format!("{low:.2} to {high:.2}"));
            let [least, most] = [scores.least, scores.most].map(|it| it.to_string());
            table.row([name, format!("{mean:.2}"), interval.unwrap_or_default(), least, most]);
        }
        table.draw()
    }

    fn shares(&self) -> String {
        let (test, counts) = (&self.test, self.test.counts);
        let by_seat =
            (1..).zip(&test.wins).map(|(seat, &won)| (format!("Player {seat} wins"), won));
        let wins = match test.is_co_operative() {
            true => vec![("All win".to_owned(), counts.decided)],
            false => by_seat.collect(),
        };
        let sides = test.sides.iter().map(|side| {
            let kind = if side.kind == "team" { "Team" } else { "Role" };
            (format!("{kind} {} wins", printable(&side.name)), side.wins)
        });
        let kinds = test.bots.iter().filter(|_| test.compares_bots() && self.plan.rotate);
        let wins =
            kinds.map(|kind| (format!("{} wins", kind.bot), kind.wins)).chain(sides).chain(wins);
        let all_lose = if test.wins.len() == 1 { "Lost" } else { "All lose" };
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
        let mut table = TextTable::new(&columns);
        for (name, games) in wins.chain([("Draws".to_owned(), counts.draws)]).chain(rare) {
            let share = test.share(games);
            let interval = interval(share.interval());
            let bar = "█".repeat((share.fraction() * BAR_WIDTH).round() as usize);
            table.row([name, number(games), percent(share.fraction()), interval, bar]);
        }
        table.draw()
    }

    fn summary(&self) -> String {
        let Summary { plan, test, .. } = self;
        let lengths = &test.lengths;
        let [shortest, median, longest] =
            [lengths.shortest(), lengths.median(), lengths.longest()].map(|n| number(n.into()));
        let cut = if test.counts.capped > 0 { " (the cap)" } else { "" };
        let mut lines = vec![(
            "Length",
            format!(
                "{:.1} decisions on average; shortest {shortest}, median {median}, longest {longest}{cut}",
                lengths.mean()
            ),
        )];
        if !test.is_for_scores() && test.scores.iter().any(|it| it.games > 0) {
            lines.push(("Scores", format!("{} on average", test.mean_scores_in_words())));
        }
        lines.extend(
            test.misfits_in_words().map(|words| ("Guesses", style(words).yellow().to_string())),
        );
        if test.bots.len() > 1 && !test.compares_bots() {
            lines.push(("Bots", "not compared, since they share results".to_owned()));
        }
        let settings = settings_in_words(&self.opened.settings);
        if !settings.is_empty() {
            lines.push(("Options", printable(&settings).into_owned()));
        }
        let rate = counted((test.games as f64 / test.time.as_secs_f64()) as u64, "game");
        let engine = self.opened.engine.map(|engine| format!(", {}", engine.as_str()));
        let (threads, engine) =
            (counted(plan.threads as u64, "thread"), engine.unwrap_or_default());
        lines.push(("Time", format!("{} ({rate} a second, {threads}{engine})", time(test.time))));
        if !test.idle.is_empty() {
            let idle = style(idle_in_words(&test.idle, test.games)).yellow();
            lines.extend([("Problems", idle.to_string()), ("", IDLE_HINT.to_owned())]);
        } else if test.problems.is_empty() {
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

fn findings(findings: &[Finding]) -> String {
    const INDENT: &str = "\n         ";
    let width = terminal_width().unwrap_or(usize::MAX).saturating_sub(INDENT.len());
    let lines = findings.iter().map(|finding| {
        let level = style(format!("{:8}", finding.level.as_str()));
        let level = match finding.level {
            Level::Alarm => level.red().bold(),
            Level::Warning => level.yellow(),
            Level::Note => level.dim(),
        };
        let is_told = |line: u32| finding.text.contains(&format!("line {line}"));
        let needs_place = finding.cell.is_some() || !finding.line.is_some_and(is_told);
        let place = finding.place().filter(|_| finding.is_flaw() && needs_place);
        let text = place.map_or(finding.text.clone(), |it| format!("{it}: {}", finding.text));
        format!("{level} {}\n", wrap(&printable(&text), width).join(INDENT))
    });
    format!("\n{}\n{}", style("Findings").bold(), lines.collect::<String>())
}
