//! `ruleplay play`

use std::sync::Arc;
use std::time::Duration;

use ruleplay_catalog::bots::Coach;
use ruleplay_catalog::{
    AnyGame, Destination, Input, Messages, Record, Replace, find, fresh_key, with_game,
};
use ruleplay_core::{Diagnostic, FullGame, Match, Status, printable};
use ruleplay_search::AnyMatch;
use ruleplay_search::seats::{Bot, Brain, Budget, Level, Lineup, Trained};

use crate::budget::seconds;
use crate::failure::Failure;
use crate::options::{GameArgs, count};
use crate::output::Output;
use crate::play::{self, LocalGame, Occupant, Setup};
use crate::playthrough::Playthrough;
use crate::saving::SaveArgs;
use crate::training::EffortArgs;
use crate::words::{counted, quoted};
use crate::{diagnostics, seats};

#[derive(clap::Args)]
pub struct Args {
    /// Who plays, seat by seat, with commas between: human, random, skilled:easy, skilled:medium,
    /// skilled, skilled:250ms, FILE.bot, mcts:1000, greedy or search:DEPTH; one name stands for all
    /// [default: a human, then bots]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    seats: Vec<Occupant>,
    /// In BGL, the time that a person has for each decision
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    clock: Option<Duration>,
    /// The least time that a bot's move takes on the full screen, so that it can be followed
    #[arg(long, value_name = "MILLISECONDS", default_value = "500", value_parser = count(0..=60_000))]
    pace: u64,
    /// Print positions and read moves line by line, as where there is no terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    training: EffortArgs,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let (opened, mut record) = args.game.open_at_start(&found)?;
    if args.clock.is_some() && !matches!(opened.game, AnyGame::Bgl(_)) {
        let message = "`--clock` is for BGL games: the rules of this one know no time-out";
        return Err(Diagnostic::error(None, message).into());
    }
    let is_resumed = found.record().is_some();
    if !is_resumed {
        record.seed = args.game.job.seed.map_or_else(fresh_key, Ok)?;
    }
    with_game!(opened.game, game => host(&Arc::new(game), record, is_resumed, args, output))
}

fn host<G: FullGame>(
    game: &Arc<G>,
    mut record: Record,
    is_resumed: bool,
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let mut current = Box::new(Match::new(Arc::clone(game), record.seed));
    current.apply_named(&record.moves).map_err(Diagnostic::from)?;
    let (seats, adviser) = args.seats(&*current, &record)?;
    record.seats = seats.iter().map(ToString::to_string).collect();
    let setup = Setup {
        seats,
        adviser,
        clock: args.clock,
        file: args.file(&record, is_resumed, &*current)?,
        keeps_seed: is_resumed || args.game.job.seed.is_some(),
    };
    let mut local = LocalGame::new(current, record, setup);
    let played = match !args.plain && play::has_terminal() {
        true => play::on_screen(&mut local, Duration::from_millis(args.pace)),
        false => play::by_lines(&mut local, output),
    };
    let saved = local.save();

    let (record, nobody) = (local.record(), Lineup::default());
    let names: Vec<_> = record.moves.iter().map(String::as_str).collect();
    let mut end = Playthrough::start(&**game, &nobody, Some(record.seed));
    end.play(&names);
    output.result(|| end.to_json(None), || farewell(&local, saved.is_ok()))?;
    if saved.is_err() {
        let moves = local.current().join(&record.moves);
        diagnostics::note(format!(
            "the game was: --seed {} --moves {}",
            record.seed,
            quoted(&moves)
        ));
    }
    for error in [&played, &saved].into_iter().filter_map(|result| result.as_ref().err()) {
        diagnostics::tell(error, None);
    }
    end.conclude(&names).and(Failure::unless(played.is_ok() && saved.is_ok()))
}

