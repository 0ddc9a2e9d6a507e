//! Measures where the time of random games goes, line by line, by sampling.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ruleplay_bgl::BglGame;
use ruleplay_bgl_ir::Rules;
use ruleplay_core::{Game, Rng, Span, Status};

use crate::NativeError;
use crate::code::Recipe;
use crate::engine::Native;
use crate::spot::Spot;

const SAMPLE_EVERY: Duration = Duration::from_micros(50);
/// A game that is longer is cut off.
const MOST_MOVES: u32 = 10_000;
/// Between two looks at whether to stop.
const MOVES_AT_ONCE: u32 = 64;

pub struct Timing {
    pub decisions_a_second: f64,
    /// The dearest first. What they leave of the whole goes into starting games.
    pub lines: Vec<Line>,
}

pub struct Line {
    pub number: u32,
    /// Of the whole time.
    pub share: f64,
    /// The dearest part of it.
    pub span: Span,
}

/// Plays for about this long as it is, and as long again to take samples.
pub fn time(game: &BglGame, duration: Duration) -> Result<Timing, NativeError> {
    let (rules, spot): (&Arc<Rules>, _) = (game.rules(), Arc::new(Spot::default()));
    let recipe = Recipe { spot: Some(Arc::clone(&spot)), ..Recipe::HOST };
    let timed = BglGame::new(Arc::clone(rules), Arc::new(Native::new(Arc::clone(rules), recipe)?));
    let decisions_a_second = play_while(game, None, || std::thread::sleep(duration));
    let mut samples: BTreeMap<Span, u32> = BTreeMap::new();
    play_while(&timed, Some(&spot), || {
        let started = Instant::now();
        while started.elapsed() < duration {
            std::thread::sleep(SAMPLE_EVERY);
            *samples.entry(spot.span()).or_default() += 1;
        }
    });
    let all = f64::from(samples.values().sum::<u32>());
    let mut samples = Vec::from_iter(samples.into_iter().filter(|(span, _)| span.start < span.end));
    samples.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut lines = BTreeMap::new();
    for (span, count) in samples {
        let number = rules.source.line(span.start);
        lines.entry(number).or_insert(Line { number, share: 0.0, span }).share +=
            f64::from(count) / all;
    }
    let mut lines = Vec::from_iter(lines.into_values());
    lines.sort_by(|a, b| b.share.total_cmp(&a.share));
    Ok(Timing { decisions_a_second, lines })
}

/// Returns the decisions a second.
fn play_while(game: &BglGame, spot: Option<&Spot>, wait: impl FnOnce()) -> f64 {
    let is_over = AtomicBool::new(false);
    let play = || {
        let (mut chance, mut choices, started) = (Rng::chance(1), Rng::choices(1), Instant::now());
        let (mut state, mut length, mut decisions) = (game.start(&mut chance), 0, 0u64);
        loop {
            let moves =
                game.playout(&mut state, &mut chance, &mut choices, MOVES_AT_ONCE, &mut Vec::new());
            (length, decisions) = (length + moves, decisions + u64::from(moves));
            if is_over.load(Relaxed) {
                return decisions as f64 / started.elapsed().as_secs_f64();
            }
            if length >= MOST_MOVES || !matches!(game.status(&state), Status::Playing(_)) {
                spot.inspect(|spot| spot.clear());
                game.restart(&mut state, &mut chance);
                length = 0;
            }
        }
    };
    std::thread::scope(|scope| {
        let player = scope.spawn(|| ruleplay_bgl_ir::with_large_stack(play));
        wait();
        is_over.store(true, Relaxed);
        player.join().expect("play does not panic")
    })
}
