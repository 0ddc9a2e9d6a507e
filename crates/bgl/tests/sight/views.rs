use ruleplay_bgl::sight::{Entry, Shown, Target, View};
use ruleplay_core::Viewer;

use crate::{CARDS, FIRST, SECOND, WAIT, cards, game, played};

fn number(number: i32) -> Shown {
    Shown::Number { number, names: None }
}

fn values(entries: &[Entry]) -> Vec<(&str, Shown)> {
    entries.iter().map(|entry| (entry.name.as_str(), entry.value)).collect()
}

/// By deck: stock, pile, and the two hands.
fn faces(view: &View) -> Vec<Vec<Option<usize>>> {
    let cards = view.decks.iter().map(|deck| deck.cards.iter());
    cards.map(|cards| cards.map(|card| card.as_ref().map(|card| card.face)).collect()).collect()
}

#[test]
fn faces_show_in_public_decks_and_in_ones_own() {
    let game = cards("DEAL 1 FROM stock TO pile  FOR EVERYONE { DEAL 1 FROM stock TO me.hand }");
    let seen = |viewer| faces(&played(&game, "").view(viewer));
    assert_eq!(seen(FIRST), [vec![None; 2], vec![Some(4)], vec![Some(3)], vec![None]]);
    assert_eq!(seen(Viewer::Spectator), [vec![None; 2], vec![Some(4)], vec![None], vec![None]]);
    assert!(seen(Viewer::Referee).concat().iter().all(Option::is_some));
}

#[test]
fn only_declared_names_are_sent_and_secrets_only_to_their_owner() {
    let game = game(&format!(
        "{CARDS} kept = null  SECRET code = 4  FIELD F  TOKEN Spy {{ SECRET rank = 9  size = 1 }}
         RULES {{ kept = stock.top  working = 5  me.note = 6  me.bid = 2  SPAWN Spy TO F {WAIT} }}"
    ));
    let [own, other] = [FIRST, SECOND].map(|viewer| played(&game, "").view(viewer));
    assert_eq!(values(&own.variables), [("kept", Shown::CardOf(0)), ("code", Shown::Hidden)]);
    assert_eq!(values(&own.players[0]), [("bid", number(2))]);
    assert_eq!(values(&other.players[0]), [("bid", Shown::Hidden)]);
    let spy = |view: &View| view.fields[0].tokens[0].attributes.clone();
    assert_eq!(values(&spy(&own)), [("rank", number(9)), ("size", number(1))]);
    assert_eq!(values(&spy(&other)), [("rank", Shown::Hidden), ("size", number(1))]);
}

#[test]
fn candidates_and_the_prompt_go_to_the_chooser_alone() {
    let game =
        cards(r#"DEAL 2 FROM stock TO me.next.hand  SELECT "Steal" CARD AS c IN me.next.hand"#);
    let offers = played(&game, "").view(FIRST).offers;
    let offers: Vec<_> =
        offers.iter().map(|it| (&*it.name, it.prompt.as_deref(), &it.target)).collect();
    let [top, next] = [0, 1].map(|depth| Target::Card { deck: 3, depth });
    assert_eq!(offers, [("p2.hand:1", Some("Steal"), &top), ("p2.hand:2", Some("Steal"), &next)]);
    assert_eq!(played(&game, "").view(SECOND).offers, []);
}

#[test]
fn the_latest_rolls_are_those_that_the_viewer_saw() {
    let game = cards(
        "ROLL 2 TO 2 AS die  ROLL 3 TO 3 AS me.bid  ROLL 4 TO 4 AS me.next.bid  ROLL 5 TO 5 AS die",
    );
    let latest = |viewer| -> Vec<_> {
        let latest = played(&game, "").view(viewer).latest.into_iter();
        latest.map(|it| (it.name.unwrap(), it.value.unwrap())).collect()
    };
    assert_eq!(latest(FIRST), [("die".to_owned(), number(5)), ("bid".to_owned(), number(3))]);
    assert_eq!(latest(Viewer::Spectator), [("die".to_owned(), number(5))]);
}

#[test]
fn a_token_keeps_its_number_and_a_card_only_while_it_is_seen() {
    let game = game(&format!(
        "{CARDS} TRACK T 2  TOKEN Pawn
         SETUP {{ SPAWN Pawn AS low TO T[1]  SPAWN Pawn TO T[1]  DEAL 1 FROM stock TO pile }}
         RULES {{ {WAIT} MOVE TOKEN low TO T[2]  DEAL 1 FROM pile TO me.hand
                  {WAIT} DEAL 1 FROM me.hand TO pile {WAIT} }}"
    ));
    let ids = |view: View| -> Vec<Vec<_>> {
        view.fields.iter().map(|field| field.tokens.iter().map(|it| it.id).collect()).collect()
    };
    assert_eq!(ids(played(&game, "").view(SECOND)), [vec![0, 1], vec![]]);
    assert_eq!(ids(played(&game, "wait").view(SECOND)), [vec![1], vec![0]]);
    let id =
        |moves, viewer| played(&game, moves).view(viewer).decks[1].cards[0].as_ref().unwrap().id;
    assert_eq!(id("", FIRST), id("wait wait", FIRST));
    assert_ne!(id("", SECOND), id("wait wait", SECOND));
}
