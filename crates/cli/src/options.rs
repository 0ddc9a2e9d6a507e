//! The options that commands share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ruleplay_catalog::{Engine, Input, Messages, Opened, Options, Record, with_game};
use ruleplay_core::{Diagnostic, Facts, Game, Seed, Severity, printable};
use ruleplay_search::threads::thread_count;

use crate::diagnostics;
use crate::failure::Failure;
use crate::grouping::ungrouped;
use crate::words::{counted, number, quoted};

const MAX_THREADS: u64 = 1024;

/// Before play, only so many warnings are drawn: they must not bury the result.
const WARNINGS_BEFORE_PLAY: usize = 3;

/// What is fixed before play.
#[derive(clap::Args)]
pub struct RulesArgs {
    /// How many play [default: the fewest that the rules allow]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Change an option or any number of the rules, such as Smithy.cost=5; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// What runs BGL or Format War rules; both play the same games [default: native]
    #[arg(long, value_parser = engine())]
    engine: Option<Engine>,
}

impl RulesArgs {
    pub fn options(&self) -> Options {
        Options {
            players: self.players,
            settings: self.settings.clone(),
            level: None,
            engine: self.engine,
        }
    }
}

/// Where a job's chance comes from, and how many threads share it.
#[derive(clap::Args)]
pub struct JobArgs {
    /// Makes all chance repeatable [default: a fresh one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
    /// The most threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_THREADS))]
    threads: Option<u64>,
}

impl JobArgs {
    pub fn threads(&self) -> usize {
        thread_count(self.threads.map(|threads| threads as usize))
    }

    /// The seed that was given, or a fresh one that is short enough to type.
    pub fn seed(&self) -> Result<u64, Diagnostic> {
        match self.seed {
            Some(seed) => number_of(seed),
            None => getrandom::u32().map(u64::from).map_err(|error| {
                Diagnostic::error(None, format!("cannot draw a fresh seed: {error}"))
                    .hint("give one with `--seed`")
            }),
        }
    }
}

/// For a command that plays many games.
pub fn number_of(seed: Seed) -> Result<u64, Diagnostic> {
    let Seed::Number(number) = seed else {
        let error = Diagnostic::error(None, "this command takes a number for `--seed`, not a key");
        return Err(error.hint("a key repeats one game, in `run`, `play` or `render`"));
    };
    Ok(number)
}

/// A game, and how to play it.
#[derive(clap::Args)]
pub struct GameArgs {
    /// A bundled game's name (see `ruleplay list`), the path of a file or record, or a Format War deck
    game: PathBuf,
    /// In Format War, the deck of player 2
    #[arg(value_name = "DECK")]
    second_deck: Option<PathBuf>,
    /// Which level of a set (.json) to take
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    pub job: JobArgs,
}

/// What `GAME` led to, and what there was to say while it was read.
pub struct Found {
    pub input: Input,
    messages: Messages,
}

impl Found {
    pub fn record(&self) -> Option<&Record> {
        match &self.input {
            Input::Record(record) => Some(record),
            _ => None,
        }
    }
}

impl GameArgs {
    /// Opens the game and shows its warnings. A record's starts after its last move.
    pub fn open(&self) -> Result<Opened, Failure> {
        self.open_input(&self.find()?)
    }

    pub fn options(&self) -> Options {
        Options { level: self.level.clone(), ..self.rules.options() }
    }

    /// Opens the game with other options, and returns its warnings untold.
    pub fn open_with(&self, options: &Options) -> Result<(Opened, Messages), Failure> {
        let Found { input, mut messages } = self.find()?;
        match input.open(options, &mut messages) {
            Some(opened) => Ok((opened, messages)),
            None => Err(Failure::Refused(messages)),
        }
    }

    /// Reads the game's files.
    pub fn find(&self) -> Result<Found, Failure> {
        let mut messages = Messages::default();
        let input = match &self.second_deck {
            None => ruleplay_catalog::find(&self.game, &mut messages),
            Some(second) => ruleplay_catalog::find_duel([&self.game, second], &mut messages),
        };
        match input {
            Some(input) => Ok(Found { input, messages }),
            None => Err(Failure::Refused(messages)),
        }
    }

    pub fn open_input(&self, found: &Found) -> Result<Opened, Failure> {
        let mut messages = found.messages.clone();
        let opened = found.input.open(&self.options(), &mut messages);
        self.admit(opened, messages)
    }

