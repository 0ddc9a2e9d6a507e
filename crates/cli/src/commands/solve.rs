//! `ruleplay solve`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use console::style;
use ruleplay_baba::keke::{Entry, Level};
use ruleplay_catalog::bots::{Coach, Coaching};
use ruleplay_catalog::keke::{read_set, stored_length};
use ruleplay_catalog::{
    AnyGame, Destination, Engine, Format, Input, Messages, Options, Record, Replace, with_game,
};
use ruleplay_core::{
    Diagnostic, FullGame, Goal, Match, Move, Seat, SeatResult, Sharing, Source, Status, printable,
};
use ruleplay_draw::Artist;
use ruleplay_lab::film::{Film, FilmOptions};
use ruleplay_lab::{Example, Watcher};
use ruleplay_search::equilibrium::{self, Question};
use ruleplay_search::multiplayer::{self, Found};
use ruleplay_search::puzzle::{self, Limits, Verdict};
use serde_json::{Value, json};

use crate::attempt::Attempt;
use crate::budget::{BudgetArgs, why_it_stopped};
use crate::diagnostics;
use crate::equilibrium::INSTEAD;
use crate::examples::Examples;
use crate::failure::Failure;
use crate::level_set::{self, Job};
use crate::options::{GameArgs, number_of};
use crate::output::{Output, merged};
use crate::pictures::{self, Claimed, PictureFile, picture_file};
use crate::playthrough::refused_move;
use crate::progress::Progress;
use crate::saving::{SaveArgs, bot_path};
use crate::words::{bytes, counted, listed, quoted, time};

const OVER_AT_ONCE: &str = "The game is over before the first move.";

/// Is handed the moves that a search has found, if it has, once its result is printed.
type Keep<'a> = &'a dyn Fn(Option<&[String]>) -> Result<(), Failure>;

#[derive(clap::Args)]
pub struct Args {
    /// The ending to look for
    #[arg(long, value_enum, default_value = "win")]
    goal: Ending,
    /// A Baba rule that must stand at the end, such as "rock is win"; may be repeated
    #[arg(long, value_name = "RULE")]
    require: Vec<String>,
    /// A Baba rule that must not stand at the end; may be repeated
    #[arg(long, value_name = "RULE")]
    forbid: Vec<String>,
    /// Under the Keke rules, stop at the first win, and do not shorten it
    #[arg(long)]
    first: bool,
    /// In a game of several players, solve the position after these moves
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// In a game with secrets, stop once the best answer to the strategy gains no more than this
    #[arg(long, value_name = "GAIN", value_parser = gain)]
    exploitability: Option<f64>,
    /// Draw the solution: its end as .svg or .png, or all of it as .gif. In a game with chance or
    /// secrets, keep the strategy as a seat: .bot
    #[arg(short, long, value_name = "FILE", value_parser = product)]
    output: Option<Product>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone)]
enum Product {
    Picture(PictureFile),
    Bot(PathBuf),
}

fn product(text: &str) -> Result<Product, String> {
    let picture = |_| {
        picture_file(text)
            .map(Product::Picture)
            .map_err(|why| format!("{why}, or .bot for a strategy"))
    };
    bot_path(text).map(Product::Bot).or_else(picture)
}

fn gain(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|gain: &f64| gain.is_finite() && *gain > 0.0)
        .ok_or("it must be a number above 0, such as 0.001")
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Ending {
    Win,
    Loss,
}

impl Args {
    fn result(&self) -> SeatResult {
        match self.goal {
            Ending::Win => SeatResult::Win,
            Ending::Loss => SeatResult::Loss,
        }
    }

    fn goal(&self, game: &impl FullGame) -> Result<Goal, Diagnostic> {
        Goal::parse(game, self.result(), &self.require, &self.forbid)
    }

