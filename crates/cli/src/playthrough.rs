//! A game that is played from a line of moves and then by bots, and the report of where it stands.

use console::style;
use ruleplay_catalog::{Record, normalise_moves};
use ruleplay_core::{Diagnostic, FullGame, IllegalMove, Match, Outcome, Seed, Status};
use ruleplay_lab::DEFAULT_CAP;
use ruleplay_search::seats::{Bot, Lineup, Players};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::fitted;
use crate::table::{Left, Right, TextTable};
use crate::trace::Trace;
use crate::training::EffortArgs;
use crate::words::{counted, number, shorten};
use crate::{diagnostics, seats};

/// What is to be played.
#[derive(clap::Args)]
pub struct MovesArgs {
    /// The moves to play, with spaces or commas between them
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    moves: String,
    /// After those moves, let these seats play the game out: random, skilled, FILE.bot, mcts:1000,
    /// greedy or search:DEPTH
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    seats: Vec<Bot>,
    #[command(flatten)]
    training: EffortArgs,
}

impl MovesArgs {
    /// Plays the moves of `past`, then these, then lets the seats play, and hands the game to
    /// `finish`. After that it says what went wrong. `prepare` sees the game as the moves alone
    /// leave it, before anything is shown.
    pub fn play<G: FullGame, T>(
        &self,
        (game, rules, past): (&G, &Record, Option<&Record>),
        args: &GameArgs,
        mut trace: Option<Trace<G>>,
        prepare: impl FnOnce(&Playthrough<G>) -> Result<T, Diagnostic>,
        finish: impl FnOnce(&Playthrough<G>, Option<Trace<G>>, T) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let lineup = match self.seats.is_empty() {
            true => Lineup::default(),
            false => {
                let bots = seats::fill(&self.seats, game.facts().players)?;
                Lineup::new(game, &self.training.ready(&bots, rules, args.job.threads())?)?
            }
        };
        let seed = match past {
            Some(past) => Some(args.job.seed.unwrap_or(past.seed)),
            None if self.seats.is_empty() => args.seed_of_game(game.facts())?,
            None => args.seed_if(true, "the seats' play has chance")?,
        };
        let earlier = past.iter().flat_map(|past| &past.moves).map(String::as_str);
        let moves = normalise_moves(&self.moves);
        let names: Vec<_> = earlier.chain(game.split_moves(&moves)).collect();
        let mut playthrough = Playthrough::start(game, &lineup, seed);
        playthrough.play(&names);
        let prepared = prepare(&playthrough)?;
        if let Some(trace) = &mut trace {
            let mut shown = Ok(());
            playthrough.play.map_moves(|state, mv| {
                if shown.is_ok() {
                    shown = trace.before_move(state, mv);
                }
            });
            shown?;
        }
        if !self.seats.is_empty() && playthrough.error.is_none() {
            playthrough.play_out(trace.as_mut())?;
        }
        finish(&playthrough, trace, prepared)?;
        playthrough.conclude(&names)
    }
}

/// A game, played as far as the moves allow.
pub struct Playthrough<'a, G: FullGame> {
    game: &'a G,
    seed: Option<Seed>,
    play: Match<&'a G>,
    bots: Players<'a, G>,
    /// The names of the moves played, as they were typed.
    played: Vec<String>,
    /// Why the next move was not played, if it was illegal.
    pub error: Option<Diagnostic>,
}

/// The error for the move that `play` would not take next.
pub fn refused_move<G: FullGame>(play: &Match<&G>, illegal: IllegalMove) -> Diagnostic {
    let message = format!("move {}: {}", play.moves().len() + 1, illegal.message);
    IllegalMove { message, ..illegal }.into()
}

pub fn warn_of_unplayed(count: usize, moves: &str) {
    let (count, moves) = (counted(count as u64, "move"), shorten(moves, 60));
    diagnostics::warn(format!("{count} after the end left unplayed: {moves}"));
}

impl<'a, G: FullGame> Playthrough<'a, G> {
    pub fn start(game: &'a G, lineup: &'a Lineup, seed: Option<Seed>) -> Self {
        let play = Match::new(game, seed.unwrap_or_default());
        let bots = Players::new(lineup, play.seed());
        Playthrough { game, seed, play, bots, played: Vec::new(), error: None }
    }

    /// The first moves. Those after the end are no error.
    pub fn play(&mut self, names: &[&str]) {
        let illegal = self.play.apply_named(names).err();
        let illegal = illegal.filter(|_| matches!(self.play.status(), Status::Playing(_)));
        self.error = illegal.map(|illegal| refused_move(&self.play, illegal));
        self.played = names[..self.play.moves().len()].iter().map(ToString::to_string).collect();
    }

    fn play_out(&mut self, mut trace: Option<&mut Trace<G>>) -> Result<(), Failure> {
        for _ in 0..DEFAULT_CAP {
            let Some(mv) = self.bots.choose(&self.play) else { break };
            trace.iter_mut().try_for_each(|trace| trace.before_move(self.play.state(), mv))?;
            self.played.push(self.game.name_of(self.play.state(), mv));
            self.play.apply(mv);
        }
        Ok(())
    }

    pub fn state(&self) -> &G::State {
        self.play.state()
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
            warn_of_unplayed(left.len(), &game.join_moves(&left));
        }
        Failure::unless(self.error.is_none() && game.status(self.state()) != Status::Fault)
    }

    /// `start` with the seed and the moves of this game.
    pub fn record(&self, mut start: Record) -> Record {
        (start.seed, start.moves) = (self.play.seed(), self.play.move_names());
        start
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
        let mut sides = vec![serde_json::Map::new(); game.facts().players];
        game.sides(state, &mut |seat, side| {
            _ = sides[seat].insert(side.kind.to_owned(), game.side_name(side).into())
        });
        let mut object = json!({
            "status": status,
            "results": outcome.map(results),
            "places": outcome.map(|outcome| &outcome.places),
            "scores": outcome.map(|outcome| &outcome.scores),
        "sides": outcome.map(|_| sides),
            "reason": to_move.is_none().then(|| outcome.map_or(site.reason, |it| it.reason)),
            "line": site.line,
            "message": self.problem().map(|problem| problem.message),
            "moves_played": self.played.len(),
            "moves": game.join_moves(&self.played),
            "to_move": to_move,
            "legal": self.play.legal_names(),
            "seed": self.seed,
            "position": game.position(state),
        });
        if let Some(puzzle) = game.as_puzzle() {
            object["rules"] = puzzle.rules_in_force(state).into();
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
        let legal = self.play.legal_names();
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
        TextTable::new(&[("", Left), ("Place", Right), ("Result", Left), (score_heading, Right)]);
    for (seat, place) in outcome.places.iter().enumerate() {
        let score = scores.and_then(|scores| scores[seat]).map(|score| score.to_string());
        let result = outcome.results.of(seat).as_str().to_owned();
        let cells = [format!("Player {}", seat + 1), place.to_string(), result];
        table.row(cells.into_iter().chain(score));
    }
    format!("\n{}", table.draw())
}
