//! A finished game as a spectator saw it.

use std::time::Duration;

use ruleplay_catalog::Record;
use ruleplay_core::scene::Pictures;
use ruleplay_draw::{Artist, Theme};
use ruleplay_lab::film::{Film, FilmOptions};
use ruleplay_search::{AnyMatch, Ruling};

use crate::background::TimeLimit;
use crate::protocol::{Code, Refusal};

pub struct Finished {
    /// In the lobby.
    pub id: String,
    pub record: Record,
    pub play: Box<dyn AnyMatch>,
    pub names: Vec<String>,
    pub ruling: Option<Ruling>,
}

pub fn gif(game: Finished, pictures: Pictures, time: Duration) -> Result<Vec<u8>, Refusal> {
    let Finished { record, mut play, names, ruling, .. } = game;
    let film = Film::new(&mut *play, record.seed, &record.moves, FilmOptions::default());
    let mut film = Film { names: &names, ruling: ruling.as_ref(), ..film };
    let (mut artist, mut bytes, mut limit) =
        (Artist::new(Theme::DARK, pictures), Vec::new(), TimeLimit::new(time));
    let frames = film.measure(&mut artist);
    let drawn = film.animate(&mut artist, &mut bytes, &mut limit);
    let (_, drawn) =
        drawn.map_err(|error| Code::Internal.because(format!("the GIF failed: {error}")))?;
    let why = format!(
        "this GIF takes more than {} seconds to draw; download the record, and use `ruleplay render`",
        time.as_secs()
    );
    (drawn == frames).then_some(bytes).ok_or_else(|| Code::Busy.because(why))
}
