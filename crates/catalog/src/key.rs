//! The seed of a game that people play.

use ruleplay_core::{Diagnostic, Seed};

/// 256 bits from the operating system.
pub fn fresh_key() -> Result<Seed, Diagnostic> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)
        .map_err(|error| Diagnostic::error(None, format!("cannot draw a fresh key: {error}")))?;
    Ok(Seed::Key(key))
}
