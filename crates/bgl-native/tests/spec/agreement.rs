//! Native code plays the very games that the interpreter plays.

use std::fmt::Debug;

use ruleplay_bgl::{BglGame, Settings};
use ruleplay_bgl_native::{Instructions, Tuning, compile_tuned, compile_with};
use ruleplay_core::{Game, Guess, Inspect, Match, Notation, Rng, Solve, Status};

use crate::both_engines::{State, checked, engines, game, repository};

/// How many generated programs each test run tries.
pub const PROGRAMS: u64 = 320;

/// All that a caller can learn of a state.
pub fn facts(game: &BglGame, state: &State) -> impl PartialEq + Debug + use<> {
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
        // The key does not tell equal cards apart.
        Vec::from_iter(state.memory.all_cards(game.rules())),
        key,
    )
}

/// Plays `games` games of at most `cap` moves in three ways: on each engine move by move, with
/// native code going on from the interpreter's state; and as native playouts, cut in two.
pub fn agree(
    name: &str,
    text: &str,
    settings: &Settings,
    instructions: Instructions,
    games: u64,
    cap: u32,
) {
    let compiled = checked(text, settings);
    let Some(rules) = compiled.rules else { panic!("{name}: {:#?}", compiled.diagnostics) };
    let native = compile_with(rules, instructions).unwrap_or_else(|why| panic!("{name}: {why}"));
    agree_with_interpreter(name, native, games, cap);
}

