//! Cards that resolve other cards.

use ruleplay_core::{Game, Inspect};

use crate::both_engines::{Both, after, holds, refused};

const THRONE: &str = "1 { PUBLIC DECK hand { Coin Gift Twice Twice } } PUBLIC DECK table  gold = 0  gifts = 0
    CARD Coin { ACTION { gold += 1 } }
    CARD Gift { ACTION { SELECT NUMBER AS d IN 1 TO 2  gifts += d } }
    CARD Twice { ACTION { SELECT CARD AS d IN me.hand  MOVE CARD d TO table  RESOLVE d  RESOLVE d } }";

fn gold_and_gifts(moves: &str) -> [i64; 2] {
    let mut table =
        Both::new(THRONE, "SELECT CARD AS c IN me.hand  MOVE CARD c TO table  RESOLVE c  END GAME");
    table.play(moves);
    let position = table.ask(Inspect::position);
    ["gold", "gifts"].map(|name| position["variables"][name].as_i64().unwrap())
}

#[test]
fn a_card_keeps_its_choice_while_another_is_resolved() {
    assert_eq!(gold_and_gifts("Twice Coin"), [2, 0]);
    assert_eq!(gold_and_gifts("Twice Gift 1 2"), [0, 3]);
    assert_eq!(gold_and_gifts("Twice Twice Coin Gift 2 2"), [2, 4]);
}

#[test]
fn cards_go_four_deep_and_no_further() {
    let head = "1 n = 0  depth = 0  CARD Echo { ACTION { n += 1  IF n < depth { DO play(this) } } }
        ACTION play(c) { RESOLVE c }  PUBLIC DECK pile { Echo }";
    holds(head, "depth = 4  DO play(pile.top)", &["n == 4"]);
    let inline =
        "1 n = 0  CARD Echo { ACTION { n += 1  RESOLVE this } }  PUBLIC DECK pile { Echo }";
    let table = after(inline, "RESOLVE pile.top");
    assert_eq!(table.ask(Game::site).reason, "depth_limit");
    refused(
        "1 CARD C { ACTION { DO a } } ACTION a { DO a } PUBLIC DECK d { C }",
        "RESOLVE d.top",
        "itself without end",
    );
}
