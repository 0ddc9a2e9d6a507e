//! Native code plays the very games that the interpreter plays.

use std::fmt::Debug;

use ruleplay_bgl::{BglGame, Settings};
use ruleplay_bgl_native::{Instructions, compile_with};
use ruleplay_core::{Game, Rng, Status};

use crate::table::{State, checked, repository};

/// How many generated programs each test run tries.
pub const PROGRAMS: u64 = 320;

/// All that a caller can learn of a state.
fn facts(game: &BglGame, state: &State) -> impl PartialEq + Debug + use<> {
    let (mut moves, mut key) = (Vec::new(), Vec::new());
    game.legal_moves(state, &mut moves);
    game.key(state, &mut key);
    let why = game.explain(state);
    (
        game.status(state),
        game.site(state),
        why,
        moves,
        game.outcome(state),
        game.describe(state),
        key,
    )
}

/// Plays `games` games of at most `cap` moves in three ways: on each engine move by move, with
/// native code going on from the interpreter's state; and as native playouts, cut in two.
fn agree(
    name: &str,
    text: &str,
    settings: &Settings,
    instructions: Instructions,
    games: u64,
    cap: u32,
) {
    let compiled = checked(text, settings);
    let Some(rules) = compiled.rules else { panic!("{name}: {:#?}", compiled.diagnostics) };
    let native =
        compile_with(rules.clone(), instructions).unwrap_or_else(|why| panic!("{name}: {why}"));
    let reference = BglGame::interpreted(rules);
    let mut moves = Vec::new();
    for seed in 0..games {
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let (mut own_chance, mut own_choices) = (chance.clone(), choices.clone());
        let (mut state, mut own) = (reference.start(&mut chance), native.start(&mut own_chance));
        assert_eq!(
            facts(&reference, &state),
            facts(&native, &own),
            "{name}, seed {seed}, at the start"
        );

        let mut played = 0;
        while played < cap && matches!(reference.status(&state), Status::Playing(_)) {
            if played % 8 == 1 {
                let timeout = reference.parse_move(&state, "timeout").unwrap();
                step(name, [&reference, &native], &mut state.clone(), timeout, &mut chance.clone());
            }
            let mv = ruleplay_core::random_move(&reference, &state, &mut choices, &mut moves);
            step(
                &format!("{name}, seed {seed}, move {played}"),
                [&reference, &native],
                &mut state,
                mv,
                &mut chance,
            );
            played += 1;
        }

        let legs = [played / 3, cap - played / 3];
        let legs = legs.map(|leg| {
            native.playout(&mut own, &mut own_chance, &mut own_choices, leg, &mut moves)
        });
        let ends = [(played, chance, choices), (legs[0] + legs[1], own_chance, own_choices)];
        assert_eq!(ends[0], ends[1], "{name}, seed {seed}, playout");
        assert_eq!(facts(&reference, &state), facts(&native, &own), "{name}, seed {seed}, playout");
        assert_eq!(reference.position(&state), native.position(&own), "{name}, seed {seed}");
    }
}

fn step(
    place: &str,
    [reference, native]: [&BglGame; 2],
    state: &mut State,
    mv: ruleplay_core::Move,
    chance: &mut Rng,
) {
    let (mut twin, mut twin_chance) = (state.clone(), chance.clone());
    reference.apply(state, mv, chance);
    native.apply(&mut twin, mv, &mut twin_chance);
    assert_eq!(facts(reference, state), facts(native, &twin), "{place}");
    assert_eq!(*chance, twin_chance, "{place}");
}

#[test]
fn on_the_bundled_and_the_benchmark_games() {
    let folders = ["games", "bench/games"].map(|folder| repository().join(folder));
    let paths = folders
        .iter()
        .flat_map(|folder| folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "bgl")).collect();
    assert!(paths.len() >= 19);
    for path in paths {
        let (name, text) = (path.display().to_string(), std::fs::read_to_string(&path).unwrap());
        let most = *checked(&text, &Settings::default()).rules.unwrap().player_range().end();
        agree(&name, &text, &Settings::default(), Instructions::Host, 3, 400);
        agree(
            &name,
            &text,
            &Settings { players: Some(most), ..Settings::default() },
            Instructions::Baseline,
            1,
            400,
        );
    }
}

#[test]
fn on_boards_either_side_of_each_size_of_set() {
    for (game, sizes) in
        [("hex", &[1, 8, 9, 12, 35, 46][..]), ("breakthrough", &[5, 9, 12, 19, 46])]
    {
        let text = std::fs::read_to_string(repository().join(format!("games/{game}.bgl"))).unwrap();
        for &size in sizes {
            let settings = Settings { players: None, options: vec![("size".to_owned(), size)] };
            let cap = if size > 20 && game == "breakthrough" { 4 } else { 150 };
            agree(&format!("{game} {size}"), &text, &settings, Instructions::Host, 1, cap);
        }
    }
}

/// `RULEPLAY_PROGRAMS=1000..9000` tries other seeds, or more.
#[test]
fn on_generated_programs() {
    let seeds = std::env::var("RULEPLAY_PROGRAMS").unwrap_or_else(|_| format!("0..{PROGRAMS}"));
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let instructions = if seed % 4 == 0 { Instructions::Baseline } else { Instructions::Host };
        let text = ruleplay_bgl_generator::program(seed);
        agree(&format!("program {seed}"), &text, &Settings::default(), instructions, 3, 60);
    }
}
