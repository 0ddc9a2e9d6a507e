//! Reserved words, names that give way, and how a text is cut into words.

use ruleplay_bgl_syntax::{is_reserved, keywords};

use crate::both_engines::{Both, after, holds, refused};

#[test]
fn only_the_original_words_are_reserved() {
    let old = Both::new("2 FIELD LINE FIELD GRID", "SELECT AS COUNT WHERE this.tokenCount == 0");
    assert_eq!(old.legal(), "LINE GRID");
    refused("2 FIELD TOKEN", "WIN", "cannot be a name");
}

#[test]
fn a_game_with_variables_called_count_and_line_can_use_choose_and_count() {
    let rules =
        "CHOOSE { \"more\" { COUNT += COUNT(PLAYER) } \"stop\" WHERE COUNT > LINE { WIN } }";
    let mut table = Both::new("2 COUNT = 0 LINE = 3", rules);
    assert_eq!(table.play("more").legal(), "more");
    assert_eq!(table.play("more").legal(), "more stop");
}

#[test]
fn each_newer_word_can_be_a_name_in_each_role() {
    for word in keywords().filter(|word| !is_reserved(word)) {
        for (head, actions, condition) in [
            ("$ = 1", "$ += COUNT(PLAYER)", "$ == 3"),
            ("{ $ = 1 }", "me.$ += 2", "me.$ == 3"),
            ("CARD C PUBLIC DECK $ { 3 C }", "SHUFFLE $", "COUNT(CARD IN $) == 3"),
            ("CARD $ PUBLIC DECK d { 3 $ }", "", "COUNT($) == 3"),
            ("TOKEN $ FIELD f", "SPAWN $ TO f", "FIRST($) == f.token"),
            ("TOKEN T FIELD $", "SPAWN T TO $", "$.tokenCount == 1"),
            ("ACTION $ { x = 3 }", "DO $", "x == 3"),
            ("DEFINE $(a, b) = a + b", "", "$(1, 2) == 3"),
            ("OPTION $ = 3 TRACK T $", "", "COUNT(T) == $"),
            ("", "", "SUM($ FOR EACH NUMBER AS $ IN 1 TO 2) == 3"),
        ] {
            let [head, actions, condition] =
                [head, actions, condition].map(|it| it.replace('$', word));
            holds(&format!("2 {head}"), &actions, &[&condition]);
        }
    }
}

#[test]
fn a_caret_makes_any_word_a_name() {
    holds("2 ^WIN = 3 ^LINE = 4", "^plain = ^WIN + ^LINE", &["plain == 7"]);
}

#[test]
fn a_built_in_name_gives_way_to_a_variable() {
    holds(
        "2 north = 5 me = 6",
        "playerCount = 9",
        &["north == 5", "me == 6", "playerCount == 9", "currentPlayer.number == 1"],
    );
}

#[test]
fn a_built_in_attribute_gives_way_on_its_own_kind_only() {
    holds(
        "2 TRACK T 2",
        "me.number = 7",
        &["me.number == 7", "!me.next.number == 2", "T[2].number == 2"],
    );
    holds(
        "2 CARD C PUBLIC DECK d { C }",
        "d.top.deck = 4",
        &["d.top.deck == 4", "d.cardCount == 1"],
    );
}

#[test]
fn all_fields_are_one_kind() {
    holds(
        "2 FIELD f { row = 9 } GRID G 2 BY 2",
        "",
        &["f.row == 9", "!G[1, 2].row == 2", "G[2, 1].column == 2"],
    );
}

#[test]
fn starred_names_stay_built_in() {
    let actions =
        "SPAWN A AS t TO T[1]  t.field = T[2]  t.owner = me.next  currentPlayer = me.next";
    holds(
        "2 TRACK T 2 TOKEN A",
        actions,
        &["T[2].token == t", "T[1].token == null", "T[2].owner == me", "me.number == 2"],
    );
}

#[test]
fn an_assignment_counts_for_every_kind_that_the_name_may_hold() {
    let head = "2 TRACK T 2 ACTION mark(x) { x.number = 7 }";
    holds(
        head,
        "DO mark(me) IF 1 == 2 { DO mark(T[1]) }",
        &["me.number == 7", "!T[1].number == T[1].number"],
    );
    holds("2 TRACK T 2", "x = T[1]  x = me  x.next = 3", &["me.next == 3", "!T[1].next != null"]);
    holds(head, "DO mark(me)", &["T[2].number == 2"]);
}

#[test]
fn a_select_with_no_kind_sees_only_the_original_attributes() {
    let offered = |test: &str| {
        after("2 GRID G 2 BY 1 TOKEN A", &format!("SPAWN A TO G[1, 1] SELECT AS x WHERE {test}"))
            .legal()
    };
    assert_eq!(offered("this.owner == currentPlayer"), "@a1");
    assert_eq!(offered("this.tokenCount == 0"), "b1");
    assert_eq!(
        offered("this == me OR this.row == 1 OR this.number == 2 OR this.token == null"),
        "p1"
    );
}

#[test]
fn kinds_of_token_and_card_live_apart_from_variables() {
    let head = "2 FIELD field TOKEN token CARD card PUBLIC DECK d { card } card = 4";
    holds(
        head,
        "SPAWN token AS token TO field",
        &["FIRST(token) == token", "COUNT(card) == 1", "card == 4"],
    );
}

#[test]
fn line_ends_and_comments_mean_nothing() {
    holds("2", "x\n=\n1 // x = 2\n+ /* 3\n */ 4 me\n.y = x", &["me.y == 5"]);
}

#[test]
fn names_are_in_any_script_and_case_matters() {
    holds("2 größe = 1 Größe = 2 _点数2 = 3", "", &["größe == 1", "Größe == 2", "_点数2 == 3"]);
}

#[test]
fn strings_have_escapes() {
    assert_eq!(after("2", r#"CHOOSE { "a\"b\\c" { } }"#).legal(), "a-b-c");
}

#[test]
fn a_declared_owner_stays_built_in() {
    holds(
        "2 FIELD f TOKEN A { owner = null }",
        "SPAWN A AS t TO f  at_first = f.owner  t.owner = me",
        &["at_first == null", "f.owner == me"],
    );
}
