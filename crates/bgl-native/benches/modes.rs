//! Counted and watched play beside bare play, on the bundled games or on those that are named.
//!
//! All play the same random games. A playout is one call; in steps, each move is listed, drawn and
//! applied, as a watched game must be.

use std::path::Path;
use std::time::{Duration, Instant};

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_core::{Game, Profile, Rng, Source, Status, Watch, random_move};

const ROUNDS: usize = 15;
const ROUND: Duration = Duration::from_millis(20);
const CAP: u32 = 10_000;

fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    println!("Millions of decisions a second, the best of {ROUNDS} interleaved rounds.\n");
    println!("| Game | Playouts | Counted | Ratio | Steps | Counted | Ratio | Watched | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "bgl")) {
        let name = path.file_stem().unwrap().to_string_lossy();
        if named.is_empty() || named.iter().any(|it| *it == name) {
            let source = Source::new(&*name, std::fs::read_to_string(path).unwrap());
            let game =
                ruleplay_bgl_native::compile(compile(source, &Settings::default()).rules.unwrap())
                    .unwrap();
            let [playouts, counted, steps, counted_steps, watched] = race(&game);
            let beside = |rate: f64, bare: f64| format!("{rate:.1} | {:.2}", rate / bare);
            let (first, second) = (beside(counted, playouts), beside(counted_steps, steps));
            println!(
                "| {name} | {playouts:.1} | {first} | {steps:.1} | {second} | {} |",
                beside(watched, steps)
            );
        }
    }
}

fn race(game: &BglGame) -> [f64; 5] {
    game.compile_for_watching();
    let (mut state, mut knowledge) = game.start_watched(&mut Rng::chance(0));
    let (mut coverage, mut moves) = (game.coverage(), Vec::new());
    let mut play = |mode: usize, seed: u64| {
        let (state, chance, choices) =
            (&mut state, &mut Rng::chance(seed), &mut Rng::choices(seed));
        match mode {
            0 | 2 => game.restart(state, chance),
            1 | 3 => game.restart_counted(state, chance, &mut coverage),
            _ => game.restart_watched(state, &mut knowledge, chance),
        }
        let mut played = match mode {
            0 => game.playout(state, chance, choices, CAP, &mut moves),
            1 => game.playout_counted(state, (chance, choices), CAP, &mut coverage),
            _ => 0,
        };
        while played < CAP && matches!(game.status(state), Status::Playing(_)) {
            let mv = random_move(game, state, choices, &mut moves);
            match mode {
                2 => game.apply(state, mv, chance),
                3 => game.apply_counted(state, mv, chance, &mut coverage),
                _ => game.apply_watched(state, &mut knowledge, mv, chance),
            }
            played += 1;
        }
        // A game of pure luck has no decision.
        u64::from(played.max(1))
    };
    let (mut best, mut games) = ([0.0_f64; 5], [1; 5]);
    for mode in (0..ROUNDS).flat_map(|_| 0..5) {
        let (started, mut decisions) = (Instant::now(), 0);
        while started.elapsed() < ROUND {
            decisions += (0..games[mode]).map(|seed| play(mode, decisions + seed)).sum::<u64>();
            games[mode] += u64::from(started.elapsed() < ROUND / 10) * games[mode];
        }
        best[mode] = best[mode].max(decisions as f64 / started.elapsed().as_secs_f64() / 1e6);
    }
    best
}