    /// `win`, or ``win with `rock is win` and without `flag is win` ``
    fn goal_in_words(&self) -> String {
        let required = self.require.iter().map(|rule| format!(" with `{rule}`"));
        let forbidden = self.forbid.iter().map(|rule| format!(" without `{rule}`"));
        let terms = listed(&required.chain(forbidden).collect::<Vec<_>>()).replace("  ", " ");
        format!("{}{}", self.result().as_str(), printable(&terms))
    }
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let mut only_entry = None;
    if let (Input::Text(Format::Keke, source), None) = (&found.input, args.game.options().level) {
        let mut messages = Messages::default();
        let set = read_set(source, &mut messages).ok_or(Failure::Refused(messages))?;
        if set.entries.len() > 1 {
            return solve_set(source, &set.entries, args, output);
        }
        only_entry = set.entries.into_iter().next();
    }
    let opened = args.game.open_input(&found)?;
    let start = Record::new(&found.input, &opened);
    if with_game!(&opened.game, game => equilibrium::fits(game)) {
        return with_game!(&opened.game, game => solve_with_chance(game, &start, args, output));
    }
    let files = with_game!(&opened.game, game => Files::claim(game, &start, args))?;
    let keep = |solution: Option<&[String]>| keep(start.clone(), solution, &files);
    // A set of one level is answered both as a level and as a set.
    let as_set = |attempt: &Attempt| match (&only_entry, &opened.game) {
        (Some(entry), AnyGame::Keke(level)) => {
            Some(json!([level_set::level_to_json(entry, attempt, stored_length(entry, level))]))
        }
        _ => None,
    };
    with_game!(&opened.game, game => solve(game, args, output, &keep, &as_set))
}

fn solve_with_chance<G: FullGame>(
    game: &G,
    start: &Record,
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let is_about_a_line = args.moves.is_some()
        || args.save.path.is_some()
        || matches!(args.output, Some(Product::Picture(_)));
    if is_about_a_line
        || args.result() != SeatResult::Win
        || !args.require.is_empty()
        || !args.forbid.is_empty()
    {
        let message = "with chance or secrets the answer is a strategy, and no one line of moves";
        let hint = "leave out `--moves`, `--save`, `--goal`, `--require`, `--forbid` and pictures; `-o FILE.bot` keeps the strategy";
        return Err(Diagnostic::error(None, message).hint(hint).into());
    } else if game.starts_midway() && (game.facts().hidden_information || args.output.is_some()) {
        let message = "a strategy is for a game from its start, and this one goes on from a record";
        return Err(Diagnostic::error(None, message).into());
    }
    let file = match &args.output {
        Some(Product::Bot(path)) => Some(args.save.force.claim(path, Replace::Nothing)?),
        _ => None,
    };
    let (limits, seed) =
        (args.budget.limits(args.game.job.threads()), args.game.job.seed.map_or(Ok(0), number_of)?);
    let answer = crate::equilibrium::Answer::find(
        game,
        Question { tolerance: args.exploitability, seed, ..Question::new(limits) },
    )?;
    let written = file.as_ref().zip(answer.found.as_ref().ok()).map(|(file, found)| {
        let text = found.lines.to_text(game);
        file.write(
            &Coach::new(start, &Coaching::default()).file_of_strategy(&game.facts().name, &text),
        )
        .map(|()| file.path())
    });
    output.result(|| answer.to_json(), || answer.to_text())?;
    match written {
        Some(Ok(path)) => diagnostics::note(format!(
            "the strategy takes a seat with `--seats {}`",
            quoted(&path.to_string_lossy())
        )),
        Some(Err(error)) => {
            diagnostics::tell(&error, None);
            return Err(Failure::Reported);
        }
        None if file.is_some() => diagnostics::warn("with no solution, no file was written"),
        None => {}
    }
    Ok(())
}

fn solve_set(
    source: &Source,
    entries: &[Entry],
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let options = args.game.options();
    let is_about_one = args.save.path.is_some() || args.output.is_some() || args.moves.is_some();
    if is_about_one || options.players.is_some_and(|it| it != 1) || !options.settings.is_empty() {
        let message = "`--save`, `-o`, `--moves`, `--players` and `--set` are not for a whole set";
        return Err(Diagnostic::error(None, message)
            .hint("choose a level with `--level ID`")
            .into());
    }
    let limits = args.budget.limits(args.game.job.threads());
    let goal = &|level: &Level| args.goal(level);
    level_set::solve(&Job { source, entries, goal, limits, stops_at_first: args.first }, output)
}

