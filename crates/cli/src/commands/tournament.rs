//! `ruleplay tournament`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use console::style;
use ruleplay_core::{Diagnostic, printable};
use ruleplay_lab::contest::{
    Challenge, Contest, Fate, Hill, MAX_CONTEST_GAMES, Meetings, Member, Standing, tournament,
};
use serde_json::{Value, json};

use crate::contest::{ContestArgs, Field, STANDING_COLUMNS, shown, standing_as_cells};
use crate::diagnostics;
use crate::failure::Failure;
use crate::hill::{self, HillFile};
use crate::options::count;
use crate::output::{Output, merged, terminal_width};
use crate::progress::Progress;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, number, percent, time};

const DEFAULT_GAMES: u64 = 200;
const DEFAULT_HILL_SIZE: u64 = 10;
const MAX_DECKS: usize = ruleplay_catalog::Field::MAX_DECKS;

#[derive(clap::Args)]
pub struct Args {
    /// `.fw` files, `RULES.bf+BUFFER.txt` pairs, folders, or bundled decks; `standard` and
    /// `beginner` stand for all of those
    #[arg(value_name = "DECK", required_unless_present = "hill")]
    decks: Vec<PathBuf>,
    /// How many games each pair of decks plays, half from each seat [default: 200]
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_CONTEST_GAMES))]
    games: Option<u64>,
    /// Keep a king-of-the-hill list in this file; the decks are its challengers
    #[arg(long, value_name = "FILE")]
    hill: Option<PathBuf>,
    /// How many decks a new hill holds [default: 10]
    #[arg(long, value_name = "N", requires = "hill", value_parser = count(1..=Hill::MAX_SIZE as u64))]
    size: Option<u64>,
    /// Show how the challengers would fare, and leave the hill as it is
    #[arg(long, requires = "hill")]
    dry_run: bool,
    #[command(flatten)]
    contest: ContestArgs,
}

impl Args {
    /// Games come in pairs, so an odd number is rounded up.
    fn games(&self) -> Option<u64> {
        self.games.map(|games| games.next_multiple_of(2))
    }
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let report = match &args.hill {
        None => rank(args)?,
        Some(path) => challenge(args, path)?,
    };
    output.result(|| report.to_json(), || report.to_text())?;
    if report.played.was_stopped() {
        let (done, all) = (2 * report.played.meetings.rounds, 2 * report.played.contest.rounds);
        diagnostics::warn(format!("interrupted after {done} of {all} games a pair"));
    }
    Ok(())
}

fn rank(args: &Args) -> Result<TournamentOutput, Failure> {
    let (settings, seats) = (args.contest.settings()?, args.contest.seats()?);
    let field = Field::read(Vec::new(), &args.decks, settings, seats, &args.contest)?;
    if field.decks.entrants.len() < 2 {
        let edition = field.decks.edition.as_str();
        let hint = format!("add another, or `{edition}` for the bundled ones");
        return Err(Diagnostic::error(None, "a tournament needs two decks or more")
            .hint(hint)
            .into());
    }
    let played =
        play(&field, args.games().unwrap_or(DEFAULT_GAMES), args.contest.job.seed()?, args)?;
    let ranking = played.meetings.ranking(&Vec::from_iter(0..field.decks.entrants.len()));
    let all_names = field.decks.names();
    let names = ranking.iter().map(|standing| all_names[standing.entrant].clone()).collect();
    Ok(TournamentOutput { field, played, ranking, names, hill: None })
}

