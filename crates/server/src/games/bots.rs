//! Which bots may sit at a table.

use ruleplay_search::AnyMatch;
use ruleplay_search::seats::{Bot, Budget, Trained};

use crate::limits::{BOT_DEPTH, BOT_ITERATIONS, BOT_TIME};
use crate::protocol::{Code, Refusal};

/// The bot of this name, if it fits the game and the limits.
pub fn choose_bot(name: &str, rules: &dyn AnyMatch) -> Result<Bot, Refusal> {
    let bot = name.parse::<Bot>().map_err(|why| Code::BadSetup.because(why))?;
    let is_within_limits = match (&bot, bot.budget()) {
        (Bot::Trained(Trained { file: Some(_), .. }), _) => {
            return Err(Code::BadSetup.because("a table takes no bot's file; seat `skilled`"));
        }
        (&Bot::Search(depth), _) => depth <= BOT_DEPTH,
        (_, Some(Budget::Iterations(iterations))) => iterations <= BOT_ITERATIONS,
        (_, Some(Budget::Time(time))) => time <= BOT_TIME,
        (_, None) => true,
    };
    if !is_within_limits {
        return Err(Code::BadSetup.because(format!(
            "`{bot}` thinks too long: at a table the most is `mcts:{}s`, `mcts:{BOT_ITERATIONS}` \
             or `search:{BOT_DEPTH}`",
            BOT_TIME.as_secs()
        )));
    }
    rules.admit(&bot.with_brain(None)).map_err(|error| Code::BadSetup.because(error.message))?;
    Ok(bot)
}
