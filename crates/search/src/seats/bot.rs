//! The kinds of bot, by the names that `--seats` takes.

use std::fmt;
use std::str::FromStr;

use ruleplay_core::closest;

use super::budget::Budget;
use super::guest::Guest;
use super::trained::{Brain, Level, SKILLED, Trained};

/// Each turn more makes a search several times slower, and at this depth a game takes seconds.
pub const MAX_DEPTH: u8 = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bot {
    /// Any legal move, each with the same chance.
    Random,
    /// The move after which the game's evaluation is best.
    Greedy,
    /// Alpha-beta over this many turns, from 1 to [`MAX_DEPTH`].
    Search(u8),
    /// Monte Carlo tree search.
    Mcts(Budget),
    /// `skilled`, or a bot's file.
    Trained(Trained),
    /// No name stands for one.
    Guest(Guest),
}

impl Bot {
    pub fn budget(&self) -> Option<Budget> {
        match *self {
            Bot::Mcts(budget) | Bot::Trained(Trained { level: Level::Search(budget), .. }) => {
                Some(budget)
            }
            _ => None,
        }
    }

    /// Whether a seed gives the same moves on every run.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.budget(), Some(Budget::Time(_)))
    }

    /// Whether it is `skilled`, at any level.
    pub fn needs_training(&self) -> bool {
        matches!(self, Bot::Trained(Trained { file: None, .. }))
    }

    /// A trained one with its brain. Where nothing was learned, a bot that needs none takes its seat,
    /// under its own name.
    #[must_use]
    pub fn with_brain(&self, brain: Option<Brain>) -> Bot {
        let Bot::Trained(trained) = self else { return self.clone() };
        match trained.level {
            _ if brain.is_some() => Bot::Trained(Trained { brain, ..trained.clone() }),
            Level::Easy => Bot::Mcts(Budget::Iterations(30)),
            Level::Medium => Bot::Mcts(Budget::Iterations(500)),
            Level::Full => Bot::Random,
            Level::Search(budget) => Bot::Mcts(budget),
        }
    }

    pub(super) fn needs_evaluation(&self) -> bool {
        matches!(self, Bot::Greedy | Bot::Search(_))
    }
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(name: &str) -> Result<Bot, String> {
        let name = name.trim();
        if let Some(trained) = Trained::parse(name) {
            return trained.map(Bot::Trained);
        }
        match name.split_once(':').map_or((name, None), |(kind, depth)| (kind, Some(depth))) {
            ("random", None) => Ok(Bot::Random),
            ("greedy", None) => Ok(Bot::Greedy),
            ("search", depth) => depth
                .and_then(|depth| depth.parse().ok())
                .filter(|depth| (1..=MAX_DEPTH).contains(depth))
                .map(Bot::Search)
                .ok_or_else(|| {
                    format!("`search` needs a depth from 1 to {MAX_DEPTH}, as in `search:2`")
                }),
            ("mcts", budget) => budget.and_then(Budget::parse).map(Bot::Mcts).ok_or_else(|| {
                "`mcts` needs iterations, from 1 to 100,000,000, or a time for each move of up to \
                 an hour, as in `mcts:1000`, `mcts:250ms` or `mcts:2s`"
                    .to_owned()
            }),
            (kind, None) if kind.starts_with(|c: char| c.is_ascii_digit()) => {
                Err("commas part the seats, so a number has none: `mcts:1000`".to_owned())
            }
            (kind, _) => {
                let near = closest(kind, ["random", SKILLED, "greedy", "search", "mcts"]);
                let guess =
                    near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Err(format!(
                    "a seat can be: random, skilled, FILE.bot, mcts:ITERATIONS, mcts:TIME, greedy, search:DEPTH{guess}"
                ))
            }
        }
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Bot::Random => f.write_str("random"),
            Bot::Greedy => f.write_str("greedy"),
            Bot::Search(depth) => write!(f, "search:{depth}"),
            Bot::Mcts(budget) => write!(f, "mcts:{budget}"),
            Bot::Trained(trained) => trained.fmt(f),
            Bot::Guest(guest) => guest.fmt(f),
        }
    }
}
