//! Places, results and scores.

use ruleplay_core::Status;

use crate::both_engines::{Both, after, holds};

#[track_caller]
fn ends(players: &str, actions: &str, places: &[u32], results: &str) {
    let table = after(players, actions);
    assert_eq!(table.status(), Status::Over);
    assert_eq!((&table.outcome().places[..], &table.results()[..]), (places, results));
}

#[test]
fn win_takes_the_best_free_place_and_lose_the_worst() {
    let actions = "FOR me.next { LOSE } FOR me.next { WIN } FOR me.next { WIN } LOSE";
    ends("5", actions, &[4, 5, 1, 2, 3], "loss loss win loss loss");
}

#[test]
fn they_do_nothing_for_a_player_who_is_out() {
    ends("3", "LOSE WIN LOSE END GAME", &[3, 1, 1], "loss draw draw");
    ends("3", "WIN LOSE END GAME", &[1, 2, 2], "win loss loss");
}

#[test]
fn the_game_ends_at_once_when_one_player_is_left() {
    ends("2 z = 0", "LOSE z = 1 / z", &[2, 1], "loss win");
    holds("3", "FOR me.next { WIN } went = 1", &["went == 1"]);
}

#[test]
fn a_decision_due_from_a_player_who_is_out_ends_the_turn() {
    let mut table = Both::new(
        "3",
        "CHOOSE { \"go\" { } } LOSE SELECT NUMBER AS n IN 1 TO 0 WHEN NONE { END GAME } END GAME",
    );
    assert_eq!(table.play("go").mover(), 2);
    let mut table = Both::new(
        "4",
        "CHOOSE { \"go\" { } } FOR me.next.next { LOSE CHOOSE { \"no\" { } } } END GAME",
    );
    assert_eq!((table.play("go").mover(), table.legal()), (2, "go".into()));
}

#[test]
fn end_game_shares_a_place() {
    ends("3", "END GAME", &[1, 1, 1], "draw draw draw");
    ends(
        "4",
        "FOR me.next { WIN } FOR me.next { LOSE } END GAME",
        &[2, 1, 4, 2],
        "loss win loss loss",
    );
}

#[test]
fn highest_and_lowest_order_the_remaining_players() {
    ends("4", "HIGHEST this.number % 2, this.number WINS", &[2, 4, 1, 3], "loss loss win loss");
    ends("4", "LOWEST this.number % 2, this.number WINS", &[3, 1, 4, 2], "loss win loss loss");
    ends("4", "HIGHEST this.number % 2 WINS", &[1, 3, 1, 3], "draw loss draw loss");
    ends(
        "4",
        "WIN FOR me.previous { LOSE } HIGHEST this.number WINS",
        &[1, 3, 2, 4],
        "win loss loss loss",
    );
    ends(
        "2",
        "LOWEST (IF this.number == 1 THEN 2147483647 ELSE -2147483648) WINS",
        &[2, 1],
        "loss win",
    );
}

#[test]
fn the_first_value_is_recorded_as_the_score() {
    let scores = |actions| after("3", actions).outcome().scores;
    assert_eq!(
        scores("LOSE LOWEST this.number * -5, 1 WINS"),
        Some(vec![None, Some(-10), Some(-15)])
    );
    assert_eq!(scores("END GAME"), None);
}

#[test]
fn winners_where_is_for_teams() {
    let results = |actions| after("4", actions).results();
    assert_eq!(results("WINNERS WHERE this.number % 2 == 0"), "loss win loss win");
    assert_eq!(results("WINNERS WHERE 1 == 1"), "win win win win");
    assert_eq!(results("WINNERS WHERE 1 == 2"), "loss loss loss loss");
    assert_eq!(results("LOSE WINNERS WHERE this.number < 4"), "loss win win loss");
    assert_eq!(results("WIN WINNERS WHERE this.number == 4"), "win loss loss win");
}

#[test]
fn a_game_for_one() {
    let endings = [
        "WIN",
        "LOSE",
        "END GAME",
        "HIGHEST 5 WINS",
        "WINNERS WHERE this == me",
        "WINNERS WHERE this != me",
    ];
    assert_eq!(
        endings.map(|ending| after("1", ending).results()),
        ["win", "loss", "draw", "draw", "win", "loss"]
    );
}

#[test]
fn a_tie_break_may_go_the_other_way() {
    for (ending, winner) in [
        ("HIGHEST this.number / 2, this.number WINS", 2),
        ("HIGHEST this.number / 2, HIGHEST this.number WINS", 2),
        ("HIGHEST this.number / 2, LOWEST this.number WINS", 1),
        ("LOWEST this.number / 3, HIGHEST this.number WINS", 1),
        ("LOWEST this.number / 3, LOWEST this.number WINS", 0),
    ] {
        let results = Both::new("3", ending).ask(ruleplay_core::Game::results).unwrap();
        assert_eq!(Vec::from_iter(results.winners.iter()), [winner], "{ending}");
    }
}
