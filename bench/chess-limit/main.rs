//! Random games of chess by shakmaty, with the draws of the bundled `chess`.
//!
//! `chess-limit GAMES` prints the seconds taken and the moves played, as JSON.

use std::time::Instant;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

fn main() {
    let games = std::env::args().nth(1).and_then(|it| it.parse().ok());
    let games: u64 = games.expect("usage: chess-limit GAMES");
    let (mut random, mut seen, started) = (fastrand::Rng::with_seed(1), Vec::new(), Instant::now());
    let moves: u64 = (0..games).map(|_| moves_of_game(&mut random, &mut seen)).sum();
    println!(r#"{{"seconds": {}, "moves": {moves}}}"#, started.elapsed().as_secs_f64());
}

/// `seen` is room for the positions that can still come again.
fn moves_of_game(random: &mut fastrand::Rng, seen: &mut Vec<Zobrist64>) -> u64 {
    let (mut position, mut played) = (Chess::default(), 0);
    loop {
        if position.halfmoves() == 0 {
            seen.clear();
        }
        let (moves, hash) = (position.legal_moves(), position.zobrist_hash(EnPassantMode::Legal));
        let is_drawn = position.halfmoves() >= 100
            || position.is_insufficient_material()
            || seen.iter().filter(|&&it| it == hash).count() == 2;
        if is_drawn || moves.is_empty() {
            return played;
        }
        seen.push(hash);
        position.play_unchecked(moves[random.usize(..moves.len())]);
        played += 1;
    }
}