fn challenge(args: &Args, path: &Path) -> Result<TournamentOutput, Failure> {
    let mut file = open_hill(args, path)?;
    let (settings, seats, members) = (file.settings()?, file.seats()?, file.hill.members.len());
    if args.decks.is_empty() && members == 0 {
        let message = format!("there is no hill in `{}` yet", path.display());
        return Err(Diagnostic::error(None, message)
            .hint("name the decks to start it with")
            .into());
    }
    let mut field =
        Field::read(file.members(&settings)?, &args.decks, settings, seats, &args.contest)?;
    drop_repeats(&mut field, &file.hill);
    let is_entry = field.decks.entrants.len() > members && !args.dry_run;
    if is_entry {
        file.check_writable()?;
    }
    let played = play(&field, file.hill.games, file.hill.seed, args)?;
    let challengers = field.decks.entrants[members..].iter().map(|entrant| Member {
        name: entrant.name().to_owned(),
        age: 0,
        text: entrant.text.clone(),
    });
    let (challenges, ranking) = file.hill.challenge(challengers.collect(), &played.meetings);
    let joined = challenges.iter().any(|challenge| challenge.fate != Fate::Failed);
    let written = is_entry && joined && !played.was_stopped();
    if written {
        file.save()?;
    }
    let names = file.hill.members.iter().map(|member| member.name.clone()).collect();
    Ok(TournamentOutput {
        field,
        played,
        ranking,
        names,
        hill: Some(HillNews { file, challenges, written }),
    })
}

/// A new hill takes its conditions from the options, and an old one holds the options to its own.
fn open_hill(args: &Args, path: &Path) -> Result<HillFile, Failure> {
    let fresh = Hill {
        engine: hill::ENGINE.to_owned(),
        size: args.size.unwrap_or(DEFAULT_HILL_SIZE) as usize,
        games: args.games().unwrap_or(DEFAULT_GAMES),
        seed: args.contest.job.seed()?,
        seats: args.contest.seats()?.map(|seat| seat.to_string()),
        options: args.contest.settings()?.changes().into_iter().collect(),
        members: Vec::new(),
    };
    let file = HillFile::open(path, fresh)?;
    let (hill, settings) = (&file.hill, file.settings()?);
    if args.size.is_some_and(|size| size != hill.size as u64) {
        return Err(file.mismatch("--size", &format!("room for {}", hill.size)).into());
    }
    if args.games().is_some_and(|games| games != hill.games) {
        return Err(file
            .mismatch("--games", &format!("{} games a pair", number(hill.games)))
            .into());
    }
    if args.contest.asked_seats()?.is_some_and(|seats| file.seats().ok() != Some(seats)) {
        return Err(file
            .mismatch("--seats", &format!("the seats {}", hill.seats.join(",")))
            .into());
    }
    let mut asked = settings.clone();
    for (name, value) in &args.contest.rules.options().settings {
        asked.set(name, value)?;
    }
    if asked != settings {
        let own: Vec<_> =
            hill.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let own = if own.is_empty() { "the default settings".to_owned() } else { own.join(" ") };
        return Err(file.mismatch("--set", &own).into());
    }
    if args.contest.job.seed.is_some_and(|seed| seed != hill.seed.into()) {
        diagnostics::warn(format!(
            "`--seed` has no effect: this hill keeps its own, {}",
            hill.seed
        ));
    }
    Ok(file)
}

/// Leaves out each challenger that is a copy of a member, or of an earlier challenger.
fn drop_repeats(field: &mut Field, hill: &Hill) {
    for challenger in field.decks.entrants.split_off(hill.members.len()) {
        match field.decks.entrants.iter().position(|other| other.deck.plays_like(&challenger.deck))
        {
            None => field.decks.entrants.push(challenger),
            Some(twin) => {
                let twin = match hill.members.get(twin) {
                    Some(member) => format!("on the hill already, as {}", member.name),
                    None => format!("the same deck as `{}`", field.decks.entrants[twin].origin),
                };
                diagnostics::note(format!("`{}` is {twin}", challenger.origin));
            }
        }
    }
}

struct Played {
    contest: Contest,
    meetings: Meetings,
    time: Duration,
}

impl Played {
    fn was_stopped(&self) -> bool {
        self.meetings.rounds < self.contest.rounds
    }
}

