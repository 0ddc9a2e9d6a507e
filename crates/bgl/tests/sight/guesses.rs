use std::collections::BTreeSet;

use ruleplay_bgl::BglGame;
use ruleplay_core::{Guess, Inspect, Rng};

use crate::{CARDS, WAIT, cards, game, played};

/// Every value that the guesses of a seat give to a part of the referee's position.
fn guessed(game: &BglGame, moves: &str, seat: usize, part: &str) -> String {
    let play = played(game, moves);
    let (mut guesser, mut guess) =
        (game.guesser(play.state(), play.watch(), seat), play.state().clone());
    let values = (0..200).map(|seed| {
        guesser(&mut Rng::choices(seed), &mut guess);
        game.position(&guess).pointer(part).unwrap().to_string().replace('"', "")
    });
    Vec::from_iter(BTreeSet::from_iter(values)).join(" ")
}

const HAND: &str = "/decks/p1.hand/cards/0/name";
const STOCK: &str = "/decks/stock/cards/0/name";
const BID: &str = "/players/p1/attributes/bid";

#[test]
fn an_unshuffled_deck_is_known_and_dealing_does_not_mix_it() {
    assert_eq!(guessed(&cards("DEAL 2 FROM stock TO me.hand"), "", 1, HAND), "C.4");
}

#[test]
fn a_shuffle_pools_the_cards_and_a_seen_one_leaves_the_pool() {
    let game = cards("DEAL 1 FROM stock TO pile  SHUFFLE stock  DEAL 1 FROM stock TO me.hand");
    assert_eq!(guessed(&game, "", 1, HAND), "C.1 C.2 C.3 C.4");
    let (own, rest) = (guessed(&game, "", 0, HAND), guessed(&game, "", 0, STOCK));
    assert!(
        own.len() == 3 && rest.split(' ').count() == 3 && !rest.contains(&own),
        "{own}; {rest}"
    );
}

#[test]
fn what_was_known_of_an_unseen_deck_is_remembered_when_a_card_leaves_it() {
    let game =
        cards("DEAL 3 FROM stock TO me.hand  SELECT CARD AS c IN me.hand  MOVE CARD c TO pile");
    assert_eq!(guessed(&game, "", 1, HAND), "C.3");
    assert_eq!(guessed(&game, "C.4", 1, HAND), "C.3");
    assert_eq!(guessed(&game, "C.3", 1, HAND), "C.4");
    assert_eq!(guessed(&game, "C.4", 1, STOCK), "C.2");
}

#[test]
fn a_revealed_card_is_known_to_those_who_saw_it() {
    let game = cards("SHUFFLE stock  REVEAL stock.top TO me");
    assert_eq!(guessed(&game, "", 0, STOCK).split(' ').count(), 1);
    assert_eq!(guessed(&game, "", 1, STOCK).split(' ').count(), 5);
}

#[test]
fn a_reference_stays_with_its_place_and_an_attribute_with_its_face() {
    let game = game(&format!(
        "{CARDS} RULES {{ FOR EACH CARD AS c {{ c.twice = c.n * 2 }}  SHUFFLE stock  held = stock.top {WAIT} }}"
    ));
    let play = played(&game, "");
    let mut guess = play.state().clone();
    for seed in 0..20 {
        game.guesser(play.state(), play.watch(), 0)(&mut Rng::choices(seed), &mut guess);
        let position = game.position(&guess);
        let top = &position["decks"]["stock"]["cards"][0];
        assert_eq!(position["variables"]["held"], top["name"]);
        assert_eq!(top["attributes"]["twice"], 2 * top["attributes"]["n"].as_i64().unwrap());
    }
}

#[test]
fn an_unseen_secret_is_redrawn_from_the_range_that_set_it() {
    let game = cards("ROLL 2 1 - 3 AS me.bid");
    assert_eq!(guessed(&game, "", 1, BID), "2 3 4 5 6");
    assert_eq!(guessed(&game, "", 0, BID).len(), 1);
    let game = cards("SELECT NUMBER AS me.bid IN 1 TO 5 WHERE this != 2");
    assert_eq!(
        (guessed(&game, "4", 1, BID), guessed(&game, "4", 0, BID)),
        ("1 3 4 5".into(), "4".into())
    );
    let game = cards("DEAL 2 FROM stock TO me.hand  SELECT CARD AS me.bid IN me.hand");
    assert_eq!(guessed(&game, "C.4", 1, BID), "C.4 C.5");
}

#[test]
fn a_secret_that_is_worked_out_is_as_unknown_as_what_it_came_from() {
    assert_eq!(
        guessed(&cards("ROLL 1 TO 3 AS me.bid  me.bid = me.bid * 2 + 1"), "", 1, BID),
        "3 5 7"
    );
    assert_eq!(guessed(&cards("SHUFFLE stock  me.bid = stock.top.n"), "", 1, BID), "1 2 3 4 5");
    let game =
        cards("SHUFFLE stock  me.bid = stock.top.n  SHUFFLE stock  DEAL ALL FROM stock TO pile");
    assert_eq!(guessed(&game, "", 1, BID), "1 2 3 4 5");
}

#[test]
fn what_the_rules_do_with_a_secret_narrows_it() {
    let game = cards("SELECT NUMBER AS me.bid IN 1 TO 6  IF me.bid > 4 { SAY \"high\" }");
    assert_eq!([guessed(&game, "5", 1, BID), guessed(&game, "2", 1, BID)], ["5 6", "1 2 3 4"]);
    let game = cards(
        "SELECT NUMBER AS me.bid IN 1 TO 6  FOR me.next { SELECT NUMBER AS n IN 1 TO me.next.bid / 2 + 1 }",
    );
    assert_eq!(guessed(&game, "4 1", 1, BID), "4 5");
}

#[test]
fn a_revealed_or_constant_secret_is_known() {
    assert_eq!(guessed(&cards("ROLL 1 TO 6 AS me.bid  REVEAL me"), "", 1, BID).len(), 1);
    assert_eq!(guessed(&cards("ROLL 1 TO 6 AS me.bid  me.bid = 9"), "", 1, BID), "9");
}

#[test]
fn the_range_of_one_secret_does_not_give_another_away() {
    let game = game(&format!(
        "GAME T PLAYERS 2 {{ SECRET first = 0  SECRET bid = 0 }} RULES {{
           SELECT NUMBER AS me.first IN 1 TO 3
           SELECT NUMBER AS me.bid IN me.first TO 4 WHERE this != 3 AND this != me.first + 1 {WAIT} }}"
    ));
    assert_eq!([guessed(&game, "1 4", 1, BID), guessed(&game, "2 4", 1, BID)], ["1 2 4"; 2]);
}

#[test]
fn a_secret_follows_its_token() {
    let game = game(&format!(
        "GAME T PLAYERS 2 TRACK T 2 TOKEN Die {{ SECRET pips = 0 }} RULES {{
           SPAWN Die AS d TO T[1]  ROLL 1 TO 2 AS d.pips  SPAWN Die TO T[1]  MOVE TOKEN d TO T[2] {WAIT} }}"
    ));
    assert_eq!(guessed(&game, "", 1, "/fields/2/tokens/0/attributes/pips"), "1 2");
    assert_eq!(guessed(&game, "", 1, "/fields/1/tokens/0/attributes/pips"), "0");
}
