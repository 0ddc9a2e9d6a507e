//! Steps a second under the Keke rules, beside the plain engine, on the levels of the given sets or
//! on the bundled ones. Both play the same random moves.

#[path = "../tests/baba/keke_plain.rs"]
mod keke_plain;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use keke_plain::Plain;
use ruleplay_baba::keke::{Level, Set};
use ruleplay_core::{Game, Inspect, Move, Rng, Source, Status};

const GAMES: u64 = 40;
const MOVES: usize = 100;
const ROUNDS: usize = 5;

fn main() {
    let mut paths: Vec<PathBuf> =
        std::env::args().skip(1).filter(|it| it != "--bench").map(Into::into).collect();
    if paths.is_empty() {
        let bundled = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../levels/keke"));
        paths = bundled.unwrap().map(|entry| entry.unwrap().path()).collect();
    }
    let read = |path: &PathBuf| {
        Set::read(&Source::new("set", std::fs::read_to_string(path).unwrap())).unwrap()
    };
    let (mut steps, mut times, mut ratios) = (0, [Duration::ZERO; 2], Vec::new());
    for entry in paths.iter().flat_map(|path| read(path).entries) {
        let (level, plain) = (Level::new(&entry).unwrap(), Plain::new(&entry.ascii));
        let games: Vec<_> = (0..GAMES).map(|seed| random_game(&level, &plain, seed)).collect();
        let best = |play: &dyn Fn(&[Move])| {
            let round = |_| {
                let started = Instant::now();
                games.iter().for_each(|moves| play(moves));
                started.elapsed()
            };
            (0..ROUNDS).map(round).min().unwrap()
        };
        let [fast, slow] = [
            best(&|moves| drop(black_box(play(&level, moves)))),
            best(&|moves| drop(black_box(play_plain(&plain, moves)))),
        ];
        steps += games.iter().map(Vec::len).sum::<usize>();
        times = [times[0] + fast, times[1] + slow];
        ratios.push(slow.div_duration_f64(fast));
    }
    ratios.sort_by(f64::total_cmp);
    let [fast, slow] = times.map(|time| steps as f64 / time.as_secs_f64() / 1e6);
    println!("{} levels, {steps} steps", ratios.len());
    println!("engine {fast:.2} million steps a second, plain {slow:.2}: {:.1} times", fast / slow);
    println!("by level: least {:.1} times, median {:.1}", ratios[0], ratios[ratios.len() / 2]);
}

/// It ends at a win, and both engines must agree on where it leads.
fn random_game(level: &Level, plain: &Plain, seed: u64) -> Vec<Move> {
    let (mut rng, mut state, mut moves) = (Rng::choices(seed), play(level, &[]), Vec::new());
    while moves.len() < MOVES && level.status(&state) != Status::Over {
        moves.push(Move(rng.below(5)));
        level.apply(&mut state, moves[moves.len() - 1], &mut rng);
    }
    let end = play_plain(plain, &moves);
    assert_eq!(
        (level.position(&state), level.status(&state) == Status::Over),
        (end.dump().into(), end.won)
    );
    moves
}

fn play(level: &Level, moves: &[Move]) -> <Level as Game>::State {
    let mut chance = Rng::chance(0);
    let mut state = level.start(&mut chance);
    moves.iter().for_each(|&mv| level.apply(&mut state, mv, &mut chance));
    state
}

fn play_plain(start: &Plain, moves: &[Move]) -> Plain {
    let mut plain = start.clone();
    moves.iter().for_each(|mv| plain.play(char::from(b"udlrs"[mv.0 as usize])));
    plain
}