fn play(field: &Field, games_a_pair: u64, seed: u64, args: &Args) -> Result<Played, Diagnostic> {
    if field.decks.entrants.len() > MAX_DECKS {
        let message = format!("a tournament may have up to {} decks", number(MAX_DECKS as u64));
        return Err(Diagnostic::error(None, message));
    }
    let contest =
        field.contest(games_a_pair / 2, field.decks.pairs(), seed, args.contest.job.threads())?;
    let template = "{bar:20} {human_pos} of {human_len} games, {eta} to go; Ctrl-C stops";
    let (mut progress, started) =
        (Progress::start(games_a_pair * field.decks.pairs(), template), Instant::now());
    let meetings = tournament(
        field.decks.entrants.len(),
        |seats| field.decks.duel(seats),
        &contest,
        &mut progress,
    );
    Ok(Played { contest, meetings, time: started.elapsed() })
}

struct TournamentOutput {
    field: Field,
    played: Played,
    ranking: Vec<Standing>,
    /// In the order of the ranking.
    names: Vec<String>,
    hill: Option<HillNews>,
}

struct HillNews {
    /// Its members are in the order of the ranking.
    file: HillFile,
    challenges: Vec<Challenge>,
    written: bool,
}

impl TournamentOutput {
    /// The score of one row of the ranking against each, if they have met.
    fn scores(&self, row: &Standing) -> impl Iterator<Item = Option<f64>> {
        self.ranking.iter().map(|column| self.played.meetings.score(row.entrant, column.entrant))
    }

    fn age(&self, rank: usize) -> Option<u64> {
        self.hill.as_ref().map(|news| news.file.hill.members[rank].age)
    }

    fn to_json(&self) -> Value {
        let Played { contest, meetings, time } = &self.played;
        let row = |(rank, standing): (usize, &Standing)| {
            let origin = match self.age(rank) {
                Some(age) => json!({ "age": age }),
                None => json!({ "file": self.field.decks.entrants[standing.entrant].origin }),
            };
            let own = json!({ "rank": rank + 1, "name": self.names[rank] });
            merged([own, standing.to_json(), origin])
        };
        let own = json!({
            "games": meetings.games(),
            "games_per_pair": 2 * meetings.rounds,
            "seconds": time.as_secs_f64(),
            "stopped": self.played.was_stopped().then_some("interrupted"),
            "ranking": self.ranking.iter().enumerate().map(row).collect::<Vec<_>>(),
            "matrix": Vec::from_iter(self.ranking.iter().map(|row| Vec::from_iter(self.scores(row)))),
            "hill": self.hill.as_ref().map(HillNews::to_json),
        });
        merged([self.field.to_json(contest), own])
    }

    fn to_text(&self) -> String {
        let Played { contest, meetings, time: taken } = &self.played;
        let title = style(format!("Format War, {}", self.field.decks.edition)).bold();
        let heading = format!(
            "{title}: {}, {} a pair, {}, seed {}",
            counted(self.ranking.len() as u64, "deck"),
            counted(2 * meetings.rounds as u64, "game"),
            self.field.seats_as_text(),
            contest.seed,
        );
        let speed = format!("{} in {}", counted(meetings.games(), "game"), time(*taken));
        let news = self.hill.as_ref().map(HillNews::to_text).unwrap_or_default();
        let (conditions, ranking, matrix) = (self.field.conditions(), self.table(), self.matrix());
        format!("{heading}\n{conditions}\n{ranking}{matrix}\n{}\n{news}", style(speed).dim())
    }

    fn table(&self) -> String {
        let mut columns = vec![("#", Right), ("Deck", Left)];
        columns.extend(STANDING_COLUMNS.map(|heading| (heading, Right)));
        columns.extend(self.hill.as_ref().map(|_| ("Age", Right)));
        let mut table = TextTable::new(&columns);
        for (rank, standing) in self.ranking.iter().enumerate() {
            let lead = [(rank + 1).to_string(), shown(&self.names[rank])];
            table.row(
                lead.into_iter()
                    .chain(standing_as_cells(standing))
                    .chain(self.age(rank).map(number)),
            );
        }
        table.draw()
    }

