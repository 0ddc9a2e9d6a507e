//! What `tournament` and `evolve` share: their options, and how they show scores.

use std::path::PathBuf;

use console::style;
use ruleplay_catalog::{Entrant, Messages, war};
use ruleplay_core::{Diagnostic, printable};
use ruleplay_format_war::Settings;
use ruleplay_lab::contest::{Contest, MAX_CONTEST_GAMES, Standing, USUAL_SEAT};
use ruleplay_search::seats::{Bot, Lineup};
use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::options::{JobArgs, RulesArgs, tell_warnings};
use crate::seats;
use crate::words::{interval, number, percent, shorten};

const LONGEST_NAME: usize = 24;

#[derive(clap::Args)]
pub struct ContestArgs {
    /// Who plays the decks, seat by seat; one name stands for both [default: search:2]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    seats: Vec<Bot>,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub job: JobArgs,
}

impl ContestArgs {
    /// The seats that were asked for, if any were.
    pub fn asked_seats(&self) -> Result<Option<[Bot; 2]>, Diagnostic> {
        let both = |seats: Vec<Bot>| [seats[0].clone(), seats[1].clone()];
        (!self.seats.is_empty()).then(|| seats::fill(&self.seats, 2).map(both)).transpose()
    }

    pub fn seats(&self) -> Result<[Bot; 2], Diagnostic> {
        Ok(self.asked_seats()?.unwrap_or([USUAL_SEAT; 2]))
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        war::contest_settings(self.rules.options())
    }
}

/// Decks of one edition, and how they are to meet.
pub struct Field {
    pub decks: ruleplay_catalog::Field,
    pub seats: [Bot; 2],
}

impl Field {
    /// Reads the decks at `paths`, to follow those that are `present`, and shows their warnings.
    pub fn read(
        present: Vec<Entrant>,
        paths: &[PathBuf],
        settings: Settings,
        seats: [Bot; 2],
        args: &ContestArgs,
    ) -> Result<Field, Failure> {
        let mut messages = Messages::default();
        let engine = war::engine(&args.rules.options());
        let decks =
            ruleplay_catalog::read_decks(paths, &settings, &mut messages).and_then(|read| {
                let entrants = present.into_iter().chain(read).collect();
                ruleplay_catalog::Field::new(entrants, settings, engine, &mut messages)
            });
        let Some(decks) = decks else { return Err(Failure::Refused(messages)) };
        tell_warnings(&messages, "ruleplay check");
        Ok(Field { decks, seats })
    }

    /// A contest of so many rounds, if that is not too many for so many pairs.
    pub fn contest(
        &self,
        rounds: u64,
        pairs: u64,
        seed: u64,
        threads: usize,
    ) -> Result<Contest, Diagnostic> {
        let games = (2 * rounds).saturating_mul(pairs);
        if games > MAX_CONTEST_GAMES {
            let (games, most) = (number(games), number(MAX_CONTEST_GAMES));
            let message = format!("that makes {games} games, and a contest may have up to {most}");
            return Err(
                Diagnostic::error(None, message).hint("give fewer decks, or fewer `--games`")
            );
        }
        let lineup = Lineup::new(&self.decks.duel([0, 0]), &self.seats)?;
        Ok(Contest { first_round: 0, rounds: rounds as usize, seed, lineup, threads })
    }

    pub fn seats_as_text(&self) -> String {
        match &self.seats {
            [first, second] if first == second => format!("played by {first}"),
            [first, second] => format!("played by {first} and {second} in turn"),
        }
    }

    /// What a reader must know of the rules to read the scores.
    pub fn conditions(&self) -> String {
        let mut lines = vec![if self.decks.settings.swaps() {
            "The swap is on: each player has half of each deck, which hides the better one."
                .to_owned()
        } else {
            "The swap is off, since it hides the better deck; `--set swap=true` turns it on."
                .to_owned()
        }];
        if !self.decks.settings.vary(self.decks.edition) && !self.seats.contains(&Bot::Random) {
            lines.push(
                "Each game starts from the same bytes, and only the bots' tie-breaks differ;\n\
                 `--set opening=wild` varies them."
                    .to_owned(),
            );
        }
        let changes = self.decks.settings.changes().into_iter().filter(|(name, _)| name != "swap");
        let changes: Vec<_> = changes.map(|(name, value)| format!("{name}={value}")).collect();
        if !changes.is_empty() {
            lines.push(format!("Settings: {}", changes.join(" ")));
        }
        lines.iter().map(|line| format!("{}\n", style(line).dim())).collect()
    }

    /// The keys that both commands have.
    pub fn to_json(&self, contest: &Contest) -> Value {
        json!({
            "edition": self.decks.edition.as_str(),
            "seed": contest.seed,
            "seats": self.seats.each_ref().map(|seat| seat.to_string()),
            "swap": self.decks.settings.swaps(),
            "options": Map::from_iter(self.decks.settings.in_force(self.decks.edition)),
            "threads": contest.threads,
        })
    }
}

/// The headings of [`standing_as_cells`].
pub const STANDING_COLUMNS: [&str; 5] = ["Score", "95% interval", "Won", "Drawn", "Lost"];

pub fn standing_as_cells(standing: &Standing) -> [String; 5] {
    let record = standing.record;
    if record.games() == 0 {
        return ["-", "-", "0", "0", "0"].map(str::to_owned);
    }
    let [wins, draws, losses] = [record.wins, record.draws, record.losses].map(number);
    [percent(record.score()), interval(standing.interval), wins, draws, losses]
}

/// A deck's name, fit for a cell of a table.
pub fn shown(name: &str) -> String {
    shorten(&printable(name).replace(['\n', '\t'], " "), LONGEST_NAME).into_owned()
}
