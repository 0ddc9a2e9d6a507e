//! Which bots may sit at a table.

use ruleplay_search::AnyMatch;
use ruleplay_search::seats::{Bot, Budget};

use crate::limits::{BOT_DEPTH, BOT_ITERATIONS, BOT_TIME};
use crate::protocol::{Code, Refusal};

/// The bot of this name, if it fits the game and the limits.
pub fn choose_bot(name: &str, rules: &dyn AnyMatch) -> Result<Bot, Refusal> {
    let bot = name.parse::<Bot>().map_err(|why| Code::BadSetup.because(why))?;
    let is_within_limits = match bot {
        Bot::Random | Bot::Greedy => true,
        Bot::Search(depth) => depth <= BOT_DEPTH,
        Bot::Mcts(Budget::Iterations(iterations)) => iterations <= BOT_ITERATIONS,
        Bot::Mcts(Budget::Time(time)) => time <= BOT_TIME,
    };
    if !is_within_limits {
        return Err(Code::BadSetup.because(format!(
            "`{bot}` thinks too long: at a table the most is `mcts:{}s`, `mcts:{BOT_ITERATIONS}` \
             or `search:{BOT_DEPTH}`",
            BOT_TIME.as_secs()
        )));
    }
    rules.admit(bot).map_err(|error| Code::BadSetup.because(error.message))?;
    Ok(bot)
}
