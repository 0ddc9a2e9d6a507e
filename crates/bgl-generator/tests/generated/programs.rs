//! The programs are well-formed, and varied enough to be worth comparing engines on.

use std::collections::BTreeMap;

use ruleplay_bgl::{BglGame, Settings, compile, lint};
use ruleplay_bgl_generator::program;
use ruleplay_core::{Game, Rng, Source, Status, edited};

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

/// Generated programs are full of slips, in every layout that the grammar has.
#[test]
fn the_fixes_of_their_slips_leave_rules_that_compile() {
    let compiled = |text: &str| compile(Source::new("generated.bgl", text), &Settings::default());
    let mut fixes = 0;
    for text in (0..crate::seeds(40)).map(program) {
        for fix in lint(&compiled(&text)).into_iter().flat_map(|slip| slip.fixes) {
            let fixed = edited(&text, &fix.edits);
            let mut errors = compiled(&fixed).diagnostics.into_iter().filter(|it| it.is_error());
            // What is deleted may have been all that set a name.
            let is_deletion = fix.title.starts_with("Delete");
            let error =
                errors.find(|it| !(is_deletion && it.message.contains("nothing is called")));
            assert_eq!(error, None, "{}\n{fixed}", fix.title);
            fixes += 1;
        }
    }
    assert!(fixes > 40, "{fixes}");
}
