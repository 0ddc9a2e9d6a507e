//! The kinds of bot, by the names that `--seats` takes.

use std::fmt;
use std::str::FromStr;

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
}

impl Bot {
    /// How many turns the bot looks ahead, if it looks at all.
    pub(super) fn depth(self) -> Option<u8> {
        match self {
            Bot::Random => None,
            Bot::Greedy => Some(1),
            Bot::Search(depth) => Some(depth),
        }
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
            (kind, _) => {
                let near = closest(kind, ["random", "greedy", "search"]);
                let guess =
                    near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                Err(format!("a seat can be: random, greedy, search:DEPTH{guess}"))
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
        }
    }
}
