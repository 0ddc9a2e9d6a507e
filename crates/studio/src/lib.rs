//! All that the studio's page asks about a game. The server and the static site both hand its requests
//! to [`Studio::answer`]. Each request says all that its answer rests on, so any worker can take it,
//! and one that is ended loses nothing.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod describe;
mod example;
mod figures;
mod jobs;
mod play;
mod playtest;
mod puzzle;
mod refusal;
mod setup;
mod standing;
mod starters;

use ruleplay_catalog::Beside;
use ruleplay_catalog::bots::Coaching;
pub use ruleplay_lab::Watcher;
use serde::Deserialize;
use serde_json::{Value, json};

use refusal::Answer;
pub use refusal::Refusal;
use setup::{Games, Setup};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    Starters,
    Preview {
        game: String,
    },
    Blank {
        name: String,
        sheet: Option<String>,
    },
    /// The text of a file that was dropped on the page.
    Decode {
        name: String,
        base64: String,
    },
    Edit {
        name: String,
        text: String,
        method: String,
        params: Value,
    },
    Describe {
        setup: Setup,
    },
    Image {
        setup: Setup,
        image: String,
    },
    Play(play::Look),
    Think(play::Thought),
    Example(example::Wanted),
    Examples {
        setup: Setup,
    },
    Playtest(playtest::Wanted),
    SumUp {
        parts: Vec<playtest::Tally>,
        before: Option<playtest::Tally>,
    },
    Report(jobs::Study),
    /// `rules` is the text in the editor, which has no copy of the sheets.
    Balance {
        #[serde(flatten)]
        study: jobs::Study,
        rules: String,
        /// The names of those that may change. With none, `balance` picks them.
        #[serde(default)]
        numbers: Vec<String>,
    },
    Print(jobs::Order),
    Solve {
        setup: Setup,
    },
    OtherWays {
        setup: Setup,
        moves: Vec<String>,
    },
    Standing {
        setup: Setup,
    },
}

pub struct Studio {
    coaching: Coaching,
    games: Games,
    /// The game that is being shown, and the one that bots are thinking about.
    shown: play::Sitting,
    pondered: play::Sitting,
}

impl Studio {
    pub fn new(coaching: Coaching) -> Studio {
        let (games, shown, pondered) = Default::default();
        Studio { coaching, games, shown, pondered }
    }

    /// `beside` gives the files that lie beside the one of a name.
    pub fn answer(
        &self,
        request: Value,
        beside: &dyn Fn(&str) -> Result<Beside, Refusal>,
        watcher: &mut dyn Watcher,
    ) -> Answer {
        let (games, threads) = (&self.games, self.coaching.threads);
        match serde_json::from_value(request).map_err(Refusal::because)? {
            Request::Starters => Ok(starters::all()),
            Request::Preview { game } => starters::preview(&game),
            Request::Blank { name, sheet } => {
                starters::blank(&name, sheet.as_deref(), &beside(&name)?)
            }
            Request::Decode { name, base64 } => starters::decode(&name, &base64),
            Request::Edit { name, text, method, params } => {
                ruleplay_lsp::consult((&name, &text), beside(&name)?, &method, params)
                    .map_err(Refusal::because)
            }
            Request::Describe { setup } => describe::game(games, &beside(&setup.name)?, setup),
            Request::Image { setup, image } => {
                describe::image(games, &beside(&setup.name)?, (&setup, &image))
            }
            Request::Play(look) => self.shown.show(&look),
            Request::Think(thought) => self.pondered.think(&thought),
            Request::Example(wanted) => example::write(&wanted, games),
            Request::Examples { setup } => Ok(example::run_all(&setup)),
            Request::Playtest(wanted) => {
                Ok(json!(playtest::run(games, &wanted, threads, watcher)?))
            }
            Request::SumUp { parts, before } => figures::sum_up(parts, before.as_ref()),
            Request::Report(study) => jobs::report(&study, &self.coaching, watcher),
            Request::Balance { study, rules, numbers } => {
                jobs::balance((&study, &rules, numbers), &self.coaching, watcher)
            }
            Request::Print(order) => jobs::print(&order, &beside(&order.setup.name)?),
            Request::Solve { setup } => puzzle::solve(games, &setup, threads, watcher),
            Request::OtherWays { setup, moves } => {
                puzzle::other_ways(games, (&setup, &moves), threads, watcher)
            }
            Request::Standing { setup } => standing::among_bundled(&setup, threads, watcher),
        }
    }
}
