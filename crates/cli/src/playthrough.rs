//! A game that is played from a line of moves and then by bots, and the report of where it stands.

use console::style;
use ruleplay_catalog::{Record, moves_as_meant};
use ruleplay_core::{Diagnostic, Game, IllegalMove, Move, Outcome, Seed, Status};
use ruleplay_lab::DEFAULT_CAP;
use ruleplay_search::seats::{self as bots, Bot, Lineup};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::fitted;
use crate::table::{Left, Right, Table};
use crate::trace::Trace;
use crate::words::{counted, number, shorten};
use crate::{diagnostics, seats};

/// What is to be played.
#[derive(clap::Args)]
pub struct MovesArgs {
    /// The moves to play, with spaces or commas between them
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    moves: String,
    /// After those moves, let these seats play the game out: random, mcts:1000,
    /// mcts:250ms, greedy or search:DEPTH
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    seats: Vec<Bot>,
}

impl MovesArgs {
    /// Plays the moves of `past`, then these, then lets the seats play, and hands the game to
    /// `finish`. After that it says what went wrong. `prepare` sees the game as the moves alone
    /// leave it, before anything is shown.
    pub fn play<G: Game, T>(
        &self,
        (game, past): (&G, Option<&Record>),
        args: &GameArgs,
        mut trace: Option<Trace<G>>,
        prepare: impl FnOnce(&Playthrough<G>) -> Result<T, Diagnostic>,
        finish: impl FnOnce(&Playthrough<G>, Option<Trace<G>>, T) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let lineup = match self.seats.is_empty() {
            true => Lineup::default(),
            false => Lineup::new(game, &seats::fill(&self.seats, game.facts().players)?)?,
        };
        let seed = match past {
            Some(past) => Some(args.given_seed().unwrap_or(past.seed)),
            None if self.seats.is_empty() => args.seed_of_game(game.facts())?,
            None => args.seed_if(true, "the seats' play has chance")?,
        };
        let earlier = past.iter().flat_map(|past| &past.moves).map(String::as_str);
        let moves = moves_as_meant(&self.moves);
        let names: Vec<_> = earlier.chain(game.split_moves(&moves)).collect();
        let mut playthrough = Playthrough::start(game, &lineup, seed);
        playthrough.play(&names, None)?;
        let prepared = prepare(&playthrough)?;
        if trace.is_some() {
            playthrough = Playthrough::start(game, &lineup, seed);
            playthrough.play(&names, trace.as_mut())?;
        }
        if !self.seats.is_empty() && playthrough.error.is_none() {
            playthrough.play_out(trace.as_mut())?;
        }
        finish(&playthrough, trace, prepared)?;
        playthrough.conclude(&names)
    }
}

/// A game, played as far as the moves allow.
pub struct Playthrough<'a, G: Game> {
    game: &'a G,
    seed: Option<Seed>,
    table: bots::Table<'a, G>,
    /// The names of the moves played.
    pub played: Vec<String>,
    /// The same, as the game lists them and not as they were typed.
    listed: Vec<String>,
    /// Why the next move was not played, if it was illegal.
    pub error: Option<Diagnostic>,
}

impl<'a, G: Game> Playthrough<'a, G> {
    pub fn start(game: &'a G, lineup: &'a Lineup, seed: Option<Seed>) -> Self {
        let table = bots::Table::new(game, lineup, seed.unwrap_or_default());
        Playthrough { game, seed, table, played: Vec::new(), listed: Vec::new(), error: None }
    }

