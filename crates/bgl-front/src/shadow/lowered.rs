//! Lowers a text once more, to see where an action's own variable makes a difference.

use ruleplay_bgl_ir::Program;
use ruleplay_bgl_syntax::Parsed;

use super::Scopes;
use crate::declare;
use crate::diagnostics::Diagnostics;
use crate::lower::{self, Shadows};
use crate::resolve::Resolution;
use crate::settings::Settings;
use crate::{entries, implied, scan};

/// The rules written out, with the uses of actions where a variable of their own makes a
/// difference for some number of players. `None` if there can be none.
pub(crate) fn shadows(
    scopes: &Scopes,
    parsed: &Parsed,
    names: &Resolution,
) -> Option<(Program, Shadows)> {
    if scopes.own.is_empty() || scopes.held.is_empty() {
        return None;
    }
    let (game, mut report) = (&parsed.game, Diagnostics::default());
    // With the most players, every setup block runs, and play goes on after a `WIN`.
    let players = usize::try_from(game.players.most.value).ok();
    let settings = Settings { players, ..Settings::default() };
    let (uses, game) = (scan::Uses::of(game, None, names), implied::declare(game));
    let (game, families) = entries::write_out(&game, &settings, &mut report);
    let (world, symbols) = declare::declare(&game, &settings, &mut report);
    let input = lower::Input {
        game: &game,
        example: None,
        families: &families,
        uses: &uses,
        scopes,
        metered: &Default::default(),
    };
    let (checked, shadows) = lower::lower(input, world, symbols, &mut report);
    Some((checked.program, shadows))
}
