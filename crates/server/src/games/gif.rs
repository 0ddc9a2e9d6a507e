//! A finished game as a spectator saw it.

use ruleplay_catalog::Record;
use ruleplay_draw::Artist;
use ruleplay_lab::film::{Film, Manner};
use ruleplay_search::referee::Referee;

use crate::background::TimeLimit;
use crate::limits::GIF_TIME;
use crate::protocol::{Code, Refusal};

/// `referee` has the record's game.
pub fn gif(referee: &mut dyn Referee, record: &Record) -> Result<Vec<u8>, Refusal> {
    let mut film =
        Film { referee, seed: record.seed, moves: &record.moves, manner: Manner::default() };
    let (mut artist, mut bytes, mut limit) =
        (Artist::default(), Vec::new(), TimeLimit::new(GIF_TIME));
    let frames = film.measure(&mut artist);
    let drawn = film.animate(&mut artist, &mut bytes, &mut limit);
    let (_, drawn) =
        drawn.map_err(|error| Code::Internal.because(format!("the GIF failed: {error}")))?;
    let why = format!(
        "this GIF takes more than {} seconds to draw; download the record, and use `ruleplay render`",
        GIF_TIME.as_secs()
    );
    (drawn == frames).then_some(bytes).ok_or_else(|| Code::Busy.because(why))
}
