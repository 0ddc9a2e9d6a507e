use ruleplay_core::Viewer;

use crate::{FIRST, SECOND, WAIT, cards, game, log};

#[test]
fn a_moving_card_is_named_to_whoever_sees_either_deck() {
    let game = cards("DEAL 2 FROM stock TO me.hand  MOVE CARD me.hand.top TO pile  SHUFFLE stock");
    let open = ["C 4 went from Player 1's hand to pile", "Shuffled: stock"];
    assert_eq!(
        log(&game, "", FIRST),
        ["C 5, C 4 went from stock to Player 1's hand", open[0], open[1]]
    );
    for viewer in [SECOND, Viewer::Spectator] {
        assert_eq!(
            log(&game, "", viewer),
            ["2 cards went from stock to Player 1's hand", open[0], open[1]]
        );
    }
    assert_eq!(log(&game, "", Viewer::Referee), log(&game, "", FIRST));
}

#[test]
fn a_chosen_card_and_a_card_in_a_message_show_as_each_viewer_sees_them() {
    let game =
        cards(r#"DEAL 2 FROM stock TO me.hand  SELECT CARD AS c IN me.hand  SAY "{me} has {c}""#);
    assert_eq!(log(&game, "C.5", FIRST), ["Player 1 chose C 5", "Player 1 has C 5"]);
    let veiled = "a card of Player 1's hand";
    assert_eq!(
        log(&game, "C.5", SECOND),
        [format!("Player 1 chose {veiled}"), format!("Player 1 has {veiled}")]
    );
}

#[test]
fn a_roll_or_choice_into_a_secret_shows_only_to_who_sees_it() {
    let game =
        cards("ROLL 4 TO 4 AS me.next.bid  SELECT NUMBER AS me.bid IN 1 TO 3  ROLL 2 TO 2 AS open");
    assert_eq!(log(&game, "", FIRST), ["Player 1 rolled in secret"]);
    assert_eq!(log(&game, "", SECOND), ["Player 1 rolled 4"]);
    assert_eq!(log(&game, "3", FIRST), ["Player 1 chose 3", "Player 1 rolled 2"]);
    assert_eq!(log(&game, "3", SECOND), ["Player 1 chose in secret", "Player 1 rolled 2"]);

    let game =
        crate::game(&format!("GAME T PLAYERS 1 SECRET s = 0 RULES {{ ROLL 3 TO 3 AS s {WAIT} }}"));
    assert_eq!(log(&game, "", FIRST), ["Player 1 rolled in secret"]);
    assert_eq!(log(&game, "", Viewer::Referee), ["Player 1 rolled 3"]);
}

#[test]
fn a_reveal_goes_to_everyone_or_to_one() {
    let game = cards(
        "DEAL 2 FROM stock TO me.hand  me.bid = 7  REVEAL me.hand TO me.next  REVEAL stock.top  REVEAL me",
    );
    let to_all = ["Shown to all: card 1 of stock is C 3", "Shown to all: Player 1 has bid = 7"];
    assert_eq!(
        log(&game, "", SECOND)[1..],
        ["Shown to Player 2: Player 1's hand holds C 4, C 5", to_all[0], to_all[1]]
    );
    assert_eq!(log(&game, "", Viewer::Spectator)[1..], to_all);
}

#[test]
fn tokens_time_outs_and_endings_are_told() {
    let game = game(
        "GAME T PLAYERS 2 TRACK T 3 TOKEN Pawn SETUP { SPAWN Pawn AS p TO T[1] }
         RULES { SELECT FIELD AS p.field  DESTROY p  CHOOSE { \"Go on\" { WIN } } }",
    );
    assert_eq!(log(&game, "", SECOND), ["Player 1's Pawn came to 1"]);
    assert_eq!(
        log(&game, "3", SECOND),
        ["Player 1 chose 3", "The Pawn went from 1 to 3", "The Pawn left 3"]
    );
    assert_eq!(log(&game, "3 go-on", SECOND), ["Player 1 chose \"Go on\"", "Player 1 won"]);
    assert_eq!(log(&game, "timeout", SECOND), ["Player 1 ran out of time", "Player 1 lost"]);
}

#[test]
fn cards_go_by_the_names_that_people_call_them() {
    let dealt = |cards: &str, listed: &str| {
        let game = game(&format!(
            "GAME T PLAYERS 1 NAMES Suit {{ Spades }} NAMES Rank {{ Seven }} {cards}
             PRIVATE DECK a {{ {listed} }} PUBLIC DECK b RULES {{ DEAL ALL FROM a TO b {WAIT} }}"
        ));
        log(&game, "", FIRST)[0].replace(" went from a to b", "")
    };
    let playing = "CARD Playing { rank = EACH Rank  suit = EACH Suit }";
    assert_eq!(dealt(playing, "Playing"), "Seven of Spades");
    assert_eq!(
        dealt("CARD FireImp CARD _7Up CARD Plus2", "Plus2 _7Up FireImp"),
        "Fire Imp, 7 Up, Plus 2"
    );
    let two_families = format!("{playing} CARD DrawTwo {{ suit = EACH Suit }}");
    assert_eq!(dealt(&two_families, "DrawTwo Playing"), "Playing Seven Spades, Draw Two Spades");
}