    /// Opens a record's game, too, before its first move. The record that comes with the game is
    /// the one that was found, or else one with no moves.
    pub fn open_from_its_start(&self, found: &Found) -> Result<(Opened, Record), Failure> {
        let opened = match found.record() {
            None => self.open_input(found)?,
            Some(record) => {
                let mut messages = found.messages.clone();
                self.admit(record.open(&self.options(), &mut messages), messages)?
            }
        };
        let record = Record::new(&found.input, &opened);
        Ok((opened, record))
    }

    /// The same, for a command that plays that very game.
    pub fn open_at_start(&self, found: &Found) -> Result<(Opened, Record), Failure> {
        let (opened, record) = self.open_from_its_start(found)?;
        if self.reseeds(found) && with_game!(&opened.game, game => game.facts().chance) {
            let error = Diagnostic::error(None, "`--seed` is not the seed of the record's game");
            return Err(error.hint("a record fixes its rolls and shuffles; leave that out").into());
        }
        Ok((opened, record))
    }

    /// Whether the game is a record, and `--seed` is not its own.
    pub fn reseeds(&self, found: &Found) -> bool {
        found.record().zip(self.job.seed).is_some_and(|(record, seed)| record.seed != seed)
    }

    fn admit(&self, opened: Option<Opened>, messages: Messages) -> Result<Opened, Failure> {
        let Some(opened) = opened else { return Err(Failure::Refused(messages)) };
        tell_warnings(&messages, &self.command("check"));
        Ok(opened)
    }

    pub fn path(&self) -> &Path {
        &self.game
    }

    /// The seed of a command whose only chance is the game's own, if one was given or is needed.
    pub fn seed_of_game(&self, facts: &Facts) -> Result<Option<Seed>, Diagnostic> {
        self.seed_if(facts.chance, "this game has chance")
    }

    /// The seed that was given, or else a fresh one if it is `needed`, which is told with `why`.
    pub fn seed_if(&self, needed: bool, why: &str) -> Result<Option<Seed>, Diagnostic> {
        if self.job.seed.is_some() || !needed {
            return Ok(self.job.seed);
        }
        let seed = self.job.seed()?;
        diagnostics::note(format!("{why}; `--seed {seed}` repeats it"));
        Ok(Some(seed.into()))
    }

    /// The command of this name that plays these moves of this game again.
    pub fn repeat_command(&self, name: &str, seed: Option<u64>, moves: &str) -> String {
        let mut command = self.command(name);
        if let Some(seed) = seed {
            command += &format!(" --seed {seed}");
        }
        if !moves.is_empty() {
            command += &format!(" --moves {}", quoted(moves));
        }
        printable(&command).into_owned()
    }

    /// A command on this game, with its players and settings.
    fn command(&self, name: &str) -> String {
        let mut command = format!("ruleplay {name}");
        for path in std::iter::once(&self.game).chain(&self.second_deck) {
            let path = path.to_string_lossy();
            let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
            command += &format!(" {}", quoted(&path));
        }
        if let Some(level) = &self.level {
            command += &format!(" {}", quoted(&format!("--level={level}")));
        }
        if let Some(players) = self.rules.players {
            command += &format!(" --players {players}");
        }
        for (name, value) in &self.rules.settings {
            command += &format!(" --set {}", quoted(&format!("{name}={value}")));
        }
        command
    }
}

/// Shows the warnings of something that is about to be played; `check` is a command that shows all.
pub fn tell_warnings(messages: &Messages, check: &str) {
    // Those with no place are about this run, such as a slower engine, and are always shown.
    let (in_text, general): (Vec<_>, Vec<_>) =
        messages.of(Severity::Warning).partition(|warning| warning.diagnostic.span.is_some());
    let shown = in_text.iter().take(WARNINGS_BEFORE_PLAY);
    diagnostics::tell_all(shown.chain(&general).copied());
    if in_text.len() > WARNINGS_BEFORE_PLAY {
        let more = counted((in_text.len() - WARNINGS_BEFORE_PLAY) as u64, "more warning");
        diagnostics::note(format!("`{check}` shows {more}"));
    }
}

/// Reads a whole number within `range`. Its digits may be grouped, as the program prints them.
pub fn count(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        ungrouped(text).parse().ok().filter(|n| range.contains(n)).ok_or_else(|| {
            let (least, most) = (number(*range.start()), number(*range.end()));
            format!("it must be a whole number from {least} to {most}")
        })
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), ungrouped(value))),
        _ => Err("write a name, `=` and a value, as in `--set width=8`"),
    }
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.map(Engine::as_str)).try_map(|name| {
        Engine::ALL.into_iter().find(|engine| engine.as_str() == name).ok_or("no such engine")
    })
}
