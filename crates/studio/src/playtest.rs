//! The quick playtest. Runs of consecutive games add up, so a browser can share one out among workers.

use ruleplay_catalog::{Engine, with_game};
use ruleplay_core::FullGame;
use ruleplay_lab::{Example, Plan, SECOND, Watcher, affordable_games, playtest};
use ruleplay_search::seats::{Bot, Lineup};
use serde::{Deserialize, Serialize};

use crate::Refusal;
use crate::play::digits;
use crate::setup::{Games, Setup};

/// What one may cost whose games nobody has named, and how many it has at least.
const COST: u64 = SECOND;
const FEWEST_GAMES: u64 = 50;
const MOST_GAMES: u64 = 100_000;
const GAMES_WITH_BOTS: u64 = 100;

#[derive(Deserialize)]
pub struct Wanted {
    setup: Setup,
    #[serde(deserialize_with = "digits")]
    seed: u64,
    #[serde(default)]
    first: u64,
    games: Option<u64>,
    /// For every seat. With none they play at random.
    bot: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub games: u64,
    pub wins: Vec<u64>,
    pub undecided: u64,
    pub unfinished: u64,
    pub lengths: Sample,
    /// By seat.
    pub scores: Vec<Sample>,
    pub problems: Vec<Trouble>,
    /// Whether it ended early, since many games never do.
    pub gave_up: bool,
    /// Whether the rules could not be compiled here.
    pub interpreted: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sample {
    pub count: u64,
    pub sum: f64,
    pub squares: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trouble {
    pub kind: String,
    pub line: Option<u32>,
    pub reason: String,
    pub message: String,
    pub games: u64,
    /// The shortest.
    pub game: Played,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    seed: String,
    moves: Vec<String>,
}

impl From<&Example> for Played {
    fn from(example: &Example) -> Played {
        Played { seed: example.seed.to_string(), moves: example.moves.clone() }
    }
}

pub fn run(
    games: &Games,
    wanted: &Wanted,
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Result<Tally, Refusal> {
    let opened = &games.compiled(&wanted.setup)?.opened;
    let tally = with_game!(&opened.game, game => tally(game, wanted, threads, watcher))?;
    Ok(Tally { interpreted: opened.engine == Some(Engine::Interpreter), ..tally })
}

fn tally<G: FullGame>(
    game: &G,
    wanted: &Wanted,
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Result<Tally, Refusal> {
    let bot =
        wanted.bot.as_deref().map_or(Ok(Bot::Random), str::parse).map_err(Refusal::because)?;
    let lineup = Lineup::new(game, &vec![bot; game.facts().players])?;
    let mut plan = Plan {
        first: wanted.first,
        threads,
        ..Plan::with_lineup(wanted.games, wanted.seed, lineup)
    };
    plan.games = wanted.games.unwrap_or_else(|| match plan.lineup.is_all_random() {
        true => affordable_games(game, &plan, COST, FEWEST_GAMES).min(MOST_GAMES),
        false => GAMES_WITH_BOTS,
    });
    let test = playtest(game, &plan, watcher);
    let squares =
        test.lengths.iter().map(|(length, games)| f64::from(length).powi(2) * games as f64);
    let problems = test.problems.iter().map(|it| Trouble {
        kind: it.trouble.as_str().to_owned(),
        line: it.site.line,
        reason: it.site.reason.to_owned(),
        message: it.message(plan.cap),
        games: it.games,
        game: (&it.example).into(),
    });
    let scores = test.scores.iter().map(|it| Sample {
        count: it.games,
        sum: it.sum as f64,
        squares: it.sum_of_squares as f64,
    });
    Ok(Tally {
        games: test.games,
        undecided: test.counts.draws + test.counts.lost,
        unfinished: test.counts.stuck + test.counts.capped + test.counts.faults,
        lengths: Sample {
            count: test.games,
            sum: test.lengths.decisions() as f64,
            squares: squares.sum(),
        },
        scores: scores.collect(),
        problems: problems.collect(),
        gave_up: test.stop.is_some(),
        interpreted: false,
        wins: test.wins,
    })
}

impl Sample {
    fn add(&mut self, more: &Sample) {
        *self = Sample {
            count: self.count + more.count,
            sum: self.sum + more.sum,
            squares: self.squares + more.squares,
        };
    }
}

impl Tally {
    /// With the games that follow.
    pub fn and(mut self, later: Tally) -> Tally {
        self.games += later.games;
        self.undecided += later.undecided;
        self.unfinished += later.unfinished;
        self.gave_up |= later.gave_up;
        self.lengths.add(&later.lengths);
        self.wins.iter_mut().zip(later.wins).for_each(|(wins, more)| *wins += more);
        self.scores.iter_mut().zip(&later.scores).for_each(|(scores, more)| scores.add(more));
        for new in later.problems {
            match self
                .problems
                .iter_mut()
                .find(|it| (&it.kind, it.line, &it.reason) == (&new.kind, new.line, &new.reason))
            {
                Some(known) if new.game.moves.len() < known.game.moves.len() => {
                    *known = Trouble { games: known.games + new.games, ..new }
                }
                Some(known) => known.games += new.games,
                None => self.problems.push(new),
            }
        }
        self
    }
}