    /// In blocks of as many columns as the terminal holds.
    fn matrix(&self) -> String {
        const COLUMN: usize = "  100".len();
        if self.ranking.len() < 2 {
            return String::new();
        }
        let numbers: Vec<_> = (1..=self.ranking.len()).map(|rank| rank.to_string()).collect();
        let names: Vec<_> = self.names.iter().map(|name| shown(name)).collect();
        let longest_name = names.iter().map(|name| console::measure_text_width(name)).max();
        let room = |width: usize| width.saturating_sub(COLUMN + longest_name.unwrap_or(0)) / COLUMN;
        let per_block = terminal_width().map_or(numbers.len(), room).max(1);
        let cell = |score: Option<f64>| match score.map(whole_percent) {
            None => style("  -".to_owned()).dim(),
            Some(score) if score > 50.0 => style(format!("{score:3}")).green(),
            Some(score) => style(format!("{score:3}")),
        };
        let mut text = "\nEach row's score against each column, in percent:".to_owned();
        for (block, headings) in numbers.chunks(per_block).enumerate() {
            let mut columns = vec![("", Right), ("", Left)];
            columns.extend(headings.iter().map(|heading| (heading.as_str(), Right)));
            let mut table = TextTable::new(&columns);
            for (rank, row) in self.ranking.iter().enumerate() {
                let scores = self.scores(row).skip(block * per_block).take(per_block);
                let lead = [numbers[rank].clone(), names[rank].clone()];
                table.row(lead.into_iter().chain(scores.map(|score| cell(score).to_string())));
            }
            text += &format!("\n{}", table.draw());
        }
        text
    }
}

impl HillNews {
    fn to_json(&self) -> Value {
        let challenge = |challenge: &Challenge| {
            let (rank, pushed_off) = match &challenge.fate {
                Fate::Joined { rank, pushed_off } => (Some(rank), pushed_off.as_ref()),
                Fate::Failed => (None, None),
            };
            let own = json!({
                "name": challenge.name,
                "joined": rank.is_some(),
                "rank": rank,
                "pushed_off": pushed_off.map(|member| &member.name),
            });
            merged([own, challenge.standing.to_json()])
        };
        json!({
            "file": self.file.path.to_string_lossy(),
            "size": self.file.hill.size,
            "written": self.written,
            "challengers": self.challenges.iter().map(challenge).collect::<Vec<_>>(),
        })
    }

    fn to_text(&self) -> String {
        let joins = if self.written { "joins" } else { "would join" };
        let line = |challenge: &Challenge| {
            let record = challenge.standing.record;
            let score = match record.games() {
                0 => String::new(),
                _ => format!(" scores {} against the hill, and", percent(record.score())),
            };
            let fate = match &challenge.fate {
                Fate::Failed => "stays off".to_owned(),
                Fate::Joined { rank, pushed_off: None } => format!("{joins} at number {rank}"),
                Fate::Joined { rank, pushed_off: Some(Member { name, age, .. }) } => {
                    format!("{joins} at number {rank}, pushing off {}, aged {age}", shown(name))
                }
            };
            format!("{}{score} {fate}.\n", style(shown(&challenge.name)).bold())
        };
        let (path, hill) = (self.file.path.to_string_lossy(), &self.file.hill);
        let (path, places) = (printable(&path), counted(hill.size as u64, "place"));
        let state = match (self.written, self.file.is_new()) {
            (true, _) => {
                format!("The hill {path} now has {} of its {places} taken.", hill.members.len())
            }
            (false, true) => format!("The hill {path} was not written."),
            (false, false) => format!("The hill {path}, of {places}, is unchanged."),
        };
        format!("\n{}{state}\n", self.challenges.iter().map(line).collect::<String>())
    }
}

/// Halves go to the even side, so that the two scores of a pair add up to 100.
fn whole_percent(score: f64) -> f64 {
    ((score * 1e6).round() / 1e4).round_ties_even()
}
