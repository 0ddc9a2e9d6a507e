use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ruleplay_catalog::{AnyGame, Format, Holder, Input, Messages, map_game, with_game};
use ruleplay_core::{Diagnostic, Facts, FullGame, Game as _, Match, Severity};
use ruleplay_lab::{Depth, MAX_DEPTH, Plan, Unwatched, perft, playtest};
use ruleplay_search::threads::thread_count;

use crate::{Error, Play, Playtest};

/// The choices that are made before play.
#[derive(Clone, Debug, Default)]
pub struct Options {
    rules: ruleplay_catalog::Options,
    threads: Option<usize>,
}

impl Options {
    /// The fewest players that the rules allow, the rules' own options, and all cores.
    pub fn new() -> Options {
        Options::default()
    }

    /// How many play.
    #[must_use]
    pub fn players(mut self, players: usize) -> Options {
        self.rules.players = Some(players);
        self
    }

    /// Changes an option of the game, as `--set name=value` does.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Options {
        self.rules.settings.push((name.to_owned(), value.to_string()));
        self
    }

    /// Chooses a level of a set by its id, as `--level` does.
    #[must_use]
    pub fn level(mut self, id: impl fmt::Display) -> Options {
        self.rules.level = Some(id.to_string());
        self
    }

    /// The most threads for [`Game::playtest`] and [`Game::perft`], or 0 for all cores. Results do
    /// not depend on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Options {
        self.threads = (threads > 0).then_some(threads);
        self
    }
}

/// Compiled rules, with the player count and options fixed. Clones share them.
#[derive(Clone)]
pub struct Game {
    rules: Arc<AnyGame<Shared>>,
    warnings: Arc<[String]>,
    threads: usize,
}

struct Shared;

impl Holder for Shared {
    type Of<G: FullGame> = Arc<G>;
}

impl Game {
    /// Opens the bundled game of this name, or else the file at this path. The game of a record
    /// starts after its last move. Where the current folder has a `hearts.bgl`, the name `hearts` is
    /// refused, and `bundled:hearts` is the bundled game.
    pub fn load(game: impl AsRef<Path>, options: &Options) -> Result<Game, Error> {
        let mut messages = Messages::default();
        match ruleplay_catalog::find(game.as_ref(), &mut messages) {
            Some(input) => Game::open(&input, options, messages),
            None => Err(Error::of_all(&messages)),
        }
    }

    /// Opens the Format War duel of two decks, by seat: each a bundled deck's name, or a path.
    pub fn load_duel(decks: [impl AsRef<Path>; 2], options: &Options) -> Result<Game, Error> {
        let mut messages = Messages::default();
        match ruleplay_catalog::find_duel(decks.each_ref().map(AsRef::as_ref), &mut messages) {
            Some(input) => Game::open(&input, options, messages),
            None => Err(Error::of_all(&messages)),
        }
    }

    /// Compiles rules that are written in Board Game Language.
    pub fn from_bgl(text: &str, options: &Options) -> Result<Game, Error> {
        Game::open(&Input::new(Format::Bgl, "rules", text), options, Messages::default())
    }

    fn open(input: &Input, options: &Options, mut messages: Messages) -> Result<Game, Error> {
        let opened = input.open(&options.rules, &mut messages);
        let opened = opened.ok_or_else(|| Error::of_all(&messages))?;
        Ok(Game {
            rules: Arc::new(map_game!(opened.game, game => Arc::new(game))),
            warnings: messages.of(Severity::Warning).map(ToString::to_string).collect(),
            threads: thread_count(options.threads),
        })
    }

    fn facts(&self) -> &Facts {
        with_game!(&*self.rules, game => game.facts())
    }

    /// The name that the rules give the game.
    pub fn name(&self) -> &str {
        &self.facts().name
    }

    /// How many play.
    pub fn players(&self) -> usize {
        self.facts().players
    }

    /// Likely mistakes in the rules, for people to read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Sets up one game. Its rolls and shuffles come from `seed`.
    pub fn start(&self, seed: u64) -> Play {
        with_game!(&*self.rules, game => Play(Box::new(Match::new(Arc::clone(game), seed))))
    }

    /// Plays games between random seats, and stops each at 10,000 decisions. The figures are those
    /// of `ruleplay playtest` with the same `--games` and `--seed`.
    pub fn playtest(&self, games: u64, seed: u64) -> Playtest {
        let plan = Plan { threads: self.threads, ..Plan::new(Some(games), seed) };
        Playtest::of(
            with_game!(&*self.rules, game => playtest(&**game, &plan, &mut Unwatched)),
            seed,
        )
    }

    /// Counts the sequences of exactly 1, 2, ... `depth` decisions. A game that has ended, by a
    /// fault too, is not extended. It fails if `depth` is over a million.
    pub fn perft(&self, depth: usize, seed: u64) -> Result<Vec<u64>, Error> {
        if depth > MAX_DEPTH {
            let message = format!("the depth is {depth}, but the most is {MAX_DEPTH}");
            return Err(Error::of(Diagnostic::error(None, message)));
        }
        let threads = self.threads;
        Ok(with_game!(&*self.rules, it => perft(&**it, seed, Depth::Decisions(depth), threads, &mut Unwatched))
            .counts)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Game");
        fields.field("name", &self.name()).field("players", &self.players()).finish_non_exhaustive()
    }
}
