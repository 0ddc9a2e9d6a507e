//! The engine against the plain one, on random levels of every shape.

use std::collections::{BTreeSet, HashMap};

use ruleplay_core::{Game, Inspect, Move, Puzzle, Rng, Solve};

use crate::plain::{Plain, Standing};
use crate::support::*;

/// Walks through a random level, and returns how many moves were played.
fn walk(rng: &mut Rng, width: usize, height: usize, moves: usize) -> usize {
    let rows = random_rows(rng, width, height);
    let level = level(&rows.join("\n"));
    let (mut state, mut plain) = (level.start(rng), Plain::new(&rows));
    let mut unpacked = state.clone();
    let (mut key, mut keys, mut positions) = (Vec::new(), HashMap::new(), HashMap::new());
    for played in 0..moves {
        let grid = strings(&level.position(&state));
        assert_eq!((&grid, standing(&level, &state)), (&plain.rows(), plain.standing), "{rows:?}");
        let symbols = |rule: ruleplay_baba::simple::Rule| {
            (rule.noun.symbol() as u8, rule.complement.symbol() as u8)
        };
        let rules: BTreeSet<_> = state.rules().map(symbols).collect();
        assert_eq!(rules, plain.rules.iter().copied().collect(), "{rows:?}");

        // One key for each position, and one position for each key.
        level.key(&state, &mut key);
        let position = (grid, plain.standing == Standing::Ongoing);
        assert_eq!(*keys.entry(position.clone()).or_insert(key.clone()), key, "{rows:?}");
        assert_eq!(*positions.entry(key.clone()).or_insert(position.clone()), position, "{rows:?}");
        if plain.standing != Standing::Ongoing {
            return played;
        }

        // Half the time, play goes on from the key alone.
        if rng.below(2) == 0 {
            level.unpack(&key, &mut unpacked);
            std::mem::swap(&mut state, &mut unpacked);
        }
        let mv = rng.below(4);
        level.apply(&mut state, Move(mv), rng);
        plain.play(b"^V<>"[mv as usize]);
    }
    moves
}

#[test]
fn small_levels_play_alike() {
    let mut rng = Rng::chance(1);
    let mut played = 0;
    for _ in 0..3000 {
        let (width, height) = (1 + rng.below(10) as usize, 1 + rng.below(10) as usize);
        played += walk(&mut rng, width, height, 60);
    }
    assert!(played > 30_000, "{played}");
}

/// A key has a byte for each piece up to 256 places, and two beyond.
#[test]
fn levels_at_the_limits_play_alike() {
    let mut rng = Rng::chance(2);
    for (width, height) in [(15, 15), (16, 15), (15, 16), (127, 1), (128, 1), (1, 128), (40, 30)] {
        let played: usize = (0..40).map(|_| walk(&mut rng, width, height, 40)).sum();
        assert!(played > 40, "{width} by {height}: {played}");
    }
}

#[test]
fn the_largest_level_plays_alike() {
    let mut rng = Rng::chance(3);
    let played: usize = (0..40).map(|_| walk(&mut rng, 128, 128, 10)).sum();
    assert!(played > 20, "{played}");
}
