//! `EXAMPLE`: what passes, and where each kind of step fails.

use std::fs;

use ruleplay_bgl::run_examples;
use ruleplay_core::Source;

use crate::both_engines::repository;

const RACE: &str = r#"GAME Race PLAYERS 2-3 { score = 0 } OPTION goal = 10 RULES { ROLL 1 TO 6 AS die
    CHOOSE { "Keep" { me.score += die }  "Double" WHERE die < 4 { me.score += 2 * die } } IF me.score >= goal { HIGHEST this.score WINS } END TURN }
"#;

/// The lines of the errors, where the steps start on line 4.
fn failing_lines(steps: &str) -> Vec<u32> {
    let source = Source::new("race.bgl", format!("{RACE}EXAMPLE \"One\" {{\n{steps} }}"));
    let verdicts: Vec<_> = run_examples(&source).collect();
    assert_eq!(verdicts.len(), 1);
    verdicts[0].errors.iter().map(|it| source.line(it.span.unwrap().start)).collect()
}

#[test]
fn each_step_passes_where_it_holds_and_else_fails_on_its_line() {
    for (before, right, wrong) in [
        ("ROLLS 3", r#"OFFERS "double keep""#, r#"OFFERS "keep""#),
        ("ROLLS 4", r#"REFUSES "double""#, r#"REFUSES "keep""#),
        ("ROLLS 4", r#"MOVES "keep""#, r#"MOVES "double""#),
        (r#"ROLLS 2 MOVES "double""#, "EXPECT me.previous.score == 4", "EXPECT me.score == 4"),
        (r#"OPTION goal = 5 ROLLS 5 MOVES "keep""#, r#"RESULT "win loss""#, r#"RESULT "loss win""#),
        (
            "PLAYERS 3 SETUP { me.score = 7 }",
            "EXPECT playerCount + me.score == 10",
            "EXPECT playerCount == 2",
        ),
        ("", "ROLLS 6", "ROLLS 7"),
        (r#"OPTION goal = 5 ROLLS 5 MOVES "keep""#, r#"RESULT "5 0""#, r#"RESULT "5 1""#),
    ] {
        assert_eq!(failing_lines(&format!("{before}\n{right}")), [0; 0], "{right}");
        assert_eq!(failing_lines(&format!("{before}\n{wrong}")), [5], "{wrong}");
    }
}

#[test]
fn those_of_the_bundled_games_pass() {
    let mut count = 0;
    for entry in fs::read_dir(repository().join("games")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "bgl") {
            for verdict in run_examples(&Source::new("game", fs::read_to_string(&path).unwrap())) {
                assert!(
                    verdict.errors.is_empty(),
                    "{path:?}, {}: {:?}",
                    verdict.title,
                    verdict.errors
                );
                count += 1;
            }
        }
    }
    assert!(count >= 25, "{count}");
}

#[test]
fn bundled_games_agree_with_other_implementations() {
    for name in ["chess", "go", "backgammon", "leduc-poker", "gin-rummy", "holdem"] {
        let files = [format!("games/{name}.bgl"), format!("cases/references/{name}.txt")];
        let text = files.map(|file| fs::read_to_string(repository().join(file)).unwrap()).concat();
        let verdicts: Vec<_> = run_examples(&Source::new(name, text)).collect();
        assert!(verdicts.iter().any(|it| it.title == "Game 3"));
        for verdict in verdicts {
            assert!(verdict.errors.is_empty(), "{name}, {}: {:?}", verdict.title, verdict.errors);
        }
    }
}

#[test]
fn a_stuck_game_fails_and_an_illegal_move_is_shown_among_the_legal_ones() {
    let rules =
        "GAME G PLAYERS 2 RULES { SELECT NUMBER AS n IN 1 TO 2  SELECT NUMBER AS m IN 2 TO n }";
    let error = |steps| {
        let source = Source::new("g.bgl", format!("{rules} EXAMPLE \"One\" {{ {steps} }}"));
        let error = run_examples(&source).next().unwrap().errors.remove(0);
        (source.slice(error.span.unwrap()).to_owned(), error.hints)
    };
    assert!(error(r#"MOVES "1" RESULT "draw draw""#).0.starts_with("SELECT NUMBER AS m"));
    let (place, hints) = error(r#"MOVES "2 7""#);
    assert_eq!((&*place, &*hints[hints.len() - 1]), ("7", "player 1 is to move, and can play: 2"));
}