/// Those that were asked for.
struct Files {
    record: Option<Destination>,
    picture: Option<Claimed>,
}

impl Files {
    fn claim<G: FullGame>(game: &G, start: &Record, args: &Args) -> Result<Files, Diagnostic> {
        let mut given = start.clone();
        if game.facts().players > 1 && args.save.path.is_some() {
            given.moves.extend(play_given_moves(game, args)?.move_names());
        }
        let picture = match &args.output {
            Some(Product::Picture(file)) => Some(file),
            None if args.exploitability.is_none() => None,
            _ => {
                let message = "`-o FILE.bot` and `--exploitability` are for a game of one or two with chance or secrets";
                return Err(Diagnostic::error(None, message)
                    .hint("`ruleplay train` makes a bot for any game"));
            }
        };
        Ok(Files {
            record: args.save.claim(&[&given], game.facts().chance)?,
            picture: picture.map(|file| file.claim(&args.save.force)).transpose()?,
        })
    }
}

/// Writes the record and the picture that were asked for. It comes after the result, which a
/// failure here must not cost.
fn keep(mut record: Record, solution: Option<&[String]>, files: &Files) -> Result<(), Failure> {
    if files.record.is_none() && files.picture.is_none() {
        return Ok(());
    }
    let Some(solution) = solution else {
        diagnostics::warn("with no solution, no file was written");
        return Ok(());
    };
    record.moves.extend_from_slice(solution);
    let written = files.record.iter().try_for_each(|file| file.save(&record)).and_then(|()| {
        let Some(file) = &files.picture else { return Ok(()) };
        // The game that was solved starts at the end of a record, and the picture at its start.
        let interpreted = Options { engine: Some(Engine::Interpreter), ..Options::default() };
        let opened = record.open(&interpreted, &mut Messages::default()).expect("it opened before");
        let written = with_game!(opened.game, game => {
            let play = &mut Match::new(Arc::new(game), 0);
            let film = Film::new(play, record.seed, &record.moves, FilmOptions::default());
            pictures::write(file, film, Artist::default())?
        });
        diagnostics::say(written.to_text().trim_end());
        Ok(())
    });
    written.map_err(|error| {
        diagnostics::tell(&error, None);
        Failure::Reported
    })
}

fn solve<G: FullGame>(
    game: &G,
    args: &Args,
    output: Output,
    keep: Keep,
    as_set: &dyn Fn(&Attempt) -> Option<Value>,
) -> Result<(), Failure> {
    if game.facts().players != 1 {
        return solve_for_several(game, args, output, keep);
    }
    if args.moves.is_some() {
        let message =
            "`--moves` is for a game of several players; a puzzle is solved from its start";
        return Err(Diagnostic::error(None, message).into());
    }
    let goal = args.goal(game)?;
    let mut progress = Progress::start(0, "{spinner} {wide_msg}");
    let limits = args.budget.limits(args.game.job.threads());
    let started = Instant::now();
    let attempt = Attempt::at(game, &goal, limits, args.first, |now| {
        progress.describe(puzzle_progress(now, limits, started));
        !progress.wants_to_stop()
    });
    drop(progress);
    let attempt = attempt?;
    let fault = attempt.found.fault.as_ref().map(|moves| Example::of_moves(game, 0, moves));
    let report = Answer { game, args, attempt, fault, position: None };
    output.result(|| report.to_json(as_set(&report.attempt)), || report.to_text())?;
    keep(report.attempt.solution.as_deref())?;
    Failure::unless(report.fault.is_none())
}

fn puzzle_progress(now: puzzle::Progress, limits: Limits, started: Instant) -> String {
    let best = now.best.map(|best| format!("one in {best}, ")).unwrap_or_default();
    format!(
        "{best}none in {}; {}, {} of {}, {} s; Ctrl-C stops",
        counted(now.depth, "move"),
        counted(now.states, "position"),
        bytes(now.memory as u64),
        bytes(limits.memory as u64),
        started.elapsed().as_secs(),
    )
}

