//! The public API, as a program of someone else's uses it.

use ruleplay::{Game, Options, Play, ProblemKind, SeatResult, Status};

const RISKY: &str = "GAME Risky PLAYERS 1-3 OPTION sides = 6
RULES {
  SELECT NUMBER AS guess IN 1 TO sides
  ROLL 1 TO sides AS die
  x = 6 / (guess - die)
  WINNERS WHERE this == me
}";

#[test]
fn options_reach_the_rules() {
    let game = Game::from_bgl(RISKY, &Options::new().players(3).set("sides", 2)).unwrap();
    assert_eq!((game.name(), game.players()), ("Risky", 3));
    assert_eq!(game.start(0).legal_moves(), ["1", "2"]);
    assert_eq!(game.perft(2, 0).unwrap(), [2, 0]);
    assert!(game.perft(usize::MAX, 0).is_err());
}

#[test]
fn errors_name_their_place() {
    let error = Game::from_bgl(&RISKY.replace("- die", "- dice"), &Options::new()).unwrap_err();
    assert!(error.to_string().starts_with("rules:5:20: "), "{error}");
    let error = Game::load("othelo", &Options::new()).unwrap_err();
    assert!(error.to_string().contains("`othello`"), "{error}");
}

#[test]
fn an_illegal_move_changes_nothing_and_a_clone_stands_alone() {
    let mut play = Game::load("tic-tac-toe", &Options::new()).unwrap().start(0);
    play.apply("b2").unwrap();
    let before = play.clone();
    assert!(play.apply("b2").is_err());
    assert_eq!(play.to_string(), before.to_string());
    ["a1", "b1", "a2", "b3"].iter().for_each(|name| play.apply(name).unwrap());
    assert_eq!(play.results(), Some(vec![SeatResult::Win, SeatResult::Loss]));
    assert!(play.apply("c3").is_err());
    assert_eq!((before.status(), before.results()), (Status::Playing(1), None));
}

#[test]
fn a_problem_repeats_from_its_seed_and_moves() {
    let game = Game::from_bgl(RISKY, &Options::new()).unwrap();
    let test = game.playtest(6_000, 5);
    assert!((880..1_120).contains(&test.faults) && test.decided + test.faults == 6_000, "{test:?}");
    let [problem] = &test.problems[..] else { panic!("{test:?}") };
    assert_eq!((problem.kind, problem.line), (ProblemKind::Fault, Some(5)));

    let mut play = game.start(problem.seed);
    problem.moves.iter().for_each(|name| play.apply(name).unwrap());
    assert_eq!((play.status(), play.results()), (Status::Fault, None));
    assert!(play.problem().unwrap().starts_with("line 5: "));
}

#[test]
fn games_and_plays_can_cross_threads() {
    let game = Game::load("pig", &Options::new().threads(1)).unwrap();
    let play: Play = std::thread::scope(|scope| scope.spawn(|| game.start(3)).join().unwrap());
    assert_eq!(play.status(), Status::Playing(0));
}

#[test]
fn a_duel_opens_from_two_decks() {
    let game = Game::load_duel(["ladder", "vandal"], &Options::new().set("swap", false)).unwrap();
    assert_eq!(game.name(), "Format War (Ladder against Vandal)");
    assert_eq!(game.start(1).legal_moves().last().unwrap(), "end");
    let error = Game::load_duel(["ladder", "miser"], &Options::new()).unwrap_err();
    assert!(error.to_string().contains("`miser` is a Standard deck"), "{error}");
}

#[test]
fn a_record_goes_on_from_its_last_move() {
    let record = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/records/1-baba.json");
    let game = Game::load(record, &Options::new()).unwrap();
    assert!(game.start(0).legal_moves().is_empty());
    assert!(!Game::load("baba", &Options::new()).unwrap().start(0).legal_moves().is_empty());
}

#[test]
fn a_seat_that_never_decides_is_a_problem() {
    let game =
        Game::from_bgl("GAME A PLAYERS 2 RULES { CHOOSE { \"Go\" { WIN } } }", &Options::new());
    let test = game.unwrap().playtest(100, 1);
    let found: Vec<_> = test.problems.iter().map(|it| (it.kind, it.seat, it.games)).collect();
    assert_eq!(found, [(ProblemKind::Idle, Some(1), 100)]);
}
