//! Opens a Baba level.

use ruleplay_baba::simple::Level;
use ruleplay_core::{Diagnostic, Source};
use web_time::Instant;

use crate::{AnyGame, Messages, Opened, Options};

pub(crate) fn open(source: &Source, options: &Options, messages: &mut Messages) -> Option<Opened> {
    let started = Instant::now();
    messages.accept(refuse_choices(options))?;
    let (level, diagnostics) = Level::read(source);
    messages.add_about(source, diagnostics);
    Some(opened_level(AnyGame::Baba(level?), started))
}

pub(crate) fn opened_level(game: AnyGame, started: Instant) -> Opened {
    let compile_time = started.elapsed();
    Opened { game, player_range: 1..=1, settings: Vec::new(), engine: None, compile_time }
}

pub(crate) fn refuse_choices(options: &Options) -> Result<(), Diagnostic> {
    let message = match (options.players, options.settings.first()) {
        (Some(players), _) if players != 1 => format!("a level is for 1 player, not {players}"),
        (_, Some((name, _))) => format!("there is no option `{name}`: a level has none"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(None, message))
}
