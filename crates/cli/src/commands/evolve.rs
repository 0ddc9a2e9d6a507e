//! `ruleplay evolve`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use console::style;
use ruleplay_catalog::{Destination, Replace};
use ruleplay_core::{Diagnostic, printable};
use ruleplay_format_war::{Breeder, Deck};
use ruleplay_lab::Unwatched;
use ruleplay_lab::contest::{Breeding, Contest, Evolved, Standing, evolve, tournament};
use serde_json::{Value, json};

use crate::contest::{ContestArgs, Field, STANDING_COLUMNS, shown, standing_as_cells};
use crate::diagnostics;
use crate::failure::Failure;
use crate::options::count;
use crate::output::{Output, merged};
use crate::progress::Progress;
use crate::saving::ForceArgs;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, listed, number, percent, time, wrap};

const MAX_RIVALS: usize = 200;
/// Enough to tell the strongest rival, and no burden when there are many.
const MOST_ROUNDS_AMONG_RIVALS: usize = 200;
const COMMENT_WIDTH: usize = 78;

#[derive(clap::Args)]
pub struct Args {
    /// The decks to beat: `.fw` files, `RULES.bf+BUFFER.txt` pairs, folders, or bundled decks;
    /// `standard` and `beginner` stand for all of those
    #[arg(value_name = "DECK", required = true)]
    decks: Vec<PathBuf>,
    /// Where to write the new deck [default: evolved.fw, or evolved-2.fw if that exists, and so on]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// How long to breed
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = count(1..=1_000_000))]
    generations: u64,
    /// How many children each generation has
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = count(2..=10_000))]
    population: u64,
    /// How many games, on fresh seeds, test the new deck
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = count(1..=10_000_000))]
    games: u64,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let (settings, seats) = (args.contest.settings()?, args.contest.seats()?);
    let field = Field::read(Vec::new(), &args.decks, settings, seats, &args.contest)?;
    let rivals: Vec<_> = field.decks.entrants.iter().map(|entrant| entrant.deck.clone()).collect();
    if rivals.len() > MAX_RIVALS {
        let message = format!("a deck may be bred against up to {MAX_RIVALS} others");
        return Err(Diagnostic::error(None, message).into());
    }
    let file = destination(args, &field)?;
    let path = file.path().to_owned();
    let (count, job) = (rivals.len() as u64, &args.contest.job);
    let test = field.contest(args.games.div_ceil(2 * count), count, job.seed()?, job.threads())?;
    let plan =
        Breeding { generations: args.generations, population: args.population as usize, test };
    let breeder = Breeder::new(field.decks.edition, &field.decks.settings, field.decks.engine)?;

    let template = "{bar:20} {pos} of {len} generations, {eta} to go; Ctrl-C keeps the best so far";
    let (mut progress, started) = (Progress::start(plan.generations, template), Instant::now());
    let mut evolved = evolve(&breeder, &rivals, &plan, &mut progress);
    let strongest_first = rank_rivals(&field, &plan.test);
    drop(progress);

    evolved.genome = evolved.genome.named(&path.file_stem().unwrap_or_default().to_string_lossy());
    let report =
        EvolveOutput { field, plan, evolved, strongest_first, path, time: started.elapsed() };
    // The deck is shown even if it cannot be written, so that the work is not lost.
    let written = file.write(report.file().as_bytes());
    output.result(|| report.to_json(written.is_ok()), || report.to_text(written.is_ok()))?;
    if report.was_stopped() {
        let (done, all) = (report.evolved.generations, counted(args.generations, "generation"));
        diagnostics::warn(format!("interrupted after {done} of {all}"));
    }
    written.as_ref().err().inspect(|error| diagnostics::tell(error, None));
    Failure::unless(written.is_ok())
}

fn destination(args: &Args, field: &Field) -> Result<Destination, Diagnostic> {
    let numbered = (2..).map(|number| format!("evolved-{number}.fw"));
    let mut free = std::iter::once("evolved.fw".to_owned()).chain(numbered).map(PathBuf::from);
    let path = args
        .output
        .clone()
        .or_else(|| free.find(|path| path.symlink_metadata().is_err()))
        .unwrap_or_default();
    let is_it = |origin: &str| {
        path.canonicalize()
            .is_ok_and(|path| Path::new(origin).canonicalize().is_ok_and(|it| it == path))
    };
    let refusal = if field.decks.entrants.iter().any(|entrant| is_it(&entrant.origin)) {
        "it is one of the decks to beat"
    } else if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fw")) {
        "the name of a deck's file must end in .fw"
    } else {
        return args.force.claim(&path, Replace::Nothing);
    };
    Err(Diagnostic::error(None, format!("will not write `{}`: {refusal}", path.display())))
}

