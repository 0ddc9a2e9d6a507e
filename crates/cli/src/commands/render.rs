//! `ruleplay render`

use std::sync::Arc;
use std::time::Duration;

use ruleplay_catalog::{Messages, Record, read_pictures, with_game};
use ruleplay_core::{Diagnostic, FullGame, Match, Viewer};
use ruleplay_draw::{Artist, Theme};
use ruleplay_lab::film::{Film, FilmOptions};

use crate::diagnostics;
use crate::failure::Failure;
use crate::options::{GameArgs, count};
use crate::output::Output;
use crate::pictures::{self, PictureFile, picture_file};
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
    /// What to call the players, with commas between [default: Player 1, Player 2, ...]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Vec<String>,
    /// The colours round the boards and cards
    #[arg(long, value_enum, default_value_t = Shade::Dark)]
    theme: Shade,
    /// In a GIF of Format War, give each instruction a frame too
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shade {
    Dark,
    Light,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let (opened, start) = args.game.open_at_start(&found)?;
    // A record has no folder of its own, and is drawn with the images that lie beside it.
    let mut messages = Messages::default();
    let pictures = read_pictures(&args.game.path().into(), &opened.game, &mut messages).pictures;
    messages.iter().for_each(|it| diagnostics::tell(&it.diagnostic, it.source.as_deref()));
    let artist = Artist::new(
        if matches!(args.theme, Shade::Light) { Theme::LIGHT } else { Theme::DARK },
        pictures,
    );
    with_game!(opened.game, game => render(&Arc::new(game), (found.record(), start), artist, args, output))
}

fn render<G: FullGame>(
    game: &Arc<G>,
    (past, start): (Option<&Record>, Record),
    artist: Artist,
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
        let names: Vec<_> = args.names.iter().map(|name| name.trim().to_owned()).collect();
        let film =
            Film { names: &names, ..Film::new(&mut play, record.seed, &record.moves, options) };
        let written = pictures::write(&file, film, artist)?;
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
        if self.names.len() > players {
            let (names, players) =
                (counted(self.names.len() as u64, "name"), counted(players as u64, "player"));
            return Err(Diagnostic::error(
                None,
                format!("`--names` has {names}, but the game has {players}"),
            ));
        }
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
