//! The engine against what other programs found, and the rules one at a time.

use ruleplay_core::{Game, Inspect};

use crate::plain::{Plain, Standing};
use crate::support::*;

#[test]
fn the_described_sequences_end_as_described() {
    let level = standard();
    for (moves, expected) in SEQUENCES {
        assert_eq!(standing(&level, &play(&level, moves).0), expected, "{moves}");
    }
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_original_authors_sequences_end_as_they_say() {
    let level = standard();
    for (moves, wins) in outside_sequences() {
        assert_eq!(standing(&level, &play(&level, &moves).0) == Standing::Won, wins, "{moves}");
    }
}

#[test]
fn both_engines_agree_with_every_case() {
    let cases = json_lines("cases/baba-simple.jsonl");
    assert_eq!(cases.len(), 600);
    for case in cases {
        let (rows, moves) = (strings(&case["level"]), case["moves"].as_str().unwrap());
        let expected = match case["outcome"].as_str().unwrap() {
            "win" => Standing::Won,
            "loss" => Standing::Lost,
            _ => Standing::Ongoing,
        };
        let level = level(&rows.join("\n"));
        let (state, played) = play(&level, moves);
        assert_eq!(standing(&level, &state), expected, "{case}");
        assert_eq!(case["moves_played"], played, "{case}");
        assert_eq!(level.position(&state), case["final"], "{case}");

        let mut plain = Plain::new(&rows);
        moves.bytes().for_each(|mv| plain.play(mv));
        assert_eq!((plain.standing, plain.rows()), (expected, strings(&case["final"])), "{case}");
    }
}

/// Rows are written with `/` between them.
#[track_caller]
fn check(before: &str, moves: &str, after: &str, reason: &str) {
    let level = level(&before.replace('/', "\n"));
    let (state, _) = play(&level, moves);
    assert_eq!(strings(&level.position(&state)).join("/"), after);
    assert_eq!(level.site(&state).reason, reason);
}

#[test]
fn a_noun_that_is_itself_does_not_swap_whatever_else_stands() {
    check("biyB/bib./bir./firF", "", "biyB/bib./bir./firR", "decision");
}

#[test]
fn you_and_win_needs_an_entity() {
    check("biyB/fiy./fin.", "", "biyB/fiy./fin.", "decision");
}

#[test]
fn you_and_win_comes_before_a_swap_and_again_after_it() {
    check("biyB/bin./bir.", "", "biyB/bin./bir.", "you_is_win");
    check("biyR/bin./rib.", "", "biyB/bin./rib.", "you_is_win");
}

#[test]
fn a_move_that_shifts_nothing_still_swaps() {
    check("biyB/firF/rifR", "", "biyB/firR/rifF", "decision");
    check("biyB/firF/rifR", "^", "biyB/firF/rifR", "decision");
}

#[test]
fn a_win_that_is_push_must_be_jammed() {
    check("biyfinfip/.....BF..", ">>", "biyfinfip/.......BF", "decision");
    check("biyfinfip/.....BF..", ">>>", "biyfinfip/.......BF", "reached_win");
}

#[test]
fn the_other_movers_step_in_a_win_which_is_not_settled() {
    check("..B.B/biy.F/...../fin..", "V", "....B/biB.F/..y../fin..", "reached_win");
}

#[test]
fn a_position_is_described_with_its_rules_and_its_end() {
    let level = level("biy.\nfin.\n..BF");
    let describe = |moves| level.describe(&play(&level, moves).0);
    let rules = "Rules: baba is you, flag is win\n";
    assert_eq!(describe(""), format!("b i y .\nf i n .\n. . B F\n{rules}"));
    assert!(describe(">").ends_with(&format!("{rules}Won: a baba ran into a flag.\n")));
    let wide = format!("{:.<41}", "biyB");
    let level = crate::support::level(&wide);
    assert_eq!(level.describe(&play(&level, "").0), format!("{wide}\nRules: baba is you\n"));
    let level = standard();
    let lost = level.describe(&play(&level, "<^<V").0);
    assert!(
        lost.ends_with("Rules: flag is win, rock is push\nLost: nothing on the grid is you.\n")
    );
}