fn solve_for_several<G: FullGame>(
    game: &G,
    args: &Args,
    output: Output,
    keep: Keep,
) -> Result<(), Failure> {
    if args.result() != SeatResult::Win || !args.require.is_empty() || !args.forbid.is_empty() {
        let message = "`--goal`, `--require` and `--forbid` are for puzzles, which have one player";
        return Err(Diagnostic::error(None, message).into());
    }
    let refusal = |why: &dyn std::fmt::Display| {
        Diagnostic::error(None, format!("cannot solve `{}`: {why}", game.facts().name))
    };
    let unfit = |why: &dyn std::fmt::Display| refusal(why).hint(INSTEAD);
    multiplayer::fits(game).map_err(|why| unfit(&why))?;
    let play = play_given_moves(game, args)?;
    let Status::Playing(mover) = play.status() else {
        return Err(refusal(&"the game has already ended").into());
    };

    let limits = args.budget.limits(if game.sharing() == Sharing::Never {
        1
    } else {
        args.game.job.threads()
    });
    let (mut progress, started) = (Progress::start(0, "{spinner} {wide_msg}"), Instant::now());
    let found = multiplayer::solve(game, play.state(), limits, |now| {
        progress.describe(match now {
            multiplayer::Progress::Team(now) => puzzle_progress(now, limits, started),
            multiplayer::Progress::Duel(now) => format!(
                "{} ahead; {}, {} s; Ctrl-C stops",
                counted(now.depth, "decision"),
                counted(now.states, "position"),
                started.elapsed().as_secs(),
            ),
        });
        !progress.wants_to_stop()
    });
    let elapsed = started.elapsed();
    drop(progress);

    let Found { result, value, is_duel } = found.map_err(|why| unfit(&why))?;
    let line = |moves: &[Move]| Example::of_moves(game, 0, &[play.moves(), moves].concat());
    let (fault, before) = (result.fault.as_deref().map(line), play.move_names());
    let threads = if is_duel { 1 } else { limits.threads };
    let attempt = Attempt::after(&play, result, elapsed, Limits { threads, ..limits });
    let position = Some(Position { mover, before, value, is_duel });
    let report = Answer { game, args, attempt, fault, position };
    output.result(|| report.to_json(None), || report.to_text())?;
    keep(report.whole_line().as_deref())?;
    Failure::unless(report.fault.is_none())
}

fn play_given_moves<'a, G: FullGame>(game: &'a G, args: &Args) -> Result<Match<&'a G>, Diagnostic> {
    let mut play = Match::new(game, 0);
    let moves = ruleplay_catalog::normalise_moves(args.moves.as_deref().unwrap_or_default());
    play.apply_named(game.split_moves(&moves)).map_err(|it| refused_move(&play, it))?;
    Ok(play)
}

struct Answer<'a, G> {
    game: &'a G,
    args: &'a Args,
    attempt: Attempt,
    fault: Option<Example>,
    position: Option<Position>,
}

/// What was solved of a game of several players.
struct Position {
    mover: Seat,
    /// The moves that lead to it.
    before: Vec<String>,
    value: Option<SeatResult>,
    is_duel: bool,
}

