//! `ruleplay run`

use console::style;
use ruleplay_catalog::with_game;
use ruleplay_core::{Diagnostic, Game, IllegalMove, Move, Outcome, SeatSet, Status};
use ruleplay_lab::DEFAULT_CAP;
use ruleplay_search::seats::{self as bots, Bot, Lineup};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::{Output, fitted};
use crate::seats;
use crate::table::{Left, Right, Table};
use crate::trace::Trace;
use crate::words::{counted, listed, number, shorten};

#[derive(clap::Args)]
pub struct Args {
    /// The moves to play, with spaces or commas between them
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    moves: String,
    /// After those moves, let these seats play the game out: random, mcts:1000,
    /// mcts:250ms, greedy or search:DEPTH
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    seats: Vec<Bot>,
    /// Show the position at the start and after every move; in Format War, every instruction
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    with_game!(&args.game.open()?.game, game => run(game, args, output))
}

fn run<G: Game>(game: &G, args: &Args, output: Output) -> Result<(), Failure> {
    let (lineup, seed) = if args.seats.is_empty() {
        (Lineup::default(), args.game.seed_of_game(game.facts())?)
    } else {
        let lineup = Lineup::new(game, &seats::fill(&args.seats, game.facts().players)?)?;
        (lineup, args.game.seed_if(true, "the seats' play has chance")?)
    };
    let names = game.split_moves(&args.moves);
    let mut trace = args.trace.then(|| Trace::new(game, output));
    let mut run = Run::start(game, &lineup, seed);
    run.play(&names, trace.as_mut())?;
    if !args.seats.is_empty() && run.error.is_none() {
        run.play_out(trace.as_mut())?;
    }
    let steps = trace.map(|trace| trace.finish(run.state())).transpose()?;
    output.result(|| run.to_json(steps), || run.to_text())?;

    let status = game.status(run.state());
    if let Some(mut problem) = run.problem() {
        if let Some(seed) = seed.filter(|_| game.facts().chance) {
            problem = problem.hint(format!("`--seed {seed}` with the same moves repeats this"));
        }
        diagnostics::tell(&problem, game.source());
    }
    if let Some(error) = &run.error {
        diagnostics::tell(error, None);
    } else if run.played.len() < names.len() {
        let left: Vec<_> = names[run.played.len()..].iter().map(ToString::to_string).collect();
        let (moves, shown) = (counted(left.len() as u64, "move"), game.join_moves(&left));
        diagnostics::warn(format!("{moves} after the end left unplayed: {}", shorten(&shown, 60)));
    }
    Failure::unless(run.error.is_none() && status != Status::Fault)
}

/// A game, played as far as the moves allow.
struct Run<'a, G: Game> {
    game: &'a G,
    seed: Option<u64>,
    table: bots::Table<'a, G>,
    /// The names of the moves played.
    played: Vec<String>,
    /// Why the next move was not played, if it was illegal.
    error: Option<Diagnostic>,
}

impl<'a, G: Game> Run<'a, G> {
    fn start(game: &'a G, lineup: &'a Lineup, seed: Option<u64>) -> Self {
        let table = bots::Table::new(game, lineup, seed.unwrap_or(0));
        Run { game, seed, table, played: Vec::new(), error: None }
    }

    fn play(&mut self, names: &[&str], mut trace: Option<&mut Trace<G>>) -> Result<(), Failure> {
        for name in names {
            if !matches!(self.game.status(self.state()), Status::Playing(_)) {
                break;
            }
            match self.game.parse_move(self.state(), name) {
                Ok(mv) => self.apply(mv, name, trace.as_deref_mut())?,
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

    fn play_out(&mut self, mut trace: Option<&mut Trace<G>>) -> Result<(), Failure> {
        for _ in 0..DEFAULT_CAP {
            let Some(mv) = self.table.choose() else { break };
            let named =
                self.game.named_moves(self.state()).into_iter().find(|named| named.mv == mv);
            self.apply(
                mv,
                &named.expect("every legal move has a name").name,
                trace.as_deref_mut(),
            )?;
        }
        Ok(())
    }

    fn apply(&mut self, mv: Move, name: &str, trace: Option<&mut Trace<G>>) -> Result<(), Failure> {
        if let (Some(trace), Status::Playing(seat)) = (trace, self.game.status(self.state())) {
            trace.before_move(self.state(), seat, mv, name)?;
        }
        self.table.apply(mv);
        self.played.push(name.to_owned());
        Ok(())
    }

    fn state(&self) -> &G::State {
        self.table.state()
    }

    /// What stopped a game that is stuck or faulty.
    fn problem(&self) -> Option<Diagnostic> {
        let went_wrong = matches!(self.game.status(self.state()), Status::Stuck | Status::Fault);
        went_wrong.then(|| self.game.explain(self.state()))?
    }

    fn legal(&self) -> Vec<String> {
        self.game.named_moves(self.state()).into_iter().map(|legal| legal.name).collect()
    }

    fn to_json(&self, trace: Option<Vec<Value>>) -> Value {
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

    fn to_text(&self) -> String {
        let (game, state) = (self.game, self.state());
        let outcome = game.outcome(state);
        let verdict = outcome.as_ref().map(verdict).unwrap_or_default();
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

fn verdict(outcome: &Outcome) -> String {
    let who = |seats: SeatSet, verb: &str| {
        let numbers: Vec<_> = seats.iter().map(|seat| (seat + 1).to_string()).collect();
        match &numbers[..] {
            [one] => format!("player {one} {verb}s"),
            several => format!("players {} {verb}", listed(several)),
        }
    };
    let (results, players) = (outcome.results, outcome.places.len());
    if !results.winners.is_empty() {
        who(results.winners, "win")
    } else if results.drawers.len() == players {
        "a draw".to_owned()
    } else if !results.drawers.is_empty() {
        who(results.drawers, "draw")
    } else if players == 1 {
        "player 1 loses".to_owned()
    } else {
        "everyone loses".to_owned()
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
