//! Accepted BGL: native code against the interpreter, move for move.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use ruleplay_bgl::{BglGame, Settings};
use ruleplay_bgl_native::{Instructions, compile_with};
use ruleplay_core::{Game, Rng, Site, Source};
use ruleplay_fuzz::{bgl, laws};

/// Enough for sets of several words. The interpreter is too slow on larger boards.
const MOST_FIELDS: usize = 260;
const MOVES: u32 = 40;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    bgl::mutate(data, size, max_size, seed)
});

fuzz_target!(|text: &str| -> Corpus {
    let compiled = ruleplay_bgl::compile(Source::new("rules.bgl", text), &Settings::default());
    let Some(rules) = compiled.rules else { return Corpus::Reject };
    if rules.world.fields.len() > MOST_FIELDS {
        return Corpus::Reject;
    }
    let seed = text.len() as u64;
    let instructions =
        if seed.is_multiple_of(4) { Instructions::Baseline } else { Instructions::Host };
    let native = compile_with(rules.clone(), instructions).unwrap();
    // The interpreter takes seconds to find an endless loop, so only some are compared.
    let (chance, choices) = (&mut Rng::chance(seed), &mut Rng::choices(seed));
    let mut end = native.start(chance);
    native.playout(&mut end, chance, choices, MOVES, &mut Vec::new());
    if native.site(&end).reason == Site::ENDLESS_LOOP && !seed.is_multiple_of(16) {
        return Corpus::Reject;
    }
    laws::agree(&BglGame::interpreted(rules), &native, seed, MOVES);
    Corpus::Keep
});
