//! Cards that resolve other cards, and triggers.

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

const FARMS: &str = "2 { PUBLIC DECK table { Farm Rock Mill Farm } } PUBLIC DECK bin { Rock }  log = 0
    CARD Rock
    CARD Farm { size = 1  ON harvest { log = log * 10 + 1  RAISE gain(this.size + 1) IN this.deck } }
    CARD Mill { ON harvest { log = log * 10 + 5 }  ON gain(n) { log = log * 10 + n }
        ON fire { DEAL ALL FROM this.deck TO bin } }
    CARD Well { ON fire { log = 9 } }  PUBLIC DECK yard { Well Mill }";

#[test]
fn an_event_runs_the_cards_of_a_deck_from_the_top_down() {
    holds(FARMS, "RAISE harvest IN me.table", &["log == 12512"]);
    holds(FARMS, "RAISE harvest IN bin  RAISE gain(7) IN me.next.table", &["log == 7"]);
    holds(FARMS, "RAISE harvest ON me.table.top  RAISE harvest ON null", &["log == 12"]);
}

#[test]
fn a_card_that_has_left_the_deck_meanwhile_is_passed_over() {
    holds(FARMS, "RAISE fire IN yard", &["log == 0", "yard.cardCount == 0"]);
}

#[test]
fn a_trigger_may_decide_and_the_rules_keep_their_choice() {
    let head = "1 total = 0  CARD Coin { ACTION { SELECT NUMBER AS n IN 1 TO 2  total += n } }
        CARD Shrine { ON pray(gift) { RESOLVE purse.top  total += gift } }
        PUBLIC DECK purse { Coin }  PUBLIC DECK altar { 2 Shrine }";
    let rules = "SELECT NUMBER AS n IN 5 TO 5  RAISE pray(n * 2) IN altar  SELECT NUMBER AS x IN total * n TO total * n";
    let mut table = Both::new(head, rules);
    table.play("5 1 2");
    assert_eq!(table.legal(), "115");
}

#[test]
fn a_misused_event_is_refused() {
    for (rules, words) in [
        ("RAISE harvst IN bin", "no card has `ON harvst`"),
        ("RAISE gain IN bin", "takes 1 argument"),
        ("RAISE harvest IN bin.top", "needs a deck after `IN`"),
        ("RAISE harvest ON bin", "needs a card after `ON`"),
        ("RAISE harvest", "`IN` and a deck"),
    ] {
        refused(FARMS, rules, words);
    }
    refused("2 CARD A { ON e { } ON e { } }", "WIN", "declared twice");
    refused("2 CARD A { ON e { } } CARD B { ON e(n) { } }", "WIN", "as many parameters");
    refused("2 CARD A { ON e { x = nothing } }", "WIN", "nothing is called");
}