impl<G: FullGame> Answer<'_, G> {
    fn examples(&self) -> Examples<'_, G> {
        Examples { game: self.game, args: &self.args.game }
    }

    /// The solution, from the start of the game.
    fn whole_line(&self) -> Option<Vec<String>> {
        let before = self.position.iter().flat_map(|position| &position.before);
        Some(before.chain(self.attempt.solution.as_ref()?).cloned().collect())
    }

    fn to_json(&self, levels: Option<Value>) -> Value {
        let mut answer = self.attempt.to_json();
        answer["fault"] = json!(self.fault.as_ref().map(|it| self.examples().to_json(it)));
        if let Some(levels) = levels {
            answer["levels"] = levels;
        }
        let Some(Position { mover, value, is_duel, .. }) = self.position else { return answer };
        let (status, value) = (self.attempt.status(), value.map(SeatResult::as_str));
        merged(match is_duel {
            true => [
                json!({ "status": status, "value": value, "to_move": mover, "together": false }),
                answer,
            ],
            false => [answer, json!({ "together": true, "value": value, "to_move": mover })],
        })
    }

    fn to_text(&self) -> String {
        let Attempt { found, elapsed, limits, .. } = &self.attempt;
        let duel = self.position.as_ref().filter(|position| position.is_duel);
        let (headline, details) =
            duel.map_or_else(|| self.line_in_words(), |it| self.duel_in_words(it));
        let (states, memory) =
            (counted(found.progress.states, "position"), bytes(found.progress.memory as u64));
        let threads = counted(limits.threads as u64, "thread");
        let means = if duel.is_some() { memory } else { format!("{threads}, {memory}") };
        let effort = format!("{states} in {} ({means})", time(*elapsed));
        let searched = duel.is_some() || found.progress.memory > 0;
        let effort = if searched { format!("\n{}\n", style(effort).dim()) } else { String::new() };
        let fault = self.fault.as_ref().map(|fault| self.examples().to_text("fault", fault));
        format!("{}\n{details}\n{effort}{}", style(headline).bold(), fault.unwrap_or_default())
    }

    /// A headline, and the details.
    fn duel_in_words(&self, duel: &Position) -> (String, String) {
        if let Some(stop) = self.attempt.found.verdict.stop() {
            let depth = counted(self.attempt.found.progress.depth, "decision");
            let headline = format!("Unknown: a look {depth} ahead found no forced win.");
            return (headline, why_it_stopped(stop, self.attempt.limits));
        }
        let (end, advice) = match duel.value.expect("a duel that was not stopped has a value") {
            SeatResult::Win => ("wins", "A winning move"),
            SeatResult::Draw => ("draws", "A move that keeps the draw"),
            // Some moves might win with the other's help.
            SeatResult::Loss if self.game.sharing() != Sharing::Never => {
                ("loses if the other plays to win alone", "A move that holds out long")
            }
            SeatResult::Loss => ("loses", "Every move loses; one that holds out long"),
        };
        let (mover, best) = (duel.mover + 1, self.attempt.moves.as_deref().unwrap_or_default());
        let headline = format!("Solved: with best play, player {mover}, who is to move, {end}.");
        (headline, format!("{advice}: {}", printable(best)))
    }

    fn line_in_words(&self) -> (String, String) {
        let whose = if self.position.is_some() { " for all players together" } else { "" };
        let (goal, progress) = (self.args.goal_in_words() + whose, self.attempt.found.progress);
        match &self.attempt.found.verdict {
            Verdict::Solved(moves) => {
                let length = counted(moves.len() as u64, "move");
                let headline = match self.attempt.found.is_optimal {
                    true => format!("Solved: the shortest {goal} has {length}."),
                    false => format!(
                        "Solved: a {goal} in {length}. There is none in {} or fewer.",
                        progress.depth
                    ),
                };
                (headline, self.solution_as_text())
            }
            Verdict::Exhausted => {
                let proof = match progress.depth {
                    0 => OVER_AT_ONCE,
                    _ => "Every position that play can reach was tried.",
                };
                (format!("Unsolvable: there is no {goal}."), proof.to_owned())
            }
            Verdict::RuledOut(reason) => {
                let proof = format!("No search was needed: {}.", printable(reason));
                (format!("Unsolvable: there is no {goal}."), proof)
            }
            Verdict::Unknown(stop) => {
                let depth = counted(progress.depth, "move");
                (
                    format!("Unknown: there is no {goal} in {depth} or fewer."),
                    why_it_stopped(*stop, self.attempt.limits),
                )
            }
        }
    }

    fn solution_as_text(&self) -> String {
        let moves = self.attempt.moves.clone().unwrap_or_default();
        if moves.is_empty() {
            return OVER_AT_ONCE.to_owned();
        }
        let line = self.whole_line().unwrap_or_default();
        let command = self.args.game.repeat_command("run", None, &self.game.join_moves(&line));
        let caveat = match self.game.sharing() {
            Sharing::Maybe => {
                "Every player must keep to this line; other endings may not be shared.\n"
            }
            _ => "",
        };
        format!("  {}\n{caveat}To see each step:\n  {command} --trace", printable(&moves))
    }
}
