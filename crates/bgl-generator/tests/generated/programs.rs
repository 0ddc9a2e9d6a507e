//! The programs are well-formed, and varied enough to be worth comparing engines on.

use std::collections::BTreeMap;

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_bgl_generator::program;
use ruleplay_core::{Game, Rng, Source, Status};

#[test]
fn programs_check_and_mostly_play_on() {
    let seeds = crate::seeds(600);
    let mut reasons: BTreeMap<&str, u64> = BTreeMap::new();
    let (mut long_games, mut faults) = (0, 0);
    for seed in 0..seeds {
        let text = program(seed);

        let compiled = compile(Source::new("generated.bgl", &text), &Settings::default());
        let error = compiled.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        assert_eq!(error, None, "{text}");
        let game = BglGame::interpreted(compiled.rules.unwrap());
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let mut state = game.start(&mut chance);
        let length = game.playout(&mut state, &mut chance, &mut choices, 300, &mut Vec::new());
        long_games += u64::from(length >= 5);
        faults += u64::from(game.status(&state) == Status::Fault);
        *reasons.entry(game.site(&state).reason).or_default() += 1;
    }
    assert!(long_games > seeds * 7 / 10, "{long_games}");
    assert!((seeds / 25..seeds / 5).contains(&faults), "{faults}");
    for reason in [
        "win",
        "lose",
        "end_game",
        "highest",
        "lowest",
        "winners",
        "stuck",
        "missing_value",
        "wrong_kind",
        "division_by_zero",
        "overflow",
    ] {
        assert!(reasons.contains_key(reason), "{reasons:?}");
    }
}
