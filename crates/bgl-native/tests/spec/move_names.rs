//! Move names, which records store and so must never change.

use crate::both_engines::after;

fn names(head: &str, actions: &str) -> String {
    let legal = after(head, actions).legal();
    for name in legal.split(' ') {
        after(head, actions).play(name);
    }
    legal
}

#[test]
fn fields() {
    assert_eq!(names("2 FIELD Home GRID G 2 BY 1", "SELECT FIELD AS f"), "Home a1 b1");
    assert_eq!(names("2 RING R 2", "SELECT FIELD AS f"), "1 2");
    assert_eq!(names("2 HEXGRID H 1 BY 1 TRACK T 1 FIELD f", "SELECT FIELD AS x"), "H.a1 T.1 f");
    assert_eq!(
        names("2 GRID G 28 BY 10", "SELECT G AS f WHERE this.row == 10 AND this.column > 25"),
        "z10 aa10 ab10"
    );
}

#[test]
fn tokens() {
    let actions = "SPAWN A TO T[2] SPAWN A TO T[2] SPAWN A TO G[1, 1] SELECT TOKEN AS t";
    assert_eq!(names("2 GRID G 1 BY 1 TRACK T 2 TOKEN A", actions), "@G.a1 @T.2 @T.2~2");
}

#[test]
fn cards_by_name_where_the_chooser_sees_them() {
    let head = "2 NAMES Suit { Hearts } CARD Playing { suit = EACH Suit other = 1 rank = EACH 9 TO 10 } CARD Joker PUBLIC DECK d { Joker Playing }";
    assert_eq!(names(head, "SELECT CARD AS c"), "Playing.Hearts.10 Playing.Hearts.9 Joker");
}

#[test]
fn cards_by_position_where_the_chooser_does_not() {
    let head = "2 { PROTECTED DECK hand { A } PRIVATE DECK own { A } } CARD A PRIVATE DECK stock { 2 A } PROTECTED DECK shared { A }";
    assert_eq!(
        names(head, "SELECT CARD AS c"),
        "stock:1 stock:2 shared:1 A p1.own:1 p2.hand:1 p2.own:1"
    );
    assert_eq!(names(head, "FOR me.next { SELECT CARD AS c IN me.hand }"), "A");
}

#[test]
fn strings() {
    let actions =
        r#"CHOOSE { "Roll again" { } "Go -- 2 STEPS" { } "Würfeln" { } "No thanks!" { } }"#;
    assert_eq!(names("2", actions), "roll-again go-2-steps würfeln no-thanks-");
}

#[test]
fn repeats_and_timeout_take_a_number() {
    let actions = r#"CHOOSE { "a" { } "A" { } "a" WHERE me.number == 2 { } "a" { } "Timeout" { } "P1" { } SELECT PLAYER AS p { } }"#;
    assert_eq!(names("2", actions), "a a~2 a~3 timeout~2 p1 p1~2 p2");
    assert_eq!(names("2 FIELD timeout", "SELECT FIELD AS f"), "timeout~2");
}
