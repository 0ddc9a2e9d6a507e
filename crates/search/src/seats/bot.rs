//! The kinds of bot, by the names that `--seats` takes.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use ruleplay_core::closest;

/// Each turn more makes a search several times slower, and at this depth a game takes seconds.
pub const MAX_DEPTH: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// Any legal move, each with the same chance.
    Random,
    /// The move after which the game's evaluation is best.
    Greedy,
    /// Alpha-beta over this many turns, from 1 to [`MAX_DEPTH`].
    Search(u8),
    /// Monte Carlo tree search.
    Mcts(Budget),
}

/// What a search may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Iterations(u32),
    Time(Duration),
}

impl Budget {
    pub const MOST_ITERATIONS: u32 = 100_000_000;
    const MOST_TIME: Duration = Duration::from_secs(3_600);

    fn parse(text: &str) -> Option<Budget> {
        let time = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
            (Some(milliseconds), _) => Duration::from_millis(milliseconds.parse().ok()?),
            (_, Some(seconds)) => Duration::from_secs(seconds.parse().ok()?),
            _ => {
                let iterations = text.parse().ok()?;
                let fits = (1..=Budget::MOST_ITERATIONS).contains(&iterations);
                return fits.then_some(Budget::Iterations(iterations));
            }
        };
        (!time.is_zero() && time <= Budget::MOST_TIME).then_some(Budget::Time(time))
    }
}

impl Bot {
    /// Whether a seed gives the same moves on every run.
    pub fn is_repeatable(self) -> bool {
        !matches!(self, Bot::Mcts(Budget::Time(_)))
    }

    pub(super) fn needs_evaluation(self) -> bool {
        matches!(self, Bot::Greedy | Bot::Search(_))
    }
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(name: &str) -> Result<Bot, String> {
        let name = name.trim();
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
                let near = closest(kind, ["random", "greedy", "search", "mcts"]);
                let guess =
                    near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Err(format!(
                    "a seat can be: random, mcts:ITERATIONS, mcts:TIME, greedy, search:DEPTH{guess}"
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
            Bot::Mcts(Budget::Iterations(iterations)) => write!(f, "mcts:{iterations}"),
            Bot::Mcts(Budget::Time(time)) => write!(f, "mcts:{}ms", time.as_millis()),
        }
    }
}