    pub fn play(
        &mut self,
        names: &[&str],
        mut trace: Option<&mut Trace<G>>,
    ) -> Result<(), Failure> {
        for name in names {
            if !matches!(self.game.status(self.state()), Status::Playing(_)) {
                break;
            }
            match self.game.parse_move(self.state(), name) {
                Ok(mv) => self.apply(mv, Some(name), trace.as_deref_mut())?,
                Err(IllegalMove { message, suggestion }) => {
                    let message = format!("move {}: {message}", self.played.len() + 1);
                    let error = Diagnostic::error(None, message).suggest(suggestion.as_deref());
                    self.error = Some(error);
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn play_out(&mut self, mut trace: Option<&mut Trace<G>>) -> Result<(), Failure> {
        for _ in 0..DEFAULT_CAP {
            let Some(mv) = self.table.choose() else { break };
            self.apply(mv, None, trace.as_deref_mut())?;
        }
        Ok(())
    }

    fn apply(
        &mut self,
        mv: Move,
        typed: Option<&str>,
        trace: Option<&mut Trace<G>>,
    ) -> Result<(), Failure> {
        let named = self.game.named_moves(self.state()).into_iter().find(|named| named.mv == mv);
        let listed = named.map(|named| named.name).or(typed.map(str::to_owned));
        let listed = listed.expect("every legal move has a name");
        if let (Some(trace), Status::Playing(seat)) = (trace, self.game.status(self.state())) {
            trace.before_move(self.state(), seat, mv, &listed)?;
        }
        self.table.apply(mv);
        self.played.push(typed.unwrap_or(&listed).to_owned());
        self.listed.push(listed);
        Ok(())
    }

    pub fn state(&self) -> &G::State {
        self.table.state()
    }

    /// What stopped a game that is stuck or faulty.
    fn problem(&self) -> Option<Diagnostic> {
        let went_wrong = matches!(self.game.status(self.state()), Status::Stuck | Status::Fault);
        went_wrong.then(|| self.game.explain(self.state()))?
    }

    /// Says what went wrong, if anything did. `names` are the moves that were asked for.
    pub fn conclude(&self, names: &[&str]) -> Result<(), Failure> {
        let game = self.game;
        if let Some(mut problem) = self.problem() {
            if let Some(seed) = self.seed.filter(|_| game.facts().chance) {
                problem = problem.hint(format!("`--seed {seed}` with the same moves repeats this"));
            }
            diagnostics::tell(&problem, game.source());
        }
        if let Some(error) = &self.error {
            diagnostics::tell(error, None);
        } else if self.played.len() < names.len() {
            let left: Vec<_> = names[self.played.len()..].iter().map(ToString::to_string).collect();
            let (moves, shown) = (counted(left.len() as u64, "move"), game.join_moves(&left));
            diagnostics::warn(format!(
                "{moves} after the end left unplayed: {}",
                shorten(&shown, 60)
            ));
        }
        Failure::unless(self.error.is_none() && game.status(self.state()) != Status::Fault)
    }

    /// `start` with the seed and the moves of this game.
    pub fn record(&self, mut start: Record) -> Record {
        (start.seed, start.moves) = (self.seed.unwrap_or_default(), self.listed.clone());
        start
    }

    fn legal(&self) -> Vec<String> {
        self.game.named_moves(self.state()).into_iter().map(|legal| legal.name).collect()
    }

    pub fn to_json(&self, trace: Option<Vec<Value>>) -> Value {
        let (game, state) = (self.game, self.state());
        let (outcome, site) = (game.outcome(state), game.site(state));
        let outcome = outcome.as_ref();
        let (status, to_move) = match game.status(state) {
            Status::Playing(seat) => ("playing", Some(seat)),
            Status::Over => ("over", None),
            Status::Stuck => ("stuck", None),
            Status::Fault => ("fault", None),
        };
        let results = |outcome: &Outcome| -> Vec<_> {
            (0..game.facts().players).map(|seat| outcome.results.of(seat).as_str()).collect()
        };
        let mut object = json!({
            "status": status,
            "results": outcome.map(results),
            "places": outcome.map(|outcome| &outcome.places),
            "scores": outcome.map(|outcome| &outcome.scores),
            "reason": to_move.is_none().then(|| outcome.map_or(site.reason, |it| it.reason)),
            "line": site.line,
            "message": self.problem().map(|problem| problem.message),
            "moves_played": self.played.len(),
            "moves": game.join_moves(&self.played),
            "to_move": to_move,
            "legal": self.legal(),
            "seed": self.seed,
            "position": game.position(state),
        });
        if let Some(rules) = game.rules_in_force(state) {
            object["rules"] = rules.into();
        }
        if let Some(steps) = trace {
            object["trace"] = steps.into();
        }
        if let Some(error) = &self.error {
            object["error"] = error.message.as_str().into();
        }
        object
    }

    pub fn to_text(&self) -> String {
        let (game, state) = (self.game, self.state());
        let outcome = game.outcome(state);
        let verdict = outcome.as_ref().map(Outcome::verdict).unwrap_or_default();
        let when = match self.played.len() {
            0 => "at the start".to_owned(),
            played => format!("after {}", counted(played as u64, "move")),
        };
        let site = game.site(state);
        let line = site.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let headline = match game.status(state) {
            Status::Playing(seat) => format!("Player {} to move, {when}.", seat + 1),
            Status::Over => format!("The game is over {when}: {verdict}."),
            Status::Stuck => format!("The game is stuck{line}, {when}: {verdict}."),
            Status::Fault => format!("The game has faulted{line}, {when}. It has no result."),
        };
        let details = match (game.status(state), &outcome) {
            (Status::Playing(_), _) => self.legal_as_text(),
            (_, Some(outcome)) => {
                format!(
                    "Reason: {}{line}\n{}",
                    outcome.reason.replace('_', " "),
                    standings(outcome)
                )
            }
            (_, None) => String::new(),
        };
        let position = game.describe(state);
        let position = fitted(position.trim_end());
        let gap = if position.is_empty() { "" } else { "\n\n" };
        format!("{position}{gap}{}\n{details}", style(headline).bold())
    }

    fn legal_as_text(&self) -> String {
        let legal = self.legal();
        fitted(&format!("Legal moves ({}): {}\n", number(legal.len() as u64), legal.join(" ")))
    }
}

/// Places and scores, where they tell more than the verdict.
fn standings(outcome: &Outcome) -> String {
    let scores = outcome.scores.as_ref();
    if scores.is_none() && outcome.places.len() <= 2 {
        return String::new();
    }
    let score_heading = if scores.is_some() { "Score" } else { "" };
    let mut table =
        Table::new(&[("", Left), ("Place", Right), ("Result", Left), (score_heading, Right)]);
    for (seat, place) in outcome.places.iter().enumerate() {
        let score = scores.and_then(|scores| scores[seat]).map(|score| score.to_string());
        let result = outcome.results.of(seat).as_str().to_owned();
        let cells = [format!("Player {}", seat + 1), place.to_string(), result];
        table.row(cells.into_iter().chain(score));
    }
    format!("\n{}", table.draw())
}
