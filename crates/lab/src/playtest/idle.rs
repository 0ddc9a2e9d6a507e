//! Seats that never got a decision.

use ruleplay_core::{Game, Seat, SeatSet};

use crate::words::{counted, listed};

/// In fewer games, a seat may go without a decision by luck.
const FEWEST_GAMES: u64 = 100;
/// Under a lower cap, a game may be stopped before a seat's turn has come.
const LOWEST_CAP: u32 = 1_000;

/// A documented code.
pub const IDLE_REASON: &str = "no_decision";
pub const IDLE_HINT: &str =
    "each player's turn needs an `END TURN` before it, and a decision in it";

/// The seats that are not among the `movers` of `ended` games that came to an end, and of `capped`
/// ones. Stuck and faulty games are problems of their own, and show nothing here.
pub fn idle_seats<G: Game>(
    game: &G,
    movers: SeatSet,
    ended: u64,
    (capped, cap): (u64, u32),
) -> Vec<Seat> {
    let sample = ended + if cap >= LOWEST_CAP { capped } else { 0 };
    // A game of pure luck has no decision for anybody.
    if sample < FEWEST_GAMES || movers.is_empty() || game.starts_midway() {
        return Vec::new();
    }
    (0..game.facts().players).filter(|&seat| !movers.contains(seat)).collect()
}

/// `players 2 and 3 never got a decision in 500 games`
pub fn idle_in_words(seats: &[Seat], games: u64) -> String {
    let numbers: Vec<_> = seats.iter().map(|seat| (seat + 1).to_string()).collect();
    let (plural, games) = (if seats.len() == 1 { "" } else { "s" }, counted(games, "game"));
    format!("player{plural} {} never got a decision in {games}", listed(&numbers))
}
