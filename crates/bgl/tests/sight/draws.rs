//! Rolls and choices that feed a secret.

use ruleplay_bgl::BglGame;
use ruleplay_core::{EventKind, Viewer, Watch};

use crate::{FIRST, SECOND, WAIT, game, log, played};

const ALL: Viewer = Viewer::Spectator;
const CHOSE: &str = "Player 1 chose in secret";
const ROLLED: &str = "Player 1 rolled in secret";

fn rules(actions: &str) -> BglGame {
    game(&format!(
        "GAME T PLAYERS 2 {{ SECRET own = 5  score = 0  PROTECTED DECK hand {{ C }}  PROTECTED DECK bid }}
         TRACK Path 6 {{ SECRET mine = 0  mark = 0 }}  TOKEN Spy {{ SECRET rank = 0 }}
         CARD C {{ n = EACH 1 TO 3 }}  PUBLIC DECK pile  PUBLIC DECK row {{ C }}
         SECRET code = 1  pot = 0  die = 0
         ACTION pay(p, sum) {{ p.own += sum }}
         RULES {{ {} {WAIT} END GAME }}",
        actions.replace("WAIT", WAIT)
    ))
}

/// What a viewer is told of the rolls and choices of the last move.
fn draws(actions: &str, moves: &str, viewer: Viewer) -> Vec<String> {
    let game = rules(actions);
    let events = played(&game, moves).events(viewer).into_iter();
    let draws = events.filter(|it| matches!(it.kind, EventKind::Roll | EventKind::Choice));
    draws.map(|event| event.text).collect()
}

#[test]
fn a_secret_vote_and_the_roll_for_the_spy_are_not_told() {
    let game = game(include_str!("told/secret-vote.bgl"));
    for viewer in [FIRST, SECOND, ALL] {
        assert_eq!(log(&game, "", viewer), [ROLLED]);
        assert_eq!(played(&game, "").view(viewer).latest, []);
    }
    assert_eq!(log(&game, "approve", FIRST), ["Player 1 chose \"Approve\""]);
    assert_eq!(log(&game, "approve", SECOND), [CHOSE]);
    assert_eq!(played(&game, "approve").view(SECOND), played(&game, "reject").view(SECOND));
}

#[test]
fn a_sealed_bid_is_not_told_until_it_is_revealed() {
    let game = game(include_str!("told/sealed-bid.bgl"));
    assert_eq!(log(&game, "7", FIRST), ["Player 1 chose 7"]);
    assert_eq!(log(&game, "7", SECOND), [CHOSE]);
    assert_eq!(played(&game, "7").view(SECOND), played(&game, "2").view(SECOND));
    assert_eq!(
        log(&game, "7 3", FIRST)[1..],
        ["Shown to all: Player 1 has bid = 7", "Shown to all: Player 2 has bid = 3"]
    );
}

#[test]
fn the_field_of_a_hidden_ship_is_not_told_and_a_shot_is() {
    let game = game(include_str!("told/hidden-ship.bgl"));
    assert_eq!(log(&game, "b2", FIRST), ["Player 1 chose b2"]);
    assert_eq!(log(&game, "b2", SECOND), [CHOSE]);
    assert_eq!(played(&game, "b2").view(SECOND), played(&game, "c1").view(SECOND));
    assert_eq!(log(&game, "b2 a1", FIRST)[0], "Player 2 chose a1");
}

