//! A player who leaves any bundled game, at any point, leaves the others a game that ends soundly.

use std::collections::BTreeSet;
use std::sync::Arc;

use ruleplay_catalog::{Options, bundled, with_game};
use ruleplay_core::{Match, Rng, Seat, SeatResult, SeatSet, Status, TIMEOUT};
use ruleplay_search::seats::{Bot, Halt};
use ruleplay_search::{AnyMatch, Forfeit, Forfeits};

use crate::open;

/// Random play need not end a puzzle.
const CAP: usize = 5_000;
const POINTS_FOR_A_SEAT: usize = 4;

/// Plays at random until `is_done`, the end or the cap. `visit` gets each position on the way.
fn play_on(
    play: &mut dyn AnyMatch,
    is_done: impl Fn(&dyn AnyMatch) -> bool,
    mut visit: impl FnMut(Seat, &dyn AnyMatch),
) {
    let mut rng = Rng::choices(7);
    for _ in 0..CAP {
        let Status::Playing(seat) = play.status() else { return };
        if is_done(play) {
            return;
        }
        visit(seat, play);
        let name = play.think(&Bot::Random, &mut rng, Halt::default());
        play.apply(&name).unwrap();
    }
}

/// For each seat, its first decision, its last, and some between.
fn for_each_point(mut check: impl FnMut(&str, Seat, Box<dyn AnyMatch>)) {
    for game in bundled() {
        let range = open(game.name, &Options::default()).player_range;
        for players in BTreeSet::from([*range.start(), *range.end()]) {
            let opened = open(game.name, &Options { players: Some(players), ..Options::default() });
            let mut play: Box<dyn AnyMatch> =
                with_game!(opened.game, game => Box::new(Match::new(Arc::new(game), 3)));
            let mut positions: Vec<Vec<_>> = (0..players).map(|_| Vec::new()).collect();
            play_on(&mut *play, |_| false, |seat, play| positions[seat].push(play.copy()));
            for (seat, positions) in positions.iter().enumerate().filter(|it| !it.1.is_empty()) {
                for point in 0..POINTS_FOR_A_SEAT {
                    let at = (positions.len() - 1) * point / (POINTS_FOR_A_SEAT - 1);
                    let place = format!("{} for {players}, seat {seat}, decision {at}", game.name);
                    check(&place, seat, positions[at].copy());
                }
            }
        }
    }
}

#[test]
fn whoever_times_out_or_resigns_loses_and_the_game_ends_soundly() {
    let mut time_outs = 0;
    for_each_point(|place, seat, start| {
        // As `run` has it: by the rules alone.
        let mut play = start.copy();
        if play.apply(TIMEOUT).is_ok() {
            time_outs += 1;
            play_on(&mut *play, |_| false, |_, _| {});
            assert_eq!(play.status(), Status::Over, "{place}");
            assert_eq!(play.outcome().unwrap().results.of(seat), SeatResult::Loss, "{place}");
        }
        // As a table has it: a bot plays the seat out.
        let (mut play, people) = (start, SeatSet::all(play.facts().players));
        let forfeits = |how| Forfeits(vec![(seat, how)]);
        play_on(&mut *play, |it| forfeits(Forfeit::Resign).ruling(it, people).is_some(), |_, _| {});
        assert!(play.trouble().is_none(), "{place}");
        for how in Forfeit::ALL {
            let ruling = forfeits(how).ruling(&*play, people).expect(place);
            assert_eq!(ruling.results.of(seat), SeatResult::Loss, "{place}");
        }
    });
    assert!(time_outs > 500, "only {time_outs}");
}