fn rank_rivals(field: &Field, test: &Contest) -> Vec<usize> {
    let (count, rounds) = (field.decks.entrants.len(), test.rounds.min(MOST_ROUNDS_AMONG_RIVALS));
    let contest = Contest { rounds, ..test.clone() };
    let meetings = tournament(count, |seats| field.decks.duel(seats), &contest, &mut Unwatched);
    meetings.ranking(&Vec::from_iter(0..count)).iter().map(|standing| standing.entrant).collect()
}

struct EvolveOutput {
    field: Field,
    plan: Breeding,
    evolved: Evolved<Deck>,
    /// The rivals, by a tournament among themselves.
    strongest_first: Vec<usize>,
    path: PathBuf,
    time: Duration,
}

impl EvolveOutput {
    fn against(&self, rivals: &[usize]) -> Standing {
        self.evolved.test.standing(self.field.decks.entrants.len(), rivals)
    }

    fn was_stopped(&self) -> bool {
        self.evolved.generations < self.plan.generations
    }

    fn file(&self) -> String {
        let record = self.against(&self.strongest_first).record;
        let names: Vec<_> = self.field.decks.names().iter().map(|name| shown(name)).collect();
        let changes = self.field.decks.settings.changes();
        let changes: String =
            changes.iter().map(|(name, value)| format!(", {name}={value}")).collect();
        let comment = format!(
            "Bred by `ruleplay evolve` against {} (seed {}, {} of {}, {}{changes}). \
             It scored {} in {} on fresh seeds.",
            listed(&names),
            self.plan.test.seed,
            counted(self.evolved.generations, "generation"),
            self.plan.population,
            self.field.seats_as_text(),
            percent(record.score()),
            counted(record.games(), "game"),
        );
        let comment: String =
            wrap(&comment, COMMENT_WIDTH).iter().map(|line| format!("# {line}\n")).collect();
        format!("{comment}{}", self.evolved.genome)
    }

    fn to_json(&self, written: bool) -> Value {
        let names = self.field.decks.names();
        let rival = |&rival: &usize| {
            let origin = &self.field.decks.entrants[rival].origin;
            let own = json!({ "name": names[rival], "file": origin });
            merged([own, self.against(&[rival]).to_json()])
        };
        let own = json!({
            "file": written.then(|| self.path.to_string_lossy()),
            "deck": self.file(),
            "generations": self.evolved.generations,
            "population": self.plan.population,
            "games_bred_on": self.evolved.games_bred_on,
            "seconds": self.time.as_secs_f64(),
            "stopped": self.was_stopped().then_some("interrupted"),
            "games": self.evolved.test.games(),
        });
        let standing = self.against(&self.strongest_first).to_json();
        let rivals = json!({ "rivals": Vec::from_iter(self.strongest_first.iter().map(rival)) });
        merged([self.field.to_json(&self.plan.test), own, standing, rivals])
    }

    fn to_text(&self, written: bool) -> String {
        let heading = format!(
            "{}: bred against {}, {}, seed {}",
            style(format!("Format War, {}", self.field.decks.edition)).bold(),
            counted(self.strongest_first.len() as u64, "deck"),
            self.field.seats_as_text(),
            self.plan.test.seed,
        );
        let deck = self.evolved.genome.to_string();
        let deck: String = printable(&deck)
            .lines()
            .map(|line| format!("{}\n", format!("  {line}").trim_end()))
            .collect();
        let work = format!(
            "{}, {} in {}",
            counted(self.evolved.generations, "generation"),
            counted(self.evolved.games_bred_on, "game"),
            time(self.time)
        );
        let wrote = match written {
            true => format!("Wrote {}\n", style(printable(&self.path.to_string_lossy())).bold()),
            false => String::new(),
        };
        format!(
            "{heading}\n{}\n{deck}\nIn {} games on seeds that it was not bred on:\n{}\n{}\n{wrote}",
            self.field.conditions(),
            number(self.evolved.test.games()),
            self.table(),
            style(work).dim(),
        )
    }

    fn table(&self) -> String {
        let mut columns = vec![("Against", Left)];
        columns.extend(STANDING_COLUMNS.map(|heading| (heading, Right)));
        columns.push(("", Left));
        let (mut table, names) = (TextTable::new(&columns), self.field.decks.names());
        let several = self.strongest_first.len() > 1;
        if several {
            let cells = standing_as_cells(&self.against(&self.strongest_first));
            let cells = ["All".to_owned()].into_iter().chain(cells);
            table.row(cells.map(|cell| style(cell).bold().to_string()));
        }
        for (rank, &rival) in self.strongest_first.iter().enumerate() {
            let note = (several && rank == 0).then(|| "the strongest".to_owned());
            let cells = standing_as_cells(&self.against(&[rival]));
            table.row([shown(&names[rival])].into_iter().chain(cells).chain(note));
        }
        table.draw()
    }
}
