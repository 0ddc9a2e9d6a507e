//! Who plays: the value of `--seats`.

use ruleplay_core::Diagnostic;

use crate::words::counted;

/// One for each player. A single name stands for all.
pub fn fill<T: Clone>(named: &[T], players: usize) -> Result<Vec<T>, Diagnostic> {
    match named {
        [all] => Ok(vec![all.clone(); players]),
        _ if named.len() == players => Ok(named.to_vec()),
        _ => {
            let seats = counted(named.len() as u64, "seat");
            let players = counted(players as u64, "player");
            let message = format!("`--seats` names {seats}, but the game has {players}");
            Err(Diagnostic::error(None, message)
                .hint("name one seat for each player, or one for all; `--players` sets how many"))
        }
    }
}