#[test]
fn a_choice_is_hidden_by_whatever_route_it_feeds_a_secret() {
    for (actions, choice) in [
        ("SELECT NUMBER AS n IN 1 TO 3  m = n * 2  code = m + 1", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  WAIT  me.own = n", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  DO pay(me, n)", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  REPEAT n { code += 1 }", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  IF n == 3 { code = 0 }", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  REPEAT 2 { code += 1  IF n == 3 BREAK }", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  FOR EVERYONE { code += 1  IF n == 3 BREAK }", "2"),
        (r#"x = 0  REPEAT 1 { CHOOSE { "A" { BREAK } "B" { } }  x = 1 }  code = x"#, "a"),
        ("SELECT NUMBER AS me.note IN 1 TO 3  WAIT  me.own = me.note", "2"),
        ("SELECT NUMBER AS die IN 1 TO 3  me.own = die  die = 0", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  SELECT FIELD AS f WHERE this.number >= n  f.mine = 1", "2"),
        ("SELECT PLAYER AS p  FOR p { me.own = 0 }", "p2"),
        ("SELECT CARD AS c IN row  code = c.n", "C.2"),
        (r#"x = 0  CHOOSE { "A" { } "B" { x = 1 } }  WAIT  code = x"#, "a"),
        (r#"CHOOSE { "A" { NEXT TURN me } "B" { } }  code = 0"#, "a"),
        (r#"CHOOSE { "A" { code = 1  SAY "done" } "B" { SAY "done" } }"#, "b"),
        (
            "SELECT NUMBER AS n IN 1 TO 3  MOVE CARD FIRST(C IN me.hand WHERE this.n == n) TO me.bid",
            "2",
        ),
        (
            r#"CHOOSE { "A" { c = FIRST(C IN me.hand WHERE this.n == 1) } "B" { c = FIRST(C IN me.hand) } }
               MOVE CARD c TO me.bid"#,
            "a",
        ),
        // The effects narrow it down, and no more.
        ("SELECT NUMBER AS n IN 1 TO 4  code = n  pot = n % 2", "2"),
        ("SELECT NUMBER AS n IN 1 TO 4  me.own = n  pot = n + code", "2"),
        ("SELECT NUMBER AS n IN 1 TO 4  me.own = n  pot = n  IF code == 0 { pot = 2 }", "2"),
        // To tell it would tell that the other arm was not on offer.
        (r#"CHOOSE { "A" { } "B" WHERE me.own == 0 { code = 0 } }"#, "a"),
        // Or that play is not in the other branch.
        (
            r#"IF me.own == 0 { CHOOSE { "A" { } "B" { code = 0 } } } ELSE { CHOOSE { "A" { } } }"#,
            "a",
        ),
    ] {
        assert_eq!(draws(actions, choice, SECOND), [CHOSE], "{actions}");
        assert_eq!(draws(actions, choice, ALL), [CHOSE], "{actions}");
        assert_ne!(draws(actions, choice, FIRST), [CHOSE], "{actions}");
    }
}

#[test]
fn a_roll_is_told_to_whoever_sees_all_the_secrets_that_it_feeds() {
    for (actions, readers) in [
        ("me.own = d", &[FIRST][..]),
        ("IF d > 3 { me.own += 1  END TURN }", &[FIRST]),
        ("WAIT  FOR EVERYONE { pot += 1 }  DO pay(me, d)", &[FIRST]),
        ("me.next.own = d", &[SECOND]),
        ("t.rank = d", &[FIRST]),
        ("t.owner = me.next  t.rank = d", &[]),
        ("me.own = d  me.next.own = d", &[]),
        ("code = d", &[]),
        ("Path[d].mine = 1", &[]),
        ("pot = d % 2", &[FIRST, SECOND, ALL]),
        ("REPEAT 2 { IF d > 3 BREAK  pot += 1 }  code = 0", &[FIRST, SECOND, ALL]),
    ] {
        let actions = format!("SPAWN Spy AS t TO Path[1]  ROLL 1 TO 6 AS d  {actions}");
        for viewer in [FIRST, SECOND, ALL] {
            let is_told = draws(&actions, "", viewer)[0] != ROLLED;
            assert_eq!(is_told, readers.contains(&viewer), "{actions} for {viewer:?}");
        }
    }
}

#[test]
fn a_choice_that_its_effects_give_away_is_told() {
    for (actions, choice, told) in [
        ("SELECT NUMBER AS n IN 1 TO me.own  me.own -= n  pot += n", "2", "2"),
        ("SELECT NUMBER AS die IN 1 TO 3  me.own = die", "2", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  code = n  DEAL n FROM row TO pile", "2", "2"),
        ("SELECT FIELD AS f  SPAWN Spy TO f  me.own += f.number", "4", "4"),
        ("SELECT FIELD AS f  f.mark = 1  f.mine = 1", "4", "4"),
        ("SELECT PLAYER AS p  p.own -= 1  p.score += 1", "p2", "Player 2"),
        ("SELECT CARD AS c IN row  MOVE CARD c TO me.hand  me.own -= c.n", "C.2", "C 2"),
        (
            "SELECT CARD AS c IN me.hand  MOVE CARD c TO pile  code = c.n",
            "C.2",
            "a card of Player 1's hand",
        ),
        (r#"CHOOSE { "A" { code = 0  SAY "a" } "B" { SAY "b" } }"#, "b", "\"B\""),
        (r#"CHOOSE { "A" { code = 0  END TURN } "B" { } }"#, "a", "\"A\""),
        // A hidden test on the way changes nothing that matters.
        (
            "SELECT NUMBER AS n IN 1 TO 3  me.own -= n  FOR EVERYONE { IF me.own < 0 { me.own = 0 } }  pot = n",
            "2",
            "2",
        ),
        // These feed no secret.
        (
            "SELECT NUMBER AS n IN 1 TO 3  MOVE CARD FIRST(C IN me.next.hand WHERE this.n == n) TO me.hand",
            "2",
            "2",
        ),
        ("SELECT NUMBER AS n IN 1 TO 3  IF n == code { pot += 1 }", "2", "2"),
        ("SELECT NUMBER AS n IN 1 TO 3  n = 0  code = n", "2", "2"),
        (
            "SELECT NUMBER AS n IN 1 TO 3 WHEN NONE { END TURN }  IF n == 3 { WIN }  code += 1",
            "2",
            "2",
        ),
        (
            r#"CHOOSE { "A" { x = 1 } "B" { x = 2 } "C" { END TURN } }  code += 1  pot = x * 0"#,
            "a",
            "\"A\"",
        ),
    ] {
        assert_eq!(draws(actions, choice, ALL), [format!("Player 1 chose {told}")], "{actions}");
    }
}

#[test]
fn a_roll_that_its_effects_give_away_is_told() {
    for actions in [
        "ROLL 1 TO 6 AS d  SPAWN Spy TO Path[d]  code += d",
        "ROLL 2 1 - 6 AS d  me.score += d  me.own += me.score",
        "ROLL 1 TO 6 AS die  FOR EVERYONE { IF die == me.number { me.own += 1 } }",
    ] {
        assert_eq!(draws(actions, "", ALL), draws(actions, "", Viewer::Referee), "{actions}");
    }
}

#[test]
fn every_choice_in_the_bundled_games_is_told_to_all() {
    for text in [
        include_str!("../../../../games/no-thanks.bgl"),
        include_str!("../../../../games/liars-dice.bgl"),
    ] {
        let game = game(text);
        crate::each_move(&game, 20, |play| {
            let chosen =
                |viewer| play.events(viewer).into_iter().find(|it| it.kind == EventKind::Choice);
            assert_eq!(chosen(ALL), chosen(Viewer::Referee));
        });
    }
}

#[test]
fn a_choice_in_one_cards_action_is_told_though_another_card_changes_a_secret() {
    let game = game(&format!(
        "GAME T PLAYERS 2 {{ SECRET gold = 0  PROTECTED DECK hand {{ Ask Mint }} }}  PUBLIC DECK pile
         CARD Ask {{ ACTION {{ SELECT NUMBER AS n IN 1 TO 3 }} }}
         CARD Mint {{ ACTION {{ SELECT NUMBER AS n IN 1 TO 3  me.gold += n }} }}
         RULES {{ SELECT CARD AS c IN me.hand  MOVE CARD c TO pile  RESOLVE c  me.gold += 1 {WAIT} }}"
    ));
    assert_eq!(log(&game, "Ask", SECOND)[0], "Player 1 chose a card of Player 1's hand");
    assert_eq!(log(&game, "Ask 2", SECOND), ["Player 1 chose 2"]);
    assert_eq!(log(&game, "Mint 2", SECOND), [CHOSE]);
}

#[test]
fn only_a_move_with_a_hidden_draw_costs_a_search() {
    let game = rules("WAIT  ROLL 1 TO 6 AS die  code += die  WAIT");
    let cost = |moves| game.deduction_cost(played(&game, moves).watch());
    assert!(cost("wait") > 0);
    assert_eq!(cost("wait wait"), 0);
}