fn agree_with_interpreter(name: &str, native: BglGame, games: u64, cap: u32) {
    let reference = BglGame::interpreted(native.rules().clone());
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
        assert_eq!(reference.describe(&state), native.describe(&own), "{name}, seed {seed}");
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
pub fn seeds() -> std::ops::Range<u64> {
    let seeds = std::env::var("RULEPLAY_PROGRAMS").unwrap_or_else(|_| format!("0..{PROGRAMS}"));
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn on_generated_programs_that_are_cut_into_many_functions() {
    for seed in seeds().step_by(5) {
        let rules = checked(&ruleplay_bgl_generator::program(seed), &Settings::default()).rules;
        let tuning = Tuning { whole: 0, part: 20 << (seed % 4), has_fast_forms: true };
        let native = compile_tuned(rules.unwrap(), Instructions::Host, Some(tuning)).unwrap();
        agree_with_interpreter(&format!("program {seed}"), native, 3, 60);
    }
}

#[test]
fn on_generated_programs_that_fall_back_on_the_interpreter_for_everything() {
    for seed in seeds().skip(1).step_by(3) {
        let rules = checked(&ruleplay_bgl_generator::program(seed), &Settings::default()).rules;
        let tuning = Tuning { whole: 150_000, part: 2_000, has_fast_forms: false };
        let native = compile_tuned(rules.unwrap(), Instructions::Host, Some(tuning)).unwrap();
        agree_with_interpreter(&format!("program {seed}"), native, 3, 60);
    }
}

/// `RULEPLAY_MODERN=1` leaves out those that have none of `grammar/modern.txt`.
#[test]
fn on_generated_programs() {
    let takes_all = std::env::var_os("RULEPLAY_MODERN").is_none();
    for seed in seeds().filter(|&seed| takes_all || ruleplay_bgl_generator::is_modern(seed)) {
        let instructions = if seed % 4 == 0 { Instructions::Baseline } else { Instructions::Host };
        let text = ruleplay_bgl_generator::program(seed);
        agree(&format!("program {seed}"), &text, &Settings::default(), instructions, 3, 60);
    }
}

/// Each seat guesses at each of a game's first positions, and both engines play on from there.
pub fn agree_after_guesses(name: &str, text: &str, guesses: u64) {
    let [reference, native] = engines(text, &Settings::default());
    let (mut play, mut rng, mut moves) = (Match::new(&reference, 1), Rng::choices(1), Vec::new());
    let is_playing = |state: &State| matches!(reference.status(state), Status::Playing(_));
    for played in 0..4 {
        if !is_playing(play.state()) {
            return;
        }
        for seed in 0..guesses {
            let (mut guess, seat) =
                (play.state().clone(), seed as usize % reference.facts().players);
            reference.guesser(play.state(), play.watch(), seat)(&mut rng, &mut guess);
            let (place, mut chance) =
                (format!("{name}, move {played}, guess {seed}"), Rng::chance(seed));
            for _ in 0..4 {
                if is_playing(&guess) {
                    let mv = ruleplay_core::random_move(&reference, &guess, &mut rng, &mut moves);
                    step(&place, [&reference, &native], &mut guess, mv, &mut chance);
                }
            }
        }
        play.apply(ruleplay_core::random_move(&reference, play.state(), &mut rng, &mut moves));
    }
}

#[test]
fn on_guesses_that_move_what_setup_stored() {
    for (stored, read) in [
        ("FOR EACH CARD AS c { n += 1  c.v = n }", "d.top.v"),
        ("kept = FIRST(K)", "kept.r"),
        ("me.kept = FIRST(K)", "me.kept.r"),
    ] {
        let head = format!(
            "2 n = 0 CARD C CARD K {{ r = EACH 1 TO 4 }} PRIVATE DECK d {{ K 4 C }} SETUP {{ {stored} SHUFFLE d }}"
        );
        let rules = format!("CHOOSE {{ \"go\" {{ }} }} IF {read} > 0 {{ n = {read} }}");
        agree_after_guesses(stored, &game(&head, &rules), 20);
    }
}

#[test]
fn on_guesses_that_give_a_secret_more_than_play_could() {
    for secret in ["pips", "me.pips"] {
        // The text lets `extra` be 90, and an outsider cannot work the bound out.
        let head =
            "2 { SECRET pips = 1 } SECRET pips = 1 SECRET first = 1 extra = 90 TRACK T 3 { v = 0 }
            SETUP { extra = 0 }";
        let rules = format!(
            "ROLL 1 TO 3 AS first  ROLL 1 TO first + extra AS {secret}  CHOOSE {{ \"go\" {{ }} }}
            IF {secret} <= 3 {{ T[{secret}].v += 1 }}"
        );
        agree_after_guesses(secret, &game(head, &rules), 20);
    }
}

#[test]
fn on_guesses_in_generated_programs() {
    let programs = (0..PROGRAMS).map(|seed| (seed, ruleplay_bgl_generator::program(seed)));
    for (seed, text) in programs.filter(|(_, text)| text.contains("PRIVATE DECK")).take(16) {
        agree_after_guesses(&format!("program {seed}"), &text, 2);
    }
}

#[test]
fn on_paths_that_are_worked_out_by_arithmetic() {
    let paths = [
        "FIELD WHERE ANY(NUMBER AS i IN f.row TO this.row WHERE G[this.column, i].owner == me)",
        "FIELD WHERE NOT ANY(NUMBER AS i IN 1 TO this.row WHERE NOT free(G[f.column + i - 3, i]))",
        "A WHERE ANY(NUMBER AS i IN this.field.row TO f.row WHERE G[i + 1, i] == null OR G[i + 1, i].owner != me)",
        "FIELD WHERE ANY(NUMBER AS i IN me.number TO this.column WHERE NOT (G[i, this.lane].owner == me))",
        "NUMBER IN 0 TO 20 WHERE ANY(NUMBER AS i IN die TO this WHERE G[i - die, die].token != null)",
    ];
    for (path, side) in paths.into_iter().flat_map(|path| [(path, 5), (path, 9)]) {
        let head = format!(
            "2 GRID G {side} BY {side} WHERE this.row != 3 OR this.column != 2 TOKEN A
            DEFINE free(f) = f.tokenCount == 0
            SETUP {{ FOR EACH G AS f WHERE this.row > 1 {{ f.lane = f.row - 1 }} }}"
        );
        let rules = format!(
            "SELECT FIELD AS f  SPAWN A TO f  ROLL 1 TO 4 AS die  n = COUNT({path})  END TURN"
        );
        let text = game(&head, &rules);
        agree(path, &text, &Settings::default(), Instructions::Host, 2, 30);
    }
}
