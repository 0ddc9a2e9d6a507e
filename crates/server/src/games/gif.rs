//! A finished game as a spectator saw it.

use std::time::Duration;

use ruleplay_catalog::Record;
use ruleplay_draw::Artist;
use ruleplay_lab::film::{Film, FilmOptions};
use ruleplay_search::AnyMatch;

use crate::background::TimeLimit;
use crate::protocol::{Code, Refusal};

/// `play` has the record's game.
pub fn gif(play: &mut dyn AnyMatch, record: &Record, time: Duration) -> Result<Vec<u8>, Refusal> {
    let mut film =
        Film { play, seed: record.seed, moves: &record.moves, options: FilmOptions::default() };
    let (mut artist, mut bytes, mut limit) = (Artist::default(), Vec::new(), TimeLimit::new(time));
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
