//! `ruleplay render`

use std::sync::Arc;
use std::time::Duration;

use ruleplay_catalog::{Record, with_game};
use ruleplay_core::{Diagnostic, FullGame, Match, Viewer};

use crate::failure::Failure;
use crate::options::{GameArgs, count};
use crate::output::Output;
use crate::pictures::{self, FilmOptions, PictureFile, picture_file};
use crate::playthrough::{MovesArgs, Playthrough};
use crate::saving::ForceArgs;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// The picture to write: the last position as .svg or .png, or the whole game as .gif
    #[arg(short, long, value_name = "FILE", value_parser = picture_file)]
    output: PictureFile,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    moves: MovesArgs,
    /// Show what this player sees, counting from 1 [default: what a spectator sees]
    #[arg(long, value_name = "N", value_parser = count(1..=ruleplay_core::MAX_SEATS as u64))]
    seat: Option<u64>,
    /// Show every secret
    #[arg(long, conflicts_with = "seat")]
    reveal: bool,
    /// How many times as large as the .svg, from 0.25 to 8 [default: 2 for .png, 1 for .gif]
    #[arg(long, value_name = "TIMES", value_parser = scale)]
    scale: Option<f32>,
    /// How long each move stays in a GIF [default: 200 to 700, less in a longer game]
    #[arg(long, value_name = "MILLISECONDS", value_parser = count(20..=60_000))]
    pace: Option<u64>,
    /// In a GIF of Format War, give each instruction a frame too
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let (opened, start) = args.game.open_at_start(&found)?;
    with_game!(opened.game, game => render(&Arc::new(game), found.record(), start, args, output))
}

fn render<G: FullGame>(
    game: &Arc<G>,
    past: Option<&Record>,
    start: Record,
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let options = args.options(game.facts().players)?;
    let claim = |given: &Playthrough<G>| match &given.error {
        Some(error) => Err(error.clone()),
        None => args.output.claim(&args.force),
    };
    args.moves.play((&**game, &start, past), &args.game, None, claim, |played, _, file| {
        let record = played.record(start.clone());
        let mut play = Match::new(Arc::clone(game), record.seed);
        let written = pictures::write(&file, &mut play, &record, options)?;
        let to_json = || {
            let mut object = written.to_json();
            let all = played.to_json(None);
            for key in ["status", "results", "moves_played", "moves", "seed"] {
                object[key] = all[key].clone();
            }
            object
        };
        output.result(to_json, || written.to_text())
    })
}

impl Args {
    fn options(&self, players: usize) -> Result<FilmOptions, Diagnostic> {
        let viewer = match self.seat {
            Some(seat) if seat as usize > players => {
                let players = counted(players as u64, "player");
                let message = format!("there is no seat {seat}: the game has {players}");
                return Err(Diagnostic::error(None, message));
            }
            Some(seat) => Viewer::Seat(seat as usize - 1),
            None if self.reveal => Viewer::Referee,
            None => Viewer::Spectator,
        };
        let pace = self.pace.map(Duration::from_millis);
        Ok(FilmOptions { viewer, scale: self.scale, pace, in_steps: self.trace })
    }
}

fn scale(text: &str) -> Result<f32, &'static str> {
    let scale = text.parse().ok().filter(|scale| (0.25..=8.0).contains(scale));
    scale.ok_or("it must be a number from 0.25 to 8")
}