fn farewell(local: &LocalGame, is_saved: bool) -> String {
    let (record, result) = (local.record(), local.scene().result.as_deref());
    let moves = counted(record.moves.len() as u64, "move");
    let (verdict, why) =
        result.map_or(("Stopped", ""), |it| it.split_once(". ").unwrap_or((it, "")));
    let mut text = format!("{verdict} after {moves}.");
    if !why.is_empty() {
        text += &format!(" {why}.");
    }
    let path = local.file().filter(|_| is_saved).map(|path| quoted(&path.to_string_lossy()));
    match path {
        Some(path) if result.is_none() => text += &format!(" To go on:\n  ruleplay play {path}"),
        Some(path) => text += &format!(" To see it again:\n  ruleplay render {path} -o game.gif"),
        None if local.current().facts().chance => {
            text += &format!(" The seed was {}.", record.seed)
        }
        None => {}
    }
    printable(&text).into_owned() + "\n"
}

fn searching(brain: Brain) -> Bot {
    Bot::Trained(Trained { file: None, level: Level::Search(Budget::BRIEF), brain: Some(brain) })
}

impl Args {
    /// Who plays, and who gives hints.
    fn seats(
        &self,
        current: &dyn AnyMatch,
        record: &Record,
    ) -> Result<(Vec<Occupant>, Bot), Diagnostic> {
        let (players, threads) = (current.facts().players, self.game.job.threads());
        // A game that has been learned is played by that skill, and any other does not keep the user waiting.
        let usual = || {
            let skill = Coach::new(record, &self.training.coaching(threads)).recall().flatten();
            skill.map_or_else(|| current.usual_bot(), |it| searching(Brain::Skill(it)))
        };
        let mut seats: Vec<_> = if !self.seats.is_empty() {
            seats::fill(&self.seats, players)?
        } else if record.seats.is_empty() {
            let bots = std::iter::repeat(Occupant::Bot(usual()));
            std::iter::once(Occupant::Human).chain(bots).take(players).collect()
        } else {
            let read = |name: &String| {
                name.parse().map_err(|why| {
                    Diagnostic::error(None, format!("the record has the seat `{name}`, but {why}"))
                        .hint("`--seats` says who plays instead")
                })
            };
            record.seats.iter().map(read).collect::<Result<_, _>>()?
        };
        let bots = seats
            .iter_mut()
            .filter_map(|seat| if let Occupant::Bot(bot) = seat { Some(bot) } else { None });
        let mut bots: Vec<_> = bots.collect();
        let named: Vec<_> = bots.iter().map(|bot| Bot::clone(bot)).collect();
        let mut adviser = None;
        for (seated, ready) in bots.iter_mut().zip(self.training.ready(&named, record, threads)?) {
            current.admit(&ready)?;
            if let Bot::Trained(Trained { brain: Some(brain), .. }) = &ready {
                adviser = Some(searching(brain.clone()));
            }
            **seated = ready;
        }
        Ok((seats, adviser.unwrap_or_else(usual)))
    }

    /// Where the game is saved. An unfinished record goes on in its own file, and a new game never
    /// takes the place of an old one.
    fn file(
        &self,
        record: &Record,
        is_resumed: bool,
        current: &dyn AnyMatch,
    ) -> Result<Option<Destination>, Diagnostic> {
        let replace = Replace::Record { by: &[record], has_chance: current.facts().chance };
        let Some(path) = &self.save.path else {
            let goes_on = is_resumed && matches!(current.status(), Status::Playing(_));
            let own = goes_on.then(|| self.save.force.claim(self.game.path(), replace)).transpose();
            return own
                .map_err(|error| error.hint("`--save` names another file in which to go on"));
        };
        self.save.force.claim(path, replace).map(Some).map_err(|error| {
            match find(path, &mut Messages::default()) {
                Some(Input::Record(_)) => {
                    let name = quoted(&path.to_string_lossy());
                    error.hint(format!("`ruleplay play {name}` goes on with it"))
                }
                _ => error,
            }
        })
    }
}
