//! The solver on levels, against known lengths and the plain search.

use ruleplay_baba::simple::Level;
use ruleplay_core::{Goal, Puzzle, Rng, SeatResult};
use ruleplay_search::puzzle::{Limits, Stop, Verdict};

use crate::plain::{self, Plain, Standing};
use crate::support::*;

fn win() -> Goal {
    Goal::any(SeatResult::Win)
}

fn win_with(level: &Level, required: &[&str], forbidden: &[&str]) -> Goal {
    let parse = |rules: &[&str]| rules.iter().map(|r| level.parse_condition(r).unwrap()).collect();
    Goal { required: parse(required), forbidden: parse(forbidden), ..win() }
}

/// The benchmark checks the larger ones.
#[test]
fn the_small_cases_have_their_lengths_and_state_counts() {
    let mut cases = json_lines("cases/baba-solve.jsonl");
    cases.retain(|case| case["plain_states"].as_u64().unwrap() < 200_000);
    assert_eq!(cases.len(), 52);
    for case in cases {
        let level = level(&strings(&case["level"]).join("\n"));
        let report = solve(&level, &win(), limits(2));
        let moves = solution(&report);
        assert_eq!(moves.as_ref().map(|moves| moves.len() as u64), case["shortest"].as_u64());
        assert_eq!(case["plain_states"], report.progress.states, "{case}");
        if let Some(moves) = moves {
            assert_eq!(standing(&level, &play(&level, &moves).0), Standing::Won);
        }
    }
}

#[test]
fn the_standard_level_is_won_in_six_and_lost_in_four() {
    let level = standard();
    let shortest = |result| solution(&solve(&level, &Goal::any(result), limits(2))).unwrap();
    assert_eq!(shortest(SeatResult::Win), "^>>V>>");
    assert_eq!(shortest(SeatResult::Loss).len(), 4);
}

#[test]
fn every_goal_gets_the_plain_searchs_answer() {
    let mut rng = Rng::chance(4);
    let (mut solved, mut unsolvable) = (0, 0);
    for _ in 0..6000 {
        let (width, height) = (3 + rng.below(3) as usize, 3 + rng.below(2) as usize);
        let rows = random_rows(&mut rng, width, height);
        let level = level(&rows.join("\n"));
        let (rule, text) = [
            ((b'b', b'n'), "baba is win"),
            ((b'f', b'n'), "Flag  IS win"),
            ((b'r', b'y'), "rock is you"),
        ][rng.below(3) as usize];
        let (goal, standing, stands) = match rng.below(4) {
            0 => (win(), Standing::Won, None),
            1 => (Goal::any(SeatResult::Loss), Standing::Lost, None),
            2 => (win_with(&level, &[text], &[]), Standing::Won, Some(true)),
            _ => (win_with(&level, &[], &[text]), Standing::Won, Some(false)),
        };
        let report = solve(&level, &goal, Limits { memory: 1 << 20, ..limits(1) });
        let is_small = !matches!(report.verdict, Verdict::Unknown(_));
        let is_ruled_out = matches!(report.verdict, Verdict::RuledOut(_));
        let plain_is_quick = || {
            let everything = Goal::any(SeatResult::Draw);
            let report = solve(&level, &everything, Limits { memory: 1 << 19, ..limits(1) });
            report.verdict == Verdict::Exhausted
        };
        if !is_small || is_ruled_out && !plain_is_quick() {
            continue;
        }
        let (moves, states) = plain::search(&Plain::new(&rows), |end| {
            end.standing == standing && stands.is_none_or(|it| it == end.rules.contains(&rule))
        });
        assert_eq!(solution(&report), moves, "{rows:?} {goal:?}");
        assert!(is_ruled_out || report.progress.states == states as u64, "{rows:?} {goal:?}");
        solved += usize::from(moves.as_ref().is_some_and(|moves| moves.len() > 1));
        unsolvable += usize::from(moves.is_none() && states > 10);
    }
    assert!(solved > 30 && unsolvable > 30, "{solved} {unsolvable}");
}

/// Its walls could move, so its keys are long, and have two bytes a piece.
#[test]
fn a_large_level_gets_the_plain_searchs_answer() {
    let mut rows = vec!["W".repeat(24); 16];
    let room = ["biy.wip", "...WW..", ".B.W..F", "...W.f.", "..n..i.", "......."];
    for (row, inside) in rows[5..].iter_mut().zip(room) {
        row.replace_range(9..16, inside);
    }
    let report = solve(&level(&rows.join("\n")), &win(), limits(2));
    let (moves, states) = plain::search(&Plain::new(&rows), |end| end.standing == Standing::Won);
    assert!(states > 1000, "{states}");
    assert_eq!((solution(&report), report.progress.states), (moves, states as u64));
}

#[test]
fn threads_change_nothing_even_where_memory_runs_out() {
    let level = standard();
    for (required, memory) in
        [("baba is win", 1 << 30), ("wall is win", 0), ("rock is win", 4 << 20)]
    {
        let goal = win_with(&level, &[required], &[]);
        let reports =
            [1, 2, 5].map(|threads| solve(&level, &goal, Limits { memory, ..limits(threads) }));
        assert!(reports.iter().all(|report| *report == reports[0]), "{reports:?}");
        assert!(reports[0].progress.memory <= memory);
        match &reports[0].verdict {
            Verdict::Solved(line) => assert_eq!((required, line.len()), ("baba is win", 13)),
            Verdict::RuledOut(_) => assert_eq!(required, "wall is win"),
            other => {
                assert_eq!((required, other), ("rock is win", &Verdict::Unknown(Stop::Memory)))
            }
        }
    }
}

#[test]
fn a_goal_that_the_words_cannot_spell_needs_no_search() {
    let level = standard();
    let why = |required, forbidden| level.rules_out(&win_with(&level, required, forbidden));
    assert_eq!(why(&["rock is win"], &["flag is win"]), None);
    assert_eq!(
        why(&["baba is baba"], &[]).unwrap(),
        "the level lacks the words for `baba is baba`"
    );
    assert_eq!(
        why(&["rock is win"], &["rock is win"]).unwrap(),
        "`rock is win` is both required and forbidden"
    );
    assert_eq!(
        why(&[], &["baba is win", "flag is win", "rock is win"]).unwrap(),
        "the level's words spell no rule by which to win"
    );
}

#[test]
fn a_condition_that_is_no_rule_is_explained() {
    let level = standard();
    let refusal = |text| level.parse_condition(text).unwrap_err();
    assert_eq!(refusal("rock win").message, "`rock win` is not a rule");
    assert_eq!(refusal("win is rock").message, "`win` cannot start a rule");
    assert_eq!(refusal("rock is psuh").hints[0], "did you mean `push`?");
}
