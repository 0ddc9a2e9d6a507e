//! What a share is a share of, and seats that have no part in a game.

use serde_json::{Value, json};

use crate::Desk;

const UNFINISHED: &str = include_str!("../claims/unfinished-games.bgl");
const NO_END_TURN: &str = include_str!("../claims/no-end-turn.bgl");
const REPORT: &str = "--seed 1 --report a.html --effort 0.02 --json";

fn texts<'a>(test: &'a Value, kind: &str) -> Vec<&'a str> {
    let findings = test["report"]["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["kind"] == kind).map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn a_seats_wins_are_of_all_its_games_however_they_ended() {
    let stop = |how| UNFINISHED.replace("FOR EVERYONE { me.score = 1 }", how);
    let stuck = stop("SELECT NUMBER AS n IN 1 TO 2 WHERE this > d + 2");
    for text in [UNFINISHED.to_owned(), stop("me.score = 1 / (d - d)"), stuck] {
        let desk = Desk::new().with("a.bgl", text);
        let test = desk.run(&format!("playtest a.bgl --games 400 --cap 50 {REPORT}")).json();
        let (report, won) = (&test["report"], &test["decided"]);
        let wins = report["random_play"]["wins"].as_array().unwrap();
        assert!(wins.iter().all(|it| it["total"] == 400));
        assert_eq!(wins.iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>(), *won);
        assert!((70..130).contains(&won.as_u64().unwrap()));
        assert_eq!(texts(&test, "too_strong"), [""; 0]);
    }
}

#[test]
fn games_that_all_lose_are_among_those_with_no_winner() {
    let text = "GAME A PLAYERS 2 RULES { CHOOSE { \"a\" { } \"b\" { } }  ROLL 1 TO 9 AS d
                IF d > 4 { END TURN }  IF d == 1 { WIN }  WINNERS WHERE d == 0 }";
    let test =
        Desk::new().with("a.bgl", text).run(&format!("playtest a.bgl --games 2000 {REPORT}"));
    let test = test.json();
    let share = test["lost"].as_f64().unwrap() / 20.0;
    assert!(texts(&test, "draws")[0].starts_with(&format!("Nobody wins {share:.0}% (")), "{test}");
}

#[test]
fn a_sweep_says_which_settings_had_fewer_games_and_keeps_shared_wins_to_scale() {
    let text = "GAME A PLAYERS 2 OPTION loops = 0 RULES { CHOOSE { \"a\" { } }  ROLL 1 TO 2 AS d
                WHILE loops == 1 { }  WINNERS WHERE d == 1 }";
    Desk::new()
        .with("a.bgl", text)
        .run("playtest a.bgl --sweep loops=1,0 --seed 1")
        .prints("Each of up to 100,000 games")
        .prints("With loops=1, play stopped after 200 games.")
        .prints("1111122222----------");
}

#[test]
fn a_seat_that_never_decides_is_a_problem_on_any_threads() {
    let desk = Desk::new().with("a.bgl", NO_END_TURN);
    let sentence = "player 2 never got a decision in 500 games";
    desk.run("playtest a.bgl --games 500").exits(0).prints(&format!("Problems  {sentence}"));
    let [one, three] = [1, 3].map(|threads| {
        desk.run(&format!("playtest a.bgl --games 500 --threads {threads} {REPORT}")).json()
    });
    let [problem] = &one["problems"].as_array().unwrap()[..] else { panic!("{one}") };
    assert_eq!([&problem["kind"], &problem["seat"]], [&json!("idle"), &json!(1)]);
    assert_eq!(one["problems"], three["problems"]);
    assert_eq!(texts(&one, "idle"), [format!("Not everyone plays: {sentence}.")]);
    assert!(desk.read_text("a.html").contains(&format!("Idle: {sentence}")));
}

#[test]
fn a_sweep_names_the_setting_that_leaves_a_seat_out() {
    let text = "GAME A PLAYERS 2-4 n = 0 RULES { CHOOSE { \"a\" { } }  n += 1  IF n == 2 { END GAME }  END TURN }";
    let ran = Desk::new().with("a.bgl", text).run("playtest a.bgl --games 100 --sweep players=2,4");
    let ran = ran.prints("With players=4, players 3 and 4 never got a decision in 100 games.");
    assert!(!ran.prints("Problems  none").stdout.contains("With players=2"));
}

#[test]
fn no_seat_is_called_idle_where_the_games_cannot_tell() {
    let luck = "GAME A PLAYERS 2 RULES { ROLL 1 TO 6 AS d  IF d == 6 { WIN }  END TURN }";
    let rare = "GAME A PLAYERS 2 RULES { CHOOSE { \"a\" { } }  ROLL 1 TO 500 AS d  IF d > 1 { WIN }  END TURN }";
    let desk = Desk::new().with("luck.bgl", luck).with("rare.bgl", rare);
    desk.run("run tic-tac-toe --moves 'a1 b1 c1 b2 a2 a3 c2 c3' --save late.json").exits(0);
    for line in [
        "luck.bgl --games 500",
        "rare.bgl --games 5",
        "rare.bgl --games 9000 --threads 3",
        "late.json --games 500",
        "hearts --games 500 --cap 1",
    ] {
        let test = desk.run(&format!("playtest {line} --seed 1 --json")).exits(0).json();
        let problems = test["problems"].as_array().unwrap();
        assert!(problems.iter().all(|problem| problem["kind"] != "idle"), "{line}");
    }
}
