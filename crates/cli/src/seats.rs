//! Who plays: the value of `--seats`.

use std::fmt;
use std::str::FromStr;

use ruleplay_core::Diagnostic;

use crate::words::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatKind {
    Random,
}

impl FromStr for SeatKind {
    type Err = String;

    fn from_str(name: &str) -> Result<SeatKind, String> {
        match name.trim() {
            "random" => Ok(SeatKind::Random),
            _ => Err("a seat can be: random".to_owned()),
        }
    }
}

impl fmt::Display for SeatKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SeatKind::Random => f.write_str("random"),
        }
    }
}

/// One kind for each player. A single name stands for all.
pub fn fill(named: &[SeatKind], players: usize) -> Result<Vec<SeatKind>, Diagnostic> {
    match named {
        [all] => Ok(vec![*all; players]),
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
