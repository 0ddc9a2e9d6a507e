//! Watched native code tells what the interpreter does, counted code counts the same, and neither
//! changes the game.

use ruleplay_bgl::{BglGame, Settings};
use ruleplay_bgl_generator::{program, program_with_secrets};
use ruleplay_bgl_native::{Instructions, Tuning, compile_tuned};
use ruleplay_core::{
    Fit, Game, Guess, Match, Notation, Profile, Rng, Seed, Site, Status, Viewer, random_move,
};

use crate::agreement::{facts, seeds};
use crate::both_engines::{checked, game, repository};

fn engines(text: &str, tuning: Option<Tuning>) -> [BglGame; 2] {
    let rules = checked(text, &Settings::default()).rules.unwrap();
    let native = compile_tuned(rules.clone(), Instructions::Host, tuning).unwrap();
    native.compile_for_watching();
    [BglGame::interpreted(rules), native]
}

fn watch_alike(name: &str, engines: &[BglGame; 2], seed: Seed, cap: usize) {
    let (mut plays, mut choices) =
        (engines.each_ref().map(|game| Match::new(game, seed)), Rng::choices(1));
    let (mut bare, players) = (Match::new(&engines[1], seed), engines[0].facts().players);
    for played in 0..cap {
        if engines[0].site(bare.state()).reason == Site::ENDLESS_LOOP {
            return;
        }
        for viewer in (0..players).map(Viewer::Seat).chain([Viewer::Spectator, Viewer::Referee]) {
            let [reference, native] =
                plays.each_ref().map(|play| (play.events(viewer), play.view(viewer)));
            assert_eq!(reference, native, "{name}, move {played}, {viewer:?}");
        }
        assert_eq!(
            facts(&engines[0], plays[1].state()),
            facts(&engines[0], bare.state()),
            "{name}, move {played}"
        );
        let Status::Playing(seat) = bare.status() else { break };
        if played == 5 {
            let [reference, native] = plays.each_ref().map(|play| {
                let mut guess = play.state().clone();
                let fit = play.game().guesser(play.state(), play.watch(), seat)(
                    &mut Rng::choices(2),
                    &mut guess,
                );
                (play.recall_key(seat), (fit != Fit::None).then(|| facts(&engines[0], &guess)))
            });
            assert_eq!(reference, native, "{name}: a guess");
        }
        let mv = match played % 16 {
            15 => engines[0].parse_move(bare.state(), "timeout").unwrap(),
            _ => random_move(&engines[0], bare.state(), &mut choices, &mut Vec::new()),
        };
        plays.iter_mut().chain([&mut bare]).for_each(|play| play.apply(mv));
    }
}

/// Each game starts move by move, and ends in a playout.
fn count_alike(name: &str, engines: &[BglGame; 2], cap: u32) {
    let [reference, native] = engines.each_ref().map(|game| {
        let (mut coverage, mut state) = (game.coverage(), game.start(&mut Rng::chance(0)));
        let games = (0..3).map(|seed| {
            let (mut chance, mut choices, mut bare) =
                (Rng::chance(seed), Rng::choices(seed), Match::new(game, seed));
            game.restart_counted(&mut state, &mut chance, &mut coverage);
            let first = ruleplay_core::count_randomly(
                game,
                &mut state,
                (&mut chance, &mut choices),
                cap / 4,
                &mut coverage,
            );
            let rest = game.playout_counted(
                &mut state,
                (&mut chance, &mut choices),
                cap - first,
                &mut coverage,
            );
            assert_eq!(
                bare.playout(&mut Rng::choices(seed), cap, &mut Vec::new()),
                first + rest,
                "{name}"
            );
            assert_eq!(facts(game, &state), facts(game, bare.state()), "{name}");
            coverage.clone()
        });
        games.collect::<Vec<_>>()
    });
    assert_eq!(reference, native, "{name}");
    assert!(native[2].passages().iter().any(|&count| count > 0), "{name}");
}

#[test]
fn on_the_bundled_games() {
    let paths = repository().join("games").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "bgl")) {
        let (name, engines) =
            (path.display().to_string(), engines(&std::fs::read_to_string(&path).unwrap(), None));
        watch_alike(&name, &engines, 1.into(), 80);
        watch_alike(&name, &engines, Seed::Key([7; 32]), 8);
        count_alike(&name, &engines, 200);
    }
}

#[test]
fn on_generated_programs() {
    for seed in seeds().step_by(4) {
        let tuning = match seed / 4 % 5 {
            0 => Some(Tuning { whole: 0, part: 40, has_fast_forms: true }),
            1 => Some(Tuning { whole: 150_000, part: 2_000, has_fast_forms: false }),
            _ => None,
        };
        let (name, engines) = (format!("program {seed}"), engines(&program(seed), tuning));
        watch_alike(&name, &engines, seed.into(), 30);
        count_alike(&name, &engines, 40);
    }
}

#[test]
fn on_generated_programs_with_secrets() {
    for seed in seeds().step_by(8) {
        let text = program_with_secrets(seed);
        // Without declared cards and messages, most need no monitor, and so run as native code.
        let quiet = text
            .replace("shown = null", "")
            .replace("SECRET kept = null", "")
            .replace(" last = null", "");
        let quiet =
            Vec::from_iter(quiet.lines().filter(|line| !line.trim().starts_with("SAY"))).join("\n");
        let quiet = quiet.replace(
            "SETUP {",
            "SETUP { last = null  FOR EVERYONE { me.shown = null  me.kept = null }",
        );
        let is_sound = checked(&quiet, &Settings::default()).rules.is_some();
        for text in [Some(&text), is_sound.then_some(&quiet)].into_iter().flatten() {
            watch_alike(text, &engines(text, None), seed.into(), 30);
        }
    }
}

#[test]
fn a_message_is_said_in_its_place_after_a_chosen_token() {
    let head = "1 FIELD F TOKEN A n = 0 SETUP { SPAWN A TO F }";
    for game in
        engines(&game(head, "SELECT TOKEN AS t  n = 1  SAY \"{n}\"  n = 2  SAY \"{n}\"  WIN"), None)
    {
        let mut play = Match::new(&game, 1);
        play.apply_named(["@F"]).unwrap();
        let said: Vec<_> = play.events(Viewer::Spectator).into_iter().map(|it| it.text).collect();
        assert_eq!(said[1..3], ["1", "2"]);
    }
}
