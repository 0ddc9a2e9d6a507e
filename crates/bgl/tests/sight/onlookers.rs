//! `SEEN BY`, choices at the same time, and looking ahead.

use ruleplay_bgl::sight::Shown;
use ruleplay_core::{Fit, Game, Guess, Rng, Viewer};

use crate::{FIRST, SECOND, WAIT, cards, game, log, played};

fn seen_hands(hand: &str) -> Vec<String> {
    let game = game(&format!(
        "GAME T PLAYERS 4 {{ team = EACH 1 TO 2  {hand} }} CARD C {{ n = EACH 1 TO 8 }} PRIVATE DECK stock {{ C }}
         RULES {{ SHUFFLE stock  FOR EVERYONE {{ DEAL 1 FROM stock TO me.hand }} {WAIT} END GAME }}"
    ));
    let seen = |viewer| {
        let decks = played(&game, "").view(viewer).decks;
        decks[1..].iter().map(|deck| if deck.cards[0].is_some() { 'X' } else { '.' }).collect()
    };
    [FIRST, SECOND, Viewer::Spectator].map(seen).into()
}

#[test]
fn a_hand_is_seen_by_those_whom_it_names() {
    assert_eq!(seen_hands("PRIVATE DECK hand SEEN BY OTHERS"), [".XXX", "X.XX", "...."]);
    assert_eq!(seen_hands("PROTECTED DECK hand SEEN BY TEAM"), ["X.X.", ".X.X", "...."]);
    assert_eq!(seen_hands("PRIVATE DECK hand SEEN BY (this == me.next)"), ["...X", "X...", "...."]);
}

#[test]
fn a_guess_keeps_the_others_marks_and_draws_ones_own() {
    let game = game(&format!(
        "GAME T PLAYERS 2 {{ SECRET mark = 0 SEEN BY OTHERS }}
         RULES {{ FOR EVERYONE {{ ROLL 1 TO 4 AS me.mark }} {WAIT} END GAME }}"
    ));
    let play = played(&game, "");
    assert_eq!(play.view(FIRST).players[0][0].value, Shown::Hidden);
    let marks = |state: &_| {
        let players = ruleplay_core::Inspect::position(&game, state)["players"].clone();
        ["p1", "p2"].map(|seat| players[seat].to_string())
    };
    let (mut guesser, mut guess) =
        (game.guesser(play.state(), play.watch(), 0), play.state().clone());
    let (mut rng, mut own) = (Rng::chance(1), std::collections::BTreeSet::new());
    for _ in 0..200 {
        assert_eq!(guesser(&mut rng, &mut guess), Fit::Exact);
        assert_eq!(marks(&guess)[1], marks(play.state())[1]);
        own.insert(marks(&guess)[0].clone());
    }
    assert_eq!(own.len(), 4);
}

#[test]
fn a_choice_at_the_same_time_is_unseen_until_all_have_chosen() {
    let game = game(&format!(
        r#"GAME T PLAYERS 2 {{ shows = 0 }}
           RULES {{ TOGETHER {{ CHOOSE {{ SELECT NUMBER AS me.shows IN 1 TO 3 {{ }}  "Pass" {{ }} }} }} {WAIT} END GAME }}"#
    ));
    assert!(game.facts().hidden_information);
    let seen = |moves| (played(&game, moves).view(SECOND), log(&game, moves, SECOND));
    assert_eq!(seen("1"), seen("3"));
    assert_eq!(seen("1"), seen("pass"));
    assert_ne!(seen("1 2"), seen("3 2"));
}

#[test]
fn nobody_sees_what_is_only_tried() {
    let game = cards(
        r#"IF AFTER { DEAL 2 FROM stock TO pile  SAY "Tried"  REVEAL stock.top } pile.cardCount == 2 { SAY "Yes" }"#,
    );
    assert_eq!(log(&game, "", FIRST), ["Yes"]);
}
