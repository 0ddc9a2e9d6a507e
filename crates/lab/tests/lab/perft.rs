use ruleplay_core::{Game, Notation, Rng};
use ruleplay_lab::{Depth, MAX_DEPTH, Unwatched, perft};

use crate::toy::{FIRST_WINS, Notes, Position, Toy, Verdict};

fn count_plainly(game: &Toy, state: &Position, chance: &Rng, counts: &mut [u64]) {
    let Some((here, deeper)) = counts.split_first_mut() else { return };
    for named in game.named_moves(state) {
        let (mut state, mut chance) = (state.clone(), chance.clone());
        game.apply(&mut state, named.mv, &mut chance);
        *here += 1;
        count_plainly(game, &state, &chance, deeper);
    }
}

#[test]
fn a_finished_game_is_not_extended() {
    let game =
        Toy::new(|at| if at.played == 3 { FIRST_WINS } else { Verdict::Choose(4 - at.played) });
    let found = perft(&game, 0, Depth::Decisions(5), 2, &mut Unwatched);
    assert_eq!((found.counts, found.fault), (vec![4, 12, 24, 0, 0], None));
    assert_eq!(perft(&game, 0, Depth::Decisions(1), 2, &mut Unwatched).counts, [4]);
}

#[test]
fn counts_equal_a_plain_recursion_with_any_number_of_threads() {
    let game = Toy::new(|at| match (at.roll + at.sum) % 7 {
        0 if at.played > 1 => FIRST_WINS,
        some => Verdict::Choose(1 + some % 4),
    });
    for seed in 0..5 {
        let (mut chance, mut expected) = (Rng::chance(seed), [0; 13]);
        count_plainly(&game, &game.start(&mut chance), &chance, &mut expected);
        assert!(expected[12] > 1000, "the tree is too small to be shared out");
        for threads in [1, 2, 7] {
            assert_eq!(
                perft(&game, seed, Depth::Decisions(13), threads, &mut Unwatched).counts,
                expected
            );
        }
    }
}

#[test]
fn the_greatest_depth_needs_no_deep_stack() {
    let endless = Toy::new(|_| Verdict::Choose(1));
    assert_eq!(
        perft(&endless, 0, Depth::Decisions(MAX_DEPTH), 2, &mut Unwatched).counts,
        vec![1; MAX_DEPTH]
    );
}

#[test]
fn the_shortest_fault_is_found_and_one_is_told_at_once() {
    let game = Toy::new(|at| match at.sum {
        15.. => Verdict::Fault { reason: "overflow" },
        _ => Verdict::Choose(3),
    });
    for threads in [1, 3] {
        let mut notes = Notes::default();
        let fault = perft(&game, 4, Depth::Decisions(11), threads, &mut notes).fault.unwrap();
        assert_eq!(fault.moves.join(""), "12222222");
        assert_eq!(notes.faults.len(), 1);
        assert!(game.repeat(&notes.faults[0]).sum >= 15);
    }
}

#[test]
fn a_fault_in_the_setup_has_no_moves() {
    let mut notes = Notes::default();
    let found = perft(
        &Toy::new(|_| Verdict::Fault { reason: "setup" }),
        0,
        Depth::Decisions(2),
        2,
        &mut notes,
    );
    assert_eq!((found.counts, found.fault.unwrap().moves.len()), (vec![0, 0], 0));
    assert_eq!(notes.faults.len(), 1);
}

#[test]
fn a_stopped_count_keeps_the_depths_that_it_finished() {
    let mut notes = Notes { stop_after: Some(3), ..Notes::default() };
    let counts =
        perft(&Toy::new(|_| Verdict::Choose(10)), 0, Depth::Decisions(18), 2, &mut notes).counts;
    assert_eq!(counts, [10, 100, 1_000, 10_000]);
}
